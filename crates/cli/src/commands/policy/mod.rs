//! Makes the policy that is stored with a turn, or verifies stored ones.

mod tally;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use opengeni_config::Release;
use opengeni_config::catalog::Catalog;
use opengeni_config::contracts::codes::OTHER_RELEASE;
use opengeni_config::contracts::{
    Latency, MalformedPolicy, ModelSource, ReasoningEffort, Source, TurnExecutionPolicyV1, Word,
};
use opengeni_config::input::codes::NOT_UTF8;
use opengeni_config::input::text::quote;
use opengeni_config::policy::{self, PolicyError, Request, TurnRow, metadata};
use opengeni_deploy::{Workload, how_to_choose};
use serde::Deserialize;
use serde_json::value::RawValue;

use self::tally::{BadRow, Tally};
use crate::load::{ensure_latency, ensure_seen, mention_release, unknown_model};
use crate::options::{Options, keyword};
use crate::output::{Output, escape_in_json, list, say};
use crate::report::other_release;
use crate::verdict::{Fault, Verdict};
use crate::{codes, files, rows};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print, as one line of JSON, the policy that a new turn would get
    Resolve {
        /// The model's id or alias, as a caller would ask for it [default: the deployment's]
        model: Option<String>,
        /// The reasoning effort [default: the deployment's]
        #[arg(long)]
        effort: Option<ReasoningEffort>,
        /// The latency mode, which release 0.18.0 adds [default: standard]
        #[arg(long, value_name = "MODE", value_parser = keyword::<Latency>())]
        latency: Option<Latency>,
    },
    /// Check that stored policies would still run
    Verify {
        /// JSON Lines: each row a policy, or turn metadata that holds one
        #[arg(default_value = "-")]
        file: PathBuf,
    },
}

pub(crate) fn run(
    command: &Command,
    workload: &Workload,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let config = workload.config();
    match command {
        Command::Resolve { model, effort, latency } => {
            let mut request = Request::defaults(&config.settings().models);
            if let Some(model) = model.as_deref() {
                (request.model, request.model_source) = (model, ModelSource::Explicit(model));
            }
            if let Some(effort) = *effort {
                (request.reasoning_effort, request.reasoning_source) = (effort, Source::Explicit);
            }
            if let Some(latency) = *latency {
                request = request.with_latency(latency, Source::Explicit);
            }
            resolve(request, workload, out)
        }
        Command::Verify { file } => verify(file, workload, options, out),
    }
}

fn resolve(request: Request<'_>, workload: &Workload, out: &mut Output) -> anyhow::Result<Verdict> {
    ensure_seen(workload.unseen_models())?;
    let catalog = workload.config().catalog().for_turns();
    let release = catalog.release();
    let model = catalog.get(request.model).ok_or_else(|| unknown_model(workload, request.model))?;
    // A policy with a masked id would be of no use, so none is printed.
    ensure!(
        request.model_source.requested().is_some()
            || model.id() == workload.show_name(model, model.id()),
        "the default model's id may hold a secret; name the model as an argument"
    );

    let (effort, latency) = (request.reasoning_effort, request.latency.mode);
    if !release.has(effort) {
        return Err(Fault::of(other_release(
            &format!("the effort `{effort}`"),
            effort.since(),
            release,
        ))
        .into());
    }
    ensure_latency(latency, release)?;
    let policy = policy::resolve(catalog, request).map_err(|error| {
        Fault::of(match (&error, list(model.latency_modes())) {
            (PolicyError::LatencyNotRunnable { .. }, choices) if !choices.is_empty() => {
                format!("{error}; --latency can be one of: {choices}")
            }
            _ => error.to_string(),
        })
    })?;
    mention_release(workload, out);
    say!(out, "{}", escape_in_json(&serde_json::to_string(&policy)?, |_| false));
    Ok(Verdict::Sound)
}

fn verify(
    path: &Path,
    workload: &Workload,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let (catalog, mut tally) = (workload.config().catalog(), Tally::default());
    tally.diagnostics.extend(workload.unseen_models().map(Into::into));
    rows::each(path, |line, row| {
        tally.add(line, verify_row(row, catalog));
        Ok(())
    })?;
    if tally.passed + tally.failed == 0 {
        tally.diagnostics.extend(options.nothing_checked("the file has no policies"));
    }
    tally.ok = tally.failed == 0 && tally.diagnostics.is_empty();
    if out.is_json() {
        out.json(&tally)?;
    } else {
        tally.print(&files::name(path), catalog.release(), out);
    }
    Ok(Verdict::of(tally.ok))
}

fn verify_row(row: &[u8], catalog: &Catalog) -> Result<(), BadRow> {
    let text = str::from_utf8(row).map_err(|_| {
        BadRow::without_hint(&NOT_UTF8, "the row is not UTF-8; save the file as UTF-8")
    })?;
    let policy = read_policy(text).map_err(|error| BadRow::new(&codes::MALFORMED_POLICY, error))?;
    let row = TurnRow {
        model: &policy.product_model_id,
        reasoning_effort: policy.reasoning_effort,
        latency: policy.latency_mode(),
    };
    let outcome = policy::verify(catalog, &policy, row);
    outcome.map(drop).map_err(|error| refusal(&policy, &error, catalog.release()))
}

fn read_policy(row: &str) -> Result<TurnExecutionPolicyV1, MalformedPolicy> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Metadata<'a> {
        #[serde(borrow)]
        turn_execution_policy_v1: &'a RawValue,
    }

    let wrapped = row
        .contains(metadata::KEY)
        .then(|| serde_json::from_str::<Metadata<'_>>(row).ok())
        .flatten();
    TurnExecutionPolicyV1::from_json(
        wrapped.map_or(row, |metadata| metadata.turn_execution_policy_v1.get()),
    )
}

fn refusal(policy: &TurnExecutionPolicyV1, error: &PolicyError, release: Release) -> BadRow {
    match error {
        PolicyError::Drift(drift) => {
            let mut row = match drift.accepted_under {
                Some(earlier) => BadRow::without_hint(
                    &codes::DEFINITION_DRIFT,
                    format!(
                        "the policy for {} has no `latencyMode`, so release {earlier} wrote it, and \
                     every digest differs under {release}; {}",
                        quote(&drift.model),
                        how_to_choose(earlier)
                    ),
                ),
                None => BadRow::new(&codes::DEFINITION_DRIFT, error),
            };
            row.fields = drift.keys();
            row
        }
        PolicyError::OtherRelease(other) => {
            let key = format!("the policy's `{}`", other.key);
            BadRow::without_hint(&OTHER_RELEASE, other_release(&key, other.since, other.in_use))
        }
        PolicyError::LatencyNotRunnable { .. } => BadRow::new(&codes::LATENCY_NOT_RUNNABLE, error),
        PolicyError::RequestedModelMismatch(_) => {
            BadRow::new(&codes::REQUESTED_MODEL_MISMATCH, error)
        }
        // The row is the policy's own, so a mismatch too means that no model has its id.
        _ => {
            let model = quote(&policy.product_model_id);
            BadRow::new(&codes::UNKNOWN_MODEL, format!("{model} is no longer the id of a model"))
        }
    }
}
