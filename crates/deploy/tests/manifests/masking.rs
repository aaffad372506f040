//! Nothing that is printed depends on a Secret's text, however a message is worded.
//!
//! Each test loads two Secrets that differ only in one word, and wants the same output from both. A
//! message that held the word would fail it, even in part, in other letters or encoded.

use opengeni_config::Release;
use opengeni_config::input::{Keyword, Set};
use opengeni_config::settings::{Kind, Variable};
use opengeni_deploy::Deployment;
use serde_json::{Value, json};

use crate::{inputs, pod};

const WORDS: [&str; 2] = ["Qz7xv9Kw", "Jm3hy5Pw"];

/// All that `check` and `show` are given to print for a Secret with these keys.
fn output(keys: &Value, release: Release, word: &str) -> Value {
    let secret = json!({"kind": "Secret", "metadata": {"name": "s"}, "stringData": keys});
    let secret = secret.to_string().replace("HIDDEN", word);
    let mut inputs = inputs(&[&pod("envFrom: [{secretRef: {name: s}}]"), &secret]);
    inputs.release = Some(release);
    let deployment = Deployment::load(&inputs).unwrap();
    let shown: Vec<_> = Variable::all_in(release).map(|it| deployment.first().show(it)).collect();
    json!([deployment.findings().sorted(), shown])
}

fn assert_hidden(keys: &Value) {
    for &release in Release::ALL {
        let [one, other] = WORDS.map(|word| output(keys, release, word));
        assert_eq!(one, other, "{keys}");
    }
}

#[test]
fn no_setting_shows_what_a_secret_gives_it() {
    for text in [
        "HIDDEN",
        "'HIDDEN'",
        "<HIDDEN>",
        "Bearer HIDDEN",
        "HIDDEN=HIDDEN,HIDDEN, HIDDEN",
        "a OPENGENI_HIDDEN=HIDDEN",
        "a\nOPENGENI_HIDDEN: HIDDEN",
        "https://HIDDEN:HIDDEN@HIDDEN.example/HIDDEN/?HIDDEN=HIDDEN#HIDDEN",
        "postgres://HIDDEN:HIDDEN@HIDDEN/HIDDEN?HIDDEN=HIDDEN",
        "s3://HIDDEN",
        "$(HIDDEN)",
        r#"["HIDDEN", {"HIDDEN": "HIDDEN"}]"#,
        r#"{"HIDDEN": {"HIDDEN": "HIDDEN"}, "a": "HIDDEN"}"#,
    ] {
        assert_hidden(&Variable::all().map(|it| (it.name, text)).collect());
        // With its numbers and keywords sound, the rules about the other settings run too.
        let texts =
            Variable::all().filter(|it| matches!(it.kind, Kind::Text | Kind::Url | Kind::List));
        assert_hidden(&texts.map(|it| (it.name, text)).collect());
    }
}

#[test]
fn no_field_of_a_document_shows_what_a_secret_gives_it() {
    let model = json!({
        "id": "north/heron", "aliases": ["heron"], "upstreamModelId": "h", "label": "Heron",
        "pricing": {"inputMicrosPerMillionTokens": 2, "outputMicrosPerMillionTokens": 6},
    });
    let provider = json!({
        "id": "north", "label": "North", "api": "chat", "baseUrl": "https://north.example",
        "apiKeyEnv": "NORTH_KEY", "defaultHeaders": {"x-team": "a"}, "defaultQuery": {"team": "a"},
        "publicDefaultHeaderNames": ["x-team"], "models": [model, model],
    });
    let server = json!({"id": "docs", "url": "https://docs.example", "headers": {"x-team": "a"}, "allowedTools": ["a"]});
    for (name, entry) in
        [("OPENGENI_MODEL_PROVIDERS_JSON", provider), ("OPENGENI_MCP_SERVERS", server)]
    {
        // Each key and each text in turn, in a document that repeats itself and so draws findings.
        let document = json!([entry, entry]).to_string();
        for text in document.split('"').skip(1).step_by(2).collect::<Set<_>>() {
            assert_hidden(&json!({name: document.replace(&format!("\"{text}\""), "\"HIDDEN\"")}));
        }
    }
}
