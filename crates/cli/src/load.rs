//! Loads the deployment that the options name.

use opengeni_config::catalog::{Catalog, Model};
use opengeni_config::contracts::Id;
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::{Diagnostic, Env, Release, Severity};
use opengeni_deploy::{Deployment, Finding, Workload};

use crate::options::Options;
use crate::output::{Format, Output, note};
use crate::report;
use crate::verdict::{Fault, Verdict};

/// The files that are named, or else the process environment.
pub(crate) fn deployment(options: &Options) -> anyhow::Result<Deployment> {
    let inputs = options.inputs()?;
    Ok(if inputs.files.is_empty() {
        Deployment::load_over(&Env::from_process(), &inputs)?
    } else {
        Deployment::load(&inputs)?
    })
}

/// The release that the inputs choose, for a command that needs nothing else of them.
pub(crate) fn release(options: &Options) -> anyhow::Result<Release> {
    let deployment = deployment(options)?;
    let mut diagnostics = deployment.findings().sorted().into_iter().map(Finding::diagnostic);
    let is_about_it =
        |it: &&Diagnostic| it.variables().first().is_some_and(|it| it == Release::VARIABLE);
    match diagnostics.find(is_about_it).filter(|it| it.severity() == Severity::Error) {
        Some(error) => Err(Fault::of(error.message()).into()),
        None => Ok(deployment.first().config().release()),
    }
}

/// Runs `command` if the configuration loads, and otherwise reports as `check` does.
pub(crate) fn with_workload(
    options: &Options,
    out: &mut Output,
    command: impl FnOnce(&Workload, &mut Output) -> anyhow::Result<Verdict>,
) -> anyhow::Result<Verdict> {
    let deployment = deployment(options)?;
    if deployment.findings().has_errors() {
        let mut stderr = Output::stderr();
        report::findings(&deployment, false, if out.is_json() { out } else { &mut stderr })?;
        return Ok(Verdict::Faulty);
    }
    if out.format == Format::Text {
        note!("this is under {}", report::release(deployment.first()));
    }
    mention_the_rest(&deployment);
    command(deployment.first(), out)
}

/// Says on standard error what a command that prints one workload's results leaves out.
pub(crate) fn mention_the_rest(deployment: &Deployment) {
    if let Some(name) = deployment.first().name().filter(|_| deployment.workloads().len() > 1) {
        note!("this is {name}; --workload picks another");
    }
    if !deployment.findings().is_empty() {
        note!("`opengeni-config check` reports {}", report::summary(deployment.findings()));
    }
}

pub(crate) fn unknown_model(catalog: &Catalog, name: &str) -> Fault {
    let names = catalog.models().iter().flat_map(Model::names).map(Id::as_str);
    let help = match near_miss(name, names) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None => "`opengeni-config models` lists them".to_owned(),
    };
    Fault::of(format_args!("there is no model {}; {help}", quote(name)))
}
