//! Settings that are fine on a laptop and wrong in a real deployment, and the reverse.

use opengeni_catalog::Catalog;
use opengeni_contracts::{BillingMode, ProductAccessMode};
use opengeni_input::{Code, Diagnostic, Report};
use opengeni_settings::names::*;
use opengeni_settings::{BuiltInProvider, Settings, Value, Variable};

use crate::codes;

const DEVELOPMENT_WORDS: [&str; 5] = ["local", "test", "dev", "development", "ci"];
const SHORTEST_SECRET: usize = 16;
/// The secrets that an operator makes up, rather than being given by a vendor.
const CHOSEN_SECRETS: [&str; 8] = [
    OPENGENI_ACCESS_KEY,
    OPENGENI_BETTER_AUTH_SECRET,
    OPENGENI_DELEGATION_SECRET,
    OPENGENI_ENROLLMENT_SIGNING_SECRET,
    OPENGENI_GITHUB_APP_MANIFEST_STATE_SECRET,
    OPENGENI_INTEGRATIONS_STATE_SECRET,
    OPENGENI_SELFHOSTED_RELAY_TOKEN_SECRET,
    OPENGENI_STREAM_TOKEN_SECRET,
];

pub(super) fn check(settings: &Settings, catalog: &Catalog, report: &mut Report) {
    let Settings { service, access, billing, database, models, .. } = settings;
    let mut warn = |code: &'static Code, variables: &[&str], predicate: &'static str| {
        let (subject, others) = (variables.first().copied(), variables.iter().copied().skip(1));
        let finding = if code == &codes::SHORT_SECRET {
            Diagnostic::new(code, subject, predicate)
        } else {
            Diagnostic::unmet(code, subject, predicate)
        };
        report.push_if_readable(finding.given(others));
    };
    if settings.is_desktop_stream_degraded() {
        let variables = [
            OPENGENI_STREAM_TOKEN_SECRET,
            OPENGENI_DELEGATION_SECRET,
            OPENGENI_SANDBOX_DESKTOP_ENABLED,
        ];
        warn(
            &codes::DESKTOP_WITHOUT_SECRET,
            &variables,
            "is not set, so the desktop cannot be streamed",
        );
    }
    if service.is_local() && billing.mode == BillingMode::Stripe {
        let variables = [OPENGENI_ENVIRONMENT, OPENGENI_BILLING_MODE];
        warn(
            &codes::BILLING_IN_LOCAL,
            &variables,
            "is local or test, although Stripe billing is on",
        );
    }
    if !is_deployed(&service.environment) {
        return;
    }

    if access.mode == ProductAccessMode::Local && !access.auth_required {
        let variables =
            [OPENGENI_AUTH_REQUIRED, OPENGENI_PRODUCT_ACCESS_MODE, OPENGENI_ENVIRONMENT];
        warn(
            &codes::OPEN_ACCESS,
            &variables,
            "is off and the access mode is local, so the API is open to anyone",
        );
    }
    let is_keyless = models.provider == BuiltInProvider::OpenAi && models.openai_api_key.is_none();
    if is_keyless
        && catalog.get(&models.default_model).is_some_and(|model| model.provider().is_built_in())
    {
        let variables = [OPENGENI_OPENAI_API_KEY, OPENGENI_ENVIRONMENT];
        warn(&codes::NO_MODEL_KEY, &variables, "is not set, so the default model cannot be called");
    }
    if Variable::named(OPENGENI_DATABASE_URL)
        .is_some_and(|it| it.default(settings.release) == database.url.expose())
    {
        let variables = [OPENGENI_DATABASE_URL, OPENGENI_ENVIRONMENT];
        warn(&codes::DEFAULT_DATABASE, &variables, "is still the development database");
    }
    for variable in CHOSEN_SECRETS {
        if matches!(settings.get(variable), Some(Value::Secret(secret)) if secret.expose().len() < SHORTEST_SECRET)
        {
            warn(
                &codes::SHORT_SECRET,
                &[variable, OPENGENI_ENVIRONMENT],
                "is short enough to guess",
            );
        }
    }
}

fn is_deployed(environment: &str) -> bool {
    let is_development =
        |word: &str| DEVELOPMENT_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
    !environment.split(|c: char| !c.is_ascii_alphabetic()).any(is_development)
}
