//! What a deployment is read from.

use opengeni_config::Release;

use crate::env_file::EnvFile;
use crate::environment::Environment;
use crate::error::InputError;
use crate::findings::{Allowance, Findings};
use crate::manifest;
use crate::source::{EnvSyntax, Source};

/// A file, and how to read it.
#[derive(Clone, Debug)]
pub enum Input {
    /// Lines of `NAME=value`. Beside manifests, it is the content of a Secret that they lack.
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
    /// In order: where two env files set one variable, the later one wins.
    pub files: Vec<Input>,
    /// How env files are read. The default is literal beside a manifest, and otherwise shell.
    pub env_syntax: Option<EnvSyntax>,
    /// The one workload to load, in place of all that load OpenGeni's settings.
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

    pub(super) fn read(&self, findings: &mut Findings) -> Result<Read, InputError> {
        let (mut env_files, mut manifests) = (Vec::new(), Vec::new());
        for input in &self.files {
            match input {
                Input::Manifest(source) => manifests.push(source),
                Input::EnvFile(source) if source.is_manifest() => {
                    return Err(InputError::NotAnEnvFile(source.name().to_owned()));
                }
                Input::EnvFile(source) => env_files.push(source),
            }
        }
        let usual = if manifests.is_empty() { EnvSyntax::Shell } else { EnvSyntax::Literal };
        let env_files = EnvFile::read_all(&env_files, self.env_syntax.unwrap_or(usual), findings)?;

        let workload = self.workload.as_deref();
        if !manifests.is_empty() {
            let environments = manifest::resolve(&manifests, &env_files, workload, findings)?;
            return Ok(Read { env_files, environments });
        }
        if workload.is_some() {
            return Err(InputError::NoManifest);
        }
        let mut environment = Environment::default();
        for file in &env_files {
            for (name, value, origin) in file.entries() {
                environment.set(name, value, origin, findings);
            }
            environment.referenced.extend(file.referenced.iter().cloned());
        }
        Ok(Read { env_files, environments: vec![environment] })
    }
}

pub(super) struct Read {
    pub(super) env_files: Vec<EnvFile>,
    /// One for each workload of the manifests, or else one. It is never empty.
    pub(super) environments: Vec<Environment>,
}
