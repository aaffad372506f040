//! Where a variable came from.

use std::fmt;
use std::sync::Arc;

use opengeni_config::input::text::quote;
use opengeni_config::settings::{Kind, Variable};

use super::value::Value;
use crate::findings::Label;
use crate::source::{EnvSyntax, Place};

/// A value, and where it is written.
#[derive(Clone)]
pub(crate) struct Assignment {
    pub(crate) value: Value,
    pub(crate) origin: Origin,
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) place: Place,
    pub(crate) written_in: WrittenIn,
    pub(crate) store: Option<StoreName>,
    /// Whether a reference or a misplaced line put a secret into it.
    pub(crate) embeds_secret: bool,
    /// What is wrong with its line and how to fix it, if that would explain an error in its value.
    pub(crate) cause: Option<Arc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrittenIn {
    EnvFile(EnvSyntax),
    Manifest,
    /// Kubernetes adds the variable for a Service.
    Service,
}

/// A ConfigMap or a Secret.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct StoreName {
    pub(crate) kind: StoreKind,
    pub(crate) name: Arc<str>,
}

opengeni_config::input::keywords! {
    pub(crate) enum StoreKind {
        ConfigMap = "ConfigMap",
        Secret = "Secret",
    }
}

impl StoreName {
    pub(crate) fn new(kind: StoreKind, name: &str) -> Self {
        Self { kind, name: name.into() }
    }
}

impl fmt::Display for StoreName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, quote(&self.name))
    }
}

impl Assignment {
    pub(crate) fn in_store(&self, store: &StoreName) -> Self {
        let origin = Origin { store: Some(store.clone()), ..self.origin.clone() };
        Self { value: self.value.clone(), origin }
    }
}

impl Origin {
    pub(crate) fn new(place: Place, written_in: WrittenIn) -> Self {
        Self { place, written_in, store: None, embeds_secret: false, cause: None }
    }

    pub(crate) fn secret(&self) -> Option<&StoreName> {
        self.store.as_ref().filter(|store| store.kind == StoreKind::Secret)
    }

    /// The place, with a label that starts with `what`.
    pub(super) fn label(&self, what: &str) -> Label {
        let text = match (&self.store, self.written_in) {
            (Some(store), _) => format!("{what}, in {store}"),
            (None, WrittenIn::Service) => format!("{what}, which Kubernetes sets for this Service"),
            (None, _) => what.to_owned(),
        };
        Label { place: self.place.clone(), text }
    }

    /// Whether the value of `name` is secret for having come from here. A number, switch or keyword
    /// that parses cannot be, even if a Secret holds it.
    pub(super) fn makes_secret(&self, name: &str) -> bool {
        let is_text =
            |it: &Variable| matches!(it.kind, Kind::Text | Kind::Url | Kind::List | Kind::Json);
        self.embeds_secret || (self.secret().is_some() && Variable::named(name).is_none_or(is_text))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.store, self.written_in) {
            (Some(store), _) => write!(f, "{} ({store})", self.place),
            (None, WrittenIn::Service) => write!(f, "{} (a Service)", self.place),
            (None, _) => self.place.fmt(f),
        }
    }
}
