use std::borrow::Cow;
use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::text::escape;

/// How much a finding matters. Errors sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The environment does not load.
    Error,
    /// It loads, but is unlikely to do what its author meant.
    Warning,
    /// Nothing is wrong, but a reader may want to know.
    Note,
}

impl Severity {
    /// The name in lower case.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// One kind of finding. Each crate lists its own in a `codes` module.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Code {
    /// The stable name, such as `missing-variable`.
    pub name: &'static str,
    /// The severity of every finding of this kind.
    pub severity: Severity,
    /// What it means and why it matters.
    pub explanation: &'static str,
    /// The usual fix.
    pub hint: &'static str,
}

/// Declares a crate's [`Code`]s and their list, `ALL`. A doc comment is also the explanation.
#[macro_export]
macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $item:ident = $severity:ident($name:literal, $hint:literal);)+) => {
        $(
            $(#[doc = $doc])+
            pub static $item: $crate::Code = $crate::Code {
                name: $name,
                severity: $crate::Severity::$severity,
                explanation: concat!($($doc),+).trim_ascii(),
                hint: $hint,
            };
        )+

        /// Every code of this module.
        pub static ALL: &[&$crate::Code] = &[$(&$item),+];
    };
}

/// One finding about an environment. It never holds a rejected value or key, because people paste
/// secrets into the wrong place.
///
/// ```
/// use opengeni_input::{Diagnostic, codes};
///
/// let finding = Diagnostic::new(&codes::WRONG_TYPE, ["SERVERS"], "must be text").at("/0/id");
/// assert_eq!(finding.message(), "SERVERS at /0/id must be text");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    code: &'static Code,
    variables: Vec<String>,
    path: String,
    predicate: Cow<'static, str>,
    hint: Cow<'static, str>,
}

impl Diagnostic {
    /// The first of `variables` is the one to change, and `predicate` completes a sentence about it.
    pub fn new<'a>(
        code: &'static Code,
        variables: impl IntoIterator<Item = &'a str>,
        predicate: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            code,
            variables: variables.into_iter().map(str::to_owned).collect(),
            path: String::new(),
            predicate: predicate.into(),
            hint: code.hint.into(),
        }
    }

    /// Points into the first variable's JSON.
    #[must_use]
    pub fn at(mut self, pointer: impl Into<String>) -> Self {
        self.path = pointer.into();
        self
    }

    /// Replaces the code's usual hint.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<Cow<'static, str>>) -> Self {
        self.hint = hint.into();
        self
    }

    /// Makes `variable` the one that the finding is about.
    #[must_use]
    pub fn about(mut self, variable: &str) -> Self {
        self.variables.insert(0, variable.to_owned());
        self
    }

    /// The kind of finding.
    pub fn code(&self) -> &'static Code {
        self.code
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.code.severity
    }

    /// Every variable involved, starting with the one to change.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// A JSON pointer into the first variable. It is empty for the value as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What is wrong, in one line that is safe to print.
    pub fn message(&self) -> String {
        let predicate = &self.predicate;
        match (self.variables.first().map(|name| escape(name)), escape(&self.path).as_ref()) {
            (None, "") => predicate.to_string(),
            (None, path) => format!("{path} {predicate}"),
            (Some(variable), "") => format!("{variable} {predicate}"),
            (Some(variable), path) => format!("{variable} at {path} {predicate}"),
        }
    }

    /// How to fix it.
    pub fn hint(&self) -> &str {
        &self.hint
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity().as_str(), self.code.name, self.message())
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Diagnostic", 6)?;
        object.serialize_field("severity", self.severity().as_str())?;
        object.serialize_field("code", self.code.name)?;
        object.serialize_field("message", &self.message())?;
        object.serialize_field("variables", &self.variables)?;
        object.serialize_field("path", &self.path)?;
        object.serialize_field("hint", &self.hint)?;
        object.end()
    }
}
