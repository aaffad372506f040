//! What a change from one deployment to another does to the turns that are already accepted.
//!
//! ```
//! use opengeni_deploy::diff::{Diff, Verdict};
//! use opengeni_deploy::{Deployment, Inputs, Source};
//!
//! let load = |text| Deployment::load(&Inputs::of([Source::new("prod.env", text).into()]));
//! let old = load("OPENGENI_OPENAI_ALLOWED_MODELS=gpt-5.6-luna")?;
//! let new = load("OPENGENI_OPENAI_ALLOWED_MODELS=gpt-5.6-terra")?;
//!
//! let diff = Diff::new(&old, &new);
//! assert_eq!(diff.verdict, Verdict::Breaks);
//! assert_eq!(diff.breaking[0].model, "gpt-5.6-luna");
//! # Ok::<(), opengeni_deploy::InputError>(())
//! ```

pub mod codes;
mod comparison;
mod doubts;
mod figures;
mod models;
mod pairs;
mod settings;
mod stand_ins;
mod unclear_lines;
mod upgrade;
mod value;

use opengeni_config::input::Set;
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY;
use opengeni_config::{Diagnostic, Release, Severity};
use serde::Serialize;

use self::comparison::Comparison;
use self::doubts::Doubts;
pub use self::figures::{Figure, Quantity};
use self::models::Models;
pub use self::models::{Breaking, Disagreement};
use self::pairs::{Pair, Pairs};
pub use self::settings::{Change, How};
pub use self::upgrade::{PriceChange, Upgrade};
use crate::deployment::Deployment;
use crate::findings::Finding;
use crate::workload::Workload;

/// Whether a change may be deployed while turns are queued or running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every accepted turn still verifies, if what is unseen alike on both sides stays as it is.
    Safe,
    /// Turns would fail, stored data would be lost, or the new side does not load.
    Breaks,
    /// Nothing is sure to break, but the answer depends on something that cannot be seen.
    CannotTell,
}

/// What a change from one deployment to another does. It holds no secret.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diff {
    /// Whether the verdict is [`Verdict::Safe`].
    pub ok: bool,
    /// What the rest adds up to.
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
    /// The first ten pairs of new workloads of which one fails turns that the other accepts.
    pub disagreements: Vec<Disagreement>,
    /// Whether the encryption key is replaced or removed, so that stored data cannot be read.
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
    /// What changes with the release alone, if the two sides run different ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<Upgrade>,
}

impl Diff {
    /// Compares each workload with the one that it replaces, and the new workloads with each other.
    pub fn new(old: &Deployment, new: &Deployment) -> Self {
        let pairs = Pairs::new(old, new);
        let (mut models, mut doubts) = (Models::default(), Doubts::about(old, new));
        let is_comparable = has_sound_models(old) && has_sound_models(new);

        let successions = Comparison::distinct(&pairs.successions);
        for comparison in &successions {
            doubts.of_unseen_inputs(comparison);
            if is_comparable {
                let broken = models.compare(comparison);
                doubts.of_unseen_models(comparison, &broken);
            }
        }
        let edited: Set<_> = successions.iter().flat_map(Comparison::changed).collect();
        let handovers = Comparison::distinct(&pairs.handovers);
        for comparison in &handovers {
            doubts.of_agreement(comparison, &edited);
        }
        for &pair in &pairs.successions {
            doubts.of_encryption_key(pair);
            doubts.of_release(pair);
        }

        let (changes, defaults) = settings::changes(&pairs.successions);
        let upgrade = pairs.successions.iter().find(|pair| pair.crosses_releases());
        let mut diff = Self {
            ok: false,
            verdict: Verdict::Breaks,
            old_release: old.first().config().release(),
            new_release: new.first().config().release(),
            changes,
            added: models.added.into_iter().collect(),
            breaking: models.breaking.into_values().collect(),
            disagreements: if has_sound_models(new) {
                models::disagreements(&handovers)
            } else {
                Vec::new()
            },
            loses_encryption_key: pairs.successions.iter().copied().any(loses_encryption_key),
            splits_encryption_key: pairs
                .handovers
                .iter()
                .any(|it| it.to.has_other_key_than(it.from)),
            unknown: each_once(successions.iter().flat_map(Comparison::unknown)),
            assumed_unchanged: each_once(successions.iter().flat_map(Comparison::shared_sources)),
            doubts: doubts.into_findings(),
            diagnostics: errors(new).cloned().collect(),
            upgrade: upgrade.map(|&pair| Upgrade::new(pair, defaults, old, new)),
        };
        diff.verdict = diff.judge();
        diff.ok = diff.verdict == Verdict::Safe;
        diff
    }

    fn judge(&self) -> Verdict {
        // Where a release is a guess, so are the models that it breaks.
        let is_guess = self.old_release != self.new_release
            && self.doubts.iter().any(|it| it.diagnostic().code() == &codes::UNKNOWN_UPGRADE);
        let fails_turns =
            (!self.breaking.is_empty() && !is_guess) || !self.disagreements.is_empty();
        let loses_data = self.loses_encryption_key || self.splits_encryption_key;
        if fails_turns || loses_data || !self.diagnostics.is_empty() {
            Verdict::Breaks
        } else if self.doubts.is_empty() {
            Verdict::Safe
        } else {
            Verdict::CannotTell
        }
    }
}

fn errors(deployment: &Deployment) -> impl Iterator<Item = &Finding> {
    let findings = deployment.findings().sorted().into_iter();
    findings.filter(|finding| finding.diagnostic().severity() == Severity::Error)
}

/// A faulty value or line leaves models out or puts a default in, which would pass for a change.
fn has_sound_models(deployment: &Deployment) -> bool {
    let is_elsewhere = |error: &Diagnostic| {
        error.variables().first().is_some_and(|name| value::digest_input(name).is_none())
    };
    errors(deployment).map(Finding::diagnostic).all(|error| error.is_unmet() || is_elsewhere(error))
}

fn loses_encryption_key(pair: Pair<'_>) -> bool {
    match pair.both().map(Workload::encryption_key) {
        [Some(old), Some(new)] => old != new,
        // Where something unseen may supply the key, that is a doubt instead.
        [Some(_), None] => {
            let new = value::Value::named(OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY, pair.to);
            new.text.is_none() && new.unseen.is_empty()
        }
        [None, _] => false,
    }
}

fn each_once<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<Set<_>>().into_iter().collect()
}
