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
    /// What it assumes, because no copy of the call says it.
    pub(crate) guess: Option<Diagnostic>,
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
    // A reply's bill is part of its usage, and the model prices that.
    let has_bill = call.usage.as_ref().is_some_and(|usage| usage.gateway_bill().is_some());
    let is_gateways = match (call.recorded.basis, model) {
        (Some(basis), _) => basis == Basis::GatewayBill,
        (None, Billed::Offered(model)) => model.provider().kind() == ProviderKind::ManagedGateway,
        (None, Billed::Listed { .. }) => false,
    };
    if is_gateways
        && !has_bill
        && let Tariff::Priced(schedule) = model.tariff()
    {
        by_recorded_bill(call, schedule)
    } else {
        by_usage(call, model, default_latency)
    }
}

/// Where a call may have been charged at several speeds, its recorded price says at which.
fn by_usage(
    call: &Call,
    model: Billed<'_>,
    default_latency: Option<Latency>,
) -> Result<Charge, CostError> {
    let (recorded, of_tokens) = (call.recorded, Usage::from(call.tokens));
    let usage = call.usage.as_deref().unwrap_or(&of_tokens);
    let stated = recorded.latency.or(call.turn_latency).or(default_latency);
    let possible = match (recorded.latency, call.turn_latency) {
        (Some(charged), _) => &[charged][..],
        // A compaction is charged as standard in a turn of any speed.
        (None, Some(of_turn)) => &[of_turn, Latency::Standard],
        (None, None) => Latency::ALL,
    };
    let mut charge = Charge::from(model.estimate(usage, stated.unwrap_or_default())?);
    let mut has_other_price = false;
    for &latency in possible.iter().filter(|&&latency| model.runs_at(latency)) {
        let cost = model.estimate(usage, latency)?;
        let fits = match recorded.price {
            Some(price) => price == cost.total(),
            None => recorded.provider_cost == Some(cost.provider()),
        };
        if fits {
            return Ok(cost.into());
        }
        has_other_price |= cost.total() != charge.total;
    }
    // A recorded price that fits no speed is reported as that, and not as a guess.
    if recorded.price.is_none() {
        if stated.is_none() && has_other_price && !call.was_served_as_standard {
            let message = "calls without a latency mode are priced as `standard`";
            charge.guess = Some(fault(&ASSUMED_LATENCY, message));
        } else if matches!(model, Billed::Listed { .. })
            && call.turn_latency.is_some_and(|mode| mode != Latency::Standard)
        {
            let message = "faster calls to a model that is not offered are priced as `standard`";
            let hint = "name the configuration that was deployed at the time, which has its speeds";
            charge.guess = Some(fault(&ASSUMED_LATENCY, message).with_hint(hint));
        }
    }
    Ok(charge)
}

/// The managed gateway's bill takes the place of the rates. A fact has that bill rounded up to a
/// micro, and a ledger entry has it only with the margin.
fn by_recorded_bill(call: &Call, schedule: &Schedule) -> Result<Charge, CostError> {
    let with_margin = |Micros(bill)| {
        let dollars = format!("{}.{:06}", bill / 1_000_000, bill % 1_000_000).parse();
        let dollars = dollars.map_err(|_| CostError::Overflow)?;
        Ok(schedule.reported_cost(dollars, call.tokens.input)?.total())
    };
    let guess = |message| Some(fault(&ESTIMATED_COST, message));
    Ok(match (call.recorded.provider_cost, call.recorded.price) {
        (Some(bill), price) => {
            let (least, most) =
                (with_margin(Micros(bill.0.saturating_sub(1)))?, with_margin(bill)?);
            let total = price.filter(|price| (least..=most).contains(price)).unwrap_or(most);
            Charge { provider: bill, total, guess: None }
        }
        (None, Some(total)) => {
            let margin = u128::from(schedule.rates_for(call.tokens.input).margin());
            let bill = (u128::from(total.0) * BASIS_POINTS).div_ceil(BASIS_POINTS + margin);
            Charge {
                provider: Micros(bill.try_into().map_err(|_| CostError::Overflow)?),
                total,
                guess: guess(
                    "a gateway's calls lack its cost, so their recorded price is not checked",
                ),
            }
        }
        (None, None) => Charge {
            guess: guess("a gateway's calls lack its cost, and are priced by rate"),
            ..schedule.cost(&call.tokens.into())?.into()
        },
    })
}
