use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_contracts::ReasoningEffort;
use opengeni_input::{Secret, UrlText, keywords};

use crate::JsonText;
use crate::declare::sections;
use crate::formats::{Millis, ModelId, ModelIds, Ratio, Trimmed, Word};

sections! {
    /// The built-in model provider, the registry of others, and how models are called.
    pub struct Models {
        /// Who serves the built-in models.
        OPENGENI_OPENAI_PROVIDER => provider: BuiltInProvider as Word<BuiltInProvider> = "openai",
        /// The key for OpenAI.
        OPENGENI_OPENAI_API_KEY | OPENAI_API_KEY => openai_api_key: Option<Secret> {TOKEN},
        /// A proxy to call in place of OpenAI.
        OPENGENI_OPENAI_BASE_URL | OPENAI_BASE_URL => openai_base_url: Option<UrlText> {OPENAI_BASE},
        /// The model of a turn that names none. It may be a registry model or an alias.
        OPENGENI_OPENAI_MODEL => default_model: String as ModelId {MODEL_ID} = "gpt-5.6-sol",
        /// The models that the built-in provider offers, besides the default.
        OPENGENI_OPENAI_ALLOWED_MODELS => allowed_models: Vec<String> as ModelIds = "gpt-5.6-sol,gpt-5.6-terra,gpt-5.6-luna",
        /// The deployment's key for Vercel's AI Gateway, which adds the gateway's models.
        #[since(V0_18_0)]
        OPENGENI_VERCEL_AI_GATEWAY_API_KEY => gateway_api_key: Option<Secret> {TOKEN},
        /// The registry: further providers, with their keys, models and prices.
        OPENGENI_MODEL_PROVIDERS_JSON => registry: JsonText = "[]",
        /// Rates without tiers, by model id. They replace the model's whole built-in or registry price.
        OPENGENI_MODEL_PRICING_JSON => price_overrides: JsonText = "{}",
        /// The effort of a turn that names none.
        OPENGENI_OPENAI_REASONING_EFFORT => default_effort: ReasoningEffort = "low",
        /// The efforts on offer, besides the default.
        OPENGENI_OPENAI_ALLOWED_REASONING_EFFORTS => allowed_efforts: Vec<ReasoningEffort> = "low,medium,high,xhigh";
            from V0_18_0 = "low,medium,high,xhigh,max",
        /// How the Responses API is reached.
        OPENGENI_OPENAI_RESPONSES_TRANSPORT => responses_transport: ResponsesTransport as Word<ResponsesTransport> = "http",
        /// Whether the provider's ids for earlier items are sent back to it.
        OPENGENI_OPENAI_PROVIDER_ITEM_IDS => item_ids: ItemIds as Word<ItemIds> = "strip",
        /// Whether encrypted reasoning is carried from one call to the next.
        OPENGENI_OPENAI_REASONING_ENCRYPTED_CONTENT => encrypted_reasoning: bool = "true",
        /// How often a call is repeated after a passing failure, such as a rate limit.
        OPENGENI_OPENAI_MAX_RETRIES => max_retries: u64 = "5",
        /// Whether built-in models may use the provider's web search.
        OPENGENI_WEB_SEARCH_ENABLED => web_search_enabled: bool = "true",
        /// Whether models other than Codex's search for tools rather than being shown them all.
        #[since(V0_18_0)]
        OPENGENI_LAZY_TOOL_SEARCH_ENABLED => lazy_tool_search_enabled: bool = "true",
        /// The gateway model that draws images for a provider that cannot.
        #[since(V0_18_0)]
        OPENGENI_IMAGE_GENERATION_MODEL => image_model: String as Trimmed {NAME} [length(256)] = "openai/gpt-image-2",
        /// Whether to keep the Agents SDK from sending traces to OpenAI.
        OPENGENI_DISABLE_OPENAI_TRACING => disable_openai_tracing: bool = "false",
    }

    /// Azure OpenAI, when it is the built-in provider.
    pub struct Azure {
        /// The API's full base URL. It wins over the endpoint and deployment.
        OPENGENI_AZURE_OPENAI_BASE_URL => base_url: Option<UrlText> {AZURE_BASE},
        /// The resource's address, used with a deployment and an API version.
        OPENGENI_AZURE_OPENAI_ENDPOINT => endpoint: Option<UrlText> {AZURE_ENDPOINT},
        /// The deployment under that endpoint.
        OPENGENI_AZURE_OPENAI_DEPLOYMENT => deployment: Option<String> {LABEL},
        /// The `api-version` to ask for.
        OPENGENI_AZURE_OPENAI_API_VERSION => api_version: Option<String> {LABEL},
        /// The resource's key. It wins over the AD token.
        OPENGENI_AZURE_OPENAI_API_KEY => api_key: Option<Secret> {TOKEN},
        /// A bearer token from Azure AD.
        OPENGENI_AZURE_OPENAI_AD_TOKEN => ad_token: Option<Secret> {TOKEN},
    }

    /// Turns that run on a workspace's own ChatGPT subscription.
    pub struct Codex {
        /// Whether workspaces may connect one.
        OPENGENI_CODEX_SUBSCRIPTION_ENABLED => subscription_enabled: bool {STORES_CREDENTIALS} = "false",
        /// The product SKU that is sent with calls to ChatGPT's apps.
        OPENGENI_CODEX_PRODUCT_SKU => product_sku: Option<String> {NAME},
        /// Whether the model searches for connector tools rather than being shown them all.
        OPENGENI_CODEX_TOOL_SEARCH_ENABLED => tool_search_enabled: bool = "false";
            from V0_18_0 = "true",
        /// Whether turns lease a credential. Upgrade every worker before turning it on.
        OPENGENI_CODEX_CREDENTIAL_LEASING_ENABLED => credential_leasing_enabled: bool = "false",
        /// Whether agents may use the apps that are connected to a subscription.
        #[since(V0_18_0)]
        OPENGENI_CODEX_CONNECTED_APPS_ENABLED => connected_apps_enabled: bool = "false",
        /// Whether workers record which account an adaptive policy would have chosen.
        #[since(V0_18_0)]
        OPENGENI_CODEX_FLEET_POLICY_SHADOW_ENABLED => fleet_policy_shadow_enabled: bool = "false",
    }

    /// Turns that run on a workspace's own SuperGrok subscription.
    #[since(V0_18_0)]
    pub struct SuperGrok {
        /// Whether workspaces may connect one.
        OPENGENI_SUPERGROK_SUBSCRIPTION_ENABLED => subscription_enabled: bool {STORES_CREDENTIALS} = "false",
        /// How long a reply's stream may stay silent.
        OPENGENI_SUPERGROK_RESPONSE_STREAM_IDLE_TIMEOUT_MS => stream_idle_timeout: Duration as Millis [range(1, 86_400_000)] = "300000",
    }

    /// Token limits for models that declare none of their own.
    pub struct Context {
        /// The whole context window.
        OPENGENI_CONTEXT_WINDOW_TOKENS => window_tokens: NonZeroU64 = "1050000",
        /// The part that input may fill. Without it, the window less the output reserve.
        OPENGENI_CONTEXT_EFFECTIVE_WINDOW_TOKENS => effective_window_tokens: Option<NonZeroU64>,
        /// How full the window gets before history is compacted, from 0.3 to 0.9.
        OPENGENI_COMPACTION_THRESHOLD_RATIO => compaction_threshold_ratio: f64 as Ratio = "0.9",
        /// The part of the window that is kept for output.
        OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS => reserved_output_tokens: u64 = "128000",
        /// The size at which history is compacted, in place of the ratio.
        OPENGENI_CONTEXT_AUTO_COMPACT_THRESHOLD_TOKENS => auto_compact_threshold_tokens: Option<NonZeroU64>,
        /// How much of one tool's output a model is shown.
        OPENGENI_MODEL_TOOL_OUTPUT_TRUNCATION_TOKENS => tool_output_truncation_tokens: NonZeroU64 = "10000",
    }
}

keywords! {
    /// Who serves the built-in models. The word is also the provider's id.
    pub enum BuiltInProvider {
        /// OpenAI, or a proxy for it.
        OpenAi = "openai",
        /// Azure OpenAI.
        Azure = "azure",
    }

    /// How the Responses API is reached.
    pub enum ResponsesTransport {
        /// With a request for each call.
        Http = "http",
        /// Over one web socket.
        WebSocket = "websocket",
    }

    /// What becomes of the ids that a provider gave to earlier items.
    pub enum ItemIds {
        /// They are removed, so that a call does not depend on the provider's storage.
        Strip = "strip",
        /// They are sent back.
        Preserve = "preserve",
    }
}

impl Models {
    /// The efforts on offer: the default, then the allowed ones, each once.
    pub fn efforts(&self) -> Vec<ReasoningEffort> {
        let mut efforts = vec![self.default_effort];
        for effort in &self.allowed_efforts {
            if !efforts.contains(effort) {
                efforts.push(*effort);
            }
        }
        efforts
    }
}
