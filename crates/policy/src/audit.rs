use opengeni_contracts::{
    DefinitionVersion, Id, Latency, Metering, ReasoningEffort, Source, TurnExecutionPolicyV1,
    UpstreamPayer,
};
use serde::Serialize;

/// What an audit event or receipt records of a policy. Serialise it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Audit<'a> {
    turn_id: &'a str,
    requested_model_id: Option<&'a Id>,
    effective_model_id: &'a Id,
    model_source: Source,
    effective_reasoning_effort: ReasoningEffort,
    reasoning_source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    effective_latency_mode: Option<Latency>,
    #[serde(skip_serializing_if = "Option::is_none")]
    latency_mode_source: Option<Source>,
    provider_id: &'a Id,
    credential_source_kind: &'static str,
    credential_source_mechanism: &'static str,
    billing_owner: UpstreamPayer,
    billing_metering: Metering,
    definition_version: DefinitionVersion,
}

impl<'a> Audit<'a> {
    /// The record of `policy` for one turn.
    pub fn new(policy: &'a TurnExecutionPolicyV1, turn_id: &'a str) -> Self {
        Self {
            turn_id,
            requested_model_id: policy.model_source.requested(),
            effective_model_id: &policy.product_model_id,
            model_source: policy.model_source.source(),
            effective_reasoning_effort: policy.reasoning_effort,
            reasoning_source: policy.reasoning_source,
            effective_latency_mode: policy.latency.map(|latency| latency.mode),
            latency_mode_source: policy.latency.map(|latency| latency.source),
            provider_id: &policy.provider_id,
            credential_source_kind: policy.credential_source.kind(),
            credential_source_mechanism: policy.credential_source.mechanism(),
            billing_owner: policy.billing.upstream_payer,
            billing_metering: policy.billing.metering,
            definition_version: policy.definition_version,
        }
    }
}
