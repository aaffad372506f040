//! The URL and headers with which each kind of provider is called.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_catalog::{Catalog, RequestError};
use opengeni_settings::Env;
use serde_json::{Value, json};

/// The URL, then each header. Names are given without `OPENGENI_`.
fn request(model: &str, variables: &[(&str, &str)]) -> Result<Vec<String>, RequestError> {
    let env: Env =
        variables.iter().map(|(name, value)| (format!("OPENGENI_{name}"), value)).collect();
    let request =
        Catalog::load(&env).unwrap().with_codex().get(model).unwrap().provider().request()?;
    let headers = request.headers.iter().map(|(name, value)| format!("{name}: {}", value.expose()));
    Ok([request.url.expose().to_owned()].into_iter().chain(headers).collect())
}

fn registry_request(extra: &Value) -> Result<Vec<String>, RequestError> {
    let mut provider = json!({"id": "north", "baseUrl": "https://north.example/v1/?#", "apiKey": "k", "models": [{"id": "m"}]});
    provider.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    request("m", &[("MODEL_PROVIDERS_JSON", &json!([provider]).to_string())])
}

#[test]
fn openai_needs_a_key_and_takes_one_with_a_line_end() {
    assert_eq!(request("gpt-5.6-sol", &[]), Err(RequestError::MissingKey));
    assert_eq!(
        request("gpt-5.6-sol", &[("OPENAI_API_KEY", "sk-1\r\n")]).unwrap(),
        ["https://api.openai.com/v1/responses", "authorization: Bearer sk-1"]
    );
}

#[test]
fn azure_is_reached_in_three_ways() {
    let url = |name, value| {
        let common = [
            ("OPENAI_PROVIDER", "azure"),
            ("AZURE_OPENAI_AD_TOKEN", "t"),
            ("AZURE_OPENAI_DEPLOYMENT", "a/b"),
            ("AZURE_OPENAI_API_VERSION", "7"),
        ];
        request("gpt-5.6-sol", &[&common[..], &[(name, value)]].concat()).unwrap().remove(0)
    };
    assert_eq!(
        url("AZURE_OPENAI_ENDPOINT", "https://az.example/"),
        "https://az.example/openai/deployments/a%2Fb/responses?api-version=7"
    );
    assert_eq!(
        url("AZURE_OPENAI_BASE_URL", "https://az.example/openai"),
        "https://az.example/openai/responses?api-version=7"
    );
    assert_eq!(
        url("AZURE_OPENAI_BASE_URL", "https://az.example/OpenAI/v1/"),
        "https://az.example/OpenAI/v1/responses"
    );
}

#[test]
fn a_subscription_gets_no_key_of_the_deployment() {
    let request = request("codex/gpt-5.6-sol", &[("OPENAI_API_KEY", "sk-1")]);
    assert_eq!(request.unwrap(), ["https://chatgpt.com/backend-api/codex/responses"]);
}

#[test]
fn an_operators_text_stays_text() {
    assert_eq!(
        registry_request(
            &json!({"defaultHeaders": {"X-Team": " a\tb "}, "defaultQuery": {"a&b": "c=d#e"}})
        )
        .unwrap(),
        [
            "https://north.example/v1/chat/completions?a%26b=c%3Dd%23e",
            "authorization: Bearer k",
            "x-team: a\tb"
        ]
    );
    assert_eq!(
        registry_request(&json!({"apiKey": "k\r\nx-admin: 1"})),
        Err(RequestError::InvalidHeader("authorization".into()))
    );
    assert_eq!(
        registry_request(&json!({"baseUrl": "ftp://north.example"})),
        Err(RequestError::NotAWebUrl)
    );
}
