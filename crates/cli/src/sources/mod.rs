//! Turns the inputs on the command line into environments.

mod environment;
mod manifest;
mod resolver;
mod workload;
mod yaml;

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::ensure;
use opengeni_config::Env;
use opengeni_config::input::dotenv::{EnvFile, EnvFiles};
use opengeni_config::settings::Variable;

pub(crate) use self::environment::Environment;
use self::manifest::Manifest;
use crate::args::Inputs;
use crate::files;
use crate::findings::Findings;

/// A file's text, and what it is called in messages.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) name: Rc<str>,
    pub(crate) text: Rc<str>,
}

impl Source {
    /// Goes by the content, since `<(helm template …)` has no name to go by.
    pub(crate) fn is_manifest(&self) -> bool {
        let mut lines =
            self.text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
        lines.next().is_some_and(|first| {
            first.starts_with(['-', '{'])
                || first.split('=').next().is_some_and(|key| key.contains(':'))
        }) && self.text.contains("kind")
    }

    pub(crate) fn read_all(paths: &[PathBuf]) -> anyhow::Result<Vec<Self>> {
        paths.iter().map(|path| Self::read(path)).collect()
    }

    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        Ok(Self { name: files::name(path).into(), text: files::read(path)?.into() })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    file: Rc<str>,
    line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl serde::Serialize for Place {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An env file, parsed.
struct Layer {
    name: Rc<str>,
    file: EnvFile,
}

/// One environment, or one for each workload of a manifest that runs the API or a worker.
pub(crate) fn read(inputs: &Inputs, findings: &mut Findings) -> anyhow::Result<Vec<Environment>> {
    let env_files = Source::read_all(&inputs.env_files)?;
    let manifest = inputs.manifest.as_deref().map(Source::read).transpose()?;
    if env_files.is_empty() && manifest.is_none() && inputs.workload.is_none() {
        return Ok(vec![Environment::of(Env::from_process())]);
    }
    combine(&env_files, manifest.as_ref(), inputs, findings)
}

pub(crate) fn combine(
    env_files: &[Source],
    manifest: Option<&Source>,
    inputs: &Inputs,
    findings: &mut Findings,
) -> anyhow::Result<Vec<Environment>> {
    let mut reader = EnvFiles::new(is_secret_name);
    let mut layers = Vec::new();
    for source @ Source { name, text } in env_files {
        ensure!(!source.is_manifest(), "{name} looks like a manifest; read it with --manifest");
        let mut file = reader.read(text);
        for (line, diagnostic) in file.findings.drain(..) {
            findings.add(
                diagnostic,
                vec![(Place { file: Rc::clone(name), line }, String::new())],
                None,
            );
        }
        findings.omitted += file.omitted;
        layers.push(Layer { name: Rc::clone(name), file });
    }

    let Some(manifest) = manifest else {
        ensure!(inputs.workload.is_none(), "--workload needs a manifest");
        let mut environment = Environment::default();
        environment.add_layers(&layers, findings);
        return Ok(vec![environment]);
    };
    workload::resolve_all(&Manifest::parse(manifest)?, &layers, inputs, findings)
}

/// Whether a variable, one of OpenGeni's or not, is likely to hold a secret.
fn is_secret_name(name: &str) -> bool {
    let words = ["KEY", "PASS", "SECRET", "TOKEN"];
    Variable::named(name).map_or_else(
        || words.iter().any(|word| name.to_uppercase().contains(word)),
        |it| it.is_secret,
    )
}
