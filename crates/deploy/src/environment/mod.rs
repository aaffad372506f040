//! The variables of one process, and where each came from.

pub(crate) mod names;
mod origin;
mod pod;
mod setting;
mod value;

use std::sync::Arc;

use opengeni_config::Diagnostic;
use opengeni_config::input::{Map, Set, js};
use opengeni_config::settings::Variable;

pub(crate) use self::origin::{Assignment, Origin, StoreKind, StoreName, WrittenIn};
pub use self::pod::Role;
pub(crate) use self::pod::{Located, Pod};
pub(crate) use self::value::{Identity, Unseen, Value};
use crate::codes::{SHADOWED, SHADOWED_SECRET};
use crate::findings::Findings;

#[derive(Default)]
pub(crate) struct Environment {
    pub(crate) pod: Option<Pod>,
    entries: Map<Arc<str>, Entry>,
    pub(crate) open_sources: Vec<OpenSource>,
    /// Whether an `envFrom` entry is in error, so that anything may seem to be missing.
    pub(crate) has_unreadable_source: bool,
    /// The names that other values refer to.
    pub(crate) referenced: Set<Arc<str>>,
    /// What the manifests alone give, if env files stand in for one of their Secrets.
    pub(crate) without_env_files: Option<Box<Self>>,
}

struct Entry {
    value: Value,
    /// The choice of a release has none.
    origin: Option<Origin>,
    /// How many of the open sources it overrides.
    overridden: usize,
}

/// An `envFrom` source whose keys the manifests do not list. It may set any name with its prefix.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct OpenSource {
    /// The store, as messages name it.
    pub(crate) name: String,
    pub(crate) prefix: String,
    pub(crate) identity: Identity,
}

/// All that the files say of one variable.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Lookup<'a> {
    pub(crate) text: Option<&'a str>,
    /// What it is set to, if that is not to be seen.
    pub(crate) unseen: Option<&'a Unseen>,
    /// What may have the last word, in order.
    pub(crate) overrides: Vec<Unseen>,
}

impl Environment {
    /// Sets a variable, and says so if that hides another value of a setting.
    pub(crate) fn set(&mut self, name: &str, assignment: Assignment, findings: &mut Findings) {
        let Assignment { value, mut origin } = assignment;
        if let Some(Entry { value: old, origin: Some(earlier), .. }) = self.entries.get(name) {
            let is_lost = match old.text() {
                Some(text) => !js::is_blank(text),
                None => old.as_unseen().is_some() && earlier.secret().is_some(),
            };
            if old.identity() == value.identity() {
                // The same text is no less secret for being written twice.
                origin.embeds_secret |= earlier.makes_secret(name);
            } else if is_lost
                && value.text().is_some()
                && Variable::named(name).is_some()
                // The chart gives its jobs a database login of their own in this way.
                && self.role() != Role::Auxiliary
            {
                let places = [origin.label("this value is used"), earlier.label("this one is not")];
                findings.add(shadowing(name, earlier, &origin), places, self.workload());
            }
        }
        self.insert(name, value, Some(origin));
    }

    pub(crate) fn insert(&mut self, name: &str, value: Value, origin: Option<Origin>) {
        let entry = Entry { value, origin, overridden: self.open_sources.len() };
        self.entries.insert(name.into(), entry);
    }

    /// Sets a variable that any other source overrides.
    pub(crate) fn set_fallback(&mut self, name: &str, Assignment { value, origin }: Assignment) {
        let entry = Entry { value, origin: Some(origin), overridden: 0 };
        self.entries.entry(name.into()).or_insert(entry);
    }

    pub(crate) fn workload(&self) -> Option<&str> {
        self.pod.as_ref().map(|pod| pod.name.as_str())
    }

    pub(crate) fn role(&self) -> Role {
        self.pod.as_ref().map_or(Role::Api, |pod| pod.role)
    }

    pub(crate) fn without_env_files(&self) -> &Self {
        self.without_env_files.as_deref().unwrap_or(self)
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

    pub(crate) fn lookup(&self, name: &str) -> Lookup<'_> {
        let overrides = self.open_sources_for(name).map(|source| {
            Unseen::new(&source.name, Identity::of((source.identity, &name[source.prefix.len()..])))
        });
        Lookup {
            text: self.value(name).and_then(Value::text),
            unseen: self.value(name).and_then(Value::as_unseen),
            overrides: overrides.collect(),
        }
    }

    /// Covers all that has a say in `name`, if anything has.
    pub(crate) fn identity_of(&self, name: &str) -> Option<Identity> {
        let overrides = self.lookup(name).overrides.into_iter().map(|it| it.identity);
        let all: Vec<_> =
            self.value(name).and_then(Value::identity).into_iter().chain(overrides).collect();
        (!all.is_empty()).then(|| Identity::of(all))
    }

    /// Those that may have the last word on `name`, in order.
    pub(crate) fn open_sources_for(&self, name: &str) -> impl Iterator<Item = &OpenSource> {
        let overridden = self.entries.get(name).map_or(0, |entry| entry.overridden);
        self.open_sources[overridden..].iter().filter(move |it| name.starts_with(&it.prefix))
    }

    /// The last of those, if no source that can be seen gives `name` a value of its own.
    pub(crate) fn may_supply(&self, name: &str) -> Option<&str> {
        let source = self.open_sources_for(name).last()?;
        let is_blank = self.value(name).is_none_or(|it| it.text().is_some_and(js::is_blank));
        (is_blank || self.is_from_a_service(name)).then_some(&source.name)
    }

    /// The last open source whose prefix lets it hold a setting.
    pub(crate) fn unseen_source(&self) -> Option<&str> {
        let fits = |it: &str| names::PREFIX.starts_with(it) || it.starts_with(names::PREFIX);
        self.open_sources.iter().rfind(|it| fits(&it.prefix)).map(|it| it.name.as_str())
    }

    pub(crate) fn is_from_a_service(&self, name: &str) -> bool {
        self.origin(name).is_some_and(|origin| origin.written_in == WrittenIn::Service)
    }

    pub(crate) fn is_masked(&self, name: &str) -> bool {
        self.origin(name).is_some_and(|origin| origin.makes_secret(name))
    }

    /// Adds a finding at the places of its variables.
    pub(crate) fn flag(&self, diagnostic: Diagnostic, findings: &mut Findings) {
        let place = |name: &String| Some(self.origin(name)?.label(name));
        let places: Vec<_> = diagnostic.variables().iter().filter_map(place).collect();
        findings.add(diagnostic, places, self.workload());
    }

    pub(crate) fn bytes(&self) -> usize {
        self.values().map(|(name, value)| name.len() + value.text().map_or(0, str::len)).sum()
    }

    /// Equal for environments that load and show alike, wherever their values stand.
    pub(crate) fn identity(&self) -> Identity {
        let entries = self.entries.iter().map(|(name, entry)| {
            Identity::of((name, entry.value.identity(), entry.overridden, self.is_masked(name)))
        });
        let unfilled = self.without_env_files.as_ref().map(|it| it.identity());
        Identity::of((entries.collect::<Vec<_>>(), &self.open_sources, unfilled))
    }
}

fn shadowing(name: &str, earlier: &Origin, later: &Origin) -> Diagnostic {
    match earlier.secret() {
        Some(secret) if earlier.store != later.store => {
            let predicate = format!("is set in {secret}, but another value overrides it");
            Diagnostic::new(&SHADOWED_SECRET, [name], predicate)
        }
        _ => {
            Diagnostic::new(&SHADOWED, [name], "overrides a different value from an earlier source")
        }
    }
}
