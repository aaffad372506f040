use std::ffi::OsString;
use std::fmt;

use crate::{Diagnostic, MAX_VALUE_BYTES, Map, codes, js};

/// A snapshot of environment variables. `Debug` shows their names only.
///
/// ```
/// use opengeni_input::Env;
///
/// let mut env = Env::from_iter([("A", "1")]);
/// env.set("A", "2");
/// assert_eq!(env.get("A"), Some("2"));
/// assert_eq!(format!("{env:?}"), r#"{"A"}"#);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Env {
    /// `None` stands for a value that is not UTF-8, which is a fault only once someone reads it.
    values: Map<String, Option<String>>,
}

impl Env {
    /// Copies the process environment. Nothing else in these crates reads it.
    pub fn from_process() -> Self {
        std::env::vars_os().collect()
    }

    /// Sets a variable, replacing any earlier value.
    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        let name = name.into().to_string_lossy().into_owned();
        self.values.insert(name, value.into().into_string().ok());
    }

    /// A variable's exact text, if it is set and is UTF-8.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name)?.as_deref()
    }

    /// As [`get`](Self::get), but a blank value counts as unset. Other values are not trimmed.
    pub fn non_blank(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|text| !js::is_blank(text))
    }

    /// As [`non_blank`](Self::non_blank), but a value that is set and unusable is an error.
    pub fn read(&self, name: &str) -> Result<Option<&str>, Diagnostic> {
        match self.values.get(name) {
            None => Ok(None),
            Some(None) => Err(Diagnostic::new(&codes::NOT_UTF8, [name], "is not UTF-8 text")),
            Some(Some(text)) if text.len() > MAX_VALUE_BYTES => {
                Err(Diagnostic::new(&codes::TOO_LARGE, [name], "is larger than 16 MiB"))
            }
            Some(Some(text)) => Ok((!js::is_blank(text)).then_some(text)),
        }
    }

    /// Every variable whose value is UTF-8, in the order of [`names`](Self::names).
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_deref()?)))
    }

    /// Every name, in the order in which each was first set.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }
}

impl<N: Into<OsString>, V: Into<OsString>> Extend<(N, V)> for Env {
    fn extend<I: IntoIterator<Item = (N, V)>>(&mut self, variables: I) {
        for (name, value) in variables {
            self.set(name, value);
        }
    }
}

impl<N: Into<OsString>, V: Into<OsString>> FromIterator<(N, V)> for Env {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Self {
        let mut env = Self::default();
        env.extend(variables);
        env
    }
}

/// With this, `Command::envs(&env)` works.
impl<'a> IntoIterator for &'a Env {
    type Item = (&'a str, &'a str);
    type IntoIter = Box<dyn Iterator<Item = Self::Item> + Send + Sync + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

/// As [`Env::iter`], it leaves out a value that is not UTF-8.
impl IntoIterator for Env {
    type Item = (String, String);
    type IntoIter = Box<dyn Iterator<Item = Self::Item> + Send + Sync>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.values.into_iter().filter_map(|(name, value)| Some((name, value?))))
    }
}

impl fmt::Debug for Env {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
