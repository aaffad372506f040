use opengeni_catalog::Catalog;
use opengeni_contracts::{
    Latency, LatencyChoice, ModelSource, OtherRelease, ReasoningEffort, Source,
    TurnExecutionPolicyV1,
};

use crate::{PolicyError, TurnRow};

/// What a turn is to run with, and who chose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request<'a> {
    /// The model's id or an alias.
    pub model: &'a str,
    /// Who chose the model. An explicit choice carries the name exactly as the caller gave it.
    pub model_source: ModelSource<&'a str>,
    /// The effort. It is not checked against the model's own, as in the TypeScript API.
    pub reasoning_effort: ReasoningEffort,
    /// Who chose the effort.
    pub reasoning_source: Source,
    /// The speed, and who chose it. Release 0.6.9 has only the standard one.
    pub latency: LatencyChoice,
}

impl<'a> Request<'a> {
    /// A caller asked for `model`, by id or alias.
    pub const fn explicit(
        model: &'a str,
        reasoning_effort: ReasoningEffort,
        reasoning_source: Source,
    ) -> Self {
        Self {
            model,
            model_source: ModelSource::Explicit(model),
            reasoning_effort,
            reasoning_source,
            latency: LatencyChoice { mode: Latency::Standard, source: Source::Deployment },
        }
    }

    /// Nobody chose anything, so the deployment's defaults apply.
    pub fn defaults(settings: &'a opengeni_settings::Models) -> Self {
        Self {
            model: &settings.default_model,
            model_source: ModelSource::Deployment,
            reasoning_effort: settings.default_effort,
            reasoning_source: Source::Deployment,
            latency: LatencyChoice::default(),
        }
    }

    /// What the worker asks for when it claims a turn that was stored before there were policies.
    ///
    /// `origin` is the row's `source`. A turn from `user` or `api` counts as an explicit choice, and
    /// any other as a continuation.
    pub fn for_turn_without_policy(row: TurnRow<'a>, origin: &str) -> Self {
        let model_source = match origin {
            "user" | "api" => ModelSource::Explicit(row.model),
            _ => ModelSource::Continuation,
        };
        let source = model_source.source();
        Self { model_source, ..Self::explicit(row.model, row.reasoning_effort, source) }
            .with_latency(row.latency, source)
    }

    /// This request at another speed.
    #[must_use]
    pub const fn with_latency(self, mode: Latency, source: Source) -> Self {
        Self { latency: LatencyChoice { mode, source }, ..self }
    }
}

/// Freezes the model's present definition into a policy, for a turn that is being accepted.
pub fn resolve(
    catalog: &Catalog,
    request: Request<'_>,
) -> Result<TurnExecutionPolicyV1, PolicyError> {
    let catalog = catalog.for_turns();
    let model = catalog.get(request.model).ok_or(PolicyError::UnknownModel)?;
    let model_source = request.model_source.try_map(|requested| {
        let own = model.names().find(|name| *name == requested);
        own.ok_or_else(|| PolicyError::RequestedModelMismatch(model.id().clone()))
    })?;
    if !model.runs_at(request.latency.mode) {
        return Err(PolicyError::LatencyNotRunnable {
            model: model.id().clone(),
            latency: request.latency.mode,
        });
    }
    let (provider, release) = (model.provider(), catalog.release());
    OtherRelease::check_effort(request.reasoning_effort, release)?;
    Ok(TurnExecutionPolicyV1 {
        product_model_id: model.id().clone(),
        model_source: model_source.cloned(),
        reasoning_effort: request.reasoning_effort,
        reasoning_source: request.reasoning_source,
        latency: release.has_latency_modes().then_some(request.latency),
        provider_id: provider.id().clone(),
        upstream_model_id: model.upstream_id().clone(),
        wire_api: provider.api(),
        credential_source: provider.credential_source(),
        billing: provider.billing(),
        definition_version: model.definition_version(),
    })
}
