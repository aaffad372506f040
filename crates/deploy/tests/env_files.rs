//! Env files, held against the programs that really read them.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Output};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use opengeni_deploy::EnvSyntax::{self, Literal, Shell};
use opengeni_deploy::{Deployment, Input, InputError, Inputs, Source};
use proptest::prelude::*;
use serde_json::Value;

fn try_load(syntax: EnvSyntax, text: &str) -> Result<Deployment, InputError> {
    let mut inputs = Inputs::of([Input::EnvFile(Source::new(".env", text))]);
    inputs.env_syntax = Some(syntax);
    Deployment::load(&inputs)
}

fn load(syntax: EnvSyntax, text: &str) -> Deployment {
    try_load(syntax, text).unwrap()
}

/// Each finding as `line code`.
fn findings(syntax: EnvSyntax, text: &str) -> Vec<String> {
    let deployment = load(syntax, text);
    let findings = deployment.findings().sorted().into_iter();
    findings
        .map(|it| {
            format!(
                "{} {}",
                it.location().map_or(0, |place| place.line),
                it.diagnostic().code().name
            )
        })
        .collect()
}

fn values(deployment: &Deployment) -> BTreeMap<String, String> {
    deployment.first().env().iter().map(|(name, value)| (name.into(), value.into())).collect()
}

/// Runs a program in a folder whose `.env` holds `text`.
fn run_beside(text: &str, command: &mut Command) -> Output {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".env"), text).unwrap();
    command.current_dir(folder.path()).output().unwrap()
}

#[test]
fn spellings_that_bash_and_bun_agree_on_are_silent() {
    for (text, expected) in [
        ("A=", ""),
        ("A= # nothing", ""),
        ("  export\tA=b=c # why", "b=c"),
        ("A=\\$B", "$B"),
        ("A=\"\\$B \\d\"", "$B \\d"),
        ("A='a\\n \"b\"\nc$'", "a\\n \"b\"\nc$"),
        ("A=${B:-else}", "else"),
        ("B=b\nA=$B/${B}x", "b/bx"),
        ("A=1\nA=1", "1"),
        ("A=https://h/{workspaceId}?a=%20", "https://h/{workspaceId}?a=%20"),
        ("A=Zoë$", "Zoë$"),
    ] {
        assert_eq!(values(&load(Shell, text))["A"], expected, "{text:?}");
        assert_eq!(findings(Shell, text), [""; 0], "{text:?}");
    }
}

#[test]
fn any_other_spelling_reads_as_meant_and_draws_one_warning() {
    for (text, expected) in [
        ("\u{feff}A=b\nB=c", "b"),
        ("A=\"one\r\ntwo\"\r\nB=c\r\n", "one\ntwo"),
        ("B=1\rA=2\r", "2"),
        ("A = b", "b"),
        ("A= b", "b"),
        ("A=it's", "it's"),
        ("A=a&b", "a&b"),
        ("A=~/b", "~/b"),
        ("A=C:\\new", "C:\\new"),
        ("A=\"b\"#why", "b"),
        ("A=\"b\\$\"", "b$"),
        ("A='b\\'", "b\\"),
        ("A='$1'", "$1"),
        ("A=pa$$", "pa$$"),
        ("A=\"`date`\"", "`date`"),
        ("A=voilà", "voilà"),
        ("export A={b,c}", "{b,c}"),
        ("A=${A:-b}", "b"),
        ("UID=1000\nA=b", "b"),
    ] {
        assert_eq!(values(&load(Shell, text))["A"], expected, "{text:?}");
        assert_eq!(findings(Shell, text), ["1 env-ambiguous"], "{text:?}");
    }
}

#[test]
fn one_fault_gives_one_finding() {
    for (text, expected) in [
        ("X='1\n2'\nA=$B\nB=1", "3 env-unset-reference"),
        ("B=\nA=${B:-else}", "2 env-ambiguous"),
        ("A=${B:-else}\nB=1", "2 env-ambiguous"),
        ("\nA: 1", "2 env-syntax"),
        ("A='it's'", "1 env-syntax"),
        ("A=\"open\nB=\"next\"", "1 env-syntax"),
        ("A=first\nsecond line\nthird line", "2 env-syntax"),
        ("OPENGENI_MCP_SERVERS='[\n{}\n]\nA=1", "1 env-syntax"),
        ("OPENGENI_AUTH_REQUIRED=true\nOPENGENI_ACCESS_KEY=\"key", "2 env-syntax"),
        ("OPENGENI_SERVICE_NAME=a OPENGENI_API_PORT=1", "1 swallowed-assignment"),
        ("OTHER=aOPENGENI_AUTH_REQUIRED=true", "1 swallowed-assignment"),
        ("# the endOPENGENI_AUTH_REQUIRED=true", "1 swallowed-assignment"),
        ("A=1 # why.OPENGENI_AUTH_REQUIRED=true", "1 swallowed-assignment"),
        ("A='1'OPENGENI_AUTH_REQUIRED=true", "1 env-syntax"),
    ] {
        assert_eq!(findings(Shell, text), [expected], "{text:?}");
    }
}

#[test]
fn a_variable_that_a_reference_uses_is_not_called_unknown() {
    assert_eq!(findings(Shell, "OPENGENI_TEAM=a\nOPENGENI_SERVICE_NAME=$OPENGENI_TEAM"), [""; 0]);
}

#[test]
fn a_secret_is_followed_through_references() {
    let deployment = load(Shell, "KEY=k\nA=$KEY\nB=x$A\nC=y");
    assert!(deployment.first().is_masked("B") && !deployment.first().is_masked("C"));
}

#[test]
fn limits_hold() {
    let doubling = format!("A=12345678\n{}", "A=$A$A\n".repeat(60));
    assert_eq!(findings(Shell, &doubling)[0], "23 too-large");

    let deployment = load(Shell, &format!("{}oops", "A=a#b\n".repeat(1_050)));
    assert_eq!(deployment.findings().omitted(), 50);
    assert!(deployment.findings().has_errors());

    let many: Vec<_> = (0..=100_000).map(|number| format!("A{number}=")).collect();
    let error = try_load(Literal, &many.join("\n")).unwrap_err();
    assert!(error.to_string().contains("100,000 variables"));
}

#[test]
fn the_literal_syntax_keeps_all_that_follows_the_sign() {
    let text = "\u{feff} \tA= 'b' $c\\n \r\n  # why\n";
    assert_eq!(values(&load(Literal, text))["A"], " 'b' $c\\n ");
    assert_eq!(findings(Literal, text), [""; 0]);
    for (text, expected) in [
        ("export A=1", "1 env-syntax"),
        ("A =1", "1 env-syntax"),
        ("1A=1", "1 env-syntax"),
        ("A=1\nA=1", "2 env-syntax"),
        ("A=1\rB=2", "1 env-syntax"),
        ("A_B", "1 env-ambiguous"),
        ("A=1 # why", "1 env-ambiguous"),
        ("A=1\nB=${A}", "2 env-ambiguous"),
        (&format!("A={}", "a".repeat(65_534)), "1 too-large"),
    ] {
        assert_eq!(findings(Literal, text), [expected], "{text:.20}");
    }
}

#[test]
fn a_literal_file_is_never_advised_to_add_quotes() {
    for (text, advice) in [
        ("OPENGENI_API_PORT=\"80\"", "remove the quotes"),
        ("OPENGENI_MCP_SERVERS='[]'", "remove the quotes"),
        ("OPENGENI_MCP_SERVERS=[,]", "put no quotes around it"),
    ] {
        let deployment = load(Literal, text);
        let hint = deployment.findings().sorted()[0].diagnostic().hint();
        assert!(hint.contains(advice), "{text}: {hint}");
    }
}

fn lines() -> impl Strategy<Value = Vec<String>> {
    let pieces = fs::read_to_string("../../fixtures/operator/env-pieces.json").unwrap();
    let pieces: BTreeMap<String, Vec<String>> = serde_json::from_str(&pieces).unwrap();
    let piece = |kind: &str| prop::sample::select(pieces[kind].clone());
    let body = prop::collection::vec(piece("body"), 0..5);
    let line = (piece("leads"), piece("names"), piece("quotes"), body, piece("ends")).prop_map(
        |(lead, name, quote, body, end)| {
            format!("{lead}{name}={quote}{}{quote}{end}\n", body.concat())
        },
    );
    prop::collection::vec(line, 0..16)
}

/// A file of those lines that draw no finding.
fn silent_file(syntax: EnvSyntax, lines: &[String]) -> String {
    lines.iter().fold(String::new(), |file, line| {
        let longer = format!("{file}{line}");
        if try_load(syntax, &longer).is_ok_and(|it| it.findings().is_empty()) {
            longer
        } else {
            file
        }
    })
}

proptest! {
    #[test]
    #[cfg(unix)]
    fn bash_reads_a_silent_file_as_it_was_checked(lines in lines()) {
        let file = silent_file(Shell, &lines);
        let ours = values(&load(Shell, &file));
        let script = r#"set -ae; PATH=; . ./.env; for name; do printf '%s\0' "${!name-unset}"; done"#;
        let mut bash = Command::new("bash");
        bash.env_clear().env("HOME", "/home").args(["--norc", "-c", script, "bash"]).args(ours.keys());
        let output = run_beside(&file, &mut bash);
        prop_assert!(output.status.success() && output.stderr.is_empty(), "{:?}", file);
        let theirs = String::from_utf8(output.stdout).unwrap();
        prop_assert!(theirs.split_terminator('\0').eq(ours.values()), "{:?} gives {:?}", file, theirs);
    }

    #[test]
    #[ignore = "needs kubectl"]
    fn kubectl_makes_the_secret_that_was_checked(lines in lines()) {
        let file = silent_file(Literal, &lines);
        let words = "create secret generic s --from-env-file .env --dry-run=client -o json";
        let output = run_beside(&file, Command::new("kubectl").args(words.split(' ')));
        prop_assert!(output.status.success(), "{:?}", file);
        let secret: Value = serde_json::from_slice(&output.stdout).unwrap();
        let decode = |it: &Value| String::from_utf8(STANDARD.decode(it.as_str().unwrap()).unwrap()).unwrap();
        let data = secret["data"].as_object().into_iter().flatten();
        let theirs: BTreeMap<_, _> = data.map(|(name, value)| (name.clone(), decode(value))).collect();
        prop_assert_eq!(theirs, values(&load(Literal, &file)));
    }

    #[test]
    fn findings_stand_on_a_line_of_the_file(text in r#"([AB=$#"'`\\{}:\n é-]|export){0,40}"#) {
        let lines = 1..=text.split('\n').count();
        for deployment in [load(Shell, &text), load(Literal, &text)] {
            let findings = deployment.findings().sorted();
            prop_assert!(findings.iter().all(|it| lines.contains(&it.location().unwrap().line)));
        }
    }
}

#[test]
fn a_finding_says_where_the_fix_lies() {
    let only = |text| load(Shell, text).findings().sorted()[0].diagnostic().clone();
    let twice = only("\nOPENGENI_API_PORT=1\n\nOPENGENI_API_PORT=2\n").message();
    assert_eq!(twice, "OPENGENI_API_PORT replaces the value that line 2 gives it");
    for later in ["OPENGENI_OPENAI_REASONING_EFFORT=max", "OPENGENI_ANALYTICS_ENABLED=false"] {
        assert!(
            only(later).hint().contains("=0.18.0 or pass --release 0.18.0"),
            "{:?}",
            only(later)
        );
    }
}
