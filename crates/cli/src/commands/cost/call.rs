//! `cost MODEL`: the items of one call.

use opengeni_config::catalog::{Latency, Release, Tariff};
use opengeni_config::input::Map;
use opengeni_config::input::text::quote;
use opengeni_config::pricing::{Cost, Micros, Rates, Tokens};
use opengeni_usage_log::{Billed, Totals};
use serde_json::json;

use super::{csv, dollars};
use crate::output::{Format, Output, say, thousands};
use crate::verdict::{Fault, Verdict};

pub(super) fn run(
    model: Billed<'_>,
    tokens: Tokens,
    latency: Latency,
    release: Release,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let id = model.id();
    if latency != Latency::Standard && !model.runs_at(latency) {
        let help = "`opengeni-config models` describes its latency modes";
        return Err(
            Fault::of(format_args!("{} does not run at `{latency}`; {help}", quote(id))).into()
        );
    }
    let cost = model.estimate(&tokens.into(), latency).map_err(Fault::of)?;
    match (out.format, model.tariff()) {
        (Format::Json, _) => {
            let mut answer = json!(cost);
            (answer["model"], answer["release"]) = (json!(id), json!(release));
            out.json(&answer)?;
        }
        (Format::Csv, _) => {
            let totals = Totals::of(tokens, cost.provider(), cost.total());
            csv::print(&["model".into()], &Map::from_iter([(vec![id.into()], totals)]), out);
        }
        (_, Tariff::Priced(schedule)) => {
            let tier = cost.requests().first().and_then(|request| request.tier);
            let tier =
                tier.map(|start| format!(", at the tier from {} input tokens", thousands(start)));
            out.heading(&format!("{id} under release {release}{}", tier.unwrap_or_default()));
            print_items(&cost, tokens, schedule.rates_for(tokens.input), latency, out);
        }
        (_, Tariff::External | Tariff::Unpriced) => {
            out.heading(&format!("{id} under release {release}"));
            say!(out, "OpenGeni debits {} for it, as it is paid for elsewhere.", cost.total());
        }
    }
    Ok(Verdict::Sound)
}

fn print_items(cost: &Cost, tokens: Tokens, rates: &Rates, latency: Latency, out: &mut Output) {
    let mut rows = Vec::new();
    for (item, tokens, rate, cost) in [
        ("uncached input", tokens.input - tokens.cached, rates.input, cost.uncached_input()),
        ("cached input", tokens.cached, rates.cached_or_input(), cost.cached_input()),
        ("output", tokens.output, rates.output, cost.output()),
    ] {
        let (tokens, rate) = (thousands(tokens), Micros(rate).to_string());
        rows.push([item.to_owned(), tokens, rate, thousands(cost.0), dollars(cost)]);
    }
    let mut add = |item: &str, sign: &str, cost: Micros| {
        let [micros, dollars] = [thousands(cost.0), dollars(cost)].map(|it| format!("{sign}{it}"));
        rows.push([item.to_owned(), String::new(), String::new(), micros, dollars]);
    };
    add("margin", "", cost.margin());
    if latency != Latency::Standard {
        let sign = if cost.latency_micros() < 0 { "-" } else { "" };
        add(&format!("{latency} mode"), sign, Micros(cost.latency_micros().unsigned_abs()));
    }
    add("total", "", cost.total());
    add("provider's cost", "", cost.provider());
    out.table(["ITEM", "TOKENS", "PER MILLION", "MICROS", "DOLLARS"], 1, rows);
}
