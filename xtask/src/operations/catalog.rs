//! Operations on providers, models and prices.

use opengeni_config::catalog::Provider;
use opengeni_config::pricing::Usage;
use opengeni_config::{Config, settings};
use serde_json::{Value, json};

use super::{BAD_CALL, Failure, arg, filled, reveal, text, texts};

pub(super) fn run(config: &Config, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let catalog =
        if args["codex"] == true { config.catalog().with_codex() } else { config.catalog() };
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
        "context" => match filled(args, "id") {
            Some(id) => json!(catalog.get(id).ok_or(BAD_CALL)?.context()),
            None => json!(catalog.default_context()),
        },
        "schedules" => {
            catalog.prices().iter().map(|(model, schedule)| (model, json!(schedule))).collect()
        }
        "selectPricing" => {
            let usage = Usage::from_value(&json!({ "inputTokens": args["inputTokens"] }))?;
            json!(
                catalog
                    .prices()
                    .get(arg(args, "model")?)
                    .ok_or(BAD_CALL)?
                    .rates_for(usage.total_tokens())
            )
        }
        "cost" => json!(
            catalog
                .prices()
                .cost(arg(args, "model")?, &Usage::from_value(&args["usage"])?)?
                .total()
        ),
        "warmRate" => json!(config.warm_rates().micros_per_second(arg(args, "backend")?)),
        _ => return Ok(None),
    }))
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
