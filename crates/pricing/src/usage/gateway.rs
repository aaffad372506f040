use serde_json::Value;

use super::keys::first_filled;
use crate::Dollars;

const METADATA: [&str; 2] = ["provider_metadata", "providerMetadata"];

/// What Vercel's AI Gateway says that a call cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GatewayBill {
    /// The provider that the gateway sent the call to: lower-case letters, digits and `-`.
    pub provider: String,
    /// What that provider charged.
    pub cost: Dollars,
}

impl GatewayBill {
    /// The bill in a `reply`, if it is there in full.
    pub(super) fn read(reply: &Value) -> Option<Self> {
        let metadata = first_filled(reply, &METADATA)
            .or_else(|| first_filled(&reply["providerData"], &METADATA))?;
        let gateway = &metadata["gateway"];
        let provider = first_filled(&gateway["routing"], &["finalProvider", "final_provider"])?;
        let cost = first_filled(gateway, &["inferenceCost", "inference_cost", "cost"])?;
        Some(Self {
            provider: provider.as_str().filter(|name| is_provider_name(name))?.to_owned(),
            cost: cost.as_str()?.parse().ok()?,
        })
    }
}

fn is_provider_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && !name.starts_with('-')
        && name.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-')
}
