//! Prices one call, once all its copies are in.

use opengeni_config::Diagnostic;
use opengeni_config::catalog::{Latency, ProviderKind, Tariff};
use opengeni_config::input::Keyword;
use opengeni_config::pricing::{Cost, CostError, Micros, Schedule, Usage};

use crate::call::{Basis, Call};
use crate::codes::{ASSUMED_LATENCY, ESTIMATED_COST};
use crate::finding::fault;
use crate::models::Billed;

const BASIS_POINTS: u128 = 10_000;

/// What a call costs under the configuration.
#[derive(Default)]
pub(crate) struct Charge {
    pub(crate) provider: Micros,
    pub(crate) total: Micros,
    pub(crate) guess: Option<Guess>,
}

/// Something that bears on a charge, and that no copy of the call says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Guess {
    GatewayCost,
    Latency,
}

impl Guess {
    pub(crate) fn diagnostic(self) -> Diagnostic {
        match self {
            Self::GatewayCost => {
                fault(&ESTIMATED_COST, "a gateway's calls lack its cost, and are priced by rate")
            }
            Self::Latency => {
                fault(&ASSUMED_LATENCY, "calls without a latency mode are priced as `standard`")
            }
        }
    }
}

impl From<Cost> for Charge {
    fn from(cost: Cost) -> Self {
        Self { provider: cost.provider(), total: cost.total(), guess: None }
    }
}

/// `default_latency` is that of the turns whose calls name none.
pub(crate) fn charge(
    call: &Call,
    model: Billed<'_>,
    default_latency: Option<Latency>,
) -> Result<Charge, CostError> {
    if let (Billed::Offered(offered), Tariff::Priced(schedule)) = (model, model.tariff())
        && offered.provider().kind() == ProviderKind::ManagedGateway
        && call.recorded.basis != Some(Basis::Rates)
        && call.usage.as_ref().is_none_or(|usage| usage.gateway_bill().is_none())
    {
        return match by_recorded_bill(call, schedule)? {
            Some(charge) => Ok(charge),
            None => Ok(Charge {
                guess: Some(Guess::GatewayCost),
                ..by_usage(call, model, default_latency)?
            }),
        };
    }
    by_usage(call, model, default_latency)
}

/// Where a call may have been charged at several speeds, its recorded price says at which.
fn by_usage(
    call: &Call,
    model: Billed<'_>,
    default_latency: Option<Latency>,
) -> Result<Charge, CostError> {
    let of_tokens = Usage::from(call.tokens);
    let usage = call.usage.as_deref().unwrap_or(&of_tokens);
    let recorded = call.recorded;
    let stated = recorded.latency.or(call.turn_latency).or(default_latency);
    let mut charge = Charge::from(model.estimate(usage, stated.unwrap_or_default())?);
    let is_recorded = |charge: &Charge| match recorded.price {
        Some(price) => price == charge.total,
        None => recorded.provider_cost == Some(charge.provider),
    };
    if is_recorded(&charge) {
        return Ok(charge);
    }
    let others = match (recorded.latency, call.turn_latency) {
        (Some(_), _) => &[],
        // A compaction is charged as standard in a turn of any speed.
        (None, Some(_)) => &[Latency::Standard][..],
        (None, None) => Latency::ALL,
    };
    for &latency in
        others.iter().filter(|&&it| it != stated.unwrap_or_default() && model.runs_at(it))
    {
        let other = Charge::from(model.estimate(usage, latency)?);
        if is_recorded(&other) {
            return Ok(other);
        }
        // A recorded price that fits no speed is reported as that.
        if stated.is_none() && recorded.price.is_none() && other.total != charge.total {
            charge.guess = Some(Guess::Latency);
        }
    }
    Ok(charge)
}

/// The managed gateway's bill takes the place of the rates. A fact has that bill rounded up to a
/// micro, and a ledger entry has it only with the margin.
fn by_recorded_bill(call: &Call, schedule: &Schedule) -> Result<Option<Charge>, CostError> {
    let with_margin = |Micros(bill)| {
        let dollars = format!("{}.{:06}", bill / 1_000_000, bill % 1_000_000).parse();
        let dollars = dollars.map_err(|_| CostError::Overflow)?;
        Ok(schedule.reported_cost(dollars, call.tokens.input)?.total())
    };
    let (provider, total) = match (call.recorded.provider_cost, call.recorded.price) {
        (Some(bill), price) => {
            let (least, most) =
                (with_margin(Micros(bill.0.saturating_sub(1)))?, with_margin(bill)?);
            (bill, price.filter(|price| (least..=most).contains(price)).unwrap_or(most))
        }
        (None, Some(price)) => {
            let margin = u128::from(schedule.rates_for(call.tokens.input).margin());
            let bill = (u128::from(price.0) * BASIS_POINTS).div_ceil(BASIS_POINTS + margin);
            (Micros(bill.try_into().map_err(|_| CostError::Overflow)?), price)
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(Charge { provider, total, guess: None }))
}
