//! What an account may use, and how much of it.

use opengeni_input::{Map, js};
use serde::{Deserialize, Serialize, Serializer};
use validator::Validate;

/// Entitlements by feature name.
pub type Entitlements = Map<String, Entitlement>;

/// The value of one feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "must be true, false, text, a number or a list of text")]
pub enum Entitlement {
    /// On or off.
    Flag(bool),
    /// A named level.
    Text(String),
    /// An amount.
    Number(#[serde(serialize_with = "without_a_needless_fraction")] f64),
    /// A choice of several.
    List(Vec<String>),
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn without_a_needless_fraction<S: Serializer>(
    number: &f64,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match js::to_whole(*number) {
        Some(whole) => serializer.serialize_u64(whole),
        None => serializer.serialize_f64(*number),
    }
}

macro_rules! usage_limits {
    ($($(#[$doc:meta])+ $cap:ident,)+) => {
        /// Caps on usage. One that is left out is unlimited.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "camelCase")]
        pub struct UsageLimits {$(
            $(#[$doc])+
            #[serde(skip_serializing_if = "Option::is_none")]
            #[validate(range(min = 1))]
            pub $cap: Option<u64>,
        )+}
    };
}

usage_limits! {
    /// Workspaces in an account.
    max_workspaces_per_account,
    /// API keys in a workspace.
    max_api_keys_per_workspace,
    /// Schedules in a workspace.
    max_schedules_per_workspace,
    /// Bytes in one upload.
    max_file_upload_bytes,
    /// Agent runs in a workspace each month.
    max_monthly_agent_runs_per_workspace,
    /// Model tokens in a workspace each month.
    max_monthly_tokens_per_workspace,
    /// An account's cost each month, in millionths of a dollar.
    max_monthly_cost_micros_per_account,
    /// Indexed document chunks in a workspace.
    max_document_indexed_chunks_per_workspace,
}
