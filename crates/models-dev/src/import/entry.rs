//! The registry's providers and models, with the operator's keys in the operator's order.

use opengeni_config::catalog::WireApi;
use opengeni_config::input::Map;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::names::UrlKey;

/// A JSON object. Each value stays the text that it was until it is set.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Entry(Map<String, Box<RawValue>>);

impl Entry {
    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?.get()).ok()
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        self.get(key)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Serialize) {
        self.0.insert(key.to_owned(), to_raw_value(&value).unwrap_or_default());
    }

    pub(super) fn set_label(&mut self, name: Option<&str>) {
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            self.set("label", name);
        }
    }

    /// A little less than its length as JSON.
    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|(key, value)| key.len() + value.get().len()).sum()
    }

    /// A provider's base URL.
    pub(super) fn url(&self) -> Option<UrlKey> {
        self.text("baseUrl").map(UrlKey::of)
    }

    /// A provider's protocol.
    pub(super) fn api(&self) -> WireApi {
        self.get("api").unwrap_or(WireApi::Chat)
    }

    /// A provider's models.
    pub(super) fn models(&self) -> Vec<Self> {
        self.get("models").unwrap_or_default()
    }

    /// A model's id in the source.
    pub(super) fn upstream_id(&self) -> String {
        self.text("upstreamModelId").or_else(|| self.text("id")).unwrap_or_default()
    }
}

/// Reads a list of providers. The white space goes, so that the result can be one line.
pub(super) fn read_all(registry: &str) -> serde_json::Result<Vec<Entry>> {
    let mut parser = serde_json::Deserializer::from_str(registry);
    let compact = serde_json::to_string(&serde_transcode::Transcoder::new(&mut parser))?;
    serde_json::from_str(&compact)
}
