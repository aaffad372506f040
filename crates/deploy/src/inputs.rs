//! What a deployment is read from.

use opengeni_config::Release;

use crate::env_file::{EnvFile, EnvSyntax};
use crate::environment::Environment;
use crate::error::InputError;
use crate::findings::{Allowance, Findings};
use crate::manifest;
use crate::source::Source;

/// A file, and how to read it.
#[derive(Clone, Debug)]
pub enum Input {
    /// Lines of `NAME=value`. Beside a manifest, it stands in for a Secret that is not in it.
    EnvFile(Source),
    /// Rendered Kubernetes objects, as YAML or JSON. Several are read as one.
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
    /// How env files are read. The default is literal beside a manifest, and otherwise shell.
    pub env_syntax: Option<EnvSyntax>,
    /// The one workload to load, in place of those that run the API or a worker.
    pub workload: Option<String>,
    /// The release to load under, whatever the files say.
    pub release: Option<Release>,
    /// The findings to leave out.
    pub allowed: Vec<Allowance>,
}

impl Inputs {
    /// These files, read in the usual way.
    pub fn of(files: impl IntoIterator<Item = Input>) -> Self {
        Self { files: files.into_iter().collect(), ..Self::default() }
    }

    /// One environment, or one for each workload of the manifests. There is at least one.
    pub(crate) fn environments(
        &self,
        findings: &mut Findings,
    ) -> Result<Vec<Environment>, InputError> {
        let (mut env_files, mut manifests, mut files_before) = (Vec::new(), Vec::new(), 0);
        for input in &self.files {
            match input {
                Input::Manifest(source) => manifests.push(source),
                Input::EnvFile(source) if source.is_manifest() => {
                    return Err(InputError::NotAnEnvFile(source.name().to_owned()));
                }
                Input::EnvFile(source) => {
                    files_before += usize::from(manifests.is_empty());
                    env_files.push(source);
                }
            }
        }
        let usual = if manifests.is_empty() { EnvSyntax::Shell } else { EnvSyntax::Literal };
        let syntax = self.env_syntax.unwrap_or(usual);
        let files = EnvFile::read_all(env_files.into_iter(), syntax, findings)?;

        let workload = self.workload.as_deref();
        if !manifests.is_empty() {
            return manifest::resolve(&manifests, &files, files_before, workload, findings);
        }
        if workload.is_some() {
            return Err(InputError::NoManifest);
        }
        let mut environment = Environment::default();
        for file in files {
            for (name, value, origin) in file.entries(None) {
                environment.set(name.clone(), value, origin, findings);
            }
            environment.referenced.extend(file.referenced);
        }
        Ok(vec![environment])
    }
}
