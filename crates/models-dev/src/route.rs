//! Whether a model of the source can run a turn, and how it is reached.

use opengeni_config::catalog::WireApi;

use crate::source::{Model, Provider, api_root, url_key};

/// Words in the names of client libraries whose protocol is not OpenAI's.
const OTHER_PROTOCOLS: [&str; 6] = ["anthropic", "bedrock", "cohere", "gitlab", "google", "sap-ai"];

pub(crate) const OWN_URL: &str = "it needs a --base-url of its own";
pub(crate) const OTHER_PROTOCOL: &str = "its protocol is not OpenAI's";

/// How a client library reaches a provider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Protocol {
    Known(WireApi),
    /// A vendor's own library. Most of them wrap Chat Completions.
    Unknown,
    Other,
}

impl Protocol {
    pub(crate) fn of_client(npm: Option<&str>) -> Self {
        match npm {
            Some("@ai-sdk/openai" | "@ai-sdk/azure") => Self::Known(WireApi::Responses),
            None | Some("@ai-sdk/openai-compatible" | "@openrouter/ai-sdk-provider") => {
                Self::Known(WireApi::Chat)
            }
            Some(npm) if OTHER_PROTOCOLS.iter().any(|word| npm.contains(word)) => Self::Other,
            Some(_) => Self::Unknown,
        }
    }

    /// The model's own, if the source names one.
    pub(crate) fn of_model(model: &Model<'_>) -> Option<Self> {
        let route = model.provider.as_ref()?;
        match route.shape.as_deref() {
            Some("responses") => Some(Self::Known(WireApi::Responses)),
            Some("completions" | "chat") => Some(Self::Known(WireApi::Chat)),
            Some(_) => Some(Self::Other),
            None => route.npm.is_some().then(|| Self::of_client(route.npm.as_deref())),
        }
    }

    pub(crate) fn api(self) -> WireApi {
        match self {
            Self::Known(api) => api,
            Self::Unknown | Self::Other => WireApi::Chat,
        }
    }
}

/// The URL of a model that the source does not reach at its provider's.
pub(crate) fn other_url<'a>(model: &'a Model<'_>, provider: &Provider<'_>) -> Option<&'a str> {
    let is_other = |url: &&str| provider.api.as_deref().map(url_key) != Some(url_key(url));
    model.own_url().filter(is_other).map(api_root)
}

/// Why a turn could not run on `model`. What the source does not say counts in its favour.
///
/// An operator who gives the provider's URL says that OpenAI's protocol is spoken there.
pub(crate) fn obstacle(
    model: &Model<'_>,
    provider: &Provider<'_>,
    is_url_given: bool,
) -> Option<&'static str> {
    let outputs = model.modalities.as_ref().and_then(|it| it.output.as_ref());
    let url = other_url(model, provider);
    let protocol = Protocol::of_model(model)
        .or_else(|| (!is_url_given).then(|| Protocol::of_client(provider.npm.as_deref())));
    let obstacles = [
        (model.status.as_deref() == Some("deprecated"), "it is deprecated"),
        (outputs.is_some_and(|it| !it.iter().any(|kind| kind == "text")), "it writes no text"),
        (model.tool_call == Some(false), "it calls no tools"),
        (protocol == Some(Protocol::Other), OTHER_PROTOCOL),
        (url.is_some_and(|url| is_url_given || url.contains("${")), OWN_URL),
    ];
    obstacles.into_iter().find_map(|(holds, obstacle)| holds.then_some(obstacle))
}
