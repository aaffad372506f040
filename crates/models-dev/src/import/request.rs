//! What an import is asked for, and what it answers.

use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;

use crate::Boundary;

/// What to import.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImportRequest<'a> {
    /// The provider's id in the source.
    pub provider: &'a str,
    /// Models' ids in the source. With none, those that can run a turn are imported.
    pub models: &'a [String],
    /// The root of the provider's OpenAI-style API, in place of the source's.
    pub base_url: Option<&'a str>,
    /// The margin on every rate, in basis points. Without it, an updated model keeps its own.
    pub margin_bps: Option<u64>,
    /// Which side of a tier's size belongs to the tier.
    pub boundary: Boundary,
    /// Whether to start from the registry in use, rather than from an empty one.
    pub merge: bool,
}

/// A registry with imported models.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// One line of JSON, which holds no secret.
    pub registry: String,
    /// What was left out or did not carry over, and what is left to do. Each is a sentence without
    /// its full stop, with the source's ids of any models that it is about.
    pub remarks: Map<String, Set<String>>,
}

/// Why nothing was imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The source does not have what was asked for, or not enough of it. The text says what to do.
    #[error("{0}")]
    Lacking(String),
    /// The registry in use has a secret in it.
    #[error("{REGISTRY} has a secret at {pointer}, which a merge would print; {fix}")]
    InlineSecret {
        /// Where it is, as a JSON pointer.
        pointer: String,
        /// What to do about it.
        fix: &'static str,
    },
    /// The registry in use is not a list of providers.
    #[error("{REGISTRY} is not a JSON list of providers")]
    MalformedRegistry,
    /// The registry has this provider, at another URL than the one given.
    #[error("the registry has {} at another URL; change it there, or leave out --base-url", quote(.0))]
    OtherUrl(String),
    /// The result would not fit in a variable.
    #[error("the result would be larger than 16 MiB; name the models that you want with --model")]
    TooLarge,
    /// The result would draw these errors.
    #[error("the result would not load: {}", .0.join("; "))]
    WouldNotLoad(Vec<String>),
}
