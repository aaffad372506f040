//! A model's `definitionVersion`: SHA-256 over JSON with sorted keys and no spaces.
//!
//! Stored turns hold these digests, so **any change to the bytes fails every accepted turn**.

mod frozen;

use opengeni_contracts::DefinitionVersion;
use opengeni_pricing::Schedule;
use sha2::{Digest, Sha256};

use crate::declaration::Declaration;
use crate::{ExecutionLimits, Provider};

const DOMAIN: &[u8] = b"opengeni:model-definition:v1\n";

/// The JSON around one header or query parameter.
const BYTES_PER_FIELD: usize = 40;

#[expect(clippy::expect_used, reason = "plain structs always serialise into memory")]
pub(crate) fn version(
    model: &Declaration,
    limits: ExecutionLimits,
    pricing: Option<&Schedule>,
) -> DefinitionVersion {
    let mut bytes = Vec::with_capacity(2_048);
    bytes.extend_from_slice(DOMAIN);
    serde_json::to_writer(&mut bytes, &frozen::Definition::new(model, limits, pricing))
        .expect("a definition serialises");
    <[u8; 32]>::from(Sha256::digest(bytes)).into()
}

/// About how many bytes `provider` adds to the digest of each of its models.
pub(crate) fn bytes_of(provider: &Provider) -> usize {
    let mut bytes = provider.id.len() + provider.base_url().map_or(0, |url| url.expose().len());
    for field in provider.headers.sorted().chain(provider.query.sorted()) {
        bytes += BYTES_PER_FIELD + field.name.len() + field.value.map_or(0, str::len);
    }
    bytes
}
