//! Loads each environment that the inputs describe.

use opengeni_config::catalog::codes::{MISSING_PRICE, MISSING_PROVIDER_KEY, STRAY_DEFAULT_MODEL};
use opengeni_config::catalog::{Catalog, Model};
use opengeni_config::codes::{
    BILLING_IN_LOCAL, DEFAULT_DATABASE, DESKTOP_WITHOUT_SECRET, NO_MODEL_KEY, OPEN_ACCESS,
    SWALLOWED_ASSIGNMENT,
};
use opengeni_config::contracts::Id;
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::input::{Code, Set};
use opengeni_config::settings::codes::{CONFLICT, MISSING_VARIABLE};
use opengeni_config::temporal::codes::TEMPORAL_CREDENTIALS;
use opengeni_config::{Config, Diagnostic, Report, Severity};

use crate::args::Inputs;
use crate::findings::Findings;
use crate::output::{Output, note};
use crate::sources::{self, Environment};
use crate::{Fault, Verdict, codes};

/// Findings that setting a variable can settle, each with that variable's position in it.
static ABOUT_ABSENCE: [(&Code, usize); 11] = [
    (&BILLING_IN_LOCAL, 0),
    (&CONFLICT, 0),
    (&DEFAULT_DATABASE, 0),
    (&DESKTOP_WITHOUT_SECRET, 0),
    (&MISSING_PRICE, 0),
    (&MISSING_PROVIDER_KEY, 1),
    (&MISSING_VARIABLE, 0),
    (&NO_MODEL_KEY, 0),
    (&OPEN_ACCESS, 0),
    (&STRAY_DEFAULT_MODEL, 1),
    (&TEMPORAL_CREDENTIALS, 0),
];

/// One environment, and whatever could be loaded of it.
pub(crate) struct Service {
    pub(crate) environment: Environment,
    pub(crate) config: Config,
    /// Variables whose own value is in error. Their text may be a secret in the wrong place.
    pub(crate) rejected: Set<String>,
}

pub(crate) struct Loaded {
    /// The API's, where there is a choice.
    pub(crate) first: Service,
    pub(crate) others: Vec<Service>,
    pub(crate) findings: Findings,
}

impl Loaded {
    pub(crate) fn new(inputs: &Inputs) -> anyhow::Result<Self> {
        let mut findings = Findings::default();
        let environments = sources::read(inputs, &mut findings)?;
        Self::of(environments, findings)
    }

    pub(crate) fn of(
        environments: Vec<Environment>,
        mut findings: Findings,
    ) -> anyhow::Result<Self> {
        let mut services = environments.into_iter().map(|it| Service::load(it, &mut findings));
        let first =
            services.next().ok_or_else(|| anyhow::anyhow!("there is no environment to read"))?;
        let others = services.collect();
        Ok(Self { first, others, findings })
    }

    pub(crate) fn services(&self) -> impl Iterator<Item = &Service> {
        [&self.first].into_iter().chain(&self.others)
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.findings.count(Severity::Error) > 0
    }

    /// Says on standard error what a command that prints one service's results leaves out.
    pub(crate) fn mention_the_rest(&self) {
        if let Some(workload) =
            self.first.environment.workload.as_ref().filter(|_| !self.others.is_empty())
        {
            note!("this is {workload}; --workload picks another");
        }
        if !self.findings.is_empty() {
            note!("`opengeni-config check` reports {}", self.findings.summary());
        }
    }
}

/// Runs `command` if the configuration loads, and otherwise reports as `check` does.
pub(crate) fn with_service(
    inputs: &Inputs,
    out: &mut Output,
    command: impl FnOnce(&Service, &mut Output) -> anyhow::Result<Verdict>,
) -> anyhow::Result<Verdict> {
    let loaded = Loaded::new(inputs)?;
    if loaded.has_errors() {
        let mut stderr = Output::stderr();
        loaded.findings.report(false, if out.is_json() { out } else { &mut stderr })?;
        return Ok(Verdict::Faulty);
    }
    loaded.mention_the_rest();
    command(&loaded.first, out)
}

pub(crate) fn unknown_model(catalog: &Catalog, name: &str) -> Fault {
    let names = catalog.models().iter().flat_map(Model::names).map(Id::as_str);
    let help = match near_miss(name, names) {
        Some(meant) => format!("did you mean {}?", quote(meant)),
        None => "`opengeni-config models` lists them".to_owned(),
    };
    Fault(format!("there is no model {}; {help}", quote(name)))
}

impl Service {
    fn load(environment: Environment, findings: &mut Findings) -> Self {
        let mut report = Report::default();
        let config = Config::read(&environment.env, &mut report);
        let mut rejected = Set::default();
        for diagnostic in report.diagnostics() {
            let diagnostic =
                as_unknown(diagnostic, &environment).unwrap_or_else(|| diagnostic.clone());
            let is_error =
                diagnostic.severity() == Severity::Error && !is_about_absence(&diagnostic);
            if is_error || diagnostic.code() == &SWALLOWED_ASSIGNMENT {
                rejected.extend(diagnostic.variables().first().cloned());
            }
            environment.flag(diagnostic, findings);
        }
        findings.omitted += report.omitted();
        Self { environment, config, rejected }
    }
}

pub(crate) fn is_about_absence(diagnostic: &Diagnostic) -> bool {
    ABOUT_ABSENCE.iter().any(|(code, _)| *code == diagnostic.code())
}

/// A finding is only a guess if it rests on a value that the manifest does not show.
fn as_unknown(diagnostic: &Diagnostic, environment: &Environment) -> Option<Diagnostic> {
    let variables = || diagnostic.variables().iter().map(String::as_str);
    if let Some(note) = variables().find_map(|name| environment.note_if_unknown(name)) {
        return Some(note);
    }
    let (_, position) = ABOUT_ABSENCE.iter().find(|(code, _)| *code == diagnostic.code())?;
    let wanted = variables().nth(*position);
    let source = wanted.map_or(environment.unseen_source(), |name| environment.may_supply(name))?;
    let subject = if wanted.is_some() { "is" } else { "a provider's key is" };
    let predicate = format!("{subject} unknown: {source} may supply it");
    let note = Diagnostic::new(&codes::UNKNOWN_VALUE, wanted, predicate);
    Some(note.with_hint(format!("if it does not, {}", diagnostic.message())))
}
