use std::collections::BTreeMap;

use opengeni_config::settings::{Kind, Variable};
use serde_json::{Value, json};

use crate::Desk;

type Variables = BTreeMap<String, String>;

const MARKER: &str = "MARKER";

fn sound() -> Variables {
    let secrets =
        Variable::all().filter(|it| it.is_secret).map(|it| (it.name.to_owned(), MARKER.to_owned()));
    let others = std::fs::read_to_string("../../fixtures/operator/secrets.json").unwrap();
    let others = serde_json::from_str::<BTreeMap<String, Value>>(&others).unwrap().into_iter();
    secrets
        .chain(others.map(|(name, value)| {
            (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        }))
        .collect()
}

/// Secrets pasted wherever they do not parse.
fn broken() -> Variables {
    let mut variables = sound();
    let typed =
        Variable::all().filter(|it| !matches!(it.kind, Kind::Text | Kind::List | Kind::Json));
    variables.extend(typed.map(|it| (it.name.to_owned(), format!("sk-{MARKER}"))));
    variables.insert("OPENGENI_OPENAI_BASE_URL".into(), format!("sk-{MARKER}"));
    variables
        .entry("OPENGENI_MODEL_PROVIDERS_JSON".into())
        .and_modify(|registry| registry.push(','));
    variables
}

fn write(desk: &Desk, name: &str, variables: &Variables) {
    let lines: Vec<_> = variables.iter().map(|(name, value)| format!("{name}='{value}'")).collect();
    desk.write(
        &format!("{name}.env"),
        lines.join("\n") + "\nOPENGENI_SERVER_VERSION=v-$NORTH_API_KEY",
    );
    let env = json!([{"name": "OPENGENI_SERVER_VERSION", "value": "v-$(NORTH_API_KEY)"}]);
    let container = json!({"name": "api", "envFrom": [{"secretRef": {"name": "s"}}], "env": env});
    let pod =
        json!({"kind": "Pod", "metadata": {"name": "api"}, "spec": {"containers": [container]}});
    let secret = json!({"kind": "Secret", "metadata": {"name": "s"}, "stringData": variables});
    desk.write(&format!("{name}.yaml"), format!("{pod}\n---\n{secret}"));
}

#[test]
fn no_command_prints_a_secret() {
    let desk = Desk::new();
    write(&desk, "good", &sound());
    write(&desk, "bad", &broken());
    desk.write("rows", format!("{MARKER}\n\"{MARKER}\"\n{{\"model\": \"heron\", \"inputTokens\": \"{MARKER}\"}}\n{{\"model\": \"a KEY={MARKER}\", \"inputTokens\": 1, \"outputTokens\": 1}}\n{{\"{MARKER}\": 1}}"));
    assert_eq!(
        [desk.run("check --env-file good.env").status, desk.run("check --env-file bad.env").status],
        [0, 1]
    );

    let commands = [
        "check",
        "show",
        "models",
        "models heron",
        "cost --usage rows",
        "policy resolve egret",
        "policy verify rows",
        "prices audit api.json",
    ];
    let inputs = [
        "--env-file good.env",
        "--env-file bad.env",
        "--manifest good.yaml",
        "--manifest bad.yaml",
        "--env-file good.env --env-file bad.env",
    ];
    let diffs = ["diff sound.env good.env", "diff good.env bad.env", "diff bad.yaml good.yaml"]
        .map(str::to_owned);
    let all = commands
        .iter()
        .flat_map(|command| inputs.map(|input| format!("{command} {input}")))
        .chain(diffs);
    for words in
        all.flat_map(|words| ["text", "json"].map(|format| format!("{words} --format {format}")))
    {
        let run = desk.run(&words);
        assert_ne!(run.status, 2, "{words}: {}", run.stderr);
        assert_eq!(
            run.stdout.lines().chain(run.stderr.lines()).find(|line| line.contains(MARKER)),
            None,
            "{words}"
        );
    }
}

#[test]
fn a_models_name_from_a_secret_is_masked() {
    let desk = Desk::new();
    let rates =
        json!({"inputMicrosPerMillionTokens": 1_000_000, "outputMicrosPerMillionTokens": 0});
    let models = json!([{"id": "north/heron", "upstreamModelId": MARKER, "label": MARKER}]);
    let registry = json!([{"id": "north", "baseUrl": "https://north.example", "apiKey": "k", "models": models}]);
    let variables = [
        ("OPENGENI_OPENAI_ALLOWED_MODELS", "a-MARKER,b-MARKER,c-MARKER".to_owned()),
        ("OPENGENI_MODEL_PRICING_JSON", json!({"a-MARKER": rates, "b-MARKER": rates}).to_string()),
        ("OPENGENI_MODEL_PROVIDERS_JSON", registry.to_string()),
    ];
    write(&desk, "m", &variables.map(|(name, value)| (name.to_owned(), value)).into());
    let call = |id| json!({"model": id, "inputTokens": 7, "outputTokens": 1}).to_string();
    let calls = ["a-MARKER", "b-MARKER", "c-MARKER"].map(call).join("\n");
    desk.write("rows", calls + "\n{\"model\": \"a-MARKER\", \"usage\": {}}");

    for command in [
        "cost --usage rows",
        "cost --usage rows --by model",
        "prices audit api.json",
        "models",
        "models north/heron",
        "cost a-MARKE --input 1",
    ] {
        for format in ["text", "json"] {
            let run = desk.run(&format!("{command} --manifest m.yaml --format {format}"));
            let output = run.stdout + &run.stderr;
            assert!(run.status != 2 && !output.contains(MARKER), "{command}: {output}");
        }
    }
    assert_eq!(
        desk.json("cost --usage rows --manifest m.yaml")["models"]["<redacted>"]["totalMicros"],
        14
    );
    assert!(desk.run("prices audit api.json --manifest m.yaml").stdout.contains("<redacted>"));
}

#[test]
fn a_url_is_redacted_as_the_key_of_any_table() {
    let desk = Desk::empty();
    let rates =
        json!({"inputMicrosPerMillionTokens": 1_000_000, "outputMicrosPerMillionTokens": 0});
    for (name, entry) in [
        ("OPENGENI_STATIC_ENTITLEMENTS_JSON", json!(true)),
        ("OPENGENI_MODEL_PRICING_JSON", rates),
        ("OPENGENI_INTEGRATIONS_OAUTH_CLIENTS_JSON", json!({"clientId": "a"})),
    ] {
        let table = json!({"https://user:MARKER@login.example/?key=MARKER": entry});
        let shown = desk.write("a.env", format!("{name}='{table}'")).json("show --env-file a.env");
        let keys: Vec<_> = shown[name]["value"].as_object().unwrap().keys().collect();
        assert_eq!(keys, ["https://<redacted>@login.example/?<redacted>"], "{name}");
    }
}
