//! Operations on the calls of a turn.

use opengeni_config::catalog::{Catalog, Latency, Model, Tariff};
use opengeni_config::policy::{
    self, Call, CallError, Meter, Outcome, ReasoningEffort, Reply, Request, Source, TurnIds,
    TurnRow,
};
use serde_json::{Value, json};

use super::catalog::with_every_connection;
use super::{BAD_CALL, Failure, arg};

pub(super) fn run(catalog: &Catalog, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    Ok(Some(match op {
        "charge" => charge(catalog, args)?,
        "stream" => {
            let outcome = stream(meter(catalog, args)?.call(), arg(args, "events")?);
            let mut answer = rows(&outcome);
            for event in answer["usageEvents"].as_array_mut().into_iter().flatten() {
                remove(event, &["sourceResourceType", "sourceResourceId"]);
            }
            remove(&mut answer["debit"], &["type", "sourceType", "sourceId"]);
            answer
        }
        "turn" => turn(catalog, args)?,
        _ => return Ok(None),
    }))
}

/// The worker of a release without speeds ignores one.
fn latency(catalog: &Catalog, args: &Value) -> Latency {
    let latency = arg(args, "latencyMode").ok();
    latency.filter(|_| catalog.release().has_latency_modes()).unwrap_or_default()
}

fn meter(catalog: &Catalog, args: &Value) -> Result<Meter, Failure> {
    let (catalog, model) = (with_every_connection(catalog), arg(args, "model")?);
    let row =
        TurnRow { model, reasoning_effort: ReasoningEffort::Low, latency: latency(catalog, args) };
    let request = Request::explicit(model, row.reasoning_effort, Source::Session)
        .with_latency(row.latency, Source::Session);
    let turn = policy::verify(catalog, &policy::resolve(catalog, request)?, row)?;
    Ok(turn.meter(TurnIds { session: "s1", turn: "t1", dispatch: "d1" }))
}

fn stream(mut call: Call<'_>, events: Vec<Value>) -> Outcome {
    for event in events {
        call.push(&event.to_string());
    }
    call.finish()
}

fn rows(outcome: &Outcome) -> Value {
    // `stream.ts` keeps the last debit, and leaves out the worker's connection to Codex.
    let fails = outcome.failure.as_ref().is_some_and(|it| *it != CallError::CodexFailed);
    json!({ "usageEvents": outcome.usage_events, "debit": outcome.debits.last(), "fails": fails })
}

fn remove(object: &mut Value, keys: &[&str]) {
    if let Some(entries) = object.as_object_mut() {
        entries.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

fn turn(catalog: &Catalog, args: &Value) -> Result<Value, Failure> {
    let mut meter = meter(catalog, args)?;
    let mut answers = Vec::new();
    for call in arg::<Vec<Value>>(args, "calls")? {
        let outcome = match call.get("compaction") {
            Some(reply) => meter.compaction().reply(&reply.to_string()),
            None => stream(meter.call(), arg(&call, "events")?),
        };
        let mut answer = rows(&outcome);
        answer["usage"] = json!(outcome.usage.last().map(|usage| json!({
            "sourceKey": usage.source_key,
            "tokens": usage.tokens,
            "providerCostMicros": usage.provider_cost,
        })));
        answers.push(answer);
    }
    Ok(answers.into())
}

fn charge(catalog: &Catalog, args: &Value) -> Result<Value, Failure> {
    let model = with_every_connection(catalog).get(arg(args, "model")?).ok_or(BAD_CALL)?;
    if !model.runs_at(latency(catalog, args)) {
        return charge_without_a_turn(catalog, model, &Reply::from_value(&args["reply"])?);
    }
    // The operation leaves out the Agents SDK, which is what judges how a reply ended.
    let mut reply = args["reply"].clone();
    remove(&mut reply, &["status", "choices"]);
    let outcome = meter(catalog, args)?.call().reply(&reply.to_string());
    let quantity = |event_type| {
        let event = outcome.usage_events.iter().find(|event| event.event_type == event_type);
        event.map_or(0, |event| event.quantity)
    };
    let answer =
        json!({ "tokens": quantity("model.tokens"), "debitMicros": quantity("model.cost") });
    match outcome.failure {
        Some(CallError::Cost(error)) => Err(error.into()),
        // The operation does not look at a reply's speed.
        None | Some(CallError::SpeedNotKept(_)) => Ok(json!(outcome.usage.last().map(|_| answer))),
        Some(_) => Err(Failure("malformed-usage")),
    }
}

/// `worker.ts` accepts no turn first, so it also takes a speed that no turn could have. It bills
/// that as the standard one.
fn charge_without_a_turn(
    catalog: &Catalog,
    model: &Model,
    reply: &Reply,
) -> Result<Value, Failure> {
    let Some(usage) = reply.usage(catalog.release()) else { return Ok(Value::Null) };
    let tokens = if model.tariff() == Tariff::External { 0 } else { usage.total_tokens() };
    let debit = match model.estimate(usage, Latency::Standard) {
        cost if catalog.debits_credits() => cost?.total().0,
        Err(error) if model.gateway_bill(usage).is_some() => return Err(error.into()),
        _ => 0,
    };
    Ok(json!({ "tokens": tokens, "debitMicros": debit }))
}
