//! What a report says, exactly. The golden cases ask only that it blames the right variable.

use opengeni_config::temporal::ConnectionOptions;
use opengeni_config::{Catalog, Config, Env, Report, Settings};
use serde_json::{Value, json};

/// Each finding as `code VARIABLE+OTHER/path`, with names written without `OPENGENI_`.
fn findings(variables: &[(&str, &str)]) -> Vec<String> {
    of(&variables.iter().map(|(name, value)| (format!("OPENGENI_{name}"), value)).collect())
}

fn of(env: &Env) -> Vec<String> {
    let mut report = Report::default();
    Config::read(env, &mut report);
    let brief = |it: &opengeni_config::Diagnostic| {
        format!("{} {}{}", it.code().name, it.variables().join("+"), it.path())
    };
    report.diagnostics().iter().map(|it| brief(it).replace("OPENGENI_", "")).collect()
}

/// The findings about one provider with `changes`, beside `others`.
fn about_provider(changes: &Value, others: &[(&str, &str)]) -> Vec<String> {
    let mut provider = json!({"id": "north", "baseUrl": "https://north.example", "apiKey": "k", "models": [{"id": "north/heron"}]});
    for (key, value) in changes.as_object().into_iter().flatten() {
        provider[key] = value.clone();
    }
    let registry = json!([provider]).to_string();
    let found = findings(&[&[("MODEL_PROVIDERS_JSON", registry.as_str())], others].concat());
    found.into_iter().map(|finding| finding.replace("MODEL_PROVIDERS_JSON", "P")).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn a_bare_managed_production_learns_all_that_it_lacks_at_once() {
    let mut found = findings(&[
        ("ENVIRONMENT", "production"),
        ("PRODUCT_ACCESS_MODE", "managed"),
        ("BILLING_MODE", "stripe"),
        ("INTEGRATIONS_ENABLED", "true"),
        ("SANDBOX_BACKEND", "modal"),
    ]);
    found.retain(|finding| finding.starts_with("missing-variable"));
    assert_eq!(
        found
            .iter()
            .map(|finding| finding.trim_start_matches("missing-variable "))
            .collect::<Vec<_>>(),
        [
            "STRIPE_SECRET_KEY+BILLING_MODE",
            "STRIPE_WEBHOOK_SECRET+BILLING_MODE",
            "PUBLIC_BASE_URL+PRODUCT_ACCESS_MODE",
            "BETTER_AUTH_SECRET+PRODUCT_ACCESS_MODE",
            "DELEGATION_SECRET+PRODUCT_ACCESS_MODE",
            "RESEND_API_KEY+PRODUCT_ACCESS_MODE+ENVIRONMENT",
            "ENVIRONMENTS_ENCRYPTION_KEY+PRODUCT_ACCESS_MODE+ENVIRONMENT",
            "INTEGRATIONS_STATE_SECRET+INTEGRATIONS_ENABLED+ENVIRONMENT",
            "MODAL_TOKEN_ID+SANDBOX_BACKEND",
            "MODAL_TOKEN_SECRET+SANDBOX_BACKEND",
        ]
    );
}

#[test]
fn a_bad_value_neither_hides_a_rule_nor_sets_one_off() {
    let variables = [
        ("DOCUMENT_CHUNK_SIZE", "big"),
        ("DOCUMENT_CHUNK_OVERLAP", "2000"),
        ("AUTH_REQUIRED", "1"),
        ("AUTH_ALLOW_HEALTH", "?"),
    ];
    assert_eq!(
        findings(&variables),
        [
            "invalid-value AUTH_ALLOW_HEALTH",
            "missing-variable ACCESS_KEY+AUTH_REQUIRED",
            "invalid-value DOCUMENT_CHUNK_SIZE"
        ]
    );
    let broken_registry = [
        ("MODEL_PROVIDERS_JSON", "["),
        ("OPENAI_MODEL", "north/heron"),
        ("USAGE_LIMITS_MODE", "managed"),
    ];
    assert_eq!(findings(&broken_registry), ["invalid-json MODEL_PROVIDERS_JSON"]);
    assert_eq!(
        about_provider(
            &json!({}),
            &[("MODEL_PRICING_JSON", "{"), ("USAGE_LIMITS_MODE", "managed")]
        ),
        ["invalid-json MODEL_PRICING_JSON"]
    );
}

#[test]
fn every_fault_of_a_provider_is_found_in_one_pass() {
    let changes = json!({
        "label": 7, "baseUrl": "https://u@north.example", "apiKey": "",
        "defaultHeaders": {"a b": "1"}, "publicDefaultHeaderNames": ["a b"],
        "models": [{"id": "a", "aliases": ["a"], "pricing": {"marginBps": 200_000}}, {"id": "b"}, {"id": "c", "pricing": null}],
    });
    assert_eq!(
        about_provider(&changes, &[("USAGE_LIMITS_MODE", "managed")]),
        [
            "wrong-type P/0/label",
            "invalid-base-url P/0/baseUrl",
            "missing-key P/0",
            "invalid-field P/0/defaultHeaders",
            "missing-key P/0/models/0/pricing/inputMicrosPerMillionTokens",
            "missing-key P/0/models/0/pricing/outputMicrosPerMillionTokens",
            "invalid-field P/0/models/0/pricing/marginBps",
            "duplicate-id P/0/models/0/aliases/0",
            "wrong-type P/0/models/2/pricing",
            "missing-price MODEL_PRICING_JSON+USAGE_LIMITS_MODE",
        ]
    );
}

#[test]
fn a_key_variable_is_named_only_if_it_cannot_be_the_key() {
    let missing =
        |variable: Value| about_provider(&json!({"apiKey": "", "apiKeyEnv": variable}), &[]);
    assert_eq!(missing(json!("N0RTH_API_KEY")), ["missing-provider-key P+N0RTH_API_KEY/0"]);
    for pasted in ["gsk_KEY_1a", "AKIA4F6B"] {
        assert_eq!(missing(json!(pasted)), ["missing-provider-key P/0"]);
    }
    assert_eq!(missing(json!(7)), ["wrong-type P/0/apiKeyEnv"]);
    assert_eq!(about_provider(&json!({"apiKey": null}), &[]), ["wrong-type P/0/apiKey"]);
}

#[test]
fn a_fallback_is_blamed_by_its_own_name() {
    assert_eq!(
        of(&Env::from_iter([("OPENAI_BASE_URL", "proxy")])),
        ["invalid-base-url OPENAI_BASE_URL"]
    );
    assert_eq!(
        of(&Env::from_iter([("OTEL_EXPORTER_OTLP_ENDPOINT", "collector")])),
        ["invalid-value OTEL_EXPORTER_OTLP_ENDPOINT"]
    );
}

#[test]
#[cfg(unix)]
fn bytes_that_are_not_text_matter_only_in_our_variables() {
    use std::os::unix::ffi::OsStringExt;

    let bytes = std::ffi::OsString::from_vec(vec![0xff]);
    let mut env = Env::from_iter([("LESS", &bytes), ("OPENGENI_ACCESS_KEY", &bytes)]);
    env.extend([(bytes, "1"), ("OPENGENI_AUTH_REQUIRED".into(), "1")]);
    assert_eq!(of(&env), ["not-utf8 ACCESS_KEY"]);
}

#[test]
fn large_values_draw_a_warning_and_then_an_error() {
    let sized = |bytes: usize| findings(&[("SERVICE_NAME", &"a".repeat(bytes))]);
    let most = (128 << 10) - "OPENGENI_SERVICE_NAME=\0".len();
    assert_eq!(sized(most), NONE);
    assert_eq!(sized(most + 1), ["over-linux-limit SERVICE_NAME"]);
    assert_eq!(sized((16 << 20) + 1), ["too-large SERVICE_NAME", "over-linux-limit SERVICE_NAME"]);
}

#[test]
fn a_default_model_is_doubted_only_where_it_is_likely_wrong() {
    let stray = ["stray-default-model OPENAI_MODEL+P"];
    let proxy = ("OPENAI_BASE_URL", "https://proxy.example");
    let default = |model, more: &[(&str, &str)]| {
        about_provider(&json!({}), &[&[("OPENAI_MODEL", model)], more].concat())
    };
    assert_eq!(default("north/heron", &[]), NONE);
    assert_eq!(default("gpt-next", &[]), NONE);
    assert_eq!(default("vendor/large", &[]), stray);
    assert_eq!(default("vendor/large", &[proxy]), NONE);
    assert_eq!(default("north/herron", &[proxy]), stray);
    assert_eq!(default("codex/gpt-5.6-sol", &[]), stray);
    assert_eq!(default("codex/gpt-5.6-sol", &[("CODEX_SUBSCRIPTION_ENABLED", "1")]), NONE);
}

#[test]
fn a_full_window_is_blamed_on_whoever_declared_it() {
    let small = [("CONTEXT_WINDOW_TOKENS", "128000")];
    assert_eq!(
        about_provider(&json!({}), &small),
        ["no-room-for-input CONTEXT_WINDOW_TOKENS+CONTEXT_RESERVED_OUTPUT_TOKENS"]
    );
    assert_eq!(
        about_provider(&json!({"models": [{"id": "m", "contextWindowTokens": 128_001}]}), &[]),
        NONE
    );
}

#[test]
fn prices_are_doubted_only_where_something_is_lost() {
    let rates = |input: u64, extra: Value| {
        let mut rates = extra;
        rates["inputMicrosPerMillionTokens"] = input.into();
        rates["outputMicrosPerMillionTokens"] = 0.into();
        rates
    };
    let priced = |pricing: Value, over: Value| {
        about_provider(
            &json!({"models": [{"id": "m", "pricing": pricing}]}),
            &[("MODEL_PRICING_JSON", &over.to_string())],
        )
    };
    let (plain, none) = (rates(1_000, json!({})), json!({}));
    let tiered = |default: &Value, tier: &Value| json!({"default": default, "inputTokenTiers": [{"minimumInputTokens": 9, "pricing": tier}]});
    let with = |key: &str, value: u64| rates(1_000, json!({ key: value }));
    let dropped = ["override-drops-detail MODEL_PRICING_JSON/m"];

    assert_eq!(priced(plain.clone(), json!({"m": plain})), NONE);
    assert_eq!(priced(tiered(&with("marginBps", 1), &with("marginBps", 0)), none.clone()), NONE);
    assert_eq!(
        priced(tiered(&plain, &rates(999, json!({}))), none),
        ["price-in-dollars P/0/models/0/pricing/inputTokenTiers/0/pricing"]
    );
    for key in ["marginBps", "cachedInputMicrosPerMillionTokens"] {
        assert_eq!(priced(with(key, 1), json!({"m": plain})), dropped);
        assert_eq!(priced(with(key, 1), json!({"m": with(key, 0)})), NONE);
    }
}

#[test]
fn values_that_only_look_odd_draw_no_warning() {
    assert_eq!(about_provider(&json!({"apiKey": "$2b$10$abc"}), &[]), NONE);
    let variables = [
        ("ENVIRONMENT", "eu-dev-2"),
        ("EMAIL_FROM", "\"Ops\" <\"ops\"@mail.example>"),
        ("GITHUB_APP_PRIVATE_KEY", "-----BEGIN PRIVATE KEY-----\nQUJD\n"),
        ("TEMPORAL_API_KEY", "key\n"),
        ("NATS_PORT", "tcp://10.0.0.1:4222"),
        ("LEFT_BLANK", " "),
    ];
    assert_eq!(findings(&variables), NONE);
    assert_eq!(of(&Env::from_iter([("OPENAI_MODEL", "x"), ("OPENGL_DRIVER", "x")])), NONE);
    assert_eq!(
        of(&Env::from_iter([("OPENGENY_API_PORT", "1")])),
        ["unknown-variable OPENGENY_API_PORT"]
    );
}

#[test]
fn a_fault_in_a_document_hides_no_neighbour() {
    let servers = r#"[{"id": "a b", "url": "wiki", "requireApproval": "always"}]"#;
    assert_eq!(
        findings(&[("MCP_SERVERS", servers)]),
        [
            "invalid-field MCP_SERVERS/0/id",
            "invalid-field MCP_SERVERS/0/url",
            "wrong-type MCP_SERVERS/0/requireApproval"
        ]
    );
    let models = json!([{"id": "a", "aliases": ["x", "y"]}, {"id": "b", "aliases": ["x", "y"], "marginBps": 1}]);
    assert_eq!(
        about_provider(&json!({ "models": models }), &[]),
        [
            "misplaced-key P/0/models/1/marginBps",
            "duplicate-id P/0/models/1/aliases/0",
            "duplicate-id P/0/models/1/aliases/1"
        ]
    );
    let overrides = [
        ("USAGE_LIMITS_MODE", "managed"),
        ("OPENAI_ALLOWED_MODELS", "one,two"),
        ("MODEL_PRICING_JSON", r#"{"one": 1}"#),
    ];
    assert_eq!(
        findings(&overrides),
        ["wrong-type MODEL_PRICING_JSON/one", "missing-price MODEL_PRICING_JSON+USAGE_LIMITS_MODE"]
    );
}

#[test]
fn a_fault_in_a_document_sets_off_no_other() {
    let managed = [("USAGE_LIMITS_MODE", "managed"), ("OPENAI_MODEL", "m")];
    let about_model = |model| about_provider(&json!({ "models": [model] }), &managed);
    assert_eq!(
        about_model(json!({"id": "n/m", "aliases": ["m", ""]})),
        ["invalid-field P/0/models/0/aliases/1"]
    );
    assert_eq!(
        about_model(json!({"ID": "n/m", "aliases": ["m"]})),
        ["misspelt-key P/0/models/0/id"]
    );
    assert_eq!(
        about_model(json!({"id": "n/m", "aliases": ["m"], "Pricing": {}})),
        ["misspelt-key P/0/models/0/pricing"]
    );
    assert_eq!(
        findings(&[managed[0], managed[1], ("MODEL_PROVIDERS_JSON", "{}")]),
        ["wrong-type MODEL_PROVIDERS_JSON"]
    );
    let mistyped = [("OPENAI_PROVIDER", "Azure"), ("OPENAI_BASE_URL", "unused")];
    assert_eq!(
        about_provider(&json!({"id": "openai"}), &mistyped),
        ["invalid-value OPENAI_PROVIDER"]
    );
}

#[test]
fn query_names_are_refused_where_their_order_is_in_doubt() {
    let query = |names: [&str; 2]| {
        about_provider(&json!({"defaultQuery": {names[0]: "1", names[1]: "2"}}), &[])
    };
    assert_eq!(query(["中", "㐀"]), ["invalid-field P/0/defaultQuery"]);
    assert_eq!(query(["中", "中a"]), NONE);
    assert_eq!(query(["中", "a"]), NONE);
}

#[test]
fn a_model_id_is_doubted_only_where_it_is_no_new_version() {
    let allowed = |models| findings(&[("OPENAI_ALLOWED_MODELS", models)]);
    for typo in ["gpt-5.6-soll", "gpt-5 gpt-5-mini", "[\"gpt-5\"]"] {
        assert_eq!(allowed(typo), ["suspect-model-id OPENAI_ALLOWED_MODELS"], "{typo}");
    }
    assert_eq!(allowed("gpt-5.7-sol,gpt-5.4-nano,o9"), NONE);
    assert_eq!(findings(&[("OPENAI_MODEL", "GPT-5")]), ["suspect-model-id OPENAI_MODEL"]);

    let rates = json!({"inputMicrosPerMillionTokens": 0, "outputMicrosPerMillionTokens": 0});
    let priced = |model: &str| {
        about_provider(&json!({}), &[("MODEL_PRICING_JSON", &json!({ model: rates }).to_string())])
    };
    assert_eq!(priced("north/herron"), ["suspect-model-id MODEL_PRICING_JSON"]);
    assert_eq!([priced("north/heron"), priced("north/heron2")], [NONE; 2]);
}

#[test]
fn text_that_fails_at_first_use_draws_a_warning() {
    let variables = [
        ("ENVIRONMENT", "local OPENGENI_AUTH_REQUIRED=true"),
        ("CORS_ALLOW_ORIGIN_REGEX", "*"),
        ("DATABASE_URL", "db:5432"),
    ];
    assert_eq!(
        findings(&variables),
        [
            "swallowed-assignment ENVIRONMENT",
            "unusable-text CORS_ALLOW_ORIGIN_REGEX",
            "unusable-text DATABASE_URL"
        ]
    );
}

#[test]
fn a_placeholder_as_an_inline_key_is_found_in_a_deployed_environment() {
    let has_warning = |environment| {
        let found = about_provider(&json!({"apiKey": "your-key"}), &[("ENVIRONMENT", environment)]);
        found.contains(&"placeholder-secret P".to_owned())
    };
    assert_eq!([has_warning("production"), has_warning("local")], [true, false]);
}

#[test]
fn a_providers_key_is_judged_as_the_built_in_one_is() {
    let named = json!({"apiKey": "", "apiKeyEnv": "OPENGENI_NORTH_KEY"});
    assert_eq!(about_provider(&named, &[("NORTH_KEY", "${KEY}")]), ["unfilled-value NORTH_KEY"]);
    assert_eq!(about_provider(&json!({"apiKey": "${KEY}"}), &[]), ["unexpanded-key P/0/apiKey"]);
    let header = json!({"defaultHeaders": {"X-Team": "${TEAM}"}});
    assert_eq!(about_provider(&header, &[]), ["unfilled-value P"]);
}

#[test]
fn each_crate_alone_gives_its_part_of_the_warnings() {
    let cases = std::fs::read_to_string("../../fixtures/operator/warnings.jsonl").unwrap();
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let variables = case["env"].as_object().unwrap();
        let env: Env = variables.iter().map(|(name, it)| (name, it.as_str().unwrap())).collect();
        let (config, name) = (Config::load(&env).unwrap(), &case["name"]);
        let (settings, catalog) = (Settings::load(&env).unwrap(), Catalog::load(&env).unwrap());
        assert!(config.warnings().starts_with(catalog.warnings()), "{name}");
        assert!(catalog.warnings().starts_with(settings.warnings()), "{name}");
        for warning in &config.warnings()[catalog.warnings().len()..] {
            assert!(warning.variables()[0].contains("_WARM_RATE_"), "{name}");
        }
        assert_eq!(&ConnectionOptions::load(&env).unwrap(), config.temporal(), "{name}");
    }
}
