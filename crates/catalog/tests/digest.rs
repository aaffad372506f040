//! Which edits move a digest.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_catalog::{Catalog, DefinitionField as Field, DigestInput, Model, Release};
use opengeni_input::{Keyword, Report};
use opengeni_settings::{Env, Settings, Variable};
use proptest::prelude::*;
use serde_json::{Value, json};

fn provider() -> Value {
    json!({
        "id": "north", "label": "North", "kind": "api-key", "api": "chat", "baseUrl": "https://north.example/v1", "apiKey": "key",
        "defaultHeaders": {"x-open": "1", "x-closed": "2"}, "publicDefaultHeaderNames": ["x-open"],
        "defaultQuery": {"open": "1", "closed": "2"}, "publicDefaultQueryNames": ["open"],
        "models": [{
            "id": "heron", "upstreamModelId": "heron-3", "label": "Heron", "aliases": ["bird"], "reasoningEffort": true,
            "contextWindowTokens": 9, "effectiveContextWindowTokens": 9, "autoCompactTokenLimit": 9, "toolOutputTruncationTokens": 9,
            "pricing": {"inputMicrosPerMillionTokens": 9, "cachedInputMicrosPerMillionTokens": 9, "outputMicrosPerMillionTokens": 9, "marginBps": 9},
        }],
    })
}

fn load(provider: &str) -> Model {
    let env = Env::from_iter([("OPENGENI_MODEL_PROVIDERS_JSON", format!("[{provider}]"))]);
    Catalog::load(&env).unwrap().models().last().unwrap().clone()
}

/// The fields that an edit is said to move, having checked that against the digest.
fn moved_by(pointer: &str, value: Value) -> Vec<Field> {
    let mut edited = provider();
    *edited.pointer_mut(pointer).unwrap() = value;
    let (old, new) = (load(&provider().to_string()), load(&edited.to_string()));
    let fields = old.differences(&new);
    assert_eq!(
        fields.is_empty(),
        old.definition_version() == new.definition_version(),
        "{pointer}"
    );
    fields
}

/// JSON text with the keys of every object rotated.
fn reordered(value: &Value, by: usize) -> String {
    match value {
        Value::Object(entries) => {
            let mut entries: Vec<_> = entries
                .iter()
                .map(|(key, value)| format!("{key:?}: {}", reordered(value, by)))
                .collect();
            let by = by % entries.len();
            entries.rotate_left(by);
            format!("{{{}}}", entries.join(",\n"))
        }
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(|item| reordered(item, by)).collect::<Vec<_>>().join(",")
        ),
        other => other.to_string(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn it_ignores_labels_aliases_and_secret_values(text in "\\PC{6,20}") {
        for pointer in ["/label", "/apiKey", "/defaultHeaders/x-closed", "/defaultQuery/closed", "/models/0/label", "/models/0/aliases/0"] {
            prop_assert_eq!(moved_by(pointer, json!(text)), []);
        }
    }

    #[test]
    fn it_ignores_the_order_of_keys(by in 0..50_usize) {
        prop_assert_eq!(load(&reordered(&provider(), by)).definition_version(), load(&provider().to_string()).definition_version());
    }

    #[test]
    fn it_follows_every_hashed_field(word in "[a-z]{6,9}", number in 10..100_000_u64) {
        for (pointer, value, field) in [
            ("/id", json!(word), Field::ProviderId),
            ("/api", json!("responses"), Field::WireApi),
            ("/baseUrl", json!(format!("https://{word}.example")), Field::BaseUrl),
            ("/defaultHeaders/x-open", json!(word), Field::DefaultHeaders),
            ("/defaultHeaders", json!({"x-open": "1", &word: "2"}), Field::DefaultHeaders),
            ("/defaultQuery/open", json!(word), Field::DefaultQuery),
            ("/publicDefaultQueryNames", json!([]), Field::DefaultQuery),
            ("/models/0/id", json!(word), Field::Id),
            ("/models/0/upstreamModelId", json!(word), Field::UpstreamModelId),
            ("/models/0/reasoningEffort", json!(false), Field::Capabilities),
        ] {
            prop_assert_eq!(moved_by(pointer, value), [field]);
        }
        for limit in ["contextWindowTokens", "effectiveContextWindowTokens", "autoCompactTokenLimit", "toolOutputTruncationTokens"] {
            prop_assert_eq!(moved_by(&format!("/models/0/{limit}"), json!(number)), [Field::ExecutionLimits]);
        }
        for rate in provider()["models"][0]["pricing"].as_object().unwrap().keys() {
            prop_assert_eq!(moved_by(&format!("/models/0/pricing/{rate}"), json!(number)), [Field::Pricing]);
        }
        prop_assert_eq!(moved_by("/kind", json!("codex-subscription")), [Field::CredentialSource, Field::Billing]);
    }
}

/// Tries a value of every kind in every setting, on top of both built-in providers.
#[test]
fn the_settings_that_move_a_digest_are_exactly_those_listed() {
    const VALUES: &[&str] =
        &["true", "false", "7777", "high", "azure", "https://other.example/v1", "[]", "{}"];
    let prices = json!({"gpt-5.6-sol": provider()["models"][0]["pricing"]}).to_string();
    let registry = json!([{"id": "north", "baseUrl": "https://north.example", "apiKey": "k", "models": [{"id": "heron"}]}]);
    let digests = |env: &Env| {
        let report = &mut Report::default();
        let catalog = Catalog::read(&Settings::read(env, report), env, report);
        catalog.for_turns().models().iter().map(Model::definition_version).collect::<Vec<_>>()
    };

    let mut moving = std::collections::BTreeSet::from([Release::VARIABLE]);
    for (release, built_in) in Release::ALL.iter().flat_map(|it| [(it, "openai"), (it, "azure")]) {
        let base = Env::from_iter([
            (Release::VARIABLE, release.as_str()),
            ("OPENGENI_OPENAI_PROVIDER", built_in),
            ("OPENGENI_MODEL_PROVIDERS_JSON", &registry.to_string()),
        ]);
        let before = digests(&base);
        let moves = |name: &&str| {
            VALUES.iter().copied().chain([prices.as_str()]).any(|value| {
                let mut env = base.clone();
                env.set(*name, value);
                digests(&env) != before
            })
        };
        moving.extend(Variable::all_in(*release).map(|it| it.name).filter(moves));
    }
    assert_eq!(moving, DigestInput::ALL.iter().map(|input| input.variable).collect());
}

#[test]
fn a_catalog_that_would_take_too_long_to_hash_is_refused_at_once() {
    let (long, ids) = ("a".repeat(100_000), (0..3_000).map(|number| format!("m{number}")));
    let mut provider = provider();
    provider["defaultHeaders"]["x-open"] = long.as_str().into();
    provider["models"] = ids.clone().map(|id| json!({"id": id})).collect();
    let registry = Env::from_iter([("OPENGENI_MODEL_PROVIDERS_JSON", format!("[{provider}]"))]);
    let built_in = Env::from_iter([
        ("OPENGENI_OPENAI_BASE_URL", format!("https://proxy.example/{long}")),
        ("OPENGENI_OPENAI_ALLOWED_MODELS", ids.collect::<Vec<_>>().join(",")),
    ]);
    for (env, provider) in [(registry, "`north`"), (built_in, "`openai`")] {
        let report = Catalog::load(&env).unwrap_err();
        assert!(report.errors().map(|error| error.code().name).eq(["too-large"]), "{report}");
        assert!(report.to_string().contains(provider), "{report}");
    }
}
