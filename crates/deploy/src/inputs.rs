//! What a deployment is read from.

use crate::env_file::EnvFiles;
use crate::environment::{Environment, Layer, is_secret_name};
use crate::error::InputError;
use crate::findings::{Allowance, Findings};
use crate::manifest;
use crate::source::Source;

/// A file, and how to read it.
#[derive(Clone, Debug)]
pub enum Input {
    /// Lines of `NAME=value`. Beside a manifest, it stands in for a Secret that is not in it.
    EnvFile(Source),
    /// Rendered Kubernetes objects, as YAML or JSON.
    Manifest(Source),
}

impl From<Source> for Input {
    /// Goes by the [content](Source::is_manifest).
    fn from(source: Source) -> Self {
        if source.is_manifest() { Self::Manifest(source) } else { Self::EnvFile(source) }
    }
}

/// The files of a deployment, and the choices about how to read them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Inputs {
    /// In order: where two set one variable, the later one wins.
    pub files: Vec<Input>,
    /// The one workload to load, in place of those that run the API or a worker.
    pub workload: Option<String>,
    /// The findings to leave out.
    pub allowed: Vec<Allowance>,
}

impl Inputs {
    /// These files, read in the usual way.
    pub fn of(files: impl IntoIterator<Item = Input>) -> Self {
        Self { files: files.into_iter().collect(), ..Self::default() }
    }

    /// One environment, or one for each workload of the manifest. There is at least one.
    pub(crate) fn environments(
        &self,
        findings: &mut Findings,
    ) -> Result<Vec<Environment>, InputError> {
        let mut reader = EnvFiles::new(is_secret_name);
        let (mut layers, mut manifest) = (Vec::new(), None);
        for input in &self.files {
            match input {
                Input::Manifest(source) => manifest = Some((source, layers.len())),
                Input::EnvFile(source) if source.is_manifest() => {
                    return Err(InputError::NotAnEnvFile(source.name().to_owned()));
                }
                Input::EnvFile(source) => {
                    let mut file = reader.read(&source.text);
                    for (line, diagnostic) in file.findings.drain(..) {
                        findings.add(diagnostic, vec![(source.place(line), String::new())], None);
                    }
                    findings.omit(file.omitted);
                    layers.push(Layer { source: source.clone(), file });
                }
            }
        }

        let workload = self.workload.as_deref();
        match manifest {
            Some((source, before)) => {
                manifest::resolve(source, &layers, before, workload, findings)
            }
            None if workload.is_some() => Err(InputError::NoManifest),
            None => {
                let mut environment = Environment::default();
                environment.add_layers(&layers, findings);
                Ok(vec![environment])
            }
        }
    }
}
