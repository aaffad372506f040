//! The short list of edits whose effect on models is known, whatever an unseen Secret holds.
//!
//! | Edit | It breaks no other model than those seen to break, if |
//! | --- | --- |
//! | The same value is spelt otherwise | Always |
//! | A subscription or the gateway is turned on or off | Always |
//! | The default or allowed models change | Each id that goes is sure to stay on offer |
//! | The registry changes | No other entry changes, and no new name can be an unseen model's |
//! | A price override changes | Its model is sure not to exist |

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

const DEFAULT: &str = OPENGENI_OPENAI_MODEL;
const ALLOWED: &str = OPENGENI_OPENAI_ALLOWED_MODELS;
const REGISTRY: &str = OPENGENI_MODEL_PROVIDERS_JSON;

/// Doubts each difference between an API and a worker that may break more than `breaking`.
pub(super) fn check(models: &Models<'_>, breaking: &[Breaking], doubts: &mut Doubts) {
    if models.settings.iter().all(Setting::is_certain) {
        return;
    }
    let broken = breaking.iter().map(|it| it.id.expose().as_str()).collect();
    let proof = Proof { models, broken };
    for setting in &models.settings {
        if setting.is_unchanged() || proof.covers_connection(setting) {
            continue;
        }
        if !setting.has_same_sources() {
            doubts.of_sources(setting);
        } else if !proof.covers(setting) {
            doubts.of_context(&UNSEEN_MODELS, setting, &models.settings);
        }
    }
}

struct Proof<'a> {
    models: &'a Models<'a>,
    /// The models that are seen to break. Nothing worse can happen to them.
    broken: Set<&'a str>,
}

impl Proof<'_> {
    /// A connection that was surely off, or is now surely on, loses no model whatever its source.
    fn covers_connection(
        &self,
        setting @ Setting { variable, from, to, .. }: &Setting<'_>,
    ) -> bool {
        let [was_false, is_false] = self.models.pair.both().map(|workload| {
            workload.config().settings().get(variable.name) == Some(Value::Json(false.into()))
        });
        let was_off = from.is_certain() && (!from.is_set() || was_false);
        let is_on = to.is_certain() && to.is_set() && !is_false;
        is_connection(setting) && (was_off || is_on || setting.has_same_sources())
    }

    /// Whether a new text, under the same unseen sources, breaks only what it is seen to break.
    fn covers(&self, Setting { variable, from, to, .. }: &Setting<'_>) -> bool {
        let [old, new] = self.models.pair.both().map(|it| it.config().settings());
        match variable.name {
            DEFAULT | ALLOWED => self.covers_list(variable.name),
            REGISTRY => self.covers_registry(&parse(from.text), &parse(to.text)),
            OPENGENI_MODEL_PRICING_JSON => self.covers_prices(&parse(from.text), &parse(to.text)),
            // These do not show their change in the settings.
            Release::VARIABLE | OPENGENI_AZURE_OPENAI_API_KEY => false,
            name => old.get(name) == new.get(name),
        }
    }

    /// `list` is one of the two settings that name the built-in provider's models.
    fn covers_list(&self, list: &str) -> bool {
        let [old, new] = self.models.pair.both().map(|it| &it.config().settings().models);
        let allowed: Set<_> = new.allowed_models.iter().collect();
        let is_declared =
            |id: &str| self.models.old.get(id).is_some_and(|it| !it.provider().is_built_in());
        let is_settled = |id: &String| {
            self.broken.contains(id.as_str())
                || (self.is_certain(REGISTRY) && is_declared(id))
                || (self.is_certain(DEFAULT) && new.default_model == *id)
                || (self.is_certain(ALLOWED) && allowed.contains(id))
        };
        if list == DEFAULT {
            is_settled(&old.default_model)
        } else {
            old.allowed_models.iter().all(|id| allowed.contains(id) || is_settled(id))
        }
    }

    fn covers_registry(&self, before: &Json, after: &Json) -> bool {
        let Models { old, new, .. } = self.models;
        let after = entries(after);
        let is_kept = |(id, entry)| after.get(id) == Some(&entry) || self.broken.contains(id);

        // The registry takes a name from the built-in provider or a subscription, whose models a
        // Secret may have put on offer.
        let are_lists_certain = self.is_certain(DEFAULT) && self.is_certain(ALLOWED);
        let subscriptions = [Connection::Codex, Connection::SuperGrok].map(Connection::provider_id);
        let mut declared = new.models().iter().filter(|model| !model.provider().is_built_in());
        let may_take_a_name = declared.any(|model| {
            (!are_lists_certain || subscriptions.contains(&model.provider().id().as_str()))
                && model.names().any(|name| old.get(name).is_none())
        });
        entries(before).into_iter().all(is_kept) && !may_take_a_name
    }

    fn covers_prices(&self, before: &Json, after: &Json) -> bool {
        let adds_models = |setting: &&Setting<'_>| {
            is_connection(setting) || [DEFAULT, ALLOWED, REGISTRY].contains(&setting.variable.name)
        };
        let knows_all_models =
            self.models.settings.iter().filter(adds_models).all(|it| it.from.is_certain());
        let tables = [before, after].into_iter().filter_map(Json::as_object);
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

fn is_connection(setting: &Setting<'_>) -> bool {
    DigestInput::named(setting.variable.name).is_some_and(|it| it.reach == Reach::Connection)
}

fn parse(document: Option<&str>) -> Json {
    document.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

/// What a registry says of each model, but for its labels and aliases. A lost alias or a change to
/// a provider is always seen to break.
fn entries(registry: &Json) -> Map<&str, serde_json::Map<String, Json>> {
    let mut entries = Map::default();
    for provider in registry.as_array().into_iter().flatten() {
        for model in provider["models"].as_array().into_iter().flatten() {
            let mut entry = model.as_object().cloned().unwrap_or_default();
            entry.retain(|key, _| !["aliases", "label", "shortLabel"].contains(&key.as_str()));
            entries.insert(model["id"].as_str().unwrap_or_default(), entry);
        }
    }
    entries
}
