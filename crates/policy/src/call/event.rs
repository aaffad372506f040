//! What one event, or a whole reply, says about how its call is going.
//!
//! An event without usage must not allocate, so this uses jiter. serde_json allocates to skip a
//! nested value, and every finished item of a response has one.

use jiter::{Jiter, JiterResult};
use opengeni_input::js;

use super::error::CallError;
use super::json::{each_element, first_key, is_list, is_truthy, number, text, unless_null};

/// The keys that matter, of both APIs. A value of an unexpected type counts as absent.
#[derive(Default)]
pub(super) struct Event {
    pub(super) kind: Kind,
    pub(super) has_error: bool,
    pub(super) has_usage: bool,
    /// Whether the first choice's finish reason is `unknown`, if it has one.
    pub(super) is_finish_unknown: Option<bool>,
    /// The `status` of a whole reply.
    pub(super) status: Status,
    pub(super) response: Option<Response>,
    pub(super) output_index: Option<f64>,
    pub(super) item: Option<Item>,
}

/// The `type` of an event of the Responses API.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    OutputItemDone,
    Completed,
    Done,
    /// `response.incomplete`, `response.failed` or `response.error`.
    Unsuccessful,
    Error,
    #[default]
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Status {
    /// A response without a status counts as completed too.
    #[default]
    Completed,
    FailedOrIncomplete,
    Other,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Response {
    pub(super) status: Status,
    pub(super) output: Output,
    has_error: bool,
}

/// A response's list of items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Output {
    #[default]
    Missing,
    Empty,
    Readable,
    Unreadable,
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    /// Whether the Agents SDK can add it to the turn's history.
    pub(super) is_readable: bool,
}

impl Event {
    pub(super) fn tells_of_failure(&self) -> bool {
        let response = self.response.unwrap_or_default();
        match self.kind {
            Kind::Unsuccessful | Kind::Error => true,
            Kind::Completed | Kind::Done => {
                response.has_error || response.status == Status::FailedOrIncomplete
            }
            Kind::OutputItemDone | Kind::Other => false,
        }
    }
}

impl Kind {
    fn of(word: &str) -> Self {
        match word.strip_prefix("response.") {
            Some(rest) => Self::of_response(rest),
            None if word == "error" => Self::Error,
            None => Self::Other,
        }
    }

    /// The kind whose name is `response.` and then `rest`.
    pub(super) fn of_response(rest: &str) -> Self {
        match rest {
            "output_item.done" => Self::OutputItemDone,
            "completed" => Self::Completed,
            "done" => Self::Done,
            "incomplete" | "failed" | "error" => Self::Unsuccessful,
            _ => Self::Other,
        }
    }
}

impl Output {
    pub(super) fn push(&mut self, item: Item) {
        let is_readable = item.is_readable && *self != Self::Unreadable;
        *self = if is_readable { Self::Readable } else { Self::Unreadable };
    }
}

/// Reads the events of one call, and keeps the first id that one of them has.
#[derive(Debug)]
pub(super) struct Reader {
    first_id: String,
    /// Where jiter unescapes a key or a word. It asks for up to 8,192 bytes to do so.
    buffer: Vec<u8>,
}

impl Reader {
    pub(super) fn new() -> Self {
        Self { first_id: String::with_capacity(128), buffer: Vec::with_capacity(8_192) }
    }

    pub(super) fn first_id(&self) -> Option<&str> {
        Some(self.first_id.as_str()).filter(|id| !id.is_empty())
    }

    /// Reads only as far as the id, and only until an event has had one.
    pub(super) fn note_id(&mut self, json: &str) -> Result<(), CallError> {
        if !self.first_id.is_empty() {
            return Ok(());
        }
        parse(json, &mut self.buffer, |json| {
            let mut next = first_key(json)?;
            while let Some(key) = next {
                if key == "id" {
                    return text(json).map(|id| self.first_id.push_str(id));
                }
                json.next_skip()?;
                next = json.next_key()?;
            }
            json.finish()
        })
    }

    pub(super) fn event(&mut self, json: &str) -> Result<Event, CallError> {
        parse(json, &mut self.buffer, event)
    }
}

fn parse<T>(
    json: &str,
    buffer: &mut Vec<u8>,
    mut read: impl FnMut(&mut Jiter<'_>) -> JiterResult<T>,
) -> Result<T, CallError> {
    let mut attempt = |json: &str| {
        let mut json = Jiter::with_tape(json.as_bytes(), std::mem::take(buffer));
        let value = read(&mut json);
        *buffer = json.into_tape();
        value
    };
    // JavaScript takes half a surrogate pair, as when an emoji is split between two events.
    // jiter does not, and what the text says is of no interest here.
    attempt(json)
        .or_else(|_| attempt(&json.replace("\\ud", "\\u0").replace("\\uD", "\\u0")))
        .map_err(|_| CallError::NotJson)
}

fn event(json: &mut Jiter<'_>) -> JiterResult<Event> {
    let mut event = Event::default();
    let mut next = first_key(json)?;
    while let Some(key) = next {
        match key {
            "type" => event.kind = Kind::of(text(json)?),
            "error" => event.has_error = is_truthy(json)?,
            "usage" => event.has_usage = is_truthy(json)?,
            "choices" => event.is_finish_unknown = is_finish_unknown(json)?,
            "status" => event.status = status(json)?,
            "response" => event.response = unless_null(json, response)?,
            "output_index" => event.output_index = number(json)?,
            "item" => event.item = unless_null(json, item)?,
            _ => json.next_skip()?,
        }
        next = json.next_key()?;
    }
    json.finish()?;
    Ok(event)
}

fn status(json: &mut Jiter<'_>) -> JiterResult<Status> {
    Ok(match text(json)? {
        "completed" => Status::Completed,
        "failed" | "incomplete" => Status::FailedOrIncomplete,
        _ => Status::Other,
    })
}

fn is_finish_unknown(json: &mut Jiter<'_>) -> JiterResult<Option<bool>> {
    let mut of_first_choice = None;
    each_element(json, |json| {
        let (mut index, mut is_unknown) = (None, None);
        let mut next = first_key(json)?;
        while let Some(key) = next {
            match key {
                "index" => index = number(json)?,
                "finish_reason" => is_unknown = unless_null(json, says_unknown)?,
                _ => json.next_skip()?,
            }
            next = json.next_key()?;
        }
        if index == Some(0.0) {
            of_first_choice.get_or_insert(is_unknown);
        }
        Ok(())
    })?;
    Ok(of_first_choice.flatten())
}

fn says_unknown(json: &mut Jiter<'_>) -> JiterResult<bool> {
    Ok(js::trim(text(json)?).eq_ignore_ascii_case("unknown"))
}

fn response(json: &mut Jiter<'_>) -> JiterResult<Response> {
    let mut response = Response::default();
    let mut next = first_key(json)?;
    while let Some(key) = next {
        match key {
            "status" => response.status = status(json)?,
            "error" => response.has_error = is_truthy(json)?,
            "output" => {
                response.output = if is_list(json)? { Output::Empty } else { Output::Missing };
                each_element(json, |json| item(json).map(|item| response.output.push(item)))?;
            }
            _ => json.next_skip()?,
        }
        next = json.next_key()?;
    }
    Ok(response)
}

/// The SDK wants a message to be a list of texts and refusals, and reasoning to have a summary.
fn item(json: &mut Jiter<'_>) -> JiterResult<Item> {
    let (mut is_message, mut has_content) = (false, false);
    let (mut is_reasoning, mut has_summary) = (false, false);
    let mut next = first_key(json)?;
    while let Some(key) = next {
        match key {
            "type" => {
                let kind = text(json)?;
                (is_message, is_reasoning) = (kind == "message", kind == "reasoning");
            }
            "content" => {
                has_content = is_list(json)?;
                each_element(json, |json| is_text_or_refusal(json).map(|is| has_content &= is))?;
            }
            "summary" => {
                has_summary = is_list(json)?;
                json.next_skip()?;
            }
            _ => json.next_skip()?,
        }
        next = json.next_key()?;
    }
    Ok(Item { is_readable: (!is_message || has_content) && (!is_reasoning || has_summary) })
}

fn is_text_or_refusal(json: &mut Jiter<'_>) -> JiterResult<bool> {
    let mut is_known = false;
    let mut next = first_key(json)?;
    while let Some(key) = next {
        match key {
            "type" => is_known = matches!(text(json)?, "output_text" | "refusal"),
            _ => json.next_skip()?,
        }
        next = json.next_key()?;
    }
    Ok(is_known)
}
