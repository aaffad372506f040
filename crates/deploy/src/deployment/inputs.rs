//! What a deployment is read from.

use opengeni_config::{Diagnostic, Release};

use crate::codes::NOTHING_CHECKED;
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
    /// Whether manifests with no workload of OpenGeni's load as the defaults, with the error
    /// `nothing-checked`. Otherwise they are [`InputError::NoSuchWorkload`].
    pub may_lack_workloads: bool,
}

impl Inputs {
    /// These files, read in the usual way.
    pub fn of(files: impl IntoIterator<Item = Input>) -> Self {
        Self { files: files.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn env_files(&self, findings: &mut Findings) -> Result<Vec<EnvFile>, InputError> {
        let (mut sources, mut usual) = (Vec::new(), EnvSyntax::Shell);
        for input in &self.files {
            match input {
                Input::Manifest(_) => usual = EnvSyntax::Literal,
                Input::EnvFile(source) if source.is_manifest() => {
                    return Err(InputError::NotAnEnvFile(source.name().to_owned()));
                }
                Input::EnvFile(source) => sources.push(source),
            }
        }
        EnvFile::read_all(&sources, self.env_syntax.unwrap_or(usual), findings)
    }

    /// One for each workload of the manifests, or else one.
    pub(super) fn environments(
        &self,
        env_files: &[EnvFile],
        findings: &mut Findings,
    ) -> Result<Vec<Environment>, InputError> {
        let mut manifests = Vec::new();
        for input in &self.files {
            if let Input::Manifest(source) = input {
                manifests.push(source);
            }
        }
        let mut environment = Environment::default();
        if let Some(first) = manifests.first() {
            match manifest::resolve(&manifests, env_files, self.workload.as_deref(), findings) {
                Err(lack @ InputError::NoSuchWorkload { wanted: None, .. })
                    if self.may_lack_workloads =>
                {
                    let error = Diagnostic::new(&NOTHING_CHECKED, [], lack.to_string());
                    findings.add_at(error, first.place(1), None);
                    return Ok(vec![environment]);
                }
                resolved => return resolved,
            }
        }
        if self.workload.is_some() {
            return Err(InputError::NoManifest);
        }
        for file in env_files {
            for (name, assignment) in &file.variables {
                environment.set(name, assignment.clone(), findings);
            }
            environment.referenced.extend(file.referenced.iter().cloned());
        }
        Ok(vec![environment])
    }
}
