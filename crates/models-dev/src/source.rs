//! The parts of models.dev's `api.json` that matter here.

use opengeni_config::catalog::Connection;
use opengeni_config::input::{Map, js};
use serde::Deserialize;
use serde_json::value::RawValue;

/// The providers and models of models.dev's `api.json`.
#[derive(Debug)]
pub struct PriceSource<'a> {
    pub(crate) providers: Map<String, Provider<'a>>,
}

/// A text is not models.dev's `api.json`. The error quotes none of it.
#[derive(Debug, thiserror::Error)]
#[error("it is not {expected} (line {line}, column {column})")]
pub struct SourceError {
    expected: &'static str,
    line: usize,
    column: usize,
}

/// Rates in dollars by name. They stay text, so that none passes through floating point.
pub(crate) type Cost<'a> = Map<String, &'a RawValue>;

#[derive(Debug, Deserialize)]
pub(crate) struct Provider<'a> {
    pub(crate) name: Option<String>,
    pub(crate) api: Option<String>,
    /// The client library that it takes, which tells its protocol.
    pub(crate) npm: Option<String>,
    pub(crate) env: Option<Vec<String>>,
    #[serde(borrow)]
    pub(crate) models: Map<String, Model<'a>>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Model<'a> {
    pub(crate) name: Option<String>,
    pub(crate) status: Option<String>,
    pub(crate) tool_call: Option<bool>,
    pub(crate) modalities: Option<Modalities>,
    pub(crate) reasoning: Option<bool>,
    pub(crate) reasoning_options: Option<Vec<ReasoningOption>>,
    limit: Option<Limit>,
    #[serde(borrow)]
    pub(crate) cost: Option<Cost<'a>>,
    /// Present if this model is reached otherwise than the rest of its provider's.
    pub(crate) provider: Option<OwnRoute>,
    #[serde(borrow)]
    pub(crate) experimental: Option<&'a RawValue>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Modalities {
    pub(crate) output: Option<Vec<String>>,
}

/// One way to steer reasoning: by effort, by a switch or by a budget of tokens.
#[derive(Debug, Deserialize)]
pub(crate) struct ReasoningOption {
    pub(crate) r#type: String,
    #[serde(default)]
    pub(crate) values: Vec<serde_json::Value>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct OwnRoute {
    pub(crate) api: Option<String>,
    pub(crate) npm: Option<String>,
    /// `responses` or `completions`.
    pub(crate) shape: Option<String>,
}

/// Token limits. 0 means unknown.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
struct Limit {
    context: Option<Count>,
    input: Option<Count>,
    output: Option<Count>,
}

/// A whole number, which some tools write as `4096.0`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Count(pub(crate) u64);

impl TryFrom<f64> for Count {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        js::to_whole(number).map(Self).ok_or("not a whole number")
    }
}

impl<'a> PriceSource<'a> {
    /// Reads the text of the file.
    pub fn parse(text: &'a str) -> Result<Self, SourceError> {
        serde_json::from_str(text).map(|providers| Self { providers }).map_err(|error| {
            SourceError {
                expected: if error.is_data() { "models.dev's api.json" } else { "valid JSON" },
                line: error.line(),
                column: error.column(),
            }
        })
    }
}

impl Model<'_> {
    pub(crate) fn window(&self) -> Option<u64> {
        self.limit?.context.map(|it| it.0).filter(|&tokens| tokens > 0)
    }

    /// Without it, the deployment's output reserve would apply, and that alone fills a small window.
    /// Many models list their whole window as the output limit, so output gets half of it at most.
    pub(crate) fn input_window(&self) -> Option<u64> {
        let (window, Limit { input, output, .. }) = (self.window()?, self.limit?);
        Some(match input.map(|it| it.0).filter(|&tokens| tokens > 0) {
            Some(input) => input.min(window),
            None => window - output.map_or(0, |it| it.0).min(window / 2),
        })
    }

    pub(crate) fn own_url(&self) -> Option<&str> {
        self.provider.as_ref()?.api.as_deref().filter(|url| !url.is_empty())
    }
}

/// The id that the registry will take for a provider of the source.
pub(crate) fn registry_id(source_id: &str) -> String {
    let id = source_id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let is_of = |connection: Connection| {
        connection.provider_id() == id || connection.model_prefix().strip_suffix('/') == Some(&id)
    };
    // These belong to OpenGeni's own providers. An id is the same under every release.
    let is_taken = matches!(id.as_str(), "" | "openai" | "azure" | "opengeni-gateway")
        || [Connection::Codex, Connection::SuperGrok, Connection::WorkspaceGateway]
            .into_iter()
            .any(is_of);
    if is_taken { id + "-api" } else { id }
}

/// A URL without the endpoint that the source sometimes has in it.
pub(crate) fn api_root(url: &str) -> &str {
    url.strip_suffix("/chat/completions").unwrap_or(url)
}

/// What two spellings of one base URL have in common.
pub(crate) fn url_key(url: &str) -> String {
    let parsed = opengeni_config::input::UrlText::from(url).parse();
    let url = parsed.as_ref().map_or(url, |url| url.as_str());
    api_root(url.trim_end_matches('/')).to_owned()
}
