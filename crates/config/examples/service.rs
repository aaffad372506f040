//! A turn from acceptance to charge, and then the same turn after a price change.
//!
//! Run it with `cargo run -p opengeni-config --example service`.

#![expect(clippy::print_stdout, reason = "it is a demonstration")]

use std::error::Error;

use opengeni_config::contracts::{ReasoningEffort, Source};
use opengeni_config::policy::{self, Charge, Request, Turn, TurnRow, metadata};
use opengeni_config::pricing::Usage;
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

    let reply = json!({
        "usage": {"prompt_tokens": 12_000, "prompt_tokens_details": {"cached_tokens": 8_000}, "completion_tokens": 500}
    });
    match turn.charge(&config.settings().billing, &Usage::from_value(&reply["usage"])?)? {
        Charge::Debited { tokens, cost } => {
            println!("charge:  {} for {tokens} tokens", cost.total())
        }
        Charge::Counted { tokens } => println!("charge:  none, but {tokens} tokens count"),
        Charge::External => println!("charge:  none, as a subscription pays"),
    }

    // The operator raises the price while the turn is still queued.
    let refusal = pick_up(&deployment(3_000_000)?, &stored).err().ok_or("the turn should fail")?;
    println!("later:   {refusal}");
    Ok(())
}

fn pick_up(config: &Config, stored: &str) -> Result<Turn, Box<dyn Error>> {
    let policy = metadata::read(&serde_json::from_str(stored)?)?.ok_or("the turn has no policy")?;
    let row = TurnRow { model: "north/heron", reasoning_effort: ReasoningEffort::High };
    Ok(policy::verify(config.catalog(), &policy, row)?)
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
