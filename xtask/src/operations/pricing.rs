//! Operations on prices.

use opengeni_config::Config;
use opengeni_config::catalog::Catalog;
use opengeni_config::input::js;
use opengeni_config::pricing::{Cost, CostError, Resolution, Usage};
use serde_json::{Value, json};

use super::{BAD_CALL, Failure, arg};

pub(super) fn run(config: &Config, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let catalog = config.catalog();
    let schedule = || {
        let model: &str = arg(args, "model")?;
        Ok::<_, Failure>(
            catalog.prices().get(model).ok_or_else(|| CostError::MissingPricing(model.into()))?,
        )
    };
    let input_tokens = || {
        Usage::from_value(&json!({ "inputTokens": args["inputTokens"] }))
            .map(|it| it.total_tokens())
    };
    let breakdown = |cost: Cost| json!({ "providerCostMicros": cost.provider(), "creditCostMicros": cost.total() });
    Ok(Some(match op {
        "schedules" => {
            catalog.prices().iter().map(|(model, schedule)| (model, json!(schedule))).collect()
        }
        "selectPricing" => json!(schedule()?.rates_for(input_tokens()?)),
        "cost" => json!(cost(catalog, args)?.total()),
        "costBreakdown" => breakdown(cost(catalog, args)?),
        "gatewayCost" => breakdown(
            schedule()?.reported_cost(arg::<&str>(args, "dollars")?.parse()?, input_tokens()?)?,
        ),
        "videoCost" => {
            let seconds = args["durationSeconds"].as_f64().and_then(js::to_whole).unwrap_or(0);
            let resolution = arg(args, "resolution").unwrap_or(Resolution::P720);
            json!(catalog.video_rates().ok_or(BAD_CALL)?.cost(
                arg(args, "modelId")?,
                resolution,
                seconds
            )?)
        }
        "warmRate" => json!(config.warm_rates().micros_per_second(arg(args, "backend")?)),
        _ => return Ok(None),
    }))
}

/// The package knows a price by the model's id alone, and prices a model that is paid for elsewhere too.
fn cost(catalog: &Catalog, args: &Value) -> Result<Cost, Failure> {
    let (id, latency) = (arg(args, "model")?, arg(args, "latencyMode").unwrap_or_default());
    let usage = Usage::from_value(&args["usage"])?;
    let multiplier = catalog.for_turns().get(id).and_then(|model| model.multiplier_bps(latency));
    Ok(catalog.prices().cost(id, &usage)?.at_multiplier(multiplier)?)
}
