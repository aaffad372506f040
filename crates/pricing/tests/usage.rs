//! The shapes in which usage arrives.

use opengeni_pricing::{Release, Reply, Tokens, Usage, WireApi};
use serde_json::json;

#[test]
fn every_spelling_reads_the_same() {
    for usage in [
        json!({"inputTokens": 90, "outputTokens": 10, "inputTokensDetails": [{"cached_tokens": 30}, {"cachedInputTokens": 10}]}),
        json!({"input_tokens": 90, "output_tokens": 10, "total_tokens": 1, "input_tokens_details": {"cached_tokens": 40},
               "output_tokens_details": {"reasoning_tokens": 7}}),
        json!({"prompt_tokens": 90, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 40, "audio_tokens": null}}),
        json!({"promptTokens": 90, "completionTokens": 10, "promptTokensDetails": {"cached_tokens": 40}}),
        // Gateways fill in the spelling that they do not use.
        json!({"prompt_tokens": 90, "input_tokens": 0, "completion_tokens": 0, "output_tokens": 10,
               "prompt_tokens_details": {"cached_tokens": 40}, "input_tokens_details": null}),
        json!({"inputTokens": 90, "input_tokens": 500, "outputTokens": 10, "input_tokens_details": {"cached_tokens": 90}, "inputTokensDetails": {"cached_input_tokens": 40}}),
        json!({"inputTokens": 0, "input_tokens": 90, "output_tokens": 10, "input_tokens_details": {"cached_tokens": 40, "cached_input_tokens": 40}}),
        json!({"inputTokens": 500, "requestUsageEntries": [{"input_tokens": 90.9, "output_tokens": 10, "input_tokens_details": {"cached_tokens": 40}}]}),
    ] {
        let expected = Ok(Tokens { input: 90, cached: 40, output: 10 }.into());
        assert_eq!(Usage::from_value(&usage), expected, "{usage}");
        assert_eq!(Usage::from_json(&usage.to_string()), expected, "{usage}");
    }
}

#[test]
fn what_would_pass_for_zero_tokens_is_refused() {
    for usage in [
        json!(null),
        json!([90, 10]),
        json!({"promptTokenCount": 90}),
        json!({"promptTokenCount": 90, "totalTokens": 90, "inputTokensDetails": null}),
        json!({"inputTokens": 90, "inputTokensDetails": [[90]]}),
        json!({"id": "reply", "usage": {"input_tokens": 90}}),
        json!({"input_tokens": true}),
        json!({"input_tokens": 90, "input_tokens_details": "40"}),
        json!({"requestUsageEntries": [null]}),
    ] {
        assert!(Usage::from_value(&usage).is_err(), "{usage}");
    }
}

#[test]
fn a_reported_total_counts_only_where_a_part_is_missing() {
    let total = |usage| Usage::from_value(&usage).map(|usage| usage.total_tokens());
    assert_eq!(total(json!({})), Ok(0));
    assert_eq!(total(json!({"inputTokens": 5, "outputTokens": 2, "totalTokens": 900})), Ok(7));
    assert_eq!(total(json!({"prompt_tokens": 5, "total_tokens": 900})), Ok(900));
    assert_eq!(total(json!({"outputTokens": 5, "totalTokens": 1})), Ok(5));
    assert_eq!(
        total(json!({"requestUsageEntries": [{"inputTokens": 5}, {"outputTokens": 2}]})),
        Ok(7)
    );
    let request = Tokens { input: 5, cached: 1, output: 2 };
    assert_eq!([request; 2].into_iter().collect::<Usage>().total_tokens(), 14);
}

#[test]
fn an_error_does_not_quote_the_input() {
    let error = serde_json::from_str::<Usage>(r#"{"inputTokens": "hunter2"}"#).unwrap_err();
    assert!(!error.to_string().contains("hunter2"));
}

#[test]
fn one_count_of_the_sdk_is_enough_for_its_spelling_to_win() {
    let usage = Usage::from_value(&json!({"inputTokens": 90, "output_tokens": 10}));
    assert_eq!(usage, Ok(Tokens { input: 90, cached: 0, output: 0 }.into()));
}

#[test]
fn a_count_that_the_worker_would_drop_is_named() {
    for (usage, key) in [
        (json!({"prompt_tokens": 4_294_967_295_u64, "completion_tokens": 5}), "prompt_tokens"),
        (json!({"input_tokens": 5, "output_tokens": "5", "total_tokens": 10}), "output_tokens"),
        (json!({"inputTokens": null, "prompt_tokens": 5, "completion_tokens": 5}), "prompt_tokens"),
        (json!({"Prompt_Tokens": 5, "completion_tokens": 5, "total_tokens": 10}), "prompt_tokens"),
        (json!({"prompt_tokens": 5}), "output_tokens"),
        (json!({"prompt_tokens": 1_000_000_000, "completion_tokens": 1}), "total_tokens"),
        (
            json!({"requestUsageEntries": [{"inputTokens": -1, "outputTokens": 1}]}),
            "requestUsageEntries",
        ),
        (json!({"total_tokens": 5}), "usage"),
        (json!("5 tokens"), "usage"),
    ] {
        assert_eq!(
            Reply::from_value(&json!({ "usage": usage })).map_err(|it| it.key()),
            Err(key),
            "{usage}"
        );
    }
}

#[test]
fn a_reply_may_have_no_usage_but_must_be_a_reply() {
    for reply in ["{}", r#"{"usage": null}"#, r#"{"usage": {}}"#] {
        assert!(!Reply::from_json(reply).unwrap().has_usage(), "{reply}");
    }
    for reply in ["null", "[]", "data: {}", r#"{"prompt_tokens": 90, "completion_tokens": 10}"#] {
        assert!(Reply::from_json(reply).is_err(), "{reply}");
    }
}

#[test]
fn only_the_later_worker_prices_request_by_request() {
    let request = json!({"input_tokens": 5, "output_tokens": 1});
    let reply =
        Reply::from_value(&json!({"usage": {"requestUsageEntries": [request, request]}})).unwrap();
    let inputs = |release| {
        reply.usage(release).unwrap().requests().iter().map(|it| it.input).collect::<Vec<_>>()
    };
    assert_eq!([inputs(Release::V0_6_9), inputs(Release::V0_18_0)], [vec![10], vec![5, 5]]);
}

#[test]
fn a_service_tier_is_found_where_the_sdk_puts_it() {
    let tier = |reply| Reply::from_value(&reply).unwrap().service_tier().map(str::to_owned);
    assert_eq!(tier(json!({"service_tier": "priority"})).as_deref(), Some("priority"));
    assert_eq!(
        tier(json!({"service_tier": "", "providerData": {"serviceTier": "fast"}})).as_deref(),
        Some("fast")
    );
    assert_eq!(tier(json!({"service_tier": 7})), None);
}

#[test]
fn an_error_body_or_an_event_is_no_reply() {
    let usage = json!({"input_tokens": 5, "output_tokens": 1});
    for body in [
        json!({"error": {"message": "Try again later.", "type": "server_error"}}),
        json!({"id": "r1", "status": "failed", "error": {"code": "server_error"}, "usage": null}),
        json!({"object": "error", "id": "e1", "message": "The model is loading."}),
        json!({"detail": "Not Found"}),
        json!({"statusCode": 401, "message": "Unauthorized"}),
        json!({"type": "response.completed", "response": {"id": "r1", "usage": usage}}),
        json!({"id": "c1", "object": "chat.completion.chunk", "choices": [], "usage": null}),
    ] {
        assert!(Reply::from_value(&body).is_err(), "{body}");
        assert!(Reply::from_json(&body.to_string()).is_err(), "{body}");
    }
}

#[test]
fn reasoning_and_cache_writes_are_kept() {
    let usage = json!({
        "input_tokens": 90, "input_tokens_details": {"cache_write_tokens": 30},
        "output_tokens": 10, "output_tokens_details": {"reasoning_tokens": 7},
    });
    assert_eq!(
        json!(Reply::from_value(&json!({ "usage": usage })).unwrap().counts()),
        json!({"inputTokens": 90, "outputTokens": 10, "cachedTokens": null,
               "cacheWriteTokens": 30, "reasoningTokens": 7, "totalTokens": 100})
    );
}

#[test]
fn a_stream_is_read_in_the_spelling_of_its_api() {
    let usage = json!({"prompt_tokens": 90, "completion_tokens": null, "input_tokens": 5, "output_tokens": 1});
    let tokens = |api, event: serde_json::Value| {
        Reply::from_event(&event.to_string(), api).unwrap().tokens()
    };
    assert_eq!(
        tokens(WireApi::Chat, json!({ "usage": usage })),
        Tokens { input: 90, cached: 0, output: 0 }
    );
    assert_eq!(
        tokens(WireApi::Responses, json!({"response": { "usage": usage }})),
        Tokens { input: 5, cached: 0, output: 1 }
    );
}
