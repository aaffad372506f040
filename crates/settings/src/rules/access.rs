//! What each way of identifying callers needs.

use opengeni_contracts::{BillingMode, ProductAccessMode};
use opengeni_input::Report;

use super::When;
use crate::Settings;
use crate::names::*;

pub(super) fn check(settings: &Settings, report: &mut Report) {
    let Settings { access, billing, toolspace, .. } = settings;
    if toolspace.enabled {
        let when = When {
            text: "OPENGENI_TOOLSPACE_ENABLED is on",
            given: &[OPENGENI_TOOLSPACE_ENABLED],
            otherwise: "turn the toolspace off",
        };
        when.require(OPENGENI_DELEGATION_SECRET, access.delegation_secret.is_some(), report);
    }
    match access.mode {
        ProductAccessMode::Managed => managed(settings, report),
        ProductAccessMode::Configured => configured(settings, report),
        ProductAccessMode::Local => {}
    }
    if billing.mode == BillingMode::Stripe {
        let when = When {
            text: "OPENGENI_BILLING_MODE is stripe",
            given: &[OPENGENI_BILLING_MODE],
            otherwise: "make the billing mode disabled",
        };
        require_managed(when, settings, report);
    }
}

pub(super) fn require_managed(when: When<'_>, settings: &Settings, report: &mut Report) {
    if settings.access.mode != ProductAccessMode::Managed {
        let fix = "set OPENGENI_PRODUCT_ACCESS_MODE=managed";
        when.conflict(OPENGENI_PRODUCT_ACCESS_MODE, "must be managed", fix, report);
    }
}

fn managed(Settings { service, access, accounts, .. }: &Settings, report: &mut Report) {
    let when = When {
        text: "OPENGENI_PRODUCT_ACCESS_MODE is managed",
        given: &[OPENGENI_PRODUCT_ACCESS_MODE],
        otherwise: "choose another access mode",
    };
    when.require(OPENGENI_PUBLIC_BASE_URL, service.public_base_url.is_some(), report);
    when.require(OPENGENI_BETTER_AUTH_SECRET, accounts.secret.is_some(), report);
    when.require(OPENGENI_DELEGATION_SECRET, access.delegation_secret.is_some(), report);
    if !service.is_local() {
        let when = When {
            text: "OPENGENI_PRODUCT_ACCESS_MODE is managed, outside local and test environments",
            given: &[OPENGENI_PRODUCT_ACCESS_MODE, OPENGENI_ENVIRONMENT],
            ..when
        };
        when.require(OPENGENI_RESEND_API_KEY, accounts.resend_api_key.is_some(), report);
        when.require(OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY, access.encryption_key.is_some(), report);
    }
}

fn configured(Settings { service, access, .. }: &Settings, report: &mut Report) {
    let when = When {
        text: "OPENGENI_PRODUCT_ACCESS_MODE is configured, outside local and test environments",
        given: &[OPENGENI_PRODUCT_ACCESS_MODE, OPENGENI_ENVIRONMENT],
        otherwise: "choose another access mode",
    };
    let is_met = service.is_local() || access.delegation_secret.is_some() || access.auth_required;
    when.require_or(OPENGENI_DELEGATION_SECRET, &[OPENGENI_AUTH_REQUIRED], is_met, report);
}
