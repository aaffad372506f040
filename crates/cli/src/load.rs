//! Loads the deployment that the options name.

use opengeni_config::catalog::{DigestInput, Latency};
use opengeni_config::input::Keyword;
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::settings::Variable;
use opengeni_config::settings::names::*;
use opengeni_config::{Diagnostic, Env, Release, Severity};
use opengeni_deploy::codes::UNSEEN_MODELS;
use opengeni_deploy::codes::{UNKNOWN_CHART, UNUSED_ENV_FILE};
use opengeni_deploy::{Deployment, Finding, Role, Workload};
use serde_json::json;

use crate::options::Options;
use crate::output::{Format, Output, note};
use crate::report;
use crate::verdict::{Fault, Verdict};

/// The files that are named, or else the process environment.
pub(crate) fn deployment(options: &Options) -> anyhow::Result<Deployment> {
    let inputs = options.inputs()?;
    let inherited = if inputs.files.is_empty() { Env::from_process() } else { own_release() };
    Ok(Deployment::load_over(&inherited, &inputs)?)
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
    let is_about_it =
        |it: &&Diagnostic| it.variables().first().is_some_and(|it| it == Release::VARIABLE);
    match deployment
        .findings()
        .diagnostics()
        .find(is_about_it)
        .filter(|it| it.severity() == Severity::Error)
    {
        Some(error) => Err(Fault::of(error.message())),
        None => Ok(deployment.first().config().release()),
    }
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
    let unseen = unseen_inputs(scope, &deployment);
    if let Some(error) = unseen.iter().find(|it| scope != Scope::Workload && !options.allows(it)) {
        let finding = Finding::from(error.clone());
        if out.is_json() {
            let release = deployment.first().config().release().as_str();
            out.json(&json!({"ok": false, "release": release, "diagnostics": [finding]}))?;
        } else {
            report::finding(&finding, &mut Output::stderr());
        }
        return Ok(Verdict::Faulty);
    }
    mention_the_rest(&deployment);
    if let Some(first) = unseen.first() {
        note!("{}; this answer is from what can be seen", first.message());
    }
    command(deployment.first(), out)
}

/// An error for each variable that the answer rests on, and that an unseen source may set.
fn unseen_inputs(scope: Scope, deployment: &Deployment) -> Vec<Diagnostic> {
    let (subject, mut names) = if scope == Scope::Prices {
        (
            "prices",
            vec![Release::VARIABLE, OPENGENI_MODEL_PRICING_JSON, OPENGENI_MODEL_PROVIDERS_JSON],
        )
    } else {
        let inputs = DigestInput::ALL.iter().filter(|input| !input.only_if_set);
        ("models", inputs.map(|input| input.variable).collect())
    };
    for variable in names.clone().into_iter().filter_map(Variable::named) {
        names.extend(variable.fallbacks);
    }

    let mut errors = Vec::new();
    for name in names {
        let mut workloads = deployment.workloads().iter().filter(|it| it.role() != Role::Auxiliary);
        let origin = workloads.find_map(|workload| match workload.supplier(name) {
            Some(source) => Some(format!("comes from {source}")),
            // OpenGeni does not read this variable, so a Secret is not suspected of holding it.
            None if name == Release::VARIABLE => None,
            None => workload.may_set(name).map(|source| format!("may be set by {source}")),
        });
        if let Some(origin) = origin {
            let predicate = format!("{origin}, so the {subject} are not known");
            errors.push(Diagnostic::new(&UNSEEN_MODELS, [name], predicate).with_hint(
                "pass the missing values with --env-file; if you know that they change no model \
                 or price, pass `--allow unseen-models`",
            ));
        }
    }
    errors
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
    let mut releases = Release::ALL.iter().copied();
    let since = releases.find(|it| it.has_latency_modes()).unwrap_or(Release::NEWEST);
    Err(Fault::of(report::other_release(&format!("the latency mode `{latency}`"), since, release)))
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
