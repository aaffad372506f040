use std::borrow::Cow;

use opengeni_contracts::{
    BillingAttribution, CredentialSource, Id, Latency, Metering, UpstreamPayer, WireApi,
};
use opengeni_input::{Secret, UrlText};

use crate::Connection;
use crate::client::{AzureRoute, EnvHeaders};
use crate::fields::Fields;

opengeni_input::keywords! {
    /// How a provider authenticates.
    pub enum ProviderKind {
        /// With one key for the whole deployment.
        ApiKey = "api-key",
        /// With each workspace's ChatGPT subscription.
        CodexSubscription = "codex-subscription",
        /// Not at all. OpenGeni does not charge for its models.
        Anonymous = "anonymous",
        /// With each workspace's SuperGrok subscription.
        XaiSubscription = "xai-subscription",
        /// With the deployment's key for Vercel's AI Gateway.
        ManagedGateway = "vercel-gateway-managed",
        /// With each workspace's key for that gateway.
        WorkspaceGateway = "vercel-gateway-workspace",
    }
}

impl ProviderKind {
    /// Whether an operator may write it in the registry. OpenGeni itself declares the others.
    pub(crate) const fn is_declarable(self) -> bool {
        match self {
            Self::ApiKey | Self::CodexSubscription | Self::Anonymous => true,
            Self::XaiSubscription | Self::ManagedGateway | Self::WorkspaceGateway => false,
        }
    }
}

/// The `service_tier` with which to ask the provider `provider_id` for a speed, if one is needed.
///
/// ```
/// use opengeni_catalog::{Latency, service_tier};
///
/// assert_eq!(service_tier("openai", Latency::Fast), Some("fast"));
/// assert_eq!(service_tier("azure", Latency::Fast), Some("priority"));
/// assert_eq!(service_tier("openai", Latency::Standard), None);
/// ```
pub fn service_tier(provider_id: &str, latency: Latency) -> Option<&'static str> {
    let by_priority =
        ["azure", Connection::Codex.provider_id(), Connection::SuperGrok.provider_id()];
    (latency != Latency::Standard)
        .then(|| if by_priority.contains(&provider_id) { "priority" } else { "fast" })
}

/// A service that runs models. It serialises as in the TypeScript services, with secrets masked.
#[derive(Clone, Debug)]
pub struct Provider {
    pub(crate) id: Id,
    pub(crate) label: Option<Cow<'static, str>>,
    pub(crate) kind: ProviderKind,
    pub(crate) api: WireApi,
    pub(crate) is_built_in: bool,
    pub(crate) base_url: Option<UrlText>,
    pub(crate) api_key: Option<Secret>,
    pub(crate) headers: Fields,
    pub(crate) query: Fields,
    pub(crate) azure: Option<AzureRoute>,
    pub(crate) env_headers: EnvHeaders,
}

impl Provider {
    /// Its name in policies and allowlists.
    pub fn id(&self) -> &Id {
        &self.id
    }

    /// The name that people see.
    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.id)
    }

    /// How it authenticates.
    pub fn kind(&self) -> ProviderKind {
        self.kind
    }

    /// The protocol that it speaks.
    pub fn api(&self) -> WireApi {
        self.api
    }

    /// Whether it is OpenAI or Azure from the plain settings, rather than from the registry.
    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// The base URL as configured and hashed. To call the provider, use [`request`](Self::request).
    pub fn base_url(&self) -> Option<&UrlText> {
        self.base_url.as_ref()
    }

    /// The deployment's key or token for it.
    pub fn api_key(&self) -> Option<&Secret> {
        self.api_key.as_ref()
    }

    /// The registry's `defaultHeaders`, with names in lower case.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &Secret)> {
        self.headers.iter()
    }

    /// The registry's `defaultQuery`, not yet encoded.
    pub fn query(&self) -> impl Iterator<Item = (&str, &Secret)> {
        self.query.iter()
    }

    /// Whose credential its calls use.
    #[inline]
    pub fn credential_source(&self) -> CredentialSource {
        match self.kind {
            ProviderKind::ApiKey if self.azure.as_ref().is_some_and(|it| it.uses_ad_token) => {
                CredentialSource::DeploymentAzureAd
            }
            ProviderKind::ApiKey | ProviderKind::ManagedGateway => {
                CredentialSource::DeploymentApiKey
            }
            ProviderKind::Anonymous => CredentialSource::Anonymous,
            ProviderKind::CodexSubscription => CredentialSource::CodexSubscription,
            ProviderKind::XaiSubscription => CredentialSource::XaiSubscription,
            ProviderKind::WorkspaceGateway => CredentialSource::WorkspaceApiKey,
        }
    }

    /// Who pays for its calls.
    #[inline]
    pub fn billing(&self) -> BillingAttribution {
        let (upstream_payer, metering) = match self.kind {
            ProviderKind::ApiKey | ProviderKind::ManagedGateway => {
                (UpstreamPayer::Deployment, Metering::OpenGeniCredits)
            }
            ProviderKind::Anonymous => (UpstreamPayer::Deployment, Metering::External),
            ProviderKind::CodexSubscription | ProviderKind::XaiSubscription => {
                (UpstreamPayer::ConnectedSubscription, Metering::External)
            }
            ProviderKind::WorkspaceGateway => (UpstreamPayer::Workspace, Metering::External),
        };
        BillingAttribution { upstream_payer, metering }
    }
}
