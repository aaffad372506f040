//! A turn from acceptance to its billing rows, over HTTP, with a mock of OpenGeni's API and of a
//! provider on localhost.
//!
//! Run it with `cargo run -p opengeni-config --example service`.

#![expect(clippy::print_stdout, reason = "it is a demonstration")]

mod mock;

use std::error::Error;
use std::io::{BufRead, BufReader};

use opengeni_config::Config;
use opengeni_config::policy::{
    self, Call, Latency, Outcome, ReasoningEffort, Request, Source, Turn, TurnIds, TurnRow,
    WorkspacePolicy, metadata,
};
use serde_json::{Map, Value, json};

use mock::Mock;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let outcome = run(&Mock::start()?)?;

    // The rows come first, because a call can be debited and still fail.
    for event in &outcome.usage_events {
        println!("usage event: {}", json!(event));
    }
    for debit in &outcome.debits {
        println!("debit: {}", json!(debit));
    }
    match outcome.failure {
        Some(failure) => Err(failure.into()),
        None => Ok(()),
    }
}

fn run(mock: &Mock) -> Result<Outcome> {
    // A real service calls `Config::from_env()`.
    let config = Config::load(&mock.env)?;
    let catalog = config.catalog();
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();

    // At start-up, prove that the API beside this service has the same models.
    let mut listing = client.get(format!("{}/v1/config/client", mock.url)).call()?;
    catalog.check_against(&listing.body_mut().read_to_string()?)?;

    // The API accepts a turn by alias, and stores its policy in the turn's metadata.
    WorkspacePolicy::default().check_model(catalog, "heron")?;
    let request = Request::explicit("heron", ReasoningEffort::High, Source::Session);
    let mut stored = Map::new();
    metadata::write(&mut stored, &policy::resolve(catalog, request)?);

    // A worker picks it up.
    let accepted = metadata::read(&Value::Object(stored))?.ok_or("the turn has no policy")?;
    let row = TurnRow {
        model: "north/heron",
        reasoning_effort: ReasoningEffort::High,
        latency: Latency::Standard,
    };
    let turn = policy::verify(catalog, &accepted, row)?;
    let mut meter = turn.meter(TurnIds { session: "s1", turn: "t1", dispatch: "d1" });

    let stream = ask(&client, &turn, "Hello")?;
    Ok(follow(stream, meter.call()))
}

fn ask(client: &ureq::Agent, turn: &Turn, prompt: &str) -> Result<impl BufRead + use<>> {
    let body = json!({
        "model": turn.model().upstream_id(),
        "messages": [{"role": "user", "content": prompt}],
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    let request = turn.provider().request()?.to_http(body.to_string())?;
    Ok(BufReader::new(client.run(request)?.into_body().into_reader()))
}

/// It returns no error, so that nothing can leave it without the call's rows.
fn follow(stream: impl BufRead, mut call: Call<'_>) -> Outcome {
    for line in stream.lines() {
        let Ok(line) = line else { return call.interrupt() };
        // This provider puts each event on one line. A real service uses a reader of server-sent events.
        if let Some(data) = line.strip_prefix("data: ") {
            call.push(data);
        }
    }
    call.finish()
}

#[test]
fn a_turn_over_http_gives_the_workers_rows() -> Result<()> {
    let mock = Mock::start()?;
    let outcome = run(&mock)?;

    let sent = mock.model_calls.try_recv()?;
    assert_eq!(sent.path, "/v1/chat/completions");
    assert_eq!(sent.body["model"], "heron-3");
    for header in
        ["authorization: Bearer north-key", "content-type: application/json", "x-team: search"]
    {
        assert!(sent.headers.iter().any(|sent| sent == header), "{header}");
    }

    let events = outcome.usage_events.iter().map(|it| (it.idempotency_key.as_str(), it.quantity));
    assert_eq!(
        events.collect::<Vec<_>>(),
        [("usage:model.tokens:t1:chat-1", 12_500), ("usage:model.cost:t1:chat-1", 15_750)]
    );
    assert!(outcome.debits.iter().map(|debit| debit.amount.0).eq([15_750]));
    assert_eq!(outcome.failure, None);
    Ok(())
}
