//! A call counts once, however many rows carry it and in whatever order.

use proptest::prelude::*;

use crate::*;

fn reply_with_id(id: &str) -> Value {
    let usage = json!({"input_tokens": 100_000, "input_tokens_details": {"cached_tokens": 90_000}, "output_tokens": 1_000});
    json!({"id": id, "model": "gpt-5.6-sol", "usage": usage})
}

fn chunk(id: &str, output: Option<u64>) -> Value {
    let usage = output.map(|output| json!({"prompt_tokens": 10_000, "completion_tokens": output}));
    json!({"id": id, "object": "chat.completion.chunk", "model": "heron-3", "usage": usage})
}

#[test]
fn one_call_in_every_source_counts_once() {
    let marked = with(event("a"), &json!({"turn_association": "duplicate"}));
    let copies = [
        reply_with_id("a"),
        line("a"),
        line("a"),
        event("a"),
        marked,
        debit("a", DEBIT, 7),
        fact("a", DEBIT),
    ];
    let statement = reconcile(&copies);
    let total = statement.total;
    assert_eq!((total.rows, statement.duplicates, causes(&statement)), (1, 6, vec![]));
    assert_eq!(
        json!([total.total_micros, total.recorded_micros, total.debited_micros]),
        json!([DEBIT, DEBIT, 7])
    );
}

#[test]
fn the_same_source_key_in_two_turns_is_two_calls() {
    let other_turn = with(line("response-1"), &json!({"turnId": "t-2"}));
    assert_eq!(price(&[line("response-1"), other_turn]).total.rows, 2);
}

#[test]
fn copies_that_disagree_are_left_out() {
    for (copy, what) in [
        (with(line("a"), &json!({"cachedTokens": 1})), "tokens"),
        (with(line("a"), &json!({"model": "gpt-5.6-luna"})), "model"),
        (with(reply_with_id("a"), &json!({"model": "heron-3"})), "model"),
        (fact("a", DEBIT + 1), "recorded price"),
        (debit("a", DEBIT, 1), "debit"),
    ] {
        let statement = price(&[debit("a", DEBIT, DEBIT), copy, line("a")]);
        assert_eq!(
            (statement.total.rows, causes(&statement)),
            (0, vec![("conflicting-copies", 3)])
        );
        assert!(statement.findings[0].diagnostic.message().ends_with(what), "{what}");
        assert_eq!(statement.findings[0].line, Some(2));
    }
}

#[test]
fn the_last_usage_of_each_stream_counts() {
    let logged = json!({"model": "north/heron", "inputTokens": 10_000, "cachedTokens": null, "outputTokens": 9});
    let statement = price(&[
        with(line("a"), &logged),
        chunk("a", Some(1)),
        chunk("b", Some(5)),
        chunk("a", Some(9)),
        chunk("b", Some(20)),
        chunk("a", None),
    ]);
    assert_eq!((statement.total.rows, statement.total.output_tokens), (2, 29));
    assert_eq!((statement.duplicates, statement.skipped, causes(&statement)), (3, 1, vec![]));
}

#[test]
fn logs_that_overlap_or_come_in_another_order_keep_a_streams_last_usage() {
    let config = config("0.6.9");
    let chunks = |outputs: &[u64]| -> Vec<_> {
        outputs.iter().map(|&output| chunk("a", Some(output)).to_string()).collect()
    };
    for (files, output) in [
        (vec![chunks(&[1, 2, 9, 1, 2])], 9),
        (vec![chunks(&[9]), chunks(&[1, 2])], 9),
        (vec![chunks(&[1, 2]), chunks(&[2, 9])], 9),
        (vec![chunks(&[9, 5])], 5),
    ] {
        let mut log = Log::new(config.catalog(), &Terms::default());
        for file in &files {
            log.read("log", file.join("\n").as_bytes()).unwrap();
        }
        let total = log.finish().unwrap().total;
        assert_eq!((total.rows, total.output_tokens), (1, output), "{files:?}");
    }
}

#[test]
fn a_reply_of_the_agents_sdk_has_an_id_too() {
    let reply = with(reply_with_id("a"), &json!({"id": null, "responseId": "a"}));
    assert_eq!(price(&[&reply, &reply, &line("a")]).total.rows, 1);
}

fn keyless(more: &Value) -> Value {
    with(with(line("a"), &json!({"sourceKey": null, "turnId": null})), more)
}

#[test]
fn lines_without_a_key_are_told_apart_by_their_time_and_counts() {
    let first = keyless(&json!({}));
    let overlapping = price(&[first.to_string(), format!("[pod/worker] {first}")]);
    assert_eq!((overlapping.total.rows, causes(&overlapping)), (1, vec![("repeated-lines", 2)]));
    assert!(overlapping.findings[0].is_failure());

    for other in [json!({"timestamp": "2026-12-01T10:00:00.001Z"}), json!({"outputTokens": 1})] {
        let statement = price(&[&first, &keyless(&other)]);
        assert_eq!((statement.total.rows, causes(&statement)), (2, vec![]));
    }
}

#[test]
fn a_line_without_a_key_cannot_stand_beside_a_row_that_may_be_its_copy() {
    for row in [event("a"), debit("a", DEBIT, DEBIT), fact("a", DEBIT), reply_with_id("a")] {
        assert_eq!(causes(&price(&[&keyless(&json!({})), &row])), [("mixed-usage", 1)]);
        assert_eq!(causes(&price(&[&keyless(&json!({"outputTokens": 1})), &row])), []);
        assert_eq!(causes(&price(&[&keyless(&json!({})), &row, &line("a")])), []);
    }
}

fn any_row() -> impl Strategy<Value = Value> {
    (0..10, "[a-d]").prop_map(|(kind, key)| match kind {
        0 => line(&key),
        1 => with(line(&key), &json!({"cacheWriteTokens": 4, "timestamp": "2026-11-30T23:59:59Z"})),
        2 => with(event(&key), &json!({"latency_mode": "fast"})),
        3 => with(fact(&key, 2 * DEBIT), &json!({"cache_write_tokens": 4})),
        4 => debit(&key, 2 * DEBIT, DEBIT),
        5 => fact(&key, DEBIT),
        6 => reply_with_id(&key),
        7 => with(line(&key), &json!({"timestamp": "2026-12-01T99:00:00Z"})),
        8 => json!({"message": "worker started"}),
        _ => reply("heron-3", &json!({})),
    })
}

proptest! {
    #[test]
    fn the_order_of_rows_changes_no_figure(
        (rows, shuffled) in prop::collection::vec(any_row(), 0..12)
            .prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))
    ) {
        let (config, by) = (config("0.18.0"), ["day".to_owned(), "workspaceId".to_owned()]);
        let figures = |rows: &[Value]| {
            let mut statement = price_with(&config, &Terms { by: &by, ..Terms::default() }, rows);
            let mut codes: Vec<_> = statement.findings.drain(..).map(|it| it.diagnostic.code().name).collect();
            codes.sort_unstable();
            codes.dedup();
            (statement, codes)
        };
        let (statement, codes) = figures(&rows);
        let counted = statement.total.rows + statement.duplicates + statement.failed + statement.skipped;
        prop_assert_eq!(counted, rows.len() as u64);
        prop_assert_eq!((statement, codes), figures(&shuffled));
    }
}
