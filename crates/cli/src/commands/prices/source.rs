//! The parts of models.dev's `api.json` that matter here.

use std::path::Path;

use anyhow::anyhow;
use opengeni_config::input::Map;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::files;

/// Providers by id.
pub(super) type Source<'a> = Map<String, Provider<'a>>;

/// Rates in dollars by name. They stay text, so that none passes through floating point.
pub(super) type Cost<'a> = Map<String, &'a RawValue>;

#[derive(Deserialize)]
pub(super) struct Provider<'a> {
    pub(super) name: Option<String>,
    pub(super) api: Option<String>,
    /// The client library that it takes, which tells its protocol.
    pub(super) npm: Option<String>,
    #[serde(default)]
    pub(super) env: Vec<String>,
    #[serde(borrow)]
    pub(super) models: Map<String, Model<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Model<'a> {
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) reasoning: bool,
    #[serde(default)]
    pub(super) limit: Limit,
    #[serde(borrow)]
    pub(super) cost: Option<Cost<'a>>,
    /// Present if this model is reached otherwise than the rest of its provider's.
    #[serde(borrow)]
    pub(super) provider: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(super) experimental: Option<&'a RawValue>,
}

/// Token limits. 0 means unknown.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Limit {
    pub(super) context: u64,
    pub(super) input: u64,
    pub(super) output: u64,
}

pub(super) fn parse<'a>(text: &'a str, path: &Path) -> anyhow::Result<Source<'a>> {
    serde_json::from_str(text).map_err(|error| {
        let cause = if error.is_data() { "models.dev's api.json" } else { "valid JSON" };
        anyhow!(
            "{}: it is not {cause} (line {}, column {})",
            files::cannot_read(path),
            error.line(),
            error.column()
        )
    })
}

/// The id that the registry will take for a provider of the source.
pub(super) fn registry_id(source_id: &str) -> String {
    let id = source_id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    // These belong to the built-in provider and to subscriptions.
    if matches!(id.as_str(), "" | "openai" | "azure" | "codex" | "codex-subscription") {
        id + "-api"
    } else {
        id
    }
}
