use std::path::{Path, PathBuf};

use opengeni_config::Config;
use opengeni_config::catalog::Catalog;
use opengeni_config::contracts::{
    MalformedPolicy, ModelSource, ReasoningEffort, Source, TurnExecutionPolicyV1,
};
use opengeni_config::input::text::quote;
use opengeni_config::policy::{self, PolicyError, Request, TurnRow, metadata};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::codes;
use crate::load::unknown_model;
use crate::options::Options;
use crate::output::{Output, escape_in_json, say, thousands};
use crate::report;
use crate::rows::{self, BadRow};
use crate::verdict::Verdict;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print, as one line of JSON, the policy that a new turn would get
    Resolve {
        /// The model's id or alias, as a caller would ask for it [default: the deployment's]
        model: Option<String>,
        /// The reasoning effort [default: the deployment's]
        #[arg(long)]
        effort: Option<ReasoningEffort>,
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
    config: &Config,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    match command {
        Command::Resolve { model, effort } => resolve(model.as_deref(), *effort, config, out),
        Command::Verify { file } => verify(file, config.catalog(), options, out),
    }
}

fn resolve(
    model: Option<&str>,
    effort: Option<ReasoningEffort>,
    config: &Config,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let mut request = Request::defaults(&config.settings().models);
    if let Some(model) = model {
        (request.model, request.model_source) = (model, ModelSource::Explicit(model));
    }
    if let Some(effort) = effort {
        (request.reasoning_effort, request.reasoning_source) = (effort, Source::Explicit);
    }
    let catalog = config.catalog().for_turns();
    let policy =
        policy::resolve(catalog, request).map_err(|_| unknown_model(catalog, request.model))?;
    say!(out, "{}", escape_in_json(&serde_json::to_string(&policy)?, |_| false));
    Ok(Verdict::Sound)
}

fn verify(
    path: &Path,
    catalog: &Catalog,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let mut tally = rows::read(path, |text| {
        let policy =
            read_policy(text).map_err(|error| BadRow::new(&codes::MALFORMED_POLICY, error))?;
        let row =
            TurnRow { model: &policy.product_model_id, reasoning_effort: policy.reasoning_effort };
        policy::verify(catalog, &policy, row).map(drop).map_err(|error| refusal(&policy, &error))
    })?;
    if tally.passed + tally.failed == 0
        && let Some(finding) = options.nothing_checked("the file has no policies")
    {
        report::finding(&finding, &mut Output::stderr());
        tally.ok = false;
    }
    if out.is_json() {
        out.json(&tally)?;
    } else {
        tally.print_failures(out);
        say!(
            out,
            "{} verified, {} failed",
            thousands(tally.passed as u64),
            thousands(tally.failed as u64)
        );
    }
    Ok(Verdict::of(tally.ok))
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

fn refusal(policy: &TurnExecutionPolicyV1, error: &PolicyError) -> BadRow {
    match error {
        PolicyError::Drift(drift) => {
            let mut row = BadRow::new(&codes::DEFINITION_DRIFT, error);
            row.fields = drift.keys();
            row
        }
        // The row is the policy's own, so a mismatch means that its id has become an alias.
        PolicyError::UnknownModel | PolicyError::TurnMismatch => {
            let model = quote(&policy.product_model_id);
            BadRow::new(&codes::UNKNOWN_MODEL, format!("{model} is no longer the id of a model"))
        }
        PolicyError::RequestedModelMismatch(_) => {
            BadRow::new(&codes::REQUESTED_MODEL_MISMATCH, error)
        }
        _ => BadRow::new(&codes::MALFORMED_POLICY, error),
    }
}
