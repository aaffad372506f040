//! Runs this project's scripts under Bun, against a copy of `@opengeni/config` that is already installed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use tempfile::TempDir;

use crate::case::{self, Case};

pub(crate) struct Reference {
    bun: PathBuf,
    /// Inside the given folder, so that imports resolve as they do there.
    scripts: TempDir,
}

impl Reference {
    pub(crate) fn new(dir: &Path) -> anyhow::Result<Self> {
        let dir = dir.canonicalize().with_context(|| format!("cannot find {}", dir.display()))?;
        let scripts = tempfile::Builder::new().prefix("xtask-").tempdir_in(&dir)?;
        for file in
            ["xtask/reference.ts", "xtask/bench.ts", "fixtures/settings.json"].map(Path::new)
        {
            fs::copy(
                crate::root().join(file),
                scripts.path().join(file.file_name().unwrap_or_default()),
            )?;
        }
        let beside = dir.join("node_modules/.bin/bun");
        Ok(Self { bun: if beside.exists() { beside } else { "bun".into() }, scripts })
    }

    pub(crate) fn bun(&self) -> Command {
        let mut command = Command::new(&self.bun);
        command.arg("--no-install").current_dir(self.scripts.path());
        command
    }

    pub(crate) fn run(&self, script: &str, input: &str) -> anyhow::Result<String> {
        // Through files, so that neither side waits on a full pipe.
        let [from, to] = ["input", "output"].map(|name| self.scripts.path().join(name));
        fs::write(&from, input)?;
        crate::output(self.bun().arg(script).stdin(File::open(from)?).stdout(File::create(&to)?))?;
        Ok(fs::read_to_string(to)?)
    }

    /// The same cases, with the reference's answers.
    pub(crate) fn answer(&self, cases: &[Case]) -> anyhow::Result<Vec<Case>> {
        let lines = cases.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        let answers = self.run("reference.ts", &lines.join("\n"))?;
        let answers = answers.lines().map(serde_json::from_str).collect::<Result<Vec<_>, _>>()?;
        ensure!(answers.len() == cases.len(), "the reference answered only some of the cases");
        Ok(answers)
    }

    pub(crate) fn record_fixtures(&self) -> anyhow::Result<()> {
        for path in case::files(&crate::fixtures())? {
            let before = fs::read_to_string(&path)?;
            let after = self.run("reference.ts", &before)?;
            ensure!(
                after.lines().count() == case::read(&path)?.len(),
                "the reference answered only some of the cases"
            );
            let changed = before.lines().zip(after.lines()).filter(|(old, new)| old != new).count();
            println!("{}: {changed} changed", path.file_name().unwrap_or_default().display());
            fs::write(path, after)?;
        }
        Ok(())
    }
}
