//! An env file that draws no finding must give Bun the values that were checked.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use anyhow::ensure;
use opengeni_deploy::{Deployment, Input, Inputs, Source};
use serde::Deserialize;

use crate::reference::Reference;

const BATCH: usize = 2_000;
const LINES_TRIED: usize = 6;

/// What lines are made of. The test against bash draws on the same file.
#[derive(Deserialize)]
struct Pieces {
    leads: Vec<String>,
    names: Vec<String>,
    quotes: Vec<String>,
    body: Vec<String>,
    ends: Vec<String>,
}

pub(super) fn run(reference: &Reference, seeds: Range<u64>) -> anyhow::Result<()> {
    let pieces = fs::read_to_string(crate::root().join("fixtures/operator/env-pieces.json"))?;
    let pieces: Pieces = serde_json::from_str(&pieces)?;
    let (mut agreed, mut disagreed) = (0, 0);
    for start in seeds.clone().step_by(BATCH) {
        let files: Vec<_> =
            (start..seeds.end).take(BATCH).map(|seed| pieces.silent_file(seed)).collect();
        let theirs = read_with_bun(reference, &files.concat())?;
        for file in &files {
            for (name, ours) in load(file)?.first().env().iter() {
                if theirs.get(name).is_some_and(|it| it == ours) {
                    agreed += 1;
                } else {
                    disagreed += 1;
                    println!(
                        "{file:?}\n{name} is {ours:?} here, and {:?} in Bun\n",
                        theirs.get(name)
                    );
                }
            }
        }
    }
    println!("{agreed:>8}  agreed: values of env files");
    ensure!(
        disagreed == 0,
        "Bun reads {disagreed} values otherwise, and their lines draw no finding"
    );
    Ok(())
}

impl Pieces {
    /// Its names carry the seed, so that Bun can read many files as one.
    fn silent_file(&self, seed: u64) -> String {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut file = String::new();
        for _ in 0..LINES_TRIED {
            let length = rng.usize(..5);
            let mut pick = |from: &[String]| from[rng.usize(..from.len())].clone();
            let [lead, name, quote, end] =
                [&self.leads, &self.names, &self.quotes, &self.ends].map(|it| pick(it));
            let body: String = (0..length).map(|_| pick(&self.body)).collect();
            let line = format!("{lead}{name}={quote}{body}{quote}{end}\n");
            let line = ["A", "B", "C"]
                .iter()
                .fold(line, |line, it| line.replace(it, &format!("{it}{seed}_")));
            let longer = format!("{file}{line}");
            if load(&longer).is_ok_and(|it| it.findings().is_empty()) {
                file = longer;
            }
        }
        file
    }
}

fn load(text: &str) -> anyhow::Result<Deployment> {
    Ok(Deployment::load(&Inputs::of([Input::EnvFile(Source::new(".env", text))]))?)
}

fn read_with_bun(reference: &Reference, text: &str) -> anyhow::Result<BTreeMap<String, String>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, text)?;
    let mut bun = reference.bun();
    bun.arg(format!("--env-file={}", file.path().display()));
    let printed = crate::output(bun.args(["--print", "JSON.stringify(process.env)"]))?;
    Ok(serde_json::from_str(&printed)?)
}
