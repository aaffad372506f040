//! Finds out whether a change could reach a model that cannot be seen, by trying it on one.
//!
//! Each setting that something unseen may decide gets a text under which the most can go wrong: the
//! other provider, unusual limits, and model lists that lack the usual models and have others. The
//! catalog then decides what breaks, so none of its rules is repeated here.

use opengeni_config::catalog::{Catalog, PriceList};
use opengeni_config::input::Set;
use opengeni_config::settings::names::*;
use serde_json::json;

use super::comparison::{Comparison, StandIns};

pub(super) fn for_unseen(comparison: &Comparison<'_>) -> StandIns {
    let [old, new] = comparison.pair.both().map(|it| it.config().catalog().for_turns());
    let unseen = comparison.inputs.iter().filter(|input| input.is_unseen_alike());
    unseen
        .filter_map(|input| {
            let variable = input.setting.variable;
            Some((variable, stand_in(variable, old, new)?))
        })
        .collect()
}

/// There is none for a setting that can only override what a change does, such as a price table.
fn stand_in(variable: &str, old: &Catalog, new: &Catalog) -> Option<String> {
    let text = match variable {
        OPENGENI_MODEL_PROVIDERS_JSON => return Some(registry(old, new)),
        OPENGENI_OPENAI_ALLOWED_MODELS => return Some(allowed_models(old, new)),
        OPENGENI_OPENAI_MODEL => "unseen-default-model",
        OPENGENI_OPENAI_PROVIDER => "azure",
        OPENGENI_OPENAI_REASONING_EFFORT | OPENGENI_OPENAI_ALLOWED_REASONING_EFFORTS => "minimal",
        OPENGENI_CONTEXT_WINDOW_TOKENS => "765432",
        OPENGENI_CONTEXT_EFFECTIVE_WINDOW_TOKENS => "654321",
        OPENGENI_CONTEXT_AUTO_COMPACT_THRESHOLD_TOKENS => "543210",
        OPENGENI_MODEL_TOOL_OUTPUT_TRUNCATION_TOKENS => "4321",
        OPENGENI_CODEX_SUBSCRIPTION_ENABLED | OPENGENI_SUPERGROK_SUBSCRIPTION_ENABLED => "true",
        OPENGENI_VERCEL_AI_GATEWAY_API_KEY => "unseen-key",
        _ => return None,
    };
    Some(text.to_owned())
}

/// A model that takes all that it can from the deployment, and one for each price that changes.
fn registry(old: &Catalog, new: &Catalog) -> String {
    let ids = ["unseen/model"].into_iter().chain(repriced(old, new));
    let models: Vec<_> = ids.map(|id| json!({"id": id, "reasoningEffort": true})).collect();
    json!([{"id": "unseen", "baseUrl": "https://unseen.example", "apiKey": "-", "models": models}])
        .to_string()
}

/// OpenAI's other models, whose names a new registry model may take, and those whose price changes.
/// Any other model that is new to the registry is taken to be new to the deployment.
fn allowed_models(old: &Catalog, new: &Catalog) -> String {
    let known = PriceList::built_in(old.release());
    let is_declared = |id: &str| new.get(id).is_some_and(|model| !model.provider().is_built_in());
    let others = repriced(old, new).into_iter().filter(|id| !is_declared(id));
    let ids = known.iter().map(|(id, _)| id).filter(|id| id.starts_with("gpt-")).chain(others);
    let unseen: Vec<_> = ids.filter(|id| old.get(id).is_none()).chain(["unseen-model"]).collect();
    unseen.join(",")
}

fn repriced<'a>(old: &'a Catalog, new: &'a Catalog) -> Set<&'a str> {
    let [old, new] = [old, new].map(Catalog::prices);
    let ids = old.iter().chain(new.iter()).map(|(id, _)| id);
    ids.filter(|id| old.get(id) != new.get(id)).collect()
}
