//! Changes that must not pass, and harmless ones that must.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

mod env_files;
mod property;
mod stranding;
mod unseen;
mod upgrade;
mod workloads;

use opengeni_deploy::config::Release;
use opengeni_deploy::diff::{Diff, Verdict};
use opengeni_deploy::{Deployment, Inputs, Source};
use serde_json::{Value, json};

const REGISTRY: &str = "OPENGENI_MODEL_PROVIDERS_JSON";
const PRICES: &str = "OPENGENI_MODEL_PRICING_JSON";
const ALLOWED: &str = "OPENGENI_OPENAI_ALLOWED_MODELS";
const DEFAULT: &str = "OPENGENI_OPENAI_MODEL";
const AZURE_KEY: &str = "OPENGENI_AZURE_OPENAI_API_KEY";
const GATEWAY_KEY: &str = "OPENGENI_VERCEL_AI_GATEWAY_API_KEY";
const CHANGE: &str = "cannot tell: unseen-change";
const KEY: &str = "OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY";
const ONE_KEY: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
const OTHER_KEY: &str = "QQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQQ=";

fn inputs(text: &str) -> Inputs {
    Inputs::of([Source::new("side", text).into()])
}

fn under(release: Release, text: &str) -> Inputs {
    let mut inputs = inputs(text);
    inputs.release = Some(release);
    inputs
}

fn line(name: &str, value: &str) -> String {
    format!("{name}='{value}'\n")
}

fn diff_of(old: &Inputs, new: &Inputs) -> Diff {
    Diff::new(&Deployment::load(old).unwrap(), &Deployment::load(new).unwrap()).unwrap()
}

fn diff(old: &str, new: &str) -> Diff {
    diff_of(&inputs(old), &inputs(new))
}

/// `safe`, or all that speaks against the change.
fn outcome(old: &str, new: &str) -> String {
    summary(&diff(old, new))
}

fn summary(diff: &Diff) -> String {
    let mut reasons: Vec<_> = diff.breaking.iter().map(|it| it.model.as_str()).collect();
    reasons.extend(diff.disagreements.iter().map(|it| it.fails_on.as_str()));
    reasons.extend(
        diff.stranded.iter().map(|it| if it.variable == KEY { "the key" } else { it.variable }),
    );
    reasons.extend(diff.splits_encryption_key.then_some("two keys"));
    reasons
        .extend(diff.diagnostics.iter().chain(&diff.doubts).map(|it| it.diagnostic().code().name));
    reasons.dedup();
    assert_eq!(diff.ok, reasons.is_empty());
    match diff.verdict {
        Verdict::Safe => "safe".to_owned(),
        Verdict::Breaks => format!("breaks: {}", reasons.join(", ")),
        Verdict::CannotTell => format!("cannot tell: {}", reasons.join(", ")),
    }
}

fn rates(input: u64) -> Value {
    json!({"inputMicrosPerMillionTokens": input, "outputMicrosPerMillionTokens": 6_000_000})
}

fn prices(model: &str, input: u64) -> String {
    json!({model: rates(input)}).to_string()
}

fn registry(models: &[Value]) -> String {
    json!([{"id": "north", "baseUrl": "https://north.example/v1", "apiKey": "n-1", "models": models}])
        .to_string()
}

fn heron() -> Value {
    json!({"id": "north/heron", "reasoningEffort": true, "pricing": rates(2_000_000)})
}

/// An `env` entry.
fn set(name: &str, value: &str) -> Value {
    json!({"name": name, "value": value})
}

/// An `env` entry that reads one key of a Secret.
fn from_key(name: &str, secret: &str, key: &str) -> Value {
    json!({"name": name, "valueFrom": {"secretKeyRef": {"name": secret, "key": key}}})
}

/// An `envFrom` entry.
fn all_of(secret: &str) -> Value {
    json!({"secretRef": {"name": secret}})
}

/// A document with one pod, whose name says whether it is the API or a worker.
fn pod(name: &str, imports: &[Value], env: &[Value]) -> String {
    let container = json!({"name": "main", "image": "opengeni", "envFrom": imports, "env": env});
    let pod =
        json!({"kind": "Pod", "metadata": {"name": name}, "spec": {"containers": [container]}});
    format!("---\n{pod}\n")
}

fn api(env: &[Value]) -> String {
    pod("api", &[], env)
}

/// Adds a key to the metadata of each document.
fn with_metadata(manifest: &str, key: &str, value: &Value) -> String {
    manifest.replace(r#""metadata":{"#, &format!(r#""metadata":{{"{key}":{value},"#))
}

fn secret(name: &str, data: &Value) -> String {
    format!("---\n{}\n", json!({"kind": "Secret", "metadata": {"name": name}, "stringData": data}))
}

/// Makes the Secret `runtime` from these keys, each at a version.
fn external_secret(keys: &[(&str, u32)]) -> String {
    let entry = |(key, version): &(&str, u32)| json!({"secretKey": key, "remoteRef": {"key": key, "version": version.to_string()}});
    producer("ExternalSecret", &json!({"data": keys.iter().map(entry).collect::<Vec<_>>()}))
}

/// Makes it from an entry whose keys are not listed.
fn open_external_secret(version: u32) -> String {
    let entry = json!({"extract": {"key": "opengeni", "version": version.to_string()}});
    producer("ExternalSecret", &json!({"dataFrom": [entry]}))
}

fn producer(kind: &str, spec: &Value) -> String {
    format!("---\n{}\n", json!({"kind": kind, "metadata": {"name": "runtime"}, "spec": spec}))
}

/// The API of OpenGeni's chart, which imports a Secret that is managed elsewhere.
fn beside_secret(env: &[Value]) -> String {
    pod("api", &[all_of("runtime")], env)
}
