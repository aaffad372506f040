use insta::assert_snapshot;
use serde_json::json;

use crate::Desk;

impl Desk {
    /// `next.env`: `sound.env` with another price, alias, model list and keys.
    pub(crate) fn write_next_env(&self) -> &Self {
        let edits = [
            ("9000000", "9500000"),
            ("\"heron\"", "\"wader\""),
            ("=gpt-5.6-luna", "=gpt-5"),
            ("real-key", "rotated-key"),
        ];
        let sound = self.read("sound.env");
        self.write("next.env", edits.iter().fold(sound, |text, (old, new)| text.replace(old, new)))
    }
}

#[test]
fn two_env_files() {
    let desk = Desk::new();
    desk.write_next_env().write("spaced.env", desk.read("sound.env").replace(", ", ",\n"));
    assert_snapshot!(desk.transcript(&[
        "diff sound.env next.env",
        "diff sound.env next.env --format json",
        "diff sound.env next.env --accept gpt-5.6-luna --accept north/crane",
        "diff sound.env spaced.env",
        "diff sound.env chart.yaml",
    ]));
}

#[test]
fn an_upgrade() {
    let desk = Desk::new();
    let words = "diff sound.env sound.env --old-release 0.6.9 --new-release 0.18.0";
    assert_eq!(desk.run(words).stdout.lines().find(|line| line.len() > 80), None);
    assert_snapshot!(desk.transcript(&[words]));
}

#[test]
fn a_renamed_secret_with_and_without_its_values() {
    let desk = Desk::new();
    desk.write("next.yaml", desk.read("chart.yaml").replace("runtime", "runtime-2"));
    desk.write(
        "old.env",
        "OPENGENI_ACCESS_KEY=a\nOPENGENI_ENVIRONMENTS_ENCRYPTION_KEY=".to_owned() + &"A".repeat(43),
    );
    desk.write("new.env", desk.read("old.env").replace("AAAA", "QQQQ"));
    assert_snapshot!(desk.transcript(&[
        "diff chart.yaml chart.yaml",
        "diff chart.yaml next.yaml",
        "diff chart.yaml next.yaml --env-file old.env",
        "diff chart.yaml next.yaml --old-env-file old.env --new-env-file new.env",
    ]));
}

#[test]
fn the_errors_of_the_new_side_are_listed() {
    let diff = Desk::new().json("diff sound.env broken.env");
    assert_eq!((&diff["ok"], &diff["verdict"]), (&json!(false), &json!("breaks")));
    assert_eq!(diff["diagnostics"].as_array().unwrap().len(), 3);
}

#[test]
fn a_side_is_read_as_check_reads_it() {
    let desk = Desk::empty();
    let pod = "{kind: Pod, metadata: {name: api}, spec: {containers: [{name: api, envFrom: [{configMapRef: {name: c}}]}]}}";
    for (side, model) in [("old", "gpt-5.6-luna"), ("new", "gpt-5.6-terra")] {
        let data = format!("data: {{OPENGENI_OPENAI_ALLOWED_MODELS: {model}}}");
        desk.write(&format!("{side}/api.yaml"), pod);
        desk.write(
            &format!("{side}/config.yaml"),
            format!("{{kind: ConfigMap, metadata: {{name: c}}, {data}}}"),
        );
    }
    assert_eq!(desk.json("diff old new")["breaking"][0]["model"], "gpt-5.6-luna");

    let run = desk.write("values.yaml", "replicas: 2\n").run("diff values.yaml values.yaml");
    assert!(run.status == 2 && run.stderr.contains("values.yaml"), "{}", run.stderr);
}
