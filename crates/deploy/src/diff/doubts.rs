//! The reasons for which a change that breaks nothing visible may still not be safe.

use opengeni_config::catalog::Reach;
use opengeni_config::contracts::Id;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Keyword, Map, Set};
use opengeni_config::policy::breakages;
use opengeni_config::settings::Value as Setting;
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY as ENCRYPTION_KEY;
use opengeni_config::{Diagnostic, Release};

use super::codes::*;
use super::comparison::{Comparison, Input};
use super::pairs::Pair;
use super::value::Value;
use super::{errors, stand_ins, unclear_lines};
use crate::ReleaseChoice;
use crate::deployment::Deployment;
use crate::findings::Finding;
use crate::workload::Workload;

#[derive(Default)]
pub(super) struct Doubts {
    found: Set<Diagnostic>,
    /// A renamed Secret puts every setting in doubt, and that is one finding.
    by_cause: Map<String, Set<&'static str>>,
}

impl Doubts {
    /// Starts with the doubts about each side as a whole.
    pub(super) fn about(old: &Deployment, new: &Deployment) -> Self {
        let mut found = Set::default();
        if let Some(error) = errors(old).next() {
            let predicate = format!("the old side does not load: {}", error.diagnostic().message());
            found.insert(Diagnostic::new(&FAULTY_OLD_SIDE, [], predicate));
        }
        let has_worker =
            |side: &Deployment| side.workloads().iter().any(|it| it.role() == crate::Role::Worker);
        if has_worker(old) && !has_worker(new) {
            found.insert(Diagnostic::new(&NO_WORKER, [], "the new side has no worker left"));
        }
        found.extend(unclear_lines::that_differ(old, new));
        Self { found, ..Self::default() }
    }

    /// A setting that something unseen may decide, and not in the same way on both sides.
    pub(super) fn of_unseen_inputs(&mut self, comparison: &Comparison<'_>) {
        let pair = comparison.pair;
        for input in comparison.inputs.iter().filter(|it| !only_adds_models(it, pair.to)) {
            self.of_sources(input.setting.variable, &input.from, &input.to, pair);
        }
    }

    pub(super) fn of_encryption_key(&mut self, pair: Pair<'_>) {
        let [old, new] = pair.both().map(|workload| Value::named(ENCRYPTION_KEY, workload));
        // Nothing is stored yet where there was no key.
        if old != Value::default() {
            self.of_sources(ENCRYPTION_KEY, &old, &new, pair);
        }
    }

    fn of_sources(
        &mut self,
        variable: &'static str,
        old: &Value<'_>,
        new: &Value<'_>,
        pair: Pair<'_>,
    ) {
        let [before, after] = [old, new].map(|value| join(value.sources()));
        let cause = match (old.unseen.is_empty(), new.unseen.is_empty()) {
            (true, true) => return,
            (true, false) => format!("may come from {after} only after the change"),
            (false, true) => format!("may come from {before} only before the change"),
            _ if before != after => {
                format!("may come from {before} before the change, and from {after} after it")
            }
            _ if pair.crosses_namespaces() => format!("may come from {after} in another namespace"),
            _ if old.unseen != new.unseen => {
                format!("may come from {after}, and not in the same way on both sides")
            }
            _ => return,
        };
        self.by_cause.entry(cause).or_default().insert(variable);
    }

    /// A visible change that may break more than the models in `broken`.
    pub(super) fn of_unseen_models(&mut self, comparison: &Comparison<'_>, broken: &Set<Id>) {
        // A setting whose sources differ is in doubt already.
        let is_changed =
            |it: &&Input<'_>| it.from.text != it.to.text && it.from.unseen == it.to.unseen;
        let changed: Vec<_> =
            comparison.inputs.iter().filter(is_changed).map(|it| it.setting.variable).collect();
        let sources = comparison.shared_sources();
        // Another release breaks every model, seen or not.
        if changed.is_empty() || sources.is_empty() || comparison.pair.crosses_releases() {
            return;
        }
        let [old, new] = &comparison.catalogs(&stand_ins::for_unseen(comparison));
        if breakages(old, new).any(|(model, _)| !broken.contains(model.id())) {
            let (rest, sources) = (others(changed.len()), join(sources.into_iter()));
            let predicate =
                format!("{rest}changed, which may reach a model that depends on {sources}");
            self.found.insert(Diagnostic::new(&UNSEEN_MODELS, changed, predicate));
        }
    }

    /// A `changed` setting that the API and a worker may now have differently.
    pub(super) fn of_agreement(&mut self, comparison: &Comparison<'_>, changed: &Set<&str>) {
        let [api, worker] = comparison.pair.both().map(|it| it.name().unwrap_or_default());
        for Input { setting, from, to } in &comparison.inputs {
            if changed.contains(setting.variable) && from.unseen != to.unseen {
                let sources = join(from.sources().chain(to.sources()));
                let cause = format!("may differ between {api} and {worker}, because of {sources}");
                self.by_cause.entry(cause).or_default().insert(setting.variable);
            }
        }
    }

    pub(super) fn of_release(&mut self, pair: Pair<'_>) {
        let [old, new] = pair.both().map(|it| it.environment.lookup(Release::VARIABLE).unseen);
        let supplier = pair.both().into_iter().find_map(|it| it.supplier(Release::VARIABLE));
        if let Some(supplier) = supplier.filter(|_| old != new) {
            let cause = format!("may come from {supplier}, and not in the same way on both sides");
            self.by_cause.entry(cause).or_default().insert(Release::VARIABLE);
        }
        if chart_version(pair.from) == chart_version(pair.to) {
            return;
        }
        for (side, workload) in [("old", pair.from), ("new", pair.to)] {
            let Some(chart) = chart_version(workload) else { continue };
            let release = workload.config().release();
            let predicate = match Release::ALL.iter().find(|it| it.chart_version() == chart) {
                Some(shipped) if *shipped == release => continue,
                Some(shipped) => format!("ships release {shipped}, but is read as {release}"),
                None if workload.release_choice() == ReleaseChoice::Flag => continue,
                None => "ships a release that is not known".to_owned(),
            };
            let predicate = format!(
                "the chart's version changes, and the {side} one, {}, {predicate}",
                quote(chart)
            );
            self.found.insert(Diagnostic::new(&UNKNOWN_UPGRADE, [], predicate));
        }
    }

    pub(super) fn into_findings(self) -> Vec<Finding> {
        let unseen = self.by_cause.into_iter().map(|(cause, variables)| {
            let predicate = format!("{}{cause}", others(variables.len()));
            Diagnostic::new(&UNSEEN_CHANGE, variables, predicate)
        });
        self.found.into_iter().chain(unseen).map(Finding::from).collect()
    }
}

/// A connection that was surely off, or is now surely on, loses no model.
fn only_adds_models(Input { setting, from, to }: &Input<'_>, new: &Workload) -> bool {
    let is_true = new.config().settings().get(setting.variable) == Some(Setting::Json(true.into()));
    let is_on = to.text.is_some() && to.unseen.is_empty() && (setting.only_if_set || is_true);
    setting.reach == Reach::Connection && (is_on || *from == Value::default())
}

/// Follows the name of the first of `count` settings.
fn others(count: usize) -> String {
    match count {
        0 | 1 => String::new(),
        2 => "and one other setting ".to_owned(),
        _ => format!("and {} other settings ", count - 1),
    }
}

fn join(sources: impl Iterator<Item = String>) -> String {
    super::each_once(sources).join(" or ")
}

fn chart_version(workload: &Workload) -> Option<&str> {
    workload.chart_version().map(|version| version.trim_start_matches('v'))
}
