//! Lists the models of a deployment, or describes one.

use opengeni_config::Secret;
use opengeni_config::catalog::{Latency, Model, Tariff};
use opengeni_config::contracts::Capabilities;
use opengeni_config::input::text::escape;
use opengeni_config::pricing::{Micros, Rates, Schedule};
use opengeni_deploy::{Workload, show_text};
use serde::Serialize;
use serde_json::Value;

use crate::load::{mention_release, unknown_model};
use crate::output::{Output, list, percent, say, thousands};
use crate::verdict::Verdict;

const PRICE_UNIT: &str = "Prices are in dollars per million tokens, before the margin.";
const EXTERNAL: &str = "paid for outside OpenGeni";
/// Where a model's JSON has a name that an operator wrote.
const NAMES: [&str; 6] = [
    "/id",
    "/label",
    "/shortLabel",
    "/providerLabel",
    "/upstreamModelId",
    "/deployment/upstreamModelId",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One model's id or alias
    id: Option<String>,
}

pub(crate) fn run(args: &Args, workload: &Workload, out: &mut Output) -> anyhow::Result<Verdict> {
    let catalog = workload.config().catalog().for_turns();
    mention_release(workload, out);
    let model =
        args.id.as_deref().map(|id| catalog.get(id).ok_or_else(|| unknown_model(workload, id)));
    match (model.transpose()?, out.is_json()) {
        (Some(model), true) => out.json(&Json::of(model, workload)?)?,
        (Some(model), false) => describe(model, workload, out),
        (None, true) => {
            let models = catalog.models().iter().map(|model| Json::of(model, workload));
            out.json(&models.collect::<Result<Vec<_>, _>>()?)?;
        }
        (None, false) => tabulate(catalog.models(), workload, out),
    }
    Ok(Verdict::Sound)
}

#[derive(Serialize)]
#[serde(untagged)]
enum Json<'a> {
    Whole(&'a Model),
    Masked(Value),
}

impl<'a> Json<'a> {
    fn of(model: &'a Model, workload: &Workload) -> serde_json::Result<Self> {
        let names = [model.label(), model.provider().label(), model.upstream_id()];
        let mut names = names.into_iter().chain(model.short_label());
        if names.all(|name| workload.show_name(model, name) == name) {
            return Ok(Self::Whole(model));
        }
        let mut json = serde_json::to_value(model)?;
        for pointer in NAMES {
            if let Some(Value::String(name)) = json.pointer_mut(pointer) {
                *name = workload.show_name(model, name).to_owned();
            }
        }
        Ok(Self::Masked(json))
    }
}

fn tabulate(models: &[Model], workload: &Workload, out: &mut Output) {
    let id = |model: &Model| workload.show_name(model, model.id()).to_owned();
    let window = |model: &Model| thousands(model.context().window_tokens);
    for models in models.chunk_by(|a, b| a.provider().id() == b.provider().id()) {
        let provider = models[0].provider().id();
        if models.iter().all(|model| model.tariff() == Tariff::External) {
            out.heading(&format!("Provider {provider}, {EXTERNAL}"));
            out.table(["MODEL", "WINDOW"], 1, models.iter().map(|it| [id(it), window(it)]));
        } else {
            out.heading(&format!("Provider {provider}"));
            let rows = models.iter().flat_map(|model| rows(model, id(model), window(model)));
            out.table(["MODEL", "WINDOW", "INPUT", "CACHED", "OUTPUT", "MARGIN"], 1, rows);
        }
        say!(out);
    }
    say!(out, "{PRICE_UNIT}\n");
    out.heading("Definition versions");
    for model in models {
        say!(out, "{}\n  {}", escape(&id(model)), model.definition_version());
    }
}

/// A row for the model, and one for each further tier and speed.
fn rows(model: &Model, id: String, window: String) -> Vec<[String; 6]> {
    let row = |label: String, [input, cached, output, margin]: [String; 4]| {
        [format!("  {label}"), String::new(), input, cached, output, margin]
    };
    let mut rows = match model.tariff() {
        Tariff::Priced(schedule) => prices(schedule).map(|(size, it)| row(size, it)).collect(),
        Tariff::External | Tariff::Unpriced => {
            vec![row(String::new(), ["no price", "", "", ""].map(str::to_owned))]
        }
    };
    (rows[0][0], rows[0][1]) = (id, window);
    let faster = model.latency_modes().filter(|mode| *mode != Latency::Standard);
    rows.extend(faster.map(|mode| row(speed(model, mode), Default::default())));
    rows
}

fn describe(model: &Model, workload: &Workload, out: &mut Output) {
    let (provider, context, capabilities) =
        (model.provider(), model.context(), model.capabilities());
    let (credential, billing) = (provider.credential_source(), provider.billing());
    let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
    let show = |name| workload.show_name(model, name).to_owned();
    let base_url = workload.show_base_url(provider);
    let (input, output) = (&capabilities.input_modalities, &capabilities.output_modalities);
    // A name can be a secret that was pasted in the wrong place.
    let fields_of = |names: Vec<&str>| {
        if workload.masks_registry_of(provider) && !names.is_empty() {
            return Secret::MASK.to_owned();
        }
        or_none(list(names.into_iter().map(show_text)))
    };
    let speeds = || or_none(list(model.latency_modes().map(|mode| speed(model, mode))));

    out.heading(&show(model.id()));
    let fields = [
        ("label", Some(show(model.label()))),
        ("short label", model.short_label().map(show)),
        ("aliases", Some(or_none(list(model.aliases())))),
        ("provider", Some(format!("{}, through the {} API", provider.id(), provider.api()))),
        ("upstream id", Some(show(model.upstream_id()))),
        ("gateway route", model.gateway_route().map(|route| route.only.join(", then "))),
        ("base URL", base_url.or_else(|| Some("the provider's own".to_owned()))),
        ("headers", Some(fields_of(provider.headers().map(|(name, _)| name).collect()))),
        ("query", Some(fields_of(provider.query().map(|(name, _)| name).collect()))),
        ("credential", Some(format!("{} ({})", credential.kind(), credential.mechanism()))),
        (
            "billing",
            Some(format!("{} pays; metering is {}", billing.upstream_payer, billing.metering)),
        ),
        ("window", Some(thousands(context.window_tokens))),
        ("input budget", Some(thousands(context.input_budget_tokens))),
        ("compacts at", Some(thousands(context.compaction_threshold_tokens))),
        ("tool output", Some(thousands(context.tool_output_truncation_tokens))),
        ("efforts", Some(or_none(list(&capabilities.reasoning.efforts)))),
        ("latency modes", model.release().has_latency_modes().then(speeds)),
        ("modalities", Some(format!("{} in; {} out", list(input), list(output)))),
        ("file types", capabilities.input_file_media_types.as_ref().map(|it| or_none(list(it)))),
        ("can use", Some(or_none(list(runnable(capabilities))))),
    ];
    out.fields(fields.into_iter().filter_map(|(label, value)| Some((label, value?))));
    say!(out, "  definition version\n    {}\n", model.definition_version());
    match model.tariff() {
        Tariff::Priced(schedule) => {
            let rows = prices(schedule).map(|(size, rates)| [size].into_iter().chain(rates));
            out.table(["INPUT SIZE", "INPUT", "CACHED", "OUTPUT", "MARGIN"], 1, rows);
            say!(out, "{PRICE_UNIT}");
        }
        Tariff::External => say!(out, "Its calls are {EXTERNAL}."),
        Tariff::Unpriced => say!(out, "It has no price."),
    }
}

/// A latency mode, and what it does to a charge.
fn speed(model: &Model, mode: Latency) -> String {
    match model.multiplier_bps(mode).filter(|_| model.tariff() != Tariff::External) {
        Some(multiplier) => format!("{mode} (costs {})", percent(multiplier)),
        None => mode.to_string(),
    }
}

fn runnable(capabilities: &Capabilities) -> impl Iterator<Item = &str> {
    let Capabilities { hosted_tools: tools, transports, .. } = capabilities;
    let all = [
        ("functions", capabilities.function_calling.runnable),
        ("structured output", capabilities.structured_output.runnable),
        ("web search", tools.web_search.runnable),
        ("X search", tools.x_search.runnable),
        ("code execution", tools.code_execution.runnable),
        ("image generation", tools.image_generation.is_some_and(|it| it.runnable)),
        ("prompt caching", capabilities.prompt_caching.is_some_and(|it| it.runnable)),
        ("streaming", transports.sse.runnable),
        ("web sockets", transports.responses_web_socket.runnable),
        ("realtime audio", transports.realtime_audio.runnable),
    ];
    all.into_iter().filter_map(|(name, is_runnable)| is_runnable.then_some(name))
}

/// The default rates and those of each tier, each with the size of input from which they apply.
fn prices(schedule: &Schedule) -> impl Iterator<Item = (String, [String; 4])> {
    let cells = |rates: &Rates| {
        let [input, cached, output] = [rates.input, rates.cached_or_input(), rates.output]
            .map(|rate| Micros(rate).to_string());
        [input, cached, output, percent(rates.margin())]
    };
    let tiers = schedule.tiers().iter().map(|tier| (tier.minimum_input_tokens, &tier.pricing));
    let all = [(0, schedule.default_rates())].into_iter().chain(tiers);
    all.map(move |(size, rates)| (format!("from {}", thousands(size)), cells(rates)))
}
