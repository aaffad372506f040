//! Takes the rows of some files to a statement.

use std::io::{self, Read};
use std::mem;

use opengeni_config::Diagnostic;
use opengeni_config::catalog::{Catalog, Latency};
use opengeni_config::contracts::WireApi;
use opengeni_config::input::text::quote;
use opengeni_config::pricing::CostError;
use rayon::prelude::*;

use crate::call::{Basis, Call, Place};
use crate::calls::Calls;
use crate::charge::{Charge, charge};
use crate::codes;
use crate::finding::fault;
use crate::groups::Grouping;
use crate::models::{Billed, Models};
use crate::reader::{Entry, Reader};
use crate::record::{NoCall, Source};
use crate::rows::{Row, Rows};
use crate::statement::Statement;
use crate::sums::Sums;

const MAX_CALLS: usize = 50_000_000;
const MAX_GROUPS: usize = 500_000;
/// Rows are parsed on all cores, this much text at a time.
const BATCH_BYTES: usize = 1 << 20;

/// How a log is to be priced.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms<'a> {
    /// The model of the rows that name none, or an upstream id that it shares with other models.
    pub model: Option<Billed<'a>>,
    /// The latency mode of the calls whose rows do not show one, where their model has that mode.
    pub latency: Option<Latency>,
    /// The fields to group by. `day` and `month` are those of a row's timestamp, in UTC.
    pub by: &'a [String],
    /// The ids that may hold a secret. Their calls are added up together, under a mask.
    pub masked_ids: &'a [&'a str],
}

/// A log cannot be priced at all. A bad row is a finding of the statement instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LogError {
    /// A file cannot be read, or has a row above 16 MiB.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There are more than 50 million calls to remember.
    #[error("there are more than 50,000,000 calls; split the export by workspace or by month")]
    TooManyCalls,
    /// There are more than 500,000 groups.
    #[error("there are more than 500,000 groups; group by fewer fields, or split the log")]
    TooManyGroups,
}

/// The calls in one or more files, each counted once.
#[derive(Debug)]
pub struct Log<'a> {
    reader: Reader<'a>,
    default_latency: Option<Latency>,
    files: Vec<String>,
    calls: Calls,
    sums: Sums,
    has_lines_without_key: bool,
    has_rows_of_tables: bool,
}

impl<'a> Log<'a> {
    /// An empty log, to be priced by the models of `catalog`.
    pub fn new(catalog: &'a Catalog, terms: &Terms<'a>) -> Self {
        let models = Models::new(catalog, terms.model, terms.masked_ids);
        Self {
            reader: Reader { catalog, models, grouping: Grouping::new(terms.by) },
            default_latency: terms.latency,
            files: Vec::new(),
            calls: Calls::default(),
            sums: Sums::default(),
            has_lines_without_key: false,
            has_rows_of_tables: false,
        }
    }

    /// Reads the [`Rows`] of a file that findings call `name`. Returns how many are about a call.
    pub fn read(&mut self, name: &str, content: impl Read) -> Result<u64, LogError> {
        let file = self.files.len();
        self.files.push(name.to_owned());
        let mut about_calls = 0;
        let mut rows = Rows::new(content);
        let mut batch = next_batch(&mut rows)?;
        while !batch.is_empty() {
            let read = |Row { line, text }| {
                let place = Place { file, line };
                (place, text.map_err(NoCall::Fault).and_then(|text| self.reader.read(&text, place)))
            };
            // The other threads parse one batch while this one fetches the next.
            let mut entries = Vec::new();
            batch = rayon::in_place_scope(|scope| {
                scope.spawn(|_| batch.into_par_iter().map(read).collect_into_vec(&mut entries));
                next_batch(&mut rows)
            })?;
            for (place, entry) in entries {
                about_calls += u64::from(matches!(entry, Ok(_) | Err(NoCall::Fault(_))));
                match entry {
                    Ok(entry) => self.add(entry)?,
                    Err(why) => self.sums.leave_out(why, place, 1),
                }
            }
        }
        Ok(about_calls)
    }

    /// Prices the calls, now that no further copy can come.
    pub fn finish(mut self) -> Result<Statement, LogError> {
        for call in mem::take(&mut self.calls).finish() {
            self.settle(&call)?;
        }
        let mut statement = self.sums.finish(&self.files, self.reader.grouping.fields());
        if self.has_lines_without_key && self.has_rows_of_tables {
            let message = "the log has lines without a source key beside the database's rows, so calls may count twice";
            statement.findings.insert(0, fault(&codes::MIXED_USAGE, message).into());
        }
        Ok(statement)
    }

    fn add(&mut self, Entry { source, key, call }: Entry) -> Result<(), LogError> {
        let Some(key) = key else {
            self.has_lines_without_key |= source == Source::WorkerLine;
            return self.settle(&call);
        };
        self.has_rows_of_tables |= matches!(source, Source::Event | Source::Debit | Source::Fact);
        match source {
            Source::Stream(WireApi::Chat) => self.calls.add_chunk(key, call),
            _ => self.calls.add(key, call),
        }
        if self.calls.len() > MAX_CALLS { Err(LogError::TooManyCalls) } else { Ok(()) }
    }

    fn settle(&mut self, call: &Call) -> Result<(), LogError> {
        let shown = self.reader.models.show(&call.model);
        match self.price(call, shown) {
            Ok(charge) => self.sums.add(call, shown, charge),
            Err(fault) => self.sums.leave_out(fault.into(), call.place, call.rows),
        }
        if self.sums.groups() > MAX_GROUPS { Err(LogError::TooManyGroups) } else { Ok(()) }
    }

    /// `shown` is what a finding calls the call's model.
    fn price(&self, call: &Call, shown: &str) -> Result<Charge, Diagnostic> {
        if let Some(what) = call.conflict {
            let message = format!("the copies of a call disagree on its {what}");
            return Err(fault(&codes::CONFLICTING_COPIES, message));
        }
        if call.recorded.basis == Some(Basis::External) {
            return Ok(Charge::default());
        }
        let unpriced =
            || fault(&codes::MISSING_PRICING, format!("the model {} has no price", quote(shown)));
        let model = Billed::named(self.reader.catalog, &call.model).ok_or_else(unpriced)?;
        charge(call, model, self.default_latency).map_err(|error| match error {
            CostError::MissingPricing(_) => unpriced(),
            CostError::UnapprovedRoute(_) => fault(&codes::UNAPPROVED_ROUTE, error.to_string()),
            _ => fault(&codes::OVERFLOW, error.to_string()),
        })
    }
}

fn next_batch(rows: &mut Rows<'_>) -> io::Result<Vec<Row>> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(row) = rows.next().transpose()?
    {
        bytes += size_of::<Row>() + row.text.as_ref().map_or(0, String::len);
        batch.push(row);
    }
    Ok(batch)
}
