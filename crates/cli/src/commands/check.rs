use std::path::PathBuf;

use opengeni_config::input::text::escape;
use opengeni_config::{Release, Severity};
use opengeni_deploy::{Findings, ReleaseChoice, Workload};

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
    let mut inputs = options.inputs()?;
    inputs.may_lack_workloads = true;
    let mut deployment = load::deployment_of(&inputs)?;
    // A finding past the limit may be a warning that `--allow` does not cover.
    let warnings = deployment.findings().count(Severity::Warning) + deployment.findings().omitted();
    let is_denied = args.deny_warnings && warnings > 0;
    // Only a pass needs a variable, and the API is something to check even the defaults against.
    if !is_denied && args.against.is_none() {
        deployment.require_variables();
    }
    if let Some(path) = &args.against {
        deployment.check_against(&files::source(path)?)?;
    }
    let findings = deployment.findings();
    let ok = !findings.has_errors() && !is_denied;
    report::findings(&deployment, ok, out)?;

    if !findings.has_errors() && !out.is_json() {
        if args.against.is_some() {
            let is_whole = deployment.unseen_models().is_empty();
            let subject = if is_whole { "It" } else { "What can be seen" };
            say!(out, "{subject} has every model that the API lists, with the same digest.");
        }
        if is_denied {
            mention_allow(findings, out);
        } else {
            mention_defaults(deployment.first(), options, out);
        }
    }
    Ok(Verdict::of(ok))
}

fn mention_defaults(workload: &Workload, options: &Options, out: &mut Output) {
    let is_setting = |name: &str| name.starts_with("OPENGENI_") && name != Release::VARIABLE;
    if workload.env().names().any(is_setting) || workload.unseen_source().is_some() {
        return;
    }
    let other = if workload.release_choice() == ReleaseChoice::Variable { " other" } else { "" };
    let mut text = format!("No{other} OPENGENI_ variable is set, so these are the defaults.");
    if !options.names_files() {
        text += " To check an env file or a manifest, name it: `opengeni-config check FILE`.";
    }
    out.wrapped("", 0, &text);
}

fn mention_allow(findings: &Findings, out: &mut Output) {
    if let Some(warning) = findings.diagnostics().find(|it| it.severity() == Severity::Warning) {
        let variable = warning.variables().first().map(|name| format!(":{name}"));
        let example = format!("{}{}", warning.code().name, variable.unwrap_or_default());
        say!(out, "If a warning is wrong for this deployment, allow it, as in:");
        say!(out, "  --allow {}", escape(&example));
    }
}
