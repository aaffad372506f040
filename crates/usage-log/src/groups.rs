//! The fields that a log is grouped by.

use heck::{ToLowerCamelCase, ToSnakeCase};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use opengeni_config::Diagnostic;
use opengeni_config::input::Map;
use opengeni_config::input::text::quote;

use crate::codes::{INVALID_TIMESTAMP, UNKNOWN_FIELD};
use crate::finding::fault;
use crate::object::Object;

/// The first of these that a row has is its time.
const TIMES: [&str; 7] =
    ["timestamp", "occurredAt", "occurred_at", "created", "created_at", "createdAt", "time"];
/// In seconds this is the year 5138, and in milliseconds 1973.
const SMALLEST_MILLISECONDS: i64 = 100_000_000_000;

/// Each field, with its other spelling: a table's `workspace_id` is the worker's `workspaceId`.
#[derive(Debug)]
pub(crate) struct Grouping(Map<String, String>);

impl Grouping {
    pub(crate) fn new(fields: &[String]) -> Self {
        let other =
            |it: &str| if it.contains('_') { it.to_lower_camel_case() } else { it.to_snake_case() };
        Self(fields.iter().map(|field| (field.clone(), other(field))).collect())
    }

    pub(crate) fn fields(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    /// The values that put `row` in its group. One that it lacks is empty.
    pub(crate) fn values(
        &self,
        row: &Object<'_>,
        model: &str,
    ) -> Result<Box<[String]>, Diagnostic> {
        let time = row.text(&TIMES);
        let mut values = Vec::with_capacity(self.0.len());
        for (field, other_spelling) in &self.0 {
            values.push(match (field.as_str(), &time) {
                ("model", _) => model.to_owned(),
                ("day", Some(time)) => date_of(time)?.to_string(),
                ("month", Some(time)) => date_of(time)?.strftime("%Y-%m").to_string(),
                _ => row.text(&[field, other_spelling]).unwrap_or_default().into_owned(),
            });
        }
        Ok(values.into())
    }
}

/// The finding for a field that no call has.
pub(crate) fn unknown_field(field: &str) -> Diagnostic {
    let lacks_field = fault(&UNKNOWN_FIELD, format!("no call has the field {}", quote(field)));
    match field {
        "day" | "month" => fault(&UNKNOWN_FIELD, "no call has a timestamp")
            .with_hint("give each row a `timestamp`, such as 2026-12-01T10:00:00Z"),
        "accountId" | "workspaceId" | "sessionId" | "turnId" => {
            lacks_field.with_hint("price an export of the database, whose rows always have it")
        }
        _ => lacks_field,
    }
}

/// The date in UTC, in which OpenGeni's own months begin. A time without an offset is in UTC.
fn date_of(time: &str) -> Result<Date, Diagnostic> {
    let whole = time.split_once('.').map_or(time, |(whole, _)| whole);
    let instant = match whole.parse::<i64>() {
        // Eight digits are more likely a date, such as 20261201, than a time in 1970.
        Ok(number @ 100_000_000..SMALLEST_MILLISECONDS) => Timestamp::from_second(number),
        Ok(number @ SMALLEST_MILLISECONDS..) => Timestamp::from_millisecond(number),
        // Some database clients put a space before the offset.
        _ => time.parse().or_else(|_| time.replace(" +", "+").replace(" -", "-").parse()),
    };
    let in_utc = instant.map(|it| Offset::UTC.to_datetime(it)).or_else(|_| time.parse());
    in_utc
        .map(DateTime::date)
        .map_err(|_| fault(&INVALID_TIMESTAMP, "the row's timestamp is not a date"))
}
