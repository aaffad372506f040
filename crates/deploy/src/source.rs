//! The text of a file, and places in it.

use std::fmt;
use std::sync::Arc;

/// The most bytes that a file may hold.
pub const MAX_FILE_BYTES: usize = 64 << 20;

opengeni_config::input::keywords! {
    /// Which programs read an env file.
    pub enum EnvSyntax {
        /// bash (`set -a; . ./.env`) and Bun, which remove quotes and expand `$NAME`.
        Shell = "shell",
        /// `kubectl create secret --from-env-file` and `docker run --env-file`, which take all
        /// that follows the `=`.
        Literal = "literal",
    }
}

/// A file's text, and what it is called in messages. `Debug` shows the name only.
#[derive(Clone, PartialEq, Eq)]
pub struct Source {
    pub(crate) name: Arc<str>,
    pub(crate) text: Arc<str>,
    side: Option<&'static str>,
}

impl Source {
    /// Takes the text as it was saved, with any byte order mark.
    pub fn new(name: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), text: text.into(), side: None }
    }

    /// Marks an env file as given for one side of a [`Diff`](crate::diff::Diff), such as `"old"`.
    /// Given again for the other side, it then counts as another file.
    #[must_use]
    pub fn for_side(self, side: &'static str) -> Self {
        Self { side: Some(side), ..self }
    }

    /// What it is called in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is YAML or JSON rather than an env file. This goes by the content, since
    /// `<(helm template …)` has no name to go by.
    pub fn is_manifest(&self) -> bool {
        let mut lines = self.without_mark().lines().map(str::trim);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
        let starts_as_yaml = first.is_some_and(|first| {
            first.starts_with(['-', '{', '['])
                || first.split('=').next().is_some_and(|key| key.contains(':'))
        });
        // An env file can have `NAME: value` by mistake, but not these keys as well.
        starts_as_yaml && ["kind:", "\"kind\"", "services:"].iter().any(|it| self.text.contains(it))
    }

    pub(crate) fn without_mark(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    pub(crate) fn place(&self, line: usize) -> Place {
        Place { file: Arc::clone(&self.name), line }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// A line of a file. It prints as `FILE:LINE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The file's name.
    pub file: Arc<str>,
    /// The line number, from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
