use std::sync::Arc;

use opengeni_catalog::Catalog;
use opengeni_input::{Diagnostic, Env, Report};
use opengeni_pricing::WarmRates;
use opengeni_settings::Settings;
use opengeni_settings::names::OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON;
use opengeni_temporal_conn::ConnectionOptions;

use crate::warnings;

/// A deployment's configuration. It never changes, and a clone is one reference count.
#[derive(Clone, Debug)]
pub struct Config(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    settings: Settings,
    catalog: Catalog,
    warm_rates: WarmRates,
    temporal: ConnectionOptions,
    warnings: Vec<Diagnostic>,
}

impl Config {
    /// Loads the process environment. The error lists all that is wrong.
    pub fn from_env() -> Result<Self, Report> {
        Self::load(&Env::from_process())
    }

    /// Loads `env`. The error lists all that is wrong.
    pub fn load(env: &Env) -> Result<Self, Report> {
        let mut report = Report::default();
        let config = Self::read(env, &mut report);
        report.into_result(config)
    }

    /// Loads what it can, for a tool that explains a broken environment. A faulty setting has its
    /// default, so never run a service on the result if `report` has errors.
    pub fn read(env: &Env, report: &mut Report) -> Self {
        let settings = Settings::read(env, report);
        let catalog = Catalog::read(&settings, env, report);
        let warm_rates = settings.billing.warm_rates.read(WarmRates::read);
        let warm_rates = report
            .accept(OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON, warm_rates)
            .unwrap_or_default();
        let temporal = ConnectionOptions::new(&settings.temporal);
        temporal.check(report);
        warnings::check(env, &settings, &catalog, report);

        let warnings = report.warnings().cloned().collect();
        Self(Arc::new(Parts { settings, catalog, warm_rates, temporal, warnings }))
    }

    /// The settings, by section.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// The providers, models and prices.
    pub fn catalog(&self) -> &Catalog {
        &self.0.catalog
    }

    /// What warm sandboxes cost.
    pub fn warm_rates(&self) -> &WarmRates {
        &self.0.warm_rates
    }

    /// How to reach Temporal.
    pub fn temporal(&self) -> &ConnectionOptions {
        &self.0.temporal
    }

    /// What loads, but is unlikely to be what the operator meant. Log these at start-up.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }
}
