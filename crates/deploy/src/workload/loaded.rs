//! One distinct environment, loaded once for all the workloads that have it.

use opengeni_config::input::Set;
use opengeni_config::settings::{Kind, Swallowed, Variable};
use opengeni_config::{Config, Diagnostic, Env, Release, Report};

use crate::environment::{Environment, names};

/// It is base64 too, as a certificate must be.
const PLACEHOLDER: &str = "dW5zZWVu";

pub(crate) struct Loaded {
    pub(crate) id: usize,
    pub(crate) env: Env,
    pub(crate) config: Config,
    /// With no text of a masked variable in them.
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) omitted: usize,
    /// The variables that have another one's assignment in their value.
    pub(crate) swallowing: Set<String>,
}

impl Loaded {
    pub(crate) fn new(id: usize, environment: &Environment, mut env: Env) -> Self {
        env.extend(environment.values().map(|(name, it)| (name, it.text().unwrap_or_default())));

        let mut report = Report::default();
        let config = Config::read(&env, &mut report);

        // The libraries pass over a blank variable, and so would miss a misspelt key of a Secret, or
        // one half of a login. The findings, and nothing else, come from a load in which those are set.
        let mut placeholders = Vec::new();
        for (name, _) in environment.values().filter(|(_, value)| value.as_unseen().is_some()) {
            let is_read = Variable::named(name).is_some_and(|it| it.is_in(config.release()));
            if names::is_of_a_login(name) || (!is_read && name != Release::VARIABLE) {
                placeholders.push((name, PLACEHOLDER));
            }
        }
        if !placeholders.is_empty() {
            let mut with_placeholders = env.clone();
            with_placeholders.extend(placeholders);
            report = Report::default();
            Config::read(&with_placeholders, &mut report);
        }

        let is_document = |name| Variable::named(name).is_some_and(|it| it.kind == Kind::Json);
        let swallowing: Set<_> = env
            .iter()
            .filter(|(name, text)| !is_document(name) && Swallowed::find(text).is_some())
            .map(|(name, _)| name.to_owned())
            .collect();
        let is_masked = |name: &str| environment.is_masked(name) || swallowing.contains(name);
        let diagnostics = report.diagnostics().iter().map(|it| it.masked(is_masked)).collect();
        Self { id, config, diagnostics, omitted: report.omitted(), swallowing, env }
    }
}
