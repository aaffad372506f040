//! The parts of models.dev's `api.json` that matter here.

use opengeni_config::input::{Map, js};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

/// Providers and models together. models.dev has about 5,000.
const MAX_ENTRIES: usize = 200_000;

/// The providers and models of models.dev's `api.json`.
#[derive(Debug)]
pub struct PriceSource<'a> {
    pub(crate) providers: Map<String, Provider<'a>>,
}

impl<'a> PriceSource<'a> {
    /// Reads the text of the file, which may list up to 200,000 providers and models.
    pub fn parse(text: &'a str) -> Result<Self, SourceError> {
        #[derive(Deserialize)]
        struct Outline {
            models: Map<String, IgnoredAny>,
        }

        // They are counted first, because an empty model takes far more memory than text.
        let outline: Map<String, Outline> = read(text)?;
        if outline.values().map(|provider| 1 + provider.models.len()).sum::<usize>() > MAX_ENTRIES {
            return Err(SourceError("it lists more than 200,000 providers and models".to_owned()));
        }
        let mut providers: Map<String, Provider<'_>> = read(text)?;
        for (id, model) in providers.values_mut().flat_map(|provider| &mut provider.models) {
            model.id.clone_from(id);
        }
        Ok(Self { providers })
    }
}

/// Why a text cannot be read as models.dev's `api.json`. It quotes none of the text.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SourceError(String);

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, SourceError> {
    serde_json::from_str(text).map_err(|error| {
        let expected = if error.is_data() { "models.dev's api.json" } else { "valid JSON" };
        let (line, column) = (error.line(), error.column());
        SourceError(format!("it is not {expected} (line {line}, column {column})"))
    })
}

#[derive(Debug, Deserialize)]
pub(crate) struct Provider<'a> {
    pub name: Option<String>,
    api: Option<String>,
    /// The client library that it takes, which tells its protocol.
    pub npm: Option<String>,
    pub env: Option<Vec<String>>,
    #[serde(borrow)]
    pub models: Map<String, Model<'a>>,
}

impl Provider<'_> {
    pub(crate) fn url(&self) -> Option<&str> {
        self.api.as_deref().filter(|url| !url.is_empty())
    }
}

/// Rates in dollars by name. They stay text, so that none passes through floating point.
pub(crate) type Cost<'a> = Map<String, &'a RawValue>;

#[derive(Debug, Deserialize)]
pub(crate) struct Model<'a> {
    /// Its key in its provider's `models`.
    #[serde(skip)]
    pub id: String,
    pub name: Option<String>,
    pub status: Option<String>,
    pub tool_call: Option<bool>,
    pub modalities: Option<Modalities>,
    pub reasoning: Option<bool>,
    pub reasoning_options: Option<Vec<ReasoningOption>>,
    limit: Option<Limit>,
    #[serde(borrow)]
    pub cost: Option<Cost<'a>>,
    /// Present if this model is reached otherwise than the rest of its provider's.
    pub provider: Option<OwnRoute>,
    #[serde(borrow)]
    pub experimental: Option<&'a RawValue>,
}

impl Model<'_> {
    pub(crate) fn window(&self) -> Option<u64> {
        known(self.limit?.context)
    }

    /// Without it, the deployment's output reserve would apply, and that alone fills a small window.
    /// Many models list their whole window as the output limit, so output gets half of it at most.
    pub(crate) fn input_window(&self) -> Option<u64> {
        let (window, limit) = (self.window()?, self.limit?);
        Some(match known(limit.input) {
            Some(input) => input.min(window),
            None => window - known(limit.output).unwrap_or(0).min(window / 2),
        })
    }

    pub(crate) fn own_url(&self) -> Option<&str> {
        self.provider.as_ref()?.api.as_deref().filter(|url| !url.is_empty())
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Modalities {
    pub output: Option<Vec<String>>,
}

/// One way to steer reasoning: by effort, by a switch or by a budget of tokens.
#[derive(Debug, Deserialize)]
pub(crate) struct ReasoningOption {
    pub r#type: String,
    #[serde(default)]
    pub values: Vec<serde_json::Value>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct OwnRoute {
    api: Option<String>,
    pub npm: Option<String>,
    /// `responses` or `completions`.
    pub shape: Option<String>,
}

/// In tokens, which some tools write as `4096.0`.
#[derive(Clone, Copy, Debug, Deserialize)]
struct Limit {
    context: Option<f64>,
    input: Option<f64>,
    output: Option<f64>,
}

/// The source writes 0 for a limit that it does not know.
fn known(limit: Option<f64>) -> Option<u64> {
    js::to_whole(limit?).filter(|&tokens| tokens > 0)
}
