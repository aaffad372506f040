//! Providers' keys that load, and with which every call is refused.

use opengeni_input::{Diagnostic, Env, Report, Set, js};
use opengeni_settings::names::*;
use opengeni_settings::{BuiltInProvider, Settings, Variable, reference_fault};

use crate::{Catalog, ProviderKind, codes};

const REGISTRY: &str = OPENGENI_MODEL_PROVIDERS_JSON;

pub(crate) fn check(catalog: &Catalog, settings: &Settings, env: &Env, report: &mut Report) {
    let mut from_variables = Set::default();
    for (name, key) in env.iter().filter(|(name, _)| catalog.reads_key_from(name)) {
        from_variables.insert(key);
        // A setting has been judged by its own shape.
        if Variable::named(name).is_none()
            && !js::is_blank(key)
            && let Some(fault) = settings.key_fault(key)
        {
            report.push_if_readable(fault.about(name));
        }
    }
    // A template's `<nil>` anywhere in the registry has been reported for all of it.
    let told = settings.warnings().iter().filter(|it| it.variables() == [REGISTRY]);
    let told: Set<_> = told.map(Diagnostic::code).collect();
    if !report.warnings().any(|it| it.code() == &codes::UNEXPANDED_KEY)
        && let Some(fault) = env.get(REGISTRY).and_then(reference_fault)
    {
        report.push_if_readable(fault.about(REGISTRY));
    }
    for provider in catalog.providers() {
        if provider.kind() == ProviderKind::ApiKey
            && !provider.is_built_in()
            && let Some(key) = provider.api_key().map(|key| key.expose().as_str())
            && !from_variables.contains(key)
            && reference_fault(key).is_none()
            && let Some(fault) = settings.key_fault(key)
            && !told.contains(fault.code())
        {
            let warning = Diagnostic::new(fault.code(), [REGISTRY], "gives ")
                .quoting(REGISTRY, provider.id())
                .then(&format!(" a key that {}", fault.message()));
            report.push_if_readable(warning.with_hint(fault.hint().to_owned()));
        }
    }
    check_default_model(catalog, settings, report);
}

fn check_default_model(catalog: &Catalog, settings: &Settings, report: &mut Report) {
    let Settings { service, models, .. } = settings;
    if models.provider == BuiltInProvider::OpenAi
        && models.openai_api_key.is_none()
        && service.is_deployed()
        && catalog.get(&models.default_model).is_some_and(|model| model.provider().is_built_in())
    {
        let predicate = "is not set, so the default model cannot be called";
        let warning = Diagnostic::unmet(&codes::NO_MODEL_KEY, [OPENGENI_OPENAI_API_KEY], predicate);
        report.push_if_readable(warning.given([OPENGENI_ENVIRONMENT]));
    }
}
