use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use crate::{Desk, Run};

#[test]
fn check() {
    let desk = Desk::new();
    desk.write("typo.env", "OPENGENI_WORKSPACE_CAPTURE_ENABLED=0");
    assert_snapshot!(desk.transcript(&[
        "check",
        "check --env-file broken.env",
        "check --env-file typo.env --deny-warnings",
        "check --env-file typo.env --format json",
        "check --env-file absent.env",
    ]));
}

#[test]
fn show_and_explain() {
    assert_snapshot!(Desk::new().transcript(&[
        "show --only-set --env-file sound.env",
        "show --only-set --env-file broken.env",
        "explain openai_api_key",
        "explain OPENGENI_RLS_STRATEGY --format json",
        "explain misspelt-key",
        "explain API_PROT",
    ]));
}

#[test]
fn schema() {
    let desk = Desk::new();
    let schemas = desk.json("schema");
    assert_eq!(schemas.as_object().unwrap().len(), 7);
    let definitions = &schemas["OPENGENI_MODEL_PROVIDERS_JSON"]["definitions"];
    let shapes = json!([{"$ref": "#/definitions/Rates"}, {"$ref": "#/definitions/Schedule"}]);
    assert_eq!(definitions["Pricing"]["oneOf"], shapes);
    let reasoning = &definitions["Reasoning"];
    assert!(reasoning["required"].as_array().unwrap().contains(&json!("defaultEffort")));
    assert!(reasoning["properties"]["defaultEffort"].to_string().contains("null"));
    assert_snapshot!(desk.transcript(&["schema OPENGENI_MODEL_PRICING_JSON"]));
}

#[test]
fn the_template_gives_the_defaults_whether_or_not_it_is_uncommented() {
    let desk = Desk::new();
    let template = desk.run("template").stdout;
    assert_eq!(template.matches("\n#OPENGENI_").count(), 228);
    desk.write("all.env", template.replace("\n#OPENGENI_", "\nOPENGENI_"))
        .write("none.env", template);
    assert_eq!(desk.json("diff none.env all.env")["changes"], json!([]));
    assert_eq!(desk.findings("--env-file all.env"), [""; 0]);
}

#[test]
fn the_process_environment_is_read_only_when_no_file_is_named() {
    let desk = Desk::new();
    let status = |words| Run::of(desk.command(words).env("OPENGENI_API_PORT", "0")).status;
    assert_eq!(
        [status("check"), status("models"), status("check --env-file sound.env")],
        [1, 1, 0]
    );
}

#[test]
fn colour_follows_the_usual_variables() {
    let desk = Desk::new();
    let is_coloured = |variables: &[&str]| {
        Run::of(desk.command("check").envs(variables.iter().map(|name| (name, "1"))))
            .stdout
            .contains('\u{1b}')
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured),
        [false, true, false]
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let desk = Desk::new();
    desk.write("odd.env", "OPENGENI_OPENAI_MODEL=a\u{1b}[2J\u{9b}\u{202e}b");
    for command in
        ["show", "models", "policy resolve", "prices audit api.json", "diff sound.env odd.env"]
    {
        for format in ["text", "json"] {
            let Run { stdout, .. } =
                desk.run(&format!("{command} --env-file odd.env --format {format}"));
            assert!(
                !stdout.is_empty() && !stdout.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
                "{command} {format}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let desk = Desk::new();
    for (words, status) in
        [("completions bash", 0), ("template", 0), ("check --env-file broken.env", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(desk.command(words).stdout(writer).stderr(Stdio::piped()));
        assert_eq!((run.status, run.stderr.as_str()), (status, ""), "{words}");
    }
}

#[test]
fn temporal_ping_names_the_cause_or_the_feature() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let run = Run::of(
        Desk::new()
            .command("temporal ping")
            .env("OPENGENI_TEMPORAL_HOST", format!("127.0.0.1:{port}")),
    );
    let (status, says) = if cfg!(feature = "temporal") {
        (1, "connection refused")
    } else {
        (2, "--features temporal")
    };
    assert!(run.status == status && run.stderr.contains(says), "{}", run.stderr);
}
