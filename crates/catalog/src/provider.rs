use opengeni_contracts::{
    BillingAttribution, CredentialSource, Id, Metering, UpstreamPayer, WireApi,
};
use opengeni_input::{Map, Secret, Set, UrlText};
use serde::{Serialize, Serializer};

use crate::fields::Fields;
use crate::request::AzureRoute;

opengeni_input::keywords! {
    /// How a provider authenticates.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum ProviderKind {
        /// With one key for the whole deployment.
        ApiKey = "api-key",
        /// With each workspace's ChatGPT subscription.
        CodexSubscription = "codex-subscription",
    }
}

/// A service that runs models. It serialises as in the TypeScript services, with secrets masked.
#[derive(Clone, Debug)]
pub struct Provider {
    pub(crate) id: Id,
    pub(crate) label: Option<String>,
    pub(crate) kind: ProviderKind,
    pub(crate) api: WireApi,
    pub(crate) is_built_in: bool,
    pub(crate) base_url: Option<UrlText>,
    pub(crate) api_key: Option<Secret>,
    pub(crate) headers: Fields,
    pub(crate) query: Fields,
    pub(crate) azure: Option<AzureRoute>,
}

impl Provider {
    pub(crate) fn new(id: Id, kind: ProviderKind, api: WireApi) -> Self {
        let (headers, query) = Default::default();
        Self {
            id,
            label: None,
            kind,
            api,
            is_built_in: false,
            base_url: None,
            api_key: None,
            headers,
            query,
            azure: None,
        }
    }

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
    pub fn credential_source(&self) -> CredentialSource {
        match (self.kind, &self.azure) {
            (ProviderKind::CodexSubscription, _) => CredentialSource::CodexSubscription,
            (_, Some(AzureRoute { uses_ad_token: true, .. })) => {
                CredentialSource::DeploymentAzureAd
            }
            _ => CredentialSource::DeploymentApiKey,
        }
    }

    /// Who pays for its calls.
    pub fn billing(&self) -> BillingAttribution {
        let (upstream_payer, metering) = match self.kind {
            ProviderKind::ApiKey => (UpstreamPayer::Deployment, Metering::OpenGeniCredits),
            ProviderKind::CodexSubscription => {
                (UpstreamPayer::ConnectedSubscription, Metering::External)
            }
        };
        BillingAttribution { upstream_payer, metering }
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
