use std::fmt::Write;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::Desk;

const PROMPT: &str = "ZQXJ";

#[test]
fn stored_policies_after_a_change() {
    let desk = Desk::new();
    let resolve = |model| desk.run(&format!("policy resolve {model} --env-file sound.env")).stdout;
    let pretty = format!("{:#}\n", json!({"turnExecutionPolicyV1": desk.json("policy resolve")}));
    let rows =
        [resolve("heron"), resolve("north/heron"), pretty, resolve("gpt-5.6-luna"), "7".into()];
    desk.write("turns", rows.concat()).write("none", "\n").write_next_env();
    assert_snapshot!(desk.transcript(&[
        "policy resolve heron --effort high --env-file sound.env",
        "policy verify turns --env-file next.env",
        "policy verify none",
        "policy verify none --format json",
        "policy verify none --allow nothing-checked",
    ]));
}

#[test]
fn policies_of_the_other_release() {
    let desk = Desk::new();
    desk.write("later.env", "OPENGENI_CONFIG_RELEASE=0.18.0");
    desk.write("earlier", desk.run("policy resolve").stdout.repeat(3));
    desk.write("later", desk.run("policy resolve --latency fast --env-file later.env").stdout);
    desk.write("priority", desk.read("later").replace("\"fast\"", "\"priority\""));
    assert_snapshot!(desk.transcript(&[
        "policy resolve --latency fast --env-file later.env",
        "policy resolve --latency priority --env-file later.env",
        "policy resolve --latency fast",
        "policy resolve --effort max",
        "policy verify later --env-file later.env",
        "policy verify later",
        "policy verify earlier --env-file later.env",
        "policy verify priority --env-file later.env",
    ]));
}

#[test]
fn no_policy_passes_under_prices_that_cannot_be_seen() {
    let desk = Desk::empty();
    let from = json!({"secretKeyRef": {"name": "prices", "key": "all"}});
    let container =
        json!({"name": "api", "env": [{"name": "OPENGENI_MODEL_PRICING_JSON", "valueFrom": from}]});
    let pod =
        json!({"kind": "Pod", "metadata": {"name": "api"}, "spec": {"containers": [container]}});
    desk.write("m.yaml", pod.to_string()).write("turns", desk.run("policy resolve").stdout);
    let report = desk.json("policy verify turns --manifest m.yaml");
    assert_eq!(report["ok"], false);
    assert_eq!(report["diagnostics"][0]["code"], "unseen-models");
}

/// A row of `session_turns` for a fast turn on the default model, with `changes` made to it.
fn turn(desk: &Desk, changes: &Value) -> Value {
    let policy = desk.json("policy resolve --latency fast --release 0.18.0");
    let mut row = json!({
        "id": "turn-1", "source": "user", "prompt": PROMPT, "model": "gpt-5.6-sol",
        "reasoning_effort": "low", "latency_mode": "fast", "metadata": {"turnExecutionPolicyV1": policy},
    });
    row.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    row
}

#[test]
fn a_whole_row_is_claimed_as_the_worker_claims_it() {
    let desk = Desk::empty();
    let metadata_as_text = turn(&desk, &json!({}))["metadata"].to_string();
    for (changes, code) in [
        (json!({}), None),
        (json!({"metadata": metadata_as_text}), None),
        (json!({"latency_mode": null}), None),
        (json!({"model": "gpt-5.6-luna"}), Some("turn-mismatch")),
        (json!({"reasoning_effort": "high"}), Some("turn-mismatch")),
        (json!({"latency_mode": "standard"}), Some("turn-mismatch")),
        (json!({"metadata": {}}), None),
        (json!({"metadata": null, "source": "goal"}), None),
        (
            json!({"metadata": {}, "model": "gpt-gone", "latency_mode": "standard"}),
            Some("unknown-model"),
        ),
        (json!({"metadata": {}, "latency_mode": "priority"}), Some("latency-not-runnable")),
        (json!({"metadata": {}, "model": null}), Some("malformed-policy")),
        (json!({"metadata": {"turnExecutionPolicyV1": null}}), Some("malformed-policy")),
        (
            json!({"metadata": {"turnExecutionPolicyV1": {PROMPT: PROMPT}}}),
            Some("malformed-policy"),
        ),
        (json!({"metadata": PROMPT}), Some("malformed-policy")),
        (json!({"reasoning_effort": PROMPT}), Some("malformed-policy")),
        (json!({"reasoning_effort": null}), Some("malformed-policy")),
    ] {
        desk.write("rows", turn(&desk, &changes).to_string());
        let report = desk.json("policy verify rows --release 0.18.0");
        let failure = &report["failures"][0];
        assert_eq!(
            (failure["code"].as_str(), &report["ok"]),
            (code, &json!(code.is_none())),
            "{changes}"
        );
        assert_eq!(failure["id"].as_str(), code.and(Some("turn-1")));
        assert!(!report.to_string().contains(PROMPT), "{report}");
    }
}

#[test]
fn the_earlier_worker_does_not_read_a_speed() {
    let desk = Desk::empty();
    desk.write("rows", turn(&desk, &json!({"metadata": {}})).to_string());
    assert_eq!(desk.run("policy verify rows --release 0.6.9").status, 0);
}

#[test]
fn a_row_without_its_own_metadata_does_not_pass_for_one_without_a_policy() {
    let desk = Desk::empty();
    for export in [
        "id,model,reasoning_effort\nturn-1,gpt-5.6-sol,low\n",
        "model,reasoning_effort,metadata,metadata\ngpt-5.6-sol,low,7,{}\n",
    ] {
        desk.write("rows", export);
        assert_eq!(desk.json("policy verify rows")["failures"][0]["code"], "malformed-policy");
    }
}

#[test]
fn an_export_reads_the_same_in_each_format() {
    let desk = Desk::empty();
    let rows = [
        turn(&desk, &json!({})),
        turn(&desk, &json!({"id": "turn-2", "reasoning_effort": "high"})),
    ];
    let mut csv = "id,prompt,model,reasoning_effort,latency_mode,metadata\r\n".to_owned();
    for row in &rows {
        let metadata = row["metadata"].to_string().replace('"', "\"\"");
        let (id, effort) = (&row["id"], &row["reasoning_effort"]);
        writeln!(csv, "{id},\"{PROMPT},\n{PROMPT}\",gpt-5.6-sol,{effort},fast,\"{metadata}\"")
            .unwrap();
    }
    for export in [format!("{}\n{}\n", rows[0], rows[1]), format!("{:#}", json!(rows)), csv] {
        desk.write("rows", &export);
        let run = desk.run("policy verify rows --release 0.18.0");
        assert!(
            run.stdout.contains("turn turn-2") && run.stdout.contains("1 verified, 1 failed"),
            "{}",
            run.stdout
        );

        desk.write("rows", &export[..export.rfind(PROMPT).unwrap() + PROMPT.len()]);
        let run = desk.run("policy verify rows --release 0.18.0");
        assert_eq!(run.status, 1);
        assert!(!(run.stdout + &run.stderr).contains(PROMPT));
    }
}
