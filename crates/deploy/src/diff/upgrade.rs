//! What changes with the release alone, under an environment that nobody touched.

use opengeni_config::catalog::PriceList;
use opengeni_config::input::Set;
use opengeni_config::settings::Variable;
use opengeni_config::{Diagnostic, Severity};
use serde::Serialize;

use super::changes::{self, Change};
use super::figures::{self, Figure};
use crate::deployment::Deployment;
use crate::findings::Finding;
use crate::pairing::Pair;

/// What a move to another release changes by itself. The rules that fail outright are among the
/// [errors](super::Diff::diagnostics) of the new side.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Upgrade {
    /// The built-in prices that change or go, where nothing overrides them.
    pub prices: Vec<PriceChange>,
    /// The settings that neither side sets, and whose default changes.
    pub defaults: Vec<Change>,
    /// The settings that the new release does not read, and that are set or may be.
    pub unread: Vec<&'static str>,
    /// The warnings that only the new side has.
    pub findings: Vec<Finding>,
}

/// A built-in price that changes.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PriceChange {
    /// The id that it is the price of. The deployment may not offer that model.
    pub model: String,
    /// The rates that move. None has a new figure if the price is gone.
    pub figures: Vec<Figure>,
}

impl Upgrade {
    pub(super) fn new(pair: Pair<'_>, old: &Deployment, new: &Deployment) -> Self {
        let [from, to] = pair.both().map(|workload| workload.config().release());
        let may_be_set = |variable: &&Variable| {
            pair.both().iter().any(|it| !it.environment.setting(variable).is_surely_unset())
        };
        let dropped = Variable::all_in(from).filter(|variable| !variable.is_in(to));
        let unread: Vec<_> = dropped.filter(may_be_set).map(|variable| variable.name).collect();

        let known: Set<_> = old.findings().diagnostics().map(key).collect();
        let is_news = |finding: &&Finding| {
            let diagnostic = finding.diagnostic();
            diagnostic.severity() == Severity::Warning
                && !known.contains(&key(diagnostic))
                && !diagnostic.variables().iter().any(|name| unread.contains(&name.as_str()))
        };
        let findings = new.findings().sorted().into_iter().filter(is_news).cloned().collect();
        Self { prices: prices(pair), defaults: changes::defaults(pair), unread, findings }
    }
}

/// A finding's wording may name the release, and it is the same finding still.
fn key(diagnostic: &Diagnostic) -> (&str, &[String], &str) {
    (diagnostic.code().name, diagnostic.variables(), diagnostic.path())
}

fn prices(pair: Pair<'_>) -> Vec<PriceChange> {
    let in_force = pair.both().map(|workload| workload.config().catalog().prices());
    let [old, new] = &pair.both().map(|workload| PriceList::built_in(workload.config().release()));
    let is_in_force = |id| in_force[0].get(id) == old.get(id) && in_force[1].get(id) == new.get(id);
    let changes = old.iter().filter(|(id, _)| is_in_force(*id)).map(|(id, price)| PriceChange {
        model: id.to_owned(),
        figures: figures::of_prices(Some(price), new.get(id)),
    });
    changes.filter(|change| !change.figures.is_empty()).collect()
}
