//! Operations on a turn.

use opengeni_config::catalog::Catalog;
use opengeni_config::contracts::{ModelSource, TurnExecutionPolicyV1};
use opengeni_config::policy::{
    self, Audit, PolicyError, Request, TurnRow, WorkspacePolicy, metadata,
};
use serde_json::{Value, json};

use super::{Failure, MALFORMED_POLICY, arg};

pub(super) fn run(catalog: &Catalog, op: &str, args: &Value) -> Result<Option<Value>, Failure> {
    let stored = || TurnExecutionPolicyV1::from_value(&args["policy"]);
    Ok(Some(match op {
        "resolvePolicy" => json!(resolve(catalog, args)?),
        "verifyPolicy" => {
            let policy = stored()?;
            let reasoning_effort =
                arg(args, "reasoningEffort").map_err(|_| PolicyError::TurnMismatch)?;
            let turn = policy::verify(
                catalog,
                &policy,
                TurnRow { model: arg(args, "modelId")?, reasoning_effort },
            )?;
            json!({ "providerId": turn.provider().id(), "modelId": turn.model().id() })
        }
        "readPolicy" => match metadata::read(&args["metadata"])? {
            Some(policy) => json!({ "kind": "valid", "policy": policy }),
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

/// Rust's types cannot hold a malformed request, and the reference notices one last. So the nearest
/// well-formed request goes first.
fn resolve(catalog: &Catalog, args: &Value) -> Result<TurnExecutionPolicyV1, Failure> {
    let (model, requested) = (arg(args, "modelId")?, args["requestedModelId"].as_str());
    let model_source = requested.map_or(ModelSource::Session, ModelSource::Explicit);
    let (effort, source) = (arg(args, "reasoningEffort").ok(), arg(args, "reasoningSource").ok());
    let nearest = Request::explicit(
        model,
        opengeni_config::contracts::ReasoningEffort::Low,
        model_source.source(),
    );
    policy::resolve(catalog, Request { model_source, ..nearest })?;

    let model_source =
        arg(args, "modelSource").ok().and_then(|source| ModelSource::from_parts(source, requested));
    let (Some(model_source), Some(reasoning_effort), Some(reasoning_source)) =
        (model_source, effort, source)
    else {
        return Err(MALFORMED_POLICY);
    };
    Ok(policy::resolve(
        catalog,
        Request { model, model_source, reasoning_effort, reasoning_source },
    )?)
}
