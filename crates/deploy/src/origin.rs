//! A variable's value, as far as it can be known, and where it came from.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use opengeni_config::input::Code;
use opengeni_config::input::text::{is_identifier, quote};
use opengeni_config::settings::{Kind, Variable};

use crate::env_file::EnvSyntax;
use crate::source::Place;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Text(Arc<str>),
    /// It is set, to a value that the files do not show.
    Unknown(Arc<Unknown>),
    /// Its line or reference is in error, and that has been reported.
    Unreadable,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Unknown {
    /// Who sets it, for messages.
    pub(crate) supplier: String,
    /// How it is made. Equal recipes give equal values. It can hold a secret.
    pub(crate) recipe: String,
}

impl Value {
    pub(crate) fn unknown(supplier: impl fmt::Display, recipe: String) -> Self {
        Self::Unknown(Arc::new(Unknown { supplier: supplier.to_string(), recipe }))
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// A ConfigMap or a Secret.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct StoreName {
    pub(crate) is_secret: bool,
    pub(crate) name: Arc<str>,
}

impl fmt::Display for StoreName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.is_secret { "Secret" } else { "ConfigMap" }, quote(&self.name))
    }
}

/// An `envFrom` source that is not in the manifest, and so may set any name with its prefix.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Unseen {
    /// The store, as messages name it.
    pub(crate) name: String,
    pub(crate) prefix: String,
    pub(crate) generator: Arc<Generator>,
}

impl Unseen {
    /// Two sources with the same identity give `variable` the same value.
    pub(crate) fn identity(&self, variable: &str) -> (&str, &str, Revision) {
        let key = variable.strip_prefix(&self.prefix).unwrap_or(variable);
        (&self.name, &self.prefix, self.generator.revision(key))
    }
}

/// Digests of the object from which a controller makes a Secret. The default stands for no object.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct Generator {
    /// Of the parts that may decide any key.
    pub(crate) shared: u64,
    pub(crate) by_key: BTreeMap<String, u64>,
}

/// It differs where a [`Generator`] may give one key another value.
pub(crate) type Revision = (u64, Option<u64>);

impl Generator {
    pub(crate) fn revision(&self, key: &str) -> Revision {
        (self.shared, self.by_key.get(key).copied())
    }
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) place: Place,
    pub(crate) store: Option<StoreName>,
    /// How its env file is read. A manifest has none.
    pub(crate) syntax: Option<EnvSyntax>,
    /// Whether a reference copied a secret into it.
    pub(crate) embeds_secret: bool,
    /// Whether Kubernetes adds it for a Service.
    pub(crate) is_service_link: bool,
    pub(crate) unclear: Option<Arc<Unclear>>,
}

/// A value in an env file that its readers may not take as it seems to be meant.
pub(crate) struct Unclear {
    /// As it stands in the file. It can hold a secret.
    pub(crate) written: Box<str>,
    /// That of its warning.
    pub(crate) code: &'static Code,
    /// What is wrong and how to fix it, if that would also explain an error about the variable.
    pub(crate) cause: Option<String>,
}

/// What the env files stand in for in one container.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct StandIn {
    /// The Secret of its `envFrom`.
    pub(crate) secret: Option<StoreName>,
    /// The key that each variable refers to, where the files have it only by the variable's name.
    pub(crate) keys: BTreeMap<String, String>,
}

impl Origin {
    pub(crate) fn at(place: Place) -> Self {
        Self {
            place,
            store: None,
            syntax: None,
            embeds_secret: false,
            is_service_link: false,
            unclear: None,
        }
    }

    /// The place, with a label that starts with `what`.
    pub(crate) fn describe(&self, what: &str) -> (Place, String) {
        let label = match &self.store {
            Some(store) => format!("{what}, in {store}"),
            None if self.is_service_link => {
                format!("{what}, which Kubernetes sets for this Service")
            }
            None => what.to_owned(),
        };
        (self.place.clone(), label)
    }

    /// Whether the value of `name` must not be shown. A number, switch or keyword that parses
    /// cannot be a secret, even if a Secret holds it.
    pub(crate) fn masks(&self, name: &str) -> bool {
        let is_text =
            |it: &Variable| matches!(it.kind, Kind::Text | Kind::Url | Kind::List | Kind::Json);
        let is_in_secret = self.store.as_ref().is_some_and(|store| store.is_secret);
        self.embeds_secret || (is_in_secret && Variable::named(name).is_none_or(is_text))
    }
}

/// Whether a variable, one of OpenGeni's or not, is likely to hold a secret.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let words = ["KEY", "PASS", "SECRET", "TOKEN"];
    Variable::named(name).map_or_else(
        || words.iter().any(|word| name.to_uppercase().contains(word)),
        |it| it.is_secret,
    )
}

/// Whether Kubernetes takes `name` for a variable.
pub(crate) fn is_kubernetes_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-._".contains(&b))
        && name != "."
        && !name.starts_with("..")
}

/// Whether `text` has `$(NAME)`. Only capitals count, since `$(pwd)` is a shell's own.
pub(crate) fn has_pod_reference(text: &str) -> bool {
    let mut names = text.split("$(").skip(1).filter_map(|rest| rest.split_once(')'));
    names.any(|(name, _)| is_identifier(name) && !name.contains(char::is_lowercase))
}
