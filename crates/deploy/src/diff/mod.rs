//! What differs between two loaded configurations.

use opengeni_config::Severity;
use opengeni_config::catalog::Model;
use opengeni_config::contracts::Id;
use opengeni_config::input::{Map, Set};
use opengeni_config::policy::{Breakage, breakages};
use opengeni_config::settings::names::{OPENGENI_MODEL_PROVIDERS_JSON, OPENGENI_OPENAI_API_KEY};
use opengeni_config::settings::{Kind, Settings, Value as Setting, Variable};
use serde::Serialize;
use serde_json::Value;

use crate::deployment::Deployment;
use crate::findings::Finding;
use crate::workload::Workload;

const REMOVED: &str = "removed";
const ALIASES: &str = "aliases";
const CHANGED: How = How::Unseen { change: "changed" };

/// What a change from one deployment to another does.
#[derive(Debug, Default, Serialize)]
pub struct Diff<'a> {
    /// Whether the change is safe.
    pub ok: bool,
    /// The variables that change.
    #[serde(serialize_with = "values")]
    pub changes: Map<&'a str, Change<'a>>,
    /// The models that are new.
    pub added: Set<&'a Id>,
    /// The models whose accepted turns would fail.
    #[serde(serialize_with = "values")]
    pub breaking: Map<&'a Id, Breaking<'a>>,
    /// Settings that models depend on, and whose values a manifest does not show.
    pub unknown: Set<&'a str>,
    /// The errors of the new configuration.
    pub diagnostics: Vec<&'a Finding>,
}

/// A variable that changes.
#[derive(Debug, Serialize)]
pub struct Change<'a> {
    /// Its name.
    pub variable: &'a str,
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
    /// In a secret, or in the registry.
    Unseen {
        /// The word `changed`.
        change: &'static str,
    },
}

/// A model whose accepted turns would fail.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Breaking<'a> {
    /// Its id.
    pub model: &'a Id,
    /// The hashed fields that move, `aliases` or `removed`.
    pub fields: Vec<&'static str>,
    /// The aliases that no longer stand for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_aliases: Vec<Id>,
}

impl<'a> Diff<'a> {
    /// Compares each new workload with the old one of its name.
    pub fn new(old: &'a Deployment, new: &'a Deployment) -> Self {
        let mut diff = Self { diagnostics: new.findings().sorted(), ..Self::default() };
        diff.diagnostics.retain(|finding| finding.diagnostic().severity() == Severity::Error);
        // A faulty value leaves models out or puts a default in, which would pass for a change.
        let is_comparable = diff.diagnostics.iter().all(|finding| finding.diagnostic().is_unmet());
        for after in new.workloads() {
            let before = old.workloads().iter().find(|it| it.name() == after.name());
            let before = before.unwrap_or(old.first());
            diff.compare_settings(before, after);
            // A value that is unknown alike on both sides has its default on both, which is fair.
            let unknown = [before, after].map(unknown_model_settings);
            if is_comparable && unknown[0] == unknown[1] {
                diff.compare_models(before, after);
            }
            diff.unknown.extend(unknown.into_iter().flatten().map(|(name, _)| name));
        }
        diff.ok = diff.breaking.is_empty() && diff.diagnostics.is_empty();
        diff
    }

    fn compare_settings(&mut self, old: &'a Workload, new: &'a Workload) {
        let settings = Variable::all()
            .filter_map(|variable| Some((variable.name, change(variable, old, new)?)));
        let keys = [old, new].into_iter().flat_map(|workload| {
            let (catalog, passed) =
                (workload.config().catalog(), workload.config().settings().passed_to_sandboxes());
            workload
                .env()
                .names()
                .filter(|name| catalog.reads_key_from(name) || passed.get(name).is_some())
        });
        let keys = keys.filter(|name| old.env().get(name) != new.env().get(name));
        for (variable, how) in settings.chain(keys.map(|name| (name, CHANGED))) {
            self.changes.entry(variable).or_insert(Change { variable, how });
        }
    }

    fn compare_models(&mut self, old: &'a Workload, new: &'a Workload) {
        let (old, new) = (old.config().catalog().for_turns(), new.config().catalog().for_turns());
        let is_new = |id: &&Id| old.get(id).is_none_or(|model| model.id() != *id);
        self.added.extend(new.models().iter().map(Model::id).filter(is_new));
        for (model, breakage) in breakages(old, new) {
            let (fields, lost_aliases) = match breakage {
                Breakage::Removed => (vec![REMOVED], Vec::new()),
                Breakage::Changed { fields, lost_aliases } => {
                    let aliases = (!lost_aliases.is_empty()).then_some(ALIASES);
                    (
                        fields.iter().map(|field| field.as_str()).chain(aliases).collect(),
                        lost_aliases,
                    )
                }
            };
            self.breaking.entry(model.id()).or_insert(Breaking {
                model: model.id(),
                fields,
                lost_aliases,
            });
        }
    }
}

/// The settings that digests depend on and whose values are not to be seen, each with its supplier.
fn unknown_model_settings(workload: &Workload) -> Vec<(&str, &str)> {
    let sections = Settings::SECTIONS
        .iter()
        .filter(|it| matches!(it.name, "Models" | "Azure" | "Codex" | "Context"));
    let names = sections
        .flat_map(|it| it.variables)
        .map(|it| it.name)
        .filter(|name| *name != OPENGENI_OPENAI_API_KEY);
    names.filter_map(|name| Some((name, workload.supplier(name)?))).collect()
}

fn change(variable: &Variable, old: &Workload, new: &Workload) -> Option<How> {
    let [before, after] = [old, new].map(|workload| workload.show(variable).value);
    let is_same = before == after
        && old.supplier(variable.name) == new.supplier(variable.name)
        && match variable.kind {
            // Spacing and the order of keys are no change.
            Kind::Json => document(variable, old) == document(variable, new),
            _ => setting(variable, old) == setting(variable, new),
        };
    // The registry's changes are told model by model.
    let is_printable =
        before != after && !variable.is_secret && variable.name != OPENGENI_MODEL_PROVIDERS_JSON;
    let how = if is_printable { How::Visibly { old: before, new: after } } else { CHANGED };
    (!is_same).then_some(how)
}

fn setting<'a>(variable: &Variable, workload: &'a Workload) -> Option<Setting<'a>> {
    workload.config().settings().get(variable.name)
}

fn document<'a>(variable: &Variable, workload: &'a Workload) -> Result<Value, &'a str> {
    let text = variable
        .find(workload.env())
        .map_or(variable.default(workload.config().release()), |(_, text)| text);
    serde_json::from_str(text).map_err(|_| text)
}

fn values<K, V: Serialize, S: serde::Serializer>(
    map: &Map<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}
