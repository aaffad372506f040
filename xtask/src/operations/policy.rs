//! Operations on a turn.

use opengeni_config::catalog::Catalog;
use opengeni_config::contracts::{
    Latency, LatencyChoice, ModelSource, ReasoningEffort, Source, TurnExecutionPolicyV1,
};
use opengeni_config::policy::{
    self, Audit, PolicyError, Request, TurnRow, WorkspacePolicy, metadata,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Failure, MALFORMED_POLICY, arg};

pub(super) fn run(catalog: &Catalog, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let release = catalog.release();
    let stored = || {
        Ok::<_, Failure>(TurnExecutionPolicyV1::from_value(&args["policy"])?.into_release(release)?)
    };
    Ok(Some(match op {
        "resolvePolicy" => json!(resolve(catalog, args)?),
        "verifyPolicy" => {
            let policy = stored()?;
            let reasoning_effort =
                arg(args, "reasoningEffort").map_err(|_| PolicyError::TurnMismatch)?;
            let latency =
                latency_arg(catalog, args, "latencyMode").map_err(|_| PolicyError::TurnMismatch)?;
            let latency = latency.unwrap_or(policy.latency_mode());
            let row = TurnRow { model: arg(args, "modelId")?, reasoning_effort, latency };
            let turn = policy::verify(catalog, &policy, row)?;
            json!({ "providerId": turn.provider().id(), "modelId": turn.model().id() })
        }
        "readPolicy" => match metadata::read(&args["metadata"])? {
            Some(policy) => json!({ "kind": "valid", "policy": policy.into_release(release)? }),
            None => json!({ "kind": "absent" }),
        },
        "writePolicy" => {
            let mut written = arg::<Option<_>>(args, "metadata")?.unwrap_or_default();
            metadata::write(&mut written, &stored()?);
            written.into()
        }
        "auditPolicy" => json!(Audit::new(&stored()?, arg(args, "turnId")?)),
        "workspacePolicy" => {
            let policy = arg::<Option<WorkspacePolicy>>(args, "policy")?.unwrap_or_default();
            match policy.check(arg(args, "providerId")?, arg(args, "modelId")?) {
                Ok(()) => json!({ "allowed": true }),
                Err(reason) => json!({ "allowed": false, "reason": reason }),
            }
        }
        _ => return Ok(None),
    }))
}

/// An argument that a release without latency modes does not read.
fn latency_arg<T: DeserializeOwned>(
    catalog: &Catalog,
    args: &Value,
    key: &str,
) -> serde_json::Result<Option<T>> {
    if catalog.release().has_latency_modes() { arg(args, key) } else { Ok(None) }
}

/// Rust's types cannot hold a malformed request, and the reference notices one last. So the nearest
/// well-formed request goes first.
fn resolve(catalog: &Catalog, args: &Value) -> Result<TurnExecutionPolicyV1, Failure> {
    let (model, requested) = (arg(args, "modelId")?, args["requestedModelId"].as_str());
    let nearest = Request {
        model_source: requested.map_or(ModelSource::Session, ModelSource::Explicit),
        ..Request::explicit(model, ReasoningEffort::Low, Source::Session)
    };
    let latency =
        latency_arg::<Latency>(catalog, args, "latencyMode").map(Option::unwrap_or_default);
    match policy::resolve(
        catalog,
        nearest.with_latency(*latency.as_ref().unwrap_or(&Latency::Standard), Source::Session),
    ) {
        Err(PolicyError::LatencyNotRunnable { .. }) if latency.is_err() => {
            return Err(MALFORMED_POLICY);
        }
        outcome => outcome?,
    };

    let request = || {
        Some(Request {
            model,
            model_source: ModelSource::from_parts(arg(args, "modelSource").ok()?, requested)?,
            reasoning_effort: arg(args, "reasoningEffort").ok()?,
            reasoning_source: arg(args, "reasoningSource").ok()?,
            latency: LatencyChoice {
                mode: latency.ok()?,
                source: latency_arg(catalog, args, "latencyModeSource").ok()?.unwrap_or_default(),
            },
        })
    };
    Ok(policy::resolve(catalog, request().ok_or(MALFORMED_POLICY)?)?)
}
