//! Takes the rows of some files to a statement.

use std::io::{self, Read};
use std::mem;
use std::sync::Arc;

use opengeni_config::Diagnostic;
use opengeni_config::catalog::{Catalog, Latency};
use opengeni_config::input::Set;
use opengeni_config::input::text::quote;
use opengeni_config::pricing::{CostError, Tokens};
use rayon::prelude::*;

use crate::call::{Basis, Call};
use crate::calls::Calls;
use crate::charge::{Charge, charge};
use crate::codes;
use crate::finding::{Place, fault};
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
    reader: Arc<Reader<'a>>,
    default_latency: Option<Latency>,
    files: Vec<String>,
    calls: Calls,
    sums: Sums,
    /// The counts of the worker's lines that have no key.
    logged_without_key: Set<Tokens>,
}

impl<'a> Log<'a> {
    /// An empty log, to be priced by the models of `catalog`.
    pub fn new(catalog: &'a Catalog, terms: &Terms<'a>) -> Self {
        let models = Models::new(catalog, terms.model, terms.masked_ids);
        Self {
            reader: Arc::new(Reader { catalog, models, grouping: Grouping::new(terms.by) }),
            default_latency: terms.latency,
            files: Vec::new(),
            calls: Calls::default(),
            sums: Sums::default(),
            logged_without_key: Set::default(),
        }
    }

    /// Reads the [`Rows`] of a file that findings call `name`. Returns how many are about a call.
    pub fn read(&mut self, name: &str, content: impl Read) -> Result<u64, LogError> {
        let (file, reader) = (self.files.len(), Arc::clone(&self.reader));
        self.files.push(name.to_owned());
        let read = |row: &Row| {
            let place = Place { file, line: row.line };
            let text = row.text.as_ref().map_err(|fault| NoCall::Fault(fault.clone()));
            (place, text.and_then(|text| reader.read(text, place)))
        };
        let mut about_calls = 0;
        let mut rows = Rows::new(content);
        let (mut batch, mut parsed) = (next_batch(&mut rows)?, Vec::new());
        while !batch.is_empty() || !parsed.is_empty() {
            // The other threads parse one batch while this one adds up the last and fetches the next.
            let earlier = mem::take(&mut parsed);
            batch = rayon::in_place_scope(|scope| {
                scope.spawn(|_| batch.par_iter().map(read).collect_into_vec(&mut parsed));
                for (place, entry) in earlier {
                    about_calls += u64::from(matches!(entry, Ok(_) | Err(NoCall::Fault(_))));
                    match entry {
                        Ok(entry) => self.add(entry)?,
                        Err(why) => self.sums.leave_out(why, place, 1),
                    }
                }
                next_batch(&mut rows)
            })?;
        }
        Ok(about_calls)
    }

    /// Prices the calls, now that no further copy can come.
    pub fn finish(mut self) -> Result<Statement, LogError> {
        for call in mem::take(&mut self.calls).finish() {
            if call.source == Source::LineWithoutKey && call.rows > 1 {
                let message = "lines without a source key that have the same time and counts are taken for one call";
                self.sums.causes.add(fault(&codes::REPEATED_LINES, message), call.place, call.rows);
            } else if call.source > Source::Line && self.logged_without_key.contains(&call.tokens) {
                let message =
                    "a call has the counts of a line without a source key, so it may count twice";
                self.sums.causes.add(fault(&codes::MIXED_USAGE, message), call.place, 1);
            }
            self.settle(&call)?;
        }
        Ok(self.sums.finish(&self.files, self.reader.grouping.fields()))
    }

    fn add(&mut self, Entry { key, call }: Entry) -> Result<(), LogError> {
        if call.source == Source::LineWithoutKey {
            self.logged_without_key.insert(call.tokens);
        }
        match key {
            None => self.settle(&call)?,
            Some(key) if call.source == Source::Chunk => self.calls.add_chunk(key, call),
            Some(key) => self.calls.add(key, call),
        }
        if self.calls.len() > MAX_CALLS { Err(LogError::TooManyCalls) } else { Ok(()) }
    }

    fn settle(&mut self, call: &Call) -> Result<(), LogError> {
        let shown = self.reader.models.show(&call.model);
        match self.price(call, shown) {
            Ok(charge) => self.sums.add(call, shown, charge),
            Err(fault) => self.sums.leave_out(fault.into(), call.place, call.rows),
        }
        let groups = self.sums.statement.groups.len();
        if groups > MAX_GROUPS { Err(LogError::TooManyGroups) } else { Ok(()) }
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

fn next_batch(rows: &mut Rows<'_>) -> Result<Vec<Row>, LogError> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(row) = rows.next().transpose()?
    {
        bytes += size_of::<Row>() + row.text.as_ref().map_or(0, String::len);
        batch.push(row);
    }
    Ok(batch)
}
