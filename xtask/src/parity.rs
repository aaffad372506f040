//! Holds this project's answers against recorded ones.

use std::path::Path;

use anyhow::ensure;
use opengeni_config::input::Keyword;
use opengeni_config::{Diagnostic, Release};
use serde_json::{Value, json};
use similar::TextDiff;

use crate::case::{self, Blame, Call, Case};
use crate::eval::{self, Answer};
use crate::operations::Outcome;

pub(crate) fn run(dir: &Path) -> anyhow::Result<()> {
    let mut cases = Vec::new();
    for path in case::files(dir)? {
        cases.extend(case::read(&path)?);
    }
    ensure!(!cases.is_empty(), "there are no cases in {}", dir.display());
    check(&cases)
}

/// Checks the fixtures of every release.
pub(crate) fn run_all() -> anyhow::Result<()> {
    Release::ALL.iter().try_for_each(|&release| run(&crate::cases(release)))
}

fn check(cases: &[Case]) -> anyhow::Result<()> {
    let mut failed = 0;
    for case in cases {
        if let Some(difference) = disagreement(case, &eval::answer(case)) {
            println!("FAILED {}\n{difference}\n", case.name);
            failed += 1;
        }
    }
    println!("{} passed, {failed} failed", cases.len() - failed);
    ensure!(failed == 0, "some cases failed");
    Ok(())
}

/// How `answer` first falls short of what `case` expects.
pub(crate) fn disagreement(case: &Case, answer: &Answer<'_>) -> Option<String> {
    if let Some(blames) = &case.refused {
        return unmatched("an error", blames, &answer.errors)
            .or_else(|| answer.errors.is_empty().then(|| "expected a refusal".to_owned()));
    }
    if case.calls.is_none() && case.warns.is_none() {
        return Some("the case expects nothing".to_owned());
    }
    if !answer.errors.is_empty() {
        return Some(format!("expected it to load, but found:{}", listed(&answer.errors)));
    }
    let warnings = match case.warns.as_deref() {
        Some([]) if !answer.warnings.is_empty() => {
            Some(format!("expected silence, but found:{}", listed(&answer.warnings)))
        }
        blames => unmatched("a warning", blames.unwrap_or_default(), &answer.warnings),
    };
    warnings.or_else(|| {
        case.calls
            .iter()
            .flatten()
            .zip(&answer.results)
            .find_map(|(call, ours)| wrong_result(call, ours))
    })
}

fn unmatched(kind: &str, blames: &[Blame], findings: &[Diagnostic]) -> Option<String> {
    let fits = |blame: &Blame, finding: &Diagnostic| {
        let is_under =
            |path: &String| format!("{}/", finding.path()).starts_with(&format!("{path}/"));
        finding.variables().iter().any(|variable| blame.variables.contains(variable))
            && blame.paths.as_ref().is_none_or(|paths| paths.iter().any(is_under))
    };
    let blame = blames.iter().find(|blame| !findings.iter().any(|finding| fits(blame, finding)))?;
    Some(format!("expected {kind} about {}, but found:{}", json!(blame), listed(findings)))
}

fn listed(findings: &[Diagnostic]) -> String {
    if findings.is_empty() {
        return " none".to_owned();
    }
    findings.iter().fold(String::new(), |list, finding| list + "\n  " + &finding.to_string())
}

pub(crate) fn wrong_result(call: &Call, ours: &Outcome) -> Option<String> {
    let expected = match (&call.ok, &call.error) {
        (Some(value), _) => json!({ "ok": value }),
        (None, error) => json!({ "error": error }),
    };
    let [expected, ours] = [expected, json!(ours)].map(|value| format!("{:#}\n", canonical(value)));
    (expected != ours).then(|| {
        let diff = TextDiff::from_lines(&expected, &ours);
        format!("{} {}\n{}", call.op, call.args, diff.unified_diff().header("recorded", "ours"))
    })
}

/// Sorts keys and spells numbers one way, so that equal values have equal text.
pub(crate) fn canonical(value: Value) -> Value {
    match value {
        // Adding zero turns −0 into 0.
        Value::Number(number) => json!(number.as_f64().map(|number| number + 0.0)),
        Value::Array(items) => items.into_iter().map(canonical).collect(),
        Value::Object(mut entries) => {
            entries.sort_keys();
            entries.into_iter().map(|(key, value)| (key, canonical(value))).collect()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_golden_case_passes() {
        run_all().unwrap();
    }

    #[test]
    fn every_warning_case_passes() {
        check(&case::read(&crate::root().join("fixtures/operator/warnings.jsonl")).unwrap())
            .unwrap();
    }

    #[test]
    fn a_wrong_or_missing_expectation_fails() {
        for case in [
            json!({}),
            json!({"calls": [{"op": "dbSearchPath", "ok": "public"}]}),
            json!({"calls": [{"op": "dbSearchPath", "error": "overflow"}]}),
            json!({"calls": [{"op": "dbSearchPath"}]}),
            json!({"refused": []}),
            json!({"env": {"OPENGENI_API_PORT": "0"}, "calls": []}),
            json!({"env": {"OPENGENI_API_PORT": "0"}, "refused": [{"variables": ["OPENGENI_API_HOST"]}]}),
            json!({"env": {"OPENGENI_MCP_SERVERS": "[1]"}, "refused": [{"variables": ["OPENGENI_MCP_SERVERS"], "paths": ["/1"]}]}),
            json!({"env": {"OPENGENI_TYPO": "1"}, "warns": []}),
            json!({"warns": [{"variables": ["OPENGENI_TYPO"]}]}),
        ] {
            assert!(check(&[serde_json::from_value(case.clone()).unwrap()]).is_err(), "{case}");
        }
    }

    #[test]
    fn a_folder_without_cases_fails() {
        assert!(run(&crate::root().join("xtask/src")).is_err());
    }
}
