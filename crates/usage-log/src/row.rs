//! Reads one line of a log in a single pass, and tells a call from the log's other lines.

use opengeni_config::pricing::LoggedUsage;

use crate::MAX_FIELDS;
use crate::cursor::{Cursor, Raw};

/// The `message` of the worker's line.
pub(crate) const USAGE_MESSAGE: &str = "model call usage";
const USAGE_EVENT: &str = "agent.model.usage";
/// What an event is stored as if its attempt had lost the turn. The call was debited before that.
const LATE_EVENT: &str = "turn.event.rejected_late";

/// What a line is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    WorkerLine,
    SessionEvent,
    /// A provider's reply, or a row that someone's own program wrote.
    Reply,
    /// An event that OpenGeni marked as a second record of a call, and did not debit again.
    Repeat,
    /// A line with another message, which has token counts all the same.
    OtherWithCounts,
    /// A session event of another type. Its text may be anyone's.
    OtherEvent,
    Other,
}

#[derive(Default)]
pub(crate) struct Row<'a> {
    pub(crate) model: Raw<'a>,
    pub(crate) latency: Raw<'a>,
    pub(crate) time: Raw<'a>,
    pub(crate) turn_id: Raw<'a>,
    pub(crate) source_key: Raw<'a>,
    /// The values of the fields that the log is grouped by.
    pub(crate) fields: [Raw<'a>; MAX_FIELDS],
    pub(crate) usage: LoggedUsage,
    message: Raw<'a>,
    r#type: Raw<'a>,
    object: Raw<'a>,
    association: Raw<'a>,
    rejected_type: Raw<'a>,
    /// Objects that hold the call, if the row is of the right type.
    payload: Raw<'a>,
    rejected_payload: Raw<'a>,
    response: Raw<'a>,
}

impl<'a> Row<'a> {
    /// Reads a JSON object, and with it the values of `fields`.
    pub(crate) fn read(&mut self, json: &'a str, fields: &[String]) -> serde_json::Result<Kind> {
        let mut cursor = Cursor::new(json);
        self.read_object(&mut cursor, fields, Level::Outer)?;
        cursor.end()?;
        let open = |row: &mut Self, inner: Raw<'a>| match inner {
            Raw::Json(json) => row.read_object(&mut Cursor::new(json), fields, Level::Inner),
            Raw::Null | Raw::Plain(_) => Ok(()),
        };
        match self.r#type.text().as_deref() {
            Some(USAGE_EVENT) if self.association.is("duplicate") => Ok(Kind::Repeat),
            Some(USAGE_EVENT) => open(self, self.payload).map(|()| Kind::SessionEvent),
            Some(LATE_EVENT) => {
                open(self, self.payload)?;
                if !self.rejected_type.is(USAGE_EVENT) {
                    return Ok(Kind::OtherEvent);
                }
                open(self, self.rejected_payload).map(|()| Kind::SessionEvent)
            }
            Some("response.completed" | "response.incomplete") => {
                open(self, self.response).map(|()| Kind::Reply)
            }
            Some(_) if !self.payload.is_null() => Ok(Kind::OtherEvent),
            _ => Ok(self.kind_of_flat_row()),
        }
    }

    fn kind_of_flat_row(&self) -> Kind {
        let (usage, has_message) = (&self.usage, self.message.is_string());
        if self.message.is(USAGE_MESSAGE) {
            Kind::WorkerLine
        } else if usage.has_counts_in_usage() {
            Kind::Reply
        } else if usage.has_counts_beside() {
            if has_message { Kind::OtherWithCounts } else { Kind::Reply }
        } else if self.object.is("chat.completion.chunk") {
            // Only a stream's last chunk has its usage.
            Kind::Other
        } else if has_message || self.r#type.is_string() {
            if usage.has_usage_key() && self.model.is_string() { Kind::Reply } else { Kind::Other }
        } else if usage.has_usage_key() || self.model.is_string() {
            Kind::Reply
        } else {
            Kind::Other
        }
    }

    fn read_object(
        &mut self,
        cursor: &mut Cursor<'a>,
        fields: &[String],
        level: Level,
    ) -> serde_json::Result<()> {
        cursor.open()?;
        while let Some(key) = cursor.key()? {
            if let Some(at) = fields.iter().position(|field| *field == key) {
                // The field may bear on the charge as well, so it is read ahead.
                level.fill(&mut self.fields[at], { *cursor }.value()?);
            }
            if key == "payload" && level == Level::Outer && self.r#type.is(USAGE_EVENT) {
                // The type comes first as a rule, and then one pass is enough.
                self.read_object(cursor, fields, Level::Inner)?;
            } else if let Some(slot) = self.slot(&key) {
                level.fill(slot, cursor.value()?);
            } else if !self.usage.read(&key, cursor)? {
                cursor.value()?;
            }
        }
        Ok(())
    }

    fn slot(&mut self, key: &str) -> Option<&mut Raw<'a>> {
        Some(match key {
            "model" => &mut self.model,
            "latencyMode" => &mut self.latency,
            "timestamp" | "occurredAt" | "occurred_at" => &mut self.time,
            "created" | "created_at" | "createdAt" | "time" if self.time.is_null() => {
                &mut self.time
            }
            "turnId" => &mut self.turn_id,
            "sourceKey" => &mut self.source_key,
            "message" => &mut self.message,
            "type" => &mut self.r#type,
            "object" => &mut self.object,
            "turnAssociation" | "turn_association" => &mut self.association,
            "rejectedType" => &mut self.rejected_type,
            "payload" => &mut self.payload,
            "rejectedPayload" => &mut self.rejected_payload,
            "response" => &mut self.response,
            _ => return None,
        })
    }
}

/// A field of the row itself wins over one of the object inside it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Outer,
    Inner,
}

impl Level {
    fn fill<'a>(self, slot: &mut Raw<'a>, value: Raw<'a>) {
        if !value.is_null() && (self == Self::Outer || slot.is_null()) {
            *slot = value;
        }
    }
}

/// Whether a line that is no call, as far as it could be read, has the worker's usage inside it, as
/// when a log collector has wrapped it in a string.
pub(crate) fn wraps_usage(line: &str) -> bool {
    let has_counts = [r#"inputTokens":"#, r#"inputTokens\":"#].iter().any(|key| line.contains(key));
    has_counts && (line.contains(USAGE_MESSAGE) || line.contains(USAGE_EVENT))
}

/// Whether a line that is not a JSON object may be all or part of a call.
pub(crate) fn may_be_usage(line: &str) -> bool {
    const SIGNS: [&str; 6] =
        ["\"usage\"", "inputTokens", "input_tokens", "promptTokens", "prompt_tokens", USAGE_EVENT];
    // A row may have been cut short before any of these.
    line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
        || SIGNS.iter().any(|sign| line.contains(sign))
}
