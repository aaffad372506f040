//! The provider that the plain settings describe, OpenAI or Azure, and its models.

use std::sync::Arc;

use opengeni_contracts::{Capability, Id, WireApi};
use opengeni_input::{Diagnostic, Env, Map, Report, Set};
use opengeni_settings::names::*;
use opengeni_settings::{BuiltInProvider, Models, Settings, Variable};

use crate::client::AzureRoute;
use crate::declaration::Declaration;
use crate::defaults::Defaults;
use crate::gpt::{self, Family};
use crate::registry::Name;
use crate::{DeclaredLimits, Provider, ProviderKind, base_url, codes};

pub(crate) fn provider(
    Settings { models, azure, .. }: &Settings,
    defaults: &Defaults,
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
    let base_url = url.and_then(|url| {
        let parsed = base_url::parse(url.expose());
        if let Err(fault) = parsed {
            let variable = Variable::name_in(variable, env);
            report.push_if_readable(Diagnostic::new(&codes::INVALID_BASE_URL, [variable], fault));
        }
        parsed.ok().map(|url| String::from(url).into())
    });
    Provider {
        label: Some(label.into()),
        is_built_in: true,
        base_url,
        api_key: api_key.cloned(),
        azure: route,
        ..defaults.provider(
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

/// The variable that has one of [`model_ids`].
pub(crate) fn variable_with(id: &str, models: &Models) -> &'static str {
    if id == models.default_model { OPENGENI_OPENAI_MODEL } else { OPENGENI_OPENAI_ALLOWED_MODELS }
}

/// Whether one of [`model_ids`] is really the built-in provider's. The default model may instead
/// be the registry's or a subscription's.
pub(crate) fn serves(id: &str, registry: &Map<Id, Name>, defaults: &Defaults) -> bool {
    let mut subscriptions =
        defaults.features().connections.iter().filter(|it| it.switch().is_some());
    !subscriptions.any(|it| id.starts_with(it.model_prefix())) && !registry.contains_key(id)
}

pub(crate) fn models<'a>(
    ids: impl Iterator<Item = &'a Id>,
    provider: &Arc<Provider>,
    defaults: &Defaults,
    settings: &Settings,
) -> Vec<Declaration> {
    let describe = |family: Family| {
        let mut capabilities = defaults.assumed(true, settings.models.web_search_enabled);
        family.describe(&mut capabilities);
        if family == Family::Listed && provider.is_openai_itself() {
            capabilities.hosted_tools.image_generation = Some(Capability::SUPPORTED);
        }
        defaults.share(capabilities)
    };
    let mut by_family = [None, None, None];
    let declare = |id: &Id| {
        let family = if defaults.features().knows_gpt_5_6 { Family::of(id) } else { Family::Other };
        let own = defaults.execution_limits;
        let limits = match family {
            Family::Listed => gpt::LIMITS,
            Family::Unlisted | Family::Other => DeclaredLimits {
                context_window_tokens: Some(own.context_window_tokens),
                ..DeclaredLimits::default()
            },
        };
        Declaration {
            id: id.clone(),
            upstream_id: id.clone(),
            aliases: Vec::new(),
            route: None,
            label: None,
            short_label: None,
            provider: Arc::clone(provider),
            capabilities: Arc::clone(
                by_family[family as usize].get_or_insert_with(|| describe(family)),
            ),
            limits: DeclaredLimits {
                tool_output_truncation_tokens: Some(own.tool_output_truncation_tokens),
                ..limits
            },
        }
    };
    ids.map(declare).collect()
}
