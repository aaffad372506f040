//! Prices a log of model calls, line by line, as OpenGeni's worker debits them.
//!
//! It reads the worker's `model call usage` lines, `agent.model.usage` events, and providers' whole
//! replies. Its memory grows with the groups, and not with the lines.
//!
//! ```
//! use opengeni_deploy::config::{Config, Env};
//! use opengeni_usage_log::{self as ledger, Terms};
//!
//! let config = Config::load(&Env::default())?;
//! let statement = ledger::price(config.catalog(), &Terms::default(), |read| {
//!     read(1, br#"{"message": "worker started"}"#)?;
//!     read(2, br#"{"model": "gpt-5.6-sol", "inputTokens": 1000, "outputTokens": 100}"#)
//! })?;
//! assert_eq!(statement.total.provider_micros.to_string(), "$0.008");
//! assert_eq!(statement.total.total_micros.to_string(), "$0.01");
//! assert_eq!(statement.skipped, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod call;
pub mod codes;
mod cursor;
mod groups;
mod models;
mod row;
mod rows;
mod statement;
mod sums;
mod twins;

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::thread::{self, ScopedJoinHandle};

use opengeni_config::catalog::{Catalog, Latency};
use opengeni_config::input::Set;

use batch::Batch;
use call::Pricer;
pub use groups::Group;
pub use models::Billed;
pub use rows::{Row, Rows};
pub use statement::{LogFinding, Statement, Totals};
use sums::Sums;

const MAX_FIELDS: usize = 8;
const MAX_GROUPS: usize = 500_000;
/// One thread reads and adds up, and cannot keep more than these busy.
const MAX_THREADS: usize = 4;

/// How a log is to be priced.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms<'a> {
    /// The model of the rows that name none, or an upstream id that it shares with other models.
    pub model: Option<Billed<'a>>,
    /// The latency mode of the rows that name none, where their model has that mode.
    pub latency: Option<Latency>,
    /// The fields to group by. `day` and `month` are those of a row's timestamp, in UTC.
    pub by: &'a [String],
    /// The ids that may hold a secret. Their calls are added up together, under a mask.
    pub masked_ids: &'a [&'a str],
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

/// Takes a row, with the number of the line on which it starts.
pub type ReadRow<'a> = dyn FnMut(usize, &[u8]) -> Result<(), LedgerError> + 'a;

/// Prices the rows that `log` hands to its argument. A bad row becomes a finding of the statement.
///
/// A long log is priced on a few threads. The answer does not depend on how many.
pub fn price<E: From<LedgerError>>(
    catalog: &Catalog,
    terms: &Terms<'_>,
    log: impl FnOnce(&mut ReadRow<'_>) -> Result<(), E>,
) -> Result<Statement, E> {
    let fields: Vec<_> = terms.by.iter().collect::<Set<_>>().into_iter().cloned().collect();
    if fields.len() > MAX_FIELDS {
        return Err(LedgerError::TooManyFields.into());
    }
    let (pricer, mut sums) = (Pricer::new(catalog, terms), Sums::default());
    let price = |batch: Batch| batch.price(&pricer, &fields);
    let threads = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS);

    thread::scope(|scope| {
        let (mut batch, mut running) = (Batch::default(), VecDeque::new());
        log(&mut |line, row| {
            batch.push(line, row);
            if batch.is_full() {
                let full = std::mem::take(&mut batch);
                running.push_back(scope.spawn(move || price(full)));
                if running.len() > threads
                    && let Some(oldest) = running.pop_front()
                {
                    batch = join(oldest);
                    sums.add(&batch.priced)?;
                }
            }
            Ok(())
        })?;
        let last = price(batch);
        let mut rest = running.into_iter().map(join).chain([last]);
        rest.try_for_each(|batch| sums.add(&batch.priced)).map_err(E::from)
    })?;
    Ok(sums.finish(fields))
}

fn join(thread: ScopedJoinHandle<'_, Batch>) -> Batch {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
