//! Runs the cases in `fixtures/operator/commands/`, one JSON object to a line.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::Value;

use crate::{Desk, Run};

/// `files` go into an empty folder, in which the command runs with an empty environment.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Case {
    name: String,
    args: Vec<String>,
    files: BTreeMap<String, String>,
    /// The exit status, or a list of those that will do.
    exit: Value,
    /// Standard output and error together have each of these texts.
    #[serde(default)]
    says: Vec<String>,
    /// They have none of these.
    #[serde(default)]
    hides: Vec<String>,
    /// Standard output has at least these keys and values.
    json: Option<Value>,
    at_most_lines: Option<usize>,
}

impl Case {
    /// What went otherwise than expected, with the output.
    fn failure(&self) -> Option<String> {
        let desk = Desk::empty();
        for (name, text) in &self.files {
            desk.write(name, text);
        }
        let Run { status, stdout, stderr } = Run::of(desk.command("").args(&self.args));
        let output = format!("{stdout}{stderr}");

        let mut faults = Vec::new();
        if self.exit != status
            && !self.exit.as_array().is_some_and(|it| it.contains(&status.into()))
        {
            faults.push(format!("exits {status}, not {}", self.exit));
        }
        let is_said = |text: &&String| output.contains(*text);
        faults.extend(self.says.iter().filter(|it| !is_said(it)).map(|it| format!("lacks {it:?}")));
        faults.extend(self.hides.iter().filter(is_said).map(|it| format!("shows {it:?}")));
        if let Some(wanted) = &self.json
            && !serde_json::from_str(&stdout).is_ok_and(|actual| includes(&actual, wanted))
        {
            faults.push(format!("lacks the JSON {wanted}"));
        }
        if let Some(most) = self.at_most_lines.filter(|most| output.lines().count() > *most) {
            faults.push(format!("has more than {most} lines"));
        }
        (!faults.is_empty()).then(|| format!("{}: {}\n{output}", self.name, faults.join("; ")))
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

#[test]
fn every_case_shows_what_it_must() {
    let mut cases = Vec::<Case>::new();
    for entry in fs::read_dir("../../fixtures/operator/commands").unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        assert!(!text.is_empty(), "{} has no cases", path.display());
        cases.extend(text.lines().map(|line| serde_json::from_str(line).unwrap()));
    }
    assert!(!cases.is_empty());
    let failures: Vec<_> = cases.iter().filter_map(Case::failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
