//! `cost`: what one call, or a log of calls, is debited.

mod call;
mod csv;
mod usage_log;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::ArgGroup;
use opengeni_config::catalog::Latency;
use opengeni_config::pricing::{Micros, Tokens};
use opengeni_deploy::Workload;
use opengeni_usage_log::{Billed, Terms};

use crate::load::{ensure_latency, unknown_model};
use crate::options::Options;
use crate::output::{Output, thousands};
use crate::verdict::Verdict;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").args(["input", "output", "usage"]).multiple(true).required(true))]
#[command(override_usage = "opengeni-config cost [OPTIONS] <MODEL> --input <N> --output <N>
       opengeni-config cost [OPTIONS] [MODEL] --usage <FILE>")]
pub(crate) struct Args {
    /// The model's id or alias. With --usage, that of the rows that name none
    #[arg(required_unless_present = "usage")]
    model: Option<String>,
    /// Input tokens, cached ones included
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    input: u64,
    /// How many of the input tokens were cached
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    cached: u64,
    /// Output tokens
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    output: u64,
    /// The turn's latency mode under release 0.18.0: standard, priority or fast
    #[arg(long, value_name = "MODE")]
    latency: Option<Latency>,
    /// A log or a table's export, as JSON Lines, a JSON array or CSV, or `-`; repeat it for more
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input", "cached", "output"])]
    usage: Vec<PathBuf>,
    /// Group the log by a field of its rows, or by `day` or `month` in UTC; repeat it for more
    #[arg(long, value_name = "FIELD", requires = "usage", conflicts_with_all = ["input", "cached", "output"])]
    by: Vec<String>,
}

pub(crate) fn run(
    args: &Args,
    workload: &Workload,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let (catalog, release) = (workload.config().catalog(), workload.config().release());
    let latency = args.latency.unwrap_or_default();
    ensure_latency(latency, release)?;
    let find = |name| Billed::named(catalog, name).ok_or_else(|| unknown_model(workload, name));
    let model = args.model.as_deref().map(find).transpose()?;
    if !args.usage.is_empty() {
        let masked_ids = &workload.masked_ids();
        let terms = Terms { model, latency: args.latency, by: &args.by, masked_ids };
        return usage_log::run(&args.usage, catalog, &terms, options, out);
    }
    let tokens = Tokens { input: args.input, cached: args.cached, output: args.output };
    ensure!(tokens.cached <= tokens.input, "--cached is a part of --input, so it cannot be larger");
    call::run(model.context("a model is needed")?, tokens, latency, release, out)
}

/// Every place is written, so that the points of a column line up.
fn dollars(Micros(micros): Micros) -> String {
    format!("${}.{:06}", thousands(micros / 1_000_000), micros % 1_000_000)
}
