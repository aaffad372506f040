//! Adds up priced calls, and counts the rows that are left out by their cause.

use opengeni_config::Diagnostic;
use opengeni_config::input::Map;
use opengeni_config::input::text::{quote, thousands};
use opengeni_config::pricing::{CostError, Micros};

use crate::call::{Call, Place};
use crate::charge::Charge;
use crate::codes::{OVERFLOW, PRICE_DIFFERS};
use crate::finding::{LogFinding, fault};
use crate::groups::unknown_field;
use crate::record::NoCall;
use crate::statement::{Group, Statement, Totals};

const MAX_CAUSES: usize = 1_000;
/// The tokens of any further names are summed under `other`.
const MAX_UNPRICED_NAMES: usize = 100;

#[derive(Debug, Default)]
pub(crate) struct Sums {
    statement: Statement,
    groups: Map<Box<[String]>, Totals>,
    causes: Map<Diagnostic, Affected>,
    /// By the model's id.
    comparisons: Map<String, Comparison>,
}

/// The rows that have one cause.
#[derive(Clone, Copy, Debug, Default)]
struct Affected {
    first: Option<Place>,
    rows: u64,
}

/// The calls to one model that have a recorded price.
#[derive(Debug, Default)]
struct Comparison {
    calls: u64,
    recorded: Micros,
    ours: Micros,
    differing: Affected,
}

impl Affected {
    fn add(&mut self, place: Place, rows: u64) {
        self.first = Some(self.first.map_or(place, |first| first.min(place)));
        self.rows += rows;
    }
}

impl Sums {
    pub(crate) fn groups(&self) -> usize {
        self.groups.len()
    }

    pub(crate) fn leave_out(&mut self, why: NoCall, place: Place, rows: u64) {
        let Statement { skipped, duplicates, failed, .. } = &mut self.statement;
        let (count, cause) = match why {
            NoCall::Skipped(warning) => (skipped, warning),
            NoCall::Duplicate => (duplicates, None),
            NoCall::Fault(fault) => (failed, Some(fault)),
        };
        *count += rows;
        if let Some(cause) = cause
            && (self.causes.len() < MAX_CAUSES || self.causes.contains_key(&cause))
        {
            self.causes.entry(cause).or_default().add(place, rows);
        }
    }

    /// `model` is what the call's model is shown as.
    pub(crate) fn add(&mut self, call: &Call, model: &str, charge: Charge) {
        let Statement { total, models, unpriced_tokens, duplicates, .. } = &mut self.statement;
        if total.total_micros.checked_add(charge.total).is_none() {
            let fault = fault(&OVERFLOW, CostError::Overflow.to_string());
            return self.leave_out(fault.into(), call.place, call.rows);
        }
        let totals = Totals {
            recorded_micros: call.recorded.price,
            debited_micros: call.recorded.debit,
            ..Totals::of(call.tokens, charge.provider, charge.total)
        };
        *total += &totals;
        *entry(models, model) += &totals;
        *duplicates += call.rows - 1;
        if let Some(group) = self.groups.get_mut(&call.group) {
            *group += &totals;
        } else if !call.group.is_empty() {
            self.groups.insert(call.group.clone(), totals);
        }
        for (name, tokens) in &call.unpriced.0 {
            let has_room =
                unpriced_tokens.len() < MAX_UNPRICED_NAMES || unpriced_tokens.contains_key(name);
            let sum = entry(unpriced_tokens, if has_room { name } else { "other" });
            *sum = sum.saturating_add(*tokens);
        }
        if let Some(guess) = charge.guess {
            self.causes.entry(guess).or_default().add(call.place, 1);
        }
        if let Some(recorded) = call.recorded.price {
            let comparison = entry(&mut self.comparisons, model);
            comparison.calls += 1;
            comparison.recorded += recorded;
            comparison.ours += charge.total;
            if recorded != charge.total {
                comparison.differing.add(call.place, 1);
            }
        }
    }

    /// `files` has the name of each file, and `fields` those that the log is grouped by.
    pub(crate) fn finish(self, files: &[String], fields: Vec<String>) -> Statement {
        let mut statement = self.statement;
        statement.compared = self.comparisons.values().map(|it| it.calls).sum();
        statement.models.sort_keys();
        statement.unpriced_tokens.sort_keys();
        for (values, totals) in self.groups {
            statement.groups.push(Group { values: values.into(), totals });
        }
        statement.groups.sort_unstable_by(|a, b| a.values.cmp(&b.values));

        let mut causes: Vec<_> = self.causes.into_iter().collect();
        for (model, comparison) in self.comparisons.iter().filter(|(_, it)| it.differing.rows > 0) {
            causes.push((comparison.diagnostic(model), comparison.differing));
        }
        for (at, field) in fields.iter().enumerate() {
            if statement.total.rows > 0
                && statement.groups.iter().all(|it| it.values[at].is_empty())
            {
                causes.push((unknown_field(field), Affected::default()));
            }
        }
        causes.sort_by_key(|(diagnostic, affected)| (diagnostic.severity(), affected.first));
        for (diagnostic, Affected { first, rows }) in causes {
            let (file, line) = first.map(|it| (files[it.file].clone(), it.line)).unzip();
            statement.findings.push(LogFinding { diagnostic, file, line, rows });
        }
        Statement { fields, ..statement }
    }
}

impl Comparison {
    fn diagnostic(&self, model: &str) -> Diagnostic {
        let message = format!(
            "OpenGeni recorded {} micros for {}, and the configuration gives {}; the price differs in {} of {} calls",
            thousands(self.recorded.0),
            quote(model),
            thousands(self.ours.0),
            thousands(self.differing.rows),
            thousands(self.calls),
        );
        fault(&PRICE_DIFFERS, message)
    }
}

/// Allocates the key only if it is new.
fn entry<'m, V: Default>(map: &'m mut Map<String, V>, key: &str) -> &'m mut V {
    let index =
        map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.to_owned(), V::default()).0);
    &mut map[index]
}
