use std::fmt;
use std::sync::Arc;

use opengeni_config::input::Map;
use opengeni_config::input::text::quote;
use opengeni_config::settings::Variable;
use opengeni_config::{Diagnostic, Env};

use crate::codes;
use crate::env_file::EnvFile;
use crate::findings::Findings;
use crate::source::{Place, Source};

/// The variables of one process, and where each came from.
#[derive(Default)]
pub(crate) struct Environment {
    pub(crate) workload: Option<String>,
    pub(crate) namespace: Option<String>,
    pub(crate) env: Env,
    origins: Map<String, Origin>,
    /// Variables that are set, to a value that is not to be seen, each with its supplier.
    unknown: Map<String, String>,
    /// The last source that is not to be seen, and so may set anything.
    unseen: Option<String>,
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

#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) place: Place,
    pub(crate) store: Option<StoreName>,
    pub(crate) embeds_secret: bool,
}

impl Origin {
    fn describe(&self, what: &str) -> (Place, String) {
        let store = self.store.as_ref().map(|store| format!(", in {store}")).unwrap_or_default();
        (self.place.clone(), format!("{what}{store}"))
    }
}

impl Environment {
    pub(crate) fn of(env: Env) -> Self {
        Self { env, ..Self::default() }
    }

    pub(crate) fn for_workload(name: String, namespace: Option<&str>) -> Self {
        Self { workload: Some(name), namespace: namespace.map(str::to_owned), ..Self::default() }
    }

    /// Sets a variable, and says so if that hides another value of a setting.
    pub(crate) fn set(&mut self, name: &str, value: &str, origin: Origin, findings: &mut Findings) {
        let is_changed = self.env.non_blank(name).is_some_and(|earlier| earlier != value);
        if let Some(earlier) =
            self.origins.get(name).filter(|_| is_changed && Variable::named(name).is_some())
        {
            let diagnostic = match &earlier.store {
                Some(store) if store.is_secret && earlier.store != origin.store => Diagnostic::new(
                    &codes::SHADOWED_SECRET,
                    [name],
                    format!("is set in {store}, but another value overrides it"),
                ),
                _ => Diagnostic::new(
                    &codes::SHADOWED,
                    [name],
                    "overrides a different value from an earlier source",
                ),
            };
            let places =
                vec![origin.describe("this value is used"), earlier.describe("this one is not")];
            findings.add(diagnostic, places, self.workload.as_deref());
        }
        self.env.set(name, value);
        self.origins.insert(name.to_owned(), origin);
        self.unknown.swap_remove(name);
    }

    pub(crate) fn add_layers(&mut self, layers: &[Layer], findings: &mut Findings) {
        for (name, (value, origin)) in layers.iter().flat_map(|layer| layer.entries(None)) {
            self.set(name, value, origin, findings);
        }
    }

    pub(crate) fn set_unknown(&mut self, name: &str, supplier: String) {
        self.env.set(name, "");
        self.origins.swap_remove(name);
        self.unknown.insert(name.to_owned(), supplier);
    }

    pub(crate) fn add_unseen_source(&mut self, store: &StoreName) {
        self.unseen = Some(store.to_string());
    }

    /// Who sets `name`, if it is set to a value that is not to be seen.
    pub(crate) fn supplier(&self, name: &str) -> Option<&str> {
        self.unknown.get(name).map(String::as_str)
    }

    pub(crate) fn note_if_unknown(&self, name: &str) -> Option<Diagnostic> {
        let predicate = format!("is unknown: it comes from {}", self.supplier(name)?);
        Some(Diagnostic::new(&codes::UNKNOWN_VALUE, [name], predicate))
    }

    /// A source that is not to be seen, and that may set anything.
    pub(crate) fn unseen_source(&self) -> Option<&str> {
        self.unseen.as_deref()
    }

    /// That source, if nothing else sets `name`.
    pub(crate) fn may_supply(&self, name: &str) -> Option<&str> {
        self.unseen_source().filter(|_| self.env.get(name).is_none())
    }

    pub(crate) fn embeds_secret(&self, name: &str) -> bool {
        self.origins.get(name).is_some_and(|origin| origin.embeds_secret)
    }

    /// Whether a value that `name` is copied into becomes a secret.
    pub(crate) fn is_sensitive(&self, name: &str) -> bool {
        let store = self.origins.get(name).and_then(|origin| origin.store.as_ref());
        let is_kept_secret =
            store.is_some_and(|store| store.is_secret) && Variable::named(name).is_none();
        is_kept_secret || is_secret_name(name) || self.embeds_secret(name)
    }

    /// Where a variable that is set came from.
    pub(crate) fn source(&self, name: &str) -> String {
        match self.origins.get(name) {
            Some(Origin { place, store: Some(store), .. }) => format!("{place} ({store})"),
            Some(Origin { place, .. }) => place.to_string(),
            None => "environment".to_owned(),
        }
    }

    /// Adds a finding at the places of its variables.
    pub(crate) fn flag(&self, diagnostic: Diagnostic, findings: &mut Findings) {
        let place = |name: &String| Some(self.origins.get(name)?.describe(name));
        let places = diagnostic.variables().iter().filter_map(place).collect();
        findings.add(diagnostic, places, self.workload.as_deref());
    }
}

/// An env file, parsed.
pub(crate) struct Layer {
    pub(crate) source: Source,
    pub(crate) file: EnvFile,
}

/// `store` is the Secret that the file stands in for, if any.
impl Layer {
    pub(crate) fn entries(
        &self,
        store: Option<&StoreName>,
    ) -> impl Iterator<Item = (&str, (&str, Origin))> {
        self.file
            .variables
            .keys()
            .filter_map(move |name| Some((name.as_str(), self.get(name, store)?)))
    }

    pub(crate) fn get(&self, name: &str, store: Option<&StoreName>) -> Option<(&str, Origin)> {
        let assignment = self.file.variables.get(name)?;
        let place = self.source.place(assignment.line);
        let origin =
            Origin { place, store: store.cloned(), embeds_secret: assignment.embeds_secret };
        Some((assignment.value.expose(), origin))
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
