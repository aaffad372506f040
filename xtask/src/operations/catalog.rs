//! Operations on providers and models.

use std::num::NonZeroU64;

use opengeni_config::catalog::{
    Catalog, Connection, Latency, Model, Provider, ProviderKind, RealtimeModel, service_tier,
};
use opengeni_config::{Config, settings};
use serde_json::{Value, json};

use super::{BAD_CALL, Failure, arg, filled, reveal, text, texts};

pub(super) fn run(config: &Config, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let connections = [
        ("codex", Connection::Codex),
        ("supergrok", Connection::SuperGrok),
        ("gateway", Connection::WorkspaceGateway),
    ];
    let asked = connections.into_iter().filter(|(key, _)| args[key] == true);
    let catalog = asked.fold(config.catalog(), |catalog, (_, connection)| catalog.with(connection));
    Ok(Some(match op {
        "providers" => catalog.providers().map(provider).collect(),
        "models" => json!(catalog.models()),
        "definitionVersions" => {
            catalog.models().iter().map(|it| json!([it.id(), it.definition_version()])).collect()
        }
        "resolveModel" => {
            let id = arg(args, "id")?;
            json!({
                "canonicalId": catalog.canonical_id(id),
                "providerId": catalog.get(id).map(|model| model.provider().id()),
                "policyProviderId": catalog.routed_provider_id(id),
            })
        }
        "context" => {
            let model = filled(args, "id").map(|id| catalog.get(id).ok_or(BAD_CALL)).transpose()?;
            let limits = model.map_or_else(|| catalog.default_context(), Model::context);
            let configured = config.settings().context.auto_compact_threshold_tokens.map(NonZeroU64::get);
            json!({
                "windowTokens": limits.window_tokens,
                "effectiveWindowTokens": limits.effective_window_tokens,
                "autoCompactThresholdTokens": model.map_or(configured, |it| it.execution_limits().auto_compact_token_limit),
                "toolOutputTruncationTokens": limits.tool_output_truncation_tokens,
                "inputBudgetTokens": limits.input_budget_tokens,
            })
        }
        "compactionThreshold" => {
            let model = with_every_connection(catalog).get(arg(args, "id")?).ok_or(BAD_CALL)?;
            json!(model.context().compaction_threshold_tokens)
        }
        "clientModels" => catalog.models().iter().map(|model| json!(model.for_clients())).collect(),
        "latencyModes" => match catalog.for_turns().get(arg(args, "id")?) {
            Some(model) => json!(model.latency_modes().collect::<Vec<_>>()),
            None => json!([Latency::Standard]),
        },
        "serviceTier" => {
            let latency: Latency = arg(args, "latencyMode")?;
            json!({
                "requested": service_tier(arg(args, "providerId")?, latency),
                "satisfied": latency.is_met_by(args["served"].as_str()),
            })
        }
        "realtimeModel" => json!(RealtimeModel::named(arg(args, "id")?).map(|model| {
            let is_managed = model.provider_kind == ProviderKind::ManagedGateway;
            json!({ "source": if is_managed { "managed" } else { "workspace" }, "upstreamModelId": model.upstream_id })
        })),
        _ => return Ok(None),
    }))
}

/// The catalog that `worker.ts` looks a model up in.
pub(super) fn with_every_connection(catalog: &Catalog) -> &Catalog {
    catalog.with_codex().with(Connection::SuperGrok).with(Connection::WorkspaceGateway)
}

fn provider(provider: &Provider) -> Value {
    let secrets = [
        ("apiKey", text(provider.api_key())),
        ("baseUrl", json!(provider.base_url().map(settings::UrlText::expose))),
        ("defaultHeaders", texts(provider.headers())),
        ("defaultQuery", texts(provider.query())),
    ];
    reveal(provider, secrets)
}
