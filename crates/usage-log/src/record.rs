//! Tells the record of a call from a log's other rows. A row that shows a sign of a call and is no
//! record of one is a fault, so that no call is skipped in silence.

use opengeni_config::Diagnostic;
use opengeni_config::input::codes::INVALID_JSON;
use opengeni_config::settings::names::OPENGENI_OBSERVABILITY_STRUCTURED_LOGS;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::codes::{MALFORMED_USAGE, SKIPPED_COUNTS};
use crate::finding::fault;
use crate::object::Object;

/// The `message` of the worker's line.
const USAGE_MESSAGE: &str = "model call usage";
pub(crate) const USAGE_EVENT: &str = "agent.model.usage";
/// What an event is stored as if its attempt had lost the turn. The call was debited before that.
const LATE_EVENT: &str = "turn.event.rejected_late";
const USAGE_DEBIT: &str = "model_usage_debit";
/// Only a row of `model_call_facts` has one of these.
const FACT_COLUMNS: [&str; 5] =
    ["priced_cost_micros", "pricedCostMicros", "billing_path", "billingPath", "source_key"];
pub(crate) const INPUT: &[&str] = &["inputTokens", "input_tokens", "promptTokens", "prompt_tokens"];
pub(crate) const OUTPUT: &[&str] =
    &["outputTokens", "output_tokens", "completionTokens", "completion_tokens"];
pub(crate) const CACHED: &[&str] = &["cachedTokens", "cached_tokens"];
pub(crate) const SOURCE_KEY: &[&str] = &["sourceKey", "source_key"];
pub(crate) const TOTAL: &[&str] = &["totalTokens", "total_tokens"];

/// Who wrote a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// The worker's line as release 0.18.0 writes it, which names neither its turn nor its reply.
    LineWithoutKey,
    Line,
    /// A row of `session_events`.
    Event,
    /// A row of `credit_ledger_entries`.
    Debit,
    /// A row of `model_call_facts`.
    Fact,
    /// A provider's whole reply, or any other object with `usage`.
    Reply,
    /// One of a Chat Completions stream.
    Chunk,
    /// The last event of a Responses stream.
    FinalEvent,
    /// Any other object with counts among its fields.
    Counts,
}

impl Source {
    /// Whether it is OpenGeni, which records a model's own id and the counts as it took them.
    pub(crate) fn is_opengeni(self) -> bool {
        matches!(self, Self::LineWithoutKey | Self::Line | Self::Event | Self::Debit | Self::Fact)
    }
}

/// A row that is about a call.
pub(crate) struct Record<'a> {
    pub(crate) source: Source,
    pub(crate) json: &'a str,
    pub(crate) fields: Object<'a>,
}

/// A row that adds no call to the log.
pub(crate) enum NoCall {
    /// With a warning, if it may have been meant as a call.
    Skipped(Option<Diagnostic>),
    /// OpenGeni marked it as a second record of a call, and did not debit it again.
    Duplicate,
    Fault(Diagnostic),
}

impl From<Diagnostic> for NoCall {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault)
    }
}

impl<'a> Record<'a> {
    pub(crate) fn read(row: &'a str) -> Result<Self, NoCall> {
        // `kubectl logs` and `docker compose logs` can put a name or a time before each line.
        let (prefix, json) = row.split_at(row.find('{').unwrap_or(row.len()));
        match Object::parse(json) {
            Ok(fields) if prefix.is_empty() || !has_counts(prefix) => {
                Ok(Self { source: source_of(&fields, json)?, json, fields })
            }
            _ => Err(plain_text(row, json)),
        }
    }
}

fn source_of(row: &Object<'_>, json: &str) -> Result<Source, NoCall> {
    match row.text(&["type"]).as_deref() {
        Some(USAGE_DEBIT) => Ok(Source::Debit),
        Some(USAGE_EVENT) => match row.text(&["turn_association", "turnAssociation"]).as_deref() {
            Some("duplicate") => Err(NoCall::Duplicate),
            _ => Ok(Source::Event),
        },
        Some(LATE_EVENT) => Ok(Source::Event),
        Some("response.completed" | "response.done" | "response.incomplete") => {
            Ok(Source::FinalEvent)
        }
        // An event or a ledger entry of another type. Its text may be anyone's.
        Some(_) if row.get(&["payload", "amount_micros", "amountMicros"]).is_some() => {
            Err(NoCall::Skipped(None))
        }
        _ => source_of_flat_row(row, json),
    }
}

fn source_of_flat_row(row: &Object<'_>, json: &str) -> Result<Source, NoCall> {
    let (message, object) = (row.text(&["message"]), row.text(&["object"]));
    let says_what_it_is = message.is_some() || row.has("type") || row.has("choices");
    if message.as_deref() == Some(USAGE_MESSAGE) {
        Ok(if row.text(SOURCE_KEY).is_some() { Source::Line } else { Source::LineWithoutKey })
    } else if object.as_deref() == Some("chat.completion.chunk") {
        Ok(Source::Chunk)
    } else if row.get(&["usage"]).is_some_and(|usage| row.has("model") || has_counts(usage.json)) {
        Ok(Source::Reply)
    } else if row.has("requestedAmountMicros") && row.has("model") {
        // An entry's metadata, without its row.
        Ok(Source::Debit)
    } else if row.get(&FACT_COLUMNS).is_some() {
        Ok(Source::Fact)
    } else if message.is_none() && count_names().any(|name| row.has(name)) {
        Ok(Source::Counts)
    } else if has_counts(json) {
        if !says_what_it_is || names_a_record(json) {
            let fault = fault(&MALFORMED_USAGE, "the counts are wrapped in another object");
            return Err(fault.with_hint("unwrap the rows first, as with `jq -r .log`").into());
        }
        let warning =
            fault(&SKIPPED_COUNTS, "lines with counts are skipped for their `message` or `type`");
        Err(NoCall::Skipped(Some(warning)))
    } else if row.text(&["model"]).is_some() && (object.is_some() || !says_what_it_is) {
        // It names a model and nothing else that it could be, so it is a call without its counts.
        Ok(Source::Reply)
    } else {
        Err(NoCall::Skipped(None))
    }
}

fn count_names() -> impl Iterator<Item = &'static str> {
    INPUT.iter().chain(OUTPUT).chain(TOTAL).copied()
}

/// Whether the name of a count stands in `text` as a key, even inside a string.
fn has_counts(text: &str) -> bool {
    let is_key = |end: usize| text[end..].trim_start_matches(['\\', '"', ' ']).starts_with(':');
    let has = |name: &str| text.match_indices(name).any(|(start, _)| is_key(start + name.len()));
    count_names().any(|name| text.contains(name) && has(name))
}

fn names_a_record(text: &str) -> bool {
    [USAGE_MESSAGE, USAGE_EVENT, USAGE_DEBIT, "opengeni_credits"].iter().any(|it| text.contains(it))
}

/// A process prints plain text too, and that is no fault unless a call may be lost in it. `json` is
/// the row from its first `{` on.
fn plain_text(row: &str, json: &str) -> NoCall {
    if row.ends_with(USAGE_MESSAGE) && json.is_empty() {
        let hint = format!("set {OPENGENI_OBSERVABILITY_STRUCTURED_LOGS}=true on the worker");
        let fault = fault(&MALFORMED_USAGE, "the worker logged a call without its counts");
        return fault.with_hint(hint).into();
    }
    // A message may quote a whole object and go on.
    let is_broken = json.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
        && (row == json
            || IgnoredAny::deserialize(&mut serde_json::Deserializer::from_str(json)).is_err());
    let signs = ["\"usage\"", "cachedTokens", "reasoningTokens", "opengeni_credits"];
    if !is_broken && row != "{" && !count_names().chain(signs).any(|sign| row.contains(sign)) {
        return NoCall::Skipped(None);
    }
    let hint = if row.contains('\r') && !row.contains('\n') {
        "end each line with a line feed; a carriage return alone is not enough"
    } else {
        "mend the line if it was cut short; export a table with `psql --csv`, header included"
    };
    fault(&INVALID_JSON, "the row is not one JSON object").with_hint(hint).into()
}
