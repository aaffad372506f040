//! JSON Schemas, derived from the types that read each document.

use std::collections::BTreeMap;

use opengeni_contracts::{Entitlement, Release, UsageLimits};
use opengeni_pricing::{Rates, WarmRates};
use opengeni_settings::names::*;
use opengeni_settings::{McpServer, OAuthClient, SocialNetwork, SocialOAuthClient, Variable};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

/// The JSON Schema (draft 7) of each variable that holds JSON in the default release.
pub fn schemas() -> BTreeMap<&'static str, Value> {
    schemas_in(Release::default())
}

/// The JSON Schema (draft 7) of each variable that holds JSON in `release`.
///
/// A schema knows shapes and ranges, but not the rules between entries. It refuses every unknown
/// key, so that an editor marks a typo.
pub fn schemas_in(release: Release) -> BTreeMap<&'static str, Value> {
    let schemas = [
        (OPENGENI_MODEL_PROVIDERS_JSON, opengeni_catalog::registry_schema(generator(), release)),
        (OPENGENI_MODEL_PRICING_JSON, of::<BTreeMap<String, Rates>>()),
        (OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON, of::<WarmRates>()),
        (OPENGENI_MCP_SERVERS, of::<Vec<McpServer>>()),
        (OPENGENI_INTEGRATIONS_OAUTH_CLIENTS_JSON, of::<BTreeMap<String, OAuthClient>>()),
        (OPENGENI_SOCIAL_OAUTH_CLIENTS_JSON, of::<BTreeMap<SocialNetwork, SocialOAuthClient>>()),
        (OPENGENI_STATIC_ENTITLEMENTS_JSON, of::<BTreeMap<String, Entitlement>>()),
        (OPENGENI_STATIC_USAGE_LIMITS_JSON, of::<UsageLimits>()),
    ];
    let titled = |(name, mut schema): (&'static str, Schema)| {
        schema.insert("title".into(), name.into());
        schema.insert("description".into(), Variable::named(name).map(|it| it.doc).into());
        (name, schema.to_value())
    };
    let is_read = |(name, _): &(&str, _)| Variable::named(name).is_some_and(|it| it.is_in(release));
    schemas.into_iter().filter(is_read).map(titled).collect()
}

fn of<T: JsonSchema>() -> Schema {
    generator().into_root_schema_for::<T>()
}

fn generator() -> SchemaGenerator {
    SchemaSettings::draft07().with_transform(RecursiveTransform(make_strict)).into_generator()
}

fn make_strict(schema: &mut Schema) {
    // Rust's integer formats mean nothing to an editor, and a doc example is for programmers.
    schema.remove("format");
    if let Some(Value::String(description)) = schema.get_mut("description") {
        description.truncate(description.find("\n\n").unwrap_or(description.len()));
    }

    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    for (_, property) in
        properties.iter_mut().filter(|(key, _)| !required.iter().any(|it| it == *key))
    {
        // schemars lets an optional key be null, and OpenGeni does not.
        for keyword in ["type", "anyOf"] {
            if let Some(Value::Array(choices)) = property.get_mut(keyword) {
                choices.retain(|choice| choice != "null" && choice["type"] != "null");
            }
        }
    }
    schema.insert("additionalProperties".into(), false.into());
}
