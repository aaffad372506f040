//! Loads the deployment that the options name.

use opengeni_config::catalog::Latency;
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::{Env, Release, Severity};
use opengeni_deploy::codes::{UNKNOWN_CHART, UNUSED_ENV_FILE};
use opengeni_deploy::{Deployment, Inputs, Workload};
use serde_json::json;

use crate::options::Options;
use crate::output::{Format, Output, note};
use crate::report;
use crate::verdict::{Fault, Verdict};

/// The files that are named, or else the process environment.
pub(crate) fn deployment(options: &Options) -> anyhow::Result<Deployment> {
    deployment_of(&options.inputs()?)
}

/// As [`deployment`], for a command that makes choices of its own about the inputs.
pub(crate) fn deployment_of(inputs: &Inputs) -> anyhow::Result<Deployment> {
    let inherited = if inputs.files.is_empty() { Env::from_process() } else { own_release() };
    Ok(Deployment::load_over(&inherited, inputs)?)
}

/// All that is read of the process environment beside files: the variable that names a release.
pub(crate) fn own_release() -> Env {
    Env::from_process().iter().filter(|(name, _)| *name == Release::VARIABLE).collect()
}

/// The release that the inputs choose, for a command that needs nothing else of them.
pub(crate) fn release(options: &Options) -> anyhow::Result<Release> {
    Ok(known_release(&deployment(options)?)?)
}

/// Refuses to go on under the default where another release was named.
pub(crate) fn known_release(deployment: &Deployment) -> Result<Release, Fault> {
    for finding in deployment.findings().diagnostics() {
        let is_about_it = finding.variables().first().is_some_and(|it| it == Release::VARIABLE);
        if is_about_it && finding.severity() == Severity::Error {
            return Err(Fault::of(finding.message()));
        }
    }
    Ok(deployment.first().config().release())
}

/// Whom a command's answer is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// It describes one workload, and says which.
    Workload,
    /// It gives the deployment's prices, so those must be known, and be the same for every workload.
    Prices,
    /// As `Prices`, for all that enters a digest.
    Deployment,
}

/// Runs `command` if the configuration loads, and otherwise reports as `check` does.
pub(crate) fn with_workload(
    scope: Scope,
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
    if scope != Scope::Workload && deployment.disagrees_on_models() {
        let message = "the API and a worker have different models or prices, as `opengeni-config check` shows; pick one with --workload";
        return Err(Fault::of(message).into());
    }
    let unseen = match scope {
        Scope::Prices => deployment.unseen_prices(),
        Scope::Workload | Scope::Deployment => deployment.unseen_models(),
    };
    if let Some(error) = unseen.iter().find(|it| scope != Scope::Workload && !options.allows(it)) {
        if out.is_json() {
            let release = deployment.first().config().release().as_str();
            out.json(&json!({"ok": false, "release": release, "diagnostics": [error]}))?;
        } else {
            report::finding(&error.clone().into(), &mut Output::stderr());
        }
        return Ok(Verdict::Faulty);
    }
    mention_the_rest(&deployment);
    if let Some(first) = unseen.first() {
        note!("{}; this answer is from what can be seen", first.message());
    }
    command(deployment.first(), out)
}

/// Says on standard error what a command that prints one workload's results leaves out.
pub(crate) fn mention_the_rest(deployment: &Deployment) {
    if let Some(name) = deployment.first().name().filter(|_| deployment.workloads().len() > 1) {
        note!("this is {name}; --workload picks another");
    }
    mention_unknown_chart(deployment);
    for warning in deployment.findings().diagnostics().filter(|it| it.code() == &UNUSED_ENV_FILE) {
        note!("{}", warning.message());
    }
    if !deployment.findings().is_empty() {
        note!("`opengeni-config check` reports {}", report::summary(deployment.findings()));
    }
}

/// The one warning that every answer depends on.
pub(crate) fn mention_unknown_chart(deployment: &Deployment) {
    if let Some(warning) =
        deployment.findings().diagnostics().find(|it| it.code() == &UNKNOWN_CHART)
    {
        note!("{}", warning.message());
    }
}

/// For a command whose own text does not name the release.
pub(crate) fn mention_release(workload: &Workload, out: &Output) {
    if out.format == Format::Text {
        note!("this is under {}", report::release(workload));
    }
}

/// Refuses a latency mode under a release that has none.
pub(crate) fn ensure_latency(latency: Latency, release: Release) -> Result<(), Fault> {
    if latency == Latency::Standard || release.has_latency_modes() {
        return Ok(());
    }
    let subject = format!("the latency mode `{latency}`");
    Err(Fault::of(report::other_release(&subject, Release::NEWEST, release)))
}

pub(crate) fn unknown_model(workload: &Workload, name: &str) -> Fault {
    let catalog = workload.config().catalog().for_turns();
    if let Some(since) = catalog.later_release_with(name) {
        let subject = format!("the model {}", quote(name));
        return Fault::of(report::other_release(&subject, since, catalog.release()));
    }
    let models = catalog.models().iter();
    let names = models.flat_map(|model| model.names().map(move |id| workload.show_name(model, id)));
    let help = match near_miss(name, names) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None => "`opengeni-config models` lists them".to_owned(),
    };
    Fault::of(format_args!("there is no model {}; {help}", quote(name)))
}
