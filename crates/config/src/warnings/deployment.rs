//! Settings that are fine on a laptop and wrong in a real deployment, and the reverse.

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use opengeni_catalog::Catalog;
use opengeni_contracts::{BillingMode, ProductAccessMode};
use opengeni_input::{Diagnostic, Report, UrlText};
use opengeni_settings::names::*;
use opengeni_settings::{BuiltInProvider, Service, Settings, Value, Variable};
use url::Host;

use crate::codes;

const DEVELOPMENT_WORDS: [&str; 5] = ["local", "test", "dev", "development", "ci"];
/// The ends of names that only a private network resolves.
const PRIVATE_DOMAINS: [&str; 8] =
    [".localhost", ".local", ".internal", ".test", ".lan", ".home.arpa", ".svc", ".ts.net"];
const SHORTEST_SECRET: usize = 16;

/// The signs that an environment is more than a developer's own.
#[derive(Clone, Copy)]
pub(super) struct Exposure {
    pub(super) is_deployed: bool,
    pub(super) has_public_address: bool,
}

impl Exposure {
    pub(super) fn of(service: &Service) -> Self {
        let has_public_address = service.public_base_url.as_ref().is_some_and(is_public);
        Self { is_deployed: is_deployed(service), has_public_address }
    }
}

pub(super) fn check(
    settings: &Settings,
    catalog: &Catalog,
    exposure: Exposure,
    report: &mut Report,
) {
    let Settings { service, billing, .. } = settings;
    if settings.is_desktop_stream_degraded() {
        let secrets = [OPENGENI_STREAM_TOKEN_SECRET, OPENGENI_DELEGATION_SECRET];
        let predicate = "is not set, so the desktop cannot be streamed";
        report.push_if_readable(
            Diagnostic::unmet(&codes::DESKTOP_WITHOUT_SECRET, secrets, predicate)
                .given([OPENGENI_SANDBOX_DESKTOP_ENABLED]),
        );
    }
    if service.is_local() && billing.mode == BillingMode::Stripe {
        let predicate = "is local or test, although Stripe billing is on";
        report.push_if_readable(
            Diagnostic::unmet(&codes::BILLING_IN_LOCAL, [OPENGENI_ENVIRONMENT], predicate)
                .given([OPENGENI_BILLING_MODE]),
        );
    }
    if exposure.has_public_address {
        check_access(settings, OPENGENI_PUBLIC_BASE_URL, report);
    } else if exposure.is_deployed {
        check_access(settings, OPENGENI_ENVIRONMENT, report);
    }
    if exposure.is_deployed {
        check_leftover_defaults(settings, catalog, report);
        check_secret_lengths(settings, report);
    }
}

/// `sign` is the variable which shows that others can reach the API.
fn check_access(Settings { access, service, .. }: &Settings, sign: &str, report: &mut Report) {
    let (other_way, cause) = match access.mode {
        _ if access.auth_required => return,
        ProductAccessMode::Local => (OPENGENI_PRODUCT_ACCESS_MODE, "the access mode is local"),
        // A caller without credentials gets the default workspace. Under another name it is an error.
        ProductAccessMode::Configured
            if access.delegation_secret.is_none() && service.is_local() =>
        {
            (OPENGENI_DELEGATION_SECRET, "there is no delegation secret")
        }
        ProductAccessMode::Configured | ProductAccessMode::Managed => return,
    };
    let predicate = format!("is off and {cause}, so the API is open to anyone");
    let wanted = [OPENGENI_AUTH_REQUIRED, other_way];
    report
        .push_if_readable(Diagnostic::unmet(&codes::OPEN_ACCESS, wanted, predicate).given([sign]));
}

fn check_leftover_defaults(settings: &Settings, catalog: &Catalog, report: &mut Report) {
    let Settings { release, models, database, .. } = settings;
    let mut warn = |code, variable, predicate: &'static str| {
        let warning = Diagnostic::unmet(code, [variable], predicate);
        report.push_if_readable(warning.given([OPENGENI_ENVIRONMENT]));
    };
    let is_keyless = models.provider == BuiltInProvider::OpenAi && models.openai_api_key.is_none();
    if is_keyless
        && catalog.get(&models.default_model).is_some_and(|model| model.provider().is_built_in())
    {
        let predicate = "is not set, so the default model cannot be called";
        warn(&codes::NO_MODEL_KEY, OPENGENI_OPENAI_API_KEY, predicate);
    }
    let is_default = |variable: &Variable| variable.default(*release) == database.url.expose();
    if Variable::named(OPENGENI_DATABASE_URL).is_some_and(is_default) {
        warn(&codes::DEFAULT_DATABASE, OPENGENI_DATABASE_URL, "is still the development database");
    }
}

fn check_secret_lengths(settings: &Settings, report: &mut Report) {
    static MADE_UP: LazyLock<Vec<&str>> = LazyLock::new(|| {
        Variable::all().filter(|it| it.generator.is_some()).map(|it| it.name).collect()
    });
    for &variable in &*MADE_UP {
        if matches!(settings.get(variable), Some(Value::Secret(secret)) if secret.expose().len() < SHORTEST_SECRET)
        {
            report.push_if_readable(
                Diagnostic::new(&codes::SHORT_SECRET, [variable], "is short enough to guess")
                    .given([OPENGENI_ENVIRONMENT]),
            );
        }
    }
}

fn is_deployed(service: &Service) -> bool {
    let is_development =
        |word: &str| DEVELOPMENT_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
    !service.environment.split(|c: char| !c.is_ascii_alphabetic()).any(is_development)
}

fn is_public(url: &UrlText) -> bool {
    // 100.64.0.0/10, which carriers and Tailscale use.
    let is_shared = |ip: Ipv4Addr| matches!(ip.octets(), [100, 64..128, ..]);
    url.parse().is_some_and(|url| match url.host() {
        Some(Host::Domain(name)) => {
            name.contains('.') && !PRIVATE_DOMAINS.iter().any(|domain| name.ends_with(domain))
        }
        Some(Host::Ipv4(ip)) => {
            !(ip.is_loopback()
                || ip.is_private()
                || ip.is_link_local()
                || ip.is_unspecified()
                || is_shared(ip))
        }
        Some(Host::Ipv6(ip)) => {
            !(ip.is_loopback()
                || ip.is_unique_local()
                || ip.is_unicast_link_local()
                || ip.is_unspecified())
        }
        None => false,
    })
}
