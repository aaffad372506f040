//! Runs this project's scripts under Bun, against a copy of `@opengeni/config` that is already installed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use opengeni_config::Release;
use opengeni_config::input::Keyword;
use serde::Deserialize;
use tempfile::TempDir;

use crate::case::{self, Case};

/// The operations that `worker.ts` and `stream.ts` define.
const WORKER_OPS: [&str; 6] =
    ["charge", "compactionThreshold", "clientModels", "mcpServerUrls", "stream", "turn"];

pub(crate) struct Reference {
    bun: PathBuf,
    /// Inside the given folder, so that imports resolve as they do there.
    scripts: TempDir,
    pub(crate) package: Package,
    /// The release of ours that is nearest to it.
    pub(crate) nearest: Release,
}

/// What `describe.ts` prints.
#[derive(Default, Deserialize)]
pub(crate) struct Package {
    pub(crate) version: String,
    folder: PathBuf,
    pub(crate) exports: BTreeSet<String>,
    pub(crate) variables: BTreeSet<String>,
}

impl Reference {
    /// Any release of the package.
    pub(crate) fn any(dir: &Path) -> anyhow::Result<Self> {
        let dir = dir.canonicalize().with_context(|| format!("cannot find {}", dir.display()))?;
        let scripts = tempfile::Builder::new().prefix("xtask-").tempdir_in(&dir)?;
        for entry in crate::root().join("xtask/scripts").read_dir()? {
            let entry = entry?;
            fs::copy(entry.path(), scripts.path().join(entry.file_name()))?;
        }
        let beside = dir.join("node_modules/.bin/bun");
        let bun = if beside.exists() { beside } else { "bun".into() };

        let mut reference =
            Self { bun, scripts, package: Package::default(), nearest: Release::default() };
        reference.package = serde_json::from_str(&reference.run("describe.ts", "")?)?;
        reference.nearest = nearest(&reference.package.version);
        let table = crate::fixtures(reference.nearest).join("settings.json");
        fs::copy(table, reference.scripts.path().join("settings.json"))?;
        Ok(reference)
    }

    /// A release that these crates follow.
    pub(crate) fn followed(dir: &Path) -> anyhow::Result<Self> {
        let reference = Self::any(dir)?;
        let version = &reference.package.version;
        ensure!(
            version == reference.nearest.as_str(),
            "that is release {version}, which these crates do not follow; `cargo xtask drift` compares with it"
        );
        Ok(reference)
    }

    /// OpenGeni's source tree: the one that is named, or else the one that the package is in.
    fn source(&self) -> Option<PathBuf> {
        let around =
            || Some(self.package.folder.join("../..")).filter(|it| it.join("apps/worker").is_dir());
        std::env::var_os("OPENGENI_SOURCE")
            .and_then(|it| std::path::absolute(it).ok())
            .or_else(around)
    }

    /// Whether it can answer every call of `case`.
    pub(crate) fn can_answer(&self, case: &Case) -> bool {
        case.calls.iter().flatten().all(|call| !WORKER_OPS.contains(&call.op.as_str()))
            || self.source().is_some()
    }

    pub(crate) fn bun(&self) -> Command {
        let mut command = Command::new(&self.bun);
        command.arg("--no-install").current_dir(self.scripts.path());
        command.envs(self.source().map(|source| ("OPENGENI_SOURCE", source)));
        command
    }

    pub(crate) fn run(&self, script: &str, input: &str) -> anyhow::Result<String> {
        // Through files, so that neither side waits on a full pipe.
        let [from, to] = ["input", "output"].map(|name| self.scripts.path().join(name));
        fs::write(&from, input)?;
        crate::output(self.bun().arg(script).stdin(File::open(from)?).stdout(File::create(&to)?))?;
        Ok(fs::read_to_string(to)?)
    }

    /// `lines`, which spell out `cases`, with the reference's answers.
    fn record(&self, cases: &[Case], lines: &str) -> anyhow::Result<String> {
        ensure!(
            cases.iter().all(|case| self.can_answer(case)),
            "the worker's cases need OpenGeni's source tree; name it in OPENGENI_SOURCE"
        );
        let answers = self.run("record.ts", lines)?;
        ensure!(
            answers.lines().count() == cases.len(),
            "the reference answered only some of the cases"
        );
        Ok(answers)
    }

    /// The same cases, with the reference's answers.
    pub(crate) fn answer(&self, cases: &[Case]) -> anyhow::Result<Vec<Case>> {
        let lines = cases.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        let answers = self.record(cases, &lines.join("\n"))?;
        Ok(answers.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    /// A file of cases with the reference's answers, and the names of those whose answers moved.
    /// It is sent as written, because what a refusal blames can depend on the order of `env`.
    pub(crate) fn record_file(&self, path: &Path) -> anyhow::Result<(String, Vec<String>)> {
        let (cases, before) = (case::read(path)?, fs::read_to_string(path)?);
        let after = self.record(&cases, &before)?;
        let lines = before.lines().zip(after.lines()).zip(cases);
        let moved = lines.filter(|((old, new), _)| old != new).map(|(_, case)| case.name).collect();
        Ok((after, moved))
    }

    pub(crate) fn record_fixtures(&self) -> anyhow::Result<()> {
        for path in case::files(&crate::cases(self.nearest))? {
            let (recorded, moved) = self.record_file(&path)?;
            println!("{}: {} changed", path.file_name().unwrap_or_default().display(), moved.len());
            fs::write(path, recorded)?;
        }
        Ok(())
    }
}

fn nearest(version: &str) -> Release {
    let place = |version: &str| {
        let parts = version.split(['.', '-']).take(3).map(|part| part.parse().unwrap_or(0_u64));
        parts.fold(0_u64, |place, part| place.saturating_mul(1_000).saturating_add(part))
    };
    let distance = |release: &Release| place(release.as_str()).abs_diff(place(version));
    Release::ALL.iter().copied().min_by_key(distance).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_release_goes_by_version() {
        assert_eq!(
            ["0.5.1", "0.7.22", "0.16.4", "1.0.0"].map(|it| nearest(it).as_str()),
            ["0.6.9", "0.6.9", "0.18.0", "0.18.0"]
        );
    }
}
