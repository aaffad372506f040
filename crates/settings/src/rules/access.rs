//! What each way of identifying callers needs.

use opengeni_contracts::{BillingMode, ProductAccessMode};

use super::{When, when};
use crate::Settings;
use crate::loader::Loader;
use crate::names::*;

pub(super) fn check(settings: &Settings, loader: &mut Loader<'_>) {
    let Settings { service, access, billing, toolspace, .. } = settings;
    let delegation = OPENGENI_DELEGATION_SECRET;
    if toolspace.enabled {
        let when = when(OPENGENI_TOOLSPACE_ENABLED, "is on", "turn the toolspace off");
        when.require(&[delegation], loader);
    }
    let mode = |state| when(OPENGENI_PRODUCT_ACCESS_MODE, state, "choose another access mode");
    match access.mode {
        ProductAccessMode::Managed => {
            let when = mode("is managed");
            let needed = [OPENGENI_PUBLIC_BASE_URL, OPENGENI_BETTER_AUTH_SECRET, delegation];
            when.require(&needed, loader);
            if !service.is_local() {
                let needed = [OPENGENI_RESEND_API_KEY, OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY];
                when.outside_local().require(&needed, loader);
            }
        }
        ProductAccessMode::Configured => {
            if !service.is_local() && !access.auth_required && !loader.has(delegation) {
                let when = mode("is configured").outside_local();
                when.missing(delegation, &[OPENGENI_AUTH_REQUIRED], loader);
            }
        }
        ProductAccessMode::Local => {}
    }
    if billing.mode == BillingMode::Stripe {
        let when = when(OPENGENI_BILLING_MODE, "is stripe", "make the billing mode disabled");
        require_managed(&when, settings, loader);
    }
}

pub(super) fn require_managed(when: &When<'_>, settings: &Settings, loader: &mut Loader<'_>) {
    if settings.access.mode != ProductAccessMode::Managed {
        let fix = "set OPENGENI_PRODUCT_ACCESS_MODE=managed";
        when.conflict(OPENGENI_PRODUCT_ACCESS_MODE, "must be managed", fix, loader);
    }
}
