use opengeni_input::json::{self, Node, nullable};
use opengeni_input::{Diagnostic, Reading, codes};
use serde::{Deserialize, Deserializer, Serialize, de};
use validator::Validate;

use crate::{
    BillingAttribution, CredentialSource, DefinitionVersion, Id, ReasoningEffort, WireApi,
};

/// What a turn was accepted to run with. It is stored with the turn, and holds no secret.
///
/// Reading is strict whichever deserializer is used: an unknown key, a missing key or another
/// `schemaVersion` is an error, and no error quotes the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "Wire")]
pub struct TurnExecutionPolicyV1 {
    /// The model's id in the catalog, never an alias.
    pub product_model_id: Id,
    /// Who chose the model.
    pub model_source: ModelSource,
    /// The effort to run at.
    pub reasoning_effort: ReasoningEffort,
    /// Who chose the effort.
    pub reasoning_source: Source,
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
    pub enum Source {
        /// The caller, for this turn.
        Explicit = "explicit",
        /// The session's own setting.
        Session = "session",
        /// The deployment's default.
        Deployment = "deployment",
        /// The turn that this one continues.
        Continuation = "continuation",
    }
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
        conclude(json::read(text, read))
    }

    /// Reads a policy from parsed JSON.
    pub fn from_value(value: &serde_json::Value) -> Result<Self, MalformedPolicy> {
        json::read_from(value, read)
            .map_err(|error| MalformedPolicy(error.to_string()))
            .and_then(conclude)
    }
}

impl<'de> Deserialize<'de> for TurnExecutionPolicyV1 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        conclude(json::read_from(deserializer, read)?).map_err(de::Error::custom)
    }
}

fn conclude(
    reading: Reading<Option<TurnExecutionPolicyV1>>,
) -> Result<TurnExecutionPolicyV1, MalformedPolicy> {
    let describe = |error: &Diagnostic| match error.path() {
        "" => format!("it {}", error.message()),
        _ => error.message(),
    };
    match reading.into_result() {
        Ok(policy) => policy.ok_or_else(|| MalformedPolicy::new("it cannot be read")),
        Err(report) => {
            Err(MalformedPolicy(report.errors().map(describe).collect::<Vec<_>>().join("; ")))
        }
    }
}

fn read(node: Node<'_>) -> Option<TurnExecutionPolicyV1> {
    let wire = node.read::<Wire>()?.into_sound()?;
    let Some(model_source) = ModelSource::from_parts(wire.model_source, wire.requested_model_id)
    else {
        node.flag(
            &codes::INVALID_FIELD,
            "must have a `requestedModelId` exactly when `modelSource` is explicit",
        );
        return None;
    };
    Some(TurnExecutionPolicyV1 {
        product_model_id: wire.product_model_id,
        model_source,
        reasoning_effort: wire.reasoning_effort,
        reasoning_source: wire.reasoning_source,
        provider_id: wire.provider_id,
        upstream_model_id: wire.upstream_model_id,
        wire_api: wire.wire_api,
        credential_source: wire.credential_source,
        billing: wire.billing,
        definition_version: wire.definition_version,
    })
}

/// The stored format. Every later release must go on reading exactly this.
#[derive(Serialize, Deserialize, Validate)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Wire {
    #[validate(range(min = 1, max = 1, message = "must be 1"))]
    schema_version: u64,
    product_model_id: Id,
    #[serde(deserialize_with = "nullable")]
    requested_model_id: Option<Id>,
    model_source: Source,
    reasoning_effort: ReasoningEffort,
    reasoning_source: Source,
    provider_id: Id,
    upstream_model_id: Id,
    wire_api: WireApi,
    credential_source: CredentialSource,
    billing: BillingAttribution,
    definition_version: DefinitionVersion,
}

impl From<TurnExecutionPolicyV1> for Wire {
    fn from(policy: TurnExecutionPolicyV1) -> Self {
        Self {
            schema_version: 1,
            product_model_id: policy.product_model_id,
            requested_model_id: policy.model_source.requested().cloned(),
            model_source: policy.model_source.source(),
            reasoning_effort: policy.reasoning_effort,
            reasoning_source: policy.reasoning_source,
            provider_id: policy.provider_id,
            upstream_model_id: policy.upstream_model_id,
            wire_api: policy.wire_api,
            credential_source: policy.credential_source,
            billing: policy.billing,
            definition_version: policy.definition_version,
        }
    }
}
