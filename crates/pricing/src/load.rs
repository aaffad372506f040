//! Reads a deployment's prices from its environment.

use opengeni_contracts::{Id, Release, registry};
use opengeni_input::json::{self, Node, Read};
use opengeni_input::{Env, Report, Set};

use crate::{PriceList, Schedule, WarmRates};

const OVERRIDES: &str = "OPENGENI_MODEL_PRICING_JSON";
const WARM_RATES: &str = "OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON";

impl PriceList {
    /// The prices in force: the release's, under the registry's, under `OPENGENI_MODEL_PRICING_JSON`.
    ///
    /// The error lists all that is wrong with them. The rest of the registry, such as a provider's
    /// key, is neither checked nor needed.
    pub fn load(env: &Env) -> Result<Self, Report> {
        let mut report = Report::default();
        let prices = Self::read(env, &mut report);
        report.into_result(prices)
    }

    /// As [`load`](Self::load), for a caller that wants the warnings too. Never use the result if
    /// `report` has errors.
    pub fn read(env: &Env, report: &mut Report) -> Self {
        let release =
            Release::from_env(env).map_err(|error| report.reject(error)).unwrap_or_default();
        let mut prices = Self::built_in(release);
        read_variable(env, registry::VARIABLE, report, |list| prices.read_registry(list, release));
        read_variable(env, OVERRIDES, report, |table| {
            for (model, rates) in table.named_entries().into_iter().flatten() {
                prices.read_override(model, rates);
            }
        });
        prices
    }

    fn read_registry(&mut self, providers: Node<'_>, release: Release) -> Read<()> {
        let mut ids = Set::default();
        let mut read_model = |node: Node<'_>| {
            let model = registry::model(node, release)?;
            let id = model.required("id", Id::read);
            let (pricing, id) = (model.optional("pricing", Schedule::read)?, id?);
            node.ensure(ids.insert(id.clone()), "has the id of an earlier model")?;
            if let Some(schedule) = pricing {
                self.set(id, schedule);
            }
            Ok(())
        };
        providers.list(|node| {
            registry::provider(node)?.required("models", |list| list.list(&mut read_model))
        })?;
        Ok(())
    }
}

impl WarmRates {
    /// The rates in `OPENGENI_SANDBOX_WARM_RATE_MICROS_PER_SECOND_JSON`.
    pub fn load(env: &Env) -> Result<Self, Report> {
        let mut report = Report::default();
        let rates = read_variable(env, WARM_RATES, &mut report, Self::read);
        report.into_result(rates.unwrap_or_default())
    }
}

fn read_variable<T>(
    env: &Env,
    name: &str,
    report: &mut Report,
    walk: impl FnOnce(Node<'_>) -> T,
) -> Option<T> {
    let text = env.read(name).map_err(|error| report.reject(error)).ok()??;
    report.accept(name, json::read_variable(text, walk))
}
