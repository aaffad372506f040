//! The worker's lines and events, and providers' replies.

use opengeni_usage_log::{Billed, Latency, LogError};

use crate::*;

#[test]
fn every_record_of_a_call_costs_the_same() {
    let usage = json!({"input_tokens": 100_000, "input_tokens_details": {"cached_tokens": 90_000}, "output_tokens": 1_000});
    let whole = json!({"model": "gpt-5.6-sol", "usage": usage});
    let late = json!({"rejectedType": "agent.model.usage", "rejectedPayload": call("a")});
    for row in [
        line("a").to_string(),
        format!("[pod/worker-0/worker] 2026-12-01T10:00:00Z {}", line("a")),
        event("a").to_string(),
        format!(r#"{{"type": "agent.model.usage", "payload": {}}}"#, call("a")),
        json!({"type": "turn.event.rejected_late", "payload": late}).to_string(),
        call("a").to_string(),
        json!({"type": "response.completed", "response": whole}).to_string(),
        with(whole.clone(), &json!({"message": "done"})).to_string(),
        with(usage, &json!({"model": "gpt-5.6-sol"})).to_string(),
    ] {
        let statement = price(&[&row]);
        let total = statement.total;
        assert_eq!((total.total_micros.0, total.provider_micros.0), (DEBIT, 125_000), "{row}");
        assert_eq!((causes(&statement), statement.unpriced_tokens.len()), (vec![], 0), "{row}");
    }
}

#[test]
fn other_lines_are_skipped_and_counted() {
    let statement = price(&[
        "Worker state changed { state: 'RUNNING' }",
        r#"Error: 429 {"error": {"message": "slow down"}} (retrying)"#,
        r#"{"message": "model call usage fields rejected", "model": "gpt-5.6-sol", "rejectedFields": "inputTokens"}"#,
        r#"{"message": "disk", "usage": 0.93}"#,
        r#"{"type": "agent.message.delta", "payload": {"text": "agent.model.usage has inputTokens"}}"#,
        r#"{"type": "turn.event.rejected_late", "payload": {"rejectedType": "turn.completed"}}"#,
        r#"{"object": "chat.completion.chunk", "model": "heron-3", "usage": null}"#,
        r#"{"message": "turn ended", "model": "gpt-5.6-sol", "inputTokens": 5, "outputTokens": 5}"#,
    ]);
    assert_eq!((statement.skipped, statement.failed, statement.total.rows), (8, 0, 0));
    assert_eq!(causes(&statement), [("skipped-counts", 1)]);
}

#[test]
fn a_call_that_cannot_be_priced_is_a_fault() {
    let changed = |more| with(line("a"), &more).to_string();
    for (row, code) in [
        (changed(json!({"outputTokens": null})), "malformed-usage"),
        (changed(json!({"cachedTokens": "90000"})), "malformed-usage"),
        (changed(json!({"latencyMode": "quick"})), "malformed-usage"),
        (changed(json!({"latencyMode": "fast"})), "other-release"),
        (changed(json!({"model": null})), "unknown-model"),
        (changed(json!({"model": "north/dodo"})), "missing-pricing"),
        ("model call usage".to_owned(), "malformed-usage"),
        (json!({"log": line("a").to_string()}).to_string(), "malformed-usage"),
        (json!({"type": "agent.model.usage"}).to_string(), "malformed-usage"),
        (json!({"model": "heron-3", "usage": null}).to_string(), "malformed-usage"),
        (json!({"model": "heron-3", "tokens_in": 5}).to_string(), "malformed-usage"),
        (format!("[pod/worker] {}", &line("a").to_string()[..20]), "invalid-json"),
        (line("a").to_string()[20..].to_owned(), "invalid-json"),
        (json!({"row_to_json": fact("a", DEBIT)}).to_string(), "malformed-usage"),
        (
            json!({"type": "response.completed", "response": {"id": "a"}}).to_string(),
            "malformed-usage",
        ),
        (format!("{0}{0}", line("a")), "invalid-json"),
        (r#"{"timestamp":"2026-12"#.to_owned(), "invalid-json"),
        (reply("tern-1", &json!({})).to_string(), "ambiguous-model"),
    ] {
        let statement = price(&[&row, &row]);
        assert_eq!((causes(&statement), statement.failed), (vec![(code, 2)], 2), "{row}");
    }
}

#[test]
fn an_upstream_id_finds_its_one_model() {
    let config = config("0.6.9");
    let terms =
        Terms { model: Billed::named(config.catalog(), "north/tern-2027"), ..Terms::default() };
    for (row, id, debit) in [
        (reply("heron-3", &json!({})), "north/heron", 20_000),
        (reply("tern-1", &json!({})), "north/tern-2027", 30_000),
        (reply("gpt-5-mini", &json!({})), "north/mini", 70_000),
        // The worker logs its own id, and a subscription's upstream id never makes a call free.
        (with(line("a"), &json!({"model": "gpt-5-mini"})), "gpt-5-mini", 8_438),
        (reply("gpt-5.6-luna", &json!({})), "gpt-5.6-luna", 13_250),
        (reply("codex/gpt-5.6-luna", &json!({})), "codex/gpt-5.6-luna", 0),
    ] {
        assert_eq!(price_with(&config, &terms, &[row]).models[id].total_micros.0, debit, "{id}");
    }
}

#[test]
fn tokens_that_are_not_priced_are_summed_by_key() {
    let details = json!({"cached_tokens": 9_000, "cache_write_tokens": 7});
    let statement = price(&[
        reply(
            "heron-3",
            &json!({"prompt_cache_hit_tokens": 9_000, "prompt_cache_miss_tokens": 1_000}),
        ),
        reply(
            "heron-3",
            &json!({"prompt_cache_hit_tokens": 9_000, "prompt_tokens_details": details}),
        ),
        reply("heron-3", &json!({"total_tokens": 11_000, "cachedContentTokenCount": 3})),
        with(line("a"), &json!({"cacheWriteTokens": 40})),
        with(line("b"), &json!({"cacheWriteTokens": 2})),
    ]);
    let expected = json!({
        "cacheWriteTokens": 42, "cache_write_tokens": 7, "cachedContentTokenCount": 3,
        "prompt_cache_hit_tokens": 9_000, "total_tokens": 900,
    });
    assert_eq!(json!(statement.unpriced_tokens), expected);
}

#[test]
fn a_rows_latency_mode_wins_over_the_logs() {
    let config = config("0.18.0");
    let rows = [line("a"), with(line("b"), &json!({"latencyMode": "standard"}))];
    let unsaid = price_with(&config, &Terms::default(), &rows);
    assert_eq!(
        (unsaid.total.total_micros.0, causes(&unsaid)),
        (2 * DEBIT, vec![("assumed-latency", 1)])
    );

    let served = with(reply("gpt-5.6-sol", &json!({})), &json!({"service_tier": "default"}));
    let over_chat = with(served.clone(), &json!({"choices": []}));
    assert_eq!(
        causes(&price_with(&config, &Terms::default(), &[served, over_chat])),
        [("assumed-latency", 1)]
    );

    let fast =
        price_with(&config, &Terms { latency: Some(Latency::Fast), ..Terms::default() }, &rows);
    assert_eq!((fast.total.total_micros.0, causes(&fast)), (3 * DEBIT, vec![]));
}

#[test]
fn a_fast_call_to_a_model_that_is_no_longer_offered_is_a_guess() {
    let row = with(line("a"), &json!({"model": "gpt-5.6-terra", "latencyMode": "fast"}));
    assert_eq!(causes(&reconcile(&[row])), [("assumed-latency", 1)]);
}

#[test]
fn a_gateways_own_cost_is_debited_where_a_row_has_it() {
    let config = config("0.18.0");
    let route = config.catalog().get("kimi-k3").unwrap().gateway_route().unwrap();
    let billed = |provider: &str| {
        let gateway = json!({"routing": {"finalProvider": provider}, "inferenceCost": "0.04"});
        with(reply("kimi-k3", &json!({})), &json!({"provider_metadata": {"gateway": gateway}}))
    };
    let statement =
        price_with(&config, &Terms::default(), &[billed(route.only[0]), billed("stray")]);
    assert_eq!(
        (statement.total.total_micros.0, statement.total.provider_micros.0),
        (50_000, 40_000)
    );
    assert_eq!(causes(&statement), [("unapproved-route", 1)]);

    let logged = with(line("a"), &json!({"model": "kimi-k3"}));
    assert_eq!(causes(&price_with(&config, &Terms::default(), &[logged])), [("estimated-cost", 1)]);
}

#[test]
fn groups_add_up_to_the_total() {
    let by = ["workspaceId", "day", "month", "inputTokens", "day"].map(String::from);
    let november = with(line("c"), &json!({"timestamp": "2026-12-01T08:00:00+09:00"}));
    let undated = with(line("d"), &json!({"timestamp": "yesterday"}));
    let rows = [line("a"), event("b"), november, reply("heron-3", &json!({})), undated];
    let statement = price_with(&config("0.6.9"), &Terms { by: &by, ..Terms::default() }, &rows);

    let groups: Vec<_> =
        statement.groups.iter().map(|(values, it)| (values.join(" "), it.total_micros.0)).collect();
    let expected = [
        ("   ", 20_000),
        ("w-1 2026-11-30 2026-11 100000", DEBIT),
        ("w-1 2026-12-01 2026-12 100000", 2 * DEBIT),
    ];
    assert_eq!(groups, expected.map(|(values, debit)| (values.to_owned(), debit)));
    assert_eq!(statement.total.total_micros.0, 20_000 + 3 * DEBIT);
    assert_eq!(causes(&statement), [("invalid-timestamp", 1)]);
}

#[test]
fn a_day_is_the_one_in_utc_and_is_never_guessed() {
    let (config, by) = (config("0.6.9"), ["day".to_owned()]);
    let on = |time: &str| {
        let row = with(line("a"), &json!({"timestamp": time}));
        price_with(&config, &Terms { by: &by, ..Terms::default() }, &[row])
    };
    for time in [
        "2026-12-01T00:00:00.000Z",
        "2026-11-30T19:30:00-05:00",
        "2026-12-02T08:59:59+09:00",
        "2026-11-30 23:30:00.123456-01",
        "2026-11-30 23:30:00.123 -0100",
        "2026-12-01T23:59:59",
        "2026-12-01",
        "20261201",
        "1796119200",
        "1796119200.25",
        "1796119200000",
    ] {
        assert_eq!(on(time).groups.keys()[0], ["2026-12-01"], "{time}");
    }
    for time in ["01/12/2026", "2026-02-30T00:00:00Z", "5", "1796119200000000000", "true"] {
        assert_eq!(causes(&on(time)), [("invalid-timestamp", 1)], "{time}");
    }
}

#[test]
fn a_line_is_a_fault_wherever_it_was_cut() {
    let (config, line) = (config("0.6.9"), line("a").to_string());
    for end in 2..line.len() {
        let cut = &line[..end];
        for row in [
            cut.to_owned(),
            format!("[pod/worker] {cut}"),
            format!(r#"w-1 | {cut}{{"message":"up"}}"#),
        ] {
            assert_eq!(price_with(&config, &Terms::default(), &[&row]).failed, 1, "{row}");
        }
    }
}

#[test]
fn a_field_that_no_call_has_is_a_fault() {
    let by = ["workspaceID".to_owned()];
    let statement =
        price_with(&config("0.6.9"), &Terms { by: &by, ..Terms::default() }, &[line("a")]);
    assert_eq!(causes(&statement), [("unknown-field", 0)]);
}

#[test]
fn groups_have_a_limit() {
    let (config, by) = (config("0.6.9"), ["n".to_owned()]);
    let row = |n| {
        format!(
            r#"{{"message":"model call usage","n":{n},"model":"gpt-5","inputTokens":1,"outputTokens":1}}"#
        )
    };
    let rows: Vec<_> = (0..500_001).map(row).collect();
    let mut log = Log::new(config.catalog(), &Terms { by: &by, ..Terms::default() });
    assert!(matches!(log.read("log", rows.join("\n").as_bytes()), Err(LogError::TooManyGroups)));
}

#[test]
fn a_long_log_is_added_up_in_order() {
    let key = |number: u64| number.to_string();
    let mut rows: Vec<_> = (0..15_000).map(|number| line(&key(number))).collect();
    rows.extend((5_000..20_000).map(|number| event(&key(number))));
    for at in [7_000, 29_000] {
        rows.insert(at, reply("crane", &json!({})));
    }
    let statement = price(&rows);
    assert_eq!((statement.total.total_micros.0, statement.duplicates), (20_000 * DEBIT, 10_000));
    assert_eq!(
        (causes(&statement), statement.findings[0].line),
        (vec![("unknown-model", 2)], Some(7_001))
    );
}
