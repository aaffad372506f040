//! Imports from, and audits against, small catalogs in the shape of models.dev's.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_models_dev::{Catalog, Env, Import, ImportError, ImportRequest, PriceSource};
use serde_json::{Value, json};

const URL: &str = "https://north.example/v1";
const REGISTRY: &str = "OPENGENI_MODEL_PROVIDERS_JSON";
const KEY: &str = "4f1c9a7e2b8d40368c5e1f7a9b3d2e60";

fn with(mut object: Value, more: &Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn model(more: &Value) -> Value {
    with(
        json!({"tool_call": true, "limit": {"context": 256_000, "output": 8_000}, "cost": {"input": 2, "output": 6}}),
        more,
    )
}

fn efforts(words: &Value) -> Value {
    model(
        &json!({"reasoning": true, "reasoning_options": [{"type": "toggle"}, {"type": "effort", "values": words}]}),
    )
}

fn import(
    models: &Value,
    request: ImportRequest<'_>,
    variables: &[(&str, &str)],
) -> Result<Import, ImportError> {
    let source =
        json!({"north": {"api": URL, "env": ["NORTH_API_KEY"], "models": models}}).to_string();
    let request = ImportRequest { provider: "north", ..request };
    PriceSource::parse(&source).unwrap().import(&request, &variables.iter().copied().collect())
}

fn merge(models: &Value, registry: &str) -> Result<Import, ImportError> {
    import(
        models,
        ImportRequest { merge: true, ..ImportRequest::default() },
        &[(REGISTRY, registry)],
    )
}

fn parsed(import: Result<Import, ImportError>) -> Value {
    serde_json::from_str(&import.unwrap().registry).unwrap()
}

/// Each provider's id and protocol, and its models' ids.
fn outline(registry: &Value) -> Value {
    let ids = |it: &Value| {
        it["models"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect::<Value>()
    };
    registry.as_array().unwrap().iter().map(|it| json!([it["id"], it["api"], ids(it)])).collect()
}

fn provider(more: &Value) -> Value {
    with(
        json!({"id": "north", "baseUrl": URL, "apiKeyEnv": "NORTH_API_KEY", "models": [{"id": "north/old"}]}),
        more,
    )
}

#[test]
fn a_model_that_cannot_run_a_turn_is_imported_only_by_name() {
    let models = json!({
        "embed": model(&json!({"tool_call": false})),
        "heron": model(&json!({})),
        "other": model(&json!({"provider": {"npm": "@ai-sdk/anthropic"}})),
        "remote": model(&json!({"provider": {"api": "https://${REGION}.north.example/v1"}})),
    });
    let all = import(&models, ImportRequest::default(), &[]);
    assert!(all.as_ref().unwrap().remarks.keys()[0].starts_with("3 of 4 models"));
    assert_eq!(outline(&parsed(all)), json!([["north", "chat", ["north/heron"]]]));

    let named = ImportRequest { models: &["embed".to_owned()], ..ImportRequest::default() };
    assert_eq!(
        outline(&parsed(import(&models, named, &[]))),
        json!([["north", "chat", ["north/embed"]]])
    );
}

#[test]
fn efforts_follow_the_source_and_the_release() {
    let models =
        json!({"a": efforts(&json!(["max", null, "high", "none"])), "b": efforts(&json!(["max"]))});
    for (release, of_a, b_reasons) in [
        ("0.6.9", json!(["none", "high"]), false),
        ("0.18.0", json!(["none", "high", "max"]), true),
    ] {
        let registry = parsed(import(
            &models,
            ImportRequest::default(),
            &[("OPENGENI_CONFIG_RELEASE", release)],
        ));
        let reasoning = &registry[0]["models"][0]["capabilities"]["reasoning"];
        assert_eq!((&reasoning["efforts"], &reasoning["defaultEffort"]), (&of_a, &json!("high")));
        assert_eq!(registry[0]["models"][1]["reasoningEffort"], b_reasons);
    }
}

#[test]
fn an_input_limit_is_kept_up_to_the_window() {
    for (input, expected) in [(0, 92_000), (60_000, 60_000), (100_000, 100_000), (120_000, 100_000)]
    {
        let limit = json!({"limit": {"context": 100_000, "input": input, "output": 8_000}});
        let registry = parsed(import(&json!({"a": model(&limit)}), ImportRequest::default(), &[]));
        assert_eq!(registry[0]["models"][0]["effectiveContextWindowTokens"], expected);
    }
}

#[test]
fn each_protocol_gets_a_provider_of_its_own() {
    let first = json!({"a": model(&json!({"provider": {"shape": "responses"}}))});
    let both = with(first.clone(), &json!({"b": model(&json!({}))}));
    assert_eq!(
        outline(&parsed(import(&both, ImportRequest::default(), &[]))),
        json!([["north", "chat", ["north/b"]], ["north-responses", "responses", ["north/a"]]])
    );
    let in_use = import(&first, ImportRequest::default(), &[]).unwrap().registry;
    assert_eq!(
        outline(&parsed(merge(&both, &in_use))),
        json!([["north", "responses", ["north/a"]], ["north-chat", "chat", ["north/b"]]])
    );
}

#[test]
fn a_merge_updates_a_price_and_keeps_all_else() {
    let rates = |input: u64| json!({"inputMicrosPerMillionTokens": input, "outputMicrosPerMillionTokens": 6_000_000, "marginBps": 1_500});
    let heron = json!({"id": "heron", "upstreamModelId": "heron-3", "aliases": ["h"], "label": "Ours", "hostedWebSearch": true, "pricing": rates(1)});
    let north = provider(&json!({
        "baseUrl": "https://proxy.example/v1", "api": "responses", "models": [heron],
        "defaultHeaders": {"X-Team": "a"}, "publicDefaultHeaderNames": ["x-team"],
    }));
    let south = r#"{"models":[{"label":"Z","id":"south/tern"}],"id":"south","baseUrl":"https://south.example/v1","apiKeyEnv":"SOUTH_KEY","note":1.5}"#;
    let models = json!({"heron-3": efforts(&json!(["low"])), "crane": model(&json!({}))});
    let merged = merge(&models, &format!("[{south},{north}]"));
    assert!(merged.as_ref().unwrap().registry.starts_with(&format!("[{south},")));

    let merged = parsed(merged);
    assert_eq!(outline(&merged)[1], json!(["north", "responses", ["heron", "north/crane"]]));
    assert_eq!(
        with(merged[1].clone(), &json!({"models": []})),
        with(north, &json!({"models": []}))
    );
    let heron = &merged[1]["models"][0];
    assert_eq!((&heron["aliases"], &heron["label"]), (&json!(["h"]), &json!("Ours")));
    assert_eq!(heron["pricing"]["default"], rates(2_000_000));
    assert_eq!(parsed(merge(&models, &merged.to_string())), merged);
}

#[test]
fn a_merge_finds_a_provider_by_its_url() {
    let in_use = json!([provider(&json!({"id": "ours", "baseUrl": format!("{URL}/")}))]);
    let merged = parsed(merge(&json!({"a": model(&json!({}))}), &in_use.to_string()));
    assert_eq!(outline(&merged), json!([["ours", null, ["north/old", "ours/a"]]]));
}

#[test]
fn a_merge_refuses_a_registry_with_a_secret_in_it() {
    for secret in [
        json!({"apiKey": KEY}),
        json!({"apiKeyEnv": KEY}),
        json!({"api_key": KEY}),
        json!({"defaultHeaders": {"x-team": "a", "x-tenant": KEY}, "publicDefaultHeaderNames": ["x-team"]}),
        json!({"defaultQuery": {"code": KEY}}),
        json!({"models": [{"id": "south/a", "apiKey": KEY}]}),
    ] {
        let in_use = json!([with(provider(&json!({"id": "south"})), &secret)]).to_string();
        let error = merge(&json!({"a": model(&json!({}))}), &in_use).unwrap_err();
        assert!(matches!(error, ImportError::InlineSecret { .. }), "{secret}: {error}");
        assert!(!error.to_string().contains(KEY));
    }
}

#[test]
fn an_audit_matches_by_url_and_then_by_id() {
    let listed = |url: &str, input: u64| json!({"api": url, "models": {"a": {"cost": {"input": input, "output": 0}}}});
    let source = json!({
        "north": listed("https://intl.north.example/v1", 1), "north-eu": listed(URL, 2),
        "south": listed("https://south.example/v1", 3), "south-plan": listed("https://south.example/v1", 0),
    })
    .to_string();
    for (id, url, rate) in [
        ("north", "https://NORTH.example/v1/", Some(2_000_000)),
        ("north", "https://proxy.example/v1", Some(1_000_000)),
        ("south", "https://south.example/v1", Some(3_000_000)),
        ("ours", "https://south.example/v1", None),
    ] {
        let models = json!([{"id": "x/a", "upstreamModelId": "a"}]);
        let registry =
            json!([{"id": id, "baseUrl": url, "apiKey": KEY, "models": models}]).to_string();
        let catalog = Catalog::load(&Env::from_iter([(REGISTRY, registry)])).unwrap();
        let audit = PriceSource::parse(&source).unwrap().audit(&catalog);
        assert_eq!(audit.differences.first().and_then(|it| it.source), rate, "{id} at {url}");
        assert_eq!(audit.compared, usize::from(rate.is_some()));
    }
}

#[test]
fn a_limit_may_be_written_with_a_decimal_point() {
    let registry = |limit: Value| {
        let models = json!({"heron": model(&json!({"limit": limit}))});
        import(&models, ImportRequest::default(), &[]).unwrap().registry
    };
    let whole = registry(json!({"context": 4096, "output": 1024}));
    assert!(whole.contains(r#""contextWindowTokens":4096,"#), "{whole}");
    assert_eq!(registry(json!({"context": 4096.0, "output": 1024.0})), whole);
}

/// The input rate that `dollars` becomes, and whether a remark says that it was rounded.
fn micros(dollars: &str) -> Option<(u64, bool)> {
    let source = format!(
        r#"{{"north": {{"api": "{URL}", "models": {{"a": {{"cost": {{"input": {dollars}, "output": 0}}}}}}}}}}"#
    );
    let request = ImportRequest { provider: "north", ..ImportRequest::default() };
    let import = PriceSource::parse(&source).unwrap().import(&request, &Env::default()).unwrap();
    let is_rounded = import.remarks.keys().any(|it| it.contains("rounded"));
    let rates = &parsed(Ok(import))[0]["models"][0]["pricing"]["default"];
    Some((rates["inputMicrosPerMillionTokens"].as_u64()?, is_rounded))
}

#[test]
fn dollars_convert_in_decimal() {
    // In floating point, the first two come to 1004999.99… and 2009999.99….
    for (dollars, expected) in [
        ("1.005", 1_005_000),
        ("2.01", 2_010_000),
        ("0", 0),
        ("15", 15_000_000),
        ("2.5e-3", 2_500),
        ("1E2", 100_000_000),
    ] {
        assert_eq!(micros(dollars), Some((expected, false)), "{dollars}");
    }
}

#[test]
fn rounding_is_to_the_nearest_and_never_to_free() {
    for (dollars, expected) in
        [("0.049999999999999996", 50_000), ("0.0000025", 3), ("0.0000024", 2), ("1e-9", 1)]
    {
        assert_eq!(micros(dollars), Some((expected, true)), "{dollars}");
    }
}

#[test]
fn what_is_no_price_sets_none() {
    assert_eq!(["-1", "null", "\"2\"", "1e30", "1e10"].map(micros), [None; 5]);
}

#[test]
fn a_merge_puts_an_indented_registry_on_one_line_in_its_own_order() {
    let south = r#"{"id":"south","baseUrl":"https://south.example/v1","apiKeyEnv":"SOUTH_KEY","defaultQuery":{"z":"a, b","a":"1"},"publicDefaultQueryNames":["z","a"],"models":[{"id":"south/tern"}]}"#;
    let indented = format!("[{}]", south.replace("{\"", "{\r\n  \"").replace("\":", "\": "));
    let merged = merge(&json!({"a": model(&json!({}))}), &indented).unwrap().registry;
    assert!(merged.starts_with(&format!("[{south},")), "{merged}");
}

#[test]
fn further_providers_take_the_ids_that_are_free() {
    let at =
        |host: &str| model(&json!({"provider": {"api": format!("https://{host}.example/v1")}}));
    let models = json!({"a": at("a"), "b": at("b"), "c": at("c"), "d": at("A")});
    let other = json!({"id": "north-chat-2", "baseUrl": "https://x.example/v1", "apiKeyEnv": "X_KEY", "models": [{"id": "x/a"}]});
    assert_eq!(
        outline(&parsed(merge(&models, &json!([other]).to_string()))),
        json!([
            ["north-chat-2", null, ["x/a"]],
            ["north", "chat", ["north/a", "north/d"]],
            ["north-chat", "chat", ["north/b"]],
            ["north-chat-3", "chat", ["north/c"]],
        ])
    );
}

#[test]
fn a_source_lists_at_most_200_000_providers_and_models() {
    let source = |models: usize| {
        let models: Vec<_> = (0..models).map(|number| format!(r#""{number}":{{}}"#)).collect();
        format!(r#"{{"north": {{"models": {{{}}}}}}}"#, models.join(","))
    };
    assert!(PriceSource::parse(&source(199_999)).is_ok());
    assert!(PriceSource::parse(&source(200_000)).unwrap_err().to_string().contains("200,000"));
}

#[test]
fn an_import_stops_once_it_is_larger_than_a_variable_may_be() {
    // Each further provider repeats the name.
    let at =
        |number| (format!("{number}"), json!({"provider": {"api": format!("{URL}/{number}")}}));
    let models: Value = (0..20).map(at).collect();
    let source =
        json!({"north": {"api": URL, "name": "n".repeat(1 << 20), "models": models}}).to_string();
    let request = ImportRequest { provider: "north", ..ImportRequest::default() };
    let import = PriceSource::parse(&source).unwrap().import(&request, &Env::default());
    assert_eq!(import.unwrap_err(), ImportError::TooLarge);
}
