//! Prices a log of model calls, line by line, as OpenGeni's worker debits them.
//!
//! It reads the worker's `model call usage` lines, `agent.model.usage` events, and providers' whole
//! replies. Its memory grows with the groups, and not with the lines.
//!
//! ```
//! use opengeni_deploy::config::{Config, Env};
//! use opengeni_deploy::ledger::{Ledger, Terms};
//!
//! let config = Config::load(&Env::default())?;
//! let mut ledger = Ledger::new(config.catalog(), &Terms::default())?;
//! ledger.read(1, br#"{"message": "worker started"}"#)?;
//! ledger.read(2, br#"{"model": "gpt-5.6-sol", "inputTokens": 1000, "outputTokens": 100}"#)?;
//!
//! let statement = ledger.finish();
//! assert_eq!(statement.total.provider_micros.to_string(), "$0.008");
//! assert_eq!(statement.total.total_micros.to_string(), "$0.01");
//! assert_eq!(statement.skipped, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
pub mod codes;
mod cursor;
mod groups;
mod models;
mod row;
mod statement;
mod twins;

use opengeni_config::Diagnostic;
use opengeni_config::catalog::{Catalog, Latency};
use opengeni_config::input::Map;
use opengeni_config::input::codes::{INVALID_JSON, NOT_UTF8};
use opengeni_config::pricing::CostError;
use opengeni_config::settings::names::OPENGENI_OBSERVABILITY_STRUCTURED_LOGS;

use call::{Pricer, fault};
pub use groups::Group;
use groups::Groups;
pub use models::Billed;
use row::{Kind, Row};
pub use statement::{LogFinding, Statement, Totals};
use twins::Twins;

const MAX_FIELDS: usize = 8;
const MAX_GROUPS: usize = 500_000;
const MAX_CAUSES: usize = 1_000;
/// The tokens of any further keys are summed under `other`.
const MAX_UNPRICED_KEYS: usize = 100;

/// How a log is to be priced.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms<'a> {
    /// The model of the rows that name none, or an upstream id that it shares with other models.
    pub model: Option<Billed<'a>>,
    /// The latency mode of the rows that name none, where their model has that mode.
    pub latency: Option<Latency>,
    /// The fields to group by. `day` and `month` are those of a row's timestamp, in UTC.
    pub by: &'a [String],
}

/// A log cannot be grouped as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LedgerError {
    /// There are more than 8 fields.
    #[error("a log can be grouped by at most {MAX_FIELDS} fields")]
    TooManyFields,
    /// There are more than 500,000 groups, or their values take more than 64 MiB.
    #[error(
        "there are more than 500,000 groups, or 64 MiB of their names; group by fewer fields, or split the log"
    )]
    TooManyGroups,
}

/// The running totals of a log.
#[derive(Debug)]
pub struct Ledger<'a> {
    pricer: Pricer<'a>,
    groups: Groups,
    twins: Twins,
    statement: Statement,
    /// For each cause, its first line and how many rows have it.
    causes: Map<Diagnostic, (usize, u64)>,
    /// The same for each [`call::Doubt`]. A whole log may have one, so they are not looked up.
    doubts: [Option<LogFinding>; 2],
}

impl<'a> Ledger<'a> {
    /// An empty ledger with the prices of `catalog`.
    pub fn new(catalog: &'a Catalog, terms: &Terms<'a>) -> Result<Self, LedgerError> {
        let (twins, statement, causes, doubts) = Default::default();
        let (pricer, groups) = (Pricer::new(catalog, terms), Groups::new(terms.by)?);
        Ok(Self { pricer, groups, twins, statement, causes, doubts })
    }

    /// Reads the row that starts on `line`. A bad one becomes a finding of the [`Statement`].
    pub fn read(&mut self, line: usize, row: &[u8]) -> Result<(), LedgerError> {
        let outcome = match str::from_utf8(row) {
            Ok(text) => self.enter(line, text),
            Err(_) => {
                Err(fault(&NOT_UTF8, "the row is not UTF-8").with_hint("save the file as UTF-8"))
            }
        };
        match outcome {
            Ok(Some(call)) => return self.groups.add(&call),
            Ok(None) => {}
            Err(fault) => {
                self.statement.failed += 1;
                self.count(line, fault);
            }
        }
        Ok(())
    }

    /// Adds a row to all but the groups, and returns its totals if it is a call.
    fn enter(&mut self, line: usize, text: &str) -> Result<Option<Totals>, Diagnostic> {
        let mut row = Row::default();
        // `kubectl logs` and `docker compose logs` can put a name or a time before each line.
        let object = text.find('{').map(|start| &text[start..]);
        let kind = match object.map(|json| row.read(json, &self.groups.fields)) {
            Some(Ok(kind)) => kind,
            _ => kind_of_plain_text(text)?,
        };
        match kind {
            Kind::WorkerLine | Kind::SessionEvent | Kind::Reply => {
                return self.enter_call(line, &row, kind);
            }
            Kind::Repeat => self.statement.duplicates += 1,
            Kind::Other | Kind::OtherWithCounts if row::wraps_usage(text) => {
                return Err(fault(
                    &codes::MALFORMED_USAGE,
                    "the worker's usage is wrapped in another object",
                )
                .with_hint("unwrap the lines first, for example with `jq -r .log`"));
            }
            Kind::OtherWithCounts => {
                self.statement.skipped += 1;
                self.count(
                    line,
                    fault(
                        &codes::SKIPPED_COUNTS,
                        "lines with token counts are skipped for their `message`",
                    ),
                );
            }
            Kind::Other | Kind::OtherEvent => self.statement.skipped += 1,
        }
        Ok(None)
    }

    fn enter_call(
        &mut self,
        line: usize,
        row: &Row<'_>,
        kind: Kind,
    ) -> Result<Option<Totals>, Diagnostic> {
        if self.twins.is_second(kind, row) {
            self.statement.duplicates += 1;
            return Ok(None);
        }
        let name = row.model.text();
        let call = self.pricer.price(row, kind, name.as_deref())?;
        let Statement { total, models, unpriced_tokens, .. } = &mut self.statement;
        if total.total_micros.checked_add(call.totals.total_micros).is_none() {
            return Err(fault(&codes::OVERFLOW, CostError::Overflow.to_string()));
        }
        self.groups
            .choose(row, call.model)
            .map_err(|_| fault(&codes::INVALID_TIMESTAMP, "the row's timestamp is not a date"))?;

        *total += &call.totals;
        *entry(models, call.model) += &call.totals;
        row.usage.unpriced(call.tokens, |key, tokens| {
            let has_room =
                unpriced_tokens.len() < MAX_UNPRICED_KEYS || unpriced_tokens.contains_key(key);
            let sum = entry(unpriced_tokens, if has_room { key } else { "other" });
            *sum = sum.saturating_add(tokens);
        });
        if let Some(doubt) = call.doubt {
            let first = || LogFinding { diagnostic: doubt.diagnostic(), line: Some(line), rows: 0 };
            self.doubts[doubt as usize].get_or_insert_with(first).rows += 1;
        }
        Ok(Some(call.totals))
    }

    fn count(&mut self, line: usize, cause: Diagnostic) {
        if self.causes.len() < MAX_CAUSES || self.causes.contains_key(&cause) {
            self.causes.entry(cause).or_insert((line, 0)).1 += 1;
        }
    }

    /// What the log comes to.
    pub fn finish(self) -> Statement {
        let mut statement = self.statement;
        let mixed = self.twins.are_in_doubt().then(|| {
            fault(
                &codes::MIXED_USAGE,
                "the log has both lines and events, so calls may count twice",
            )
        });
        let of_the_log =
            mixed.into_iter().chain(self.groups.unknown_fields()).map(LogFinding::from);
        let of_rows = self.causes.into_iter().map(|(diagnostic, (line, rows))| LogFinding {
            diagnostic,
            line: Some(line),
            rows,
        });
        statement.findings =
            of_the_log.chain(of_rows).chain(self.doubts.into_iter().flatten()).collect();
        statement.findings.sort_by_key(|finding| finding.diagnostic.severity());
        statement.models.sort_keys();
        statement.unpriced_tokens.sort_keys();
        statement.fields.clone_from(&self.groups.fields);
        statement.groups = self.groups.into_sorted();
        statement
    }
}

/// A process prints plain text too, and that is no fault unless a call is lost in it.
fn kind_of_plain_text(text: &str) -> Result<Kind, Diagnostic> {
    if text.ends_with(row::USAGE_MESSAGE) {
        let hint = format!("set {OPENGENI_OBSERVABILITY_STRUCTURED_LOGS}=true on the worker");
        Err(fault(&codes::MALFORMED_USAGE, "the worker logged a call without its counts")
            .with_hint(hint))
    } else if row::may_be_usage(text) {
        let hint = if text.contains("}\r") {
            "end each line with a line feed; a carriage return alone is not enough"
        } else if text.starts_with('{') && !text.ends_with(',') {
            "mend or remove the line; it may have been cut short"
        } else {
            "write one object to a line; `jq -c '.[]'` does that for a list"
        };
        Err(fault(&INVALID_JSON, "the row is not one JSON object").with_hint(hint))
    } else {
        Ok(Kind::Other)
    }
}

/// Allocates the key only if it is new.
fn entry<'m, V: Default>(map: &'m mut Map<String, V>, key: &str) -> &'m mut V {
    let index =
        map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.to_owned(), V::default()).0);
    &mut map[index]
}
