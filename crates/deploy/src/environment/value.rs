//! A variable's value, as far as the files show it.

use std::fmt::{self, Display};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Value {
    /// Many workloads can share one long text, so its digest is kept with it.
    Text(Identity, Arc<str>),
    Unseen(Arc<Unseen>),
    /// Its line or reference is in error, and that has been reported.
    Unreadable,
}

/// A value that the files do not show.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Unseen {
    /// Where it comes from, for messages.
    pub(crate) source: String,
    pub(crate) identity: Identity,
    /// For a text with `$(NAME)` references, that text with an identity in place of each unseen
    /// one. It can hold a secret.
    pub(crate) template: Option<String>,
}

/// A digest of how a value is produced. Within one namespace, equal identities give equal values
/// for as long as nothing outside the files changes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u64);

impl Identity {
    /// That of no content at all.
    pub(crate) const NOTHING: Self = Self(0);

    pub(crate) fn of(ingredients: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        ingredients.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// Covers those of the two that there are.
    pub(crate) fn of_either(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        first.zip(second).map(Self::of).or(first).or(second)
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl Unseen {
    pub(crate) fn new(source: impl Display, identity: Identity) -> Self {
        Self { source: source.to_string(), identity, template: None }
    }
}

impl Value {
    pub(crate) fn of(text: &str) -> Self {
        Self::Text(Identity::of(text), text.into())
    }

    pub(crate) fn unseen(source: impl Display, identity: Identity) -> Self {
        Self::Unseen(Arc::new(Unseen::new(source, identity)))
    }

    /// What a text stands for, if SOPS encrypted it.
    pub(crate) fn encrypted(text: &str) -> Option<Self> {
        let is_encrypted = text.starts_with("ENC[AES256_GCM,data:") && text.ends_with(']');
        is_encrypted.then(|| Self::unseen("a file that SOPS encrypted", Identity::of(text)))
    }

    pub(crate) fn identity(&self) -> Option<Identity> {
        match self {
            Self::Text(identity, _) => Some(*identity),
            Self::Unseen(unseen) => Some(unseen.identity),
            Self::Unreadable => None,
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(_, text) = self { Some(text) } else { None }
    }

    pub(crate) fn as_unseen(&self) -> Option<&Unseen> {
        if let Self::Unseen(unseen) = self { Some(unseen) } else { None }
    }
}
