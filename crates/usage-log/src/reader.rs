//! Reads what one row says of its call. It looks at no other row.

use std::borrow::Cow;

use opengeni_config::Diagnostic;
use opengeni_config::catalog::{Catalog, Latency, Release};
use opengeni_config::contracts::WireApi;
use opengeni_config::contracts::codes::OTHER_RELEASE;
use opengeni_config::input::js;
use opengeni_config::pricing::{MalformedUsage, Micros, Reply, Tokens, Usage};

use crate::call::{Basis, Call, Recorded};
use crate::calls::Key;
use crate::codes::MALFORMED_USAGE;
use crate::finding::{Place, fault};
use crate::groups::Grouping;
use crate::models::Models;
use crate::record::*;
use crate::unpriced::Unpriced;

/// One row's copy of a call.
pub(crate) struct Entry {
    /// Without one, the row is a call of its own.
    pub(crate) key: Option<Key>,
    pub(crate) call: Call,
}

#[derive(Debug)]
pub(crate) struct Reader<'a> {
    pub(crate) catalog: &'a Catalog,
    pub(crate) models: Models<'a>,
    pub(crate) grouping: Grouping,
}

/// The counts of a row.
struct Counts {
    tokens: Tokens,
    usage: Option<Box<Usage>>,
}

impl Reader<'_> {
    pub(crate) fn read(&self, row: &str, place: Place) -> Result<Entry, NoCall> {
        let mut record = Record::read(row)?;
        // What describes the call is in one column, whose fields win over the row's own.
        let nested = match record.source {
            Source::Debit => record.fields.text(&["metadata"]),
            Source::Event => record.fields.text(&["payload"]),
            Source::FinalEvent => record.fields.text(&["response"]),
            _ => None,
        };
        if let Some(nested) = &nested {
            record.fields.overlay(nested);
            if record.fields.text(&["rejectedType"]).is_some_and(|it| it != USAGE_EVENT) {
                return Err(NoCall::Skipped(None));
            } else if let Some(rejected) = record.fields.get(&["rejectedPayload"]) {
                record.fields.overlay(rejected.json);
            }
        }
        let Record { source, fields, .. } = &record;
        let (name, recorded) = (fields.text(&["model"]), self.recorded(&record)?);
        let Counts { tokens, usage } = self.counts(&record, recorded.basis)?;
        let model = match name.as_deref() {
            // It cost nothing, whether or not the deployment still has its subscription.
            Some(name) if recorded.basis == Some(Basis::External) => name,
            name => self.models.find(name, *source)?.id(),
        };
        let call = Call {
            place,
            source: *source,
            rows: 1,
            conflict: None,
            model: model.into(),
            tokens,
            usage,
            turn_latency: match source {
                // Its `latencyMode` is the speed that the call was charged at.
                Source::Debit => self.latency(&record, &["latency_mode"])?,
                _ => self.latency(&record, &["latencyMode", "latency_mode"])?,
            },
            was_served_as_standard: fields.text(&["service_tier"]).as_deref() == Some("default")
                && !fields.has("choices"),
            recorded,
            unpriced: Unpriced::find(fields, tokens),
            group: self.grouping.values(fields, self.models.show(model))?,
        };
        Ok(Entry { key: key(&record, &call), call })
    }

    fn counts(&self, record: &Record<'_>, basis: Option<Basis>) -> Result<Counts, NoCall> {
        let no_usage = || malformed("the row has no `usage` with token counts");
        let reply = match record.source {
            Source::Reply if !record.fields.has("usage") => return Err(no_usage().into()),
            Source::Reply => Reply::from_json(record.json),
            // Without the worker's name for the cached count, the row is a provider's usage object.
            Source::Counts if record.fields.get(CACHED).is_none() => {
                Reply::from_json(&format!(r#"{{"usage":{}}}"#, record.json))
            }
            Source::Chunk => last_usage(WireApi::Chat, record.json).ok_or(NoCall::Skipped(None))?,
            Source::FinalEvent => {
                last_usage(WireApi::Responses, record.json).ok_or_else(no_usage)?
            }
            _ => return Ok(Counts { tokens: own_tokens(record, basis)?, usage: None }),
        };
        let reply = reply.map_err(|error| malformed(error.to_string()))?;
        let usage = reply.usage(self.catalog.release()).ok_or_else(no_usage)?;
        let says_more = usage.requests().len() > 1 || usage.gateway_bill().is_some();
        Ok(Counts { tokens: reply.tokens(), usage: says_more.then(|| usage.clone().into()) })
    }

    fn recorded(&self, record: &Record<'_>) -> Result<Recorded, Diagnostic> {
        let mut recorded = match record.source {
            Source::Debit => self.recorded_in_debit(record)?,
            Source::Fact => self.recorded_in_fact(record)?,
            _ => Recorded::default(),
        };
        // The worker charges a compaction as standard, and keys one so if its reply has no id.
        if record.fields.text(SOURCE_KEY).is_some_and(|key| key.contains("compaction-")) {
            recorded.latency.get_or_insert(Latency::Standard);
        }
        Ok(recorded)
    }

    fn recorded_in_debit(&self, record: &Record<'_>) -> Result<Recorded, Diagnostic> {
        let noted = micros(record, &["debitedMicros"])?;
        let debit = match record.fields.text(&["amount_micros", "amountMicros"]) {
            Some(amount) => amount.strip_prefix('-').and_then(whole_number).map(Micros),
            None => noted,
        };
        let price = micros(record, &["requestedAmountMicros"])?.or(debit);
        if debit.is_none() || debit > price || noted.is_some_and(|noted| debit != Some(noted)) {
            return Err(malformed(
                "`amount_micros` does not fit the amounts in the entry's metadata",
            ));
        }
        let is_gateways = record.fields.has("gatewayProvider");
        let basis = Some(if is_gateways { Basis::GatewayBill } else { Basis::Rates });
        let latency = self.latency(record, &["latencyMode"])?;
        Ok(Recorded { basis, latency, price, debit, provider_cost: None })
    }

    fn recorded_in_fact(&self, record: &Record<'_>) -> Result<Recorded, Diagnostic> {
        let path = record.fields.text(&["billing_path", "billingPath"]);
        let source = record.fields.text(&["pricing_source", "pricingSource"]);
        let basis = match (path.as_deref(), source.as_deref()) {
            (Some("external"), _) => Some(Basis::External),
            (_, Some("gateway_reported")) => Some(Basis::GatewayBill),
            (_, Some("configured_list_price")) => Some(Basis::Rates),
            _ => None,
        };
        let provider_cost =
            micros(record, &["estimated_provider_cost_micros", "estimatedProviderCostMicros"])?;
        // A deployment that debits nothing prices nothing either, and writes 0.
        let is_priced = self.catalog.debits_credits() || basis == Some(Basis::External);
        let price = micros(record, &["priced_cost_micros", "pricedCostMicros"])?;
        let price = price.filter(|price| is_priced || price.0 > 0);
        Ok(Recorded { basis, price, provider_cost, ..Recorded::default() })
    }

    fn latency(&self, record: &Record<'_>, names: &[&str]) -> Result<Option<Latency>, Diagnostic> {
        let Some(field) = record.fields.get(names) else { return Ok(None) };
        let latency = field.text().parse().map_err(|error| {
            malformed(format!("`{}` {error}", field.name))
                .with_hint("give the mode of the call's turn")
        })?;
        let release = self.catalog.release();
        if latency != Latency::Standard && !release.has_latency_modes() {
            let message =
                format!("a call ran at `{latency}`, and release {release} has no latency modes");
            return Err(fault(&OTHER_RELEASE, message).with_hint(Release::NEWEST.advice()));
        }
        Ok(Some(latency))
    }
}

fn key(Record { source, fields, .. }: &Record<'_>, call: &Call) -> Option<Key> {
    let turn = fields.text(&["turnId", "turn_id"]);
    let id = fields.text(SOURCE_KEY).or_else(|| fields.text(&["id", "responseId"]));
    let reply = match id {
        Some(id) => id,
        // Such a line is all but told apart by its counts and its time, which has milliseconds.
        None if *source == Source::LineWithoutKey => {
            let time = fields.text(&["timestamp"]).filter(|time| time.contains('.'))?;
            format!("{time} {} {:?}", call.model, call.tokens).into()
        }
        None => return None,
    };
    Some(Key::new(turn.as_deref(), &reply))
}

/// The usage in a stream's `event`, by the code that a service's stream runs.
fn last_usage(api: WireApi, event: &str) -> Option<Result<Reply, MalformedUsage>> {
    match Reply::from_event(event, api) {
        Ok(reply) if !reply.has_usage() => None,
        reply => Some(reply),
    }
}

/// The tokens in one of OpenGeni's own records, which has `null` for a count that it did not get.
fn own_tokens(record: &Record<'_>, basis: Option<Basis>) -> Result<Tokens, Diagnostic> {
    let (input, output) = (count(record, INPUT)?, count(record, OUTPUT)?);
    let is_enough = match (input, output) {
        (Some(_), Some(_)) => true,
        _ if basis == Some(Basis::External) => true,
        (None, None) => false,
        _ => count(record, TOTAL)?.is_some(),
    };
    if !is_enough {
        let lacking = if input.is_none() { "input" } else { "output" };
        return Err(malformed(format!("the count of {lacking} tokens is missing or null"))
            .with_hint("take the call's debit from OpenGeni's `credit_ledger_entries` table"));
    }
    let cached = count(record, CACHED)?.unwrap_or(0);
    Ok(Tokens { input: input.unwrap_or(0), cached, output: output.unwrap_or(0) })
}

fn count(record: &Record<'_>, names: &[&str]) -> Result<Option<u64>, Diagnostic> {
    let Some(field) = record.fields.get(names) else { return Ok(None) };
    // Some clients write a `bigint` column as a string. Elsewhere a string is no count.
    let text = if record.source == Source::Fact { field.text() } else { field.json.into() };
    let count = whole_number(&text).filter(|&count| count <= Tokens::MAX_COUNT);
    count.map(Some).ok_or_else(|| {
        malformed(format!("`{}` is not a whole number from 0 to 1,000,000,000", field.name))
    })
}

fn micros(record: &Record<'_>, names: &[&str]) -> Result<Option<Micros>, Diagnostic> {
    let Some(field) = record.fields.get(names) else { return Ok(None) };
    match whole_number(&field.text()) {
        Some(micros) => Ok(Some(Micros(micros))),
        None => Err(malformed(format!("`{}` is not a whole number of micros", field.name))),
    }
}

fn whole_number(text: &str) -> Option<u64> {
    js::to_whole(text.parse().ok()?)
}

fn malformed(message: impl Into<Cow<'static, str>>) -> Diagnostic {
    fault(&MALFORMED_USAGE, message)
}
