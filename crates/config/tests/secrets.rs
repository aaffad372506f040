//! No output holds a secret, whether the environment is sound or not.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use opengeni_config::contracts::{ReasoningEffort, Source};
use opengeni_config::input::Keyword;
use opengeni_config::policy::{self, Request, TurnRow};
use opengeni_config::settings::{Kind, Variable};
use opengeni_config::{Config, Env, Release, Report, Role};
use proptest::prelude::*;
use serde_json::{Value, json};

const MARKER: &str = "MARKER";

/// What 0.18.0 needs besides, once every secret is set. It also turns on the rules of its features.
const LATER_VARIABLES: [(&str, &str); 17] = [
    ("PUBLIC_BASE_URL", "https://agents.example"),
    ("MCP_URL", "https://mcp.example/{workspaceId}/mcp?token=MARKER#MARKER"),
    ("MCP_INTERNAL_URL", "http://u:MARKER@api/{workspaceId}/mcp"),
    ("INTEGRATIONS_ENABLED", "true"),
    ("SLACK_CLIENT_ID", "id"),
    ("GOOGLE_DRIVE_CLIENT_ID", "id"),
    ("FIKEN_OAUTH_CLIENT_ID", "id"),
    ("ATLASSIAN_CLIENT_ID", "id"),
    ("GITHUB_PERSONAL_OAUTH_CLIENT_ID", "id"),
    ("SOCIAL_OAUTH_CLIENTS_JSON", r#"{"x": {"clientId": "c", "clientSecret": "MARKER"}}"#),
    ("VOICE_INPUT_OPENAI_BASE_URL", "https://voice.example/?key=MARKER"),
    ("VOICE_INPUT_AZURE_ENDPOINT", "https://u:MARKER@voice.example"),
    ("VOICE_INPUT_AZURE_DEPLOYMENT", "speech"),
    ("SANDBOX_BACKEND", "opensandbox"),
    ("OPENSANDBOX_BASE_URL", "https://u:MARKER@boxes.example"),
    (
        "OPENSANDBOX_IMAGE",
        "box@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
    ),
    ("OBJECT_STORAGE_BACKEND", "aws-s3"),
];

/// A deployment that loads, with the marker in every place where a secret can stand.
fn marked(release: Release) -> Env {
    let mut env = bare(release);
    env.extend(Variable::all_in(release).filter(|it| it.is_secret).map(|it| (it.name, MARKER)));
    env.set("OPENGENI_ENVIRONMENT", "production");
    let others = std::fs::read_to_string("../../fixtures/operator/secrets.json").unwrap();
    for (name, value) in serde_json::from_str::<BTreeMap<String, Value>>(&others).unwrap() {
        env.set(name, value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    if release.includes(Release::V0_18_0) {
        env.extend(LATER_VARIABLES.map(|(name, value)| (format!("OPENGENI_{name}"), value)));
    }
    env
}

fn bare(release: Release) -> Env {
    Env::from_iter([(Release::VARIABLE, release.as_str())])
}

#[track_caller]
fn assert_clean(text: &str) {
    // The second form is how `Debug` would print the decoded keys.
    for leak in [MARKER, "48, 4, 74"] {
        let before = text.split_once(leak).map(|(before, _)| before.rsplit(['{', '\n']).next());
        assert_eq!(before, None);
    }
}

#[test]
fn a_sound_configuration_shows_no_secret() {
    Release::ALL.iter().copied().for_each(assert_sound_configuration_is_clean);
}

fn assert_sound_configuration_is_clean(release: Release) {
    let env = marked(release);
    let config = Config::load(&env).unwrap();
    let (settings, catalog) = (config.settings(), config.catalog());
    let effort = ReasoningEffort::Low;
    let policy =
        policy::resolve(catalog, Request::explicit("heron", effort, Source::Session)).unwrap();
    let turn = policy::verify(
        catalog,
        &policy,
        TurnRow { model: "heron", reasoning_effort: effort, latency: policy::Latency::Standard },
    )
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
        (
            settings.voice_providers(),
            settings.delegation_secret(),
            settings.codemode_url(&workspace),
        ),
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

/// Each release's variables that messages must not quote. A model's id is no secret, and they name it.
fn targets() -> Vec<(Release, &'static str)> {
    let is_id =
        |name: &str| matches!(name, "OPENGENI_OPENAI_MODEL" | "OPENGENI_OPENAI_ALLOWED_MODELS");
    let of = |&release| {
        let names = Variable::all_in(release).flat_map(Variable::names);
        names.chain([Release::VARIABLE, "NORTH_API_KEY"]).map(move |name| (release, name))
    };
    Release::ALL.iter().flat_map(of).filter(|(_, name)| !is_id(name)).collect()
}

/// Changes one variable only, since an error keeps the rules that involve its variable from running.
fn assert_clean_with(release: Release, variable: &str, text: &str) {
    static MARKED: LazyLock<Vec<Env>> =
        LazyLock::new(|| Release::ALL.iter().copied().map(marked).collect());
    for mut env in [bare(release), MARKED[release as usize].clone()] {
        env.set(variable, text);
        assert_report_is_clean(&env);
    }
}

#[test]
fn a_secret_pasted_into_any_variable_is_not_repeated() {
    for (release, variable) in targets() {
        for pasted in
            ["sk-MARKER", "\"MARKER\"", "[\"MARKER\"]", "https://u:MARKER@host/?MARKER", "{MARKER"]
        {
            assert_clean_with(release, variable, pasted);
        }
    }
}

#[test]
fn a_swallowed_secret_is_not_repeated_and_marks_its_variable() {
    for variable in Variable::all_in(Release::NEWEST).filter(|it| it.name != "OPENGENI_ACCESS_KEY")
    {
        let mut env = bare(Release::NEWEST);
        env.set("OPENGENI_USAGE_LIMITS_MODE", "managed");
        env.set(
            variable.name,
            format!("{}OPENGENI_ACCESS_KEY=MARKER,MARKER", variable.default(Release::NEWEST)),
        );
        assert_report_is_clean(&env);

        let mut report = Report::default();
        Config::read(&env, &mut report);
        let mut faulty = report.diagnostics().iter().flat_map(|it| it.variables_in(Role::Faulty));
        assert!(faulty.any(|name| name == variable.name), "{}", variable.name);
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
            for variable in Variable::all().filter(|it| it.kind == Kind::Json) {
                let mut env = bare(Release::NEWEST);
                env.set(variable.name, document.to_string());
                assert_report_is_clean(&env);
            }
        }
    }

    #[test]
    fn no_text_panics_or_leaks(
        targets in prop::sample::subsequence(targets(), 8),
        before in any::<String>(),
        after in any::<String>(),
    ) {
        for (release, variable) in targets {
            assert_clean_with(release, variable, &format!("{before}{MARKER}{after}"));
        }
    }
}

#[test]
fn an_issuer_is_masked_as_any_other_url_is() {
    let (name, issuer) =
        ("OPENGENI_INTEGRATIONS_OAUTH_CLIENTS_JSON", "https://login.example/?key=hunter2");
    let clients = serde_json::json!({ issuer: {"clientId": "a"} }).to_string();
    let config = Config::load(&Env::from_iter([(name, clients)])).unwrap();
    let settings = config.settings();
    assert!(settings.integrations.oauth_clients.contains_key(issuer));
    assert!(!format!("{settings:?} {}", serde_json::json!(settings.get(name))).contains("hunter2"));
}
