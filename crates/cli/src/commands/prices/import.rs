use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail, ensure};
use opengeni_config::input::Set;
use opengeni_config::input::text::{is_identifier, near_miss, quote};
use opengeni_config::pricing::Schedule;
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON;
use opengeni_config::{Config, Env};
use serde::Serialize;

use super::convert::{Boundary, Converter, Loss};
use super::source::{self, Limit, Model, Provider};
use crate::files;
use crate::output::{Output, count, escape_in_json, list, note, say};
use crate::verdict::Verdict;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// models.dev's api.json, or `-`
    file: PathBuf,
    /// The provider's id in that file
    #[arg(long, value_name = "ID")]
    provider: String,
    /// A model's id in that file; repeat it for more [default: all]
    #[arg(long = "model", value_name = "ID")]
    models: Vec<String>,
    /// The root of the provider's OpenAI-style API, if the file has none or another is wanted
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The margin on every rate, in basis points: 2500 is 25%
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000))]
    margin_bps: Option<u64>,
    /// Whether a request of exactly a tier's size pays the tier's rates
    #[arg(long, value_enum, value_name = "SIDE", default_value_t)]
    tier_boundary: Boundary,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ProviderEntry<'a> {
    id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    api: &'static str,
    base_url: &'a str,
    api_key_env: &'a str,
    models: Vec<ModelEntry<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ModelEntry<'a> {
    id: String,
    upstream_model_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    context_window_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effective_context_window_tokens: Option<u64>,
    reasoning_effort: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pricing: Option<Schedule>,
}

/// For each remark, the models that it is about.
type Remarks<'a> = BTreeMap<String, Set<&'a str>>;

pub(super) fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let text = files::read(&args.file)?;
    let source = source::parse(&text, &args.file)?;
    let provider = source
        .get(&args.provider)
        .ok_or_else(|| lacking("provider", &args.provider, source.keys()))?;
    let base_url = base_url(args, provider)?;
    let wanted: Set<_> = if args.models.is_empty() {
        provider.models.keys().collect()
    } else {
        args.models.iter().collect()
    };
    ensure!(!wanted.is_empty(), "the source lists no models for {}", quote(&args.provider));

    let (id, mut remarks) = (source::registry_id(&args.provider), Remarks::new());
    let entry = |name: &'_ String| {
        let found = provider.models.get_key_value(name);
        let (name, model) = found.ok_or_else(|| lacking("model", name, provider.models.keys()))?;
        Ok(model_entry(&id, name, model, args, &mut remarks))
    };
    let models = wanted.into_iter().map(entry).collect::<anyhow::Result<_>>()?;
    let key_variable = key_variable(&id, provider);
    let entry = ProviderEntry {
        id: &id,
        label: label(provider.name.as_deref()),
        api: api(provider),
        base_url,
        api_key_env: &key_variable,
        models,
    };

    // With these spelt out, the value can be pasted between single quotes in any env file.
    let registry =
        escape_in_json(&serde_json::to_string(&[entry])?, |c| matches!(c, '\'' | '$' | '#' | '`'));
    check(&registry, &key_variable)?;
    if id != args.provider {
        note!(
            "the registry cannot take the id {}, so the provider is {}",
            quote(&args.provider),
            quote(&id)
        );
    }
    for (remark, models) in remarks {
        note!("{remark}, for {}: {}", count(models.len(), "model"), list(models));
    }
    note!("put the provider's key in {key_variable}");
    say!(out, "{registry}");
    Ok(Verdict::Sound)
}

fn lacking<'a>(kind: &str, id: &str, known: impl Iterator<Item = &'a String>) -> anyhow::Error {
    let help = near_miss(id, known.map(String::as_str))
        .map(|meant| format!("; did you mean {}?", quote(meant)));
    anyhow!("the source has no {kind} {}{}", quote(id), help.unwrap_or_default())
}

fn base_url<'a>(args: &'a Args, provider: &'a Provider<'_>) -> anyhow::Result<&'a str> {
    if let Some(url) = &args.base_url {
        return Ok(url);
    }
    let url = provider.api.as_deref().filter(|url| !url.is_empty());
    let url = url.with_context(|| {
        format!("the source has no URL for {}; give one with --base-url", quote(&args.provider))
    })?;
    ensure!(
        !url.contains("${"),
        "the source's URL has a blank to fill in, {url}; give the whole URL with --base-url"
    );
    Ok(url
        .strip_suffix("/chat/completions")
        .inspect(|root| note!("the base URL is cut to {root}"))
        .unwrap_or(url))
}

fn api(provider: &Provider<'_>) -> &'static str {
    match provider.npm.as_deref() {
        Some("@ai-sdk/openai" | "@ai-sdk/azure") => "responses",
        None | Some("@ai-sdk/openai-compatible" | "@openrouter/ai-sdk-provider") => "chat",
        Some(client) => {
            note!(
                "the source reaches this provider with {client}; check that the base URL serves OpenAI's Chat Completions"
            );
            "chat"
        }
    }
}

/// The source lists a provider's account, region and key variables alike.
fn key_variable(id: &str, provider: &Provider<'_>) -> String {
    let listed = ["API_KEY", "TOKEN", "_PAT", "KEY"]
        .iter()
        .find_map(|word| provider.env.iter().find(|name| name.contains(word)));
    let name = listed
        .cloned()
        .unwrap_or_else(|| format!("{}_API_KEY", id.to_uppercase().replace('-', "_")));
    if !is_identifier(&name) {
        note!("a shell cannot set {name}; if one starts your services, change `apiKeyEnv`");
    }
    name
}

fn label(name: Option<&str>) -> Option<&str> {
    name.filter(|name| !name.is_empty())
}

fn model_entry<'a>(
    provider: &str,
    name: &'a str,
    model: &'a Model<'_>,
    args: &Args,
    remarks: &mut Remarks<'a>,
) -> ModelEntry<'a> {
    let mut remark = |text: String| remarks.entry(text).or_default().insert(name);
    let mut converter =
        Converter { boundary: args.tier_boundary, margin_bps: args.margin_bps, losses: Vec::new() };
    let pricing = model.cost.as_ref().and_then(|cost| converter.schedule(cost));
    for loss in converter.losses {
        remark(match loss {
            Loss::Rounded => "a rate is rounded to a whole number of micros".to_owned(),
            Loss::Dropped(rate) => format!("the registry cannot hold the rate {}", quote(&rate)),
        });
    }
    let has_tiers = pricing.as_ref().is_some_and(|schedule| !schedule.tiers().is_empty());
    let boundary = match args.tier_boundary {
        Boundary::Exclusive => {
            "a tier starts one token above its size (--tier-boundary inclusive starts it at its size)"
        }
        Boundary::Inclusive => {
            "a tier starts at its size (--tier-boundary exclusive starts it one token above)"
        }
    };
    let circumstances = [
        (has_tiers, boundary),
        (pricing.is_none(), "the source has no usable price, so none is set"),
        (model.limit.context == 0, "the source has no context window, so the deployment's applies"),
        (model.provider.is_some(), "the source names another URL or client than the provider's"),
        (
            model.experimental.is_some_and(|modes| modes.get().contains("\"cost\"")),
            "the registry cannot hold the rates of experimental modes",
        ),
    ];
    for (_, text) in circumstances.into_iter().filter(|(holds, _)| *holds) {
        remark(text.to_owned());
    }
    ModelEntry {
        id: format!("{provider}/{name}"),
        upstream_model_id: name,
        label: label(model.name.as_deref()),
        context_window_tokens: Some(model.limit.context).filter(|&window| window > 0),
        effective_context_window_tokens: input_window(model.limit),
        reasoning_effort: model.reasoning,
        pricing,
    }
}

/// Without it, the deployment's output reserve would apply, and that alone fills a small window.
/// Many models list their whole window as the output limit, so output gets half of it at most.
fn input_window(Limit { context, input, output }: Limit) -> Option<u64> {
    let window =
        if (1..context).contains(&input) { input } else { context - output.min(context / 2) };
    (window > 0).then_some(window)
}

/// Loads the result as a service would, so that nothing is printed that `check` would refuse.
fn check(registry: &str, key_variable: &str) -> anyhow::Result<()> {
    match Config::load(&Env::from_iter([
        (OPENGENI_MODEL_PROVIDERS_JSON, registry),
        (key_variable, "key"),
    ])) {
        Ok(config) => config
            .warnings()
            .iter()
            .for_each(|warning| note!("{}; {}", warning.message(), warning.hint())),
        Err(report) => bail!(
            "the result would not load: {}",
            list(report.errors().map(opengeni_config::Diagnostic::message))
        ),
    }
    Ok(())
}
