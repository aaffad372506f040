//! The registry's shape, for an editor. A test holds its keys against those that are read.

#![expect(dead_code, reason = "these types are only described")]

use std::collections::BTreeMap;

use opengeni_contracts::registry::*;
use opengeni_contracts::{Capabilities, ReasoningEffort, Release, WireApi};
use opengeni_pricing::Schedule;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use crate::ProviderKind;

/// The JSON Schema of `OPENGENI_MODEL_PROVIDERS_JSON` in `release`.
pub fn registry_schema(generator: SchemaGenerator, release: Release) -> Schema {
    let mut schema = generator.into_root_schema_for::<Vec<ProviderEntry>>();
    RecursiveTransform(|part: &mut Schema| remove_later(part, release)).transform(&mut schema);
    schema
}

/// Removes the keys and words that came after `release`.
fn remove_later(schema: &mut Schema, release: Release) {
    let is_later_key = |key: &str| {
        (LATER_MODEL_KEYS.contains(&key) && !release.includes(LATER_MODEL_KEYS_SINCE))
            || Capabilities::is_later_key(key, release)
    };
    let is_later_word = |word: &Value| {
        let word = word.as_str().unwrap_or_default();
        word.parse().is_ok_and(|it: ReasoningEffort| !release.has(it))
            || word.parse().is_ok_and(|it: ProviderKind| !release.has(it))
    };
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.retain(|key, _| !is_later_key(key));
    }
    for keyword in ["enum", "oneOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(keyword) {
            choices.retain(|choice| !is_later_word(choice) && !is_later_word(&choice["const"]));
        }
    }
}

/// How a provider authenticates.
#[derive(JsonSchema)]
#[schemars(rename = "ProviderKind", rename_all = "kebab-case")]
enum Kind {
    /// With one key for the whole deployment.
    ApiKey,
    /// With each workspace's ChatGPT subscription.
    CodexSubscription,
    /// Not at all. OpenGeni does not charge for its models.
    Anonymous,
}

/// A provider of models that speaks one of OpenAI's protocols.
#[derive(JsonSchema)]
#[schemars(rename = "Provider", rename_all = "camelCase")]
struct ProviderEntry {
    /// Its name in policies and allowlists: letters, digits, `-` and `_`.
    id: String,
    /// How it authenticates. The default is `api-key`.
    kind: Option<Kind>,
    /// The name that people see. The default is its id.
    #[schemars(length(min = 1))]
    label: Option<String>,
    /// The protocol that it speaks. The default is `chat`.
    api: Option<WireApi>,
    /// The root of its API, with no login, query or fragment.
    base_url: String,
    /// Its key. Prefer `apiKeyEnv`, which keeps the key out of this document.
    api_key: Option<String>,
    /// The variable that holds its key.
    api_key_env: Option<String>,
    /// Query parameters for every request.
    default_query: Option<BTreeMap<String, String>>,
    /// Headers for every request.
    default_headers: Option<BTreeMap<String, String>>,
    /// The query parameters that are no secret. Their values go into each model's digest.
    public_default_query_names: Option<Vec<String>>,
    /// The headers that are no secret. Their values go into each model's digest.
    public_default_header_names: Option<Vec<String>>,
    /// Its models: at least one.
    #[schemars(length(min = 1))]
    models: Vec<ModelEntry>,
}

/// A model on offer.
#[derive(JsonSchema)]
#[schemars(rename = "Model", rename_all = "camelCase")]
struct ModelEntry {
    /// Its name in OpenGeni, usually `<provider>/<model>`.
    #[schemars(length(min = 1))]
    id: String,
    /// The provider's own name for it. The default is its id.
    #[schemars(length(min = 1))]
    upstream_model_id: Option<String>,
    /// Other names by which it can be asked for.
    aliases: Option<Vec<String>>,
    /// The name that people see. The default is its id.
    #[schemars(length(min = 1))]
    label: Option<String>,
    /// A shorter name for a narrow space.
    #[schemars(length(min = 1, max = 64))]
    short_label: Option<String>,
    /// Its whole context window.
    #[schemars(range(min = 1))]
    context_window_tokens: Option<u64>,
    /// The part of the window that input may fill.
    #[schemars(range(min = 1))]
    effective_context_window_tokens: Option<u64>,
    /// The size at which its history is compacted.
    #[schemars(range(min = 1))]
    auto_compact_token_limit: Option<u64>,
    /// How much of one tool's output it is shown.
    #[schemars(range(min = 1))]
    tool_output_truncation_tokens: Option<u64>,
    /// Whether it takes the deployment's reasoning efforts.
    reasoning_effort: Option<bool>,
    /// Whether it may use the provider's web search.
    hosted_web_search: Option<bool>,
    /// All that it can do, in place of the two switches.
    capabilities: Option<Capabilities>,
    /// Its price: plain rates, or a schedule with tiers.
    pricing: Option<Schedule>,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn keys_of<T: JsonSchema>() -> BTreeSet<String> {
        schemars::schema_for!(T).to_value()["properties"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect()
    }

    #[test]
    fn each_release_has_its_own_keys_and_words() {
        let later = ["shortLabel", "imageGeneration", "inputFileMediaTypes", "anonymous", "max"];
        let has = |release| {
            let text = registry_schema(SchemaGenerator::default(), release).to_value().to_string();
            later.map(|name| text.contains(&format!("\"{name}\"")))
        };
        assert_eq!([has(Release::V0_6_9), has(Release::V0_18_0)], [[false; 5], [true; 5]]);
    }

    #[test]
    fn it_has_the_keys_that_are_read() {
        let set = |keys: &[&str]| keys.iter().map(|&key| key.to_owned()).collect();
        assert_eq!(keys_of::<ProviderEntry>(), set(PROVIDER_KEYS));
        assert_eq!(keys_of::<ModelEntry>(), set(&[MODEL_KEYS, LATER_MODEL_KEYS].concat()));
    }
}
