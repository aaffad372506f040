//! Holds a deployment against the models that a running API lists.

use opengeni_config::catalog::{ApiError, Mismatch, MismatchKind};
use opengeni_config::input::{Keyword, Map};
use opengeni_config::{Catalog, Diagnostic, Release};

use super::Deployment;
use crate::codes::API_DISAGREES;
use crate::environment::Role;
use crate::error::InputError;
use crate::source::Source;
use crate::workload::Workload;

/// Of one workload's mismatches. The rest are counted.
const MAX_LISTED: usize = 20;

impl Deployment {
    /// Adds an error for each model in `reply`, a saved `GET /v1/config/client`, that an API or a
    /// worker here is not proved to have. A deployment that does not load is not compared.
    pub fn check_against(&mut self, reply: &Source) -> Result<(), InputError> {
        if self.findings.has_errors() {
            return Ok(());
        }
        let mut by_environment = Map::default();
        // One that handles no turn needs no model, unless it was picked alone.
        let has_main_workload = self.first().role() != Role::Auxiliary;
        for workload in
            self.workloads.iter().filter(|it| it.role() != Role::Auxiliary || !has_main_workload)
        {
            let id = workload.environment_id();
            if !by_environment.contains_key(&id) {
                let errors = disagreements(workload, reply)?;
                self.findings.omit(errors.len().saturating_sub(MAX_LISTED));
                by_environment.insert(id, errors);
            }
            for error in by_environment[&id].iter().take(MAX_LISTED) {
                self.findings.add_at(error.clone(), reply.place(1), workload.name());
            }
        }
        Ok(())
    }
}

fn disagreements(workload: &Workload, reply: &Source) -> Result<Vec<Diagnostic>, InputError> {
    let error = |predicate: String| Diagnostic::new(&API_DISAGREES, [], predicate);
    let mismatches = match workload.config().catalog().check_against(reply.without_mark()) {
        Ok(_) => return Ok(Vec::new()),
        Err(ApiError::Mismatched(mismatches)) => mismatches,
        Err(malformed) => return Err(InputError::unreadable(reply.name(), malformed.to_string())),
    };
    if let Some(other) = agreeing_release(workload, reply) {
        let in_use = workload.config().release();
        let predicate =
            format!("the API's models are those of release {other}, but {in_use} is in use");
        return Ok(vec![error(predicate).with_hint(other.advice())]);
    }

    let describe = |mismatch: &Mismatch| match (&mismatch.kind, workload.unseen_source()) {
        (MismatchKind::NoDigest, _) => error(mismatch.to_string())
            .with_hint("save the API's whole reply; an API that lists no digests proves nothing"),
        (_, Some(source)) => error(mismatch.to_string())
            .with_hint(format!("{source} may account for that; pass its values with --env-file")),
        (_, None) => error(mismatch.to_string()),
    };
    Ok(mismatches.iter().map(describe).collect())
}

fn agreeing_release(workload: &Workload, reply: &Source) -> Option<Release> {
    let mut others = Release::ALL.iter().copied().filter(|it| *it != workload.config().release());
    others.find(|other| {
        let mut env = workload.env().clone();
        env.set(Release::VARIABLE, other.as_str());
        Catalog::load(&env).is_ok_and(|it| it.check_against(reply.without_mark()).is_ok())
    })
}
