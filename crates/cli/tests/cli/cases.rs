//! Runs the cases in `fixtures/operator/commands/`, whose README has the format.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::{Run, command_in};

const CASES: &str = "../../fixtures/operator/commands";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Case {
    command: String,
    exit: Vec<i32>,
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    hides: Vec<String>,
    json: Option<String>,
    at_most_lines: Option<usize>,
}

impl Case {
    /// What went otherwise than expected, with the output.
    fn failure(&self, folder: &Path) -> Option<String> {
        let words = self.command.strip_prefix("opengeni-config").unwrap();
        let Run { status, stdout, stderr } = Run::of(&mut command_in(folder, words));
        let output = format!("{stdout}{stderr}");

        let mut faults = Vec::new();
        if !self.exit.contains(&status) {
            faults.push(format!("exits {status}, not {:?}", self.exit));
        }
        let is_said = |text: &&String| output.contains(*text);
        faults.extend(self.says.iter().filter(|it| !is_said(it)).map(|it| format!("lacks {it:?}")));
        faults.extend(self.hides.iter().filter(is_said).map(|it| format!("shows {it:?}")));
        if let Some(wanted) = self.json.as_ref().map(|it| serde_json::from_str(it).unwrap())
            && !serde_json::from_str(&stdout).is_ok_and(|actual| includes(&actual, &wanted))
        {
            faults.push(format!("lacks the JSON {wanted}"));
        }
        if let Some(most) = self.at_most_lines.filter(|most| output.lines().count() > *most) {
            faults.push(format!("has more than {most} lines"));
        }
        let name = folder.display();
        (!faults.is_empty()).then(|| format!("{name}: {}\n{output}", faults.join("; ")))
    }
}

/// An object may have more keys than are wanted. Lists match item by item.
fn includes(actual: &Value, wanted: &Value) -> bool {
    match (actual, wanted) {
        (Value::Object(actual), Value::Object(wanted)) => wanted
            .iter()
            .all(|(key, wanted)| actual.get(key).is_some_and(|it| includes(it, wanted))),
        (Value::Array(actual), Value::Array(wanted)) => {
            actual.len() == wanted.len() && actual.iter().zip(wanted).all(|(a, w)| includes(a, w))
        }
        _ => actual == wanted,
    }
}

fn run_group(group: &str) {
    let folders = fs::read_dir(Path::new(CASES).join(group)).unwrap();
    let folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    let mut failures = Vec::new();
    for folder in folders {
        let text = fs::read_to_string(folder.join("case.toml")).unwrap();
        failures.extend(toml::from_str::<Case>(&text).unwrap().failure(&folder));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

macro_rules! groups {
    ($($group:ident)+) => {
        $(#[test]
        fn $group() {
            run_group(stringify!($group));
        })+

        #[test]
        fn every_group_is_run() {
            for entry in fs::read_dir(CASES).unwrap() {
                let name = entry.unwrap().file_name().into_string().unwrap();
                assert!(["README.md", $(stringify!($group)),+].contains(&name.as_str()), "{name}");
            }
        }
    };
}

groups!(diff empty env finance live manifest pipeline prices release rollout secret shape usage value);
