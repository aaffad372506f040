use insta::assert_snapshot;
use serde_json::json;

use crate::Desk;

#[test]
fn a_list_and_one_model() {
    assert_snapshot!(Desk::new().transcript(&[
        "models --env-file sound.env",
        "models heron --env-file sound.env",
        "models north/herron --env-file sound.env",
    ]));
}

#[test]
fn what_the_later_release_adds_fits_80_columns() {
    let desk = Desk::new();
    desk.write("a.env", "OPENGENI_CONFIG_RELEASE=0.18.0\nOPENGENI_OPENAI_ALLOWED_MODELS=gpt-5.4");
    let commands = [
        "models --env-file a.env",
        "models gpt-5.6-sol --env-file a.env",
        "models workspace-gateway/kimi-k3 --env-file a.env",
    ];
    for words in commands {
        assert_eq!(desk.run(words).stdout.lines().find(|line| line.len() > 80), None);
    }
    assert_snapshot!(desk.transcript(&commands));
}

#[test]
fn an_id_or_label_from_a_secret_is_masked() {
    let model = json!({"id": "north/heron", "label": "MARKER"});
    let registry = json!([{"id": "north", "baseUrl": "https://n.example/MARKER", "apiKey": "k", "models": [model]}]);
    let data = json!({"OPENGENI_OPENAI_MODEL": "MARKER", "OPENGENI_MODEL_PROVIDERS_JSON": registry.to_string()});
    let secret = json!({"kind": "Secret", "metadata": {"name": "runtime"}, "stringData": data});
    let container = json!({"name": "api", "envFrom": [{"secretRef": {"name": "runtime"}}]});
    let pod =
        json!({"kind": "Pod", "metadata": {"name": "api"}, "spec": {"containers": [container]}});
    let desk = Desk::empty();
    desk.write("m.yaml", format!("{secret}\n---\n{pod}"));
    for words in ["models", "models north/heron", "models --format json", "policy resolve"] {
        let transcript = desk.transcript(&[&format!("{words} --manifest m.yaml")]);
        assert!(!transcript.contains("MARKER"), "{transcript}");
    }
    let models = desk.json("models --manifest m.yaml");
    assert_eq!([&models[0]["id"], &models[1]["id"]], ["<redacted>", "gpt-5.6-sol"]);
}
