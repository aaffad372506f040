//! Rules that span sections, and the helpers that every rule reports through.

use opengeni_contracts::{BillingMode, ProductAccessMode};
use opengeni_input::{Diagnostic, Report};

use crate::names::*;
use crate::{BuiltInProvider, Sandbox, Settings, codes};

/// A condition under which other variables become necessary.
pub(crate) struct When<'a> {
    /// Completes "must be set when …".
    pub(crate) text: &'a str,
    pub(crate) variables: &'a [&'a str],
}

impl When<'_> {
    pub(crate) fn require(&self, variable: &str, is_set: bool, report: &mut Report) {
        self.require_or(variable, &[], is_set, report);
    }

    /// `alternatives` would do in place of `variable`, and `is_met` says whether any is set.
    pub(crate) fn require_or(
        &self,
        variable: &str,
        alternatives: &[&str],
        is_met: bool,
        report: &mut Report,
    ) {
        let asks_the_same = |error: &Diagnostic| {
            error.code() == &codes::MISSING_VARIABLE && error.variables()[0] == variable
        };
        if is_met || report.errors().any(asks_the_same) {
            return;
        }
        let unless = match alternatives {
            [] => String::new(),
            _ => format!("(or {}) ", alternatives.join(" and ")),
        };
        let wanted = [&variable].into_iter().chain(alternatives).copied();
        let predicate = format!("{unless}must be set when {}", self.text);
        let error = Diagnostic::unmet(&codes::MISSING_VARIABLE, wanted, predicate);
        report.push_if_readable(error.given(self.variables.iter().copied()));
    }
}

/// Two variables that only work together, each with whether it is set.
pub(crate) fn both_or_neither(pair: [(&str, bool); 2], switches: &[&str], report: &mut Report) {
    if let [(set, true), (unset, false)] | [(unset, false), (set, true)] = pair {
        let when = When { text: &format!("{set} is set"), variables: &[&[set], switches].concat() };
        when.require(unset, false, report);
    }
}

pub(crate) fn conflict(variables: &[&str], predicate: impl Into<String>, report: &mut Report) {
    report.push_if_readable(Diagnostic::unmet(
        &codes::CONFLICT,
        variables.iter().copied(),
        predicate.into(),
    ));
}

pub(crate) fn check(settings: &Settings, report: &mut Report) {
    if settings.toolspace.enabled {
        let when = When {
            text: "OPENGENI_TOOLSPACE_ENABLED is on",
            variables: &[OPENGENI_TOOLSPACE_ENABLED],
        };
        when.require(
            OPENGENI_DELEGATION_SECRET,
            settings.access.delegation_secret.is_some(),
            report,
        );
    }
    match settings.access.mode {
        ProductAccessMode::Managed => managed_access(settings, report),
        ProductAccessMode::Configured => configured_access(settings, report),
        ProductAccessMode::Local => {}
    }
    if settings.billing.mode == BillingMode::Stripe
        && settings.access.mode != ProductAccessMode::Managed
    {
        let variables = [OPENGENI_PRODUCT_ACCESS_MODE, OPENGENI_BILLING_MODE];
        conflict(&variables, "must be managed when OPENGENI_BILLING_MODE is stripe", report);
    }
    if settings.integrations.enabled && !settings.service.is_local() {
        deployed_integrations(settings, report);
    }
    if settings.models.provider == BuiltInProvider::Azure {
        azure(settings, report);
    }
    sandbox_credentials(settings, report);
    sandbox_lifetime(settings, report);
}

fn managed_access(Settings { service, access, accounts, .. }: &Settings, report: &mut Report) {
    let when = When {
        text: "OPENGENI_PRODUCT_ACCESS_MODE is managed",
        variables: &[OPENGENI_PRODUCT_ACCESS_MODE],
    };
    when.require(OPENGENI_PUBLIC_BASE_URL, service.public_base_url.is_some(), report);
    when.require(OPENGENI_BETTER_AUTH_SECRET, accounts.secret.is_some(), report);
    when.require(OPENGENI_DELEGATION_SECRET, access.delegation_secret.is_some(), report);
    if !service.is_local() {
        let when = When {
            text: "OPENGENI_PRODUCT_ACCESS_MODE is managed, outside local and test environments",
            variables: &[OPENGENI_PRODUCT_ACCESS_MODE, OPENGENI_ENVIRONMENT],
        };
        when.require(OPENGENI_RESEND_API_KEY, accounts.resend_api_key.is_some(), report);
        when.require(OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY, access.encryption_key.is_some(), report);
    }
}

fn configured_access(Settings { service, access, .. }: &Settings, report: &mut Report) {
    let when = When {
        text: "OPENGENI_PRODUCT_ACCESS_MODE is configured, outside local and test environments",
        variables: &[OPENGENI_PRODUCT_ACCESS_MODE, OPENGENI_ENVIRONMENT],
    };
    let is_met = service.is_local() || access.delegation_secret.is_some() || access.auth_required;
    when.require_or(OPENGENI_DELEGATION_SECRET, &[OPENGENI_AUTH_REQUIRED], is_met, report);
}

fn deployed_integrations(Settings { service, integrations, .. }: &Settings, report: &mut Report) {
    let when = When {
        text: "OPENGENI_INTEGRATIONS_ENABLED is on, outside local and test environments",
        variables: &[OPENGENI_INTEGRATIONS_ENABLED, OPENGENI_ENVIRONMENT],
    };
    when.require(OPENGENI_INTEGRATIONS_STATE_SECRET, integrations.state_secret.is_some(), report);
    if service.public_base_url.as_ref().is_some_and(|url| !url.expose().starts_with("https://")) {
        let variables = [&[OPENGENI_PUBLIC_BASE_URL], when.variables].concat();
        conflict(&variables, format!("must start with https:// when {}", when.text), report);
    }
}

fn azure(Settings { azure, .. }: &Settings, report: &mut Report) {
    let when =
        When { text: "OPENGENI_OPENAI_PROVIDER is azure", variables: &[OPENGENI_OPENAI_PROVIDER] };
    let has_url = azure.base_url.is_some() || azure.endpoint.is_some();
    when.require_or(
        OPENGENI_AZURE_OPENAI_BASE_URL,
        &[OPENGENI_AZURE_OPENAI_ENDPOINT],
        has_url,
        report,
    );
    let has_credential = azure.api_key.is_some() || azure.ad_token.is_some();
    when.require_or(
        OPENGENI_AZURE_OPENAI_API_KEY,
        &[OPENGENI_AZURE_OPENAI_AD_TOKEN],
        has_credential,
        report,
    );
    if azure.base_url.is_none() && azure.endpoint.is_some() {
        let when = When {
            text: "Azure is reached by its endpoint, not by a base URL",
            variables: &[
                OPENGENI_OPENAI_PROVIDER,
                OPENGENI_AZURE_OPENAI_ENDPOINT,
                OPENGENI_AZURE_OPENAI_BASE_URL,
            ],
        };
        when.require(OPENGENI_AZURE_OPENAI_DEPLOYMENT, azure.deployment.is_some(), report);
        when.require(OPENGENI_AZURE_OPENAI_API_VERSION, azure.api_version.is_some(), report);
    }
}

fn sandbox_credentials(settings: &Settings, report: &mut Report) {
    let backend = settings.sandbox.backend;
    for variable in Sandbox::required_variables(backend) {
        let text = &format!("{OPENGENI_SANDBOX_BACKEND} is {backend}");
        let when = When { text, variables: &[OPENGENI_SANDBOX_BACKEND] };
        when.require(variable, settings.get(variable).is_some(), report);
    }
}

/// OpenGeni saves a sandbox's files when it stops the sandbox, so it must get there before the
/// provider does. The TypeScript services hold every backend to Modal's limits.
fn sandbox_lifetime(Settings { leases, modal, .. }: &Settings, report: &mut Report) {
    let limit_variables = [OPENGENI_MODAL_IDLE_TIMEOUT_SECONDS, OPENGENI_MODAL_TIMEOUT_SECONDS];
    let limit = limit_variables[usize::from(modal.idle_timeout.is_none())];
    if leases.viewer_holder_ttl >= modal.effective_idle_timeout() {
        let variables = [&[OPENGENI_SANDBOX_VIEWER_HOLDER_TTL_MS], &limit_variables[..]].concat();
        conflict(&variables, format!("must be shorter than {limit}"), report);
    }
    if leases.idle_grace + leases.reaper_period >= modal.effective_idle_timeout() {
        let period = OPENGENI_SANDBOX_LEASE_REAPER_PERIOD_MS;
        let predicate =
            format!("plus {period} must be shorter than {limit}, or an idle sandbox dies unsaved");
        conflict(
            &[[OPENGENI_SANDBOX_IDLE_GRACE_MS, period], limit_variables].concat(),
            predicate,
            report,
        );
    }
}
