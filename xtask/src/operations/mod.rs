//! The Rust side of `operations` in `reference.ts`: each op's arguments in, its answer's shape out.

mod calls;
mod catalog;
mod policy;
mod pricing;
mod sandbox;
mod settings;

use std::collections::BTreeMap;

use opengeni_config::contracts::{MalformedPolicy, OtherRelease};
use opengeni_config::policy::PolicyError;
use opengeni_config::pricing::{CostError, MalformedUsage};
use opengeni_config::settings::{InvalidMcpUrl, InvalidWorkspaceId};
use opengeni_config::{Config, Env, Secret};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::case::Call;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Ok(Value),
    Error(&'static str),
}

/// The kind of an error, in the words of the case format.
struct Failure(&'static str);

/// The call cannot be put in Rust's types.
const BAD_CALL: Failure = Failure("bad-call");
const MALFORMED_POLICY: Failure = Failure("malformed-policy");

macro_rules! failures {
    ($($error:ty => $kind:expr,)+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self($kind(error))
            }
        }
    )+};
}

failures! {
    CostError => |error| match error {
        CostError::MissingPricing(_) => "missing-pricing",
        CostError::UnapprovedRoute(_) => "unapproved-route",
        CostError::EmptyVideo => "malformed-usage",
        _ => "overflow",
    },
    OtherRelease => |_| MALFORMED_POLICY.0,
    InvalidMcpUrl => |_| "invalid-mcp-url",
    InvalidWorkspaceId => |_| "invalid-workspace-id",
    MalformedPolicy => |_| MALFORMED_POLICY.0,
    MalformedUsage => |_| "malformed-usage",
    PolicyError => |error| match error {
        PolicyError::OtherRelease(_) => MALFORMED_POLICY.0,
        other => other.code(),
    },
    serde_json::Error => |_| BAD_CALL.0,
}

pub(crate) fn run(config: &Config, env: &Env, Call { op, args, .. }: &Call) -> Outcome {
    let answer = catalog::run(config, op, args)
        .transpose()
        .or_else(|| policy::run(config.catalog(), op, args).transpose())
        .or_else(|| calls::run(config.catalog(), op, args).transpose())
        .or_else(|| pricing::run(config, op, args).transpose())
        .or_else(|| sandbox::run(config.settings(), op, args).transpose())
        .unwrap_or_else(|| settings::run(config, env, op, args));
    answer.map_or_else(|failure| Outcome::Error(failure.0), Outcome::Ok)
}

fn arg<'a, T: Deserialize<'a>>(args: &'a Value, key: &str) -> serde_json::Result<T> {
    T::deserialize(&args[key])
}

/// A text argument, unless JavaScript would take it for false.
fn filled<'a>(args: &'a Value, key: &str) -> Option<&'a str> {
    args[key].as_str().filter(|text| !text.is_empty())
}

/// `value` as JSON, with each of `parts` that is not null put in.
fn reveal<const N: usize>(value: &impl Serialize, parts: [(&str, Value); N]) -> Value {
    let mut value = json!(value);
    for (key, part) in parts.into_iter().filter(|(_, part)| !part.is_null()) {
        value[key] = part;
    }
    value
}

fn text(secret: Option<&Secret>) -> Value {
    json!(secret.map(Secret::expose))
}

fn texts<'a>(secrets: impl Iterator<Item = (&'a str, &'a Secret)>) -> Value {
    let texts: BTreeMap<_, _> = secrets.map(|(name, secret)| (name, secret.expose())).collect();
    json!((!texts.is_empty()).then_some(texts))
}
