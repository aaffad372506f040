use std::path::PathBuf;

use opengeni_config::input::text::escape;
use opengeni_config::{Release, Severity};
use opengeni_deploy::{Findings, ReleaseChoice};

use crate::options::{FileArguments, Options};
use crate::output::{Output, say};
use crate::verdict::Verdict;
use crate::{files, load, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    _files: FileArguments,
    /// Exit 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Compare the models with a saved reply of the API's /v1/config/client, or standard input for `-`
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    let mut deployment = load::deployment(options)?;
    if let Some(path) = &args.against {
        deployment.check_against(&files::source(path)?)?;
    }
    // A finding past the limit may be a warning that `--allow` does not cover.
    let warnings = deployment.findings().count(Severity::Warning) + deployment.findings().omitted();
    let is_denied = args.deny_warnings && warnings > 0;
    // Only a pass needs it, and the API is something to check even the defaults against.
    if !is_denied && args.against.is_none() {
        deployment.require_variables();
    }
    let findings = deployment.findings();
    let ok = !findings.has_errors() && !is_denied;
    report::findings(&deployment, ok, out)?;

    if args.against.is_some() && !findings.has_errors() && !out.is_json() {
        say!(out, "It has every model that the API lists, with the same digest.");
    }
    if is_denied && !findings.has_errors() && !out.is_json() {
        mention_allow(findings, out);
    }

    let env = deployment.first().env();
    let is_setting = |name: &str| name.starts_with("OPENGENI_") && name != Release::VARIABLE;
    let is_empty = !env.names().any(is_setting) && deployment.first().unseen_source().is_none();
    if ok && is_empty && !out.is_json() {
        let advice = if options.names_files() {
            ""
        } else {
            " To check an env file or a manifest, name it: `opengeni-config check FILE`."
        };
        let is_named = deployment.first().release_choice() == ReleaseChoice::Variable;
        let other = if is_named { " other" } else { "" };
        out.wrapped(
            "",
            0,
            &format!("No{other} OPENGENI_ variable is set, so these are the defaults.{advice}"),
        );
    }
    Ok(Verdict::of(ok))
}

fn mention_allow(findings: &Findings, out: &mut Output) {
    if let Some(warning) = findings.diagnostics().find(|it| it.severity() == Severity::Warning) {
        let variable = warning.variables().first().map(|name| format!(":{name}"));
        let example = format!("{}{}", warning.code().name, variable.unwrap_or_default());
        say!(out, "If a warning is wrong for this deployment, allow it, as in:");
        say!(out, "  --allow {}", escape(&example));
    }
}
