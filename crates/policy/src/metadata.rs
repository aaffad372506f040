//! A policy's place in the JSON metadata of its turn.

use opengeni_contracts::{MalformedPolicy, TurnExecutionPolicyV1};
use serde_json::{Map, Value, json};

/// The key under which a policy is stored.
pub const KEY: &str = "turnExecutionPolicyV1";

/// The stored policy, or `None` for a turn from before there were any.
///
/// Only a missing key means that. Anything else that is not a policy, `null` included, is an error.
pub fn read(metadata: &Value) -> Result<Option<TurnExecutionPolicyV1>, MalformedPolicy> {
    match metadata {
        Value::Null => Ok(None),
        Value::Object(entries) => {
            entries.get(KEY).map(TurnExecutionPolicyV1::from_value).transpose()
        }
        _ => Err(MalformedPolicy::new("the turn's metadata is not an object")),
    }
}

/// Stores `policy`, and leaves every other key as it is.
pub fn write(metadata: &mut Map<String, Value>, policy: &TurnExecutionPolicyV1) {
    metadata.insert(KEY.to_owned(), json!(policy));
}
