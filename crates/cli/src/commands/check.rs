use opengeni_config::{Release, Severity};

use crate::options::{FileArguments, Options};
use crate::output::Output;
use crate::verdict::Verdict;
use crate::{load, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    _files: FileArguments,
    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(args: &Args, options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    let deployment = load::deployment(options)?;
    let findings = deployment.findings();
    // A finding past the limit may be a warning that `--allow` does not cover.
    let has_warnings = findings.count(Severity::Warning) + findings.omitted() > 0;
    let is_denied = args.deny_warnings && has_warnings;
    let ok = !findings.has_errors() && !is_denied;
    report::findings(&deployment, ok, out)?;

    let env = deployment.first().env();
    let is_setting = |name: &str| name.starts_with("OPENGENI_") && name != Release::VARIABLE;
    if ok && !out.is_json() && !env.names().any(is_setting) {
        let advice = if options.names_files() {
            ""
        } else {
            " To check an env file or a manifest, name it: `opengeni-config check FILE`."
        };
        out.wrapped(
            "",
            0,
            &format!("No OPENGENI_ variable is set, so these are the defaults.{advice}"),
        );
    }
    Ok(Verdict::of(ok))
}
