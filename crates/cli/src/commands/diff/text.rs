//! A comparison, for a person. Long lists are cut; JSON output has them whole.

use std::fmt::Display;

use opengeni_config::input::text::escape;
use opengeni_config::input::{Map, Set};
use opengeni_config::pricing::Micros;
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY as ENCRYPTION_KEY;
use opengeni_deploy::Finding;
use opengeni_deploy::diff::{Breaking, Change, Diff, Figure, How, PriceChange, Quantity, Verdict};
use serde_json::Value;

use crate::output::{Output, as_text, count, list, percent, say, thousands};
use crate::report;

const MAX_LISTED: usize = 20;

pub(super) fn print(diff: &Diff, out: &mut Output) {
    if diff.changes.is_empty() {
        say!(out, "No setting changed.\n");
    }
    section(out, "Changed settings", &diff.changes, changes);
    if let Some(upgrade) = &diff.upgrade {
        let release = diff.new_release;
        section(out, &format!("Defaults that change in {release}"), &upgrade.defaults, changes);
        section(out, &format!("Variables that {release} no longer reads"), &upgrade.unread, names);
        section(out, &format!("Built-in prices that change in {release}"), &upgrade.prices, prices);
        findings(out, "Findings that only the new side has", &upgrade.findings);
    }
    section(out, "New models", &diff.added, names);
    let title = format!("Accepted turns would fail for {}", count(diff.breaking.len(), "model"));
    section(out, &title, &diff.breaking, models);
    for it in diff.disagreements.iter().take(MAX_LISTED) {
        let title = format!("{} would fail turns that {} accepts", it.fails_on, it.accepted_by);
        section(out, &title, &it.models, models);
    }

    let mut losses = Vec::new();
    for stranded in &diff.stranded {
        losses.push(format!("{} changes, so {}", stranded.variable, stranded.reason));
    }
    if diff.splits_encryption_key {
        losses
            .push(format!("{ENCRYPTION_KEY} differs, so a worker cannot read what its API stores"));
    }
    section(out, "Turns or data would be left behind", &losses, sentences);
    findings(out, "The new side does not load", &diff.diagnostics);
    findings(out, "What cannot be told", &diff.doubts);

    if !diff.assumed_unchanged.is_empty() {
        let sources = first_of(&diff.assumed_unchanged);
        out.wrapped("", 2, &format!("Not in the manifests, and taken to be unchanged: {sources}."));
    }
    if !diff.accepted.is_empty() {
        let names = list(diff.accepted.iter().map(|name| escape(name)));
        let rest = if diff.ok { "" } else { " That is not all that was found." };
        out.wrapped("", 2, &format!("Accepted as planned: {names}.{rest}"));
    }
    out.heading(&verdict(diff));
}

fn verdict(diff: &Diff) -> String {
    let releases = if diff.old_release == diff.new_release {
        format!("under release {}", diff.new_release)
    } else {
        format!("from release {} to {}", diff.old_release, diff.new_release)
    };
    match diff.verdict {
        Verdict::Safe => format!("Safe: every accepted turn still verifies, {releases}."),
        _ if diff.ok => format!("Passes: all that was found is accepted, {releases}."),
        Verdict::Breaks => format!("Breaks: the change is not safe, {releases}."),
        Verdict::CannotTell => format!("Cannot tell whether the change is safe, {releases}."),
    }
}

/// Prints nothing if there are no `items`.
fn section<T>(out: &mut Output, title: &str, items: &[T], body: fn(&mut Output, &[T])) {
    if !items.is_empty() {
        out.heading(title);
        body(out, items);
        say!(out);
    }
}

fn findings(out: &mut Output, title: &str, findings: &[Finding]) {
    if !findings.is_empty() {
        out.heading(title);
    }
    for finding in findings {
        report::finding(finding, out);
    }
}

fn sentences(out: &mut Output, sentences: &[String]) {
    for sentence in sentences {
        out.wrapped("  ", 4, sentence);
    }
}

fn names(out: &mut Output, names: &[impl Display]) {
    out.wrapped("  ", 2, &first_of(names));
}

fn first_of(items: &[impl Display]) -> String {
    match items.len().saturating_sub(MAX_LISTED) {
        0 => list(items),
        rest => format!("{} and {} more", list(&items[..MAX_LISTED]), thousands(rest as u64)),
    }
}

fn changes(out: &mut Output, changes: &[Change]) {
    for Change { variable, how, .. } in changes {
        let how = match how {
            How::Visibly { old, new } => transition(old, new),
            How::Unseen { change } => (*change).to_owned(),
        };
        out.wrapped(&format!("  {}: ", escape(variable)), 4, &how);
    }
}

fn transition(old: &Value, new: &Value) -> String {
    // A document does not fit a line, and two long texts may look alike once they are cut.
    let is_document = |it: &Value| it.is_object() || it.get(0).is_some_and(Value::is_object);
    if is_document(old) || is_document(new) {
        return "changed".to_owned();
    }
    let entries = |it: &Value| it.as_array().into_iter().flatten().map(as_text).collect::<Set<_>>();
    let (before, after) = (entries(old), entries(new));
    let added: Vec<_> = after.difference(&before).collect();
    let dropped: Vec<_> = before.difference(&after).collect();
    match (added.is_empty(), dropped.is_empty()) {
        (false, false) => format!("adds {}; drops {}", first_of(&added), first_of(&dropped)),
        (false, true) => format!("adds {}", first_of(&added)),
        (true, false) => format!("drops {}", first_of(&dropped)),
        (true, true) if as_text(old) == as_text(new) => "changed".to_owned(),
        (true, true) => format!("{} -> {}", as_text(old), as_text(new)),
    }
}

fn prices(out: &mut Output, changes: &[PriceChange]) {
    let mut unpriced = Vec::new();
    for change in changes {
        if change.figures.iter().all(|it| it.new.is_none()) {
            unpriced.push(&change.model);
        } else {
            say!(out, "  {}", change.model);
            figures(out, &change.figures);
        }
    }
    if !unpriced.is_empty() {
        out.wrapped("  ", 2, &format!("{}: no price any more", list(unpriced)));
    }
}

/// Models that break in the same way share an entry.
fn models(out: &mut Output, models: &[Breaking]) {
    let mut groups = Map::<_, Vec<_>>::default();
    for it in models {
        groups.entry((&it.fields, &it.lost_aliases, &it.figures)).or_default().push(&it.model);
    }
    for ((fields, aliases, moved), ids) in groups.iter().take(MAX_LISTED) {
        let aliases =
            if aliases.is_empty() { String::new() } else { format!(" ({})", first_of(aliases)) };
        out.wrapped("  ", 2, &format!("{}: {}{aliases}", first_of(ids), list(*fields)));
        figures(out, moved);
        if **fields == ["pricing"] && moved.is_empty() {
            say!(out, "    the rates are the same, but the digest covers how they are written");
        }
    }
    if let rest @ 1.. = groups.values().skip(MAX_LISTED).map(Vec::len).sum::<usize>() {
        say!(out, "  and {}, which --format json lists", count(rest, "more model"));
    }
}

fn figures(out: &mut Output, figures: &[Figure]) {
    let dollars = |rate| Micros(rate).to_string();
    for figure in figures.iter().take(MAX_LISTED) {
        let (name, unit): (_, fn(u64) -> String) = match figure.field {
            Quantity::InputRate => ("input", dollars),
            Quantity::CachedInputRate => ("cached", dollars),
            Quantity::OutputRate => ("output", dollars),
            Quantity::Margin => ("margin", percent),
            Quantity::Window => ("window", thousands),
            Quantity::EffectiveWindow => ("effective window", thousands),
            Quantity::CompactionLimit => ("compacts at", thousands),
            Quantity::ToolOutput => ("tool output", thousands),
        };
        let [old, new] = [figure.old, figure.new].map(|it| it.map_or("none".to_owned(), unit));
        let tier = figure.tier.map(|size| format!(", from {} tokens", thousands(size)));
        say!(out, "    {name} {old} -> {new}{}", tier.unwrap_or_default());
    }
}
