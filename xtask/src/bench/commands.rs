use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::workload::{Workload, price_source};
use super::{duration, print_table, ratio, time};
use crate::reference::Reference;
use crate::{cargo, output};

const EXTRA_MODELS: [usize; 3] = [0, 1_000, 10_000];
const COMMANDS: [(&str, &str); 14] = [
    ("`check --env-file`", "check --env-file env"),
    ("`check --manifest`", "check --manifest manifest"),
    ("`show`", "show --env-file env"),
    ("`models`", "models --env-file env"),
    ("`cost`", "cost gpt-5.6-sol --input 1000 --env-file env"),
    ("`cost --usage`, a million rows", "cost --usage usage --env-file env"),
    ("`policy resolve`", "policy resolve --env-file env"),
    ("`policy verify`, 100,000 rows", "policy verify policies --env-file env"),
    ("`diff`", "diff env env"),
    ("`prices import`", "prices import source --provider vendor0"),
    ("`prices audit`", "prices audit source --env-file env"),
    ("`explain`", "explain api_port"),
    ("`schema`", "schema"),
    ("`template`", "template"),
];

pub(super) fn run(reference: Option<&Reference>) -> anyhow::Result<()> {
    let (program, dir) = (build()?, tempfile::tempdir()?);
    let command = |words: &str| {
        let mut command = Command::new(&program);
        command.args(words.split(' ')).env_clear().current_dir(dir.path());
        command
    };

    let mut rows = COMMANDS.map(|(label, _)| (label, Vec::new()));
    for extra in EXTRA_MODELS {
        write_inputs(extra, dir.path())?;
        fs::write(
            dir.path().join("policies"),
            output(&mut command("policy resolve --env-file env"))?.repeat(100_000),
        )?;
        for ((_, words), (_, cells)) in COMMANDS.iter().zip(&mut rows) {
            cells.push(Run::of(&mut command(words))?.to_string());
        }
    }
    print_table(
        "Whole process, peak memory",
        &EXTRA_MODELS.map(|extra| format!("{} models", extra + 3)),
        rows,
    );

    if let Some(reference) = reference {
        let ours = Run::of(&mut command("check"))?;
        let theirs = Run::of(
            reference.bun().args(["--eval", "(await import('@opengeni/config')).getSettings()"]),
        )?;
        let cells = vec![ours.to_string(), theirs.to_string(), ratio(theirs.nanos / ours.nanos)];
        print_table(
            "",
            &["Ours", "The reference", "Ratio"].map(str::to_owned),
            [("Start and check", cells)],
        );
    }
    Ok(())
}

fn build() -> anyhow::Result<PathBuf> {
    let messages = output(&mut cargo(
        "build --release --package opengeni-cli --message-format json-render-diagnostics",
    ))?;
    let executable =
        |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().find_map(executable).context("cargo built no program")
}

fn write_inputs(extra: usize, dir: &Path) -> std::io::Result<()> {
    let workload = Workload::new(extra);
    let row = |number: u32| {
        let usage = json!({ "input_tokens": number * 311, "input_tokens_details": { "cached_tokens": number * 97 }, "output_tokens": number });
        format!("{}\n", json!({ "model": workload.model, "usage": usage }))
    };
    fs::write(dir.join("usage"), (0..1_000).map(row).collect::<String>().repeat(1_000))?;
    fs::write(dir.join("env"), workload.env_file())?;
    fs::write(dir.join("manifest"), workload.manifest())?;
    fs::write(dir.join("source"), price_source(extra + 3).to_string())
}

struct Run {
    nanos: f64,
    peak_kib: Option<f64>,
}

impl Run {
    fn of(command: &mut Command) -> anyhow::Result<Self> {
        command.stdout(Stdio::null()).stderr(Stdio::null());
        // `prices audit` finds differences, and exits 1.
        ensure!(matches!(command.status()?.code(), Some(0 | 1)), "{command:?} failed");
        Ok(Self { nanos: time(|| command.status()), peak_kib: peak_kib(command) })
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
