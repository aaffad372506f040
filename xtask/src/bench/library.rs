use std::collections::HashMap;
use std::hint::black_box;

use opengeni_config::contracts::{ReasoningEffort, Source, TurnExecutionPolicyV1};
use opengeni_config::policy::{self, Request, TurnIds, TurnRow};
use opengeni_config::pricing::Usage;
use opengeni_config::{Config, Env, Release};
use serde::de::IgnoredAny;
use serde_json::json;

use super::workload::Workload;
use super::{duration, print_table, ratio, time};
use crate::reference::Reference;

const EXTRA_MODELS: [usize; 4] = [0, 20, 1_000, 10_000];
/// `bench.ts` times the first six. Its load stands against both of ours, as ours leaves a model's
/// digest to the first turn.
const ROWS: [&str; 14] = [
    "Load, then resolve and verify a first turn",
    "Load and validate",
    "Look up a model",
    "Resolve a policy",
    "Verify a policy",
    "Price a call",
    "Estimate a turn's call",
    "Bare `HashMap` lookup",
    "Look up every model in turn",
    "Bare `HashMap`, every model in turn",
    "Read a stored policy",
    "Write a policy",
    "A whole reply to its rows",
    "Build a provider request",
];
const PER_TURN: std::ops::Range<usize> = 2..7;
const HASH_MAP: usize = 7;
const IDS: TurnIds<'_> = TurnIds { session: "s1", turn: "t1", dispatch: "d1" };

pub(super) fn run(release: Release, reference: Option<&Reference>) -> anyhow::Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::<Vec<f64>>::new());
    for workload in EXTRA_MODELS.map(|extra| Workload::new(release, extra)) {
        ours.push(measure(&workload)?);
        if let Some(reference) = reference {
            theirs.push(serde_json::from_str(
                &reference.run("bench.ts", &serde_json::to_string(&workload)?)?,
            )?);
        }
    }

    let columns = EXTRA_MODELS.map(|extra| format!("{} models", extra + 3));
    let table = |title, rows: std::ops::Range<usize>, cell: &dyn Fn(usize, usize) -> String| {
        print_table(
            title,
            &columns,
            rows.map(|row| (ROWS[row], (0..columns.len()).map(|size| cell(size, row)).collect())),
        );
    };
    table("Time per call", 0..ROWS.len(), &|size, row| duration(ours[size][row]));
    table("In bare lookups", PER_TURN, &|size, row| {
        format!("{:.1}", ours[size][row] / ours[size][HASH_MAP])
    });
    if let Some(first) = theirs.first() {
        table("The reference's time (times ours)", 0..first.len(), &|size, row| {
            format!(
                "{} ({})",
                duration(theirs[size][row]),
                ratio(theirs[size][row] / ours[size][row])
            )
        });
    }
    events(release)
}

/// Events without usage, beside the time that serde_json takes to skip them.
fn events(release: Release) -> anyhow::Result<()> {
    let registry = json!([{"id": "north", "baseUrl": "https://north.example", "apiKey": "k", "models": [{"id": "heron"}]}]);
    let mut env = Env::from_iter([(Release::VARIABLE, release.as_str())]);
    env.set("OPENGENI_MODEL_PROVIDERS_JSON", registry.to_string());
    let config = Config::load(&env)?;

    let chunk = |text: &str| {
        let choice = json!({"index": 0, "delta": {"content": text}, "logprobs": null, "finish_reason": null});
        json!({"id": "chatcmpl-B9MHDbslfkBeAs8l4bebGdFOJ6PeG", "object": "chat.completion.chunk",
               "created": 1_790_000_000, "model": "heron", "choices": [choice], "usage": null})
    };
    let delta = json!({"type": "response.output_text.delta", "sequence_number": 12, "item_id": "msg_67c9fdcf37fc8190",
                       "output_index": 0, "content_index": 0, "delta": " there", "logprobs": []});
    let mut rows = Vec::new();
    for (label, model, event) in [
        ("A Chat Completions chunk", "heron", chunk(" there")),
        (
            "One with 4 kB of text",
            "heron",
            chunk(&"A line of \"quoted\" text, which is escaped.\n".repeat(90)),
        ),
        ("A Responses text delta", "gpt-5.6-sol", delta),
    ] {
        let request = Request::explicit(model, ReasoningEffort::High, Source::Session);
        let row = TurnRow {
            model,
            reasoning_effort: request.reasoning_effort,
            latency: request.latency.mode,
        };
        let accepted = policy::resolve(config.catalog(), request)?;
        let mut meter = policy::verify(config.catalog(), &accepted, row)?.meter(IDS);
        let (mut call, event) = (meter.call(), event.to_string());
        let ours = time(|| call.push(black_box(&event)));
        let skip = time(|| serde_json::from_str::<IgnoredAny>(black_box(&event)));
        rows.push((label, vec![duration(ours), duration(skip), format!("{:.2}", ours / skip)]));
    }
    print_table(
        "An event without usage",
        &["Time", "serde_json's skip", "Ratio"].map(String::from),
        rows,
    );
    Ok(())
}

fn measure(workload: &Workload) -> anyhow::Result<[f64; ROWS.len()]> {
    let env: Env = workload.env.iter().collect();
    let config = Config::load(&env)?;
    let (catalog, name) = (config.catalog(), workload.model.as_str());
    let mut debiting = env.clone();
    debiting.set("OPENGENI_USAGE_LIMITS_MODE", "managed");
    let debiting = Config::load(&debiting)?;

    let request = Request::explicit(name, ReasoningEffort::High, Source::Session);
    let row = TurnRow {
        model: name,
        reasoning_effort: ReasoningEffort::High,
        latency: policy::Latency::Standard,
    };
    // Through JSON, so that it shares no pointer with the catalog.
    let stored = serde_json::to_string(&policy::resolve(catalog, request)?)?;
    let policy = TurnExecutionPolicyV1::from_json(&stored)?;
    let reply_text = json!({ "usage": workload.usage }).to_string();
    let turn = policy::verify(debiting.catalog(), &policy, row)?;
    let mut meter = turn.meter(IDS);
    let usage = Usage::from_value(&workload.usage)?;

    let mut ids: Vec<_> = catalog.models().iter().map(|model| model.id().to_string()).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut ids);
    let bare: HashMap<_, _> = ids.iter().cloned().zip(0_usize..).collect();
    let mut every_id = ids.iter().map(String::as_str).cycle();

    let first_turn = |config: Config| {
        policy::verify(config.catalog(), &policy::resolve(config.catalog(), request)?, row)
    };

    Ok([
        time(|| Config::load(black_box(&env)).map(first_turn)),
        time(|| Config::load(black_box(&env))),
        time(|| catalog.get(black_box(name))),
        time(|| policy::resolve(catalog, black_box(request))),
        time(|| policy::verify(catalog, black_box(&policy), black_box(row))),
        time(|| catalog.prices().cost(black_box(name), black_box(&usage))),
        time(|| black_box(&turn).model().estimate(black_box(&usage), turn.latency())),
        time(|| bare.get(black_box(name))),
        time(|| catalog.get(every_id.next()?)),
        time(|| bare.get(every_id.next()?)),
        time(|| TurnExecutionPolicyV1::from_json(black_box(&stored))),
        time(|| serde_json::to_string(black_box(&policy))),
        time(|| meter.call().reply(black_box(&reply_text))),
        time(|| black_box(&turn).provider().request()),
    ])
}
