use opengeni_config::Secret;
use opengeni_config::catalog::{Model, Provider};
use opengeni_config::contracts::{Capabilities, Metering};
use opengeni_config::pricing::{Micros, Rates};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON;
use opengeni_deploy::Workload;

use crate::load::unknown_model;
use crate::output::{Output, list, say, thousands};
use crate::verdict::Verdict;

const PRICE_UNIT: &str = "Prices are in dollars per million tokens, before the margin.";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One model's id or alias
    id: Option<String>,
}

pub(crate) fn run(args: &Args, workload: &Workload, out: &mut Output) -> anyhow::Result<Verdict> {
    let catalog = workload.config().catalog().for_turns();
    let model =
        args.id.as_deref().map(|id| catalog.get(id).ok_or_else(|| unknown_model(catalog, id)));
    match (model.transpose()?, out.is_json()) {
        (Some(model), true) => out.json(model)?,
        (Some(model), false) => describe(model, workload, out),
        (None, true) => out.json(&catalog.models())?,
        (None, false) => tabulate(catalog.models(), out),
    }
    Ok(Verdict::Sound)
}

fn tabulate(models: &[Model], out: &mut Output) {
    let rows = models.iter().flat_map(|model| {
        prices(model).into_iter().enumerate().map(
            |(index, [tier, input, cached, output, margin])| {
                let [name, provider, window] = match index {
                    0 => [
                        model.id().to_string(),
                        model.provider().id().to_string(),
                        thousands(model.context().window_tokens),
                    ],
                    _ => [format!("  {tier}"), String::new(), String::new()],
                };
                [name, provider, window, input, cached, output, margin]
            },
        )
    });
    out.table(["MODEL", "PROVIDER", "WINDOW", "INPUT", "CACHED", "OUTPUT", "MARGIN"], 2, rows);
    say!(out, "{PRICE_UNIT}\n");
    let versions =
        models.iter().map(|model| [model.id().to_string(), model.definition_version().to_string()]);
    out.table(["MODEL", "DEFINITION VERSION"], 2, versions);
}

fn describe(model: &Model, workload: &Workload, out: &mut Output) {
    let (provider, context, capabilities) =
        (model.provider(), model.context(), model.capabilities());
    let (credential, billing) = (provider.credential_source(), provider.billing());
    let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
    out.heading(model.id());
    out.fields([
        ("label", model.label().to_owned()),
        ("aliases", or_none(list(model.aliases()))),
        ("provider", format!("{}, through the {} API", provider.id(), provider.api())),
        ("upstream id", model.upstream_id().to_string()),
        ("base URL", base_url(provider, workload)),
        ("headers", or_none(list(provider.headers().map(|(name, _)| name)))),
        ("query", or_none(list(provider.query().map(|(name, _)| name)))),
        ("credential", format!("{} ({})", credential.kind(), credential.mechanism())),
        ("billing", format!("{} pays; metering is {}", billing.upstream_payer, billing.metering)),
        ("window", thousands(context.window_tokens)),
        ("input budget", thousands(context.input_budget_tokens)),
        ("compacts at", thousands(context.compaction_threshold_tokens)),
        ("tool output", thousands(context.tool_output_truncation_tokens)),
        ("efforts", or_none(list(&capabilities.reasoning.efforts))),
        (
            "modalities",
            format!(
                "{} in; {} out",
                list(&capabilities.input_modalities),
                list(&capabilities.output_modalities)
            ),
        ),
        ("can use", or_none(list(runnable(capabilities)))),
        ("version", model.definition_version().to_string()),
    ]);
    say!(out);
    out.table(["INPUT SIZE", "INPUT", "CACHED", "OUTPUT", "MARGIN"], 1, prices(model));
    say!(out, "{PRICE_UNIT}");
}

fn base_url(provider: &Provider, workload: &Workload) -> String {
    let holds_url = |name: &&str| {
        if provider.is_built_in() {
            name.ends_with("OPENAI_BASE_URL") || name.ends_with("OPENAI_ENDPOINT")
        } else {
            *name == OPENGENI_MODEL_PROVIDERS_JSON
        }
    };
    match provider.base_url() {
        None => "the provider's own".to_owned(),
        Some(_) if workload.env().names().filter(holds_url).any(|it| workload.is_masked(it)) => {
            Secret::MASK.to_owned()
        }
        Some(url) => url.redacted(),
    }
}

fn runnable(
    Capabilities { function_calling, structured_output, hosted_tools, transports, .. }: &Capabilities,
) -> Vec<&str> {
    let all = [
        ("functions", function_calling),
        ("structured output", structured_output),
        ("web search", &hosted_tools.web_search),
        ("X search", &hosted_tools.x_search),
        ("code execution", &hosted_tools.code_execution),
        ("streaming", &transports.sse),
        ("web sockets", &transports.responses_web_socket),
        ("realtime audio", &transports.realtime_audio),
    ];
    all.into_iter().filter(|(_, capability)| capability.runnable).map(|(name, _)| name).collect()
}

/// A row for the default rates, and one for each tier.
fn prices(model: &Model) -> Vec<[String; 5]> {
    let is_external = model.provider().billing().metering == Metering::External;
    let Some(schedule) = model.pricing().filter(|_| !is_external) else {
        return vec![
            ["any", if is_external { "external" } else { "no price" }, "", "", ""]
                .map(str::to_owned),
        ];
    };
    let row = |tier: String, rates: &Rates| {
        let [input, cached, output] = [rates.input, rates.cached_or_input(), rates.output]
            .map(|rate| Micros(rate).to_string());
        [tier, input, cached, output, percent(rates.margin())]
    };
    let tiers = schedule
        .tiers()
        .iter()
        .map(|tier| row(format!("from {}", thousands(tier.minimum_input_tokens)), &tier.pricing));
    [row("from 0".to_owned(), schedule.default_rates())].into_iter().chain(tiers).collect()
}

fn percent(basis_points: u64) -> String {
    let fraction = format!(".{:02}", basis_points % 100);
    format!("{}{}%", basis_points / 100, fraction.trim_end_matches('0').trim_end_matches('.'))
}
