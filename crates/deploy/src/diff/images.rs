//! Doubts about which code a workload runs.

use opengeni_config::Diagnostic;
use opengeni_config::input::text::quote;

use super::codes::UNKNOWN_UPGRADE;
use super::comparison::{Comparison, Setting, vital_settings};
use crate::environment::Pod;
use crate::pairing::Pair;
use crate::release::ReleaseChoice;
use crate::version::{Range, Version};
use crate::workload::Workload;

const NAME_IT: &str =
    "if you know each side's release, pass --release, or --old-release and --new-release";

/// A doubt, unless the digests are known to stay, or to be those of each side's release.
pub(super) fn check(pair: Pair<'_>) -> Option<Diagnostic> {
    let (old, new) = (pair.from.environment.pod.as_ref()?, pair.to.environment.pod.as_ref()?);
    let named = pair.both().map(named_range);
    let is_named = !named.contains(&None);
    if is_same_image(old, new) && (is_named || !pair.crosses_releases()) {
        return None;
    }

    let mut measured = [old.range(), new.range()];
    if is_rebuilt(old, new) {
        measured = [None, None];
    }
    // A label proves no image, but a named release must not hide a move that the labels show.
    let labelled = [old, new].map(labelled_range);
    if is_named && measured == [None, None] && !labelled.contains(&None) {
        measured = labelled;
    }

    let [before, after] = [old, new].map(describe);
    let change = if before == after {
        format!("another image has the tag {after}")
    } else {
        format!("the image goes from {before} to {after}")
    };
    let (Some(from), Some(to)) = (measured[0].or(named[0]), measured[1].or(named[1])) else {
        let doubt =
            Diagnostic::new(&UNKNOWN_UPGRADE, [], change + ", which may have other digests");
        return Some(doubt.with_hint(NAME_IT));
    };
    // Between the two releases themselves, comparing the models shows what breaks.
    let is_told =
        from == to || [from, to] == pair.both().map(|it| Range::of(it.config().release()));
    (!is_told).then(|| Diagnostic::new(&UNKNOWN_UPGRADE, [], change + ", which has other digests"))
}

/// While the release is only a guess, a setting that it does not read may be read all the same.
pub(super) fn unread_changes(comparison: Comparison<'_>) -> Vec<Diagnostic> {
    let workload = comparison.pair.to;
    let release = workload.config().release();
    if !matches!(workload.release_choice(), ReleaseChoice::NearestVersion | ReleaseChoice::Default)
    {
        return Vec::new();
    }
    let unread = vital_settings().filter(|it| !it.is_in(release)).map(|it| comparison.setting(it));
    let changed = unread.filter(|it| (it.from.is_set() || it.to.is_set()) && !it.is_unchanged());
    let doubt = |setting: Setting<'_>| {
        let predicate = format!("changes, and only a later release than {release} reads it");
        Diagnostic::new(&UNKNOWN_UPGRADE, [setting.variable.name], predicate).with_hint(NAME_IT)
    };
    changed.map(doubt).collect()
}

fn named_range(workload: &Workload) -> Option<Range> {
    let is_named =
        matches!(workload.release_choice(), ReleaseChoice::Flag | ReleaseChoice::Variable);
    is_named.then(|| Range::of(workload.config().release()))
}

fn labelled_range(pod: &Pod) -> Option<Range> {
    Version::parse(pod.label()?)?.range()
}

fn is_same_image(old: &Pod, new: &Pod) -> bool {
    let [before, after] = [old, new].map(|pod| pod.image.as_ref().map(|image| &image.text));
    // Where one side has only an API and the other only a worker, the repositories differ anyway.
    (before == after || old.role != new.role) && old.build() == new.build()
}

/// One tag with two digests does not say which code runs.
fn is_rebuilt(old: &Pod, new: &Pod) -> bool {
    let (old, new) = (old.image_parts(), new.image_parts());
    old.tag == new.tag && old.digest.zip(new.digest).is_some_and(|(old, new)| old != new)
}

fn describe(pod: &Pod) -> String {
    match (pod.build(), pod.label()) {
        (Some(build), Some(label)) if build != label => {
            format!("{} (chart {})", quote(build), quote(label))
        }
        (build, _) => quote(build.unwrap_or("latest")),
    }
}
