//! An environment that was written for another release. However many of its variables show that,
//! it is one finding.

use opengeni_contracts::Release;
use opengeni_contracts::codes::OTHER_RELEASE;
use opengeni_input::{Diagnostic, Env, Report};

use crate::{ComponentVariable, Variable, codes};

/// The last release that reads the variable `name`, if any does.
pub(crate) fn reader(name: &str) -> Option<Release> {
    match Variable::named(name) {
        Some(setting) => setting.releases().next_back(),
        None => ComponentVariable::named(name).map(|it| it.since),
    }
}

/// Warns of those among `unread` that another release reads, unless an error already says so.
pub(crate) fn check_names(unread: &[&str], release: Release, report: &mut Report) {
    let names: Vec<_> = unread.iter().copied().filter(|name| reader(name).is_some()).collect();
    let Some((&name, more)) = names.split_first() else { return };
    let Some(other) = reader(name).filter(|_| earlier_error(report).is_none()) else { return };
    let (code, hint) = if release.includes(other) {
        (&codes::REMOVED_VARIABLE, format!("remove it or, {}", other.advice()))
    } else {
        (&codes::LATER_VARIABLE, other.advice())
    };
    let warning = Diagnostic::new(code, [name], release.lacks(other) + &likewise(more));
    report.push_if_readable(warning.given([Release::VARIABLE]).with_hint(hint));
}

/// The error for a value that `other` takes and `release` does not, about no variable yet.
pub(crate) fn refusal(
    variable: &Variable,
    text: &str,
    other: Release,
    env: &Env,
    release: Release,
    report: &Report,
) -> Diagnostic {
    let is_foreign = |word: &&str| variable.words(release).all(|own| own != *word);
    let subject = match variable.words(other).filter(is_foreign).find(|it| text.contains(it)) {
        Some(word) => format!("has `{word}`, which"),
        None => "has a value that".to_owned(),
    };
    let unread = Variable::all_in(other).filter(|it| !it.is_in(release));
    let more: Vec<_> = unread.filter_map(|it| Some(it.find(env)?.0)).collect();
    let predicate = format!("{subject} {}{}", release.lacks(other), likewise(&more));
    let hint = format!("{}; otherwise it must be {}", other.advice(), variable.loads(release));
    // Naming the variable of an earlier refusal makes this one an echo, which the report drops.
    Diagnostic::new(&OTHER_RELEASE, [], predicate)
        .given([Release::VARIABLE].into_iter().chain(earlier_error(report)))
        .with_hint(hint)
}

fn earlier_error(report: &Report) -> Option<&str> {
    let error = report.errors().find(|it| it.code() == &OTHER_RELEASE)?;
    error.variables().first().map(String::as_str)
}

fn likewise(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [_] | [_, _] => format!("; the same goes for {}", names.join(" and ")),
        [next, rest @ ..] => format!("; the same goes for {next} and {} more", rest.len()),
    }
}
