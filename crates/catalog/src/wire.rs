//! Models and providers in the JSON of the TypeScript services.

use opengeni_contracts::CredentialSource;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::{Model, Provider, release};

/// A model as OpenGeni's API lists it to clients. Serialise it.
///
/// ```
/// use opengeni_catalog::{Catalog, Env, Model};
///
/// let catalog = Catalog::load(&Env::default())?;
/// let listed = serde_json::json!(catalog.models().iter().map(Model::for_clients).collect::<Vec<_>>());
/// assert_eq!(listed[0]["provider"], "openai");
/// # Ok::<(), opengeni_catalog::Report>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ClientModel<'a>(&'a Model);

impl Model {
    /// This model as the API lists it to clients.
    pub fn for_clients(&self) -> ClientModel<'_> {
        ClientModel(self)
    }
}

/// The source, provider and provider's label that clients see in place of the real provider.
const fn public_face(source: CredentialSource) -> Option<[&'static str; 3]> {
    Some(match source {
        CredentialSource::DeploymentApiKey | CredentialSource::DeploymentAzureAd => {
            ["opengeni", "opengeni", "OpenGeni"]
        }
        CredentialSource::CodexSubscription => ["codex", "codex", "Codex"],
        CredentialSource::XaiSubscription => ["supergrok", "supergrok", "SuperGrok"],
        CredentialSource::WorkspaceApiKey => {
            ["workspace_gateway", "workspace-gateway", "Your Gateway"]
        }
        CredentialSource::Anonymous => return None,
    })
}

impl Serialize for ClientModel<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (model, provider) = (self.0, self.0.provider());
        let is_hidden = release::features(model.release()).hides_providers;
        let (source, provider_id, provider_label) =
            match public_face(provider.credential_source()).filter(|_| is_hidden) {
                Some([source, id, label]) => (Some(source), id, label),
                None => (None, provider.id().as_str(), provider.label()),
            };
        // The API's schema has no such key, and drops it.
        let mut capabilities = model.capabilities().clone();
        capabilities.hosted_tools.image_generation = None;

        let mut map = serializer.serialize_map(None)?;
        write_model(&mut map, model)?;
        map.serialize_entry("provider", provider_id)?;
        map.serialize_entry("providerLabel", provider_label)?;
        optional(&mut map, "source", source)?;
        if !is_hidden {
            write_deployment(&mut map, model)?;
        }
        map.serialize_entry("capabilities", &capabilities)?;
        map.end()
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (capabilities, limits) = (self.capabilities(), self.declared_limits());
        let mut map = serializer.serialize_map(None)?;
        write_model(&mut map, self)?;
        map.serialize_entry("providerId", self.provider().id())?;
        map.serialize_entry("providerLabel", self.provider().label())?;
        map.serialize_entry("upstreamModelId", self.upstream_id())?;
        write_deployment(&mut map, self)?;
        map.serialize_entry("capabilities", capabilities)?;
        optional(&mut map, "effectiveContextWindowTokens", limits.effective_context_window_tokens)?;
        optional(&mut map, "autoCompactTokenLimit", limits.auto_compact_token_limit)?;
        optional(&mut map, "toolOutputTruncationTokens", limits.tool_output_truncation_tokens)?;
        map.serialize_entry("reasoningEffort", &capabilities.reasoning.runnable)?;
        map.serialize_entry("hostedWebSearch", &capabilities.hosted_tools.web_search.runnable)?;
        optional(&mut map, "requestPolicy", self.gateway_route().map(|it| json!({"gateway": it})))?;
        map.end()
    }
}

impl Serialize for Provider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", self.id())?;
        map.serialize_entry("label", self.label())?;
        map.serialize_entry("kind", &self.kind)?;
        map.serialize_entry("api", &self.api)?;
        map.serialize_entry("builtin", &self.is_built_in)?;
        optional(&mut map, "baseUrl", self.base_url())?;
        optional(&mut map, "apiKey", self.api_key())?;
        optional(&mut map, "defaultQuery", self.query.redacted())?;
        optional(&mut map, "defaultHeaders", self.headers.redacted())?;
        optional(&mut map, "publicDefaultQueryNames", self.query.public_names.as_ref())?;
        optional(&mut map, "publicDefaultHeaderNames", self.headers.public_names.as_ref())?;
        map.serialize_entry("credentialSource", &self.credential_source())?;
        map.serialize_entry("billing", &self.billing())?;
        map.end()
    }
}

/// The keys that the services and their clients see alike.
fn write_model<M: SerializeMap>(map: &mut M, model: &Model) -> Result<(), M::Error> {
    map.serialize_entry("schemaVersion", &1)?;
    map.serialize_entry("id", model.id())?;
    map.serialize_entry("aliases", model.aliases())?;
    map.serialize_entry("label", model.label())?;
    optional(map, "shortLabel", model.short_label())?;
    map.serialize_entry("definitionVersion", &model.definition_version())?;
    map.serialize_entry("api", &model.provider().api())?;
    map.serialize_entry("billing", &model.provider().billing())?;
    optional(map, "pricing", model.pricing())?;
    optional(map, "contextWindowTokens", model.declared_limits().context_window_tokens)?;
    map.serialize_entry("executionLimits", &model.execution_limits())
}

/// The keys that say who really serves a model.
fn write_deployment<M: SerializeMap>(map: &mut M, model: &Model) -> Result<(), M::Error> {
    let deployment =
        json!({"upstreamModelId": model.upstream_id(), "wireApi": model.provider().api()});
    map.serialize_entry("deployment", &deployment)?;
    map.serialize_entry("credentialSource", &model.provider().credential_source())
}

fn optional<M: SerializeMap>(
    map: &mut M,
    key: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}
