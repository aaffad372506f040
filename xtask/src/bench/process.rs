//! Builds the command, and measures one run of it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde_json::Value;

use super::{duration, time};
use crate::{cargo, output};

/// A release build of the command, and a folder for its inputs.
pub(super) struct Program {
    path: PathBuf,
    dir: tempfile::TempDir,
}

impl Program {
    pub(super) fn build() -> anyhow::Result<Self> {
        let messages = output(&mut cargo(
            "build --release --package opengeni-cli --message-format json-render-diagnostics",
        ))?;
        let executable =
            |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
        let path = messages.lines().find_map(executable).context("cargo built no program")?;
        Ok(Self { path, dir: tempfile::tempdir()? })
    }

    pub(super) fn dir(&self) -> &Path {
        self.dir.path()
    }

    pub(super) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(&self.path);
        command.args(words.split(' ')).env_clear().current_dir(self.dir());
        command
    }
}

pub(super) struct Run {
    pub(super) status: i32,
    pub(super) nanos: f64,
    peak_kib: Option<f64>,
}

impl Run {
    /// A run that does its work. One that finds a fault exits 1.
    pub(super) fn of(command: &mut Command) -> anyhow::Result<Self> {
        let run = Self::even_if_refused(command)?;
        ensure!(run.status < 2, "{command:?} failed");
        Ok(run)
    }

    pub(super) fn even_if_refused(command: &mut Command) -> anyhow::Result<Self> {
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let status = command.status()?.code().filter(|status| *status <= 2);
        let status = status.with_context(|| format!("{command:?} crashed"))?;
        Ok(Self { status, nanos: time(|| command.status()), peak_kib: peak_kib(command) })
    }
}

/// Asks GNU time, where it is installed.
fn peak_kib(command: &Command) -> Option<f64> {
    let mut timed = Command::new("/usr/bin/time");
    timed.args(["--format", "%M"]).arg(command.get_program()).args(command.get_args());
    let report =
        timed.current_dir(command.get_current_dir()?).stdout(Stdio::null()).output().ok()?.stderr;
    String::from_utf8_lossy(&report).lines().last()?.parse().ok()
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&duration(self.nanos))?;
        self.peak_kib.map_or(Ok(()), |kib| write!(f, ", {:.0} MiB", kib / 1024.0))
    }
}
