//! Strict JSON that reports every fault in one pass.
//!
//! serde_json parses the text. A [`Node`] then walks the lists and maps whose size is up to the
//! user, and hands each element to a type that derives `Deserialize` and `Validate`. That type is
//! read as zod would read it: `1e6` is a whole number, the last of a repeated key wins, `null` is
//! not a missing key, and a list is not an object.
//!
//! ```
//! use opengeni_input::json;
//!
//! #[derive(Debug, serde::Deserialize, validator::Validate)]
//! struct Server {
//!     name: String,
//!     #[validate(range(min = 1))]
//!     weight: Option<u64>,
//! }
//!
//! let text = r#"[{"name": "a", "weight": 1e3}, {"name": 7, "weight": 0}]"#;
//! let servers = json::read(text, |list| {
//!     list.items().filter_map(|item| item.read::<Server>()?.into_sound()).collect::<Vec<_>>()
//! });
//! let report = servers.into_result().unwrap_err();
//! let paths: Vec<_> = report.errors().map(|error| error.path()).collect();
//! assert_eq!(paths, ["/1/name", "/1/weight"]);
//! ```
//!
//! # Writing a type for it
//!
//! - Make an optional key an `Option`, or use [`or_default`]. `#[serde(default)]` alone has no effect.
//! - Use plain types, and state limits with `#[validate]`. A type that can itself refuse a value,
//!   such as an untagged enum, ends the reading of its element, so read it apart: see [`Node::skipping`].
//! - Keys are in camel case, because a `validator` finding names the Rust field.

pub mod checks;
mod constraints;
mod entry;
mod fields;
mod node;
mod strict;
mod tree;

use std::cell::RefCell;

use serde::{Deserialize, Deserializer};
use serde_json::error::Category;

pub use entry::Entry;
pub use node::Node;
pub use strict::{nullable, or_default};
use tree::Json;

use crate::{Diagnostic, Reading, Report, codes, js};

/// Parses `text` and lets `walk` read it.
pub fn read<T>(text: &str, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
    match Json::parse(text) {
        Ok(tree) => walk_tree(&tree, walk),
        Err(error) => Reading::refused(syntax_error(text, &error)),
    }
}

/// As [`read`], for JSON that comes from a deserializer, such as a `&serde_json::Value`.
pub fn read_from<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    walk: impl FnOnce(Node<'_>) -> T,
) -> Result<Reading<T>, D::Error> {
    Json::deserialize(deserializer).map(|tree| walk_tree(&tree, walk))
}

fn walk_tree<T>(tree: &Json<'_>, walk: impl FnOnce(Node<'_>) -> T) -> Reading<T> {
    let findings = RefCell::new(Report::for_one_value());
    let value = walk(Node::root(tree, &findings));
    Reading::new(Some(value), findings.into_inner())
}

/// Says where and why `text` is not JSON, without quoting it.
pub fn syntax_error(text: &str, error: &serde_json::Error) -> Diagnostic {
    let cause = match js::trim(text).chars().next() {
        _ if text.starts_with('\u{feff}') => "it starts with a byte order mark",
        Some('\'') => "it starts with a single quote",
        _ if error.classify() == Category::Eof => "it ends too early",
        // Syntax errors are fixed phrases; only those about data quote the input.
        _ if error.classify() == Category::Syntax => &error.to_string(),
        _ => tree::TOO_DEEP,
    };
    Diagnostic::new(&codes::INVALID_JSON, [], format!("is not valid JSON: {cause}"))
}
