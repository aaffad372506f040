//! Follows one call's events as OpenAI's client and the Agents SDK do.

use opengeni_contracts::WireApi;
use opengeni_pricing::{Reply, StreamUsage};

use super::CallError;
use super::event::{Event, Kind, Output, Reader, Status};
use super::filter::is_only_output;
use super::items::FinishedItems;
use crate::release::Worker;

/// A reply that reaches the worker, which charges it.
pub(super) struct Delivered {
    pub(super) reply: Reply,
    pub(super) id: Option<String>,
    /// Whether it has to name the speed at which it was served, and not only avoid a wrong one.
    pub(super) must_name_speed: bool,
    /// What fails the turn all the same.
    pub(super) failure: Option<CallError>,
}

#[derive(Debug)]
pub(super) struct Stream {
    api: WireApi,
    worker: Worker,
    pub(super) reader: Reader,
    usage: StreamUsage,
    items: FinishedItems,
    is_finish_unknown: bool,
    end: End,
    failure: Option<CallError>,
    /// Whether the worker has stopped reading.
    is_closed: bool,
}

/// The event that delivered the response of a Responses stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum End {
    NotYet,
    Completed,
    Other,
}

impl Stream {
    pub(super) fn new(api: WireApi, worker: Worker) -> Self {
        Self {
            api,
            worker,
            reader: Reader::new(),
            usage: StreamUsage::new(api),
            items: FinishedItems::default(),
            is_finish_unknown: false,
            end: End::NotYet,
            failure: None,
            is_closed: false,
        }
    }

    pub(super) fn push(&mut self, data: &str) {
        self.is_closed |= data.starts_with("[DONE]");
        if !self.is_closed
            && let Err(error) = self.follow(data)
        {
            self.fail(error);
        }
    }

    pub(super) fn fail(&mut self, error: CallError) {
        if !self.is_closed {
            self.failure = Some(error);
            self.is_closed = true;
        }
    }

    fn follow(&mut self, data: &str) -> Result<(), CallError> {
        let lacks_id = self.api == WireApi::Chat && self.reader.first_id.is_empty();
        if !lacks_id && is_only_output(data, self.api) {
            return Ok(());
        }
        let event = self.reader.read(data)?;
        if event.has_error {
            return Err(CallError::Provider);
        }
        match self.api {
            WireApi::Chat => {
                self.is_finish_unknown = event.is_finish_unknown.unwrap_or(self.is_finish_unknown);
                if event.has_usage {
                    self.usage.push(data);
                }
                Ok(())
            }
            WireApi::Responses if self.worker.requires_completion => {
                self.follow_to_completion(&event, data)
            }
            WireApi::Responses => self.follow_to_any_end(&event, data),
        }
    }

    fn follow_to_completion(&mut self, event: &Event, data: &str) -> Result<(), CallError> {
        match event.kind {
            Kind::OutputItemDone => self.items.push(event),
            Kind::Completed | Kind::Done => {
                let response = event.response.ok_or(CallError::UnreadableOutput)?;
                if response.status != Status::Completed {
                    return Err(CallError::NotCompleted);
                }
                self.deliver(event.kind, self.items.complete(response.output), data)?;
                self.is_closed = true;
                Ok(())
            }
            Kind::Unsuccessful => Err(CallError::NotCompleted),
            Kind::Error => Err(CallError::Provider),
            Kind::Other => Ok(()),
        }
    }

    fn follow_to_any_end(&mut self, event: &Event, data: &str) -> Result<(), CallError> {
        match event.kind {
            Kind::Completed | Kind::Unsuccessful => {
                self.deliver(event.kind, event.response.unwrap_or_default().output, data)
            }
            Kind::OutputItemDone | Kind::Done | Kind::Error | Kind::Other => Ok(()),
        }
    }

    fn deliver(&mut self, kind: Kind, output: Output, data: &str) -> Result<(), CallError> {
        if matches!(output, Output::Missing | Output::Unreadable) {
            return Err(CallError::UnreadableOutput);
        }
        if self.end == End::NotYet {
            self.usage.push(data);
            self.end = if kind == Kind::Completed { End::Completed } else { End::Other };
        }
        Ok(())
    }

    /// An error means that no reply reaches the worker, so that nothing is charged.
    pub(super) fn finish(self) -> Result<Delivered, CallError> {
        if self.end == End::NotYet {
            if let Some(error) = self.failure {
                return Err(error);
            }
            // A Chat Completions stream has no last event, and ends where its events do.
            if self.api == WireApi::Responses {
                return Err(CallError::CutShort);
            }
            if self.is_finish_unknown && self.worker.requires_completion {
                return Err(CallError::UnknownFinish);
            }
        }
        let reply = self.usage.reply()?;
        let id = match self.api {
            WireApi::Chat => Some(self.reader.first_id).filter(|id| !id.is_empty()),
            WireApi::Responses => reply.id().map(str::to_owned),
        };
        let must_name_speed = self.end == End::Completed;
        Ok(Delivered { reply, id, must_name_speed, failure: self.failure })
    }
}
