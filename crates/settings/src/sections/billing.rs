use opengeni_contracts::{BillingMode, Entitlements, PlanMode, UsageLimits};
use opengeni_input::{Diagnostic, Secret};

use self::names::*;
use crate::declare::sections;
use crate::formats::Word;
use crate::loader::Loader;
use crate::rules::when;
use crate::{JsonText, codes};

sections! {
    /// What customers pay, and what they may use.
    pub struct Billing {
        /// How customers pay.
        OPENGENI_BILLING_MODE => mode: BillingMode as Word<BillingMode> = "disabled",
        /// Where entitlements come from.
        OPENGENI_ENTITLEMENTS_MODE => entitlements_mode: PlanMode as Word<PlanMode> = "none",
        /// Where usage limits come from. `managed` debits credits, as Stripe billing does.
        OPENGENI_USAGE_LIMITS_MODE => usage_limits_mode: PlanMode as Word<PlanMode> = "none",
        /// Entitlements by feature, for every account.
        OPENGENI_STATIC_ENTITLEMENTS_JSON => static_entitlements: Entitlements = "{}",
        /// Caps on usage, for every account.
        OPENGENI_STATIC_USAGE_LIMITS_JSON => static_usage_limits: UsageLimits = "{}",
        /// What a second of a warm sandbox costs, in millionths of a dollar, by backend.
        OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON => warm_rates: JsonText = "{}",
        /// Stripe's secret API key.
        OPENGENI_STRIPE_SECRET_KEY => stripe_secret_key: Option<Secret> {STRIPE_KEY},
        /// Stripe's key for browsers.
        OPENGENI_STRIPE_PUBLISHABLE_KEY => stripe_publishable_key: Option<String> {ANY},
        /// Verifies Stripe's webhooks.
        OPENGENI_STRIPE_WEBHOOK_SECRET => stripe_webhook_secret: Option<Secret> {STRIPE_WEBHOOK},
        /// The Stripe product under which credits are sold.
        OPENGENI_STRIPE_CREDITS_PRODUCT_ID => stripe_credits_product_id: Option<String> {STRIPE_PRODUCT},
    } checked by check
}

impl Billing {
    /// Whether model calls are paid for in credits, so that every model needs a price.
    pub fn debits_credits(&self) -> bool {
        self.mode == BillingMode::Stripe || self.usage_limits_mode == PlanMode::Managed
    }

    fn check(&self, loader: &mut Loader<'_>) {
        if self.mode == BillingMode::Stripe {
            let when = when(OPENGENI_BILLING_MODE, "is stripe", "make the billing mode disabled");
            when.require(&[OPENGENI_STRIPE_SECRET_KEY, OPENGENI_STRIPE_WEBHOOK_SECRET], loader);
        }
        let mut lacks_an_entry = |table, mode, example| {
            let predicate = format!("must have an entry when {mode} is static");
            let error = Diagnostic::unmet(&codes::MISSING_VARIABLE, [table], predicate);
            let hint = format!("give it an entry, as in {example}, or make {mode} none");
            loader.report.push_if_readable(error.given([mode]).with_hint(hint));
        };
        if self.usage_limits_mode == PlanMode::Static
            && self.static_usage_limits == UsageLimits::default()
        {
            let example = r#"{"maxWorkspacesPerAccount":10}"#;
            lacks_an_entry(OPENGENI_STATIC_USAGE_LIMITS_JSON, OPENGENI_USAGE_LIMITS_MODE, example);
        }
        if self.entitlements_mode == PlanMode::Static && self.static_entitlements.is_empty() {
            let example = r#"{"feature":true}"#;
            lacks_an_entry(OPENGENI_STATIC_ENTITLEMENTS_JSON, OPENGENI_ENTITLEMENTS_MODE, example);
        }
    }
}
