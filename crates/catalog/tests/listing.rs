//! A catalog against the models that an API lists.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_catalog::{ApiError, Catalog, Env, MismatchKind, Model};
use serde_json::json;

const LATER: (&str, &str) = ("OPENGENI_CONFIG_RELEASE", "0.18.0");

fn load(variables: &[(&str, &str)]) -> Catalog {
    Catalog::load(&variables.iter().copied().collect::<Env>()).unwrap()
}

fn reply(catalog: &Catalog) -> String {
    json!({"models": catalog.models().iter().map(Model::for_clients).collect::<Vec<_>>()})
        .to_string()
}

fn mismatches(catalog: &Catalog, reply: &str) -> Vec<(String, MismatchKind)> {
    match catalog.check_against(reply) {
        Err(ApiError::Mismatched(all)) => all.into_iter().map(|it| (it.model, it.kind)).collect(),
        other => other.map(|_| Vec::new()).unwrap(),
    }
}

fn registry(model: &str) -> Catalog {
    let text = format!(
        r#"[{{"id": "n", "baseUrl": "https://n.example/v1", "apiKey": "k", "models": [{model}]}}]"#
    );
    load(&[("OPENGENI_MODEL_PROVIDERS_JSON", &text)])
}

#[test]
fn it_names_each_model_whose_turns_would_fail() {
    let api = reply(&registry(r#"{"id": "heron", "aliases": ["bird"]}"#));
    for (ours, kind) in [
        (r#"{"id": "crane", "aliases": ["heron"]}"#, MismatchKind::Missing),
        (r#"{"id": "heron", "upstreamModelId": "h-2"}"#, MismatchKind::DefinedOtherwise),
        (r#"{"id": "heron"}"#, MismatchKind::LacksAlias("bird".into())),
    ] {
        assert_eq!(mismatches(&registry(ours), &api), [("heron".into(), kind)]);
    }
}

#[test]
fn a_model_that_only_this_catalog_has_fails_nothing() {
    assert_eq!(registry(r#"{"id": "heron"}"#).check_against(&reply(&load(&[]))), Ok(3));
}

#[test]
fn the_subscriptions_that_the_api_lists_must_be_turned_on_here() {
    let with_codex = load(&[LATER, ("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", "true")]);
    let api = reply(with_codex.with_codex());
    assert_eq!(with_codex.check_against(&api), Ok(6));
    assert_eq!(mismatches(&load(&[LATER]), &api).len(), 3);
}

#[test]
fn a_reply_that_proves_nothing_is_no_pass() {
    let catalog = load(&[]);
    for text in
        ["", "<html>", "[]", r#"{"error": "sk-1"}"#, r#"{"models": []}"#, r#"{"models": [7]}"#]
    {
        let error = catalog.check_against(text).unwrap_err();
        assert!(matches!(&error, ApiError::Malformed(cause) if !cause.contains("sk-1")), "{text}");
    }
    let bare = r#"{"models": [{"id": "gpt-5.6-sol", "definitionVersion": null}]}"#;
    assert_eq!(mismatches(&catalog, bare), [("gpt-5.6-sol".into(), MismatchKind::NoDigest)]);
}
