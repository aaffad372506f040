//! The variables whose values change.

use opengeni_config::input::Map;
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON;
use opengeni_config::settings::{Kind, Variable};
use serde::Serialize;
use serde_json::Value;

use super::comparison::Comparison;
use crate::environment::Lookup;
use crate::pairing::Pair;
use crate::workload::Workload;

/// A variable that changes.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its name.
    pub variable: String,
    /// What may be shown of the change.
    #[serde(flatten)]
    pub how: How,
}

/// How a variable changes.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum How {
    /// From one value to another.
    Visibly {
        /// The value before.
        old: Value,
        /// The value after.
        new: Value,
    },
    /// In a secret, in the registry, or in where an unknown value comes from.
    Unseen {
        /// One of the words `set`, `removed` and `changed`.
        change: &'static str,
    },
}

/// What the operator changes, in any workload.
pub(super) fn edited(comparisons: &[Comparison<'_>]) -> Vec<Change> {
    let mut edited = Map::default();
    for &Comparison { pair, .. } in comparisons {
        for variable in Variable::all_in(pair.to.config().release()) {
            let [old, new] = pair.both().map(|it| it.environment.setting(variable));
            let is_edited = (old.is_set() || new.is_set())
                && !edited.contains_key(variable.name)
                && (!has_same_source(&old, &new) || changes_value(variable, pair));
            if is_edited {
                edited.insert(variable.name, shown(variable, pair).unwrap_or(unseen(&old, &new)));
            }
        }
        for name in pair.both().into_iter().flat_map(keys) {
            let [old, new] = pair.both().map(|it| it.environment.lookup(name));
            if old.text != new.text || !has_same_source(&old, &new) {
                edited.insert(name, unseen(&old, &new));
            }
        }
    }
    edited.into_iter().map(|(name, how)| Change { variable: name.to_owned(), how }).collect()
}

/// The settings that neither side sets, and whose default changes with the release.
pub(super) fn defaults(pair: Pair<'_>) -> Vec<Change> {
    let mut defaults = Vec::new();
    for variable in Variable::all_in(pair.to.config().release()) {
        let is_untouched = pair.both().iter().all(|it| !it.environment.setting(variable).is_set());
        if is_untouched
            && variable.is_in(pair.from.config().release())
            && changes_value(variable, pair)
        {
            let how = shown(variable, pair).unwrap_or(How::Unseen { change: "changed" });
            defaults.push(Change { variable: variable.name.to_owned(), how });
        }
    }
    defaults
}

/// The variables that are no settings, but hold a provider's key or are passed to sandboxes.
fn keys(workload: &Workload) -> impl Iterator<Item = &str> {
    let config = workload.config();
    let passed = config.settings().passed_to_sandboxes();
    let names = workload.env().names().filter(|name| Variable::named(name).is_none());
    names.filter(move |name| config.catalog().reads_key_from(name) || passed.get(name).is_some())
}

fn has_same_source(old: &Lookup<'_>, new: &Lookup<'_>) -> bool {
    old.unseen.map(|it| it.identity) == new.unseen.map(|it| it.identity)
}

/// Another spelling of a value, such as other spacing in a document, is no change.
fn changes_value(variable: &Variable, pair: Pair<'_>) -> bool {
    let [old, new] = pair.both().map(|it| match variable.find(it.env()) {
        Some((_, text)) => text,
        None => variable.default(it.config().release()),
    });
    if old == new {
        return false;
    }
    if variable.kind == Kind::Json {
        let [old, new] = [old, new].map(|text| serde_json::from_str::<Value>(text).ok());
        return old.is_none() || old != new;
    }
    // A faulty setting has its default, which must not pass for its value.
    let [old, new] = pair.both().map(|it| it.config().settings().get(variable.name));
    old != new || pair.both().iter().any(|it| it.is_rejected(variable.name))
}

/// The two values, if what may be shown of them tells them apart.
fn shown(variable: &Variable, pair: Pair<'_>) -> Option<How> {
    // The registry's changes are told model by model.
    if variable.is_secret || variable.name == OPENGENI_MODEL_PROVIDERS_JSON {
        return None;
    }
    let [old, new] = pair.both().map(|workload| {
        let is_read = variable.is_in(workload.config().release());
        if is_read { workload.show(variable).value } else { Value::Null }
    });
    (old != new).then_some(How::Visibly { old, new })
}

fn unseen(old: &Lookup<'_>, new: &Lookup<'_>) -> How {
    let change = match (old.is_set(), new.is_set()) {
        (false, true) => "set",
        (true, false) => "removed",
        _ => "changed",
    };
    How::Unseen { change }
}
