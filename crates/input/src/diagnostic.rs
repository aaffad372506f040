use std::borrow::Cow;
use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::phrase::Phrase;
use crate::text::{escape, readable};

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

/// The part that a variable plays in a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Its own value is wrong. That value may be a secret in the wrong place.
    Faulty,
    /// A rule needs it to be set, or set otherwise.
    Wanted,
    /// Its value brings the rule into play, and is not wrong in itself.
    Given,
}

/// One finding about an environment. It never holds a rejected value or key, because people paste
/// secrets into the wrong place.
///
/// ```
/// use opengeni_input::{Diagnostic, Role, codes};
///
/// let finding = Diagnostic::new(&codes::WRONG_TYPE, ["SERVERS"], "must be text").at("/0/id");
/// assert_eq!(finding.message(), "SERVERS at /0/id must be text");
/// assert!(finding.variables_in(Role::Faulty).eq(["SERVERS"]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Parts>);

/// Boxed, so that a `Result` with a finding stays small.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Parts {
    code: &'static Code,
    variables: Vec<String>,
    /// One for each variable.
    roles: Vec<Role>,
    is_unmet: bool,
    path: Phrase,
    predicate: Phrase,
    /// `None` for the code's usual one.
    hint: Option<Box<str>>,
    suggestion: Option<&'static str>,
}

impl Diagnostic {
    /// A finding about values that are wrong in themselves. `predicate` completes a sentence whose
    /// subject is the first variable.
    pub fn new<'a>(
        code: &'static Code,
        faulty: impl IntoIterator<Item = &'a str>,
        predicate: impl Into<Cow<'static, str>>,
    ) -> Self {
        let parts = Parts {
            code,
            variables: Vec::new(),
            roles: Vec::new(),
            is_unmet: false,
            path: Phrase::default(),
            predicate: predicate.into().into_owned().into(),
            hint: None,
            suggestion: None,
        };
        Self(Box::new(parts)).adding(Role::Faulty, faulty)
    }

    /// A finding that setting one of `wanted` can resolve. The list is empty where the variable's
    /// name is not safe to show.
    pub fn unmet<'a>(
        code: &'static Code,
        wanted: impl IntoIterator<Item = &'a str>,
        predicate: impl Into<Cow<'static, str>>,
    ) -> Self {
        let mut finding = Self::new(code, [], predicate);
        finding.0.is_unmet = true;
        finding.adding(Role::Wanted, wanted)
    }

    /// Adds the variables that bring the rule into play.
    #[must_use]
    pub fn given<'a>(self, variables: impl IntoIterator<Item = &'a str>) -> Self {
        self.adding(Role::Given, variables)
    }

    fn adding<'a>(mut self, role: Role, variables: impl IntoIterator<Item = &'a str>) -> Self {
        self.0.variables.extend(variables.into_iter().map(str::to_owned));
        self.0.roles.resize(self.0.variables.len(), role);
        self
    }

    /// Points into the first variable's JSON.
    #[must_use]
    pub fn at(self, pointer: impl Into<String>) -> Self {
        self.at_phrase(pointer.into().into())
    }

    pub(crate) fn at_phrase(mut self, pointer: Phrase) -> Self {
        self.0.path = pointer;
        self
    }

    /// Goes on with an id that stands in `variable`, as [`quote`](crate::text::quote) writes it.
    #[must_use]
    pub fn quoting(mut self, variable: &'static str, id: &str) -> Self {
        self.0.predicate.push("`");
        self.0.predicate.push_quote(Some(variable), &readable(id));
        self.then("`")
    }

    /// Goes on with more words.
    #[must_use]
    pub fn then(mut self, words: &str) -> Self {
        self.0.predicate.push(words);
        self
    }

    /// This finding without any text from the variables that `is_masked` picks: neither an id that
    /// it quotes, nor a key of the user's in its [`path`](Self::path).
    ///
    /// ```
    /// use opengeni_input::{Diagnostic, codes};
    ///
    /// let finding = Diagnostic::new(&codes::INVALID_FIELD, ["A"], "repeats ").quoting("B", "heron");
    /// assert_eq!(finding.masked(|name| name == "A").message(), "A repeats `heron`");
    /// assert_eq!(finding.masked(|name| name == "B").message(), "A repeats `<redacted>`");
    /// ```
    #[must_use]
    pub fn masked(&self, is_masked: impl Fn(&str) -> bool) -> Self {
        let subject = self.0.variables.first().map(String::as_str);
        let is_hidden = |variable: Option<&str>| variable.or(subject).is_some_and(&is_masked);
        let mut masked = self.clone();
        masked.0.path = self.0.path.masked(is_hidden);
        masked.0.predicate = self.0.predicate.masked(is_hidden);
        masked
    }

    /// Makes the hint ask whether `name` was meant.
    #[must_use]
    pub fn suggesting(mut self, name: &'static str) -> Self {
        self.0.suggestion = Some(name);
        self.with_hint(format!("did you mean {name}?"))
    }

    /// Replaces the code's usual hint.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<Cow<'static, str>>) -> Self {
        self.0.hint = Some(hint.into().into());
        self
    }

    /// Makes `variable` the subject. It is [faulty](Role::Faulty), unless the finding is
    /// [unmet](Self::is_unmet) and so asks for another.
    #[must_use]
    pub fn about(mut self, variable: &str) -> Self {
        self.0.variables.insert(0, variable.to_owned());
        self.0.roles.insert(0, if self.0.is_unmet { Role::Given } else { Role::Faulty });
        self
    }

    /// The kind of finding.
    pub fn code(&self) -> &'static Code {
        self.0.code
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.code.severity
    }

    /// Every variable involved, starting with the one to change.
    pub fn variables(&self) -> &[String] {
        &self.0.variables
    }

    /// The variables that play `role`.
    pub fn variables_in(&self, role: Role) -> impl Iterator<Item = &str> {
        let parts = self.0.variables.iter().zip(&self.0.roles);
        parts.filter(move |(_, own)| **own == role).map(|(name, _)| name.as_str())
    }

    /// Whether a rule lacks something, as opposed to a value being wrong. A source that could not
    /// be seen may yet supply it.
    pub fn is_unmet(&self) -> bool {
        self.0.is_unmet
    }

    /// A JSON pointer into the first variable. It is empty for the value as a whole.
    pub fn path(&self) -> &str {
        self.0.path.as_str()
    }

    /// What is wrong, in one line that is safe to print.
    pub fn message(&self) -> String {
        let predicate = self.0.predicate.as_str();
        match (self.0.variables.first().map(|name| escape(name)), escape(self.path()).as_ref()) {
            (None, "") => predicate.to_owned(),
            (None, path) => format!("{path} {predicate}"),
            (Some(variable), "") => format!("{variable} {predicate}"),
            (Some(variable), path) => format!("{variable} at {path} {predicate}"),
        }
    }

    /// How to fix it.
    pub fn hint(&self) -> &str {
        self.0.hint.as_deref().unwrap_or(self.0.code.hint)
    }

    /// Whether the hint is the one of its code, for want of a better.
    pub fn has_usual_hint(&self) -> bool {
        self.0.hint.is_none()
    }

    /// The name that was probably meant.
    pub fn suggestion(&self) -> Option<&'static str> {
        self.0.suggestion
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.severity().as_str(), self.0.code.name, self.message())
    }
}

impl std::error::Error for Diagnostic {}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Diagnostic", 6)?;
        object.serialize_field("severity", self.severity().as_str())?;
        object.serialize_field("code", self.0.code.name)?;
        object.serialize_field("message", &self.message())?;
        object.serialize_field("variables", &self.0.variables)?;
        object.serialize_field("path", self.path())?;
        object.serialize_field("hint", self.hint())?;
        object.end()
    }
}
