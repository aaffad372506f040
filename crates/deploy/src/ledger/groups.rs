//! Totals by the values of some fields.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use opengeni_config::input::text::quote;
use opengeni_config::input::{Diagnostic, Map, Set};

use super::row::Row;
use super::{LedgerError, MAX_FIELDS, MAX_GROUPS, Totals, codes};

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

#[derive(Debug)]
pub(super) struct Groups {
    pub(super) fields: Vec<String>,
    is_seen: [bool; MAX_FIELDS],
    totals: Map<Box<[u8]>, Totals>,
    key_bytes: usize,
    /// The key of the row in hand.
    key: Vec<u8>,
    /// A log stays on one day for many rows.
    last_date: String,
}

/// A row's timestamp is not a date that can be read.
pub(super) struct InvalidTimestamp;

impl Groups {
    pub(super) fn new(fields: &[String]) -> Result<Self, LedgerError> {
        let fields: Vec<_> = fields.iter().cloned().collect::<Set<_>>().into_iter().collect();
        if fields.len() > MAX_FIELDS {
            return Err(LedgerError::TooManyFields);
        }
        let (is_seen, totals, key_bytes, key, last_date) = Default::default();
        Ok(Self { fields, is_seen, totals, key_bytes, key, last_date })
    }

    /// Works out which group the next [`add`](Self::add) goes to.
    pub(super) fn choose(&mut self, row: &Row<'_>, model: &str) -> Result<(), InvalidTimestamp> {
        self.key.clear();
        for ((field, value), is_seen) in self.fields.iter().zip(row.fields).zip(&mut self.is_seen) {
            let start = self.key.len();
            let time = matches!(field.as_str(), "day" | "month").then(|| row.time.text()).flatten();
            match time {
                Some(time) => {
                    if !is_on(&time, &self.last_date) {
                        self.last_date = date_of(&time).ok_or(InvalidTimestamp)?.to_string();
                    }
                    let day = self.last_date.as_bytes();
                    let cut = if field == "month" { "-01".len() } else { 0 };
                    self.key.extend(&day[..day.len() - cut]);
                }
                None if field == "model" => self.key.extend(model.as_bytes()),
                None => self.key.extend(value.text().unwrap_or_default().as_bytes()),
            }
            *is_seen |= self.key.len() > start;
            self.key.push(END);
        }
        Ok(())
    }

    pub(super) fn add(&mut self, call: &Totals) -> Result<(), LedgerError> {
        if self.fields.is_empty() {
            return Ok(());
        }
        if let Some(totals) = self.totals.get_mut(self.key.as_slice()) {
            *totals += call;
            return Ok(());
        }
        self.key_bytes += self.key.len();
        if self.totals.len() == MAX_GROUPS || self.key_bytes > MAX_KEY_BYTES {
            return Err(LedgerError::TooManyGroups);
        }
        self.totals.insert(self.key.as_slice().into(), *call);
        Ok(())
    }

    /// A finding for each field that no call has.
    pub(super) fn unknown_fields(&self) -> impl Iterator<Item = Diagnostic> {
        let unseen = self.fields.iter().zip(self.is_seen).filter(|(_, is_seen)| !is_seen);
        unseen.filter(|_| !self.totals.is_empty()).map(|(field, _)| {
            let finding =
                |lack| Diagnostic::new(&codes::UNKNOWN_FIELD, [], format!("no call has {lack}"));
            let lacks_field = || finding(format!("the field {}", quote(field)));
            match field.as_str() {
                "day" | "month" => finding("a timestamp".to_owned())
                    .with_hint("give each row a `timestamp`, such as 2026-12-01T10:00:00Z"),
                "accountId" | "workspaceId" | "sessionId" | "turnId" => lacks_field().with_hint(
                    "price the `agent.model.usage` events, which have it under every release",
                ),
                _ => lacks_field(),
            }
        })
    }

    /// In the order of their values.
    pub(super) fn into_sorted(self) -> Vec<Group> {
        let group = |(key, totals): (Box<[u8]>, _)| {
            let values = key.split(|&byte| byte == END).take(self.fields.len());
            Group { values: values.map(|it| String::from_utf8_lossy(it).into()).collect(), totals }
        };
        let mut groups: Vec<_> = self.totals.into_iter().map(group).collect();
        groups.sort_unstable_by(|a, b| a.values.cmp(&b.values));
        groups
    }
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
