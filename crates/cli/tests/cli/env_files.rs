use serde_json::Value;

use crate::Desk;

/// Cases that read as recorded, and draw a warning too, since bash or Bun reads another value.
const NOT_PORTABLE: [&str; 7] = [
    "export-and-spaces",
    "crlf",
    "byte-order-mark",
    "unquoted-spaces",
    "unquoted-json",
    "escaped-json",
    "escaped-line-breaks",
];

#[test]
fn every_spelling_in_the_fixture_reads_as_recorded() {
    let desk = Desk::new();
    let cases = std::fs::read_to_string("../../fixtures/operator/dotenv.jsonl").unwrap();
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        desk.write("case.env", case["text"].as_str().unwrap());
        let shown = desk.json("show --env-file case.env");
        for (name, value) in case["values"].as_object().into_iter().flatten() {
            assert_eq!(&shown[name]["value"], value, "{case}");
        }

        // A value that a faulty line cut short may draw a warning of its own.
        let report = desk.json("check --env-file case.env");
        let findings = report["diagnostics"].as_array().unwrap().iter();
        let findings = findings.filter(|it| report["ok"] == true || it["severity"] == "error");
        let places: Vec<_> = findings.map(|it| it["location"].as_str().unwrap()).collect();
        let is_unportable = NOT_PORTABLE.iter().any(|name| case["name"] == *name);
        let first = is_unportable.then(|| Value::from(1));
        let line = case.get("warnsAtLine").or(case.get("failsAtLine")).or(first.as_ref());
        assert_eq!(places, Vec::from_iter(line.map(|line| format!("case.env:{line}"))), "{case}");
        let run = desk.run("check --env-file case.env");
        assert_eq!(run.status, i32::from(case.get("failsAtLine").is_some()), "{case}");
        assert!(!run.stdout.contains("hidden"), "{case}");
    }
}

#[test]
fn a_later_file_wins_and_may_refer_to_an_earlier_one() {
    let desk = Desk::new();
    desk.write("a.env", "TEAM=ops\nOPENGENI_SERVICE_NAME=one")
        .write("b.env", "\nOPENGENI_SERVICE_NAME=$TEAM");
    let shown = &desk.json("show --env-file a.env --env-file b.env")["OPENGENI_SERVICE_NAME"];
    assert_eq!((shown["value"].as_str(), shown["source"].as_str()), (Some("ops"), Some("b.env:2")));
    assert_eq!(
        desk.findings("--env-file a.env --env-file b.env"),
        ["env-ambiguous b.env:2", "shadowed b.env:2"]
    );
    assert_eq!(desk.findings("a.env b.env"), ["env-ambiguous b.env:2", "shadowed b.env:2"]);
    assert_eq!(desk.run("check --deny-warnings --allow env-ambiguous a.env b.env").status, 0);
}

#[test]
fn options_count_on_both_sides_of_the_command() {
    let desk = Desk::new();
    desk.write("a.env", "OPENGENI_API_PORT=1\nOPENGENI_OWN=1")
        .write("b.env", "OPENGENI_API_PORT=2");
    let run = desk
        .run("--env-file a.env --allow shadowed check --env-file b.env --allow unknown-variable");
    assert!(run.stdout.contains("no findings"), "{}", run.stdout);
    assert!(desk.run("--env-file a.env check --env-file b.env").stdout.contains("shadowed"));
    assert!(desk.run("explain -- --env-file").stderr.contains("neither a variable"));
}

#[test]
fn an_input_is_never_dropped_in_silence() {
    let desk = Desk::new();
    desk.write("wide.env", b"\xff\xfeA\0=\x001\0");
    for (words, cause) in [
        ("policy verify --env-file -", "only one input can be `-`"),
        ("check --workload api", "needs a manifest"),
        ("check --env-file wide.env", "line 1 is not UTF-8"),
        ("check --env-file chart.yaml", "read it with --manifest"),
        ("show --manifest -", "have no workloads"),
    ] {
        let run = desk.run(words);
        assert!(run.status == 2 && run.stderr.contains(cause), "{words}: {}", run.stderr);
    }
}

#[test]
#[cfg(unix)]
fn an_endless_file_is_refused() {
    let desk = Desk::new();
    for words in
        ["check --env-file", "check --manifest", "cost --usage", "policy verify", "prices audit"]
    {
        let run = desk.run(&format!("{words} /dev/zero"));
        assert!(run.status == 2 && run.stderr.contains("larger than"), "{words}: {}", run.stderr);
    }
}

#[test]
fn a_swallowed_assignment_is_reported_and_not_shown() {
    let desk = Desk::new();
    desk.write("a.env", "export OPENGENI_SERVICE_NAME=api OPENGENI_ACCESS_KEY=hunter2");
    assert_eq!(desk.findings("--env-file a.env"), ["swallowed-assignment a.env:1"]);
    assert!(!desk.run("show --env-file a.env").stdout.contains("hunter2"));
}
