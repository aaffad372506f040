//! What enters a digest: which parts of a model, and which settings.

use opengeni_contracts::Release;
use opengeni_settings::names::*;

use crate::Model;

opengeni_input::keywords! {
    /// A part of a model's definition that is in its digest. Labels, aliases, keys and the values
    /// of secret headers are not.
    pub enum DefinitionField {
        /// The model's id.
        Id = "id",
        /// The provider's id.
        ProviderId = "providerId",
        /// The provider's name for the model.
        UpstreamModelId = "upstreamModelId",
        /// The provider's protocol.
        WireApi = "wireApi",
        /// The provider's base URL.
        BaseUrl = "baseUrl",
        /// The names of the provider's headers, and the values of the public ones.
        DefaultHeaders = "defaultHeaders",
        /// The same for its query parameters.
        DefaultQuery = "defaultQuery",
        /// Whose credential is used. It follows the provider's kind.
        CredentialSource = "credentialSource",
        /// Who pays. It follows the provider's kind.
        Billing = "billing",
        /// The token limits, the deployment's included.
        ExecutionLimits = "executionLimits",
        /// What the model can do, the deployment's efforts included.
        Capabilities = "capabilities",
        /// The price.
        Pricing = "pricing",
        /// The providers that a gateway may route it to.
        RequestPolicy = "requestPolicy",
    }
}

impl Model {
    /// The hashed fields in which `other` differs. Any one fails a turn accepted for this model.
    pub fn differences(&self, other: &Self) -> Vec<DefinitionField> {
        use DefinitionField as Field;

        if self.definition_version() == other.definition_version() {
            return Vec::new();
        }
        let (ours, theirs) = (self.provider(), other.provider());
        let fields = [
            (Field::Id, self.id() == other.id()),
            (Field::ProviderId, ours.id == theirs.id),
            (Field::UpstreamModelId, self.upstream_id() == other.upstream_id()),
            (Field::WireApi, ours.api == theirs.api),
            (Field::BaseUrl, ours.base_url == theirs.base_url),
            (Field::DefaultHeaders, ours.headers.sorted().eq(theirs.headers.sorted())),
            (Field::DefaultQuery, ours.query.sorted().eq(theirs.query.sorted())),
            (Field::CredentialSource, ours.credential_source() == theirs.credential_source()),
            (Field::Billing, ours.billing() == theirs.billing()),
            (Field::ExecutionLimits, self.execution_limits() == other.execution_limits()),
            (Field::Capabilities, self.capabilities() == other.capabilities()),
            (Field::Pricing, self.pricing() == other.pricing()),
            (Field::RequestPolicy, self.gateway_route() == other.gateway_route()),
        ];
        fields.into_iter().filter_map(|(field, is_same)| (!is_same).then_some(field)).collect()
    }
}

/// A setting that can move a digest, or take a model away. No other can fail an accepted turn.
///
/// ```
/// use opengeni_catalog::{DigestInput, Reach};
///
/// let reach = |variable| DigestInput::named(variable).map(|input| input.reach);
/// assert_eq!(reach("OPENGENI_WEB_SEARCH_ENABLED"), Some(Reach::BuiltIn));
/// assert_eq!(reach("OPENGENI_OPENAI_API_KEY"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DigestInput {
    /// The setting's variable.
    pub variable: &'static str,
    /// The models that it can change.
    pub reach: Reach,
    /// Whether it matters only that it is set, so that a new value changes nothing.
    pub only_if_set: bool,
}

/// The models that a setting can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Those of the built-in provider.
    BuiltIn,
    /// Those that the registry declares, and any other whose name it takes.
    Registry,
    /// Those of a subscription or of the managed gateway, which it turns on.
    Connection,
    /// Any model.
    Any,
}

impl DigestInput {
    /// Every such setting, of any release.
    pub const ALL: &[Self] = &[
        Self::value(Release::VARIABLE, Reach::Any),
        Self::value(OPENGENI_MODEL_PRICING_JSON, Reach::Any),
        Self::value(OPENGENI_OPENAI_REASONING_EFFORT, Reach::Any),
        Self::value(OPENGENI_OPENAI_ALLOWED_REASONING_EFFORTS, Reach::Any),
        Self::value(OPENGENI_CONTEXT_WINDOW_TOKENS, Reach::Any),
        Self::value(OPENGENI_CONTEXT_EFFECTIVE_WINDOW_TOKENS, Reach::Any),
        Self::value(OPENGENI_CONTEXT_AUTO_COMPACT_THRESHOLD_TOKENS, Reach::Any),
        Self::value(OPENGENI_MODEL_TOOL_OUTPUT_TRUNCATION_TOKENS, Reach::Any),
        Self::value(OPENGENI_MODEL_PROVIDERS_JSON, Reach::Registry),
        Self::value(OPENGENI_OPENAI_PROVIDER, Reach::BuiltIn),
        Self::value(OPENGENI_OPENAI_MODEL, Reach::BuiltIn),
        Self::value(OPENGENI_OPENAI_ALLOWED_MODELS, Reach::BuiltIn),
        Self::value(OPENGENI_OPENAI_BASE_URL, Reach::BuiltIn),
        Self::value(OPENGENI_WEB_SEARCH_ENABLED, Reach::BuiltIn),
        Self::value(OPENGENI_AZURE_OPENAI_BASE_URL, Reach::BuiltIn),
        Self::value(OPENGENI_AZURE_OPENAI_ENDPOINT, Reach::BuiltIn),
        Self::presence(OPENGENI_AZURE_OPENAI_API_KEY, Reach::BuiltIn),
        Self::value(OPENGENI_CODEX_SUBSCRIPTION_ENABLED, Reach::Connection),
        Self::value(OPENGENI_SUPERGROK_SUBSCRIPTION_ENABLED, Reach::Connection),
        Self::presence(OPENGENI_VERCEL_AI_GATEWAY_API_KEY, Reach::Connection),
    ];

    /// The setting `variable`, if it is one of them.
    pub fn named(variable: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|input| input.variable == variable)
    }

    const fn value(variable: &'static str, reach: Reach) -> Self {
        Self { variable, reach, only_if_set: false }
    }

    const fn presence(variable: &'static str, reach: Reach) -> Self {
        Self { variable, reach, only_if_set: true }
    }
}
