//! `cost --usage`: totals over a log of any length.

use std::path::PathBuf;

use anyhow::Context;
use opengeni_config::Diagnostic;
use opengeni_config::catalog::{Catalog, Release};
use opengeni_config::input::Map;
use opengeni_config::input::text::escape;
use opengeni_config::pricing::Micros;
use opengeni_deploy::codes::NOTHING_CHECKED;
use opengeni_deploy::{Finding, Place};
use opengeni_usage_log::{Log, LogFinding, Statement, Terms, Totals};
use serde::Serialize;

use super::{csv, dollars};
use crate::options::Options;
use crate::output::{Format, Output, count, say, thousands};
use crate::progress::Progress;
use crate::verdict::Verdict;
use crate::{files, report};

/// Text is for reading. The other formats have all.
const MOST_FINDINGS: usize = 20;
const MOST_GROUPS: usize = 1_000;
const LONGEST_VALUE: usize = 60;
const LINE_WIDTH: usize = 80;

const EMPTY_HINT: &str = "row-level security shows OpenGeni's own role no rows, so export as a superuser or a role with BYPASSRLS";

pub(super) fn run(
    paths: &[PathBuf],
    catalog: &Catalog,
    terms: &Terms<'_>,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let (mut log, mut empty_files) = (Log::new(catalog, terms), Vec::new());
    for path in paths {
        let (name, content) = (files::name(path), Progress::new(path, files::open(path)?));
        if log.read(&name, content).with_context(|| files::cannot_read(path))? == 0 {
            let message = format!("{} has no rows of usage", escape(&name));
            empty_files.push(Diagnostic::new(&NOTHING_CHECKED, [], message).with_hint(EMPTY_HINT));
        }
    }
    let mut statement = log.finish()?;
    statement.findings.splice(..0, empty_files.into_iter().map(LogFinding::from));
    statement.findings.retain(|it| !options.allows(&it.diagnostic));
    let ok = !statement.findings.iter().any(LogFinding::is_failure);

    match out.format {
        Format::Json => out.json(&Answer::new(&statement, catalog.release(), ok))?,
        Format::Csv => {
            let mut stderr = Output::stderr();
            print_findings(&statement.findings, &mut stderr);
            print_left_out(&statement, &mut stderr);
            let (fields, groups) = groups(&statement);
            csv::print(&fields, &groups, out);
        }
        Format::Text | Format::Github => {
            print_findings(&statement.findings, out);
            print_totals(&statement, catalog.release(), out);
            print_left_out(&statement, out);
        }
    }
    Ok(Verdict::of(ok))
}

type Row<'a> = (Vec<&'a str>, &'a Totals);

/// The fields and their groups. Without `--by`, the groups are the models.
fn groups(statement: &Statement) -> (Vec<&str>, Vec<Row<'_>>) {
    fn texts(values: &[String]) -> Vec<&str> {
        values.iter().map(String::as_str).collect()
    }
    if statement.fields.is_empty() {
        (vec!["model"], statement.models.iter().map(|(id, it)| (vec![id.as_str()], it)).collect())
    } else {
        let groups = statement.groups.iter().map(|it| (texts(&it.values), &it.totals));
        (texts(&statement.fields), groups.collect())
    }
}

fn print_findings(findings: &[LogFinding], out: &mut Output) {
    for LogFinding { diagnostic, file, line, rows, .. } in findings.iter().take(MOST_FINDINGS) {
        let label = if *rows > 1 {
            format!("the first of {} rows", thousands(*rows))
        } else {
            String::new()
        };
        let finding = match file.as_deref().zip(*line) {
            Some((file, line)) => {
                Finding::at(diagnostic.clone(), Place { file: file.into(), line }, label)
            }
            None => diagnostic.clone().into(),
        };
        report::finding(&finding, out);
    }
    if findings.len() > MOST_FINDINGS {
        say!(
            out,
            "and {}, which --format json lists\n",
            count(findings.len() - MOST_FINDINGS, "more finding")
        );
    }
}

fn print_totals(statement: &Statement, release: Release, out: &mut Output) {
    let total = &statement.total;
    if total.rows > 0 {
        print_table(statement, out);
        say!(out);
    }
    out.heading(&format!("Priced {} under release {release}.", count_of(total.rows, "call")));
    if total.rows > 0 {
        let [input, cached, output] =
            [total.input_tokens, total.cached_tokens, total.output_tokens].map(thousands);
        let amount = |micros: Micros| format!("{} micros", thousands(micros.0));
        let mut fields = vec![
            ("input tokens", format!("{input}, of which {cached} cached")),
            ("output tokens", output),
            ("provider's cost", amount(total.provider_micros)),
            ("debit", amount(total.total_micros)),
        ];
        if let Some(recorded) = total.recorded_micros {
            let calls = count_of(statement.compared, "call");
            fields.push(("recorded price", format!("{}, for {calls}", amount(recorded))));
        }
        fields.extend(total.debited_micros.map(|debited| ("really debited", amount(debited))));
        out.fields(fields);
    }
}

/// It has each group's tokens where they fit in a line.
fn print_table(statement: &Statement, out: &mut Output) {
    let (fields, groups) = groups(statement);
    let shown = &groups[..groups.len().min(MOST_GROUPS)];
    let mut names = vec![fields.iter().map(|field| field.to_uppercase()).collect::<Vec<_>>()];
    names.extend(shown.iter().map(|(values, _)| values.iter().map(|it| shorten(it)).collect()));
    let width = |at: usize| names.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..fields.len()).map(width).collect();
    let pad = |(name, width): (&String, &usize)| format!("{name:width$}");
    let mut names =
        names.iter().map(|row| row.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  "));

    let header = names.next().unwrap_or_default();
    let header = [header.as_str(), "CALLS", "INPUT", "CACHED", "OUTPUT", "PROVIDER", "DEBIT"];
    let mut rows: Vec<_> =
        names.zip(shown).map(|(name, (_, totals))| figures(name, totals)).collect();
    let last = figures("total".to_owned(), &statement.total);
    let needed: usize =
        header.iter().zip(&last).map(|(a, b)| a.chars().count().max(b.len()) + 2).sum();
    rows.push(last);
    if needed - 2 <= LINE_WIDTH {
        out.table(header, 1, rows);
    } else {
        out.table(without_tokens(header), 1, rows.into_iter().map(without_tokens));
    }
    if groups.len() > shown.len() {
        let rest = count(groups.len() - shown.len(), "more group");
        say!(out, "The total includes {rest}, which --format csv lists.");
    }
}

fn without_tokens<T>([name, calls, _, _, _, provider, debit]: [T; 7]) -> [T; 4] {
    [name, calls, provider, debit]
}

fn shorten(value: &str) -> String {
    match value.char_indices().nth(LONGEST_VALUE) {
        _ if value.is_empty() => "(none)".to_owned(),
        Some((end, _)) => format!("{}…", escape(&value[..end])),
        None => escape(value).into_owned(),
    }
}

fn figures(name: String, totals: &Totals) -> [String; 7] {
    let [calls, input, cached, output] =
        [totals.rows, totals.input_tokens, totals.cached_tokens, totals.output_tokens]
            .map(thousands);
    [
        name,
        calls,
        input,
        cached,
        output,
        dollars(totals.provider_micros),
        dollars(totals.total_micros),
    ]
}

fn print_left_out(statement: &Statement, out: &mut Output) {
    for (number, verb, noun, why) in [
        (statement.failed, "Left out", "row", "that could not be priced"),
        (statement.duplicates, "Left out", "row", "whose call is counted already"),
        (statement.skipped, "Skipped", "line", "without usage"),
    ] {
        if number > 0 {
            say!(out, "{verb} {} {why}.", count_of(number, noun));
        }
    }
    if !statement.unpriced_tokens.is_empty() {
        out.heading("Providers also reported these tokens, which OpenGeni does not price:");
        for (key, tokens) in &statement.unpriced_tokens {
            let is_total = matches!(key.as_str(), "totalTokens" | "total_tokens");
            say!(
                out,
                "  {key}: {}{}",
                thousands(*tokens),
                if is_total { " above input plus output" } else { "" }
            );
        }
    }
}

fn count_of(number: u64, noun: &str) -> String {
    count(number.try_into().unwrap_or(usize::MAX), noun)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer<'a> {
    ok: bool,
    release: Release,
    passed: u64,
    compared: u64,
    failed: u64,
    skipped: u64,
    duplicates: u64,
    failures: Vec<&'a LogFinding>,
    warnings: Vec<&'a LogFinding>,
    models: &'a Map<String, Totals>,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<Group<'a>>>,
    unpriced_tokens: &'a Map<String, u64>,
    provider_micros: Micros,
    total_micros: Micros,
    recorded_micros: Option<Micros>,
    debited_micros: Option<Micros>,
}

#[derive(Serialize)]
struct Group<'a> {
    #[serde(serialize_with = "as_object")]
    by: (&'a [String], &'a [String]),
    #[serde(flatten)]
    totals: &'a Totals,
}

fn as_object<S: serde::Serializer>(
    (fields, values): &(&[String], &[String]),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        fields.iter().zip(values.iter().map(|it| Some(it).filter(|it| !it.is_empty()))),
    )
}

impl<'a> Answer<'a> {
    fn new(statement: &'a Statement, release: Release, ok: bool) -> Self {
        let (failures, warnings) = statement.findings.iter().partition(|it| it.is_failure());
        let groups = statement
            .groups
            .iter()
            .map(|it| Group { by: (&statement.fields, &it.values), totals: &it.totals });
        Self {
            ok,
            release,
            passed: statement.total.rows,
            compared: statement.compared,
            failed: statement.failed,
            skipped: statement.skipped,
            duplicates: statement.duplicates,
            failures,
            warnings,
            models: &statement.models,
            groups: (!statement.fields.is_empty()).then(|| groups.collect()),
            unpriced_tokens: &statement.unpriced_tokens,
            provider_micros: statement.total.provider_micros,
            total_micros: statement.total.total_micros,
            recorded_micros: statement.total.recorded_micros,
            debited_micros: statement.total.debited_micros,
        }
    }
}
