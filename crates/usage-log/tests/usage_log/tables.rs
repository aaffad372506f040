//! Rows of OpenGeni's database, which record a price.

use opengeni_usage_log::{Latency, Micros};

use crate::*;

/// The total, and the codes of the findings.
fn outcome(rows: &[Value]) -> (u64, Vec<&'static str>) {
    let statement = reconcile(rows);
    let codes = statement.findings.iter().map(|it| it.diagnostic.code().name);
    (statement.total.total_micros.0, codes.collect())
}

fn in_turn(row: Value, latency: &str) -> Value {
    with(row, &json!({"latency_mode": latency}))
}

#[test]
fn other_entries_and_events_are_no_calls() {
    let statement = reconcile(&[
        json!({"type": "credit_topup", "amount_micros": 10_000_000, "metadata": {}}),
        json!({"type": "sandbox.warm_cost", "amount_micros": -5, "metadata": {"debitedMicros": 5}}),
        json!({"type": "credit_refund", "amount_micros": "-5", "metadata": call("a")}),
        json!({"type": "session.context.compacted", "model": "gpt-5.6-sol", "payload": {"inputTokens": 5}}),
    ]);
    assert_eq!(
        (statement.skipped, statement.total.debited_micros, causes(&statement)),
        (4, None, vec![])
    );
}

#[test]
fn a_low_balance_caps_the_debit_without_a_fault() {
    let statement = reconcile(&[debit("a", DEBIT, 100), fact("a", DEBIT), fact("b", DEBIT)]);
    let total = statement.total;
    assert_eq!(
        (total.recorded_micros, total.debited_micros),
        (Some(Micros(2 * DEBIT)), Some(Micros(100)))
    );
    assert_eq!((statement.compared, causes(&statement)), (2, vec![]));
}

#[test]
fn an_entry_that_contradicts_itself_is_a_fault() {
    for row in [
        debit("a", DEBIT, DEBIT + 1),
        with(debit("a", DEBIT, DEBIT), &json!({"amount_micros": -1})),
        with(debit("a", DEBIT, DEBIT), &json!({"amount_micros": DEBIT})),
        with(debit("a", DEBIT, DEBIT), &json!({"metadata": {}})),
        with(fact("a", DEBIT), &json!({"priced_cost_micros": "156,250"})),
    ] {
        assert_eq!(outcome(&[row]), (0, vec!["malformed-usage"]));
    }
}

#[test]
fn prices_that_differ_are_reported_even_if_they_cancel_out() {
    let statement = reconcile(&[fact("a", DEBIT), fact("b", DEBIT - 9), debit("c", DEBIT + 9, 1)]);
    assert_eq!(
        (causes(&statement), statement.findings[0].line),
        (vec![("price-differs", 2)], Some(2))
    );

    let message = reconcile(&[fact("a", 150_000)]).findings[0].diagnostic.message();
    assert!(
        message.contains("150,000 micros for `gpt-5.6-sol`, and the configuration gives 156,250")
    );
}

#[test]
fn an_entrys_metadata_alone_is_compared_too() {
    assert_eq!(outcome(&[debit("a", DEBIT, 7)["metadata"].take()]), (DEBIT, vec![]));
    assert_eq!(outcome(&[debit("a", 9, 7)["metadata"].take()]), (DEBIT, vec!["price-differs"]));
}

#[test]
fn a_calls_speed_is_the_one_that_it_was_charged_at() {
    let charged_at = |latency, price| {
        with_in(debit("a", price, price), "metadata", &json!({"latencyMode": latency}))
    };
    for (rows, total, codes) in [
        (vec![fact("a", 2 * DEBIT)], 2 * DEBIT, vec![]),
        (vec![event("a")], DEBIT, vec!["assumed-latency"]),
        (vec![event("a"), fact("a", 2 * DEBIT)], 2 * DEBIT, vec![]),
        (vec![in_turn(event("a"), "fast")], 2 * DEBIT, vec![]),
        (vec![in_turn(fact("a", 2 * DEBIT), "standard")], DEBIT, vec!["price-differs"]),
        (vec![charged_at("fast", DEBIT)], 2 * DEBIT, vec!["price-differs"]),
        // A compaction in a fast turn.
        (vec![in_turn(fact("a", DEBIT), "fast")], DEBIT, vec![]),
        (
            vec![in_turn(event("a"), "fast"), in_turn(charged_at("standard", DEBIT), "fast")],
            DEBIT,
            vec![],
        ),
        (vec![in_turn(event("d-1:compaction-1"), "fast")], DEBIT, vec![]),
    ] {
        assert_eq!(outcome(&rows), (total, codes), "{rows:?}");
    }

    let terms = Terms { latency: Some(Latency::Fast), ..Terms::default() };
    let statement = price_with(&config("0.18.0"), &terms, &[fact("a", DEBIT), event("b")]);
    assert_eq!((statement.total.total_micros.0, causes(&statement)), (3 * DEBIT, vec![]));
}

#[test]
fn a_fact_of_a_deployment_that_debits_nothing_has_no_price() {
    let row = with(fact("a", 0), &json!({"estimated_provider_cost_micros": 250_000}));
    let statement = reconcile(std::slice::from_ref(&row));
    assert_eq!(
        (statement.total.total_micros.0, statement.total.recorded_micros),
        (2 * DEBIT, None)
    );
    assert_eq!(causes(&statement), []);

    let env = Env::from_iter([
        ("OPENGENI_CONFIG_RELEASE", "0.18.0"),
        ("OPENGENI_USAGE_LIMITS_MODE", "managed"),
    ]);
    let statement = price_with(&Config::load(&env).unwrap(), &Terms::default(), &[row]);
    assert_eq!(causes(&statement), [("price-differs", 1)]);
}

#[test]
fn an_external_call_is_free_even_if_its_model_is_gone() {
    let external = json!({"billing_path": "external", "model": "old/model", "input_tokens": null, "output_tokens": null});
    assert_eq!(outcome(&[with(fact("a", 0), &external)]), (0, vec![]));
    assert_eq!(outcome(&[with(fact("a", 5), &external)]), (0, vec!["price-differs"]));
}

#[test]
fn a_gateways_call_is_priced_by_its_recorded_bill() {
    // The worker wrote these figures for a bill of $0.0900003.
    let billed = |price| {
        let bill = json!({"model": "kimi-k3", "pricing_source": "gateway_reported", "estimated_provider_cost_micros": 90_001});
        with(fact("a", price), &bill)
    };
    let entry = |price, more| {
        with_in(
            with_in(debit("a", price, price), "metadata", &json!({"model": "kimi-k3"})),
            "metadata",
            &more,
        )
    };
    let routed = entry(112_501, json!({"gatewayProvider": "baseten"}));
    let logged = with_in(event("a"), "payload", &json!({"model": "kimi-k3"}));
    // The ledger alone has no bill, so there is nothing to hold its price against.
    for (rows, compared, codes) in [
        (vec![billed(112_501)], 1, vec![]),
        (vec![routed.clone()], 0, vec!["estimated-cost"]),
        (vec![logged, routed, billed(112_501)], 1, vec![]),
    ] {
        assert_eq!(outcome(&rows), (112_501, codes));
        let statement = reconcile(&rows);
        assert_eq!((statement.total.provider_micros.0, statement.compared), (90_001, compared));
    }
    assert_eq!(outcome(&[billed(100_000)]), (112_502, vec!["price-differs"]));
    // Without the gateway's bill, the worker used the rates.
    assert_eq!(outcome(&[entry(90_000, json!({}))]), (90_000, vec![]));
    assert_eq!(outcome(&[entry(112_501, json!({}))]), (90_000, vec!["price-differs"]));
}

#[test]
fn a_client_may_write_bigint_and_jsonb_as_strings() {
    let as_strings = |row: Value| {
        let text = |value: &Value| {
            if value.is_number() || value.is_object() {
                json!(value.to_string())
            } else {
                value.clone()
            }
        };
        row.as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| (key.clone(), text(value)))
            .collect::<Value>()
    };
    let rows = [fact("a", DEBIT), debit("b", DEBIT, 1), in_turn(event("c"), "standard")];
    assert_eq!(reconcile(&rows.clone().map(as_strings)), reconcile(&rows));
    assert_eq!(outcome(&rows), (3 * DEBIT, vec![]));
}

#[test]
fn a_column_and_the_workers_name_for_it_make_one_group() {
    for field in ["workspaceId", "workspace_id"] {
        let terms = Terms { by: &[field.to_owned()], ..Terms::default() };
        let statement = price_with(&config("0.6.9"), &terms, &[line("a"), debit("b", DEBIT, 1)]);
        assert_eq!((statement.groups.len(), statement.groups.keys()[0][0].as_str()), (1, "w-1"));
    }
}
