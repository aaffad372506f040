use std::borrow::Cow;
use std::sync::LazyLock;

use opengeni_input::{Env, Map, Report, Secret, UrlText};
use serde::Serialize;

use crate::Settings;

/// What is declared about one setting.
///
/// ```
/// use opengeni_settings::Variable;
///
/// let key = Variable::named("OPENAI_API_KEY").unwrap();
/// assert_eq!(key.name, "OPENGENI_OPENAI_API_KEY");
/// assert!(key.is_secret);
/// ```
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// The environment variable.
    pub name: &'static str,
    /// Variables that are tried in turn when it is unset or blank.
    pub fallbacks: &'static [&'static str],
    /// What its text must be.
    pub kind: Kind,
    /// The text that stands in when none is set. Empty if there is none.
    pub default: &'static str,
    /// Whether the whole value is a secret. URLs and JSON can hold secrets in part.
    pub is_secret: bool,
    /// What it is for, in one line.
    pub doc: &'static str,
}

/// What a variable's text must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Text, kept as written.
    Text,
    /// `true`, `1`, `yes`, `y` or `on`; or `false`, `0`, `no`, `n` or `off`.
    Boolean,
    /// A whole number.
    Integer {
        /// The least that it may be.
        minimum: u64,
    },
    /// A TCP port.
    Port,
    /// A fraction.
    Ratio,
    /// A URL with a scheme.
    Url,
    /// One of these words.
    Keyword(&'static [&'static str]),
    /// Entries between commas.
    List,
    /// A JSON document.
    Json,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text => f.write_str("text"),
            Self::Boolean => f.write_str("true or false"),
            Self::Integer { minimum } => write!(f, "a whole number, {minimum} or more"),
            Self::Port => f.write_str("a port from 1 to 65535"),
            Self::Ratio => f.write_str("a fraction"),
            Self::Url => f.write_str("a URL with a scheme"),
            Self::Keyword(words) => write!(f, "one of: {}", words.join(", ")),
            Self::List => f.write_str("a list with commas"),
            Self::Json => f.write_str("JSON"),
        }
    }
}

/// What is declared about one section.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// The name of its type.
    pub name: &'static str,
    /// What it covers, in one line.
    pub doc: &'static str,
    /// Its settings.
    pub variables: &'static [Variable],
}

/// A setting's effective value, for code that goes by name. It serialises with secrets masked.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    /// Text or a keyword.
    Text(Cow<'a, str>),
    /// A secret.
    Secret(&'a Secret),
    /// A URL, which may hold a credential.
    Url(&'a UrlText),
    /// A switch, number, list or document. A duration is a number in its variable's unit.
    Json(serde_json::Value),
}

impl Variable {
    /// Every setting, section by section.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Settings::SECTIONS.iter().flat_map(|section| section.variables)
    }

    /// The setting that has `name` as its variable or as a fallback.
    pub fn named(name: &str) -> Option<&'static Self> {
        static BY_NAME: LazyLock<Map<&str, &Variable>> = LazyLock::new(|| {
            Variable::all().flat_map(|it| it.names().map(move |name| (name, it))).collect()
        });
        BY_NAME.get(name).copied()
    }

    /// Its variable, then its fallbacks.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.fallbacks.iter().copied())
    }

    /// The first of its [`names`](Self::names) that `env` sets, with that text.
    pub fn find<'a>(&self, env: &'a Env) -> Option<(&'static str, &'a str)> {
        self.names().find_map(|name| Some((name, env.non_blank(name)?)))
    }

    /// The name under which `env` sets `variable`: a fallback's, or its own.
    pub fn name_in(variable: &'static str, env: &Env) -> &'static str {
        if env.non_blank(variable).is_some() {
            return variable;
        }
        Self::named(variable).and_then(|it| it.find(env)).map_or(variable, |(name, _)| name)
    }

    /// As [`find`](Self::find), but a value that is set and unusable is reported.
    pub(crate) fn read<'a>(&self, env: &'a Env, report: &mut Report) -> Option<&'a str> {
        let found = self.names().find_map(|name| env.read(name).transpose())?;
        found.map_err(|error| report.reject(error)).ok()
    }
}
