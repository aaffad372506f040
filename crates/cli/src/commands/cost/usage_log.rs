//! `cost --usage`: totals by model over a log of any length.

use std::borrow::Cow;
use std::path::Path;

use opengeni_config::input::Map;
use opengeni_config::input::js::MAX_SAFE_INTEGER;
use opengeni_config::pricing::{Cost, CostError, MalformedUsage, Micros, Usage};
use serde::{Deserialize, Serialize};

use super::Tariffs;
use crate::codes;
use crate::options::Options;
use crate::output::{Output, thousands};
use crate::report;
use crate::rows::{self, BadRow, Tally};
use crate::verdict::Verdict;

/// A provider's whole reply has this shape too.
#[derive(Deserialize)]
struct Row<'a> {
    #[serde(borrow)]
    model: Option<Name<'a>>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Totals {
    rows: u64,
    input_tokens: u64,
    cached_tokens: u64,
    output_tokens: u64,
    total_micros: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer<'a> {
    #[serde(flatten)]
    tally: &'a Tally,
    models: &'a Map<String, Totals>,
    total_micros: u64,
}

pub(super) fn run(
    path: &Path,
    default_model: Option<&str>,
    tariffs: &Tariffs<'_>,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let (mut by_model, mut all) = (Map::<String, Totals>::default(), Totals::default());
    let mut tally = rows::read(path, |text| {
        let (name, usage) = parse(text)?;
        let name = name.as_deref().or(default_model);
        let name = name.ok_or_else(|| {
            BadRow::new(
                &codes::UNKNOWN_MODEL,
                "the row names no model, and neither does the command",
            )
        })?;
        let (model, schedule) =
            tariffs.find(name).map_err(|(code, fault)| BadRow::new(code, fault))?;
        let cost = schedule
            .cost(&usage)
            .ok()
            .filter(|cost| cost.total().0 <= MAX_SAFE_INTEGER - all.total_micros);
        let cost = cost.ok_or_else(|| BadRow::new(&codes::OVERFLOW, CostError::Overflow))?;

        all.add(&usage, &cost);
        match by_model.get_mut(model) {
            Some(totals) => totals.add(&usage, &cost),
            None => by_model.entry(model.to_owned()).or_default().add(&usage, &cost),
        }
        Ok(())
    })?;
    if tally.passed + tally.failed == 0
        && let Some(finding) = options.nothing_checked("the log has no rows of usage")
    {
        report::finding(&finding, &mut Output::stderr());
        tally.ok = false;
    }

    by_model.sort_keys();
    if out.is_json() {
        out.json(&Answer { tally: &tally, models: &by_model, total_micros: all.total_micros })?;
    } else {
        tally.print_failures(out);
        let label = if tally.ok { "total" } else { "total of the good rows" };
        let rows = by_model.iter().map(|(model, totals)| totals.row(model)).chain([all.row(label)]);
        out.table(["MODEL", "ROWS", "INPUT", "CACHED", "OUTPUT", "MICROS", "DOLLARS"], 1, rows);
    }
    Ok(Verdict::of(tally.ok))
}

fn parse(text: &str) -> Result<(Option<Cow<'_, str>>, Usage), BadRow> {
    let malformed = |error: MalformedUsage| BadRow::new(&codes::MALFORMED_USAGE, error);
    let row: Row<'_> = serde_json::from_str(text).map_err(|error| {
        if error.is_data() && text.starts_with('{') {
            BadRow::new(
                &codes::MALFORMED_USAGE,
                "the row's `usage` has no token counts that can be priced",
            )
        } else {
            BadRow::not_json(&error)
        }
    })?;
    // Without a `usage` object, the counts stand beside the model.
    let usage = row.usage.map_or_else(|| Usage::from_json(text), Ok).map_err(malformed)?;
    if usage.total_tokens() > 0 && usage.requests().iter().all(|it| it.input == 0 && it.output == 0)
    {
        return Err(BadRow::new(
            &codes::MALFORMED_USAGE,
            "a total without input and output has no price",
        ));
    }
    Ok((row.model.map(|name| name.0), usage))
}

impl Totals {
    fn add(&mut self, usage: &Usage, cost: &Cost) {
        self.rows += 1;
        self.total_micros += cost.total().0;
        for tokens in usage.requests() {
            self.input_tokens = self.input_tokens.saturating_add(tokens.input);
            self.cached_tokens = self.cached_tokens.saturating_add(tokens.cached.min(tokens.input));
            self.output_tokens = self.output_tokens.saturating_add(tokens.output);
        }
    }

    fn row(&self, label: &str) -> [String; 7] {
        let [rows, input, cached, output, micros] = [
            self.rows,
            self.input_tokens,
            self.cached_tokens,
            self.output_tokens,
            self.total_micros,
        ]
        .map(thousands);
        [
            label.to_owned(),
            rows,
            input,
            cached,
            output,
            micros,
            Micros(self.total_micros).to_string(),
        ]
    }
}
