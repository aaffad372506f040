//! The provider that the plain settings describe, OpenAI or Azure, and its models.

use std::sync::Arc;

use opengeni_contracts::{Id, WireApi};
use opengeni_input::{Diagnostic, Env, Map, Report, Set};
use opengeni_settings::names::{
    OPENGENI_AZURE_OPENAI_BASE_URL, OPENGENI_AZURE_OPENAI_ENDPOINT, OPENGENI_OPENAI_BASE_URL,
    OPENGENI_OPENAI_PROVIDER,
};
use opengeni_settings::{BuiltInProvider, Models, Settings, Variable};

use crate::defaults::Defaults;
use crate::limits::DeclaredLimits;
use crate::model::Declaration;
use crate::registry::Name;
use crate::request::AzureRoute;
use crate::{Provider, ProviderKind, base_url, codex};

pub(crate) fn provider(
    Settings { models, azure, .. }: &Settings,
    env: &Env,
    report: &mut Report,
) -> Provider {
    let (label, api_key, route, (variable, url)) = match models.provider {
        BuiltInProvider::OpenAi => (
            "OpenAI",
            models.openai_api_key.as_ref(),
            None,
            (OPENGENI_OPENAI_BASE_URL, &models.openai_base_url),
        ),
        BuiltInProvider::Azure => {
            let route = AzureRoute {
                deployment: azure.deployment.clone().filter(|_| azure.base_url.is_none()),
                api_version: azure.api_version.clone(),
                uses_ad_token: azure.api_key.is_none(),
            };
            let url = match azure.base_url {
                Some(_) => (OPENGENI_AZURE_OPENAI_BASE_URL, &azure.base_url),
                None => (OPENGENI_AZURE_OPENAI_ENDPOINT, &azure.endpoint),
            };
            ("Azure OpenAI", azure.api_key.as_ref().or(azure.ad_token.as_ref()), Some(route), url)
        }
    };
    // If the choice of provider is faulty, this may be the URL of the other.
    let url = url.as_ref().filter(|_| report.is_readable(OPENGENI_OPENAI_PROVIDER));
    let flag = |code, predicate| {
        report.push_if_readable(Diagnostic::new(
            code,
            [Variable::name_in(variable, env)],
            predicate,
        ))
    };
    Provider {
        label: Some(label.to_owned()),
        is_built_in: true,
        base_url: url.and_then(|url| base_url::read(url.expose(), flag)),
        api_key: api_key.cloned(),
        azure: route,
        ..Provider::new(
            Id::from_static(models.provider.as_str()),
            ProviderKind::ApiKey,
            WireApi::Responses,
        )
    }
}

/// The default model, then the allowed ones.
pub(crate) fn model_ids(models: &Models) -> Set<Id> {
    [&models.default_model]
        .into_iter()
        .chain(&models.allowed_models)
        .filter_map(|id| Id::new(id))
        .collect()
}

/// Whether one of [`model_ids`] is really the built-in provider's. The default model may instead
/// be the registry's or a subscription's.
pub(crate) fn serves(id: &str, registry: &Map<Id, Name>) -> bool {
    !id.starts_with(codex::MODEL_PREFIX) && !registry.contains_key(id)
}

pub(crate) fn model(
    id: &Id,
    provider: &Arc<Provider>,
    defaults: &Defaults,
    settings: &Settings,
) -> Declaration {
    Declaration {
        id: id.clone(),
        upstream_id: id.clone(),
        aliases: Vec::new(),
        label: None,
        provider: Arc::clone(provider),
        capabilities: defaults.capabilities(true, settings.models.web_search_enabled),
        limits: DeclaredLimits {
            context_window_tokens: Some(defaults.context.window_tokens),
            tool_output_truncation_tokens: Some(defaults.context.tool_output_truncation_tokens),
            ..DeclaredLimits::default()
        },
    }
}
