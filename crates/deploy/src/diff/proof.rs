//! The short list of edits whose effect on models is known, whatever an unseen Secret holds.
//!
//! | Edit | It breaks no other model than those seen to break, if |
//! | --- | --- |
//! | The same value is spelt otherwise | Always |
//! | A subscription or the gateway is turned on or off | Always |
//! | The default or allowed models change | Each id that goes is sure to stay on offer |
//! | The registry changes | No entry changes silently, and no new name can be a built-in model's |
//! | A price override changes | Its model is seen to break, or is sure not to exist |

use opengeni_config::Release;
use opengeni_config::catalog::{Connection, DigestInput, Reach};
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::Value;
use opengeni_config::settings::names::*;
use serde_json::Value as Json;

use super::comparison::Setting;
use super::doubts::Doubts;
use super::models::{Breaking, Models};
use crate::codes::UNSEEN_MODELS;
use crate::environment::Lookup;
use crate::workload::Workload;

/// The settings that name the built-in provider's models.
const BUILT_IN_LISTS: [&str; 2] = [OPENGENI_OPENAI_MODEL, OPENGENI_OPENAI_ALLOWED_MODELS];

/// The keys of a registry's model that are in no digest. A lost alias is seen to break.
const UNHASHED_KEYS: [&str; 3] = ["aliases", "label", "shortLabel"];

/// Doubts each difference between an API and a worker that may break more than `breaking`.
/// `changed` has the settings that differ between an old workload and its successor.
pub(super) fn check(
    models: &Models<'_>,
    breaking: &[Breaking],
    changed: &[&Setting<'_>],
    doubts: &mut Doubts,
) {
    if models.settings().all(Setting::is_certain) {
        return;
    }
    let broken = breaking.iter().map(|it| it.id.expose().as_str()).collect();
    let proof = Proof { models, broken };
    for (input, setting) in &models.inputs {
        if setting.is_unchanged() || proof.only_turns_on(*input, setting) {
            continue;
        }
        if setting.has_same_sources() {
            if !proof.covers(*input, setting) {
                doubts.of_context(&UNSEEN_MODELS, setting, models.settings());
            }
            continue;
        }
        match changed.iter().find(|it| it.variable.name == input.variable && !it.has_same_sources())
        {
            Some(cause) => doubts.of_sources(cause),
            None => doubts.of_agreement(setting, models.pair),
        }
    }
}

struct Proof<'a> {
    models: &'a Models<'a>,
    /// The models that are seen to break. Nothing worse can happen to them.
    broken: Set<&'a str>,
}

impl Proof<'_> {
    /// A connection that was surely off, or is now surely on, loses no model.
    fn only_turns_on(&self, input: DigestInput, Setting { from, to, .. }: &Setting<'_>) -> bool {
        let is_on = |lookup: &Lookup<'_>, workload: &Workload| {
            let value = workload.config().settings().get(input.variable);
            lookup.is_set() && value != Some(Value::Json(false.into()))
        };
        let was_off = from.is_certain() && !is_on(from, self.models.pair.from);
        let is_now_on = to.is_certain() && is_on(to, self.models.pair.to);
        input.reach == Reach::Connection && (was_off || is_now_on)
    }

    /// Whether a new text, under the same unseen sources, breaks only what it is seen to break.
    fn covers(&self, input: DigestInput, setting: &Setting<'_>) -> bool {
        let [old, new] = self.models.pair.both().map(|it| it.config().settings());
        match input.variable {
            OPENGENI_MODEL_PROVIDERS_JSON => self.covers_registry(setting),
            OPENGENI_MODEL_PRICING_JSON => self.covers_prices(setting),
            OPENGENI_OPENAI_MODEL => self.is_settled(&old.models.default_model),
            OPENGENI_OPENAI_ALLOWED_MODELS => {
                let kept: Set<_> = new.models.allowed_models.iter().collect();
                old.models.allowed_models.iter().all(|id| kept.contains(id) || self.is_settled(id))
            }
            Release::VARIABLE => false,
            name => {
                input.reach == Reach::Connection
                    || (!input.only_if_set && old.get(name) == new.get(name))
            }
        }
    }

    /// Whether it is known what happens to `id` when one of the built-in lists drops it.
    fn is_settled(&self, id: &str) -> bool {
        let new = &self.models.pair.to.config().settings().models;
        let is_declared = self.models.old.get(id).is_some_and(|it| !it.provider().is_built_in());
        self.broken.contains(id)
            || (is_declared && self.is_certain(OPENGENI_MODEL_PROVIDERS_JSON))
            || (new.default_model == id && self.is_certain(OPENGENI_OPENAI_MODEL))
            || (self.is_certain(OPENGENI_OPENAI_ALLOWED_MODELS)
                && new.allowed_models.iter().any(|it| it == id))
    }

    fn covers_registry(&self, Setting { from, to, .. }: &Setting<'_>) -> bool {
        let (before, after) = (registry_entries(from.text), registry_entries(to.text));
        let is_kept = |(id, entry): (&String, &Json)| {
            after.get(id) == Some(entry) || self.broken.contains(id.as_str())
        };
        before.iter().all(is_kept) && !self.may_take_a_name()
    }

    /// The registry wins over the built-in provider and over a subscription, whose models a Secret
    /// may have put on offer.
    fn may_take_a_name(&self) -> bool {
        let Models { old, new, .. } = self.models;
        let are_lists_certain = BUILT_IN_LISTS.iter().all(|name| self.is_certain(name));
        let subscriptions = [Connection::Codex, Connection::SuperGrok].map(Connection::provider_id);
        new.models().iter().filter(|model| !model.provider().is_built_in()).any(|model| {
            let is_contested =
                !are_lists_certain || subscriptions.contains(&model.provider().id().as_str());
            is_contested && model.names().any(|name| old.get(name).is_none())
        })
    }

    fn covers_prices(&self, Setting { from, to, .. }: &Setting<'_>) -> bool {
        let [before, after] = [from, to].map(|it| parse(it.text));
        let tables = [&before, &after].into_iter().filter_map(Json::as_object);
        let knows_all_models = self.models.inputs.iter().all(|(input, setting)| {
            let adds_models = matches!(input.reach, Reach::Registry | Reach::Connection)
                || BUILT_IN_LISTS.contains(&input.variable);
            !adds_models || setting.from.is_certain()
        });
        tables.flat_map(|table| table.keys()).all(|id| {
            before[id] == after[id]
                || self.broken.contains(id.as_str())
                || (knows_all_models && self.models.old.for_turns().get(id).is_none())
        })
    }

    fn is_certain(&self, name: &str) -> bool {
        self.models.setting(name).is_some_and(Setting::is_certain)
    }
}

fn parse(document: Option<&str>) -> Json {
    document.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

/// What a registry says of each model, by its id. A change to a provider is always seen to break.
fn registry_entries(registry: Option<&str>) -> Map<String, Json> {
    let mut entries = Map::default();
    for provider in parse(registry).as_array().into_iter().flatten() {
        for model in provider["models"].as_array().into_iter().flatten() {
            let (Some(id), Some(entry)) = (model["id"].as_str(), model.as_object()) else {
                continue;
            };
            let mut entry = entry.clone();
            entry.retain(|key, _| !UNHASHED_KEYS.contains(&key.as_str()));
            entries.insert(id.to_owned(), entry.into());
        }
    }
    entries
}
