//! A variable's value, as far as the files show it.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Text(Arc<Text>),
    Unseen(Arc<Unseen>),
    /// Its line or reference is in error, and that has been reported.
    Unreadable,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Text {
    text: String,
    /// Many workloads can share one long text, so it is hashed once.
    digest: Identity,
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.digest.hash(hasher);
    }
}

/// A value that the files do not show.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Unseen {
    /// Where it comes from, for messages.
    pub(crate) source: String,
    pub(crate) identity: Identity,
    /// What `$(NAME)` references put it together from, if they did. The text can hold a secret.
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Text(String),
    Unseen(Identity),
}

/// A digest of how a value is produced. Within one namespace, equal identities give equal values
/// for as long as nothing outside the files changes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u64);

impl Identity {
    pub(crate) fn of(ingredients: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        ingredients.hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl Unseen {
    pub(crate) fn new(source: impl Display, identity: Identity) -> Self {
        Self { source: source.to_string(), identity, parts: Vec::new() }
    }
}

impl Value {
    pub(crate) fn of(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::Text(Arc::new(Text { digest: Identity::of(&text), text }))
    }

    pub(crate) fn unseen(source: impl Display, identity: Identity) -> Self {
        Self::Unseen(Arc::new(Unseen::new(source, identity)))
    }

    /// What a text stands for, if SOPS encrypted it.
    pub(crate) fn encrypted(text: &str) -> Option<Self> {
        let is_encrypted = text.starts_with("ENC[AES256_GCM,data:") && text.ends_with(']');
        is_encrypted.then(|| Self::unseen("a file that SOPS encrypted", Identity::of(text)))
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(&text.text) } else { None }
    }

    pub(crate) fn as_unseen(&self) -> Option<&Unseen> {
        if let Self::Unseen(unseen) = self { Some(unseen) } else { None }
    }
}
