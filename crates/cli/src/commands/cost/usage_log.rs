//! `cost --usage`: totals over a log of any length.

use std::path::PathBuf;

use anyhow::Context;
use opengeni_config::catalog::{Catalog, Release};
use opengeni_config::input::Map;
use opengeni_config::pricing::Micros;
use opengeni_usage_log::{Log, LogFinding, Statement, Terms, Totals};
use serde::Serialize;

use super::{csv, dollars};
use crate::options::Options;
use crate::output::{Format, Output, WIDTH, count, say, shorten, thousands};
use crate::verdict::Verdict;
use crate::{files, rows};

/// Text is for reading. The other formats have all.
const MOST_FINDINGS: usize = 20;
const MOST_GROUPS: usize = 1_000;
const LONGEST_VALUE: usize = 60;

#[derive(Serialize)]
struct Answer<'a> {
    ok: bool,
    release: Release,
    passed: u64,
    #[serde(flatten)]
    statement: &'a Statement,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<Group<'a>>>,
    failures: Vec<&'a LogFinding>,
    warnings: Vec<&'a LogFinding>,
}

#[derive(Serialize)]
struct Group<'a> {
    by: Map<&'a String, Option<&'a String>>,
    #[serde(flatten)]
    totals: &'a Totals,
}

pub(super) fn run(
    paths: &[PathBuf],
    catalog: &Catalog,
    terms: &Terms<'_>,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let (mut log, mut empty_files) = (Log::new(catalog, terms), Vec::new());
    for path in paths {
        let about_calls = log.read(&files::name(path), rows::open(path)?);
        if about_calls.with_context(|| files::cannot_read(path))? == 0 {
            empty_files.extend(rows::empty(path, "rows of usage", options).map(LogFinding::from));
        }
    }
    let mut statement = log.finish()?;
    statement.findings.retain(|it| !options.allows(&it.diagnostic));
    statement.findings.splice(..0, empty_files);
    let (failures, warnings): (Vec<_>, _) =
        statement.findings.iter().partition(|it| it.is_failure());
    let (ok, release) = (failures.is_empty(), catalog.release());

    match out.format {
        Format::Json => {
            let groups = (!terms.by.is_empty()).then(|| groups(&statement));
            let (passed, statement) = (statement.total.rows, &statement);
            out.json(&Answer { ok, release, passed, statement, groups, failures, warnings })?;
        }
        Format::Csv => {
            let mut stderr = Output::stderr();
            print_findings(&statement.findings, &mut stderr);
            print_left_out(&statement, &mut stderr);
            csv::print(&statement.fields, &statement.groups, out);
        }
        Format::Text | Format::Github => {
            print_findings(&statement.findings, out);
            print_totals(&statement, release, out);
            print_left_out(&statement, out);
        }
    }
    Ok(Verdict::of(ok))
}

fn groups(statement: &Statement) -> Vec<Group<'_>> {
    let mut groups = Vec::new();
    for (values, totals) in &statement.groups {
        let values = values.iter().map(|value| Some(value).filter(|value| !value.is_empty()));
        groups.push(Group { by: statement.fields.iter().zip(values).collect(), totals });
    }
    groups
}

fn print_findings(findings: &[LogFinding], out: &mut Output) {
    for finding in findings.iter().take(MOST_FINDINGS) {
        rows::print(finding, &[], out);
    }
    if findings.len() > MOST_FINDINGS {
        let rest = count(findings.len() - MOST_FINDINGS, "more finding");
        say!(out, "and {rest}, which --format json lists\n");
    }
}

fn print_totals(statement: &Statement, release: Release, out: &mut Output) {
    let total = &statement.total;
    let heading = format!("Priced {} under release {release}.", count(total.rows, "call"));
    if total.rows == 0 {
        return out.heading(&heading);
    }
    print_table(statement, out);
    say!(out);
    out.heading(&heading);
    let amount = |micros: Micros| format!("{} micros", thousands(micros.0));
    let (input, cached) = (thousands(total.input_tokens), thousands(total.cached_tokens));
    out.fields([
        ("input tokens", format!("{input}, of which {cached} cached")),
        ("output tokens", thousands(total.output_tokens)),
        ("provider's cost", amount(total.provider_micros)),
        ("debit", amount(total.total_micros)),
    ]);
    if let Some(recorded) = total.recorded_micros {
        let calls = count(statement.compared, "call");
        out.fields([("recorded price", format!("{}, compared for {calls}", amount(recorded)))]);
    }
    out.fields(total.debited_micros.map(|debited| ("really debited", amount(debited))));
}

fn print_table(Statement { fields, groups, total, .. }: &Statement, out: &mut Output) {
    let row = |mut cells: Vec<String>, totals: &Totals| {
        cells.resize(fields.len(), String::new());
        let counts = [totals.rows, totals.input_tokens, totals.cached_tokens, totals.output_tokens];
        cells.extend(counts.map(thousands));
        cells.extend([totals.provider_micros, totals.total_micros].map(dollars));
        cells
    };
    let mut header: Vec<_> = fields.iter().map(|field| field.to_uppercase()).collect();
    header.extend(["CALLS", "INPUT", "CACHED", "OUTPUT", "PROVIDER", "DEBIT"].map(String::from));
    let mut rows = vec![header];
    for (values, totals) in groups.iter().take(MOST_GROUPS) {
        let show = |it: &String| shorten(if it.is_empty() { "(none)" } else { it }, LONGEST_VALUE);
        rows.push(row(values.iter().map(show).collect(), totals));
    }
    rows.push(row(vec!["total".to_owned()], total));

    // The three columns of tokens are left out where a line has no room for them.
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count() + 2).max().unwrap_or(0);
    if (0..rows[0].len()).map(width).sum::<usize>() - 2 > WIDTH {
        for row in &mut rows {
            row.drain(fields.len() + 1..fields.len() + 4);
        }
    }
    out.table(rows.remove(0), fields.len(), rows);
    if groups.len() > MOST_GROUPS {
        let rest = count(groups.len() - MOST_GROUPS, "more group");
        say!(out, "The total includes {rest}, which --format csv lists.");
    }
}

fn print_left_out(statement: &Statement, out: &mut Output) {
    for (number, verb, noun, why) in [
        (statement.failed, "Left out", "row", "that could not be priced"),
        (statement.duplicates, "Left out", "row", "whose call is counted already"),
        (statement.skipped, "Skipped", "line", "without usage"),
    ] {
        if number > 0 {
            say!(out, "{verb} {} {why}.", count(number, noun));
        }
    }
    if !statement.unpriced_tokens.is_empty() {
        out.heading("Providers also reported these tokens, which OpenGeni does not price:");
    }
    for (key, tokens) in &statement.unpriced_tokens {
        let is_total = matches!(key.as_str(), "totalTokens" | "total_tokens");
        let remark = if is_total { " above input plus output" } else { "" };
        say!(out, "  {key}: {}{remark}", thousands(*tokens));
    }
}
