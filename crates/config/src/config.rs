use std::sync::Arc;

use opengeni_catalog::Catalog;
use opengeni_contracts::Release;
use opengeni_input::{Diagnostic, Env, Report};
use opengeni_pricing::WarmRates;
use opengeni_settings::Settings;
use opengeni_settings::names::*;
use opengeni_temporal_conn::ConnectionOptions;
use serde::de::DeserializeOwned;
use validator::Validate;

use crate::own;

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

    /// Loads `env`, and fills a service's own struct from it too.
    ///
    /// The field `ring_frames` comes from the variable `{prefix}RING_FRAMES`, which then draws no
    /// `unknown-variable` warning. A blank value counts as unset. `envy` parses the values, so a
    /// switch is `true` or `false` and a list has commas, and then the struct's `validator` rules
    /// run. An error names the variable and never holds its value. serde does not list the fields of
    /// a struct that uses `flatten`, so such a struct claims every variable with the prefix.
    ///
    /// The two derives come from `serde` and `validator` 0.21, which the service depends on itself.
    ///
    /// ```
    /// use opengeni_config::{Config, Env, Secret};
    ///
    /// #[derive(Debug, serde::Deserialize, validator::Validate)]
    /// struct Indexer {
    ///     token: Secret,
    ///     #[validate(range(min = 1, max = 64))]
    ///     threads: Option<u32>,
    /// }
    ///
    /// let mut env = Env::from_iter([("OPENGENI_INDEXER_TOKEN", "t-1")]);
    /// let (config, indexer) = Config::load_with::<Indexer>(&env, "OPENGENI_INDEXER_")?;
    /// assert_eq!(indexer.token.expose(), "t-1");
    /// assert!(config.warnings().is_empty());
    ///
    /// env.set("OPENGENI_INDEXER_THREADS", "500");
    /// let report = Config::load_with::<Indexer>(&env, "OPENGENI_INDEXER_").unwrap_err();
    /// assert_eq!(
    ///     report.errors().next().unwrap().message(),
    ///     "OPENGENI_INDEXER_THREADS must be at least 1 and at most 64",
    /// );
    /// # Ok::<(), opengeni_config::Report>(())
    /// ```
    pub fn load_with<T: DeserializeOwned + Validate>(
        env: &Env,
        prefix: &str,
    ) -> Result<(Self, T), Report> {
        let mut report = Report::default();
        let variables = own::variables::<T>(env, prefix);
        let config = Self::read_beside(env, &variables, &mut report);
        match own::read(env, prefix, &variables, &mut report) {
            Some(own) => report.into_result((config, own)),
            None => Err(report),
        }
    }

    /// Loads what it can, for a tool that explains a broken environment. A faulty setting has its
    /// default, so never run a service on the result if `report` has errors.
    pub fn read(env: &Env, report: &mut Report) -> Self {
        Self::read_beside(env, &[], report)
    }

    fn read_beside(env: &Env, own_variables: &[&str], report: &mut Report) -> Self {
        let settings = Settings::read_beside(env, own_variables, report);
        let catalog = Catalog::read(&settings, env, report);
        let warm_rates = settings.billing.warm_rates.read(WarmRates::read);
        let warm_rates = report
            .accept(OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON, warm_rates)
            .unwrap_or_default();
        let temporal = ConnectionOptions::from_settings(&settings);

        let warnings = report.warnings().cloned().collect();
        Self(Arc::new(Parts { settings, catalog, warm_rates, temporal, warnings }))
    }

    /// The release that the deployment runs, as `OPENGENI_CONFIG_RELEASE` names it.
    pub fn release(&self) -> Release {
        self.0.settings.release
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
