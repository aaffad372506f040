//! Whether an answer about models or prices would rest on values that are not to be seen.

use opengeni_config::catalog::DigestInput;
use opengeni_config::settings::Variable;
use opengeni_config::settings::names::{
    OPENGENI_MODEL_PRICING_JSON, OPENGENI_MODEL_PROVIDERS_JSON,
};
use opengeni_config::{Diagnostic, Release};

use super::Deployment;
use crate::codes::UNSEEN_MODELS;
use crate::environment::Role;

const HINT: &str = "pass the missing values with --env-file; if you know that they change no model \
                    or price, pass `--allow unseen-models`";

impl Deployment {
    /// An error for each variable that sets prices, and that an unseen source may set for the API
    /// or a worker.
    pub fn unseen_prices(&self) -> Vec<Diagnostic> {
        let names = [Release::VARIABLE, OPENGENI_MODEL_PRICING_JSON, OPENGENI_MODEL_PROVIDERS_JSON];
        names.into_iter().filter_map(|name| self.unseen(name, "prices")).collect()
    }

    /// The same for each variable that enters a model's digest.
    pub fn unseen_models(&self) -> Vec<Diagnostic> {
        let mut names = Vec::new();
        for input in DigestInput::ALL.iter().filter(|input| !input.only_if_set) {
            names.push(input.variable);
            names.extend(Variable::named(input.variable).into_iter().flat_map(|it| it.fallbacks));
        }
        names.into_iter().filter_map(|name| self.unseen(name, "models")).collect()
    }

    fn unseen(&self, name: &str, subject: &str) -> Option<Diagnostic> {
        // The answer is the first workload's, even if that one handles no turns.
        let others = self.workloads[1..].iter().filter(|it| it.role() != Role::Auxiliary);
        let mut workloads = [self.first()].into_iter().chain(others);
        let origin = workloads.find_map(|workload| match workload.supplier(name) {
            Some(source) => Some(format!("comes from {source}")),
            // OpenGeni does not read this variable, so a Secret is not suspected of holding it.
            None if name == Release::VARIABLE => None,
            None => workload.may_set(name).map(|source| format!("may be set by {source}")),
        })?;
        let predicate = format!("{origin}, so the {subject} are not known");
        Some(Diagnostic::new(&UNSEEN_MODELS, [name], predicate).with_hint(HINT))
    }
}
