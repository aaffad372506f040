//! Reads what one row says of its call. It looks at no other row.

use opengeni_config::Diagnostic;
use opengeni_config::catalog::{Catalog, Latency, Release};
use opengeni_config::contracts::WireApi;
use opengeni_config::contracts::codes::OTHER_RELEASE;
use opengeni_config::input::js;
use opengeni_config::input::text::quote;
use opengeni_config::pricing::{Micros, Reply, StreamUsage, Tokens, Usage};

use crate::call::{Basis, Call, Place, Recorded};
use crate::calls::Key;
use crate::codes::MALFORMED_USAGE;
use crate::finding::fault;
use crate::groups::Grouping;
use crate::models::Models;
use crate::record::{NoCall, Record, Source};
use crate::unpriced::Unpriced;

const INPUT: [&str; 2] = ["inputTokens", "input_tokens"];
const OUTPUT: [&str; 2] = ["outputTokens", "output_tokens"];
const CACHED: [&str; 2] = ["cachedTokens", "cached_tokens"];
const TOTAL: [&str; 2] = ["totalTokens", "total_tokens"];

/// One row's copy of a call.
pub(crate) struct Entry {
    pub(crate) source: Source,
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
        let record = Record::read(row)?;
        let Record { source, fields, .. } = &record;
        let (name, recorded) = (fields.text(&["model"]), self.recorded(&record)?);
        let Counts { tokens, usage } = self.counts(&record, recorded.basis).map_err(|no_call| {
            let (NoCall::Fault(cause), Some(name)) = (&no_call, &name) else { return no_call };
            let message =
                format!("{}, in a call to {}", cause.message(), quote(self.models.show(name)));
            fault(cause.code(), message).with_hint(cause.hint().to_owned()).into()
        })?;
        let model = match name.as_deref() {
            // It cost nothing, whether or not the deployment still has its subscription.
            Some(name) if recorded.basis == Some(Basis::External) => name,
            name => self.models.find(name, *source)?.id(),
        };
        let turn = fields.text(&["turnId", "turn_id"]);
        let reply = fields.text(&["sourceKey", "source_key", "id"]);
        let call = Call {
            place,
            rows: 1,
            conflict: None,
            model: model.into(),
            tokens,
            usage,
            turn_latency: match source {
                Source::Debit => self.latency(&record, &["latency_mode"])?,
                _ => self.latency(&record, &["latencyMode", "latency_mode"])?,
            },
            recorded,
            unpriced: Unpriced::find(fields, tokens),
            group: self.grouping.values(fields, self.models.show(model))?,
        };
        Ok(Entry { source: *source, key: reply.map(|it| Key::new(turn.as_deref(), &it)), call })
    }

    fn counts(&self, record: &Record<'_>, basis: Option<Basis>) -> Result<Counts, NoCall> {
        let no_usage = || malformed("the row has no `usage` with token counts".to_owned());
        let reply = match record.source {
            Source::WorkerLine | Source::Event | Source::Debit | Source::Fact => {
                return Ok(Counts { tokens: own_tokens(record, basis)?, usage: None });
            }
            Source::Reply if !record.fields.has("usage") => return Err(no_usage().into()),
            Source::Reply => Reply::from_json(record.json),
            Source::Counts => Reply::from_json(&format!(r#"{{"usage":{}}}"#, record.json)),
            Source::Stream(api) => {
                let mut stream = StreamUsage::new(api);
                stream.push(record.json);
                match api {
                    _ if stream.has_usage() => stream.reply(),
                    WireApi::Chat => return Err(NoCall::Skipped(None)),
                    WireApi::Responses => return Err(no_usage().into()),
                }
            }
        };
        let reply = reply.map_err(|error| malformed(error.to_string()))?;
        let usage = reply.usage(self.catalog.release()).ok_or_else(no_usage)?;
        let mut tokens = reply.tokens();
        if record.source == Source::Counts {
            tokens.cached = count(record, &CACHED)?.unwrap_or(tokens.cached);
        }
        let says_more = usage.requests().len() > 1 || usage.gateway_bill().is_some();
        Ok(Counts { tokens, usage: says_more.then(|| usage.clone().into()) })
    }

    fn recorded(&self, record: &Record<'_>) -> Result<Recorded, Diagnostic> {
        let fields = &record.fields;
        let mut recorded = Recorded::default();
        if record.source == Source::Debit {
            let is_gateways = fields.has("gatewayProvider");
            recorded.basis = Some(if is_gateways { Basis::GatewayBill } else { Basis::Rates });
            recorded.latency = self.latency(record, &["latencyMode"])?;
            recorded.debit = Some(debit(record)?);
            recorded.price = micros(record, &["requestedAmountMicros"])?.or(recorded.debit);
            if recorded.debit > recorded.price {
                return Err(malformed(
                    "the ledger took more than `requestedAmountMicros`".to_owned(),
                ));
            }
        } else if record.source == Source::Fact {
            let path = fields.text(&["billing_path", "billingPath"]);
            let source = fields.text(&["pricing_source", "pricingSource"]);
            recorded.basis = match (path.as_deref(), source.as_deref()) {
                (Some("external"), _) => Some(Basis::External),
                (_, Some("gateway_reported")) => Some(Basis::GatewayBill),
                (_, Some("configured_list_price")) => Some(Basis::Rates),
                _ => None,
            };
            let cost = ["estimated_provider_cost_micros", "estimatedProviderCostMicros"];
            recorded.provider_cost = micros(record, &cost)?;
            // A deployment that debits nothing prices nothing either, and writes 0.
            let is_priced =
                self.catalog.debits_credits() || recorded.basis == Some(Basis::External);
            let price = micros(record, &["priced_cost_micros", "pricedCostMicros"])?;
            recorded.price = price.filter(|price| is_priced || price.0 > 0);
        }
        // The worker charges a compaction as standard, and keys one so if its reply has no id.
        if fields.text(&["sourceKey", "source_key"]).is_some_and(|key| key.contains("compaction-"))
        {
            recorded.latency = recorded.latency.or(Some(Latency::Standard));
        }
        Ok(recorded)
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

/// The tokens in one of OpenGeni's own records, which has `null` for a count that it did not get.
fn own_tokens(record: &Record<'_>, basis: Option<Basis>) -> Result<Tokens, Diagnostic> {
    let (input, output) = (count(record, &INPUT)?, count(record, &OUTPUT)?);
    let is_enough = match (input, output) {
        (Some(_), Some(_)) => true,
        _ if basis == Some(Basis::External) => true,
        (None, None) => false,
        _ => count(record, &TOTAL)?.is_some(),
    };
    if !is_enough {
        let lacking = if input.is_none() { "input" } else { "output" };
        return Err(malformed(format!("the count of {lacking} tokens is missing or null"))
            .with_hint("take the call's debit from OpenGeni's `credit_ledger_entries` table"));
    }
    let cached = count(record, &CACHED)?.unwrap_or(0);
    Ok(Tokens { input: input.unwrap_or(0), cached, output: output.unwrap_or(0) })
}

fn count(record: &Record<'_>, names: &[&str]) -> Result<Option<u64>, Diagnostic> {
    let Some(field) = record.fields.get(names) else { return Ok(None) };
    // Some clients write a `bigint` column as a string. Elsewhere a string is no count.
    let text =
        if record.source == Source::Fact { field.text() } else { field.json.as_ref().into() };
    let count = whole_number(&text).filter(|&count| count <= Tokens::MAX_COUNT);
    count.map(Some).ok_or_else(|| {
        malformed(format!("`{}` is not a whole number from 0 to 1,000,000,000", field.name))
    })
}

/// What a ledger entry took from the balance. It says so twice.
fn debit(record: &Record<'_>) -> Result<Micros, Diagnostic> {
    let noted = micros(record, &["debitedMicros"])?;
    let taken = match record.fields.text(&["amount_micros", "amountMicros"]) {
        Some(amount) => amount.strip_prefix('-').and_then(whole_number).map(Micros),
        None => noted,
    };
    taken.filter(|&taken| noted.is_none_or(|noted| noted == taken)).ok_or_else(|| {
        malformed("`amount_micros` is not a negative amount that equals `debitedMicros`".to_owned())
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

fn malformed(message: String) -> Diagnostic {
    fault(&MALFORMED_USAGE, message)
}
