//! The command, run as an operator runs it.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

mod cases;
mod commands;
mod cost;
mod diff;
mod env_files;
mod guide;
mod manifests;
mod models;
mod pipelines;
mod policy;
mod prices;
mod secrets;
#[cfg(feature = "temporal")]
mod temporal;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A folder with a copy of `inputs/`, in which commands run with an empty environment.
struct Desk(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

fn command_in(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opengeni-config"));
    command.args(words.split_whitespace()).env_clear().current_dir(folder).stdin(Stdio::null());
    command
}

impl Desk {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn new() -> Self {
        let desk = Self::empty();
        for entry in fs::read_dir("tests/cli/inputs").unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), desk.0.path().join(entry.file_name())).unwrap();
        }
        desk
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, words: &str) -> Command {
        command_in(self.0.path(), words)
    }

    /// `words` may end in `< FILE`.
    fn run(&self, words: &str) -> Run {
        match words.split_once(" < ") {
            Some((words, input)) => Run::of(
                self.command(words).stdin(fs::File::open(self.0.path().join(input)).unwrap()),
            ),
            None => Run::of(&mut self.command(words)),
        }
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("--format json {words}")).stdout).unwrap()
    }

    /// Each finding of `check` as `code location`.
    fn findings(&self, inputs: &str) -> Vec<String> {
        let brief = |it: &Value| {
            format!("{} {}", it["code"].as_str().unwrap(), it["location"].as_str().unwrap_or("-"))
        };
        self.json(&format!("check {inputs}"))["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(brief)
            .collect()
    }

    /// What a terminal would show for each command in turn.
    fn transcript(&self, commands: &[&str]) -> String {
        let entry = |words: &&str| {
            let Run { status, stdout, stderr } = self.run(words);
            format!("$ opengeni-config {words}\n{stderr}{stdout}[exit {status}]\n")
        };
        commands.iter().map(entry).collect::<Vec<_>>().join("\n")
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}
