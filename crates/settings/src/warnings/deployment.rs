//! Settings that are fine on a laptop and wrong in a real deployment, and the reverse.

use std::net::Ipv4Addr;

use opengeni_contracts::{BillingMode, ProductAccessMode};
use opengeni_input::{Diagnostic, Report, UrlText};
use url::Host;

use crate::names::*;
use crate::{Database, Service, Settings, codes};

const DEVELOPMENT_WORDS: [&str; 5] = ["local", "test", "dev", "development", "ci"];
/// The ends of names that only a private network resolves.
const PRIVATE_DOMAINS: [&str; 8] =
    [".localhost", ".local", ".internal", ".test", ".lan", ".home.arpa", ".svc", ".ts.net"];

pub(super) fn check(settings: &Settings, report: &mut Report) {
    let Settings { release, service, billing, database, .. } = settings;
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
    if settings.is_exposed {
        check_access(settings, report);
    }
    let is_default = database.url.expose() == Database::OPENGENI_DATABASE_URL.default(*release);
    if is_default && service.is_deployed() {
        let predicate = "is still the development database";
        report.push_if_readable(
            Diagnostic::unmet(&codes::DEFAULT_DATABASE, [OPENGENI_DATABASE_URL], predicate)
                .given([OPENGENI_ENVIRONMENT]),
        );
    }
}

fn check_access(Settings { access, service, .. }: &Settings, report: &mut Report) {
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
    let sign =
        if service.has_public_address() { OPENGENI_PUBLIC_BASE_URL } else { OPENGENI_ENVIRONMENT };
    let wanted = [OPENGENI_AUTH_REQUIRED, other_way];
    report
        .push_if_readable(Diagnostic::unmet(&codes::OPEN_ACCESS, wanted, predicate).given([sign]));
}

impl Service {
    /// Whether the environment's name has none of the words `local`, `test`, `dev`, `development`
    /// and `ci` in it.
    pub fn is_deployed(&self) -> bool {
        let is_development =
            |word: &str| DEVELOPMENT_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
        // A name that a template or a lost line end damaged says nothing.
        !self.environment.contains(['=', '<'])
            && !self.environment.split(|c: char| !c.is_ascii_alphabetic()).any(is_development)
    }

    pub(crate) fn has_public_address(&self) -> bool {
        self.public_base_url.as_ref().is_some_and(is_public)
    }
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
