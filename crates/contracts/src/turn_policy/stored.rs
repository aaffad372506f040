//! The stored form of a policy. Every later release must go on reading exactly this.

use opengeni_input::codes::INVALID_FIELD;
use opengeni_input::json::{Keys, Node, Read};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{LatencyChoice, ModelSource, TurnExecutionPolicyV1};
use crate::{BillingAttribution, CredentialSource, DefinitionVersion, Id, InvalidValue};

const SCHEMA_VERSION: u64 = 1;

const KEYS: Keys = Keys::new(&[
    "schemaVersion",
    "productModelId",
    "requestedModelId",
    "modelSource",
    "reasoningEffort",
    "reasoningSource",
    "latencyMode",
    "latencyModeSource",
    "providerId",
    "upstreamModelId",
    "wireApi",
    "credentialSource",
    "billing",
    "definitionVersion",
])
.closed();

pub(super) fn read(node: Node<'_>) -> Read<TurnExecutionPolicyV1> {
    let object = node.object(KEYS)?;
    let schema_version = object.required("schemaVersion", |node| {
        node.ensure(node.whole()? == SCHEMA_VERSION, "must be 1")
    });
    let product_model_id = object.required("productModelId", Id::read);
    let requested = object.required("requestedModelId", |node| node.nullable(Id::read));
    let model_source = object.required("modelSource", Node::word);
    let reasoning_effort = object.required("reasoningEffort", Node::word);
    let reasoning_source = object.required("reasoningSource", Node::word);
    let latency_mode = object.optional("latencyMode", Node::word);
    let latency_source = object.optional("latencyModeSource", Node::word);
    let provider_id = object.required("providerId", Id::read);
    let upstream_model_id = object.required("upstreamModelId", Id::read);
    let wire_api = object.required("wireApi", Node::word);
    let credential_source = object.required("credentialSource", CredentialSource::read);
    let billing = object.required("billing", BillingAttribution::read);
    let definition_version = object.required("definitionVersion", definition_version);

    schema_version?;
    let model_source = ModelSource::from_parts(model_source?, requested?).ok_or_else(|| {
        node.refuse(
            &INVALID_FIELD,
            "must have a `requestedModelId` exactly when `modelSource` is explicit",
        )
    })?;
    let latency = match (latency_mode?, latency_source?) {
        (None, None) => None,
        (mode, source) => Some(LatencyChoice {
            mode: mode.unwrap_or_default(),
            source: source.unwrap_or_default(),
        }),
    };
    Ok(TurnExecutionPolicyV1 {
        product_model_id: product_model_id?,
        model_source,
        reasoning_effort: reasoning_effort?,
        reasoning_source: reasoning_source?,
        latency,
        provider_id: provider_id?,
        upstream_model_id: upstream_model_id?,
        wire_api: wire_api?,
        credential_source: credential_source?,
        billing: billing?,
        definition_version: definition_version?,
    })
}

fn definition_version(node: Node<'_>) -> Read<DefinitionVersion> {
    node.text()?.parse().map_err(|InvalidValue(predicate)| node.refuse(&INVALID_FIELD, predicate))
}

opengeni_input::deserialize_with_reader! {
    TurnExecutionPolicyV1 => read,
}

impl Serialize for TurnExecutionPolicyV1 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let length = if self.latency.is_some() { 14 } else { 12 };
        let mut object = serializer.serialize_struct("TurnExecutionPolicyV1", length)?;
        object.serialize_field("schemaVersion", &SCHEMA_VERSION)?;
        object.serialize_field("productModelId", &self.product_model_id)?;
        object.serialize_field("requestedModelId", &self.model_source.requested())?;
        object.serialize_field("modelSource", &self.model_source.source())?;
        object.serialize_field("reasoningEffort", &self.reasoning_effort)?;
        object.serialize_field("reasoningSource", &self.reasoning_source)?;
        if let Some(LatencyChoice { mode, source }) = self.latency {
            object.serialize_field("latencyMode", &mode)?;
            object.serialize_field("latencyModeSource", &source)?;
        }
        object.serialize_field("providerId", &self.provider_id)?;
        object.serialize_field("upstreamModelId", &self.upstream_model_id)?;
        object.serialize_field("wireApi", &self.wire_api)?;
        object.serialize_field("credentialSource", &self.credential_source)?;
        object.serialize_field("billing", &self.billing)?;
        object.serialize_field("definitionVersion", &self.definition_version)?;
        object.end()
    }
}
