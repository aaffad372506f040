//! Streams of both APIs, with the habits of real providers.

use fastrand::Rng;
use opengeni_config::catalog::{Model, WireApi};
use serde_json::{Value, json};

use super::generate::{amount, pick, several, some_of};
use super::replies::gateway_bill;

/// A `stream`, and a `turn` with a compaction between two calls.
pub(super) fn calls(rng: &mut Rng, model: &Model) -> Vec<(&'static str, Value)> {
    let Some(latency) = rng.choice(model.latency_modes().collect::<Vec<_>>()) else {
        return Vec::new();
    };
    let api = model.provider().api();
    let events = |rng: &mut Rng, id| match api {
        WireApi::Chat => chunks(rng, id),
        WireApi::Responses => events(rng, id),
    };
    let mut summary = response(rng, "r3", api);
    if rng.bool() {
        summary["id"] = Value::Null;
    }
    let calls = json!([{ "events": events(rng, "r2") }, { "compaction": summary }, { "events": events(rng, "r4") }]);
    vec![
        (
            "stream",
            json!({ "model": model.id(), "latencyMode": latency, "events": events(rng, "r1") }),
        ),
        ("turn", json!({ "model": model.id(), "latencyMode": latency, "calls": calls })),
    ]
}

fn rarely(rng: &mut Rng) -> bool {
    rng.u8(..12) == 0
}

/// `usual`, or rarely one of `odd`.
fn mostly(rng: &mut Rng, usual: Value, odd: &[Value]) -> Value {
    if rarely(rng) { pick(rng, odd) } else { usual }
}

fn usage(rng: &mut Rng, api: WireApi) -> Value {
    let count = |rng: &mut Rng| {
        let usual = json!(amount(rng) % 600_000);
        mostly(rng, usual, &[json!(0), json!(0), json!(0), Value::Null, Value::Null, json!(0.5)])
    };
    let details = |rng: &mut Rng, keys: &[&'static str]| {
        let counts = keys.iter().map(|&key| (key, count(rng))).collect();
        let usual = some_of(rng, 0, counts);
        mostly(rng, usual, &[Value::Null, json!([{ "cached_tokens": 1 }])])
    };
    let ([input, output], other) = match api {
        WireApi::Chat => (["prompt_tokens", "completion_tokens"], "input_tokens"),
        WireApi::Responses => (["input_tokens", "output_tokens"], "prompt_tokens"),
    };
    let mut usage = json!({
        input: count(rng),
        output: count(rng),
        "total_tokens": count(rng),
        format!("{input}_details"): details(rng, &["cached_tokens", "cachedInputTokens", "cache_write_tokens"]),
        format!("{output}_details"): details(rng, &["reasoning_tokens", "reasoningTokens"]),
    });
    if rarely(rng) {
        usage[other] = json!(7);
    }
    mostly(rng, usage, &[Value::Null, json!({}), json!([]), json!(false)])
}

fn error(rng: &mut Rng) -> Value {
    pick(
        rng,
        &[
            json!({ "error": { "message": "overloaded" } }),
            json!({ "error": "overloaded" }),
            json!({ "error": null }),
            json!({ "error": "" }),
            json!({ "type": "error", "code": "server_error" }),
            json!({ "type": "response.error" }),
            json!({ "type": "ping" }),
        ],
    )
}

/// Puts an error among `events`, or cuts them short.
fn disturb(rng: &mut Rng, mut events: Vec<Value>) -> Vec<Value> {
    if rarely(rng) {
        events.insert(rng.usize(..=events.len()), error(rng));
    }
    if rarely(rng) {
        events.truncate(rng.usize(..=events.len()));
    }
    events
}

fn chunks(rng: &mut Rng, id: &str) -> Vec<Value> {
    let id = mostly(rng, json!(id), &[json!(id), json!(id), json!("")]);
    let chunk = |rng: &mut Rng| {
        let reasons = [None, None, None, Some("stop"), Some("length"), Some(" Unknown"), Some("")];
        let choice = |rng: &mut Rng| json!({ "index": u8::from(rarely(rng)), "delta": { "content": "\"usage\"\n" }, "finish_reason": pick(rng, &reasons) });
        let choices = several(rng, 2, choice).into();
        let usage = if rng.u8(..4) == 0 { usage(rng, WireApi::Chat) } else { Value::Null };
        json!({ "id": id, "choices": mostly(rng, choices, &[Value::Null]), "usage": usage, "service_tier": "default" })
    };
    let mut chunks = several(rng, 3, chunk);
    if rng.bool() {
        chunks.insert(0, json!({ "id": "", "choices": [], "prompt_filter_results": [] }));
    }
    if !rarely(rng) {
        chunks.push(json!({ "id": id, "choices": [], "usage": usage(rng, WireApi::Chat) }));
    }
    disturb(rng, chunks)
}

fn item(rng: &mut Rng) -> Value {
    let usual = pick(
        rng,
        &[
            json!({ "type": "message", "content": [{ "type": "output_text", "text": "Hi" }] }),
            json!({ "type": "reasoning", "summary": [] }),
            json!({ "type": "function_call", "name": "ls", "arguments": "{}" }),
        ],
    );
    let odd = [
        json!({ "type": "message", "content": [{ "type": "reasoning_text" }] }),
        json!({ "type": "message", "content": null }),
        json!({ "type": "reasoning" }),
        json!({ "type": "something_new" }),
    ];
    mostly(rng, usual, &odd)
}

fn response(rng: &mut Rng, id: &str, api: WireApi) -> Value {
    let statuses = [json!("incomplete"), json!("failed"), json!("queued"), Value::Null];
    let output = several(rng, 2, item).into();
    let mut response = json!({
        "id": mostly(rng, json!(id), &[json!(id), json!(id), Value::Null]),
        "status": mostly(rng, json!("completed"), &statuses),
        "output": mostly(rng, output, &[Value::Null]),
        "usage": usage(rng, api),
        "service_tier": pick(rng, &[None, Some("default"), Some("priority"), Some("fast")]),
    });
    if rng.bool() {
        response["provider_metadata"] = gateway_bill(rng);
    }
    response
}

fn events(rng: &mut Rng, id: &str) -> Vec<Value> {
    let mut events = vec![
        json!({ "type": "response.created", "response": { "id": id, "usage": null } }),
        json!({ "type": "response.output_text.delta", "delta": "Hi" }),
    ];
    let mut indexes: Vec<_> = (0..rng.u8(..4)).collect();
    rng.shuffle(&mut indexes);
    for index in indexes {
        let index = mostly(rng, json!(index), &[json!(0), json!(5), json!(500), Value::Null]);
        events.push(json!({ "type": "response.output_item.done", "output_index": index, "item": item(rng) }));
    }
    for _ in 0..=u8::from(rarely(rng)) {
        let end =
            pick(rng, &["completed", "completed", "completed", "done", "incomplete", "failed"]);
        let id = &format!("{id}{}", pick(rng, &["", "", "-other"]));
        events.push(json!({ "type": format!("response.{end}"), "response": response(rng, id, WireApi::Responses) }));
    }
    disturb(rng, events)
}
