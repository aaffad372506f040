//! Models and providers in the JSON of the TypeScript services.

use opengeni_contracts::{
    BillingAttribution, Capabilities, CredentialSource, DefinitionVersion, Id, WireApi,
};
use opengeni_input::{Map, Secret, Set, UrlText};
use opengeni_pricing::Schedule;
use serde::{Serialize, Serializer};

use crate::gateway::GatewayRoute;
use crate::{DeclaredLimits, ExecutionLimits, Model, Provider, ProviderKind, release};

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Deployment<'a> {
    upstream_model_id: &'a Id,
    wire_api: WireApi,
}

impl<'a> Deployment<'a> {
    fn of(model: &'a Model) -> Self {
        Self { upstream_model_id: model.upstream_id(), wire_api: model.provider().api() }
    }
}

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
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientModel<'a> {
    id: &'a Id,
    label: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    short_label: Option<&'a str>,
    provider: &'a str,
    provider_label: &'a str,
    api: WireApi,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context_window_tokens: Option<u64>,
    schema_version: u8,
    aliases: &'a [Id],
    #[serde(skip_serializing_if = "Option::is_none")]
    deployment: Option<Deployment<'a>>,
    execution_limits: ExecutionLimits,
    #[serde(skip_serializing_if = "Option::is_none")]
    credential_source: Option<CredentialSource>,
    billing: BillingAttribution,
    capabilities: Capabilities,
    #[serde(skip_serializing_if = "Option::is_none")]
    pricing: Option<&'a Schedule>,
    definition_version: DefinitionVersion,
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

impl Model {
    /// This model as the API lists it to clients.
    pub fn for_clients(&self) -> ClientModel<'_> {
        let (provider, is_hidden) =
            (self.provider(), release::features(self.release()).hides_providers);
        let (source, id, label) =
            match public_face(provider.credential_source()).filter(|_| is_hidden) {
                Some([source, id, label]) => (Some(source), id, label),
                None => (None, provider.id().as_str(), provider.label()),
            };
        // The API's schema has no such key, and drops it.
        let mut capabilities = self.capabilities().clone();
        capabilities.hosted_tools.image_generation = None;
        ClientModel {
            id: self.id(),
            label: self.label(),
            short_label: self.short_label(),
            provider: id,
            provider_label: label,
            api: provider.api(),
            source,
            context_window_tokens: self.declared_limits().context_window_tokens,
            schema_version: 1,
            aliases: self.aliases(),
            deployment: (!is_hidden).then(|| Deployment::of(self)),
            execution_limits: self.execution_limits(),
            credential_source: (!is_hidden).then(|| provider.credential_source()),
            billing: provider.billing(),
            capabilities,
            pricing: self.pricing(),
            definition_version: self.definition_version(),
        }
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Wire<'a> {
            schema_version: u8,
            id: &'a Id,
            aliases: &'a [Id],
            label: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            short_label: Option<&'a str>,
            provider_id: &'a Id,
            provider_label: &'a str,
            api: WireApi,
            upstream_model_id: &'a Id,
            deployment: Deployment<'a>,
            credential_source: CredentialSource,
            billing: BillingAttribution,
            capabilities: &'a Capabilities,
            #[serde(skip_serializing_if = "Option::is_none")]
            pricing: Option<&'a Schedule>,
            #[serde(flatten)]
            declared_limits: DeclaredLimits,
            reasoning_effort: bool,
            hosted_web_search: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            request_policy: Option<RequestPolicy>,
            execution_limits: ExecutionLimits,
            definition_version: DefinitionVersion,
        }

        #[derive(Serialize)]
        struct RequestPolicy {
            gateway: &'static GatewayRoute,
        }

        let (provider, capabilities) = (self.provider(), self.capabilities());
        let wire = Wire {
            schema_version: 1,
            id: self.id(),
            aliases: self.aliases(),
            label: self.label(),
            short_label: self.short_label(),
            provider_id: provider.id(),
            provider_label: provider.label(),
            api: provider.api(),
            upstream_model_id: self.upstream_id(),
            deployment: Deployment::of(self),
            credential_source: provider.credential_source(),
            billing: provider.billing(),
            capabilities,
            pricing: self.pricing(),
            declared_limits: self.declared_limits(),
            reasoning_effort: capabilities.reasoning.runnable,
            hosted_web_search: capabilities.hosted_tools.web_search.runnable,
            request_policy: self.gateway_route().map(|gateway| RequestPolicy { gateway }),
            execution_limits: self.execution_limits(),
            definition_version: self.definition_version(),
        };
        wire.serialize(serializer)
    }
}

impl Serialize for Provider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Wire<'a> {
            id: &'a Id,
            label: &'a str,
            kind: ProviderKind,
            api: WireApi,
            builtin: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            base_url: Option<&'a UrlText>,
            #[serde(skip_serializing_if = "Option::is_none")]
            api_key: Option<&'a Secret>,
            #[serde(skip_serializing_if = "Option::is_none")]
            default_query: Option<Map<&'a str, &'a str>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            default_headers: Option<Map<&'a str, &'a str>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            public_default_query_names: Option<&'a Set<String>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            public_default_header_names: Option<&'a Set<String>>,
            credential_source: CredentialSource,
            billing: BillingAttribution,
        }

        let wire = Wire {
            id: &self.id,
            label: self.label(),
            kind: self.kind,
            api: self.api,
            builtin: self.is_built_in,
            base_url: self.base_url(),
            api_key: self.api_key(),
            default_query: self.query.redacted(),
            default_headers: self.headers.redacted(),
            public_default_query_names: self.query.public_names.as_ref(),
            public_default_header_names: self.headers.public_names.as_ref(),
            credential_source: self.credential_source(),
            billing: self.billing(),
        };
        wire.serialize(serializer)
    }
}
