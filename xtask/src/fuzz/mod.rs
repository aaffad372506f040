//! Differential fuzzing against the reference.

mod calls;
mod damage;
mod differences;
mod env_files;
mod generate;
mod registry;
mod replies;
mod shrink;
mod streams;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::ensure;

use crate::case::Case;
use crate::reference::Reference;
use crate::{eval, parity};

const BATCH: usize = 2_000;
const MAX_SHRUNK: usize = 5;

enum Verdict {
    Agreed(&'static str),
    Listed(&'static str),
    Unexplained(String),
}

pub(crate) fn run(reference: &Reference, seeds: Range<u64>) -> anyhow::Result<()> {
    env_files::run(reference, seeds.clone())?;
    let generator = generate::Generator::new(reference.nearest)?;
    let (mut counts, mut unexplained) = (BTreeMap::<_, u64>::new(), Vec::new());
    for start in seeds.clone().step_by(BATCH) {
        let cases: Vec<_> =
            (start..seeds.end).take(BATCH).map(|seed| generator.case(seed)).collect();
        for recorded in reference.answer(&cases)? {
            let tally = match judge(&recorded) {
                Verdict::Agreed(outcome) => ("agreed", outcome),
                Verdict::Listed(difference) => ("listed difference", difference),
                Verdict::Unexplained(_) => {
                    unexplained.push(recorded);
                    ("disagreed", "unexplained")
                }
            };
            *counts.entry(tally).or_default() += 1;
        }
    }
    for case in unexplained.iter().take(MAX_SHRUNK) {
        let case = shrink::shrink(case.clone(), reference)?;
        if let Verdict::Unexplained(how) = judge(&case) {
            println!("{}\n{how}\n", serde_json::to_string(&case)?);
        }
    }
    for ((verdict, kind), count) in counts {
        println!("{count:>8}  {verdict}: {kind}");
    }
    ensure!(
        unexplained.is_empty(),
        "the two sides disagree; add the cases above to the fixtures once they pass"
    );
    Ok(())
}

fn judge(recorded: &Case) -> Verdict {
    let ours = eval::answer(recorded);
    let Some(how) = parity::disagreement(recorded, &ours) else {
        return Verdict::Agreed(if recorded.refused.is_some() { "refused" } else { "loaded" });
    };
    differences::explain(recorded, &ours).map_or(Verdict::Unexplained(how), Verdict::Listed)
}
