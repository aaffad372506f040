use insta::assert_snapshot;
use serde_json::json;

use crate::Desk;

#[test]
fn stored_policies_after_a_change() {
    let desk = Desk::new();
    let resolve = |model| desk.run(&format!("policy resolve {model} --env-file sound.env")).stdout;
    let pretty = format!("{:#}\n", json!({"turnExecutionPolicyV1": desk.json("policy resolve")}));
    let rows =
        [resolve("heron"), resolve("north/heron"), pretty, resolve("gpt-5.6-luna"), "[]".into()];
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
