//! A comparison, for a person. Long lists are cut; JSON output has them whole.

use std::fmt::Display;

use opengeni_config::input::text::escape;
use opengeni_config::input::{Map, Set};
use opengeni_config::pricing::Micros;
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY;
use opengeni_deploy::Finding;
use opengeni_deploy::diff::{
    Breaking, Change, Diff, Figure, How, Quantity, Stranded, Upgrade, Verdict,
};
use serde_json::Value;

use crate::output::{Output, WIDTH, as_text, count, list, percent, say, thousands};
use crate::report;

const MAX_LISTED: usize = 20;

pub(super) fn print(diff: &Diff, out: &mut Output) {
    if diff.changes.is_empty() {
        say!(out, "No setting changed.\n");
    }
    section(out, "Changed settings", &diff.changes, changes);
    if let Some(upgrade) = &diff.upgrade {
        print_upgrade(upgrade, diff, out);
    }
    section(out, "New models", &diff.added, names);
    let title = format!("Accepted turns would fail for {}", count(diff.breaking.len(), "model"));
    section(out, &title, &diff.breaking, models);
    for it in diff.disagreements.iter().take(MAX_LISTED) {
        let title = format!("{} would fail turns that {} accepts", it.fails_on, it.accepted_by);
        section(out, &title, &it.models, models);
    }
    section(
        out,
        "Accepted turns or stored data would be left behind",
        &diff.stranded,
        |out, all| {
            for Stranded { variable, reason, .. } in all {
                out.wrapped("  ", 4, &format!("{variable} changes, so {reason}"));
            }
        },
    );
    if diff.splits_encryption_key {
        out.heading("A worker could not read what the API stores");
        let text = format!("Give every workload the same {OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY}.");
        out.wrapped("  ", 2, &text);
        say!(out);
    }
    findings(out, "The new side does not load", &diff.diagnostics);
    findings(out, "What cannot be told", &diff.doubts);
    if !diff.assumed_unchanged.is_empty() {
        let text = format!(
            "Not in the manifests, and taken to be the same on both sides: {}. To compare that \
             too, pass --old-env-file and --new-env-file.",
            list(&diff.assumed_unchanged)
        );
        out.wrapped("", 0, &text);
        say!(out);
    }
    if !diff.accepted.is_empty() {
        let rest = if diff.ok { "" } else { " That is not all that was found." };
        let names = list(diff.accepted.iter().map(|name| escape(name)));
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

fn print_upgrade(upgrade: &Upgrade, diff: &Diff, out: &mut Output) {
    let release = diff.new_release;
    section(out, &format!("Defaults that change in {release}"), &upgrade.defaults, changes);
    section(
        out,
        &format!("Variables that {release} no longer reads"),
        &upgrade.unread,
        |out, all| {
            for variable in all {
                say!(out, "  {variable}");
            }
        },
    );

    // A model that is on offer has its figures further down.
    let offered: Set<_> = diff.breaking.iter().map(|it| it.model.as_str()).collect();
    let not_offered = if diff.assumed_unchanged.is_empty() && diff.unknown.is_empty() {
        "not in this deployment"
    } else {
        "not in what can be seen of this deployment"
    };
    section(
        out,
        &format!("Built-in prices that change in {release}"),
        &upgrade.prices,
        |out, all| {
            let mut groups = Map::<_, Vec<_>>::default();
            for change in all {
                let group = if change.figures.iter().all(|it| it.new.is_none()) {
                    ("no price any more", &[][..])
                } else if offered.contains(change.model.as_str()) {
                    ("the figures are with the failing turns below", &[][..])
                } else {
                    (not_offered, &change.figures[..])
                };
                groups.entry(group).or_default().push(&change.model);
            }
            for ((remark, moved), ids) in groups {
                out.wrapped("  ", 2, &format!("{}: {remark}", list(ids)));
                figures(out, moved);
            }
        },
    );
    findings(out, "Findings that only the new side has", &upgrade.findings);
}

/// Prints nothing if there are no `items`.
fn section<T>(out: &mut Output, title: &str, items: &[T], body: impl FnOnce(&mut Output, &[T])) {
    if !items.is_empty() {
        out.heading(title);
        body(out, items);
        say!(out);
    }
}

fn findings(out: &mut Output, title: &str, findings: &[Finding]) {
    if !findings.is_empty() {
        out.heading(title);
        for finding in findings {
            report::finding(finding, out);
        }
    }
}

fn names(out: &mut Output, names: &[String]) {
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
    if let (Value::Array(old), Value::Array(new)) = (old, new) {
        let [old, new] = [old, new].map(|all| all.iter().map(as_text).collect::<Set<_>>());
        let parts = [("adds", new.difference(&old)), ("drops", old.difference(&new))]
            .map(|(verb, entries)| (verb, entries.collect::<Vec<_>>()));
        let parts = parts.iter().filter(|(_, entries)| !entries.is_empty());
        let parts: Vec<_> = parts.map(|(verb, it)| format!("{verb} {}", first_of(it))).collect();
        if !parts.is_empty() && !parts.iter().any(|part| part.contains('{')) {
            return parts.join("; ");
        }
    }
    // A document does not fit a line, and two long texts may look alike once they are cut.
    let is_document =
        |value: &Value| value.is_object() || value.get(0).is_some_and(Value::is_object);
    if is_document(old) || is_document(new) || as_text(old) == as_text(new) {
        "changed".to_owned()
    } else {
        format!("{} -> {}", as_text(old), as_text(new))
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
        if fields.contains(&"pricing") && !moved.iter().any(|it| is_price(it.field)) {
            say!(out, "    the rates are the same, but the digest covers how they are written");
        }
    }
    if let rest @ 1.. = groups.values().skip(MAX_LISTED).map(Vec::len).sum::<usize>() {
        say!(out, "  and {}, which --format json lists", count(rest, "more model"));
    }
}

/// The rates of one tier share a line, and so do the limits.
fn figures(out: &mut Output, figures: &[Figure]) {
    let lines = figures.chunk_by(|a, b| (a.tier, is_price(a.field)) == (b.tier, is_price(b.field)));
    for line in lines.take(MAX_LISTED) {
        let mut text = match line[0].tier {
            Some(size) => format!("    from {} tokens:", thousands(size)),
            None => "   ".to_owned(),
        };
        for (index, it) in line.iter().enumerate() {
            let next = format!(" {}{}", figure(it), if index + 1 < line.len() { "," } else { "" });
            // A line breaks between figures, never inside one.
            if text.len() + next.len() > WIDTH {
                say!(out, "{text}");
                "     ".clone_into(&mut text);
            }
            text += &next;
        }
        say!(out, "{text}");
    }
}

fn figure(figure: &Figure) -> String {
    let dollars = |rate| Micros(rate).to_string();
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
    format!("{name} {old} -> {new}")
}

fn is_price(field: Quantity) -> bool {
    use Quantity::{CachedInputRate, InputRate, Margin, OutputRate};
    matches!(field, InputRate | CachedInputRate | OutputRate | Margin)
}
