//! `policy verify`: claims each stored turn as a worker would, and names those that would fail.

use std::path::Path;

use opengeni_config::contracts::codes::OTHER_RELEASE;
use opengeni_config::input::text::quote;
use opengeni_config::policy::{self, PolicyError, Request, TurnRow};
use opengeni_config::{Catalog, Diagnostic, Release};

use super::row::{Columns, StoredTurn};
use super::tally::{Refusal, Tally};
use crate::options::Options;
use crate::output::Output;
use crate::report::other_release;
use crate::verdict::Verdict;
use crate::{codes, files, rows};

pub(super) fn run(
    path: &Path,
    catalog: &Catalog,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let mut tally = Tally::default();
    for row in rows::open(path)? {
        let row = row?;
        let text = row.text.as_deref().map_err(Refusal::from);
        match text.and_then(|text| Columns::parse(text, "the row")) {
            Ok(columns) => match claim(&columns, catalog) {
                Ok(()) => tally.passed += 1,
                Err(refusal) => tally.fail(row.line, columns.id(), refusal),
            },
            Err(refusal) => tally.fail(row.line, None, refusal),
        }
    }
    if tally.passed + tally.failed == 0 {
        let error = Diagnostic::new(&codes::NOTHING_CHECKED, [], "the file has no turns").with_hint(
            "check that the export succeeded, and that its role bypasses row-level security, which \
             shows the application's role no rows",
        );
        tally.diagnostics.extend((!options.allows(&error)).then(|| error.into()));
    }
    tally.ok = tally.failed == 0 && tally.diagnostics.is_empty();
    if out.is_json() {
        out.json(&tally)?;
    } else {
        tally.print(&files::name(path), catalog.release(), out);
    }
    Ok(Verdict::of(tally.ok))
}

fn claim(columns: &Columns<'_>, catalog: &Catalog) -> Result<(), Refusal> {
    let turn = columns.turn(catalog.release())?;
    let row = turn.row();
    let outcome = match &turn.policy {
        Some(policy) => policy::verify(catalog, policy, row),
        None => policy::resolve(catalog, Request::for_turn_without_policy(row, &turn.source))
            .and_then(|policy| policy::verify(catalog, &policy, row)),
    };
    outcome.map(drop).map_err(|error| explain(&error, &turn, catalog))
}

fn explain(error: &PolicyError, turn: &StoredTurn, catalog: &Catalog) -> Refusal {
    let release = catalog.release();
    match error {
        PolicyError::Drift(drift) => {
            let mut refusal = match drift.accepted_under {
                Some(earlier) => of_earlier_release(&drift.model, earlier, release),
                None => Refusal::new(&codes::DEFINITION_DRIFT, error),
            };
            refusal.fields = drift.keys();
            refusal
        }
        PolicyError::OtherRelease(other) => {
            let key = format!("the policy's `{}`", other.key);
            Refusal::without_hint(&OTHER_RELEASE, other_release(&key, other.since, other.in_use))
        }
        PolicyError::LatencyNotRunnable { .. } => Refusal::new(&codes::LATENCY_NOT_RUNNABLE, error),
        PolicyError::RequestedModelMismatch(_) => {
            Refusal::new(&codes::REQUESTED_MODEL_MISMATCH, error)
        }
        _ => not_its_model(turn, catalog),
    }
}

fn of_earlier_release(model: &str, earlier: Release, release: Release) -> Refusal {
    let message = format!(
        "the policy for {} has no `latencyMode`, so release {earlier} wrote it, and every digest \
         differs under {release}; {}",
        quote(model),
        earlier.advice()
    );
    Refusal::without_hint(&codes::DEFINITION_DRIFT, message)
}

/// The turn's model is gone, or its row and its policy name different things.
fn not_its_model(turn: &StoredTurn, catalog: &Catalog) -> Refusal {
    let row = turn.row();
    let is_id = |id: &str| catalog.for_turns().get(id).is_some_and(|model| model.id() == id);
    let message = match &turn.policy {
        None => format!("{} is no longer the id or alias of a model", quote(row.model)),
        Some(policy) if !is_id(&policy.product_model_id) => {
            format!("{} is no longer the id of a model", quote(&policy.product_model_id))
        }
        Some(policy) => {
            let accepted = describe(StoredTurn::of_policy(policy.clone()).row());
            let message = format!("the row has {}, but its policy has {accepted}", describe(row));
            return Refusal::new(&codes::TURN_MISMATCH, message);
        }
    };
    Refusal::new(&codes::UNKNOWN_MODEL, message)
}

fn describe(TurnRow { model, reasoning_effort, latency }: TurnRow<'_>) -> String {
    format!("{} at {reasoning_effort} effort and {latency} speed", quote(model))
}
