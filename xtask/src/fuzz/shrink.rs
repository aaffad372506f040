//! Removes parts of a case for as long as the two sides still disagree on it.

use opengeni_config::Release;
use serde_json::Value;

use super::{Verdict, judge};
use crate::case::Case;
use crate::reference::Reference;

pub(super) fn shrink(mut case: Case, reference: &Reference) -> anyhow::Result<Case> {
    loop {
        let mut answers = reference.answer(&smaller_cases(&case))?;
        answers.retain(|answer| matches!(judge(answer), Verdict::Unexplained(_)));
        // Without its model a call crashes the script, which is another disagreement than the one sought.
        answers.retain(|answer| !crashes(answer) || crashes(&case));
        match answers
            .into_iter()
            .min_by_key(|answer| answer.env.values().map(String::len).sum::<usize>())
        {
            Some(smaller) => case = smaller,
            None => return Ok(case),
        }
    }
}

fn crashes(case: &Case) -> bool {
    case.calls.iter().flatten().any(|call| call.error.as_deref() == Some("crash"))
}

fn smaller_cases(case: &Case) -> Vec<Case> {
    let mut smaller = Vec::new();
    let mut add = |change: &dyn Fn(&mut Case)| {
        let mut copy = case.clone();
        change(&mut copy);
        smaller.push(copy);
    };
    for call in case.calls.iter().filter(|calls| calls.len() > 1).flatten() {
        add(&|case| case.calls = Some(vec![call.clone()]));
    }
    for (name, text) in case.env.iter().filter(|(name, _)| *name != Release::VARIABLE) {
        add(&|case| drop(case.env.remove(name)));
        for document in serde_json::from_str(text).iter().flat_map(smaller_values) {
            add(&|case| drop(case.env.insert(name.clone(), document.to_string())));
        }
    }
    smaller
}

/// `value` without one of its parts, for each part at any depth.
fn smaller_values(value: &Value) -> Vec<Value> {
    let mut smaller = Vec::new();
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        for replacement in [None].into_iter().chain(smaller_values(item).into_iter().map(Some)) {
            let mut items = value.as_array().cloned().unwrap_or_default();
            items.splice(index..=index, replacement);
            smaller.push(items.into());
        }
    }
    for (key, entry) in value.as_object().into_iter().flatten() {
        for replacement in [None].into_iter().chain(smaller_values(entry).into_iter().map(Some)) {
            let mut entries = value.as_object().cloned().unwrap_or_default();
            entries.remove(key);
            entries.extend(replacement.map(|entry| (key.clone(), entry)));
            smaller.push(entries.into());
        }
    }
    smaller
}
