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
            [&answer["passed"], &answer["skipped"], &answer["totalMicros"]],
            [600, 400, 200 * 322_750]
        );
    }
}
