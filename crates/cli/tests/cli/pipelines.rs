//! The command in a pull request, and under a chosen release.

use insta::assert_snapshot;

use crate::{Desk, Run};

#[test]
fn check_takes_files_and_folders_of_either_kind() {
    let desk = Desk::new();
    for (index, document) in desk.read("chart.yaml").split("---\n").enumerate() {
        desk.write(&format!("out/chart/{index}.yml"), document);
    }
    desk.write("out/NOTES.txt", "{").write("out/.hidden/a.yaml", "{").write("bare/a.txt", "");
    let codes = |inputs| -> Vec<_> {
        desk.findings(inputs).iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect()
    };
    for inputs in
        ["chart.yaml runtime.env", "out runtime.env", "--manifest out --env-file runtime.env"]
    {
        assert_eq!(codes(inputs), ["shadowed-secret", "unknown-value"], "{inputs}");
    }
    assert_eq!(desk.run("check bare").status, 2);
}

#[test]
fn annotations_escape_what_the_runner_would_act_on() {
    let desk = Desk::new();
    desk.write("a,b:100%.env", "OPENGENI_API_PORT=http\nOPENGENI_OWN=1");
    assert_snapshot!(desk.transcript(&[
        "check --format github ./a,b:100%.env",
        "show --format github",
        "check --format csv",
    ]));
}

#[test]
fn what_is_declared_follows_the_release() {
    let desk = Desk::new();
    let template = desk.run("template --release 0.18.0").stdout;
    assert_eq!(template.matches("\n#OPENGENI_").count(), 334);
    desk.write("new.env", template);
    assert_eq!(desk.json("show --env-file new.env").as_object().unwrap().len(), 334);
    assert_eq!(desk.json("schema --env-file new.env").as_object().unwrap().len(), 8);
    assert_eq!(desk.json("explain MODAL_TIMEOUT_SECONDS --env-file new.env")["release"], "0.18.0");
    assert!(desk.run("explain MCP_INTERNAL_URL").stdout.contains("0.6.9 is in use"));

    let run = Run::of(desk.command("template").env("OPENGENI_CONFIG_RELEASE", "1"));
    assert!(run.status == 1 && run.stderr.contains("0.18.0"), "{}", run.stderr);
}

#[test]
fn output_fits_80_columns() {
    let desk = Desk::new();
    for words in [
        "check broken.env",
        "check chart.yaml",
        "show --only-set --env-file sound.env",
        "show --only-set --manifest chart.yaml",
        "explain misspelt-key",
        "explain MODEL_PROVIDERS_JSON",
        "explain SANDBOX_BACKEND",
    ] {
        let stdout = desk.run(words).stdout;
        assert_eq!(stdout.lines().find(|line| line.chars().count() > 80), None, "{words}");
    }
}

#[test]
fn the_process_may_name_the_release_of_files_that_do_not() {
    let desk = Desk::empty();
    desk.write("max.env", "OPENGENI_OPENAI_REASONING_EFFORT=max\n").write("plain.env", "\n");
    desk.write("earlier.env", "OPENGENI_CONFIG_RELEASE=0.6.9\n");
    desk.write("later.env", "OPENGENI_CONFIG_RELEASE=0.18.0\n");
    let variables = [("OPENGENI_CONFIG_RELEASE", "0.18.0"), ("OPENGENI_API_PORT", "unread")];
    for (words, status) in [
        ("check max.env", 0),
        ("check max.env earlier.env", 1),
        ("check max.env --release 0.6.9", 1),
        ("diff max.env max.env", 0),
        ("diff plain.env later.env", 1),
    ] {
        assert_eq!(crate::Run::of(desk.command(words).envs(variables)).status, status, "{words}");
    }
}
