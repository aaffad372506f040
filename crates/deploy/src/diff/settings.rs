//! The variables whose values change.

use opengeni_config::input::{Map, Set};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON;
use opengeni_config::settings::{Kind, Variable};
use serde::Serialize;
use serde_json::Value;

use super::pairs::Pair;
use crate::workload::Workload;

const CHANGED: How = How::Unseen { change: "changed" };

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

/// What the operator changes, and the defaults that change with the release.
pub(super) fn changes(pairs: &[Pair<'_>]) -> (Vec<Change>, Vec<Change>) {
    let (mut edited, mut defaults) = (Map::default(), Map::default());
    // A large document is read once, however many workloads have it.
    let mut documents = Set::default();
    for &pair in pairs {
        for variable in Variable::all_in(pair.to.config().release()) {
            let texts = pair.both().map(|workload| text(variable, workload));
            let is_set = |it: &Workload| variable.names().any(|name| has(it, name));
            let is_untouched = pair.crosses_releases() && !pair.both().into_iter().any(is_set);
            let found = if is_untouched { &mut defaults } else { &mut edited };
            let is_new = !variable.is_in(pair.from.config().release());
            let has_default = texts[1] == variable.default(pair.to.config().release())
                && pair.to.supplier(variable.name).is_none();
            if (is_new && has_default) || found.contains_key(variable.name) {
                continue;
            }
            let is_same = has_same_source(variable.name, pair)
                && match variable.kind {
                    Kind::Json => {
                        !documents.insert((variable.name, texts)) || is_same_document(texts)
                    }
                    _ => is_same_setting(variable, pair),
                };
            if !is_same {
                found.insert(variable.name, how(variable, pair));
            }
        }
        edited.extend(changed_keys(pair).map(|name| (name, unseen([name], pair))));
    }
    let list = |found: Map<&str, How>| {
        found.into_iter().map(|(name, how)| Change { variable: name.to_owned(), how }).collect()
    };
    (list(edited), list(defaults))
}

fn text<'a>(variable: &Variable, workload: &'a Workload) -> &'a str {
    let found = variable.find(workload.env()).map(|(_, text)| text);
    found.unwrap_or_else(|| variable.default(workload.config().release()))
}

fn has_same_source(name: &str, Pair { from, to }: Pair<'_>) -> bool {
    from.environment.lookup(name).unseen == to.environment.lookup(name).unseen
}

/// Spacing and the order of keys are no change.
fn is_same_document([old, new]: [&str; 2]) -> bool {
    let read = |text| serde_json::from_str::<Value>(text).ok();
    old == new || read(old).is_some_and(|old| Some(old) == read(new))
}

/// A faulty setting has its default, so only what is shown tells it from one that is left unset.
fn is_same_setting(variable: &Variable, pair: Pair<'_>) -> bool {
    let [old, new] = pair.both().map(|it| it.config().settings().get(variable.name));
    old == new
        && (text(variable, pair.from) == text(variable, pair.to)
            || pair.both().iter().any(|it| variable.names().any(|name| it.is_masked(name)))
            || pair.from.show(variable).value == pair.to.show(variable).value)
}

fn has(workload: &Workload, name: &str) -> bool {
    workload.env().non_blank(name).is_some() || workload.supplier(name).is_some()
}

/// A change to a value that goes by any of `names`, and that is not to be shown.
fn unseen<'a>(names: impl IntoIterator<Item = &'a str>, pair: Pair<'_>) -> How {
    let names: Vec<_> = names.into_iter().collect();
    let change = match pair.both().map(|it| names.iter().any(|name| has(it, name))) {
        [false, true] => "set",
        [true, false] => "removed",
        _ => return CHANGED,
    };
    How::Unseen { change }
}

fn how(variable: &Variable, pair: Pair<'_>) -> How {
    // The registry's changes are told model by model.
    if variable.is_secret || variable.name == OPENGENI_MODEL_PROVIDERS_JSON {
        return unseen(variable.names(), pair);
    }
    let [old, new] = pair.both().map(|workload| {
        let is_read = variable.is_in(workload.config().release());
        if is_read { workload.show(variable).value } else { Value::Null }
    });
    if old == new { CHANGED } else { How::Visibly { old, new } }
}

/// The variables that are no settings, but hold a provider's key or are passed to sandboxes.
fn changed_keys(pair: Pair<'_>) -> impl Iterator<Item = &str> {
    let keys = pair.both().into_iter().flat_map(|workload| {
        let (catalog, passed) =
            (workload.config().catalog(), workload.config().settings().passed_to_sandboxes());
        let names = workload.env().names().filter(|name| Variable::named(name).is_none());
        names.filter(move |name| catalog.reads_key_from(name) || passed.get(name).is_some())
    });
    keys.filter(move |name| {
        pair.from.env().get(name) != pair.to.env().get(name) || !has_same_source(name, pair)
    })
}
