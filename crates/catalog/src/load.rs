//! Builds a catalog from settings.

use std::sync::{Arc, OnceLock};

use opengeni_contracts::Id;
use opengeni_input::codes::TOO_LARGE;
use opengeni_input::json::Node;
use opengeni_input::{Diagnostic, Env, Map, Report, Secret, Set};
use opengeni_pricing::{Micros, VideoRates};
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::*;
use opengeni_settings::{Settings, Variable};

use crate::catalog::Shared;
use crate::connections::gateway;
use crate::defaults::Defaults;
use crate::registry::{Name, Registry};
use crate::{Catalog, Model, built_in, checks, codes, digest, warnings};

/// Every model's digest covers its provider's URL, headers and query, so hashing them all takes time
/// in proportion to their product. This much of it takes about a second.
const MAX_HASHED_BYTES: usize = 256 << 20;

impl Catalog {
    /// Loads the settings and builds their catalog. The error lists all that is wrong with either.
    pub fn load(env: &Env) -> Result<Self, Report> {
        let mut report = Report::default();
        let settings = Settings::read(env, &mut report);
        let catalog = Self::read(&settings, env, &mut report);
        report.into_result(catalog)
    }

    /// As [`load`](Self::load), for a caller with more to check. Faulty models are left out, so
    /// never run a service on the result if `report` has errors.
    pub fn read(settings: &Settings, env: &Env, report: &mut Report) -> Self {
        let defaults = Defaults::new(settings, env);
        let built_in = Arc::new(built_in::provider(settings, &defaults, env, report));
        let built_in_ids = built_in::model_ids(&settings.models);

        let reserved_id = report.is_readable(OPENGENI_OPENAI_PROVIDER).then(|| built_in.id());
        let mut registry = Registry::new(env, &defaults, reserved_id, &built_in_ids);
        let reading = settings.models.registry.read(|list| registry.read(list));
        report.accept(OPENGENI_MODEL_PROVIDERS_JSON, reading);
        let reading =
            settings.models.price_overrides.read(|table| read_overrides(table, &mut registry));
        let overridden = report.accept(OPENGENI_MODEL_PRICING_JSON, reading).unwrap_or_default();
        if let Some(key) = &settings.models.gateway_api_key {
            add_gateway(key, &mut registry, &built_in_ids, settings, report);
        }

        let Registry { mut providers, declarations, names, prices, key_variables, .. } = registry;
        // A registry of which nothing could be read may own any id, even the default model's.
        let is_registry_known =
            report.is_readable(OPENGENI_MODEL_PROVIDERS_JSON) || !names.is_empty();
        let own_ids = built_in_ids
            .iter()
            .filter(|id| is_registry_known && built_in::serves(id, &names, &defaults));
        let own = built_in::models(own_ids, &built_in, &defaults, settings);
        let declared = own.into_iter().chain(declarations);
        let mut models: Vec<_> = declared.map(|it| Model::new(it, &defaults, &prices)).collect();
        limit_hashing(&mut models, report);
        providers.insert(0, Arc::clone(&built_in));

        let mut by_name = Map::default();
        by_name.reserve(models.len().max(names.len() + built_in_ids.len()));
        for model in &models {
            by_name.extend(model.names().map(|name| (name.clone(), model.clone())));
        }
        let connections = defaults.features().connections.iter().copied();
        let shared = Shared {
            built_in,
            defaults,
            prices,
            video_rates: video_rates(settings),
            debits_credits: settings.billing.debits_credits(),
            enabled: connections.filter(|connection| connection.is_enabled(settings)).collect(),
            key_variables: Secret::new(key_variables),
            warnings: OnceLock::new(),
        };
        let catalog = Self::new(Arc::new(shared), providers, models, by_name);
        checks::run(&catalog, settings, &overridden, report);
        warnings::check(&catalog, settings, env, report);
        catalog.shared.warnings.get_or_init(|| report.warnings().cloned().collect());
        catalog
    }
}

/// Drops the models of the first provider that passes the limit, and all after them.
fn limit_hashing(models: &mut Vec<Model>, report: &mut Report) {
    let (mut kept, mut bytes) = (0, 0_usize);
    for served in models.chunk_by(|left, right| std::ptr::eq(left.provider(), right.provider())) {
        let provider = served[0].provider();
        bytes = bytes.saturating_add(digest::bytes_of(provider).saturating_mul(served.len()));
        if bytes > MAX_HASHED_BYTES {
            let variable = if provider.is_built_in() {
                OPENGENI_OPENAI_ALLOWED_MODELS
            } else {
                OPENGENI_MODEL_PROVIDERS_JSON
            };
            let predicate = "would hash more than 256 MiB, as each model's digest has the URL, headers and query of ";
            let error =
                Diagnostic::new(&TOO_LARGE, [variable], predicate).quoting(variable, provider.id());
            report.reject(
                error.with_hint("give the provider a shorter URL, fewer headers or fewer models"),
            );
            break;
        }
        kept += served.len();
    }
    models.truncate(kept);
}

/// Returns the models that the table names, even those whose rates are faulty.
fn read_overrides(table: Node<'_>, registry: &mut Registry<'_>) -> Set<String> {
    let read = |(model, rates): (&str, Node<'_>)| {
        if registry.names.get(model) == Some(&Name::Alias) {
            rates.flag(&codes::OVERRIDE_ON_ALIAS, "is the price of an alias, so it never applies");
        }
        registry.prices.read_override(model, rates);
        model.to_owned()
    };
    table.named_entries().into_iter().flatten().map(read).collect()
}

/// The TypeScript services append the managed gateway to the registry, so its names must be free.
fn add_gateway(
    key: &Secret,
    registry: &mut Registry<'_>,
    built_in_ids: &Set<Id>,
    settings: &Settings,
    report: &mut Report,
) {
    let mut refuse = |variable, name: &str, what| {
        let predicate = format!("has `{name}`, which is {what} of the managed gateway");
        let error = Diagnostic::new(&DUPLICATE_ID, [variable], predicate);
        let given = [OPENGENI_VERCEL_AI_GATEWAY_API_KEY, OPENGENI_MODEL_PROVIDERS_JSON];
        let hint =
            format!("remove `{name}` there: {OPENGENI_VERCEL_AI_GATEWAY_API_KEY} already adds it");
        report.push(error.given(given.into_iter().filter(|it| *it != variable)).with_hint(hint));
    };
    if registry.providers.iter().any(|provider| provider.id() == gateway::MANAGED_ID) {
        return refuse(OPENGENI_MODEL_PROVIDERS_JSON, gateway::MANAGED_ID, "the id");
    }
    let (provider, models) = gateway::declare(Some(key), registry.defaults);
    for model in models {
        if registry.names.contains_key(&model.id) {
            refuse(OPENGENI_MODEL_PROVIDERS_JSON, &model.id, "a model");
        } else if built_in_ids.contains(&model.id) {
            refuse(built_in::variable_with(&model.id, &settings.models), &model.id, "a model");
        } else {
            registry.declarations.push(model);
        }
    }
    registry.providers.push(provider);
}

fn video_rates(Settings { release, video, .. }: &Settings) -> Option<VideoRates> {
    let variable = Variable::named(OPENGENI_VIDEO_GENERATION_CREDIT_480P_MICROS_PER_SECOND)?;
    variable.is_in(*release).then(|| VideoRates {
        at_480p: Micros(video.micros_per_second_480p.get()),
        at_720p: Micros(video.micros_per_second_720p.get()),
    })
}
