use opengeni_catalog::{Catalog, Connection, DefinitionField, Model};
use opengeni_contracts::{Id, Keyword, Latency, ReasoningEffort, Release, TurnExecutionPolicyV1};

use crate::{Drift, PolicyError, Turn};

/// The model, effort and speed in a turn's own database row, which its policy must agree with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnRow<'a> {
    /// The model's id or an alias.
    pub model: &'a str,
    /// The effort.
    pub reasoning_effort: ReasoningEffort,
    /// The `latency_mode` column. Release 0.6.9 has none, and its turns run at the standard speed.
    pub latency: Latency,
}

/// Checks that a stored policy is that of `row`, and that its model is still what it was.
///
/// It does not allocate unless it fails.
#[inline]
pub fn verify(
    catalog: &Catalog,
    policy: &TurnExecutionPolicyV1,
    row: TurnRow<'_>,
) -> Result<Turn, PolicyError> {
    let latency = row.latency;
    policy.check_release(catalog.release())?;
    let (catalog, id) = (catalog.for_turns(), &policy.product_model_id);
    let model = catalog.get(row.model);
    // Once `id` has become an alias of another model, no name stands for it any more.
    let is_same_model = model.map_or(id == row.model, |model| model.id() == id);
    if !is_same_model
        || policy.reasoning_effort != row.reasoning_effort
        || policy.latency_mode() != latency
    {
        return Err(PolicyError::TurnMismatch);
    }
    if !model.map_or(latency == Latency::Standard, |model| model.runs_at(latency)) {
        return Err(PolicyError::LatencyNotRunnable { model: id.clone(), latency });
    }
    // Most turns ask by the name that their row has, which was just looked up.
    let is_other_model = |name: &Id| name != row.model && id != catalog.canonical_id(name);
    if policy.model_source.requested().is_some_and(is_other_model) {
        return Err(PolicyError::RequestedModelMismatch(id.clone()));
    }
    let model = model.ok_or(PolicyError::UnknownModel)?;
    if !is_current(policy, model) {
        return Err(drift(policy, model));
    }
    Ok(Turn {
        model: model.clone(),
        reasoning_effort: policy.reasoning_effort,
        latency,
        debits_credits: catalog.debits_credits(),
        provider_multiplier_bps: provider_multiplier_bps(catalog, model, latency),
    })
}

/// A Codex subscription's model that borrows the API's price borrows its multiplier too.
#[inline]
fn provider_multiplier_bps(catalog: &Catalog, model: &Model, latency: Latency) -> Option<u64> {
    if latency == Latency::Standard {
        return None;
    }
    match model.id().strip_prefix(Connection::Codex.model_prefix()) {
        Some(api_id) if model.pricing().is_none() => catalog.get(api_id)?.multiplier_bps(latency),
        _ => model.multiplier_bps(latency),
    }
}

/// The fields that a policy spells out, each with whether `model` still has the policy's value.
#[inline]
fn spelt_out(policy: &TurnExecutionPolicyV1, model: &Model) -> [(DefinitionField, bool); 5] {
    let provider = model.provider();
    [
        (DefinitionField::ProviderId, policy.provider_id == *provider.id()),
        (DefinitionField::UpstreamModelId, policy.upstream_model_id == *model.upstream_id()),
        (DefinitionField::WireApi, policy.wire_api == provider.api()),
        (
            DefinitionField::CredentialSource,
            policy.credential_source == provider.credential_source(),
        ),
        (DefinitionField::Billing, policy.billing == provider.billing()),
    ]
}

#[inline]
fn is_current(policy: &TurnExecutionPolicyV1, model: &Model) -> bool {
    policy.definition_version == model.definition_version()
        && spelt_out(policy, model).iter().all(|(_, is_same)| *is_same)
}

#[cold]
fn drift(policy: &TurnExecutionPolicyV1, model: &Model) -> PolicyError {
    let moved = spelt_out(policy, model).into_iter().filter(|(_, is_same)| !is_same);
    PolicyError::Drift(Box::new(Drift {
        model: model.id().clone(),
        fields: moved.map(|(field, _)| field).collect(),
        accepted: policy.definition_version,
        current: model.definition_version(),
        accepted_under: earlier_release(policy, model.release()),
    }))
}

/// The release that wrote `policy`, if its form shows that to be one before `release`.
fn earlier_release(policy: &TurnExecutionPolicyV1, release: Release) -> Option<Release> {
    let earlier = Release::ALL.iter().copied().rfind(|it| !it.has_latency_modes());
    earlier.filter(|_| policy.latency.is_none() && release.has_latency_modes())
}
