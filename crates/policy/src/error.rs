use std::fmt;

use opengeni_catalog::DefinitionField;
use opengeni_contracts::{DefinitionVersion, Id, Latency, OtherRelease, Release};
use opengeni_input::text::quote;

/// Why a turn cannot be accepted or run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    /// The model is not in the catalog. Its name came from a caller, so it is not repeated.
    #[error("the turn's model is not in the catalog")]
    UnknownModel,
    /// The name that the caller asked for does not stand for this model, as when an alias is gone.
    #[error("the name that was requested is not an id or alias of {}", quote(.0))]
    RequestedModelMismatch(Id),
    /// The policy belongs to a turn with another model, effort or speed.
    #[error("the policy's model, reasoning effort or latency mode is not that of its turn")]
    TurnMismatch,
    /// The model does not run at the turn's speed.
    #[error("the model {} does not run in the latency mode `{latency}`", quote(model))]
    LatencyNotRunnable {
        /// The model.
        model: Id,
        /// The speed that was asked for.
        latency: Latency,
    },
    /// The policy has a key or word that the catalog's release does not.
    #[error(transparent)]
    OtherRelease(#[from] OtherRelease),
    /// The model's definition has changed since the turn was accepted.
    #[error(transparent)]
    Drift(Box<Drift>),
}

impl PolicyError {
    /// A stable name for the kind of error, for logs and metrics.
    pub const fn code(&self) -> &'static str {
        match self {
            Self::UnknownModel => "unknown-model",
            Self::RequestedModelMismatch(_) => "requested-model-mismatch",
            Self::TurnMismatch => "turn-mismatch",
            Self::LatencyNotRunnable { .. } => "latency-not-runnable",
            Self::OtherRelease(_) => "other-release",
            Self::Drift(_) => "definition-drift",
        }
    }
}

/// How a model has changed since a turn was accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drift {
    /// The model.
    pub model: Id,
    /// The fields that moved, of those that a policy spells out. The others it holds only as a
    /// digest; `Model::differences` names them, given the old catalog.
    pub fields: Vec<DefinitionField>,
    /// The digest in the policy.
    pub accepted: DefinitionVersion,
    /// The digest in the catalog.
    pub current: DefinitionVersion,
    /// The earlier release that wrote the policy, where its form shows that. An upgrade moves every digest.
    pub accepted_under: Option<Release>,
}

impl Drift {
    /// The keys of the stored policy that no longer match.
    pub fn keys(&self) -> Vec<&'static str> {
        let digest = (self.accepted != self.current).then_some("definitionVersion");
        self.fields.iter().map(|field| field.as_str()).chain(digest).collect()
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (model, keys) = (quote(&self.model), self.keys().join(", "));
        write!(f, "{model} has changed since the turn was accepted: {keys}")?;
        if let Some(release) = self.accepted_under {
            write!(f, " (it was accepted under release {release})")?;
        } else if self.fields.is_empty() {
            f.write_str(" (its price, limits, capabilities, base URL, headers or query)")?;
        }
        Ok(())
    }
}

impl std::error::Error for Drift {}
