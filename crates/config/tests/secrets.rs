//! No output holds a secret, whether the environment is sound or not.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use std::collections::BTreeMap;

use opengeni_config::contracts::{ReasoningEffort, Source};
use opengeni_config::policy::{self, Request, TurnRow};
use opengeni_config::settings::{Kind, Variable};
use opengeni_config::{Config, Env, Report};
use proptest::prelude::*;
use serde_json::{Value, json};

const MARKER: &str = "MARKER";

/// The marker in every secret setting, and in every other place where a secret can stand.
fn marked() -> Env {
    let mut env: Env =
        Variable::all().filter(|it| it.is_secret).map(|it| (it.name, MARKER)).collect();
    let others = std::fs::read_to_string("../../fixtures/operator/secrets.json").unwrap();
    for (name, value) in serde_json::from_str::<BTreeMap<String, Value>>(&others).unwrap() {
        env.set(name, value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    env
}

#[track_caller]
fn assert_clean(text: &str) {
    // The second form is how `Debug` would print the decoded keys.
    for leak in [MARKER, "48, 4, 74"] {
        let around =
            text.find(leak).map(|at| &text[text.floor_char_boundary(at.saturating_sub(200))..at]);
        assert_eq!(around, None);
    }
}

#[test]
fn a_sound_configuration_shows_no_secret() {
    let env = marked();
    let config = Config::load(&env).unwrap();
    let (settings, catalog) = (config.settings(), config.catalog());
    let effort = ReasoningEffort::Low;
    let policy =
        policy::resolve(catalog, Request::explicit("heron", effort, Source::Session)).unwrap();
    let turn =
        policy::verify(catalog, &policy, TurnRow { model: "heron", reasoning_effort: effort })
            .unwrap();
    let request = turn.provider().request().unwrap();
    assert!(
        request.url.expose().contains(MARKER) && request.headers[0].1.expose().contains(MARKER)
    );

    let workspace = "w".parse().unwrap();
    let values: Vec<_> = Variable::all().map(|it| settings.get(it.name)).collect();
    let derived = (
        settings.mcp_servers(),
        settings.mcp_workspace_url(&workspace),
        settings.sandbox_environment(&env, Some(&workspace)).unwrap(),
        (settings.nats.callout(), settings.nats.control_login(), settings.relay_token_secret()),
    );
    assert_clean(&format!("{:?}", (&env, &config, &policy, &turn, &request, &values, &derived)));
    let providers: Vec<_> = catalog.providers().collect();
    assert_clean(
        &json!([values, providers, catalog.models(), derived.0, policy, config.warnings()])
            .to_string(),
    );
}

fn assert_report_is_clean(env: &Env) {
    let mut report = Report::default();
    Config::read(env, &mut report);
    assert_clean(&format!("{report} {:?} {}", report.diagnostics(), json!(report.diagnostics())));
}

#[test]
fn a_secret_pasted_into_any_variable_is_not_repeated() {
    for pasted in
        ["sk-MARKER", "\"MARKER\"", "[\"MARKER\"]", "https://u:MARKER@host/?MARKER", "{MARKER"]
    {
        // A model's id is no secret, and messages name it.
        let is_id = |name: &str| name.ends_with("_MODEL") || name.ends_with("_MODELS");
        assert_report_is_clean(
            &Variable::all().filter(|it| !is_id(it.name)).map(|it| (it.name, pasted)).collect(),
        );
    }
}

/// JSON that is made of the documents' own keys, in any arrangement.
fn document() -> impl Strategy<Value = Value> {
    let keys: Vec<_> = "id baseUrl url apiKey apiKeyEnv models pricing default inputTokenTiers minimumInputTokens marginBps \
        capabilities latencyModes reasoning defaultHeaders defaultQuery publicDefaultHeaderNames headers requireApproval \
        connectionRef selectedResources clientSecret kind aliases"
        .split(' ')
        .collect();
    let leaves = vec![
        json!(null),
        json!(true),
        json!(0),
        json!(-1.5),
        json!(""),
        json!("https://MARKER@h"),
        json!("sk MARKER"),
    ];
    prop::sample::select(leaves).prop_recursive(6, 48, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((prop::sample::select(keys.clone()), inner), 0..7)
                .prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #[test]
    fn no_document_panics_or_leaks(document in document()) {
        let provider = json!([{"id": "north", "baseUrl": "https://north.example", "models": [{"id": "m", "pricing": document, "capabilities": document}]}]);
        for document in [&document, &json!([document]), &provider] {
            let documents = Variable::all().filter(|it| it.kind == Kind::Json);
            assert_report_is_clean(&documents.map(|it| (it.name, document.to_string())).collect());
        }
    }

    #[test]
    fn no_text_panics_or_leaks(text in any::<String>()) {
        assert_report_is_clean(&Variable::all().map(|it| (it.name, &text)).collect());
    }
}
