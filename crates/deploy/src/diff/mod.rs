//! What a change from one deployment to another does to accepted turns and stored data.
//!
//! A change is safe only where that is proved. Either both sides are known in full, and are
//! compared; or all that is unseen is produced and read in the same way on both, and the edit is on
//! a short list that is harmless for any content. Of anything else, [`Diff`] cannot tell.
//!
//! Three kinds of pair are compared. An old workload and the one that *replaces* it must run known
//! code and find the same data. The *queued* turns of an old API, and those of a new API that is
//! *running*, must verify on each new worker that can get them.
//!
//! ```
//! use opengeni_deploy::diff::{Diff, Verdict};
//! use opengeni_deploy::{Deployment, Inputs, Source};
//!
//! let load = |text| Deployment::load(&Inputs::of([Source::new("prod.env", text).into()]));
//! let old = load("OPENGENI_OPENAI_ALLOWED_MODELS=gpt-5.6-luna")?;
//! let new = load("OPENGENI_OPENAI_ALLOWED_MODELS=gpt-5.6-terra")?;
//!
//! let mut diff = Diff::new(&old, &new)?;
//! assert_eq!((diff.verdict, diff.ok), (Verdict::Breaks, false));
//! assert_eq!(diff.breaking[0].model, "gpt-5.6-luna");
//!
//! diff.accept(&["gpt-5.6-luna".to_owned()]);
//! assert_eq!((diff.verdict, diff.ok), (Verdict::Breaks, true));
//! # Ok::<(), opengeni_deploy::InputError>(())
//! ```

mod changes;
pub mod codes;
mod comparison;
mod doubts;
mod figures;
mod images;
mod models;
mod proof;
mod sides;
mod stranding;
mod successions;
mod upgrade;

use opengeni_config::input::Set;
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY as ENCRYPTION_KEY;
use opengeni_config::{Diagnostic, Release};
use serde::Serialize;

pub use self::changes::{Change, How};
use self::codes::{NO_WORKER, UNKNOWN_UPGRADE};
use self::comparison::{Comparison, Setting, vital_settings};
use self::doubts::Doubts;
pub use self::figures::{Figure, Quantity};
pub use self::models::Breaking;
use self::models::Models;
pub use self::stranding::Stranded;
pub use self::upgrade::{PriceChange, Upgrade};
use crate::deployment::Deployment;
use crate::environment::Role;
use crate::error::InputError;
use crate::findings::Finding;
use crate::pairing;

/// Whether a change may be deployed while there are turns that have not ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every accepted turn still verifies, if what is unseen alike on both sides stays as it is.
    Safe,
    /// Turns would fail, stored data would be left behind, or the new side does not load.
    Breaks,
    /// Nothing is sure to break, but the answer depends on something that cannot be seen.
    #[default]
    CannotTell,
}

/// What a change from one deployment to another does. It holds no secret.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diff {
    /// Whether the change is safe, or all that speaks against it was [accepted](Self::accept).
    pub ok: bool,
    /// What the rest adds up to, accepted or not.
    pub verdict: Verdict,
    /// The release of the old side's first workload.
    pub old_release: Release,
    /// The release of the new side's first workload.
    pub new_release: Release,
    /// The variables that change.
    pub changes: Vec<Change>,
    /// The ids of the models that are new.
    pub added: Vec<String>,
    /// The models whose accepted turns would fail.
    pub breaking: Vec<Breaking>,
    /// The pairs of new workloads of which one fails turns that the other accepts.
    pub disagreements: Vec<Disagreement>,
    /// The settings whose change leaves accepted turns or stored data behind.
    pub stranded: Vec<Stranded>,
    /// Whether the encryption key is among [`stranded`](Self::stranded).
    pub loses_encryption_key: bool,
    /// Whether a new worker has another encryption key than its API, and cannot read what that stores.
    pub splits_encryption_key: bool,
    /// Why the change may break more than this shows.
    pub doubts: Vec<Finding>,
    /// The settings that models depend on, and that are set to a value that is not to be seen.
    pub unknown: Vec<&'static str>,
    /// The sources that are not to be seen on either side, and are taken to stay as they are.
    pub assumed_unchanged: Vec<String>,
    /// The errors of the new side.
    pub diagnostics: Vec<Finding>,
    /// The accepted names that match something in this report.
    pub accepted: Vec<String>,
    /// The accepted names that match nothing.
    pub unmatched: Vec<String>,
    /// What changes with the release alone, if the two sides run different ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<Upgrade>,
}

/// Two new workloads, of which one would fail what the other accepts.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Disagreement {
    /// The workload that accepts the turns.
    pub accepted_by: String,
    /// The worker that fails them.
    pub fails_on: String,
    /// Their models. A figure's old value is that of the first workload.
    pub models: Vec<Breaking>,
}

impl Diff {
    /// Holds the turns of every API, old and new, against each new worker that can get them, and
    /// each workload against the one that it replaces.
    pub fn new(old: &Deployment, new: &Deployment) -> Result<Self, InputError> {
        let mut successions = successions::successions(old.workloads(), new.workloads());
        let changes = changes::edited(&Comparison::distinct(&successions, [old, new]));
        // Of a workload that handles no turn, we ask only that it loads.
        if old.first().role() != Role::Auxiliary {
            successions.retain(|pair| pair.from.role() != Role::Auxiliary);
        }
        let queued = pairing::handovers(old.workloads(), new.workloads())?;
        // Without an API or without a worker, the workloads that there are stand for both.
        let queued = if queued.is_empty() { &successions } else { &queued };
        let running = pairing::handovers(new.workloads(), new.workloads())?;

        let mut doubts = Doubts::default();
        doubts.extend(successions.iter().copied().filter_map(images::check));
        let conflicts = running.iter().filter_map(|pair| pair.version_conflict());
        doubts.extend(conflicts.map(|it| Diagnostic::new(&UNKNOWN_UPGRADE, [], it)));
        for pair in running.iter().filter(|pair| pair.has_different_queues()) {
            let predicate = format!("no new worker polls the queue that {} fills", pair.names()[0]);
            doubts.extend([Diagnostic::new(&NO_WORKER, [], predicate)]);
        }

        let replaced = Comparison::distinct(&successions, [old, new]);
        let queued = Comparison::distinct(queued, [old, new]);
        let running = Comparison::distinct(&running, [new, new]);
        let upgrade = replaced.iter().find(|it| it.pair.crosses_releases());
        let mut diff = Self {
            old_release: old.first().config().release(),
            new_release: new.first().config().release(),
            changes,
            stranded: each_once(replaced.iter().flat_map(|&it| stranding::check(it, &mut doubts))),
            splits_encryption_key: stranding::splits_key(&replaced, &running, &mut doubts),
            assumed_unchanged: each_once(replaced.iter().flat_map(|&it| unchanged_sources(it))),
            diagnostics: sides::errors(new).cloned().collect(),
            doubts: sides::doubts(old, new),
            upgrade: upgrade.map(|it| Upgrade::new(it.pair, old, new)),
            ..Self::default()
        };
        doubts.extend(replaced.iter().flat_map(|&it| images::unread_changes(it)));
        if sides::has_sound_models(new) {
            diff.compare_models(&replaced, &queued, &running, &mut doubts);
        }
        diff.doubts.extend(doubts.into_findings());
        diff.loses_encryption_key = diff.stranded.iter().any(|it| it.variable == ENCRYPTION_KEY);
        diff.verdict = diff.judge();
        diff.ok = diff.verdict == Verdict::Safe;
        Ok(diff)
    }

    fn compare_models(
        &mut self,
        replaced: &[Comparison<'_>],
        queued: &[Comparison<'_>],
        running: &[Comparison<'_>],
        doubts: &mut Doubts,
    ) {
        let replaced: Vec<_> = replaced.iter().copied().map(Models::new).collect();
        self.added = each_once(replaced.iter().flat_map(Models::added));
        let mut settings = replaced.iter().flat_map(|it| &it.settings);
        let unknown = settings.clone().filter(|it| it.is_unknown());
        self.unknown = each_once(unknown.map(|it| it.variable.name));
        // If no workload's models change, what is unseen does no more harm than it did before.
        let needs_proof = !settings.all(Setting::is_unchanged);
        let mut check = |comparison| {
            let models = Models::new(comparison);
            let breaking = models.breaking();
            if needs_proof {
                proof::check(&models, &breaking, doubts);
            }
            breaking
        };

        let mut ids = Set::default();
        self.breaking = queued.iter().copied().flat_map(&mut check).collect();
        self.breaking.retain(|it| ids.insert(it.id.expose().clone()));
        for &comparison in running {
            let models = check(comparison);
            if !models.is_empty() {
                let [accepted_by, fails_on] = comparison.pair.names().map(str::to_owned);
                self.disagreements.push(Disagreement { accepted_by, fails_on, models });
            }
        }
    }

    fn judge(&self) -> Verdict {
        // Where a release is a guess, so are the models that it breaks.
        let is_guess = self.old_release != self.new_release
            && self.doubts.iter().any(|it| it.diagnostic().code() == &UNKNOWN_UPGRADE);
        let fails_turns =
            (!self.breaking.is_empty() && !is_guess) || !self.disagreements.is_empty();
        let loses_data = !self.stranded.is_empty() || self.splits_encryption_key;
        if fails_turns || loses_data || !self.diagnostics.is_empty() {
            Verdict::Breaks
        } else if self.doubts.is_empty() {
            Verdict::Safe
        } else {
            Verdict::CannotTell
        }
    }

    /// Accepts planned breaks, each by a model's id, a variable or a doubt's code. A doubt about
    /// several variables needs its code, or all of them. No name covers an error of the new side.
    pub fn accept(&mut self, names: &[String]) {
        let names: Set<_> = names.iter().map(String::as_str).collect();
        let mut matched = Set::default();
        let mut is_accepted = |name: &str| {
            matched.extend(names.get(name).copied());
            names.contains(name)
        };

        let mut ok = self.diagnostics.is_empty();
        let disputed = self.disagreements.iter().flat_map(|it| &it.models);
        for breaking in self.breaking.iter().chain(disputed) {
            ok &= is_accepted(breaking.id.expose());
        }
        for stranded in &self.stranded {
            ok &= is_accepted(stranded.variable);
        }
        if self.splits_encryption_key {
            ok &= is_accepted(ENCRYPTION_KEY);
        }
        for doubt in self.doubts.iter().map(Finding::diagnostic) {
            let variables = doubt.variables();
            let covered = variables.iter().filter(|name| is_accepted(name)).count();
            ok &= is_accepted(doubt.code().name) || (covered > 0 && covered == variables.len());
        }
        self.ok = ok;
        let names = names.iter().map(|&name| name.to_owned());
        (self.accepted, self.unmatched) = names.partition(|name| matched.contains(name.as_str()));
    }
}

/// The unseen sources that both sides take a vital setting from in the same way.
fn unchanged_sources(comparison: Comparison<'_>) -> Vec<String> {
    let mut sources = Vec::new();
    for setting in vital_settings().map(|it| comparison.setting(it)) {
        if setting.has_same_sources() {
            sources.extend(setting.to.sources().map(|it| it.source.clone()));
        }
    }
    sources
}

fn each_once<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<Set<_>>().into_iter().collect()
}
