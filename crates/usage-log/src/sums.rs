//! Adds up priced rows, in the order of the log.

use opengeni_config::Diagnostic;
use opengeni_config::input::Map;
use opengeni_config::pricing::CostError;

use crate::batch::{Call, Entry, Priced};
use crate::call::fault;
use crate::groups::{self, Groups};
use crate::twins::Twins;
use crate::{LedgerError, LogFinding, Statement, codes};

const MAX_CAUSES: usize = 1_000;
/// The tokens of any further keys are summed under `other`.
const MAX_UNPRICED_KEYS: usize = 100;

#[derive(Default)]
pub(crate) struct Sums {
    groups: Groups,
    twins: Twins,
    statement: Statement,
    /// For each cause, its first line and how many rows have it.
    causes: Map<Diagnostic, (usize, u64)>,
    /// The same for each kind of doubt. A whole log may have one, so they are not looked up.
    doubts: [Option<LogFinding>; 2],
}

impl Sums {
    pub(crate) fn add(&mut self, priced: &Priced) -> Result<(), LedgerError> {
        for (line, entry) in &priced.entries {
            match entry {
                Entry::Call(call) => self.add_call(*line, call, priced)?,
                Entry::Repeat => self.statement.duplicates += 1,
                Entry::Skipped(warning) => {
                    self.statement.skipped += 1;
                    if let Some(warning) = warning {
                        self.count(*line, warning);
                    }
                }
                Entry::Failed(fault) => self.fail(*line, fault),
            }
        }
        Ok(())
    }

    fn add_call(&mut self, line: usize, call: &Call, priced: &Priced) -> Result<(), LedgerError> {
        let Statement { total, models, unpriced_tokens, duplicates, .. } = &mut self.statement;
        if self.twins.is_second(call.kind, call.debit_key.clone().map(|key| &priced.texts[key])) {
            *duplicates += 1;
            return Ok(());
        }
        if total.total_micros.checked_add(call.totals.total_micros).is_none() {
            self.fail(line, &fault(&codes::OVERFLOW, CostError::Overflow.to_string()));
            return Ok(());
        }
        *total += &call.totals;
        *entry(models, &priced.texts[call.model.clone()]) += &call.totals;
        for (key, tokens) in &priced.unpriced[call.unpriced.clone()] {
            let key = &priced.texts[key.clone()];
            let has_room =
                unpriced_tokens.len() < MAX_UNPRICED_KEYS || unpriced_tokens.contains_key(key);
            let sum = entry(unpriced_tokens, if has_room { key } else { "other" });
            *sum = sum.saturating_add(*tokens);
        }
        if let Some(doubt) = call.doubt {
            let first = || LogFinding { diagnostic: doubt.diagnostic(), line: Some(line), rows: 0 };
            self.doubts[doubt as usize].get_or_insert_with(first).rows += 1;
        }
        self.groups.add(&priced.group_keys[call.group_key.clone()], &call.totals)
    }

    fn fail(&mut self, line: usize, cause: &Diagnostic) {
        self.statement.failed += 1;
        self.count(line, cause);
    }

    fn count(&mut self, line: usize, cause: &Diagnostic) {
        if let Some((_, rows)) = self.causes.get_mut(cause) {
            *rows += 1;
        } else if self.causes.len() < MAX_CAUSES {
            self.causes.insert(cause.clone(), (line, 1));
        }
    }

    /// What the log comes to.
    pub(crate) fn finish(self, fields: Vec<String>) -> Statement {
        let mut statement = self.statement;
        let mixed = self.twins.are_in_doubt().then(|| {
            fault(
                &codes::MIXED_USAGE,
                "the log has both lines and events, so calls may count twice",
            )
        });
        statement.fields = fields;
        statement.groups = self.groups.into_sorted();
        let unknown = groups::unknown_fields(&statement.fields, &statement.groups);
        let of_the_log = mixed.into_iter().chain(unknown).map(LogFinding::from);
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
        statement
    }
}

/// Allocates the key only if it is new.
fn entry<'m, V: Default>(map: &'m mut Map<String, V>, key: &str) -> &'m mut V {
    let index =
        map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.to_owned(), V::default()).0);
    &mut map[index]
}
