//! Commands on inputs that grow in one dimension or two. Ten times the input should take about ten
//! times as long, or be refused at once.

use std::fs;

use opengeni_config::Release;
use serde_json::{Value, json};

use super::process::{Program, Run};
use super::workload::{Workload, model, price_source, provider, worker_log};
use super::{print_table, ratio};

/// Named files, at a scale of 1 or 10.
type Inputs = fn(usize) -> Vec<(&'static str, String)>;

const CASES: [(&str, &str, Inputs); 10] = [
    ("An env file of 9,000 short lines", "check --env-file env", short_lines::<9_000>),
    ("An env file of 400,000 short lines", "check --env-file env", short_lines::<400_000>),
    ("50 workloads that share 500 models", "check --manifest manifest", workloads_by_models),
    ("An audit of 500 providers", "prices audit source --env-file env", providers),
    ("2,000 tiers and 50,000 rows", "cost --usage usage --env-file env", tiers_by_rows),
    ("1,000 headers on 1,000 models", "check --env-file env", headers_by_models),
    ("500,000 calls with keys", "cost --usage lines", keyed_calls),
    (
        "An import of 2,000 models with their own URLs",
        "prices import source --provider vendor0",
        own_urls,
    ),
    ("A base URL of 50,000 bytes on 5,000 allowed models", "models --env-file env", url_by_models),
    ("A source of 100,000 empty models", "prices audit source", empty_models),
];

pub(super) fn run() -> anyhow::Result<()> {
    let program = Program::build()?;
    let cell = |run: &Run| format!("{run}, exit {}", run.status);
    let mut rows = Vec::new();
    for (label, words, inputs) in CASES {
        let measure = |scale| {
            for (name, text) in inputs(scale) {
                fs::write(program.dir().join(name), text)?;
            }
            Run::even_if_refused(&mut program.command(words))
        };
        let (small, large) = (measure(1)?, measure(10)?);
        rows.push((label, vec![cell(&small), cell(&large), ratio(large.nanos / small.nanos)]));
    }
    print_table(
        "Growth",
        &["As stated", "Each number ten times as large", "Ratio"].map(str::to_owned),
        rows,
    );
    Ok(())
}

fn env_file(registry: &Value) -> (&'static str, String) {
    ("env", format!("VENDOR_API_KEY=key\nOPENGENI_MODEL_PROVIDERS_JSON='{registry}'\n"))
}

fn short_lines<const LINES: usize>(scale: usize) -> Vec<(&'static str, String)> {
    vec![(
        "env",
        (0..LINES * scale).map(|number| format!("V{number}=1\n")).collect::<Vec<_>>().concat(),
    )]
}

fn workloads_by_models(scale: usize) -> Vec<(&'static str, String)> {
    vec![("manifest", Workload::new(Release::default(), 500 * scale).manifest(50 * scale))]
}

fn providers(scale: usize) -> Vec<(&'static str, String)> {
    let listed = |number| {
        let mut listed = price_source(1)["vendor0"].take();
        listed["api"] = format!("https://llm.vendor{number}.example/v1").into();
        (format!("source{number}"), listed)
    };
    let registry = (0..500 * scale).map(|number| {
        let mut model = model(number);
        model["upstreamModelId"] = "model-0".into();
        provider((number, &[model]))
    });
    vec![
        env_file(&registry.collect()),
        ("source", (0..500 * scale).map(listed).collect::<Value>().to_string()),
    ]
}

fn tiers_by_rows(scale: usize) -> Vec<(&'static str, String)> {
    let mut model = model(1);
    let rates = model["pricing"].take();
    let tiers: Value = (1..=2_000 * scale)
        .map(|size| json!({ "minimumInputTokens": size, "pricing": rates }))
        .collect();
    model["pricing"] = json!({ "default": rates, "inputTokenTiers": tiers });
    let row = |size| {
        format!(
            "{}\n",
            json!({ "model": "m1", "usage": { "input_tokens": size, "output_tokens": 1 } })
        )
    };
    vec![
        env_file(&json!([provider((0, &[model]))])),
        ("usage", (0..50_000 * scale).map(row).collect()),
    ]
}

fn headers_by_models(scale: usize) -> Vec<(&'static str, String)> {
    let mut provider = provider((0, &(0..1_000 * scale).map(model).collect::<Vec<_>>()));
    for number in 0..1_000 * scale {
        provider["defaultHeaders"][format!("x-{number}")] = "1".into();
    }
    vec![env_file(&json!([provider]))]
}

fn keyed_calls(scale: usize) -> Vec<(&'static str, String)> {
    vec![("lines", worker_log("gpt-5.6-sol", 500_000 * scale))]
}

fn own_urls(scale: usize) -> Vec<(&'static str, String)> {
    let mut source = price_source(2_000 * scale);
    for number in 0..2_000 * scale {
        source["vendor0"]["models"][format!("model-{number}")]["provider"] =
            json!({ "api": format!("https://m{number}.vendor.example/v1") });
    }
    vec![("source", source.to_string())]
}

fn url_by_models(scale: usize) -> Vec<(&'static str, String)> {
    let path = "a".repeat(50_000 * scale);
    let models: Vec<_> = (0..5_000 * scale).map(|number| format!("m{number}")).collect();
    let env = format!(
        "OPENGENI_OPENAI_API_KEY=key\nOPENGENI_OPENAI_BASE_URL=https://llm.example/{path}\n\
         OPENGENI_OPENAI_ALLOWED_MODELS={}\n",
        models.join(",")
    );
    vec![("env", env)]
}

fn empty_models(scale: usize) -> Vec<(&'static str, String)> {
    let models: Vec<_> = (0..100_000 * scale).map(|number| format!(r#""{number}":{{}}"#)).collect();
    vec![("source", format!(r#"{{"vendor0":{{"models":{{{}}}}}}}"#, models.join(",")))]
}
