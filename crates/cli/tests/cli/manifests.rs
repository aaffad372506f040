use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::Desk;

/// A desk with `m.yaml`: `stores`, and an API pod whose container has the keys in `container`.
fn with_pod(stores: &str, container: &str) -> Desk {
    let desk = Desk::new();
    let pod = format!(
        "kind: Pod\nmetadata: {{name: opengeni-api}}\nspec: {{containers: [{{name: api, image: opengeni,\n  {container}}}]}}\n"
    );
    desk.write("m.yaml", format!("{pod}---\n{stores}"));
    desk
}

fn value(desk: &Desk, inputs: &str, variable: &str) -> Value {
    desk.json(&format!("show {inputs}"))[format!("OPENGENI_{variable}")]["value"].take()
}

#[test]
fn a_chart_with_and_without_its_secret() {
    let desk = Desk::new();
    desk.write(
        "next.yaml",
        desk.read("chart.yaml").replace("SANDBOX_BACKEND: none", "OPENAI_REASONING_EFFORT: high"),
    );
    assert_snapshot!(desk.transcript(&[
        "check --manifest - --deny-warnings < chart.yaml",
        "check --manifest chart.yaml --env-file runtime.env",
        "show --only-set --manifest chart.yaml --workload agents-worker",
        "check --manifest chart.yaml --workload agents",
        "diff chart.yaml next.yaml",
    ]));
}

#[test]
fn values_resolve_in_the_kubelets_order() {
    let stores = "kind: List\nitems:\n\
        - {kind: ConfigMap, metadata: {name: a}, data: {SERVICE_NAME: first, API_HOST: first, SERVER_VERSION: $(OPENGENI_API_HOST)}}\n\
        - {kind: ConfigMap, metadata: {name: b}, data: {OPENGENI_API_HOST: second}}";
    let container = "envFrom: [{prefix: OPENGENI_, configMapRef: {name: a}}, {configMapRef: {name: b}}], env: [\
        {name: OPENGENI_SERVICE_NAME, value: '$(OPENGENI_API_HOST) $$(OPENGENI_API_HOST) $(LATER) $5'}, {name: LATER, value: x}]";
    let desk = with_pod(stores, container);
    assert_eq!(
        value(&desk, "--manifest m.yaml", "SERVICE_NAME"),
        "second $(OPENGENI_API_HOST) $(LATER) $5"
    );
    assert_eq!(value(&desk, "--manifest m.yaml", "SERVER_VERSION"), "$(OPENGENI_API_HOST)");
    assert_eq!(
        desk.findings("--manifest m.yaml"),
        [
            "unresolved-reference m.yaml:8",
            "unresolved-reference m.yaml:4",
            "shadowed m.yaml:9",
            "shadowed m.yaml:4"
        ]
    );
}

#[test]
fn what_kubernetes_would_refuse_is_reported() {
    let stores = "kind: Secret\nmetadata: {name: s}\ndata:\n  BAD: '%'";
    let from = |name, key| {
        format!("{{name: {name}, valueFrom: {{secretKeyRef: {{name: s, key: {key}}}}}}}")
    };
    let variables = [
        from("A", "BAD"),
        from("B", "absent"),
        from("C", "absent, optional: true"),
        "{name: D, value: 8000}".into(),
    ];
    let desk = with_pod(stores, &format!("env: [{}]", variables.join(", ")));
    assert_eq!(
        desk.findings("--manifest m.yaml"),
        ["broken-reference m.yaml:9", "broken-reference m.yaml:4", "invalid-manifest m.yaml:4"]
    );
}

#[test]
fn an_unseen_secret_excuses_only_what_it_could_supply() {
    let registry = json!([{"id": "north", "baseUrl": "https://north.example", "apiKeyEnv": "NORTH_API_KEY", "models": [{"id": "m"}]}]);
    let variables = format!(
        "{{name: OPENGENI_MODEL_PROVIDERS_JSON, value: '{registry}'}}, {{name: OPENGENI_API_PORT, value: none}}"
    );
    let report =
        with_pod("", &format!("envFrom: [{{secretRef: {{name: s}}}}], env: [{variables}]"))
            .json("check --manifest m.yaml");
    let brief: Vec<_> = report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["severity"], it["variables"]]))
        .collect();
    assert_eq!(
        brief,
        [
            json!(["error", ["OPENGENI_API_PORT"]]),
            json!(["note", []]),
            json!(["note", ["NORTH_API_KEY"]])
        ]
    );
}

#[test]
fn a_worker_that_would_fail_the_apis_turns_is_reported() {
    let worker = "kind: Pod\nmetadata: {name: w}\nspec: {containers: [{name: worker, env: [{name: OPENGENI_WEB_SEARCH_ENABLED, value: '0'}]}]}";
    assert_eq!(
        with_pod(worker, "env: []").findings("--manifest m.yaml"),
        ["workloads-disagree m.yaml:8"]
    );
}

#[test]
fn bombs_and_broken_yaml_are_refused_without_quoting_them() {
    let aliases =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]", level - 1));
    let aliases = format!("a0: &a0 hunter2\n{}", aliases.collect::<Vec<_>>().join("\n"));
    let doubling = format!(
        "{}{}",
        ", {name: A, value: $(A)$(A)}".repeat(20),
        ", {name: B, value: $(A)}".repeat(9)
    );
    let doubling = format!("env: [{{name: A, value: hunter2}}{doubling}]");
    for (desk, cause) in [
        (with_pod(&aliases, "env: []"), "past the limits"),
        (with_pod("a: \"hunter2 limit", "env: []"), "not valid YAML"),
        (with_pod("a:\n\tb: hunter2", "env: []"), "tab"),
        (with_pod("", &doubling), "more than 64 MiB"),
    ] {
        let run = desk.run("check --manifest m.yaml");
        assert!(
            run.status == 2 && run.stderr.contains(cause) && !run.stderr.contains("hunter2"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn variables_that_are_not_entries_are_refused() {
    for env in [
        "{A: b}",
        "[{name: A, vaule: b}]",
        "[{value: b}]",
        "[{name: A, value: b, valueFrom: {fieldRef: {}}}]",
    ] {
        assert_eq!(
            with_pod("", &format!("env: {env}")).findings("--manifest m.yaml"),
            ["invalid-manifest m.yaml:4"],
            "{env}"
        );
    }
}

#[test]
fn a_stand_in_reaches_only_the_workloads_that_take_the_secret() {
    let worker = "kind: Pod\nmetadata: {name: w}\nspec: {containers: [{name: worker, env: [{name: OPENGENI_AUTH_REQUIRED, value: '1'}]}]}";
    let desk = with_pod(worker, "envFrom: [{secretRef: {name: s}}]");
    assert_eq!(
        desk.findings("--manifest m.yaml --env-file runtime.env"),
        ["missing-variable m.yaml:8"]
    );
}

#[test]
fn any_key_of_a_secret_stays_hidden_in_what_is_built_from_it() {
    let container = "envFrom: [{secretRef: {name: s}}], env: [{name: OPENGENI_OPENAI_BASE_URL, value: 'https://h.example/$(pw)'}]";
    let desk = with_pod("kind: Secret\nmetadata: {name: s}\nstringData: {pw: hunter2}", container);
    assert_eq!(value(&desk, "--manifest m.yaml", "OPENAI_BASE_URL"), "<redacted>");
    assert!(
        desk.run("models gpt-5.6-sol --manifest m.yaml")
            .stdout
            .contains("base URL           <redacted>")
    );
}

#[test]
fn a_diff_does_not_guess_at_a_registry_that_it_cannot_see() {
    let desk = with_pod(
        "",
        "env: [{name: OPENGENI_MODEL_PROVIDERS_JSON, valueFrom: {secretKeyRef: {name: v1, key: k}}}]",
    );
    desk.write("n.yaml", desk.read("m.yaml").replace("v1", "v2"));
    let diff = desk.json("diff m.yaml n.yaml");
    assert_eq!(
        diff["changes"],
        json!([{"variable": "OPENGENI_MODEL_PROVIDERS_JSON", "change": "changed"}])
    );
    assert_eq!(diff["unknown"], json!(["OPENGENI_MODEL_PROVIDERS_JSON"]));
    assert!(!desk.run("diff m.yaml n.yaml").stdout.contains("still verifies"));
}

#[test]
fn workloads_of_one_name_are_told_apart_by_namespace() {
    let other = "kind: Pod\nmetadata: {name: opengeni-api, namespace: prod}\nspec: {containers: [{name: api, env: [{name: OPENGENI_WEB_SEARCH_ENABLED, value: '0'}]}]}";
    let desk = with_pod(other, "env: []");
    assert_eq!(desk.findings("--manifest m.yaml"), [""; 0]);
    assert_eq!(desk.run("diff m.yaml m.yaml").status, 0);
    assert_eq!(
        value(&desk, "--manifest m.yaml --workload prod/opengeni-api", "WEB_SEARCH_ENABLED"),
        false
    );
}
