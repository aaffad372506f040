//! A turn from acceptance to charge, and then the same turn after a price change.
//!
//! Run it with `cargo run -p opengeni-config --example service`.

#![expect(clippy::print_stdout, reason = "it is a demonstration")]

use std::error::Error;

use opengeni_config::contracts::{ReasoningEffort, Source};
use opengeni_config::policy::{self, Charge, Request, Turn, TurnRow, metadata};
use opengeni_config::pricing::Reply;
use opengeni_config::{Config, Env, Report};
use serde_json::{Map, Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let config = deployment(2_000_000)?;

    // The API accepts a turn by alias, and stores its policy in the turn's metadata.
    let request = Request::explicit("heron", ReasoningEffort::High, Source::Session);
    let mut stored = Map::new();
    metadata::write(&mut stored, &policy::resolve(config.catalog(), request)?);
    let stored = Value::Object(stored).to_string();
    println!("stored:  {stored}");

    // A worker picks it up, and calls the provider with any HTTP client.
    let turn = pick_up(&config, &stored)?;
    let request = turn.provider().request()?;
    println!("request: POST {:?} {:?}", request.url, request.headers);
    println!(
        "model:   {}, with room for {} tokens",
        turn.model().upstream_id(),
        turn.context().input_budget_tokens
    );

    // A stream has usage near its end, if `stream_options.include_usage` asked for it.
    let (text, end) = (
        json!({"choices": [{"delta": {"content": "Hi"}}], "usage": null}),
        json!({"choices": [{"finish_reason": "stop"}]}),
    );
    let usage = json!({"prompt_tokens": 12_000, "prompt_tokens_details": {"cached_tokens": 8_000}, "completion_tokens": 500});
    let with_usage = [text.clone(), end.clone(), json!({"choices": [], "usage": usage})];
    println!("charge:  {}", describe(&charge_stream(&turn, &with_usage)?));
    println!("charge:  {}", describe(&charge_stream(&turn, &[text, end])?));

    // The operator raises the price while the turn is still queued.
    let refusal = pick_up(&deployment(3_000_000)?, &stored).err().ok_or("the turn should fail")?;
    println!("later:   {refusal}");
    Ok(())
}

fn pick_up(config: &Config, stored: &str) -> Result<Turn, Box<dyn Error>> {
    let policy = metadata::read(&serde_json::from_str(stored)?)?.ok_or("the turn has no policy")?;
    let row = TurnRow {
        model: "north/heron",
        reasoning_effort: ReasoningEffort::High,
        latency: policy::Latency::Standard,
    };
    Ok(policy::verify(config.catalog(), &policy, row)?)
}

/// Some providers repeat a running total in every chunk, so only the last one with usage is charged.
fn charge_stream(turn: &Turn, chunks: &[Value]) -> Result<Charge, Box<dyn Error>> {
    let last = chunks.iter().rfind(|chunk| !chunk["usage"].is_null());
    let reply = last.map(Reply::from_value).transpose()?.unwrap_or_default();
    Ok(turn.charge(&reply)?)
}

fn describe(charge: &Charge) -> String {
    match charge {
        Charge::Debited { tokens, cost } => format!("{} for {tokens} tokens", cost.total()),
        Charge::Counted { tokens } => format!("none, but {tokens} tokens count"),
        Charge::External => "none, as it is paid for elsewhere".to_owned(),
        Charge::NoUsage => "none, as the reply has no usage".to_owned(),
    }
}

/// A real service calls `Config::from_env()`.
fn deployment(input_rate: u64) -> Result<Config, Report> {
    let registry = json!([{
        "id": "north",
        "baseUrl": "https://llm.north.example/v1",
        "apiKeyEnv": "NORTH_API_KEY",
        "models": [{
            "id": "north/heron",
            "upstreamModelId": "heron-3",
            "aliases": ["heron"],
            "contextWindowTokens": 400_000,
            "pricing": {
                "inputMicrosPerMillionTokens": input_rate,
                "cachedInputMicrosPerMillionTokens": 200_000,
                "outputMicrosPerMillionTokens": 6_000_000,
                "marginBps": 2_500
            }
        }]
    }]);
    Config::load(&Env::from_iter([
        ("OPENGENI_MODEL_PROVIDERS_JSON", registry.to_string().as_str()),
        ("OPENGENI_USAGE_LIMITS_MODE", "managed"),
        ("NORTH_API_KEY", "not-a-real-key"),
    ]))
}

#[test]
fn runs_to_its_end() -> Result<(), Box<dyn Error>> {
    main()
}
