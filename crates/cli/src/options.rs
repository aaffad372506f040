//! The options that every command takes.

use std::path::PathBuf;

use clap::{ArgMatches, FromArgMatches};
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::{Diagnostic, Severity};
use opengeni_deploy::{Allowance, Finding, Input, Inputs};

use crate::codes::{self, NOTHING_CHECKED};
use crate::files;
use crate::output::Format;

const INPUTS: &str = "Inputs (the process environment, unless a file is named)";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// How to report [default: text]
    #[arg(long, value_enum, display_order = 100)]
    format: Option<Format>,
    /// Silence a warning, a note or `nothing-checked`, or only one about that variable
    #[arg(long, value_name = "CODE[:VARIABLE]", value_parser = allowance, display_order = 101)]
    allow: Vec<Allowance>,
    /// Read a .env file; a later one wins. With a manifest, it stands in for a Secret that is not in it
    #[arg(long, value_name = "FILE", help_heading = INPUTS)]
    env_file: Vec<PathBuf>,
    /// Read rendered Kubernetes manifests, or standard input for `-`
    #[arg(long, value_name = "FILE", help_heading = INPUTS)]
    manifest: Option<PathBuf>,
    /// Use only this workload of the manifest
    #[arg(long, value_name = "NAME", help_heading = INPUTS)]
    workload: Option<String>,
}

/// A file that an option names.
enum Named {
    EnvFile(PathBuf),
    Manifest(PathBuf),
}

/// The [`Flags`] from before and after the command, together.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) format: Format,
    /// In the order of the command line.
    files: Vec<Named>,
    /// All of the inputs but their files.
    choices: Inputs,
}

impl Options {
    pub(crate) fn gather<'a>(
        levels: impl Iterator<Item = &'a ArgMatches>,
    ) -> Result<Self, clap::Error> {
        let mut options = Self::default();
        for level in levels {
            let Flags { format, allow, env_file, manifest, workload } =
                Flags::from_arg_matches(level)?;
            let positions = |id| level.indices_of(id).into_iter().flatten();
            let mut files: Vec<_> = positions("env_file")
                .zip(env_file.into_iter().map(Named::EnvFile))
                .chain(positions("manifest").zip(manifest.map(Named::Manifest)))
                .collect();
            files.sort_by_key(|(position, _)| *position);
            options.files.extend(files.into_iter().map(|(_, file)| file));
            options.format = format.unwrap_or(options.format);
            options.choices.allowed.extend(allow);
            options.choices.workload = workload.or(options.choices.workload);
        }
        Ok(options)
    }

    /// Reads the files that the options name.
    pub(crate) fn inputs(&self) -> anyhow::Result<Inputs> {
        let mut inputs = self.choices.clone();
        for file in &self.files {
            inputs.files.push(match file {
                Named::EnvFile(path) => Input::EnvFile(files::source(path)?),
                Named::Manifest(path) => Input::Manifest(files::source(path)?),
            });
        }
        Ok(inputs)
    }

    /// Whether `--allow` silences `diagnostic`. A deployment's findings have been through this.
    pub(crate) fn allows(&self, diagnostic: &Diagnostic) -> bool {
        self.choices.allowed.iter().any(|allowance| allowance.covers(diagnostic))
    }

    /// The finding for a command that had nothing to check, unless `--allow` silences it.
    pub(crate) fn nothing_checked(&self, reason: impl Into<String>) -> Option<Finding> {
        let diagnostic = Diagnostic::new(&NOTHING_CHECKED, [], reason.into());
        (!self.allows(&diagnostic)).then(|| diagnostic.into())
    }
}

fn allowance(text: &str) -> Result<Allowance, String> {
    let (name, variable) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
    let Some(code) = codes::all().find(|code| code.name == name) else {
        let help = match near_miss(name, codes::all().map(|code| code.name)) {
            Some(meant) => format!("did you mean {meant}?"),
            None => "`opengeni-config explain` lists them".to_owned(),
        };
        return Err(format!("there is no code {}; {help}", quote(name)));
    };
    if code.severity == Severity::Error && code != &NOTHING_CHECKED {
        return Err(format!("{name} is an error, and an error cannot be allowed"));
    }
    if variable == Some("") {
        return Err("a variable's name must follow the colon".to_owned());
    }
    Ok(Allowance { code, variable: variable.map(str::to_owned) })
}
