//! Totals by the values of some fields.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Diagnostic, Map};

use crate::call::fault;
use crate::row::Row;
use crate::{LedgerError, MAX_GROUPS, Totals, codes};

const MAX_KEY_BYTES: usize = 64 << 20;
/// Ends each value of a group's key. UTF-8 has no such byte.
const END: u8 = 0xff;
/// In seconds this is the year 5138, and in milliseconds 1973.
const SMALLEST_MILLISECONDS: i64 = 100_000_000_000;

/// The calls that have the same values in the fields that a log is grouped by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// One for each field. It is empty for calls that lack the field.
    pub values: Vec<String>,
    /// What the calls add up to.
    pub totals: Totals,
}

#[derive(Default)]
pub(crate) struct Groups {
    totals: Map<Box<[u8]>, Totals>,
    key_bytes: usize,
}

/// Appends to `key` the values that put `row` in its group. A log stays on `last_date` for many rows.
pub(crate) fn write_key(
    row: &Row<'_>,
    model: &str,
    fields: &[String],
    last_date: &mut String,
    key: &mut Vec<u8>,
) -> Result<(), Diagnostic> {
    for (field, value) in fields.iter().zip(&row.fields) {
        let time = matches!(field.as_str(), "day" | "month").then(|| row.time.text()).flatten();
        match time {
            Some(time) => {
                if !is_on(&time, last_date) {
                    let unreadable =
                        || fault(&codes::INVALID_TIMESTAMP, "the row's timestamp is not a date");
                    *last_date = date_of(&time).ok_or_else(unreadable)?.to_string();
                }
                let cut = if field == "month" { "-01".len() } else { 0 };
                key.extend(&last_date.as_bytes()[..last_date.len() - cut]);
            }
            None if field == "model" => key.extend(model.as_bytes()),
            None => key.extend(value.text().unwrap_or_default().as_bytes()),
        }
        key.push(END);
    }
    Ok(())
}

impl Groups {
    /// The key is empty if the log is not grouped.
    pub(crate) fn add(&mut self, key: &[u8], call: &Totals) -> Result<(), LedgerError> {
        if key.is_empty() {
            return Ok(());
        }
        if let Some(totals) = self.totals.get_mut(key) {
            *totals += call;
            return Ok(());
        }
        self.key_bytes += key.len();
        if self.totals.len() == MAX_GROUPS || self.key_bytes > MAX_KEY_BYTES {
            return Err(LedgerError::TooManyGroups);
        }
        self.totals.insert(key.into(), *call);
        Ok(())
    }

    /// In the order of their values.
    pub(crate) fn into_sorted(self) -> Vec<Group> {
        let group = |(key, totals): (Box<[u8]>, _)| {
            let values = key[..key.len() - 1].split(|&byte| byte == END);
            Group { values: values.map(|it| String::from_utf8_lossy(it).into()).collect(), totals }
        };
        let mut groups: Vec<_> = self.totals.into_iter().map(group).collect();
        groups.sort_unstable_by(|a, b| a.values.cmp(&b.values));
        groups
    }
}

/// A finding for each field that no call has.
pub(crate) fn unknown_fields(fields: &[String], groups: &[Group]) -> Vec<Diagnostic> {
    let is_unknown =
        |at: usize| !groups.is_empty() && groups.iter().all(|it| it.values[at].is_empty());
    let finding = |field: &String| {
        let lacks_field =
            || fault(&codes::UNKNOWN_FIELD, format!("no call has the field {}", quote(field)));
        match field.as_str() {
            "day" | "month" => fault(&codes::UNKNOWN_FIELD, "no call has a timestamp")
                .with_hint("give each row a `timestamp`, such as 2026-12-01T10:00:00Z"),
            "accountId" | "workspaceId" | "sessionId" | "turnId" => lacks_field()
                .with_hint("price the `agent.model.usage` events, which always have it"),
            _ => lacks_field(),
        }
    };
    fields
        .iter()
        .enumerate()
        .filter(|(at, _)| is_unknown(*at))
        .map(|(_, field)| finding(field))
        .collect()
}

/// Whether `time` is written in UTC, on `date`. It is far cheaper to tell than its date.
fn is_on(time: &str, date: &str) -> bool {
    !date.is_empty()
        && time.ends_with('Z')
        && time.strip_prefix(date).is_some_and(|it| it.starts_with('T'))
}

/// The date in UTC, in which OpenGeni's own months begin. A time without an offset is in UTC.
fn date_of(time: &str) -> Option<Date> {
    let whole = time.split_once('.').map_or(time, |(whole, _)| whole);
    let instant = match whole.parse::<i64>() {
        // Eight digits are more likely a date, such as 20261201, than a time in 1970.
        Ok(number @ 100_000_000..SMALLEST_MILLISECONDS) => Timestamp::from_second(number),
        Ok(number @ SMALLEST_MILLISECONDS..) => Timestamp::from_millisecond(number),
        _ => time.parse(),
    };
    match instant {
        Ok(instant) => Some(Offset::UTC.to_datetime(instant).date()),
        Err(_) => time.parse::<DateTime>().ok().map(DateTime::date),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_the_one_in_utc() {
        for time in [
            "2026-12-01T00:00:00.000Z",
            "2026-11-30T19:30:00-05:00",
            "2026-12-02T08:59:59+09:00",
            "2026-11-30 23:30:00.123456-01",
            "2026-12-01T23:59:59",
            "2026-12-01",
            "20261201",
            "1796119200",
            "1796119200.25",
            "1796119200000",
        ] {
            assert_eq!(date_of(time), Some(jiff::civil::date(2026, 12, 1)), "{time}");
        }
    }

    #[test]
    fn what_is_no_date_is_not_guessed() {
        for time in ["", "01/12/2026", "2026-02-30T00:00:00Z", "5", "1796119200000000000", "true"] {
            assert_eq!(date_of(time), None, "{time}");
        }
    }
}
