use std::path::PathBuf;

use anyhow::ensure;
use opengeni_config::Severity;
use opengeni_config::input::text::escape;
use opengeni_deploy::diff::{Breaking, Change, Diff, How};
use opengeni_deploy::{Deployment, Input, InputError, Inputs, Source};

use crate::options::Options;
use crate::output::{Output, as_text, count, list, note, say};
use crate::verdict::Verdict;
use crate::{files, report};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The env file or manifest that is deployed
    old: PathBuf,
    /// The one that is to replace it
    new: PathBuf,
}

pub(crate) fn run(args: &Args, options: &Options, out: &mut Output) -> anyhow::Result<Verdict> {
    let shared = options.inputs()?;
    ensure!(
        shared.files.iter().all(|file| matches!(file, Input::EnvFile(_))),
        "diff takes its two manifests as arguments, not with --manifest"
    );
    let (old, new) = (files::source(&args.old)?, files::source(&args.new)?);
    ensure!(
        old.is_manifest() == new.is_manifest(),
        "diff compares two env files or two manifests, not one of each"
    );
    let (old, new) = (load(old, &shared)?, load(new, &shared)?);
    if old.findings().has_errors() {
        note!(
            "the old configuration does not load ({}), so only its sound parts are compared",
            report::summary(old.findings())
        );
    }
    if let warnings @ 1.. = new.findings().count(Severity::Warning) {
        note!(
            "`opengeni-config check` reports {} for the new configuration",
            count(warnings, "warning")
        );
    }
    if let Some(source) = new.first().unseen_source() {
        note!("what {source} sets is not compared; --env-file can stand in for it");
    }

    let diff = Diff::new(&old, &new);
    if out.is_json() {
        out.json(&diff)?;
    } else {
        print(&diff, out);
    }
    Ok(Verdict::of(diff.ok))
}

/// `shared` has the env files that lie under both sides.
fn load(source: Source, shared: &Inputs) -> Result<Deployment, InputError> {
    let mut inputs = shared.clone();
    inputs.files.push(source.into());
    Deployment::load(&inputs)
}

fn print(diff: &Diff<'_>, out: &mut Output) {
    out.heading(if diff.changes.is_empty() { "No setting changed." } else { "Changed settings" });
    for Change { variable, how } in diff.changes.values() {
        let how = match how {
            // Long values are cut, and may then look alike.
            How::Visibly { old, new } if as_text(old) == as_text(new) => "changed".to_owned(),
            How::Visibly { old, new } => format!("{} -> {}", as_text(old), as_text(new)),
            How::Unseen { change } => (*change).to_owned(),
        };
        say!(out, "  {}: {}", escape(variable), escape(&how));
    }
    if !diff.added.is_empty() {
        say!(out);
        out.heading("New models");
        diff.added.iter().for_each(|model| say!(out, "  {}", escape(model)));
    }
    say!(out);
    if !diff.breaking.is_empty() {
        out.heading(&format!(
            "Accepted turns would fail for {}",
            count(diff.breaking.len(), "model")
        ));
        for Breaking { model, fields, lost_aliases } in diff.breaking.values() {
            let aliases = if lost_aliases.is_empty() {
                String::new()
            } else {
                format!(" ({})", list(lost_aliases))
            };
            say!(out, "  {}: {}{}", escape(model), list(fields), escape(&aliases));
        }
    }
    if !diff.unknown.is_empty() {
        out.heading("Accepted turns also depend on values that are not in the manifests");
        diff.unknown.iter().for_each(|variable| say!(out, "  {variable}"));
    } else if diff.ok {
        out.heading("Every accepted turn still verifies.");
    }
    if !diff.diagnostics.is_empty() {
        diff.diagnostics.iter().for_each(|finding| report::finding(finding, out));
        out.heading("The new configuration does not load.");
    }
}
