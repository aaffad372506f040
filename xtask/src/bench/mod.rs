//! Benchmarks. They print Markdown tables, which `docs/performance.md` holds.

mod commands;
mod growth;
mod library;
mod process;
mod workload;

use std::hint::black_box;
use std::time::{Duration, Instant};

use opengeni_config::Release;
use opengeni_config::input::Keyword;

use crate::reference::Reference;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Part {
    /// The crates' calls
    Library,
    /// Each command
    Commands,
    /// Commands on inputs that grow in one dimension or two
    Growth,
}

pub(crate) fn run(references: &[Reference], only: Option<Part>) -> anyhow::Result<()> {
    let wants = |part| only.is_none_or(|only| only == part);
    let reference = |release| references.iter().find(|reference| reference.nearest == release);
    for &release in Release::ALL.iter().filter(|_| wants(Part::Library)) {
        println!("Release {release}\n");
        library::run(release, reference(release))?;
    }
    if wants(Part::Commands) {
        commands::run(reference(Release::default()))?;
    }
    if wants(Part::Growth) {
        growth::run()?;
    }
    Ok(())
}

/// Nanoseconds per call: the median of five batches, each long enough for the clock.
fn time<T>(mut call: impl FnMut() -> T) -> f64 {
    let mut batch = |calls: u32| {
        let start = Instant::now();
        for _ in 0..calls {
            black_box(call());
        }
        start.elapsed()
    };
    let mut calls = 1;
    while batch(calls) < Duration::from_millis(50) {
        calls *= 2;
    }
    let mut batches = [(); 5].map(|()| batch(calls));
    batches.sort();
    batches[2].as_secs_f64() * 1e9 / f64::from(calls)
}

fn duration(nanos: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) = units.into_iter().find(|(scale, _)| nanos >= *scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", rounded(nanos / scale))
}

fn ratio(ratio: f64) -> String {
    match ratio {
        1e6.. => format!("{} million×", rounded(ratio / 1e6)),
        1e3.. => format!("{:.0},{}00×", (ratio / 1e3).floor(), (ratio / 1e2).floor() % 10.0),
        _ => format!("{}×", rounded(ratio)),
    }
}

fn rounded(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 10.0))
}

fn print_table(
    title: &str,
    columns: &[String],
    rows: impl IntoIterator<Item = (&'static str, Vec<String>)>,
) {
    println!("| {title} | {} |\n| --- |{}", columns.join(" | "), " ---: |".repeat(columns.len()));
    for (label, cells) in rows {
        println!("| {label} | {} |", cells.join(" | "));
    }
    println!();
}
