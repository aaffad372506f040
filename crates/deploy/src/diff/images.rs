//! Doubts about which code a workload runs.

use opengeni_config::Diagnostic;
use opengeni_config::catalog::DigestInput;
use opengeni_config::input::text::quote;

use super::codes::UNKNOWN_UPGRADE;
use super::comparison::{Comparison, Setting, vital_settings};
use crate::environment::Pod;
use crate::pairing::Pair;
use crate::release::ReleaseChoice::{Flag, Variable, Version};
use crate::version::Range;

const NAME_THE_RELEASE: &str =
    "if you know each side's release, pass --release, or --old-release and --new-release";

/// A doubt, unless the digests are known to stay, or to be those of each side's release.
pub(super) fn check(pair: Pair<'_>) -> Option<Diagnostic> {
    let (old, new) = (pair.from.environment.pod.as_ref()?, pair.to.environment.pod.as_ref()?);
    let is_named = pair.both().iter().all(|it| matches!(it.release_choice(), Flag | Variable));
    if is_same_image(old, new) && (is_named || !pair.crosses_releases()) {
        return None;
    }

    let releases = pair.both().map(|it| Range::of(it.config().release()));
    let change = match [old, new].map(describe) {
        [before, after] if before == after => format!("another image has the tag {after}"),
        [before, after] => format!("the image goes from {before} to {after}"),
    };
    let predicate = change + ", which may give the models other digests";
    let doubt = Diagnostic::new(&UNKNOWN_UPGRADE, [], predicate);
    let ranges = if is_named {
        // A hint proves no image, but a named release must not hide a move that the hints show.
        let hint = |pod: &Pod| Range::nearest(pod.stated_version()?.0);
        [hint(old).unwrap_or(releases[0]), hint(new).unwrap_or(releases[1])]
    } else if let (Some(from), Some(to), false) = (old.range(), new.range(), is_rebuilt(old, new)) {
        [from, to]
    } else {
        return Some(doubt.with_hint(NAME_THE_RELEASE));
    };
    let stays = ranges[0] == ranges[1] && old.range() == new.range();
    // Between the two releases themselves, comparing the models shows what breaks.
    (!stays && ranges != releases).then_some(doubt)
}

/// While the release is only a guess, a setting that it does not read may be read all the same.
pub(super) fn unread_changes(comparison: Comparison<'_>) -> impl Iterator<Item = Diagnostic> {
    let workload = comparison.pair.to;
    let release = workload.config().release();
    let is_guess = !matches!(workload.release_choice(), Flag | Variable | Version);
    let changes = |setting: &Setting<'_>| {
        let is_key = DigestInput::named(setting.variable.name).is_some_and(|it| it.only_if_set);
        if setting.to.is_set() { !is_key && !setting.is_unchanged() } else { setting.from.is_set() }
    };
    let unread = vital_settings().filter(move |it| is_guess && !it.is_in(release));
    unread.map(move |it| comparison.setting(it)).filter(changes).map(move |setting| {
        let predicate = format!("changes, and only a later release than {release} reads it");
        Diagnostic::new(&UNKNOWN_UPGRADE, [setting.variable.name], predicate)
            .with_hint(NAME_THE_RELEASE)
    })
}

fn is_same_image(old: &Pod, new: &Pod) -> bool {
    let [before, after] = [old, new].map(|pod| pod.image.as_ref().map(|image| &image.text));
    // Where one side has only an API and the other only a worker, the repositories differ anyway.
    let is_written_alike = (before == after || old.role != new.role) && old.build() == new.build();
    is_written_alike || (old.digest().is_some() && old.digest() == new.digest())
}

/// One tag with two digests does not say which code runs.
fn is_rebuilt(old: &Pod, new: &Pod) -> bool {
    old.tag() == new.tag() && old.digest().zip(new.digest()).is_some_and(|(old, new)| old != new)
}

fn describe(pod: &Pod) -> String {
    let build = pod.build().unwrap_or("latest");
    match pod.stated_version() {
        Some((label, _)) if label != build => format!("{} (chart {})", quote(build), quote(label)),
        _ => quote(build),
    }
}
