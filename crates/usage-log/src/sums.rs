//! Adds up priced calls, and counts the rows that are left out by their cause.

use std::hash::Hash;

use opengeni_config::Diagnostic;
use opengeni_config::input::Map;
use opengeni_config::input::text::{quote, thousands};
use opengeni_config::pricing::{CostError, Micros};

use crate::call::Call;
use crate::charge::Charge;
use crate::codes::{OVERFLOW, PRICE_DIFFERS};
use crate::finding::{Affected, Causes, Place, fault};
use crate::groups::unknown_field;
use crate::record::NoCall;
use crate::statement::{Statement, Totals};

/// The tokens of any further names are summed under `other`.
const MAX_UNPRICED_NAMES: usize = 100;

#[derive(Debug, Default)]
pub(crate) struct Sums {
    pub(crate) statement: Statement,
    pub(crate) causes: Causes,
    /// By the model's id.
    comparisons: Map<String, Comparison>,
}

/// The calls to one model whose recorded price was held against ours.
#[derive(Debug, Default)]
struct Comparison {
    calls: u64,
    recorded: Micros,
    ours: Micros,
    differing: Affected,
}

impl Sums {
    pub(crate) fn leave_out(&mut self, why: NoCall, place: Place, rows: u64) {
        let Statement { skipped, duplicates, failed, .. } = &mut self.statement;
        let (count, cause) = match why {
            NoCall::Skipped(warning) => (skipped, warning),
            NoCall::Duplicate => (duplicates, None),
            NoCall::Fault(fault) => (failed, Some(fault)),
        };
        *count += rows;
        if let Some(cause) = cause {
            self.causes.add(cause, place, rows);
        }
    }

    /// `model` is what the call's model is shown as.
    pub(crate) fn add(&mut self, call: &Call, model: &str, charge: Charge) {
        let Statement { total, models, groups, unpriced_tokens, .. } = &mut self.statement;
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
        if !call.group.is_empty() {
            *entry(groups, &*call.group) += &totals;
        }
        for (name, tokens) in &call.unpriced.0 {
            let has_room =
                unpriced_tokens.len() < MAX_UNPRICED_NAMES || unpriced_tokens.contains_key(name);
            let sum = entry(unpriced_tokens, if has_room { name.as_str() } else { "other" });
            *sum = sum.saturating_add(*tokens);
        }
        self.statement.duplicates += call.rows - 1;
        if let Some(guess) = charge.guess {
            self.causes.add(guess, call.place, 1);
        } else if let Some(recorded) = call.recorded.price {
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
    pub(crate) fn finish(self, files: &[String], mut fields: Vec<String>) -> Statement {
        let Self { mut statement, mut causes, comparisons } = self;
        if fields.is_empty() {
            fields.push("model".to_owned());
            statement
                .groups
                .extend(statement.models.iter().map(|(id, it)| (vec![id.clone()], *it)));
        }
        statement.models.sort_keys();
        statement.groups.sort_keys();
        statement.unpriced_tokens.sort_keys();
        for (model, comparison) in comparisons {
            statement.compared += comparison.calls;
            if comparison.differing.rows > 0 {
                causes.0.insert(comparison.diagnostic(&model), comparison.differing);
            }
        }
        for (at, field) in fields.iter().enumerate() {
            if statement.total.rows > 0 && statement.groups.keys().all(|it| it[at].is_empty()) {
                causes.0.insert(unknown_field(field), Affected::default());
            }
        }
        Statement { fields, findings: causes.into_findings(files), ..statement }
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
fn entry<'m, K, V>(map: &'m mut Map<K::Owned, V>, key: &K) -> &'m mut V
where
    K: ToOwned<Owned: Hash + Eq> + Hash + Eq + ?Sized,
    V: Default,
{
    let index =
        map.get_index_of(key).unwrap_or_else(|| map.insert_full(key.to_owned(), V::default()).0);
    &mut map[index]
}
