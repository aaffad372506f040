//! Builds a catalog from settings, and checks what only the whole of it can show.

use std::sync::Arc;

use opengeni_contracts::{BillingMode, Id};
use opengeni_input::json::Node;
use opengeni_input::text::{near_miss, quote};
use opengeni_input::{Diagnostic, Env, Report, Secret, Severity};
use opengeni_settings::names::{
    OPENGENI_BILLING_MODE, OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS, OPENGENI_CONTEXT_WINDOW_TOKENS,
    OPENGENI_MODEL_PRICING_JSON, OPENGENI_MODEL_PROVIDERS_JSON, OPENGENI_OPENAI_MODEL,
    OPENGENI_USAGE_LIMITS_MODE,
};
use opengeni_settings::{BuiltInProvider, Settings};

use crate::catalog::Shared;
use crate::defaults::Defaults;
use crate::registry::{Name, Registry};
use crate::{Catalog, Model, built_in, codes, codex};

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

        let mut registry = Registry::new(env, &defaults, built_in.id(), &built_in_ids);
        let reading = settings.models.registry.read(|list| registry.read(list));
        let has_parsed = report.accept(OPENGENI_MODEL_PROVIDERS_JSON, reading).is_some();
        let reading =
            settings.models.price_overrides.read(|table| read_overrides(table, &mut registry));
        report.accept(OPENGENI_MODEL_PRICING_JSON, reading);

        let Registry { providers, declarations, names, prices, key_variables, .. } = registry;
        // A registry that does not parse may own any id, so nothing is said of the built-in ones.
        let own_ids = built_in_ids.iter().filter(|id| has_parsed && built_in::serves(id, &names));
        let own = own_ids.map(|id| built_in::model(id, &built_in, &defaults, settings));
        let models = Model::all(own.chain(declarations), &defaults, &prices);

        let providers = [Arc::clone(&built_in)].into_iter().chain(providers).collect();
        let is_codex_enabled = settings.codex.subscription_enabled;
        let key_variables = Secret::new(key_variables);
        let shared = Shared { built_in, defaults, prices, is_codex_enabled, key_variables };
        let catalog = Self::new(Arc::new(shared), providers, models);

        if is_codex_enabled {
            codex::check_for_clashes(&catalog, report);
        }
        if settings.billing.debits_credits() {
            require_prices(&catalog, settings, report);
        }
        // This also builds the overlay, so that the first turn does not have to.
        check_default_model(catalog.for_turns(), settings, report);
        catalog
    }
}

fn read_overrides(table: Node<'_>, registry: &mut Registry<'_>) {
    for (model, rates) in table.named_entries() {
        if registry.names.get(model) == Some(&Name::Alias) {
            rates.flag(&codes::OVERRIDE_ON_ALIAS, "is the price of an alias, so it never applies");
        }
        registry.prices.read_override(model, rates);
    }
}

fn require_prices(catalog: &Catalog, settings: &Settings, report: &mut Report) {
    if !report.is_readable(OPENGENI_MODEL_PRICING_JSON) {
        return;
    }
    let (switch, mode) = match settings.billing.mode {
        BillingMode::Stripe => (OPENGENI_BILLING_MODE, "stripe"),
        BillingMode::Disabled => (OPENGENI_USAGE_LIMITS_MODE, "managed"),
    };
    for model in catalog.models().iter().filter(|model| model.pricing().is_none()) {
        report.push_with(Severity::Error, || {
            let predicate = format!(
                "has no price for {}, which it needs when {switch} is {mode}",
                quote(model.id())
            );
            Diagnostic::new(&codes::MISSING_PRICE, [OPENGENI_MODEL_PRICING_JSON, switch], predicate)
        });
    }
}

fn check_default_model(catalog: &Catalog, settings: &Settings, report: &mut Report) {
    if catalog.default_context().input_budget_tokens == 0 {
        let variables = [OPENGENI_CONTEXT_WINDOW_TOKENS, OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS];
        let predicate = "leaves no room for input once the output reserve is taken";
        report.push(Diagnostic::new(&codes::NO_ROOM_FOR_INPUT, variables, predicate));
    }

    let name = settings.models.default_model.as_str();
    let registry_models = catalog.models().iter().filter(|model| !model.provider().is_built_in());
    // A proxy in front of the built-in provider may well serve ids with a slash.
    let has_proxy = settings.models.provider == BuiltInProvider::OpenAi
        && settings.models.openai_base_url.is_some();
    let predicate = match catalog.get(name) {
        None => "is not in the catalog, so a turn that names no model fails".to_owned(),
        Some(model) if model.provider().is_built_in() && name.contains('/') => {
            match near_miss(name, registry_models.map(Model::id).map(Id::as_str)) {
                Some(meant) => {
                    format!("goes to the built-in provider; the registry has {}", quote(meant))
                }
                None if has_proxy => return,
                None => "looks like a registry model, but goes to the built-in provider".to_owned(),
            }
        }
        Some(_) => return,
    };
    let variables = [OPENGENI_OPENAI_MODEL, OPENGENI_MODEL_PROVIDERS_JSON];
    report.push(Diagnostic::new(&codes::STRAY_DEFAULT_MODEL, variables, predicate));
}
