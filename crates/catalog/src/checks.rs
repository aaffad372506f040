//! What only a whole catalog can show.

use opengeni_contracts::BillingMode;
use opengeni_input::text::near_miss;
use opengeni_input::{Diagnostic, Report, Set, Severity};
use opengeni_pricing::PriceList;
use opengeni_settings::codes::DUPLICATE_ID;
use opengeni_settings::names::*;
use opengeni_settings::{BuiltInProvider, Models, Settings};

use crate::{Catalog, Model, built_in, codes, connections};

/// Each search for a near miss goes through every model, so only a few are made.
const MAX_SEARCHES: usize = 20;

/// `overridden` has the keys of the price overrides.
pub(crate) fn run(
    catalog: &Catalog,
    settings: &Settings,
    overridden: &Set<String>,
    report: &mut Report,
) {
    if settings.billing.debits_credits() {
        require_prices(catalog, settings, overridden, report);
    }
    if catalog.default_context().input_budget_tokens == 0 {
        let variables = [OPENGENI_CONTEXT_WINDOW_TOKENS, OPENGENI_CONTEXT_RESERVED_OUTPUT_TOKENS];
        let predicate = "leaves no room for input once the output reserve is taken";
        report.push_if_readable(Diagnostic::new(&codes::NO_ROOM_FOR_INPUT, variables, predicate));
    }
    check_subscriptions(catalog, report);
    let catalog = catalog.for_turns();
    check_default_model(catalog, &settings.models, report);
    check_built_in_ids(catalog, &settings.models, report);
    check_overridden_ids(catalog, &settings.models, overridden, report);
}

fn require_prices(
    catalog: &Catalog,
    settings: &Settings,
    overridden: &Set<String>,
    report: &mut Report,
) {
    // A table of which nothing could be read may hold any price.
    if overridden.is_empty() && !report.is_readable(OPENGENI_MODEL_PRICING_JSON) {
        return;
    }
    let (switch, mode) = match settings.billing.mode {
        BillingMode::Stripe => (OPENGENI_BILLING_MODE, "stripe"),
        BillingMode::Disabled => (OPENGENI_USAGE_LIMITS_MODE, "managed"),
    };
    let is_unpriced =
        |model: &&Model| model.pricing().is_none() && !overridden.contains(model.id().as_str());
    for model in catalog.models().iter().filter(is_unpriced) {
        report.push_with(Severity::Error, || {
            Diagnostic::unmet(
                &codes::MISSING_PRICE,
                [OPENGENI_MODEL_PRICING_JSON],
                "has no price for ",
            )
            .quoting(variable_with(model, &settings.models), model.id())
            .then(&format!(", which it needs when {switch} is {mode}"))
            .given([switch])
        });
    }
}

/// The TypeScript services would fail every turn on a subscription whose model is in the registry.
fn check_subscriptions(catalog: &Catalog, report: &mut Report) {
    for &connection in catalog.shared.enabled.iter().filter(|it| catalog.can_connect(**it)) {
        let Some(switch) = connection.switch() else { continue };
        let (_, models) = connections::declare(connection, &catalog.shared.defaults);
        for id in models.iter().map(|model| &model.id) {
            if catalog.get(id).is_some_and(|model| !is_built_in(model)) {
                let predicate = format!(
                    "declares `{id}`, which is a model of a subscription that {switch} turns on"
                );
                let error =
                    Diagnostic::new(&DUPLICATE_ID, [OPENGENI_MODEL_PROVIDERS_JSON], predicate);
                report.push(
                    error.given([switch]).with_hint("give the registry's model another name"),
                );
            }
        }
    }
}

fn check_default_model(catalog: &Catalog, settings: &Models, report: &mut Report) {
    let name = settings.default_model.as_str();
    // A proxy in front of the built-in provider may well serve ids with a slash.
    let has_proxy =
        settings.provider == BuiltInProvider::OpenAi && settings.openai_base_url.is_some();
    let stray = |predicate| {
        Diagnostic::unmet(&codes::STRAY_DEFAULT_MODEL, [OPENGENI_MODEL_PROVIDERS_JSON], predicate)
    };
    let warning = match catalog.get(name) {
        None => stray("is not in the catalog, so a turn that names no model fails"),
        Some(model) if is_built_in(model) && name.contains('/') => {
            match near_miss(name, catalog.models().iter().filter(|it| !is_built_in(it)).map(id)) {
                Some(meant) => stray("goes to the built-in provider; the registry has ")
                    .quoting(OPENGENI_MODEL_PROVIDERS_JSON, meant),
                None if has_proxy => return,
                None => stray("looks like a registry model, but goes to the built-in provider"),
            }
        }
        Some(_) => return,
    };
    report.push_if_readable(warning.about(OPENGENI_OPENAI_MODEL));
}

fn check_built_in_ids(catalog: &Catalog, settings: &Models, report: &mut Report) {
    let known = PriceList::built_in(catalog.release());
    let built_in = catalog.models().iter().take_while(|it| is_built_in(it));
    let unpriced = built_in.filter(|it| it.pricing().is_none());
    for name in unpriced.map(id).take(MAX_SEARCHES) {
        let predicate = match typo_of(name, known.iter().map(|(id, _)| id)) {
            Some(meant) => format!("has an id that is nearly `{meant}`"),
            None if name.contains([' ', '"', '[']) => {
                "has an id with a space, quote or bracket".to_owned()
            }
            None => continue,
        };
        let variable = built_in::variable_with(name, settings);
        report.push_if_readable(Diagnostic::new(&codes::SUSPECT_MODEL_ID, [variable], predicate));
    }
}

fn check_overridden_ids(
    catalog: &Catalog,
    settings: &Models,
    overridden: &Set<String>,
    report: &mut Report,
) {
    for name in overridden.iter().filter(|name| catalog.get(name).is_none()).take(MAX_SEARCHES) {
        if let Some(meant) = typo_of(name, catalog.models().iter().map(id))
            && let Some(model) = catalog.get(meant)
        {
            let warning = Diagnostic::new(
                &codes::SUSPECT_MODEL_ID,
                [OPENGENI_MODEL_PRICING_JSON],
                "prices an id that is nearly ",
            );
            report.push_if_readable(warning.quoting(variable_with(model, settings), meant));
        }
    }
}

/// The variable in which the id of `model` may be written.
fn variable_with(model: &Model, settings: &Models) -> &'static str {
    if is_built_in(model) {
        built_in::variable_with(model.id(), settings)
    } else {
        OPENGENI_MODEL_PROVIDERS_JSON
    }
}

/// A near miss with other digits is more likely another version than a typo.
fn typo_of<'a>(name: &str, ids: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let has_same_digits =
        |id: &&str| id.matches(char::is_numeric).eq(name.matches(char::is_numeric));
    near_miss(name, ids.filter(has_same_digits))
}

fn is_built_in(model: &Model) -> bool {
    model.provider().is_built_in()
}

fn id(model: &Model) -> &str {
    model.id()
}
