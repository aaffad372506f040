//! How a provider or a model of the source is reached.

use opengeni_config::catalog::WireApi;

use crate::source::{Model, Provider};

/// Words in the names of client libraries whose protocol is not OpenAI's.
const OTHER_PROTOCOLS: [&str; 6] = ["anthropic", "bedrock", "cohere", "gitlab", "google", "sap-ai"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Protocol {
    Known(WireApi),
    /// That of a vendor's own library. Most of them wrap Chat Completions.
    Unknown,
    Other,
}

impl Protocol {
    pub(super) fn of_provider(provider: &Provider<'_>) -> Self {
        provider.npm.as_deref().map_or(Self::Known(WireApi::Chat), Self::of_client)
    }

    /// The model's own, if the source names one.
    pub(super) fn of_model(model: &Model<'_>) -> Option<Self> {
        let route = model.provider.as_ref()?;
        match route.shape.as_deref() {
            Some("responses") => Some(Self::Known(WireApi::Responses)),
            Some("completions" | "chat") => Some(Self::Known(WireApi::Chat)),
            Some(_) => Some(Self::Other),
            None => route.npm.as_deref().map(Self::of_client),
        }
    }

    fn of_client(npm: &str) -> Self {
        match npm {
            "@ai-sdk/openai" | "@ai-sdk/azure" => Self::Known(WireApi::Responses),
            "@ai-sdk/openai-compatible" | "@openrouter/ai-sdk-provider" => {
                Self::Known(WireApi::Chat)
            }
            _ if OTHER_PROTOCOLS.iter().any(|word| npm.contains(word)) => Self::Other,
            _ => Self::Unknown,
        }
    }

    pub(super) fn api(self) -> WireApi {
        match self {
            Self::Known(api) => api,
            Self::Unknown | Self::Other => WireApi::Chat,
        }
    }
}

/// Whether `url` has a part such as `${REGION}` for the operator to fill in.
pub(super) fn has_blank(url: &str) -> bool {
    url.contains("${")
}
