//! A deployment to run against: its environment, and one server that plays both its API and its provider.

use std::sync::mpsc::{self, Receiver};

use opengeni_config::{Config, Env};
use serde_json::{Value, json};
use tiny_http::{Method, Response, Server};

use crate::Result;

const STREAM: &str = r#"data: {"id":"chat-1","choices":[{"index":0,"delta":{"content":"Hi"}}],"usage":null}

data: {"id":"chat-1","choices":[{"index":0,"delta":{},"finish_reason":"stop"}],"usage":null}

data: {"id":"chat-1","choices":[],"usage":{"prompt_tokens":12000,"prompt_tokens_details":{"cached_tokens":8000},"completion_tokens":500}}

data: [DONE]

"#;

#[cfg_attr(not(test), expect(dead_code, reason = "only the test looks at the calls"))]
pub(crate) struct Mock {
    pub(crate) url: String,
    pub(crate) env: Env,
    pub(crate) model_calls: Receiver<ModelCall>,
}

#[cfg_attr(not(test), expect(dead_code, reason = "only the test looks at the calls"))]
pub(crate) struct ModelCall {
    pub(crate) path: String,
    pub(crate) headers: Vec<String>,
    pub(crate) body: Value,
}

impl Mock {
    pub(crate) fn start() -> Result<Self> {
        let server = Server::http("127.0.0.1:0").map_err(|error| error.to_string())?;
        let url = format!("http://{}", server.server_addr());
        let env = environment(&url);
        let config = Config::load(&env)?;
        let models: Vec<_> = config.catalog().models().iter().map(|it| it.for_clients()).collect();
        let listing = json!({ "models": models }).to_string();

        let (sender, model_calls) = mpsc::channel();
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let mut answer = listing.as_str();
                if *request.method() == Method::Post {
                    let call = ModelCall {
                        path: request.url().to_owned(),
                        headers: request.headers().iter().map(ToString::to_string).collect(),
                        body: serde_json::from_reader(request.as_reader()).unwrap_or_default(),
                    };
                    sender.send(call).ok();
                    answer = STREAM;
                }
                request.respond(Response::from_string(answer)).ok();
            }
        });
        Ok(Self { url, env, model_calls })
    }
}

fn environment(url: &str) -> Env {
    let registry = json!([{
        "id": "north",
        "baseUrl": format!("{url}/v1"),
        "apiKeyEnv": "NORTH_API_KEY",
        "models": [{
            "id": "north/heron",
            "upstreamModelId": "heron-3",
            "aliases": ["heron"],
            "pricing": {
                "inputMicrosPerMillionTokens": 2_000_000,
                "cachedInputMicrosPerMillionTokens": 200_000,
                "outputMicrosPerMillionTokens": 6_000_000,
                "marginBps": 2_500
            }
        }]
    }]);
    Env::from_iter([
        ("OPENGENI_MODEL_PROVIDERS_JSON", registry.to_string().as_str()),
        ("OPENGENI_USAGE_LIMITS_MODE", "managed"),
        ("NORTH_API_KEY", "north-key"),
        ("OPENAI_CUSTOM_HEADERS", "X-Team: search"),
    ])
}
