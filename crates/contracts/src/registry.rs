//! The keys of the registry of providers. Prices and the catalog are both read from it.

use opengeni_input::json::{Keys, Node, Object, Read};

use crate::Release;

/// The variable that holds the registry.
pub const VARIABLE: &str = "OPENGENI_MODEL_PROVIDERS_JSON";

/// The keys of a provider.
pub const PROVIDER_KEYS: &[&str] = &[
    "id",
    "baseUrl",
    "models",
    "kind",
    "label",
    "api",
    "apiKey",
    "apiKeyEnv",
    "defaultHeaders",
    "defaultQuery",
    "publicDefaultHeaderNames",
    "publicDefaultQueryNames",
];

/// The keys that a model has in every release.
pub const MODEL_KEYS: &[&str] = &[
    "id",
    "upstreamModelId",
    "aliases",
    "label",
    "pricing",
    "contextWindowTokens",
    "reasoningEffort",
    "hostedWebSearch",
    "capabilities",
    "effectiveContextWindowTokens",
    "autoCompactTokenLimit",
    "toolOutputTruncationTokens",
];

/// The keys that a model has from [`LATER_MODEL_KEYS_SINCE`] on.
pub const LATER_MODEL_KEYS: &[&str] = &["shortLabel"];
/// The release that adds them.
pub const LATER_MODEL_KEYS_SINCE: Release = Release::V0_18_0;

/// A provider whose keys have been checked.
pub fn provider(node: Node<'_>) -> Read<Object<'_>> {
    // These follow from a provider's kind. An operator must not be able to move a bill by setting them.
    node.object(Keys::new(PROVIDER_KEYS).refusing(&["billing", "credentialSource"]))
}

/// A model whose keys have been checked.
pub fn model(node: Node<'_>, release: Release) -> Read<Object<'_>> {
    // Beside `pricing` rather than in it, a margin or a tier would be left off the bill.
    let misplaced = &["billing", "credentialSource", "inputTokenTiers", "marginBps"];
    let keys = Keys::new(MODEL_KEYS).refusing(misplaced);
    release.read_object(node, keys, LATER_MODEL_KEYS, LATER_MODEL_KEYS_SINCE)
}
