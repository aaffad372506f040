use insta::assert_snapshot;

use crate::Desk;

#[test]
fn one_call() {
    let desk = Desk::new();
    desk.write("new.env", "OPENGENI_CONFIG_RELEASE=0.18.0\n");
    assert_snapshot!(desk.transcript(&[
        "cost heron --input 250000 --cached 50000 --output 1000 --env-file sound.env",
        "cost gpt-5.6-sol --input 300000 --output 1000 --format json",
        "cost gpt-5.6-sol --input 300000 --output 1000 --format csv",
        "cost gpt-5.6-sol --input 1 --cached 2",
        "cost gpt-5.6-sol --input 1000 --latency fast",
        "cost gpt-5.6-sol --input 1000 --latency fast --env-file new.env",
        "cost gpt-5.6-sol --input 1000 --latency priority --env-file new.env",
        "cost workspace-gateway/kimi-k3 --input 1000 --env-file new.env",
    ]));
}

#[test]
fn a_log_with_faults() {
    assert_snapshot!(Desk::new().transcript(&[
        "cost --usage usage.jsonl --env-file sound.env",
        "cost heron --usage - --env-file sound.env --format json < usage.jsonl",
    ]));
}

#[test]
fn the_workers_log() {
    assert_snapshot!(Desk::new().transcript(&[
        "cost --usage worker.log",
        "cost --usage worker.log --by workspaceId --by day",
        "cost --usage worker.log --by month --by model --format csv",
        "cost --usage worker.log --by workspaceId --format json",
        "cost --usage worker.log --by team --format csv",
    ]));
}

#[test]
fn a_log_without_calls_passes_only_if_that_is_allowed() {
    let desk = Desk::empty();
    desk.write("quiet.log", "{\"message\": \"worker started\"}\n");
    assert_eq!(desk.json("cost --usage quiet.log")["failures"][0]["code"], "nothing-checked");
    assert_eq!(desk.run("cost --usage quiet.log").status, 1);
    assert_eq!(desk.run("cost --usage quiet.log --allow nothing-checked").status, 0);
}

#[test]
fn a_log_reads_alike_however_it_was_saved() {
    let desk = Desk::new();
    // It is longer than the reader's buffer, so some rows lie across its end.
    let log = desk.read("worker.log").repeat(200);
    let pretty = |line: &str| {
        serde_json::from_str(line)
            .map_or(line.to_owned(), |row: serde_json::Value| format!("{row:#}"))
    };
    for saved in [
        log.clone(),
        format!("\u{feff}{}", log.trim_end().replace('\n', "\r\n\r\n")),
        log.lines().map(pretty).collect::<Vec<_>>().join("\n"),
    ] {
        let answer = desk.write("saved.log", saved).json("cost --usage saved.log");
        assert_eq!(
            [&answer["passed"], &answer["duplicates"], &answer["skipped"], &answer["totalMicros"]],
            [3, 597, 400, 322_750]
        );
    }
}

#[test]
fn an_estimate_passes_only_if_that_is_allowed() {
    let desk = Desk::empty();
    desk.write("a.env", "OPENGENI_CONFIG_RELEASE=0.18.0\nOPENGENI_VERCEL_AI_GATEWAY_API_KEY=k\n");
    desk.write("log", r#"{"model": "kimi-k3", "inputTokens": 1000, "outputTokens": 10}"#);
    let command = "cost --usage log --env-file a.env";
    assert_eq!(desk.json(command)["failures"][0]["code"], "estimated-cost");
    assert_eq!(desk.run(command).status, 1);
    assert_eq!(desk.run(&format!("{command} --allow estimated-cost")).status, 0);
}

#[test]
fn a_log_with_carriage_returns_alone_is_told_so() {
    let desk = Desk::empty();
    desk.write(
        "log",
        "{\"model\": \"gpt-5.6-sol\", \"inputTokens\": 1, \"outputTokens\": 1}\r".repeat(2),
    );
    let run = desk.run("cost --usage log");
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("end each line with a line feed"), "{}", run.stdout);
}

#[test]
fn nothing_is_priced_at_a_default_that_an_unseen_secret_replaces() {
    let desk = Desk::new();
    desk.write(
        "m.yaml",
        "{kind: Pod, metadata: {name: api}, spec: {containers: [{name: api, env: [
          {name: OPENGENI_MODEL_PRICING_JSON, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]}}",
    );
    desk.write("s.env", "k={}\n");
    for command in [
        "cost --usage worker.log",
        "cost gpt-5.6-sol --input 1",
        "policy resolve",
        "prices audit api.json --allow nothing-checked",
    ] {
        let run = desk.run(&format!("{command} --manifest m.yaml"));
        assert_eq!((run.status, run.stdout.as_str()), (1, ""), "{command}");
        assert!(run.stderr.contains("comes from Secret `s`"), "{}", run.stderr);
        let seen = desk.run(&format!("{command} --manifest m.yaml --env-file s.env"));
        assert_ne!(seen.stdout, "", "{command}");
    }
}
