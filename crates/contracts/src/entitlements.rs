//! What an account may use, and how much of it.

use opengeni_input::json::{Keys, Node, Read};
use opengeni_input::{Map, js};
use serde::{Serialize, Serializer};

/// Entitlements by feature name.
pub type Entitlements = Map<String, Entitlement>;

/// The value of one feature.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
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

impl Entitlement {
    /// Reads it from JSON, and reports what is wrong through `node`.
    pub fn read(node: Node<'_>) -> Read<Self> {
        if node.is_list() {
            return node.list(|item| item.text().map(str::to_owned)).map(Self::List);
        }
        let text = || node.as_text().map(|text| Self::Text(text.to_owned()));
        let value =
            node.as_boolean().map(Self::Flag).or(node.as_number().map(Self::Number)).or_else(text);
        value.ok_or_else(|| node.wrong_type("true, false, text, a number or a list of text"))
    }
}

opengeni_input::deserialize_with_reader! {
    Entitlement => Entitlement::read,
    UsageLimits => UsageLimits::read,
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
    ($($(#[$doc:meta])+ $cap:ident = $key:literal,)+) => {
        /// Caps on usage. One that is left out is unlimited.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub struct UsageLimits {$(
            $(#[$doc])+
            #[serde(rename = $key, skip_serializing_if = "Option::is_none")]
            pub $cap: Option<u64>,
        )+}

        impl UsageLimits {
            /// Reads it from JSON, and reports what is wrong through `node`.
            pub fn read(node: Node<'_>) -> Read<Self> {
                let object = node.object(Keys::new(&[$($key),+]))?;
                $(let $cap = object.optional($key, Node::positive);)+
                Ok(Self { $($cap: $cap?),+ })
            }
        }
    };
}

usage_limits! {
    /// Workspaces in an account.
    max_workspaces_per_account = "maxWorkspacesPerAccount",
    /// API keys in a workspace.
    max_api_keys_per_workspace = "maxApiKeysPerWorkspace",
    /// Schedules in a workspace.
    max_schedules_per_workspace = "maxSchedulesPerWorkspace",
    /// Bytes in one upload.
    max_file_upload_bytes = "maxFileUploadBytes",
    /// Agent runs in a workspace each month.
    max_monthly_agent_runs_per_workspace = "maxMonthlyAgentRunsPerWorkspace",
    /// Model tokens in a workspace each month.
    max_monthly_tokens_per_workspace = "maxMonthlyTokensPerWorkspace",
    /// An account's cost each month, in millionths of a dollar.
    max_monthly_cost_micros_per_account = "maxMonthlyCostMicrosPerAccount",
    /// Indexed document chunks in a workspace.
    max_document_indexed_chunks_per_workspace = "maxDocumentIndexedChunksPerWorkspace",
}
