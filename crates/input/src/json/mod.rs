//! Reads JSON as zod would, and reports every fault in one pass.
//!
//! serde_json parses the text. A reader is then a plain function from a [`Node`] to a [`Read`]:
//! the value, or proof that an error was reported. To find every fault, read all the keys of an
//! object first and apply `?` afterwards.
//!
//! As in JavaScript, `1e6` is a whole number and the last of a repeated key wins. As in zod, `null`
//! does not stand for a missing key.
//!
//! ```
//! use opengeni_input::json::{self, Keys, Node, Read};
//!
//! fn server(node: Node<'_>) -> Read<(String, Option<u64>)> {
//!     let object = node.object(Keys::new(&["name", "weight"]))?;
//!     let name = object.required("name", Node::text);
//!     let weight = object.optional("weight", Node::positive);
//!     Ok((name?.to_owned(), weight?))
//! }
//!
//! let text = r#"[{"name": "a", "weight": 1e3}, {"name": 7, "weight": 0}]"#;
//! let report = json::read(text, |list| list.list(server)).into_result().unwrap_err();
//! let paths: Vec<_> = report.errors().map(|error| error.path()).collect();
//! assert_eq!(paths, ["/1/name", "/1/weight"]);
//! ```

mod node;
mod object;
mod tree;
mod values;

use serde::{Deserialize, Deserializer, de};

pub use node::{Node, Read, Reported};
pub use object::{Keys, Object};
use tree::Document;

use crate::{Diagnostic, Reading, Report, codes, js};

/// Parses `text` and lets `walk` read it.
pub fn read<T>(text: &str, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
    match Document::parse(text) {
        Ok(document) => {
            let value = walk(Node::root(&document));
            Reading::new(Some(value), document.findings.into_inner())
        }
        Err(error) => Reading::refused(syntax_error(text, &error)),
    }
}

/// As [`read`], for the text of a variable. The TypeScript services skip parsing for an empty
/// document, so any whitespace may surround one.
pub fn read_variable<T>(text: &str, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
    read(if let empty @ ("{}" | "[]") = js::trim(text) { empty } else { text }, walk)
}

/// Implements `Deserialize` through a reader, so that serde cannot go round a type's rules. An
/// error says where and why, and does not quote the input.
pub fn deserialize<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    read: impl FnOnce(Node<'_>) -> Read<T>,
) -> Result<T, D::Error> {
    let document = Document::deserialize(deserializer)?;
    let value = read(Node::root(&document));
    let findings = document.findings.into_inner();
    value
        .ok()
        .filter(|_| faults(&findings).next().is_none())
        .ok_or_else(|| de::Error::custom(summary(&findings)))
}

/// serde has no warnings, so a key that would be lost with one counts as a fault too.
fn faults(findings: &Report) -> impl Iterator<Item = &Diagnostic> {
    findings.errors().chain(findings.warnings().filter(|it| it.code() == &codes::UNKNOWN_KEY))
}

/// Implements `Deserialize` for each type through its reader. See [`deserialize`].
#[macro_export]
macro_rules! deserialize_with_reader {
    ($($type:ty => $read:expr,)+) => {$(
        impl<'de> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::json::deserialize(deserializer, $read)
            }
        }
    )+};
}

/// The errors about one document, as a clause.
pub fn summary(findings: &Report) -> String {
    let describe = |error: &Diagnostic| match error.path() {
        "" => format!("it {}", error.message()),
        _ => error.message(),
    };
    faults(findings).map(describe).collect::<Vec<_>>().join("; ")
}

/// Passes whatever `JSON.parse` takes, for a document that is only handed on.
pub fn check_syntax(text: &str) -> Result<(), Diagnostic> {
    serde_json::from_str(text).map(|de::IgnoredAny| ()).map_err(|error| syntax_error(text, &error))
}

/// Says where and why serde_json refused `text`, without quoting it.
fn syntax_error(text: &str, error: &serde_json::Error) -> Diagnostic {
    let cause = match js::trim(text).chars().next() {
        _ if text.starts_with('\u{feff}') => "it starts with a byte order mark".to_owned(),
        Some('\'') => "it starts with a single quote".to_owned(),
        _ if error.is_eof() => "it ends too early".to_owned(),
        // Any value is taken, so depth is all that the data can be refused for.
        _ if error.is_data() => tree::TOO_DEEP.to_owned(),
        // These are fixed phrases.
        _ => error.to_string(),
    };
    Diagnostic::new(&codes::INVALID_JSON, [], format!("is not valid JSON: {cause}"))
}
