//! Follows one call's events as OpenAI's client and the Agents SDK do.

use opengeni_contracts::WireApi;
use opengeni_pricing::{MalformedUsage, Reply};

use super::error::CallError;
use super::event::{Kind, Output, Reader, Status};
use super::filter::{is_plain_chunk, is_plain_event};
use super::items::FinishedItems;
use crate::release::Worker;

/// A reply that reaches the worker, which charges it.
pub(super) struct Delivered {
    pub(super) reply: Reply,
    pub(super) id: Option<String>,
    /// Whether it has to name the speed at which it was served, and not only avoid a wrong one.
    pub(super) must_name_speed: bool,
}

#[derive(Debug)]
pub(super) struct Stream {
    api: WireApi,
    worker: Worker,
    pub(super) reader: Reader,
    chunks: Chunks,
    items: FinishedItems,
    has_response: bool,
    /// Whether an event told of a failure, which the SDK may have passed over.
    pub(super) tells_of_failure: bool,
    /// Whether the worker has stopped reading.
    pub(super) is_over: bool,
}

/// What a Chat Completions stream has said so far.
#[derive(Debug, Default)]
struct Chunks {
    /// Only the last counts, since some providers repeat a running total.
    usage: Option<Result<Reply, MalformedUsage>>,
    is_finish_unknown: bool,
}

impl Stream {
    pub(super) fn new(api: WireApi, worker: Worker) -> Self {
        Self {
            api,
            worker,
            reader: Reader::new(),
            chunks: Chunks::default(),
            items: FinishedItems::default(),
            has_response: false,
            tells_of_failure: false,
            is_over: false,
        }
    }

    pub(super) fn push(&mut self, data: &str) -> Result<Option<Delivered>, CallError> {
        let data = data.trim_ascii();
        self.is_over |= data.starts_with("[DONE]");
        match self.api {
            _ if self.is_over => Ok(None),
            WireApi::Chat => self.push_chunk(data).map(|()| None),
            WireApi::Responses => self.push_event(data),
        }
    }

    fn push_chunk(&mut self, data: &str) -> Result<(), CallError> {
        self.reader.note_id(data)?;
        // An ordinary finish reason matters if it takes the place of `unknown`.
        if !self.chunks.is_finish_unknown && is_plain_chunk(data) {
            return Ok(());
        }
        let chunk = self.reader.event(data)?;
        if chunk.has_error {
            return Err(CallError::Provider);
        }
        if let Some(is_unknown) = chunk.is_finish_unknown {
            self.chunks.is_finish_unknown = is_unknown;
        }
        if chunk.has_usage {
            self.chunks.usage = Some(Reply::from_event(data, self.api));
        }
        Ok(())
    }

    fn push_event(&mut self, data: &str) -> Result<Option<Delivered>, CallError> {
        let is_strict = self.worker.requires_completion;
        let matters = |kind| kind != Kind::Other && (is_strict || kind != Kind::OutputItemDone);
        if is_plain_event(data, matters) {
            return Ok(None);
        }
        let event = self.reader.event(data)?;
        if event.has_error {
            return Err(CallError::Provider);
        }
        self.tells_of_failure |= event.tells_of_failure();
        let output = match event.kind {
            Kind::OutputItemDone if is_strict => return self.items.push(&event).map(|()| None),
            Kind::Error if is_strict => return Err(CallError::Provider),
            Kind::Unsuccessful if is_strict => return Err(CallError::NotCompleted),
            Kind::Completed | Kind::Done if is_strict => {
                self.is_over = true;
                let response = event.response.ok_or(CallError::UnreadableOutput)?;
                if response.status != Status::Completed {
                    return Err(CallError::NotCompleted);
                }
                self.items.complete(response.output)
            }
            Kind::Completed | Kind::Unsuccessful => event.response.unwrap_or_default().output,
            Kind::OutputItemDone | Kind::Done | Kind::Error | Kind::Other => return Ok(None),
        };
        if matches!(output, Output::Missing | Output::Unreadable) {
            return Err(CallError::UnreadableOutput);
        }

        let reply = Reply::from_event(data, self.api)?;
        let id = reply.id().map(str::to_owned);
        // Without an id, nothing shows that a further response is not the first one again.
        if self.has_response && id.is_none() {
            return Ok(None);
        }
        self.has_response = true;
        Ok(Some(Delivered { reply, id, must_name_speed: event.kind == Kind::Completed }))
    }

    /// A Chat Completions stream has no last event, so it is delivered where its events end.
    pub(super) fn end(&mut self) -> Result<Option<Delivered>, CallError> {
        match self.api {
            WireApi::Responses if self.has_response => Ok(None),
            WireApi::Responses => Err(CallError::CutShort),
            WireApi::Chat if self.chunks.is_finish_unknown && self.worker.requires_completion => {
                Err(CallError::UnknownFinish)
            }
            WireApi::Chat => {
                let last = self.chunks.usage.take();
                let reply = last.unwrap_or_else(|| Reply::from_event("{}", self.api))?;
                let id = self.reader.first_id().map(str::to_owned);
                Ok(Some(Delivered { reply, id, must_name_speed: false }))
            }
        }
    }
}
