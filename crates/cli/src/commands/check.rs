use opengeni_config::Severity;

use crate::options::Options;
use crate::output::{Output, say};
use crate::verdict::Verdict;
use crate::{load, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(args: &Args, options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    let deployment = load::deployment(options)?;
    let findings = deployment.findings();
    let is_denied = args.deny_warnings && findings.count(Severity::Warning) > 0;
    let ok = !findings.has_errors() && !is_denied;
    report::findings(&deployment, ok, out)?;
    if ok
        && !out.is_json()
        && !deployment.first().env().names().any(|name| name.starts_with("OPENGENI_"))
    {
        say!(out, "No OPENGENI_ variable is set, so these are the defaults.");
    }
    Ok(Verdict::of(ok))
}
