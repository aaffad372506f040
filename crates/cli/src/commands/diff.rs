use std::path::PathBuf;

use anyhow::ensure;
use opengeni_config::Severity;
use opengeni_config::contracts::Id;
use opengeni_config::input::text::escape;
use opengeni_config::input::{Map, Set};
use opengeni_config::policy::{Breakage, breakages};
use opengeni_config::settings::names::OPENGENI_OPENAI_API_KEY;
use opengeni_config::settings::{Kind, Settings, Value as Setting, Variable};
use serde::Serialize;
use serde_json::Value;

use super::show::{Shown, as_text};
use crate::Verdict;
use crate::args::Inputs;
use crate::findings::{Finding, Findings};
use crate::loaded::{Loaded, Service, is_about_absence};
use crate::output::{Output, count, list, note, say};
use crate::sources::{self, Source};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The env file or manifest that is deployed
    old: PathBuf,
    /// The one that is to replace it
    new: PathBuf,
}

#[derive(Default, Serialize)]
struct Diff<'a> {
    ok: bool,
    #[serde(serialize_with = "values")]
    changes: Map<&'a str, Change<'a>>,
    added: Set<&'a Id>,
    #[serde(serialize_with = "values")]
    breaking: Map<&'a Id, Breaking<'a>>,
    /// Settings that models depend on, and whose values a manifest does not show.
    unknown: Set<&'a str>,
    /// The errors of the new configuration.
    diagnostics: Vec<&'a Finding>,
}

#[derive(Serialize)]
struct Change<'a> {
    variable: &'a str,
    #[serde(flatten)]
    how: How,
}

#[derive(Serialize)]
#[serde(untagged)]
enum How {
    Visibly {
        old: Value,
        new: Value,
    },
    /// In a secret, or somewhere in a document.
    Unseen {
        change: &'static str,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Breaking<'a> {
    model: &'a Id,
    fields: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lost_aliases: Vec<Id>,
}

pub(crate) fn run(args: &Args, inputs: &Inputs, out: &mut Output) -> anyhow::Result<Verdict> {
    ensure!(
        inputs.manifest.is_none(),
        "diff takes its two manifests as arguments, not with --manifest"
    );
    let (old, new) = (Source::read(&args.old)?, Source::read(&args.new)?);
    ensure!(
        old.is_manifest() == new.is_manifest(),
        "diff compares two env files or two manifests, not one of each"
    );
    let shared =
        inputs.env_files.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>, _>>()?;
    let (old, new) = (load(&old, &shared, inputs)?, load(&new, &shared, inputs)?);
    if old.has_errors() {
        note(format_args!(
            "the old configuration does not load ({}), so only its sound parts are compared",
            old.findings.summary()
        ));
    }
    if let warnings @ 1.. = new.findings.count(Severity::Warning) {
        note(format_args!(
            "`opengeni-config check` reports {} for the new configuration",
            count(warnings, "warning")
        ));
    }
    if let Some(source) = new.first.environment.unseen_source() {
        note(format_args!("what {source} sets is not compared; --env-file can stand in for it"));
    }

    let mut diff = Diff { diagnostics: new.findings.sorted(), ..Diff::default() };
    diff.diagnostics.retain(|finding| finding.diagnostic.severity() == Severity::Error);
    // A faulty value leaves models out or puts a default in, which would pass for a change.
    let is_comparable =
        diff.diagnostics.iter().all(|finding| is_about_absence(&finding.diagnostic));
    for after in new.services() {
        let before =
            old.services().find(|it| it.environment.workload == after.environment.workload);
        let before = before.unwrap_or(&old.first);
        diff.compare_settings(before, after);
        // A value that is unknown alike on both sides has its default on both, which is fair.
        let unknown = [before, after].map(unknown_model_settings);
        if is_comparable && unknown[0] == unknown[1] {
            diff.compare_models(before, after);
        }
        diff.unknown.extend(unknown.into_iter().flatten().map(|(name, _)| name));
    }
    diff.ok = diff.breaking.is_empty() && diff.diagnostics.is_empty();
    if out.is_json() {
        out.json(&diff)?;
    } else {
        diff.print(out);
    }
    Ok(Verdict::of(diff.ok))
}

/// Each with its supplier.
fn unknown_model_settings(service: &Service) -> Vec<(&str, &str)> {
    let sections = Settings::SECTIONS
        .iter()
        .filter(|it| matches!(it.name, "Models" | "Azure" | "Codex" | "Context"));
    let names = sections
        .flat_map(|it| it.variables)
        .map(|it| it.name)
        .filter(|name| *name != OPENGENI_OPENAI_API_KEY);
    names.filter_map(|name| Some((name, service.environment.supplier(name)?))).collect()
}

fn load(source: &Source, shared: &[Source], inputs: &Inputs) -> anyhow::Result<Loaded> {
    let mut findings = Findings::default();
    let inputs = Inputs { files_before_manifest: shared.len(), ..inputs.clone() };
    let environments = if source.is_manifest() {
        sources::combine(shared, Some(source), &inputs, &mut findings)?
    } else {
        sources::combine(
            &[shared, std::slice::from_ref(source)].concat(),
            None,
            &inputs,
            &mut findings,
        )?
    };
    Loaded::of(environments, findings)
}

impl<'a> Diff<'a> {
    fn compare_settings(&mut self, old: &'a Service, new: &'a Service) {
        let settings = Variable::all()
            .filter_map(|variable| Some((variable.name, change(variable, old, new)?)));
        let keys = [old, new].into_iter().flat_map(|service| {
            let (catalog, passed) =
                (service.config.catalog(), service.config.settings().passed_to_sandboxes());
            service
                .environment
                .env
                .names()
                .filter(|name| catalog.reads_key_from(name) || passed.get(name).is_some())
        });
        let keys =
            keys.filter(|name| old.environment.env.get(name) != new.environment.env.get(name));
        for (variable, how) in settings.chain(keys.map(|name| (name, CHANGED))) {
            self.changes.entry(variable).or_insert(Change { variable, how });
        }
    }

    fn compare_models(&mut self, old: &'a Service, new: &'a Service) {
        let (old, new) = (old.config.catalog().for_turns(), new.config.catalog().for_turns());
        let is_new = |id: &&Id| old.get(id).is_none_or(|model| model.id() != *id);
        self.added
            .extend(new.models().iter().map(opengeni_config::catalog::Model::id).filter(is_new));
        for (model, breakage) in breakages(old, new) {
            let (fields, lost_aliases) = match breakage {
                Breakage::Removed => (vec![REMOVED], Vec::new()),
                Breakage::Changed { fields, lost_aliases } => {
                    let aliases = (!lost_aliases.is_empty()).then_some(ALIASES);
                    (
                        fields.iter().map(|field| field.as_str()).chain(aliases).collect(),
                        lost_aliases,
                    )
                }
            };
            self.breaking.entry(model.id()).or_insert(Breaking {
                model: model.id(),
                fields,
                lost_aliases,
            });
        }
    }

    fn print(&self, out: &mut Output) {
        out.heading(if self.changes.is_empty() {
            "No setting changed."
        } else {
            "Changed settings"
        });
        for Change { variable, how } in self.changes.values() {
            let how = match how {
                How::Visibly { old, new } => format!("{} -> {}", as_text(old), as_text(new)),
                How::Unseen { change } => (*change).to_owned(),
            };
            say!(out, "  {}: {}", escape(variable), escape(&how));
        }
        if !self.added.is_empty() {
            say!(out);
            out.heading("New models");
            self.added.iter().for_each(|model| say!(out, "  {}", escape(model)));
        }
        say!(out);
        if !self.breaking.is_empty() {
            out.heading(&format!(
                "Accepted turns would fail for {}",
                count(self.breaking.len(), "model")
            ));
            for Breaking { model, fields, lost_aliases } in self.breaking.values() {
                let aliases = if lost_aliases.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", list(lost_aliases))
                };
                say!(out, "  {}: {}{}", escape(model), list(fields), escape(&aliases));
            }
        }
        if !self.unknown.is_empty() {
            out.heading("Accepted turns also depend on values that are not in the manifests");
            self.unknown.iter().for_each(|variable| say!(out, "  {variable}"));
        } else if self.ok {
            out.heading("Every accepted turn still verifies.");
        }
        if !self.diagnostics.is_empty() {
            self.diagnostics.iter().for_each(|finding| finding.print(out));
            out.heading("The new configuration does not load.");
        }
    }
}

const REMOVED: &str = "removed";
const ALIASES: &str = "aliases";
const CHANGED: How = How::Unseen { change: "changed" };

fn change(variable: &Variable, old: &Service, new: &Service) -> Option<How> {
    let [before, after] = [old, new].map(|service| Shown::new(service, variable).value);
    let is_same = before == after
        && old.environment.supplier(variable.name) == new.environment.supplier(variable.name)
        && match variable.kind {
            // Spacing and the order of keys are no change.
            Kind::Json => document(variable, old) == document(variable, new),
            _ => setting(variable, old) == setting(variable, new),
        };
    let is_printable = before != after && !variable.is_secret && variable.kind != Kind::Json;
    let how = if is_printable { How::Visibly { old: before, new: after } } else { CHANGED };
    (!is_same).then_some(how)
}

fn setting<'a>(variable: &Variable, service: &'a Service) -> Option<Setting<'a>> {
    service.config.settings().get(variable.name)
}

fn document<'a>(variable: &Variable, service: &'a Service) -> Result<Value, &'a str> {
    let text = variable.find(&service.environment.env).map_or(variable.default, |(_, text)| text);
    serde_json::from_str(text).map_err(|_| text)
}

fn values<K, V: Serialize, S: serde::Serializer>(
    map: &Map<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}
