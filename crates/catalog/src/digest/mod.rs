//! A model's `definitionVersion`: SHA-256 over JSON with sorted keys and no spaces.
//!
//! Stored turns hold these digests, so **any change to the bytes fails every accepted turn**.

mod frozen;
mod inputs;

use std::sync::OnceLock;

use opengeni_contracts::{Capabilities, DefinitionVersion};
use opengeni_pricing::Schedule;
use serde::Serialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

pub(crate) use frozen::HashedField;
pub use inputs::{DefinitionField, DigestInput, Reach};

use crate::model::Declaration;
use crate::{ExecutionLimits, Provider};

const DOMAIN: &[u8] = b"opengeni:model-definition:v1\n";

/// `buffer` is only working space, which one caller can pass for many models.
pub(crate) fn version(
    model: &Declaration,
    limits: ExecutionLimits,
    pricing: Option<&Schedule>,
    buffer: &mut Vec<u8>,
) -> DefinitionVersion {
    let (capabilities, provider) = (&model.capabilities.json, model.provider.hashed_json());
    buffer.clear();
    buffer.extend_from_slice(DOMAIN);
    let definition = frozen::Definition::new(model, limits, pricing, capabilities, provider);
    written(serde_json::to_writer(&mut *buffer, &definition));
    <[u8; 32]>::from(Sha256::digest(buffer)).into()
}

/// Capabilities, and their part of a digest. That is written once for all the models that share it.
#[derive(Debug)]
pub(crate) struct HashedCapabilities {
    pub(crate) value: Capabilities,
    json: Box<RawValue>,
}

impl HashedCapabilities {
    pub(crate) fn new(value: Capabilities) -> Self {
        Self { json: to_json(&frozen::Capabilities::from(&value)), value }
    }
}

/// A provider's part of a digest, which is written once for all its models.
#[derive(Clone, Debug, Default)]
pub(crate) struct HashedProvider(OnceLock<Box<RawValue>>);

impl Provider {
    fn hashed_json(&self) -> &RawValue {
        self.hashed.0.get_or_init(|| to_json(&frozen::Adapter::from(self)))
    }

    /// How many bytes it adds to the digest of each of its models.
    pub(crate) fn hashed_bytes(&self) -> usize {
        self.hashed_json().get().len() + self.id.len()
    }
}

fn to_json(part: &impl Serialize) -> Box<RawValue> {
    written(serde_json::value::to_raw_value(part))
}

#[expect(clippy::expect_used, reason = "plain structs always serialise into memory")]
fn written<T>(result: serde_json::Result<T>) -> T {
    result.expect("a definition serialises")
}
