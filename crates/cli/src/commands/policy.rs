//! Makes the policy that is stored with a turn, or verifies stored turns.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use opengeni_config::contracts::{Latency, ModelSource, ReasoningEffort, Source, Word};
use opengeni_config::policy::{self, PolicyError, Request};
use opengeni_config::{Catalog, Diagnostic};
use opengeni_deploy::Workload;
use opengeni_usage_log::Verification;
use serde::Serialize;

use crate::load::{ensure_latency, mention_release, unknown_model};
use crate::options::{Options, keyword};
use crate::output::{Output, escape_in_json, list, say, thousands};
use crate::verdict::{Fault, Verdict};
use crate::{files, report, rows};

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
    /// Check that stored turns would still run
    Verify {
        /// Rows of `session_turns` as JSON Lines, a JSON array or CSV; or their metadata, or their policies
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
        Command::Verify { file } => verify(file, config.catalog(), options, out),
    }
}

fn resolve(request: Request<'_>, workload: &Workload, out: &mut Output) -> anyhow::Result<Verdict> {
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
        let subject = format!("the effort `{effort}`");
        return Err(Fault::of(report::other_release(&subject, effort.since(), release)).into());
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
    catalog: &Catalog,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    #[derive(Serialize)]
    struct Answer<'a> {
        ok: bool,
        #[serde(flatten)]
        turns: &'a Verification,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        diagnostics: &'a [Diagnostic],
    }

    let turns = Verification::of(catalog, &files::name(path), rows::open(path)?)
        .with_context(|| files::cannot_read(path))?;
    let empty = rows::empty(path, "turns", options).filter(|_| turns.passed + turns.failed == 0);
    let ok = turns.findings.is_empty() && empty.is_none();
    if out.is_json() {
        out.json(&Answer { ok, turns: &turns, diagnostics: empty.as_slice() })?;
        return Ok(Verdict::of(ok));
    }
    if let Some(empty) = empty {
        report::finding(&empty.into(), out);
    }
    for finding in &turns.findings {
        rows::print(finding, &turns.first_ids(finding), out);
    }
    let (release, passed, failed) =
        (catalog.release(), thousands(turns.passed), thousands(turns.failed));
    out.heading(&format!("Checked under release {release}: {passed} verified, {failed} failed."));
    Ok(Verdict::of(ok))
}
