//! Spellings beyond those in `fixtures/operator/dotenv.jsonl`, which the command's tests run.

use opengeni_deploy::env_file::{EnvFile, EnvFiles};
use proptest::prelude::*;

fn read(text: &str) -> EnvFile {
    EnvFiles::new(|name| name == "KEY").read(text)
}

fn findings(file: &EnvFile) -> Vec<(usize, &'static str)> {
    file.findings.iter().map(|(line, finding)| (*line, finding.code().name)).collect()
}

#[test]
fn spellings_that_every_loader_agrees_on_are_silent() {
    for (text, expected) in [
        ("A=", ""),
        ("A= # nothing", ""),
        ("A=b=c", "b=c"),
        ("A=it's", "it's"),
        ("A=\\$B", "$B"),
        ("A=\"\\$B\"#why", "$B"),
        ("A=C:\\new", "C:\\new"),
        ("A='a\\n'", "a\\n"),
        ("A=\"one\r\ntwo\"\r\n", "one\ntwo"),
        ("B=1\rA=2\r", "2"),
        ("A=${B:-else}", "else"),
        ("B=\nA=${B:-else}$B", "else"),
        ("A=1\nA=1", "1"),
        ("export\tA\u{a0}=\u{a0}b", "b"),
        ("A=b$", "b$"),
    ] {
        let file = read(text);
        assert_eq!(file.variables["A"].value.expose(), expected, "{text:?}");
        assert_eq!(findings(&file), [], "{text:?}");
    }
}

#[test]
fn doubtful_lines_are_reported_where_they_start() {
    for (text, expected) in [
        ("X='1\n2'\nA=$B\nB=1", (3, "env-unset-reference")),
        ("A=pa$$", (1, "env-ambiguous")),
        ("A=$(date)", (1, "env-ambiguous")),
        ("A='$1'", (1, "env-ambiguous")),
        ("A=`date`", (1, "env-ambiguous")),
        ("\nA: 1", (2, "env-syntax")),
        ("A", (1, "env-syntax")),
        ("A='it's'", (1, "env-syntax")),
        ("A=\"open\nB=\"next\"", (1, "env-syntax")),
    ] {
        assert_eq!(findings(&read(text)), [expected], "{text:?}");
    }
}

#[test]
fn a_secret_is_followed_through_references_and_files() {
    let mut files = EnvFiles::new(|name| name == "KEY");
    files.read("KEY=k\nA=$KEY");
    let file = files.read("B=x$A\nC=y");
    assert!(file.variables["B"].embeds_secret && !file.variables["C"].embeds_secret);
}

#[test]
fn doubling_references_hit_the_limit() {
    let file = read(&format!("A=12345678\n{}", "A=$A$A\n".repeat(60)));
    assert_eq!(findings(&file).last(), Some(&(23, "too-large")));
}

#[test]
fn findings_past_the_cap_are_counted_and_warnings_hide_no_error() {
    let file = read(&format!("{}oops", "A=a#b\n".repeat(150)));
    assert_eq!((file.findings.len(), file.omitted), (101, 50));
    assert_eq!(findings(&file).last(), Some(&(151, "env-syntax")));
}

proptest! {
    #[test]
    fn findings_stand_on_a_line_of_the_file(text in r#"([AB=$#"'`\\{}:\n é-]|export){0,40}"#) {
        let lines = text.split('\n').count();
        prop_assert!(read(&text).findings.iter().all(|(line, _)| (1..=lines).contains(line)));
    }

    #[test]
    fn any_value_survives_double_quotes(value in any::<String>()) {
        let escaped = value.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$").replace('\r', "\\r");
        let file = read(&format!("A=\"{escaped}\""));
        prop_assert_eq!(file.variables["A"].value.expose(), &value);
    }
}
