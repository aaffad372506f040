mod usage_log;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::ArgGroup;
use opengeni_config::Config;
use opengeni_config::catalog::Catalog;
use opengeni_config::contracts::Metering;
use opengeni_config::input::Code;
use opengeni_config::pricing::{CostError, Micros, Rates, Schedule, Tokens};
use serde_json::json;

use crate::codes;
use crate::load::unknown_model;
use crate::options::Options;
use crate::output::{Output, thousands};
use crate::verdict::{Fault, Verdict};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").args(["input", "output", "usage"]).multiple(true).required(true))]
pub(crate) struct Args {
    /// The model's id or alias. With --usage, that of the rows that name none
    #[arg(required_unless_present = "usage")]
    model: Option<String>,
    /// Input tokens, cached ones included
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    input: u64,
    /// How many of the input tokens were cached
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    cached: u64,
    /// Output tokens
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    output: u64,
    /// A JSON Lines log with rows such as {"model": "…", "usage": {…}}, or `-`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input", "cached", "output"])]
    usage: Option<PathBuf>,
}

/// The schedules that calls are priced at.
struct Tariffs<'a> {
    catalog: &'a Catalog,
    free: Schedule,
}

impl<'a> Tariffs<'a> {
    fn new(config: &'a Config) -> anyhow::Result<Self> {
        let free = Rates { input: 0, cached_input: None, output: 0, margin_bps: None };
        let free = free.try_into()?;
        Ok(Self { catalog: config.catalog().for_turns(), free })
    }

    /// A model's id and schedule. One that is no longer on offer may still have a price.
    fn find<'n>(
        &'n self,
        name: &'n str,
    ) -> Result<(&'n str, &'n Schedule), (&'static Code, Fault)> {
        match self.catalog.get(name) {
            Some(model) if model.provider().billing().metering == Metering::External => {
                Ok((model.id(), &self.free))
            }
            Some(model) => {
                model.pricing().map(|schedule| (model.id().as_str(), schedule)).ok_or_else(|| {
                    (
                        &codes::MISSING_PRICING,
                        Fault::of(CostError::MissingPricing(model.id().to_string())),
                    )
                })
            }
            None => {
                self.catalog.prices().get(name).map(|schedule| (name, schedule)).ok_or_else(|| {
                    (&codes::UNKNOWN_MODEL, Fault::of("the row's model is not in the catalog"))
                })
            }
        }
    }
}

pub(crate) fn run(
    args: &Args,
    config: &Config,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let tariffs = Tariffs::new(config)?;
    if let Some(path) = &args.usage {
        return usage_log::run(path, args.model.as_deref(), &tariffs, options, out);
    }
    let tokens = Tokens { input: args.input, cached: args.cached, output: args.output };
    ensure!(tokens.cached <= tokens.input, "--cached is a part of --input, so it cannot be larger");
    let name = args.model.as_deref().context("a model is needed")?;
    let (model, schedule) = tariffs.find(name).map_err(|(_, fault)| {
        if tariffs.catalog.get(name).is_some() {
            fault
        } else {
            unknown_model(tariffs.catalog, name)
        }
    })?;
    let cost = schedule.cost(&tokens.into()).map_err(Fault::of)?;

    if out.is_json() {
        let mut answer = json!(cost);
        answer["model"] = model.into();
        out.json(&answer)?;
        return Ok(Verdict::Sound);
    }
    out.heading(&match cost.requests().first().and_then(|request| request.tier) {
        _ if std::ptr::eq(schedule, &raw const tariffs.free) => {
            format!("{model}, which a subscription pays for")
        }
        Some(minimum) => format!("{model}, at the tier from {} input tokens", thousands(minimum)),
        None => model.to_owned(),
    });
    let rates = schedule.rates_for(tokens.input);
    let row = |item: &str, metered: Option<(u64, u64)>, cost: Micros| {
        let (tokens, rate) = metered
            .map(|(tokens, rate)| (thousands(tokens), Micros(rate).to_string()))
            .unwrap_or_default();
        [item.to_owned(), tokens, rate, thousands(cost.0), cost.to_string()]
    };
    let rows = [
        row(
            "uncached input",
            Some((tokens.input - tokens.cached, rates.input)),
            cost.uncached_input(),
        ),
        row("cached input", Some((tokens.cached, rates.cached_or_input())), cost.cached_input()),
        row("output", Some((tokens.output, rates.output)), cost.output()),
        row("margin", None, cost.margin()),
        row("total", None, cost.total()),
    ];
    out.table(["ITEM", "TOKENS", "PER MILLION", "MICROS", "DOLLARS"], 1, rows);
    Ok(Verdict::Sound)
}
