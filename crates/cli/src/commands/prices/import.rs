//! `prices import`: a provider of the source as a value for the registry variable.

use std::path::PathBuf;

use opengeni_config::Severity;
use opengeni_config::catalog::Release;
use opengeni_config::catalog::codes::MISSING_PROVIDER_KEY;
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;
use opengeni_deploy::{Finding, Workload};
use opengeni_models_dev::{Boundary, ImportError, ImportRequest, PriceSource};

use crate::options::{Options, keyword};
use crate::output::{Output, count, escape_in_json, list, note, say};
use crate::verdict::{Fault, Verdict};
use crate::{load, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// models.dev's api.json, or `-`
    pub(super) file: PathBuf,
    /// The provider's id in that file
    #[arg(long, value_name = "ID")]
    provider: String,
    /// A model's id in that file; repeat it for more [default: all that can run a turn]
    #[arg(long = "model", value_name = "ID")]
    models: Vec<String>,
    /// The root of the provider's OpenAI-style API, if the file has none or another is wanted
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The margin on every rate, in basis points: 2500 is 25%
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000))]
    margin_bps: Option<u64>,
    /// Whether a tier starts one token above its size (exclusive), or at its size
    #[arg(long, value_name = "SIDE", value_parser = keyword::<Boundary>(), default_value_t)]
    tier_boundary: Boundary,
    /// Print the registry in use, with the models added or updated
    #[arg(long)]
    merge: bool,
}

pub(super) fn run(
    args: &Args,
    source: &PriceSource<'_>,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let deployment = load::deployment(options)?;
    if deployment.findings().sorted().into_iter().any(|it| stops_import(it, args.merge)) {
        report::findings(&deployment, false, &mut Output::stderr())?;
        return Ok(Verdict::Faulty);
    }
    let request = ImportRequest {
        provider: &args.provider,
        models: &args.models,
        base_url: args.base_url.as_deref(),
        margin_bps: args.margin_bps,
        boundary: args.tier_boundary,
        merge: args.merge,
    };
    let workload = deployment.first();
    if args.merge {
        ensure_printable(workload)?;
    }
    let import = source.import(&request, workload.env()).map_err(|error| match error {
        ImportError::InlineSecret { .. } | ImportError::MalformedRegistry => {
            Fault::of(error).into()
        }
        _ => anyhow::Error::from(error),
    })?;
    for (text, models) in &import.remarks {
        match models.len() {
            0 => note!("{text}"),
            number => note!("{text}, for {}: {}", count(number, "model"), list(models)),
        }
    }
    // With these spelt out, the value can be pasted between single quotes in any env file.
    say!(out, "{}", escape_in_json(&import.registry, |c| matches!(c, '\'' | '$' | '#' | '`')));
    Ok(Verdict::Sound)
}

/// A plain import needs only the release. A merge needs all but the providers' keys, since a
/// registry that was misread would be printed with parts missing.
fn stops_import(finding: &Finding, is_merge: bool) -> bool {
    let diagnostic = finding.diagnostic();
    let is_of_release = diagnostic.variables().iter().any(|name| name == Release::VARIABLE);
    diagnostic.severity() == Severity::Error
        && (is_of_release || (is_merge && diagnostic.code() != &MISSING_PROVIDER_KEY))
}

/// A merge prints the registry in use, so that must be known and must not come from a Secret.
fn ensure_printable(workload: &Workload) -> Result<(), Fault> {
    let cause = if let Some(source) = workload.supplier(REGISTRY).or(workload.may_supply(REGISTRY))
    {
        format!("{source} may set {REGISTRY}, and is not to be seen")
    } else if workload.is_masked(REGISTRY) && workload.env().non_blank(REGISTRY).is_some() {
        format!("{REGISTRY} comes from a Secret, which a merge would print")
    } else {
        return Ok(());
    };
    Err(Fault::of(format_args!("{cause}; pass it with --env-file alone")))
}
