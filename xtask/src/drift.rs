//! Compares any installed release of the package with the nearest one that these crates follow.

use std::collections::BTreeSet;
use std::fs;

use anyhow::ensure;
use opengeni_config::Release;
use opengeni_config::settings::Variable;
use opengeni_config::settings::names::OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE;
use serde_json::{Value, json};

use crate::case::{self, Call, Case};
use crate::operations::Outcome;
use crate::reference::Reference;
use crate::{eval, parity};

/// How many of a file's moved cases are named.
const MAX_NAMED: usize = 3;

pub(crate) fn run(reference: &Reference) -> anyhow::Result<()> {
    let (package, release) = (&reference.package, reference.nearest);
    println!("@opengeni/config {} against our {release}", package.version);

    let ours: BTreeSet<_> =
        Variable::all_in(release).flat_map(Variable::names).map(str::to_owned).collect();
    let (moved, unchecked) = moved_answers(reference)?;
    let sections = [
        ("Variables added", package.variables.difference(&ours).cloned().collect()),
        ("Variables removed", ours.difference(&package.variables).cloned().collect()),
        ("Defaults changed", changed_defaults(reference)?),
        ("Exports with no Rust name in docs/parity.md", unnamed_exports(reference)?),
        ("Fixtures whose answers move", moved),
        ("Fixtures not compared, as OPENGENI_SOURCE names no source tree", unchecked),
    ];
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        println!("\n{title}\n  {}", lines.join("\n  "));
    }
    ensure!(
        sections.iter().all(|(_, lines)| lines.is_empty()),
        "it is not known to be the same as {release}"
    );
    println!("nothing differs");
    Ok(())
}

fn changed_defaults(reference: &Reference) -> anyhow::Result<Vec<String>> {
    // The default instructions are deliberately in other words.
    let is_compared = |name: &&str| {
        reference.package.variables.contains(*name) && *name != OPENGENI_AGENT_INSTRUCTIONS_TEMPLATE
    };
    let variables: Vec<_> =
        Variable::all_in(reference.nearest).map(|it| it.name).filter(is_compared).collect();
    let call =
        Call { op: "settings".into(), args: json!({ "variables": variables }), ..Call::default() };
    let env = [(Release::VARIABLE.to_owned(), reference.nearest.to_string())].into();
    let case = Case { env, calls: Some(vec![call]), ..Case::default() };

    let answers = reference.answer(std::slice::from_ref(&case))?;
    let theirs =
        answers.iter().flat_map(|it| it.calls.iter().flatten()).find_map(|call| call.ok.as_ref());
    let (Some(theirs), Some(Outcome::Ok(ours))) = (theirs, eval::answer(&case).results.pop())
    else {
        anyhow::bail!("one side does not load an empty environment");
    };
    let change = |name: &str| {
        let [old, new] = [&ours[name], &theirs[name]].map(Value::clone).map(parity::canonical);
        (old != new).then(|| format!("{name}: {} is now {}", ours[name], theirs[name]))
    };
    Ok(variables.into_iter().filter_map(change).collect())
}

fn unnamed_exports(reference: &Reference) -> anyhow::Result<Vec<String>> {
    let page = fs::read_to_string(crate::root().join("docs/parity.md"))?;
    Ok(reference
        .package
        .exports
        .iter()
        .filter(|name| !page.contains(&format!("`{name}`")))
        .cloned()
        .collect())
}

/// A line for each file in which answers move, and one for each file that could not be asked.
fn moved_answers(reference: &Reference) -> anyhow::Result<(Vec<String>, Vec<String>)> {
    let (mut moved, mut unchecked) = (Vec::new(), Vec::new());
    for path in case::files(&crate::cases(reference.nearest))? {
        let file = path.file_name().unwrap_or_default().display().to_string();
        let cases = case::read(&path)?;
        if !cases.iter().all(|case| reference.can_answer(case)) {
            unchecked.push(file);
            continue;
        }
        let (_, names) = reference.record_file(&path)?;
        if !names.is_empty() {
            let examples = names[..names.len().min(MAX_NAMED)].join(", ");
            moved.push(format!("{file}: {} of {}, such as {examples}", names.len(), cases.len()));
        }
    }
    Ok((moved, unchecked))
}
