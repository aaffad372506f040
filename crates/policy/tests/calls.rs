//! What a service sees of a call. The recorded cases hold the rows against the worker's.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_policy::{
    Call, CallError, Catalog, Env, Keyword, Latency, Meter, Micros, Outcome, ReasoningEffort,
    Release, Request, Source, TurnIds, TurnRow, resolve, verify,
};
use serde_json::{Value, json};

const CHAT: &str = "heron";
const RESPONSES: &str = "gpt-5.6-sol";

fn meter_at(release: Release, model: &str, latency: Latency) -> Meter {
    let rates =
        json!({"inputMicrosPerMillionTokens": 1_000_000, "outputMicrosPerMillionTokens": 0});
    let registry = json!([{"id": "north", "baseUrl": "https://north.example", "apiKey": "k",
                           "models": [{"id": CHAT, "pricing": rates}]}]);
    let env = Env::from_iter([
        (Release::VARIABLE, release.as_str()),
        ("OPENGENI_MODEL_PROVIDERS_JSON", &registry.to_string()),
        ("OPENGENI_USAGE_LIMITS_MODE", "managed"),
        ("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", "true"),
    ]);
    let catalog = Catalog::load(&env).unwrap();
    let row = TurnRow { model, reasoning_effort: ReasoningEffort::Low, latency };
    let request = Request::explicit(model, row.reasoning_effort, Source::Session)
        .with_latency(latency, Source::Session);
    let turn = verify(&catalog, &resolve(&catalog, request).unwrap(), row).unwrap();
    turn.meter(TurnIds { session: "s1", turn: "t1", dispatch: "d1" })
}

fn meter(release: Release, model: &str) -> Meter {
    meter_at(release, model, Latency::Standard)
}

fn response(id: Option<&str>) -> Value {
    json!({"id": id, "output": [], "usage": {"input_tokens": 12_000, "output_tokens": 500}})
}

fn completed(id: Option<&str>) -> String {
    json!({"type": "response.completed", "response": response(id)}).to_string()
}

const USAGE_CHUNK: &str = r#"{"choices": [], "usage": {"prompt_tokens": 12000}}"#;

fn stream(mut call: Call<'_>, events: &[&str]) -> Outcome {
    for event in events {
        call.push(event);
    }
    call.finish()
}

/// What is debited, and why the turn fails.
fn result(outcome: Outcome) -> (u64, Option<CallError>) {
    (outcome.debits.iter().map(|debit| debit.amount.0).sum(), outcome.failure)
}

#[test]
fn an_event_without_usage_allocates_nothing() {
    let chunks = [
        r#"{"id": "", "choices": [], "prompt_filter_results": [{"content_filter_results": {"hate": {"filtered": false}}}]}"#,
        r#"{"id": "chatcmpl-B9MHDbslfkBeAs8l4bebGdFOJ6PeG\/1", "choices": [{"index": 0, "delta": {"content": "\"usage\"\n\ud83d\ude00"}}], "usage": null}"#,
        r#"{"\u0075sage": null, "choices": [{"index": 0, "delta": {"tool_calls": [{"function": {"arguments": "{\"a\": 1}"}}]}, "finish_reason": "stop"}]}"#,
    ];
    let events = [
        r#"{"type": "response.created", "response": {"id": "r1", "output": [], "usage": null, "tools": [{"parameters": {"properties": {}}}]}}"#,
        r#"{"type": "response.output_text.delta", "delta": "a\nb", "logprobs": [{"top_logprobs": [[-0.5]]}]}"#,
        r#"{"type": "response.output_item.done", "output_index": 0, "item": {"type": "message", "content": [{"type": "output_text"}]}}"#,
    ];
    for &release in Release::ALL {
        for (model, events, last) in
            [(CHAT, chunks, USAGE_CHUNK), (RESPONSES, events, &completed(Some("r1")))]
        {
            let mut meter = meter(release, model);
            let mut call = meter.call();
            let allocations = allocation_counter::measure(|| {
                for event in events {
                    call.push(event);
                }
            });
            assert_eq!(allocations.count_total, 0, "{release} {model}");
            assert_eq!(stream(call, &[last]).failure, None);
        }
    }
}

#[test]
fn memory_does_not_grow_with_the_stream() {
    let held = |model, length: u64| {
        let mut meter = meter(Release::NEWEST, model);
        let mut call = meter.call();
        let allocations = allocation_counter::measure(|| {
            for index in 1_000..1_000 + length {
                call.push(USAGE_CHUNK);
                let done =
                    json!({"type": "response.output_item.done", "output_index": index, "item": {}});
                call.push(&done.to_string());
            }
        });
        allocations.bytes_current
    };
    for model in [CHAT, RESPONSES] {
        assert_eq!(held(model, 1), held(model, 1_000), "{model}");
    }
}

#[test]
fn events_are_read_as_javascript_reads_them() {
    let chat = |events: &[&str]| result(stream(meter(Release::NEWEST, CHAT).call(), events));
    assert_eq!(chat(&[r#"{"\u0075sage": {"prompt\u005ftokens": 7}}"#]), (7, None));
    let half_an_emoji =
        r#"{"choices": [{"delta": {"content": "\ud83d"}}], "usage": {"prompt_tokens": 7}}"#;
    assert_eq!(chat(&[half_an_emoji]), (7, None));
    assert_eq!(chat(&[USAGE_CHUNK, "[DONE]", r#"{"error": "too late"}"#]), (12_000, None));
    for broken in [r#"{"choices": [{"del"#, "data: {}", "{} {}", ""] {
        assert_eq!(chat(&[USAGE_CHUNK, broken]), (0, Some(CallError::NotJson)), "{broken}");
    }
}

#[test]
fn no_spelling_hides_an_event_that_matters() {
    let (first, failed) = (r#"{"id": "c1"}"#, (0, Some(CallError::Provider)));
    let run = |model, events: &[&str]| result(stream(meter(Release::NEWEST, model).call(), events));
    for error in [r#"{"error" : "x"}"#, r#"{"err\u006Fr":1}"#, r#"{"a":{"error":null},"error":{}}"#]
    {
        assert_eq!(run(CHAT, &[first, error]), failed, "{error}");
        assert_eq!(run(RESPONSES, &[error]), failed, "{error}");
    }
    for usage in ["{\"usage\"\n:{\"prompt_tokens\":7}}", r#"{"us\u0061ge":{"prompt_tokens":7}}"#] {
        assert_eq!(run(CHAT, &[first, usage]), (7, None), "{usage}");
    }
    let unknown =
        r#"{"choices":[{"index":1,"finish_reason":null},{"index":0,"finish_reason":"unknown"}]}"#;
    assert_eq!(run(CHAT, &[first, unknown]), (0, Some(CallError::UnknownFinish)));
    let stop = r#"{"choices":[{"index":0,"finish_reason":"stop"}]}"#;
    assert_eq!(run(CHAT, &[first, unknown, stop]), (0, None));
    assert_eq!(run(CHAT, &[first, r#"{"choices": [{"del"#]), (0, Some(CallError::NotJson)));
    assert_eq!(run(RESPONSES, &[&completed(None).replace('.', "\\u002e")]), (93_750, None));
}

#[test]
fn a_broken_connection_keeps_only_a_response_that_had_arrived() {
    let interrupted = |release, model, event: &str| {
        let mut meter = meter(release, model);
        let mut call = meter.call();
        call.push(event);
        result(call.interrupt())
    };
    let (end, cut_short) = (completed(Some("r1")), Some(CallError::CutShort));
    assert_eq!(interrupted(Release::V0_6_9, CHAT, USAGE_CHUNK), (0, cut_short.clone()));
    assert_eq!(interrupted(Release::V0_6_9, RESPONSES, &end), (93_750, cut_short));
    // This worker has stopped reading by then.
    assert_eq!(interrupted(Release::V0_18_0, RESPONSES, &end), (93_750, None));
}

#[test]
fn calls_without_an_id_are_each_charged_once() {
    let key = |outcome: Outcome| outcome.usage[0].source_key.clone();
    let mut meter = meter(Release::default(), RESPONSES);
    let keys = [
        key(stream(meter.call(), &[&completed(None)])),
        key(meter.compaction().reply(&response(None).to_string())),
        key(stream(meter.call(), &[&completed(Some("r1"))])),
        key(stream(meter.call(), &[&completed(None)])),
    ];
    assert_eq!(keys, ["d1:response-1", "d1:compaction-1", "r1", "d1:response-3"]);

    let mut meter = self::meter(Release::default(), CHAT);
    let keys = [(); 2].map(|()| key(stream(meter.call(), &[USAGE_CHUNK])));
    assert_eq!(keys, ["FAKE_ID", "d1:response-2"]);
}

#[test]
fn a_chunk_after_the_usage_does_not_make_a_call_free() {
    let outcome = stream(meter(Release::V0_6_9, CHAT).call(), &[USAGE_CHUNK, r#"{"choices": []}"#]);
    assert_eq!(result(outcome), (12_000, None));
}

#[test]
fn a_fast_turn_pays_double_but_not_for_a_compaction() {
    let mut meter = meter_at(Release::V0_18_0, RESPONSES, Latency::Fast);
    let reply = response(Some("r1")).to_string();
    let too_slow = Some(CallError::SpeedNotKept(Latency::Fast));
    assert_eq!(result(meter.call().reply(&reply)), (187_500, too_slow));
    let summary = response(Some("r2")).to_string();
    assert_eq!(result(meter.compaction().reply(&summary)), (93_750, None));
}

#[test]
fn an_incomplete_reply_is_charged_as_the_worker_charges_it() {
    let mut reply = response(Some("r1"));
    reply["status"] = "incomplete".into();
    let (reply, failure) = (reply.to_string(), Some(CallError::NotCompleted));
    let [mut earlier, mut later] =
        [Release::V0_6_9, Release::V0_18_0].map(|it| meter(it, RESPONSES));
    assert_eq!(result(earlier.call().reply(&reply)), (93_750, None));
    assert_eq!(result(later.call().reply(&reply)), (0, failure.clone()));
    assert_eq!(result(later.compaction().reply(&reply)), (93_750, failure));
}

#[test]
fn what_is_no_reply_fails_the_turn() {
    let code = |body: &str| {
        let outcome = meter(Release::default(), RESPONSES).call().reply(body);
        assert_eq!(outcome.usage_events, []);
        outcome.failure.unwrap().code()
    };
    assert_eq!(code(r#"{"error": {"message": "Try again later."}}"#), "provider-error");
    assert_eq!(code(r#"{"id": "e1", "message": "Try again later."}"#), "malformed-usage");
    assert_eq!(code("<html>Bad Gateway</html>"), "not-json");
    assert_eq!(code(&completed(Some("r1"))), "malformed-usage");
    assert_eq!(code(r#"{"input_tokens": 12000, "output_tokens": 500}"#), "malformed-usage");
}

#[test]
fn a_count_that_the_worker_would_drop_fails_the_turn() {
    let chunk = r#"{"usage": {"prompt_tokens": "12000", "completion_tokens": 500}}"#;
    let outcome = stream(meter(Release::default(), CHAT).call(), &[chunk]);
    assert!(matches!(outcome.failure, Some(CallError::Usage(it)) if it.key() == "prompt_tokens"));
}

#[test]
fn a_subscription_has_a_providers_cost_and_no_debit() {
    let mut meter = meter_at(Release::V0_18_0, "codex/gpt-5.6-sol", Latency::Fast);
    let outcome = stream(meter.call(), &[&completed(Some("r1"))]);
    assert_eq!((outcome.debits, outcome.failure), (vec![], None));
    let usage = &outcome.usage[0];
    assert_eq!(usage.reply_id.as_deref(), Some("r1"));
    assert_eq!(usage.provider_cost, Some(Micros(150_000)));
}

#[test]
fn a_dropped_call_loses_no_rows() {
    for &release in Release::ALL {
        let mut meter = meter(release, RESPONSES);
        meter.call().push(&completed(Some("r1")));
        assert_eq!(result(meter.leftovers()), (93_750, None));
        assert_eq!(meter.leftovers(), Outcome::default());

        meter.call().push(&completed(Some("r2")));
        assert_eq!(result(stream(meter.call(), &[&completed(Some("r3"))])), (187_500, None));
    }
}

#[test]
fn each_further_response_in_a_stream_is_debited_once() {
    let [first, second, unnamed] = [Some("r1"), Some("r2"), None].map(completed);
    let events = [&*first, &second, &first, &unnamed];
    let run = |release| result(stream(meter(release, RESPONSES).call(), &events));
    assert_eq!(run(Release::V0_6_9), (187_500, None));
    assert_eq!(run(Release::V0_18_0), (93_750, None));
}

#[test]
fn a_failure_from_codex_fails_the_turn() {
    let run = |release, events: &[&str]| {
        stream(meter(release, "codex/gpt-5.6-sol").call(), events).failure
    };
    let (end, failed) = (completed(Some("r1")), Some(CallError::CodexFailed));
    for kind in ["incomplete", "failed"] {
        assert_eq!(run(Release::V0_6_9, &[&end.replace("completed", kind)]), failed);
    }
    assert_eq!(run(Release::V0_6_9, &[r#"{"type": "error"}"#, &end]), failed);
    let with_error = end.replace(r#""output""#, r#""error": {}, "output""#);
    for &release in Release::ALL {
        assert_eq!(run(release, &[&with_error]), failed);
        assert_eq!(run(release, &[&end]), None);
    }
}

#[test]
fn the_space_after_data_may_stay() {
    let events = [&format!(" {USAGE_CHUNK}\r"), " [DONE]\r"];
    assert_eq!(result(stream(meter(Release::default(), CHAT).call(), &events)), (12_000, None));
}

#[test]
fn a_call_can_cross_an_await() {
    let mut meter = meter(Release::default(), CHAT);
    let call = meter.call();
    let outcome =
        std::thread::scope(|it| it.spawn(|| stream(call, &[USAGE_CHUNK])).join().unwrap());
    assert_eq!(result(outcome), (12_000, None));
}
