//! Builds a catalog from settings.

use std::sync::Arc;

use opengeni_input::json::Node;
use opengeni_input::{Env, Report, Secret, Set};
use opengeni_settings::Settings;
use opengeni_settings::names::*;

use crate::catalog::Shared;
use crate::defaults::Defaults;
use crate::registry::{Name, Registry};
use crate::{Catalog, Model, built_in, checks, codes};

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
        let defaults = Defaults::new(settings);
        let built_in = Arc::new(built_in::provider(settings, env, report));
        let built_in_ids = built_in::model_ids(&settings.models);

        let reserved_id = report.is_readable(OPENGENI_OPENAI_PROVIDER).then(|| built_in.id());
        let mut registry = Registry::new(env, &defaults, reserved_id, &built_in_ids);
        let reading = settings.models.registry.read(|list| registry.read(list));
        report.accept(OPENGENI_MODEL_PROVIDERS_JSON, reading);
        let reading =
            settings.models.price_overrides.read(|table| read_overrides(table, &mut registry));
        let overridden = report.accept(OPENGENI_MODEL_PRICING_JSON, reading).unwrap_or_default();

        let Registry { providers, declarations, names, prices, key_variables, .. } = registry;
        // A registry of which nothing could be read may own any id, even the default model's.
        let is_registry_known =
            report.is_readable(OPENGENI_MODEL_PROVIDERS_JSON) || !names.is_empty();
        let own_ids =
            built_in_ids.iter().filter(|id| is_registry_known && built_in::serves(id, &names));
        let own = own_ids.map(|id| built_in::model(id, &built_in, &defaults, settings));
        let models = Model::all(own.chain(declarations), &defaults, &prices);

        let providers = [Arc::clone(&built_in)].into_iter().chain(providers).collect();
        let is_codex_enabled = settings.codex.subscription_enabled;
        let key_variables = Secret::new(key_variables);
        let shared = Shared { built_in, defaults, prices, is_codex_enabled, key_variables };
        let catalog = Self::new(Arc::new(shared), providers, models);
        checks::run(&catalog, settings, &overridden, report);
        catalog
    }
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
    table.named_entries().map(read).collect()
}
