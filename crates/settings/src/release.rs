//! How this crate differs between releases, beyond what each setting declares.

use std::sync::OnceLock;

use opengeni_contracts::Release;
use opengeni_input::Keyword;

/// The releases that read a setting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    since: Option<Release>,
    removed: Option<Release>,
}

impl Span {
    pub(crate) const ALL: Self = Self { since: None, removed: None };

    pub(crate) const fn since(self, release: Release) -> Self {
        Self { since: Some(release), ..self }
    }

    pub(crate) const fn removed(self, release: Release) -> Self {
        Self { removed: Some(release), ..self }
    }

    pub(crate) fn contains(self, release: Release) -> bool {
        self.since.is_none_or(|since| since <= release)
            && self.removed.is_none_or(|removed| release < removed)
    }
}

/// A value for each release, made when it is first needed.
pub(crate) struct PerRelease<T>([OnceLock<T>; Release::ALL.len()]);

impl<T> PerRelease<T> {
    pub(crate) const fn new() -> Self {
        Self([const { OnceLock::new() }; Release::ALL.len()])
    }

    pub(crate) fn get_or_init(&self, release: Release, make: impl FnOnce() -> T) -> &T {
        self.0[release as usize].get_or_init(make)
    }
}
