mod stored;

use std::convert::Infallible;

use opengeni_input::json;

use crate::release::LATENCY_MODES;
use crate::{
    BillingAttribution, CredentialSource, DefinitionVersion, Id, Latency, ReasoningEffort, Release,
    WireApi, Word,
};

/// What a turn was accepted to run with. It is stored with the turn, and holds no secret.
///
/// Reading is strict whichever deserializer is used: an unknown key, a missing key or another
/// `schemaVersion` is an error, and no error quotes the input. It reads what any release wrote, and
/// writes that again to the byte.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnExecutionPolicyV1 {
    /// The model's id in the catalog, never an alias.
    pub product_model_id: Id,
    /// Who chose the model.
    pub model_source: ModelSource,
    /// The effort to run at.
    pub reasoning_effort: ReasoningEffort,
    /// Who chose the effort.
    pub reasoning_source: Source,
    /// The speed to run at. Release 0.6.9 has none, and refuses a policy that has one.
    pub latency: Option<LatencyChoice>,
    /// The provider that serves the model.
    pub provider_id: Id,
    /// The provider's own name for the model.
    pub upstream_model_id: Id,
    /// The protocol that the provider speaks.
    pub wire_api: WireApi,
    /// Whose credential is used.
    pub credential_source: CredentialSource,
    /// Who pays.
    pub billing: BillingAttribution,
    /// The digest of the model's definition when the turn was accepted.
    pub definition_version: DefinitionVersion,
}

opengeni_input::keywords! {
    /// Who made a choice for a turn.
    #[derive(Default)]
    pub enum Source {
        /// The caller, for this turn.
        Explicit = "explicit",
        /// The session's own setting.
        Session = "session",
        /// The deployment's default.
        #[default]
        Deployment = "deployment",
        /// The turn that this one continues.
        Continuation = "continuation",
    }
}

/// A turn's speed, and who chose it. By default the deployment chose the standard one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LatencyChoice {
    /// The speed.
    pub mode: Latency,
    /// Who chose it.
    pub source: Source,
}

/// Who chose a turn's model. Only an explicit choice has a requested id, and it always has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelSource<T = Id> {
    /// The caller asked for this id or alias.
    Explicit(T),
    /// The session's own setting.
    Session,
    /// The deployment's default.
    Deployment,
    /// The turn that this one continues.
    Continuation,
}

impl<T> ModelSource<T> {
    /// Joins the two fields of the wire form. `None` if they contradict each other.
    pub fn from_parts(source: Source, requested: Option<T>) -> Option<Self> {
        match (source, requested) {
            (Source::Explicit, requested) => requested.map(Self::Explicit),
            (_, Some(_)) => None,
            (Source::Session, None) => Some(Self::Session),
            (Source::Deployment, None) => Some(Self::Deployment),
            (Source::Continuation, None) => Some(Self::Continuation),
        }
    }

    /// Converts the requested id, if there is one.
    #[inline]
    pub fn try_map<U, E>(
        self,
        convert: impl FnOnce(T) -> Result<U, E>,
    ) -> Result<ModelSource<U>, E> {
        Ok(match self {
            Self::Explicit(requested) => ModelSource::Explicit(convert(requested)?),
            Self::Session => ModelSource::Session,
            Self::Deployment => ModelSource::Deployment,
            Self::Continuation => ModelSource::Continuation,
        })
    }

    /// The wire form's `modelSource`.
    pub const fn source(&self) -> Source {
        match self {
            Self::Explicit(_) => Source::Explicit,
            Self::Session => Source::Session,
            Self::Deployment => Source::Deployment,
            Self::Continuation => Source::Continuation,
        }
    }

    /// The wire form's `requestedModelId`.
    pub const fn requested(&self) -> Option<&T> {
        if let Self::Explicit(requested) = self { Some(requested) } else { None }
    }
}

impl<T: Clone> ModelSource<&T> {
    /// Clones the requested id, if there is one.
    pub fn cloned(self) -> ModelSource<T> {
        let Ok(cloned) = self.try_map(|requested| Ok::<_, Infallible>(requested.clone()));
        cloned
    }
}

/// Stored JSON that is not a policy. It says where and why, and never quotes the input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed turn execution policy: {0}")]
pub struct MalformedPolicy(String);

impl MalformedPolicy {
    /// A fault in whatever should have held the policy.
    pub fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

impl TurnExecutionPolicyV1 {
    /// Reads a policy from JSON text.
    pub fn from_json(text: &str) -> Result<Self, MalformedPolicy> {
        let policy = json::read(text, stored::read).and_then(Result::ok).into_result();
        policy.map_err(|findings| MalformedPolicy(json::summary(&findings)))
    }

    /// Reads a policy from parsed JSON.
    pub fn from_value(value: &serde_json::Value) -> Result<Self, MalformedPolicy> {
        json::deserialize(value, stored::read).map_err(|error| MalformedPolicy(error.to_string()))
    }

    /// The speed to run at. A policy that names none runs at the standard one.
    pub fn latency_mode(&self) -> Latency {
        self.latency.unwrap_or_default().mode
    }

    /// Checks that the services of `release` can read this policy.
    #[inline]
    pub fn check_release(&self, release: Release) -> Result<(), OtherRelease> {
        if self.latency.is_some() {
            OtherRelease::check("latencyMode", LATENCY_MODES, release)?;
        }
        OtherRelease::check_effort(self.reasoning_effort, release)?;
        OtherRelease::check("credentialSource", self.credential_source.since(), release)
    }

    /// This policy as the services of `release` hold it once they have read it.
    pub fn into_release(mut self, release: Release) -> Result<Self, OtherRelease> {
        self.check_release(release)?;
        if release.has_latency_modes() {
            self.latency.get_or_insert_default();
        }
        Ok(self)
    }
}

/// A policy has a key or word that the release in use does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the policy's `{key}` {}; {}", in_use.lacks(*since), since.advice())]
#[non_exhaustive]
pub struct OtherRelease {
    /// The key of the stored policy.
    pub key: &'static str,
    /// The first release that reads it.
    pub since: Release,
    /// The release in use.
    pub in_use: Release,
}

impl OtherRelease {
    /// Checks that a policy of `release` can have `effort`.
    #[inline]
    pub fn check_effort(effort: ReasoningEffort, release: Release) -> Result<(), Self> {
        Self::check("reasoningEffort", effort.since(), release)
    }

    #[inline]
    fn check(key: &'static str, since: Release, in_use: Release) -> Result<(), Self> {
        if in_use.includes(since) { Ok(()) } else { Err(Self { key, since, in_use }) }
    }
}
