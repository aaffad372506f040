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

use crate::commands::show::Shown;
use crate::findings::Finding;
use crate::loaded::{Loaded, Service, is_about_absence};

const REMOVED: &str = "removed";
const ALIASES: &str = "aliases";
const CHANGED: How = How::Unseen { change: "changed" };

#[derive(Default, Serialize)]
pub(super) struct Diff<'a> {
    pub(super) ok: bool,
    #[serde(serialize_with = "values")]
    pub(super) changes: Map<&'a str, Change<'a>>,
    pub(super) added: Set<&'a Id>,
    #[serde(serialize_with = "values")]
    pub(super) breaking: Map<&'a Id, Breaking<'a>>,
    /// Settings that models depend on, and whose values a manifest does not show.
    pub(super) unknown: Set<&'a str>,
    /// The errors of the new configuration.
    pub(super) diagnostics: Vec<&'a Finding>,
}

#[derive(Serialize)]
pub(super) struct Change<'a> {
    pub(super) variable: &'a str,
    #[serde(flatten)]
    pub(super) how: How,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum How {
    Visibly {
        old: Value,
        new: Value,
    },
    /// In a secret, or in the registry.
    Unseen {
        change: &'static str,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Breaking<'a> {
    pub(super) model: &'a Id,
    pub(super) fields: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) lost_aliases: Vec<Id>,
}

impl<'a> Diff<'a> {
    pub(super) fn new(old: &'a Loaded, new: &'a Loaded) -> Self {
        let mut diff = Self { diagnostics: new.findings.sorted(), ..Self::default() };
        diff.diagnostics.retain(|finding| finding.diagnostic.severity() == Severity::Error);
        // A faulty value leaves models out or puts a default in, which would pass for a change.
        let is_comparable =
            diff.diagnostics.iter().all(|finding| is_about_absence(&finding.diagnostic));
        for after in new.services() {
            let before =
                old.services().find(|it| it.environment.workload == after.environment.workload);
            let before = before.unwrap_or(&old.first);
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

    fn compare_settings(&mut self, old: &'a Service, new: &'a Service) {
        let settings = Variable::all()
            .filter_map(|variable| Some((variable.name, change(variable, old, new)?)));
        let keys = [old, new].into_iter().flat_map(|service| {
            let (catalog, passed) =
                (service.config.catalog(), service.config.settings().passed_to_sandboxes());
            service
                .environment
                .env
                .names()
                .filter(|name| catalog.reads_key_from(name) || passed.get(name).is_some())
        });
        let keys =
            keys.filter(|name| old.environment.env.get(name) != new.environment.env.get(name));
        for (variable, how) in settings.chain(keys.map(|name| (name, CHANGED))) {
            self.changes.entry(variable).or_insert(Change { variable, how });
        }
    }

    fn compare_models(&mut self, old: &'a Service, new: &'a Service) {
        let (old, new) = (old.config.catalog().for_turns(), new.config.catalog().for_turns());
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
fn unknown_model_settings(service: &Service) -> Vec<(&str, &str)> {
    let sections = Settings::SECTIONS
        .iter()
        .filter(|it| matches!(it.name, "Models" | "Azure" | "Codex" | "Context"));
    let names = sections
        .flat_map(|it| it.variables)
        .map(|it| it.name)
        .filter(|name| *name != OPENGENI_OPENAI_API_KEY);
    names.filter_map(|name| Some((name, service.environment.supplier(name)?))).collect()
}

fn change(variable: &Variable, old: &Service, new: &Service) -> Option<How> {
    let [before, after] = [old, new].map(|service| Shown::new(service, variable).value);
    let is_same = before == after
        && old.environment.supplier(variable.name) == new.environment.supplier(variable.name)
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

fn setting<'a>(variable: &Variable, service: &'a Service) -> Option<Setting<'a>> {
    service.config.settings().get(variable.name)
}

fn document<'a>(variable: &Variable, service: &'a Service) -> Result<Value, &'a str> {
    let text = variable
        .find(&service.environment.env)
        .map_or(variable.default(service.config.release()), |(_, text)| text);
    serde_json::from_str(text).map_err(|_| text)
}

fn values<K, V: Serialize, S: serde::Serializer>(
    map: &Map<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}
