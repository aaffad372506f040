//! Operations on prices and charges.

use opengeni_config::Config;
use opengeni_config::catalog::{Catalog, Latency, Model, Tariff};
use opengeni_config::contracts::{ReasoningEffort, Source};
use opengeni_config::input::js;
use opengeni_config::policy::{self, Charge, Request, TurnRow};
use opengeni_config::pricing::{Cost, CostError, Reply, Resolution, Usage};
use serde_json::{Value, json};

use super::catalog::with_every_connection;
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
        "charge" => match charge(catalog, args)? {
            Charge::NoUsage => Value::Null,
            charge => json!({ "tokens": charge.tokens(), "debitMicros": charge.debit() }),
        },
        _ => return Ok(None),
    }))
}

fn cost(catalog: &Catalog, args: &Value) -> Result<Cost, Failure> {
    let usage = Usage::from_value(&args["usage"])?;
    Ok(catalog.cost(arg(args, "model")?, &usage, arg(args, "latencyMode").unwrap_or_default())?)
}

fn charge(catalog: &Catalog, args: &Value) -> Result<Charge, Failure> {
    let (catalog, name) = (with_every_connection(catalog), arg(args, "model")?);
    let (model, reply) = (catalog.get(name).ok_or(BAD_CALL)?, Reply::from_value(&args["reply"])?);
    let latency: Latency = arg(args, "latencyMode").unwrap_or_default();
    if !model.runs_at(latency) {
        return charge_without_a_turn(catalog, model, &reply);
    }
    let row = TurnRow { model: name, reasoning_effort: ReasoningEffort::Low, latency };
    let request = Request::explicit(name, row.reasoning_effort, Source::Session)
        .with_latency(latency, Source::Session);
    Ok(policy::verify(catalog, &policy::resolve(catalog, request)?, row)?.charge(&reply)?)
}

/// `worker.ts` accepts no turn first, so it also takes a speed that no turn could have. It bills
/// that as the standard one.
fn charge_without_a_turn(
    catalog: &Catalog,
    model: &Model,
    reply: &Reply,
) -> Result<Charge, Failure> {
    let Some(usage) = reply.usage(catalog.release()) else { return Ok(Charge::NoUsage) };
    let tokens = usage.total_tokens();
    Ok(match model.tariff() {
        Tariff::External => Charge::External,
        _ if catalog.debits_credits() => Charge::Debited {
            tokens,
            cost: model.cost(reply, Latency::Standard)?.unwrap_or_default(),
        },
        _ => {
            // A gateway's bill can overflow even where nothing is debited.
            model.gateway_bill(reply)?.map(|_| model.cost(reply, Latency::Standard)).transpose()?;
            Charge::Counted { tokens }
        }
    })
}
