//! The models that a workspace's ChatGPT subscription adds.

use std::sync::Arc;

use opengeni_contracts::{Id, WireApi};
use opengeni_input::{Diagnostic, Report, Severity};
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::{
    OPENGENI_CODEX_SUBSCRIPTION_ENABLED, OPENGENI_MODEL_PROVIDERS_JSON,
};

use crate::catalog::Shared;
use crate::limits::DeclaredLimits;
use crate::model::Declaration;
use crate::{Catalog, Model, Provider, ProviderKind};

pub(crate) const PROVIDER_ID: &str = "codex-subscription";
pub(crate) const MODEL_PREFIX: &str = "codex/";

const MODEL_IDS: [&str; 3] = ["codex/gpt-5.6-sol", "codex/gpt-5.6-terra", "codex/gpt-5.6-luna"];
const LIMITS: DeclaredLimits = DeclaredLimits {
    context_window_tokens: Some(272_000),
    effective_context_window_tokens: Some(258_400),
    auto_compact_token_limit: Some(244_800),
    tool_output_truncation_tokens: Some(10_000),
};

/// `None` if the registry declares this provider itself.
pub(crate) fn overlay(catalog: &Catalog) -> Option<(Arc<Provider>, Vec<Model>)> {
    if is_declared(catalog) {
        return None;
    }
    let provider = Arc::new(Provider {
        label: Some("Codex (ChatGPT subscription)".to_owned()),
        base_url: Some("https://chatgpt.com/backend-api".into()),
        ..Provider::new(
            Id::from_static(PROVIDER_ID),
            ProviderKind::CodexSubscription,
            WireApi::Responses,
        )
    });
    let Shared { defaults, prices, .. } = &*catalog.shared;
    let declare = |id: &'static str| {
        let slug = id.trim_start_matches(MODEL_PREFIX);
        Declaration {
            id: Id::from_static(id),
            upstream_id: Id::from_static(slug),
            aliases: Vec::new(),
            label: Some(slug.to_owned()),
            provider: Arc::clone(&provider),
            capabilities: defaults.capabilities(true, false),
            limits: LIMITS,
        }
    };
    let unclaimed = MODEL_IDS.into_iter().filter(|id| catalog.get(id).is_none());
    let models = Model::all(unclaimed.map(declare), defaults, prices);
    Some((provider, models))
}

pub(crate) fn check_for_clashes(catalog: &Catalog, report: &mut Report) {
    for id in MODEL_IDS.into_iter().filter(|id| catalog.get(id).is_some() && !is_declared(catalog))
    {
        let variables = [OPENGENI_MODEL_PROVIDERS_JSON, OPENGENI_CODEX_SUBSCRIPTION_ENABLED];
        let predicate = format!("declares `{id}`, which is a model of the Codex subscription");
        report.push_with(Severity::Error, || Diagnostic::new(&DUPLICATE_ID, variables, predicate));
    }
}

fn is_declared(catalog: &Catalog) -> bool {
    catalog.providers().any(|provider| provider.id() == PROVIDER_ID)
}
