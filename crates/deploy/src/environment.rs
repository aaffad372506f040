//! The variables of one process, and where each came from.

use std::sync::Arc;

use opengeni_config::input::{Map, Set, js};
use opengeni_config::settings::Variable;
use opengeni_config::{Diagnostic, Env};

use crate::codes;
use crate::findings::Findings;
use crate::origin::{Origin, StandIn, Unknown, Unseen, Value, is_secret_name};
use crate::source::Place;

/// A longer value is told from others by its address, so that sharing it costs no hashing.
const LONGEST_COMPARED_BYTES: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct Environment {
    pub(crate) pod: Option<Pod>,
    entries: Map<Arc<str>, Entry>,
    unseen: Vec<Unseen>,
    /// Whether an `envFrom` entry is in error, so that anything may seem to be missing.
    pub(crate) has_unreadable_source: bool,
    /// The names that other values refer to.
    pub(crate) referenced: Set<Arc<str>>,
    pub(crate) stand_in: StandIn,
}

/// What a manifest says of the workload that has an environment.
pub(crate) struct Pod {
    pub(crate) name: String,
    pub(crate) namespace: Option<String>,
    pub(crate) is_api: bool,
    /// Where its container is.
    pub(crate) place: Place,
    pub(crate) chart_version: Option<(String, Place)>,
}

struct Entry {
    value: Value,
    /// The process environment and the choice of a release have none.
    origin: Option<Origin>,
    /// How many of the unseen sources it overrides.
    overridden: usize,
}

/// Equal for environments that load and show alike, wherever their values stand.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint {
    entries: Vec<(Arc<str>, Identity, bool, usize)>,
    unseen: Vec<Unseen>,
    stand_in: StandIn,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Value(Value),
    Address(*const u8),
}

impl Environment {
    /// Sets a variable, and says so if that hides another value of a setting.
    pub(crate) fn set(
        &mut self,
        name: Arc<str>,
        value: Value,
        origin: Origin,
        findings: &mut Findings,
    ) {
        if let Some(Entry { value: Value::Text(old), origin: Some(earlier), .. }) =
            self.entries.get(&name)
            && let Value::Text(new) = &value
        {
            // The same text is no less secret for being written twice.
            if old == new && earlier.masks(&name) {
                return self.insert(name, value, Some(Origin { embeds_secret: true, ..origin }));
            }
            if old != new && !js::is_blank(old) && Variable::named(&name).is_some() {
                let places = vec![
                    origin.describe("this value is used"),
                    earlier.describe("this one is not"),
                ];
                findings.add(shadowing(&name, earlier, &origin), places, self.workload());
            }
        }
        self.insert(name, value, Some(origin));
    }

    pub(crate) fn insert(&mut self, name: Arc<str>, value: Value, origin: Option<Origin>) {
        self.entries.insert(name, Entry { value, origin, overridden: self.unseen.len() });
    }

    /// Sets a variable that any other source overrides.
    pub(crate) fn set_fallback(&mut self, name: &str, value: Value, origin: Origin) {
        self.entries.entry(name.into()).or_insert(Entry {
            value,
            origin: Some(origin),
            overridden: 0,
        });
    }

    pub(crate) fn add_unseen(&mut self, source: Unseen) {
        self.unseen.push(source);
    }

    pub(crate) fn workload(&self) -> Option<&str> {
        self.pod.as_ref().map(|pod| pod.name.as_str())
    }

    pub(crate) fn value(&self, name: &str) -> Option<&Value> {
        self.entries.get(name).map(|entry| &entry.value)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(name, entry)| (&**name, &entry.value))
    }

    pub(crate) fn origin(&self, name: &str) -> Option<&Origin> {
        self.entries.get(name)?.origin.as_ref()
    }

    pub(crate) fn unknown(&self, name: &str) -> Option<&Unknown> {
        if let Value::Unknown(unknown) = self.value(name)? { Some(unknown) } else { None }
    }

    pub(crate) fn note_if_unknown(&self, name: &str) -> Option<Diagnostic> {
        let predicate = format!("is unknown: it comes from {}", self.unknown(name)?.supplier);
        Some(Diagnostic::new(&codes::UNKNOWN_VALUE, [name], predicate))
    }

    /// The last unseen source whose prefix lets it hold a setting.
    pub(crate) fn unseen_source(&self) -> Option<&str> {
        let fits =
            |prefix: &str| "OPENGENI_".starts_with(prefix) || prefix.starts_with("OPENGENI_");
        self.unseen.iter().rfind(|it| fits(&it.prefix)).map(|it| it.name.as_str())
    }

    /// The unseen sources that may have the last word on `name`, in order.
    pub(crate) fn unseen_for(&self, name: &str) -> impl Iterator<Item = &Unseen> {
        let overridden = self.entries.get(name).map_or(0, |entry| entry.overridden);
        self.unseen[overridden..].iter().filter(move |it| name.starts_with(&it.prefix))
    }

    /// The last of those, if no source that can be seen gives `name` a value of its own.
    pub(crate) fn may_supply(&self, name: &str) -> Option<&str> {
        let is_open = self.value(name).is_none_or(|it| it.text().is_some_and(js::is_blank))
            || self.origin(name).is_some_and(|it| it.is_service_link);
        self.unseen_for(name).last().filter(|_| is_open).map(|it| it.name.as_str())
    }

    pub(crate) fn is_masked(&self, name: &str) -> bool {
        self.origin(name).is_some_and(|origin| origin.masks(name))
    }

    /// Whether a value that `name` is copied into becomes a secret.
    pub(crate) fn is_sensitive(&self, name: &str) -> bool {
        self.is_masked(name) || is_secret_name(name)
    }

    /// Where a variable that is set came from.
    pub(crate) fn source(&self, name: &str) -> String {
        match self.origin(name) {
            Some(Origin { place, store: Some(store), .. }) => format!("{place} ({store})"),
            Some(Origin { place, is_service_link: true, .. }) => format!("{place} (a Service)"),
            Some(Origin { place, .. }) => place.to_string(),
            None => "environment".to_owned(),
        }
    }

    /// Adds a finding at the places of its variables.
    pub(crate) fn flag(&self, diagnostic: Diagnostic, findings: &mut Findings) {
        let place = |name: &String| Some(self.origin(name)?.describe(name));
        let places = diagnostic.variables().iter().filter_map(place).collect();
        findings.add(diagnostic, places, self.workload());
    }

    /// Lays the variables over `env`. One whose text is not known is blank.
    pub(crate) fn export(&self, mut env: Env) -> Env {
        env.extend(self.values().map(|(name, value)| (name, value.text().unwrap_or_default())));
        env
    }

    pub(crate) fn bytes(&self) -> usize {
        self.values().map(|(name, value)| name.len() + value.text().map_or(0, str::len)).sum()
    }

    /// It is valid for as long as this environment lives.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let entries = self.entries.iter().map(|(name, entry)| {
            let identity = match entry.value.text() {
                Some(text) if text.len() > LONGEST_COMPARED_BYTES => {
                    Identity::Address(text.as_ptr())
                }
                _ => Identity::Value(entry.value.clone()),
            };
            (Arc::clone(name), identity, self.is_masked(name), entry.overridden)
        });
        Fingerprint {
            entries: entries.collect(),
            unseen: self.unseen.clone(),
            stand_in: self.stand_in.clone(),
        }
    }
}

fn shadowing(name: &str, earlier: &Origin, later: &Origin) -> Diagnostic {
    match &earlier.store {
        Some(store) if store.is_secret && earlier.store != later.store => {
            let predicate = format!("is set in {store}, but another value overrides it");
            Diagnostic::new(&codes::SHADOWED_SECRET, [name], predicate)
        }
        _ => {
            let predicate = "overrides a different value from an earlier source";
            Diagnostic::new(&codes::SHADOWED, [name], predicate)
        }
    }
}
