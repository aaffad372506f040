//! The URL and headers with which each kind of provider is called.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use opengeni_catalog::{Catalog, RequestError, Secret};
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
            &json!({"defaultHeaders": {"X-Team": " a\tb "}, "defaultQuery": {"a&b": "c=d#e f*~"}})
        )
        .unwrap(),
        [
            "https://north.example/v1/chat/completions?a%26b=c%3Dd%23e%20f%2A~",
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

#[test]
fn a_codex_base_gets_its_path_once() {
    for base in [
        "https://north.example/api",
        "https://north.example/api/codex",
        "https://north.example/api/codex/",
    ] {
        let provider = json!({"kind": "codex-subscription", "api": "responses", "baseUrl": base});
        assert_eq!(
            registry_request(&provider).unwrap(),
            ["https://north.example/api/codex/responses"]
        );
    }
}

fn later_catalog(custom_headers: &str) -> Catalog {
    let provider = |id: &str| json!({"id": id, "baseUrl": "https://north.example/v1/", "models": [{"id": id}]});
    let (mut keyed, mut open) = (provider("keyed"), provider("open"));
    keyed["apiKey"] = "k".into();
    keyed["defaultHeaders"] = json!({"OpenAI-Project": "own"});
    keyed["defaultQuery"] = json!({"zone": "eu west"});
    open["kind"] = "anonymous".into();
    let registry = json!([keyed, open]).to_string();
    let env = [
        ("OPENGENI_CONFIG_RELEASE", "0.18.0"),
        ("OPENGENI_MODEL_PROVIDERS_JSON", &registry),
        ("OPENAI_ORG_ID", " org-1\n"),
        ("OPENAI_PROJECT_ID", "project-1"),
        ("OPENAI_CUSTOM_HEADERS", custom_headers),
    ];
    Catalog::load(&Env::from_iter(env)).unwrap()
}

fn headers(model: &str, custom_headers: &str) -> Result<Vec<String>, RequestError> {
    let request = later_catalog(custom_headers).get(model).unwrap().provider().request()?;
    Ok(request.headers.iter().map(|(name, value)| format!("{name}: {}", value.expose())).collect())
}

#[test]
fn the_openai_account_goes_where_the_sdk_sends_it() {
    assert_eq!(
        headers("keyed", "").unwrap(),
        ["authorization: Bearer k", "openai-organization: org-1", "openai-project: own"]
    );
    assert_eq!(headers("open", "").unwrap(), [""; 0]);
}

#[test]
fn custom_headers_replace_the_key_but_not_the_providers_own() {
    let custom =
        "X-Team: a\r\n\nno colon\n x-team : b: c \nAuthorization: Basic 1\nOpenAI-Project: p";
    assert_eq!(
        headers("keyed", custom).unwrap(),
        [
            "authorization: Basic 1",
            "openai-organization: org-1",
            "openai-project: own",
            "x-team: b: c"
        ]
    );
    assert_eq!(headers("open", custom).unwrap(), ["x-team: b: c"]);
    assert_eq!(headers("keyed", "Basic user:password"), Err(RequestError::InvalidHeaderName));
}

#[test]
fn an_sdk_gets_the_base_and_the_query_apart() {
    let base = later_catalog("").get("keyed").unwrap().provider().api_base().unwrap();
    assert_eq!(base.url.expose(), "https://north.example/v1");
    assert_eq!(base.query, [("zone".to_owned(), "eu west".into())]);
}

#[test]
fn a_workspaces_key_goes_only_to_a_workspaces_provider() {
    let (catalog, key) = (later_catalog(""), Secret::from("w-1"));
    let provider = |model| catalog.for_turns().get(model).unwrap().provider();
    let gateway = provider("workspace-gateway/kimi-k3");
    assert_eq!(gateway.request(), Err(RequestError::MissingKey));
    assert_eq!(gateway.request_with(&" ".into()), Err(RequestError::MissingKey));
    assert_eq!(gateway.request_with(&key).unwrap().headers[0].1.expose(), "Bearer w-1");
    assert_eq!(provider("keyed").request_with(&key), Err(RequestError::UnexpectedKey));
    assert_eq!(provider("open").request_with(&key), Err(RequestError::UnexpectedKey));
}
