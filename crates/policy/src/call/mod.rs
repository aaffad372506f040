//! A turn's calls to its model: a stream or a reply in, the worker's rows out.

mod error;
mod event;
mod filter;
mod items;
mod json;
mod outcome;
mod rows;
mod stream;

use opengeni_catalog::{Connection, ProviderKind};
use opengeni_contracts::{Latency, WireApi};
use opengeni_input::Set;
use opengeni_pricing::Reply;

use crate::Turn;
use crate::release::Worker;
pub use error::CallError;
use event::Status;
pub use outcome::{CallUsage, Debit, DebitMetadata, Outcome, UsageEvent};
use rows::Charge;
use stream::{Delivered, Stream};

/// The id that the Agents SDK gives a Chat Completions stream that has none.
const SDK_PLACEHOLDER_ID: &str = "FAKE_ID";

/// The ids from which the keys of a turn's rows are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnIds<'a> {
    /// The turn's session.
    pub session: &'a str,
    /// The turn.
    pub turn: &'a str,
    /// This run of the turn, which is in the key of a reply that has no id. OpenGeni's worker uses
    /// the id of its Temporal activity.
    pub dispatch: &'a str,
}

/// Charges the calls of one run of a turn. It numbers them, so keep one for the whole run.
#[derive(Debug)]
pub struct Meter {
    turn: Turn,
    session_id: String,
    turn_id: String,
    dispatch_id: String,
    responses: u64,
    compactions: u64,
    /// The replies that have been charged. The worker passes over one that comes again.
    reply_ids: Set<String>,
    /// Rows wait here and not in their call, so that dropping a call loses none.
    rows: Outcome,
}

/// One call to the model. Give it the stream's events and finish it, or give it the whole reply.
#[derive(Debug)]
#[must_use = "a call is charged only when it is finished"]
pub struct Call<'a> {
    meter: &'a mut Meter,
    purpose: Purpose,
    stream: Stream,
    failure: Option<CallError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Response,
    Compaction,
}

impl Turn {
    /// Starts a run of this turn.
    pub fn meter(&self, ids: TurnIds<'_>) -> Meter {
        Meter {
            turn: self.clone(),
            session_id: ids.session.to_owned(),
            turn_id: ids.turn.to_owned(),
            dispatch_id: ids.dispatch.to_owned(),
            responses: 0,
            compactions: 0,
            reply_ids: Set::default(),
            rows: Outcome::default(),
        }
    }
}

impl Meter {
    /// Starts the turn's next call.
    pub fn call(&mut self) -> Call<'_> {
        self.start(Purpose::Response)
    }

    /// Starts a call that summarises the history. It runs and is charged at the standard speed,
    /// whatever the turn's is, so send no `service_tier` with it.
    pub fn compaction(&mut self) -> Call<'_> {
        self.start(Purpose::Compaction)
    }

    /// The rows of any call that was dropped after its response had arrived, as by a `?` or a
    /// cancelled task. Unless they are taken here, they come with those of the next call.
    pub fn leftovers(&mut self) -> Outcome {
        std::mem::take(&mut self.rows)
    }

    fn start(&mut self, purpose: Purpose) -> Call<'_> {
        let stream = Stream::new(self.turn.provider().api(), self.worker());
        Call { meter: self, purpose, stream, failure: None }
    }

    fn worker(&self) -> Worker {
        Worker::of(self.turn.model().release())
    }

    fn charge(&mut self, purpose: Purpose, delivered: Delivered) -> Result<(), CallError> {
        let Delivered { reply, id, must_name_speed } = delivered;
        let latency = match purpose {
            Purpose::Response => self.turn.latency(),
            Purpose::Compaction => Latency::Standard,
        };
        if let Some(usage) = reply.usage(self.turn.model().release())
            && id.as_ref().is_none_or(|id| self.reply_ids.insert(id.clone()))
        {
            let place = self.next_place(purpose);
            let charge = Charge {
                turn: &self.turn,
                session_id: &self.session_id,
                turn_id: &self.turn_id,
                source_key: id.clone().unwrap_or(place),
                reply_id: id.filter(|id| id != SDK_PLACEHOLDER_ID),
                reply: &reply,
                usage,
                latency,
            };
            charge.add_to(&mut self.rows)?;
        }

        let served = reply.service_tier();
        let is_checked = self.reports_speed() && (served.is_some() || must_name_speed);
        if is_checked && !latency.is_met_by(served) {
            return Err(CallError::SpeedNotKept(latency));
        }
        Ok(())
    }

    fn next_place(&mut self, purpose: Purpose) -> String {
        let (name, count) = match purpose {
            Purpose::Response => ("response", &mut self.responses),
            Purpose::Compaction => ("compaction", &mut self.compactions),
        };
        *count += 1;
        format!("{}:{name}-{count}", self.dispatch_id)
    }

    /// Codex says `default` whatever it did, and the SDK drops what a Chat Completions reply says.
    fn reports_speed(&self) -> bool {
        let provider = self.turn.provider();
        provider.api() == WireApi::Responses && provider.id() != Connection::Codex.provider_id()
    }
}

impl Call<'_> {
    /// Takes the `data` of the stream's next event, `[DONE]` included. It cannot fail: what an event
    /// means for the turn is in the [`Outcome`].
    ///
    /// An event without usage allocates nothing, and no event is kept. One that only adds to the
    /// output is not parsed, so a fault inside it is for the caller to find.
    pub fn push(&mut self, data: &str) {
        if self.failure.is_none()
            && let Err(error) = self.follow(data)
        {
            self.failure = Some(error);
        }
    }

    /// Ends a stream that was read to its end.
    pub fn finish(mut self) -> Outcome {
        let failure = self.failure.take().or_else(|| self.end_stream().err());
        Outcome { failure, ..self.meter.leftovers() }
    }

    /// Ends a stream whose connection broke. A response that had already arrived is still charged.
    pub fn interrupt(mut self) -> Outcome {
        if !self.stream.is_over {
            self.failure.get_or_insert(CallError::CutShort);
        }
        self.finish()
    }

    /// Ends a call that was not streamed, with the whole body of its reply.
    pub fn reply(mut self, body: &str) -> Outcome {
        let failure = self.charge_reply(body).err();
        Outcome { failure, ..self.meter.leftovers() }
    }

    fn follow(&mut self, data: &str) -> Result<(), CallError> {
        match self.stream.push(data)? {
            Some(delivered) => self.meter.charge(self.purpose, delivered),
            None => Ok(()),
        }
    }

    fn end_stream(&mut self) -> Result<(), CallError> {
        if let Some(mut delivered) = self.stream.end()? {
            // The worker has this one key for all such calls, and so charges only the first.
            if !self.meter.reply_ids.contains(SDK_PLACEHOLDER_ID) {
                delivered.id.get_or_insert_with(|| SDK_PLACEHOLDER_ID.to_owned());
            }
            self.meter.charge(self.purpose, delivered)?;
        }
        let is_codex = self.meter.turn.provider().kind() == ProviderKind::CodexSubscription;
        if is_codex && self.stream.tells_of_failure {
            return Err(CallError::CodexFailed);
        }
        Ok(())
    }

    fn charge_reply(&mut self, body: &str) -> Result<(), CallError> {
        let whole = self.stream.reader.event(body)?;
        if whole.has_error && !whole.has_usage {
            return Err(CallError::Provider);
        }
        let is_chat = self.meter.turn.provider().api() == WireApi::Chat;
        if self.purpose == Purpose::Response && self.meter.worker().requires_completion {
            if is_chat && whole.is_finish_unknown == Some(true) {
                return Err(CallError::UnknownFinish);
            }
            if !is_chat && whole.status != Status::Completed {
                return Err(CallError::NotCompleted);
            }
        }
        let reply = Reply::from_json(body)?;
        let id = reply.id().map(str::to_owned);
        self.meter.charge(self.purpose, Delivered { reply, id, must_name_speed: true })?;

        // The worker charges a summary before it looks at how that went.
        let has_failed = whole.has_error || whole.status == Status::FailedOrIncomplete;
        if self.purpose == Purpose::Compaction && !is_chat && has_failed {
            return Err(CallError::NotCompleted);
        }
        Ok(())
    }
}
