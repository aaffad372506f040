//! From a reply's usage to the rows that the worker writes for it.

use opengeni_catalog::Tariff;
use opengeni_contracts::Latency;
use opengeni_pricing::{Cost, CostError, Micros, Reply, Usage};

use super::outcome::{CallUsage, Debit, DebitMetadata, Outcome, UsageEvent};
use crate::Turn;
use crate::release::Worker;

const SOURCE_TYPE: &str = "model_response";
const DEBIT_TYPE: &str = "model_usage_debit";

/// One call that is to be charged.
pub(super) struct Charge<'a> {
    pub(super) turn: &'a Turn,
    pub(super) session_id: &'a str,
    pub(super) turn_id: &'a str,
    pub(super) source_key: String,
    pub(super) reply_id: Option<String>,
    pub(super) reply: &'a Reply,
    pub(super) usage: &'a Usage,
    pub(super) latency: Latency,
}

impl Charge<'_> {
    /// Adds its rows to `outcome`. Those from before an error stand.
    pub(super) fn add_to(self, outcome: &mut Outcome) -> Result<(), CostError> {
        let cost = self.add_rows(outcome)?;
        outcome.usage.push(CallUsage {
            tokens: self.reply.counts(),
            cost,
            provider_cost: self.provider_cost(),
            gateway_provider: self.gateway_provider(),
            reply_id: self.reply_id,
            source_key: self.source_key,
        });
        Ok(())
    }

    /// Gives the cost, where there is one to debit.
    fn add_rows(&self, outcome: &mut Outcome) -> Result<Option<Cost>, CostError> {
        let model = self.turn.model();
        let has_bill = model.gateway_bill(self.usage).is_some();
        let cost = match model.estimate(self.usage, self.latency) {
            // A gateway's bill is checked before any row, and even where nothing is debited.
            Err(error) if has_bill => return Err(error),
            cost => cost,
        };
        if model.tariff() == Tariff::External {
            // This marks the call. Its tokens are left out, so that they count towards no cap.
            outcome.usage_events.push(self.cost_event(Micros(0)));
            return Ok(None);
        }
        let tokens = self.usage.total_tokens();
        if tokens > 0 {
            outcome.usage_events.push(self.event("model.tokens", tokens, "tokens"));
        }
        if !self.turn.debits_credits || (tokens == 0 && !has_bill) {
            return Ok(None);
        }
        let cost = cost?;
        outcome.usage_events.push(self.cost_event(cost.total()));
        if cost.total() > Micros(0) {
            outcome.debits.push(self.debit(cost.total()));
        }
        Ok(Some(cost))
    }

    fn source_id(&self) -> String {
        format!("{}:{}", self.turn_id, self.source_key)
    }

    fn cost_event(&self, cost: Micros) -> UsageEvent {
        self.event("model.cost", cost.0, "usd_micros")
    }

    fn event(&self, event_type: &'static str, quantity: u64, unit: &'static str) -> UsageEvent {
        let source_id = self.source_id();
        UsageEvent {
            event_type,
            quantity,
            unit,
            source_resource_type: SOURCE_TYPE,
            idempotency_key: format!("usage:{event_type}:{source_id}"),
            source_resource_id: source_id,
        }
    }

    fn debit(&self, amount: Micros) -> Debit {
        let (model, tokens, source_id) = (self.turn.model(), self.reply.tokens(), self.source_id());
        Debit {
            entry_type: DEBIT_TYPE,
            amount,
            source_type: SOURCE_TYPE,
            idempotency_key: format!("credit:{DEBIT_TYPE}:{source_id}"),
            source_id,
            metadata: DebitMetadata {
                model: model.id().clone(),
                session_id: self.session_id.to_owned(),
                turn_id: self.turn_id.to_owned(),
                source_key: self.source_key.clone(),
                latency_mode: model.release().has_latency_modes().then_some(self.latency),
                input_tokens: tokens.input,
                output_tokens: tokens.output,
                total_tokens: self.usage.total_tokens(),
                cached_tokens: tokens.cached,
                gateway_provider: self.gateway_provider(),
            },
        }
    }

    fn gateway_provider(&self) -> Option<String> {
        self.turn.model().gateway_bill(self.usage).map(|bill| bill.provider.clone())
    }

    fn provider_cost(&self) -> Option<Micros> {
        let (model, counts) = (self.turn.model(), self.reply.counts());
        if !Worker::of(model.release()).records_provider_cost {
            return None;
        }
        if model.gateway_bill(self.usage).is_some() {
            return model.estimate(self.usage, self.latency).ok().map(|cost| cost.provider());
        }
        if counts.input.is_none() || counts.output.is_none() {
            return None;
        }
        let cost = model.provider_pricing()?.cost(self.usage).ok()?;
        // A compaction runs at the standard speed, whatever the turn's is.
        let multiplier_bps =
            self.turn.provider_multiplier_bps.filter(|_| self.latency != Latency::Standard);
        Some(cost.at_multiplier(multiplier_bps).ok()?.provider())
    }
}
