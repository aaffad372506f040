//! The options that every command takes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, FromArgMatches};
use opengeni_config::input::Keyword;
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::{Diagnostic, Release};
use opengeni_deploy::codes::NOTHING_CHECKED;
use opengeni_deploy::{Allowance, EnvSyntax, Input, Inputs};

use crate::codes;
use crate::files;
use crate::output::Format;

const INPUTS: &str = "Inputs (the process environment, unless a file is named)";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// How to report: text or json; `check` also has github, and `cost` has csv [default: text]
    #[arg(long, value_enum, hide_possible_values = true, display_order = 100)]
    format: Option<Format>,
    /// Silence a warning, a note, `nothing-checked` or `unseen-models`, or only one about that variable
    #[arg(long, value_name = "CODE[:VARIABLE]", value_parser = allowance, display_order = 101)]
    allow: Vec<Allowance>,
    /// Read a .env file; a later one wins. With a manifest, it stands in for a Secret that is not in it
    #[arg(long, value_name = "FILE", help_heading = INPUTS)]
    env_file: Vec<PathBuf>,
    /// Read env files as bash and Bun do, or as kubectl and docker do [default: literal beside a manifest, otherwise shell]
    #[arg(long, value_name = "SYNTAX", value_parser = keyword::<EnvSyntax>(), help_heading = INPUTS)]
    env_syntax: Option<EnvSyntax>,
    /// Read rendered Kubernetes manifests from a file, a folder, or standard input for `-`
    #[arg(long, value_name = "PATH", help_heading = INPUTS)]
    manifest: Vec<PathBuf>,
    /// Use only this workload of the manifests
    #[arg(long, value_name = "NAME", help_heading = INPUTS)]
    workload: Option<String>,
    /// The release of OpenGeni's config package [default: as the environment or the chart says]
    #[arg(long, value_parser = keyword::<Release>(), help_heading = INPUTS)]
    release: Option<Release>,
}

// A command that flattens this takes its inputs as arguments too.
#[derive(clap::Args)]
pub(crate) struct FileArguments {
    /// Env files, manifests or folders of manifests, which together are one deployment
    #[arg(id = Self::ID, value_name = "FILE")]
    _paths: Vec<PathBuf>,
}

impl FileArguments {
    const ID: &str = "inputs";
}

/// How a path was named.
#[derive(Clone, Copy)]
enum Kind {
    EnvFile,
    Manifest,
    Either,
}

/// The [`Flags`] from before and after the command, together.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) format: Format,
    /// In the order of the command line.
    paths: Vec<(Kind, PathBuf)>,
    /// All of the inputs but their files.
    choices: Inputs,
}

impl Options {
    pub(crate) fn gather<'a>(
        levels: impl Iterator<Item = &'a ArgMatches>,
    ) -> Result<Self, clap::Error> {
        let mut options = Self::default();
        for level in levels {
            let flags = Flags::from_arg_matches(level)?;
            let mut paths = BTreeMap::new();
            for (id, kind) in [
                ("env_file", Kind::EnvFile),
                ("manifest", Kind::Manifest),
                (FileArguments::ID, Kind::Either),
            ] {
                if let Ok(Some(values)) = level.try_get_many::<PathBuf>(id) {
                    let positions = level.indices_of(id).into_iter().flatten();
                    paths.extend(positions.zip(values.map(|path| (kind, path.clone()))));
                }
            }
            options.paths.extend(paths.into_values());

            let choices = &mut options.choices;
            options.format = flags.format.unwrap_or(options.format);
            choices.allowed.extend(flags.allow);
            choices.env_syntax = flags.env_syntax.or(choices.env_syntax);
            choices.release = flags.release.or(choices.release);
            choices.workload = flags.workload.or(choices.workload.take());
        }
        Ok(options)
    }

    /// Whether the inputs are files, rather than the process environment.
    pub(crate) fn names_files(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Reads the files that the options name.
    pub(crate) fn inputs(&self) -> anyhow::Result<Inputs> {
        let mut inputs = self.choices.clone();
        for (kind, path) in &self.paths {
            match kind {
                Kind::EnvFile => inputs.files.push(Input::EnvFile(files::source(path)?)),
                Kind::Manifest => inputs.files.extend(files::manifests(path)?),
                Kind::Either => inputs.files.extend(files::inputs(path)?),
            }
        }
        Ok(inputs)
    }

    /// Whether `--allow` silences `diagnostic`. A deployment's findings have been through this.
    pub(crate) fn allows(&self, diagnostic: &Diagnostic) -> bool {
        self.choices.allowed.iter().any(|allowance| allowance.covers(diagnostic))
    }

    /// The finding for a command that had nothing to check, unless `--allow` silences it.
    pub(crate) fn nothing_checked(&self, reason: impl Into<String>) -> Option<Diagnostic> {
        Some(Diagnostic::new(&NOTHING_CHECKED, [], reason.into())).filter(|it| !self.allows(it))
    }
}

/// Parses a keyword, and lists the choices in the help and in its error.
pub(crate) fn keyword<K: Keyword + Send + Sync>() -> impl TypedValueParser<Value = K> {
    PossibleValuesParser::new(K::WORDS).try_map(|word| K::from_word(&word))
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
    if !Allowance::is_possible_for(code) {
        return Err(format!("{name} is an error, and an error cannot be allowed"));
    }
    if variable == Some("") {
        return Err("a variable's name must follow the colon".to_owned());
    }
    Ok(Allowance { code, variable: variable.map(str::to_owned) })
}
