//! What a call leaves to record. Each row serialises with the names that OpenGeni's worker uses.

use opengeni_contracts::{Id, Latency};
use opengeni_pricing::{Cost, Micros, TokenCounts};
use serde::Serialize;

use super::error::CallError;

/// The end of a call: the rows to write, and whether the turn goes on.
///
/// A call can be debited and still fail its turn, so this is not a `Result`. Write the rows first,
/// and then look at [`failure`](Self::failure).
///
/// A call has one response, and so at most one debit. They are lists because release 0.6.9 charges
/// each further response in a stream, and because a dropped call leaves its rows to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "a call's rows must be written, even if its turn fails"]
#[non_exhaustive]
pub struct Outcome {
    /// The rows for `usage_events`, in the worker's order.
    pub usage_events: Vec<UsageEvent>,
    /// What to take from the account's credits, up to its balance.
    pub debits: Vec<Debit>,
    /// What each response that was charged has used.
    pub usage: Vec<CallUsage>,
    /// Why the turn does not go on.
    pub failure: Option<CallError>,
}

/// A row of `usage_events`. The service adds its account, workspace, session, turn and attempt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UsageEvent {
    /// `model.tokens` or `model.cost`.
    pub event_type: &'static str,
    /// How many of `unit`.
    pub quantity: u64,
    /// `tokens` or `usd_micros`.
    pub unit: &'static str,
    /// `model_response`.
    pub source_resource_type: &'static str,
    /// The turn's id and the call's source key.
    pub source_resource_id: String,
    /// A second row with this key must not be written.
    pub idempotency_key: String,
}

/// A debit for `credit_ledger_entries`. The service adds its account and workspace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Debit {
    /// `model_usage_debit`.
    #[serde(rename = "type")]
    pub entry_type: &'static str,
    /// The call's whole cost. OpenGeni takes less where the balance is lower.
    #[serde(rename = "requestedAmountMicros")]
    pub amount: Micros,
    /// `model_response`.
    pub source_type: &'static str,
    /// The turn's id and the call's source key.
    pub source_id: String,
    /// A second debit with this key must not be taken.
    pub idempotency_key: String,
    /// The entry's metadata.
    pub metadata: DebitMetadata,
}

/// What a debit says about its call. Serialise it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DebitMetadata {
    pub(super) model: Id,
    pub(super) session_id: String,
    pub(super) turn_id: String,
    pub(super) source_key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) latency_mode: Option<Latency>,
    pub(super) input_tokens: u64,
    pub(super) output_tokens: u64,
    pub(super) total_tokens: u64,
    pub(super) cached_tokens: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) gateway_provider: Option<String>,
}

/// What the worker puts in a call's `agent.model.usage` event and, under release 0.18.0, in its row
/// of `model_call_facts`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallUsage {
    /// The provider's id for the reply.
    pub reply_id: Option<String>,
    /// The call's name within its turn: the reply's id, or else its place in the dispatch.
    pub source_key: String,
    /// Its tokens. A stream that reports none has a total of 0, and goes unbilled.
    pub tokens: TokenCounts,
    /// Its itemised cost, if the deployment debits credits for it.
    pub cost: Option<Cost>,
    /// What the provider is likely to bill, even for a model that is paid for elsewhere. Release
    /// 0.6.9 records none.
    pub provider_cost: Option<Micros>,
    /// The provider behind the managed gateway, if the costs are from the gateway's bill and not
    /// from the model's rates.
    pub gateway_provider: Option<String>,
}
