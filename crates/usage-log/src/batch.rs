//! Prices a run of rows on its own, so that several runs can be priced at once.

use std::ops::Range;

use opengeni_config::Diagnostic;
use opengeni_config::input::codes::{INVALID_JSON, NOT_UTF8};
use opengeni_config::settings::names::OPENGENI_OBSERVABILITY_STRUCTURED_LOGS;

use crate::call::{Doubt, Pricer, fault};
use crate::row::{self, Kind, Row};
use crate::{Totals, codes, groups};

/// Either of these makes a batch worth a thread.
const FULL_BYTES: usize = 1 << 20;
const FULL_ROWS: usize = 8_192;

/// Rows, and what they come to. A call's texts lie in shared buffers, so a row allocates nothing.
#[derive(Default)]
pub(crate) struct Batch {
    bytes: Vec<u8>,
    /// Each row's line, and its place in `bytes`.
    rows: Vec<(usize, Range<usize>)>,
    pub(crate) priced: Priced,
}

#[derive(Default)]
pub(crate) struct Priced {
    /// One for each row, with its line.
    pub(crate) entries: Vec<(usize, Entry)>,
    pub(crate) texts: String,
    pub(crate) group_keys: Vec<u8>,
    /// A key's place in `texts`, and its tokens.
    pub(crate) unpriced: Vec<(Range<usize>, u64)>,
    last_date: String,
}

pub(crate) enum Entry {
    Call(Call),
    Repeat,
    /// With a warning, if it may have been meant as a call.
    Skipped(Option<Diagnostic>),
    Failed(Diagnostic),
}

/// Its ranges are places in the buffers of [`Priced`].
pub(crate) struct Call {
    pub(crate) kind: Kind,
    pub(crate) totals: Totals,
    pub(crate) doubt: Option<Doubt>,
    pub(crate) model: Range<usize>,
    /// What OpenGeni itself tells a second debit by.
    pub(crate) debit_key: Option<Range<usize>>,
    pub(crate) group_key: Range<usize>,
    pub(crate) unpriced: Range<usize>,
}

impl Batch {
    pub(crate) fn push(&mut self, line: usize, row: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(row);
        self.rows.push((line, start..self.bytes.len()));
    }

    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() >= FULL_BYTES || self.rows.len() >= FULL_ROWS
    }

    /// Takes its rows into `priced`, and is then ready for others.
    pub(crate) fn price(mut self, pricer: &Pricer<'_>, fields: &[String]) -> Self {
        let answer = &mut self.priced;
        answer.entries.clear();
        answer.texts.clear();
        answer.group_keys.clear();
        answer.unpriced.clear();
        for (line, place) in self.rows.drain(..) {
            let entry =
                answer.entry(&self.bytes[place], pricer, fields).unwrap_or_else(Entry::Failed);
            answer.entries.push((line, entry));
        }
        self.bytes.clear();
        self
    }
}

impl Priced {
    fn entry(
        &mut self,
        bytes: &[u8],
        pricer: &Pricer<'_>,
        fields: &[String],
    ) -> Result<Entry, Diagnostic> {
        let text = str::from_utf8(bytes).map_err(|_| {
            fault(&NOT_UTF8, "the row is not UTF-8").with_hint("save the file as UTF-8")
        })?;
        let mut row = Row::default();
        // `kubectl logs` and `docker compose logs` can put a name or a time before each line.
        let start = bytes.iter().position(|&byte| byte == b'{');
        let kind = match start.map(|start| row.read(&text[start..], fields)) {
            Some(Ok(kind)) => kind,
            _ => kind_of_plain_text(text)?,
        };
        match kind {
            Kind::WorkerLine | Kind::SessionEvent | Kind::Reply => {
                self.call(&row, kind, pricer, fields).map(Entry::Call)
            }
            Kind::Repeat => Ok(Entry::Repeat),
            Kind::Other | Kind::OtherWithCounts if row::wraps_usage(text) => Err(fault(
                &codes::MALFORMED_USAGE,
                "the worker's usage is wrapped in another object",
            )
            .with_hint("unwrap the lines first, for example with `jq -r .log`")),
            Kind::OtherWithCounts => {
                let message = "lines with counts are skipped for their `message`";
                Ok(Entry::Skipped(Some(fault(&codes::SKIPPED_COUNTS, message))))
            }
            Kind::Other | Kind::OtherEvent => Ok(Entry::Skipped(None)),
        }
    }

    fn call(
        &mut self,
        row: &Row<'_>,
        kind: Kind,
        pricer: &Pricer<'_>,
        fields: &[String],
    ) -> Result<Call, Diagnostic> {
        let name = row.model.text();
        let charge = pricer.price(row, kind, name.as_deref())?;
        let (first_byte, first_unpriced) = (self.group_keys.len(), self.unpriced.len());
        groups::write_key(row, charge.model, fields, &mut self.last_date, &mut self.group_keys)?;
        row.usage.unpriced(charge.tokens, |key, tokens| {
            let key = self.keep([key]);
            self.unpriced.push((key, tokens));
        });
        let turn_id = row.turn_id.text().unwrap_or_default();
        Ok(Call {
            kind,
            totals: charge.totals,
            doubt: charge.doubt,
            model: self.keep([charge.model]),
            debit_key: row.source_key.text().map(|key| self.keep([&turn_id, ":", &key])),
            group_key: first_byte..self.group_keys.len(),
            unpriced: first_unpriced..self.unpriced.len(),
        })
    }

    fn keep<const N: usize>(&mut self, parts: [&str; N]) -> Range<usize> {
        let start = self.texts.len();
        self.texts.extend(parts);
        start..self.texts.len()
    }
}

/// A process prints plain text too, and that is no fault unless a call is lost in it.
fn kind_of_plain_text(text: &str) -> Result<Kind, Diagnostic> {
    if text.ends_with(row::USAGE_MESSAGE) {
        let hint = format!("set {OPENGENI_OBSERVABILITY_STRUCTURED_LOGS}=true on the worker");
        Err(fault(&codes::MALFORMED_USAGE, "the worker logged a call without its counts")
            .with_hint(hint))
    } else if row::may_be_usage(text) {
        let hint = if text.contains("}\r") {
            "end each line with a line feed; a carriage return alone is not enough"
        } else if text.starts_with('{') && !text.ends_with(',') {
            "mend or remove the line; it may have been cut short"
        } else {
            "write one object to a line; `jq -c '.[]'` does that for a list"
        };
        Err(fault(&INVALID_JSON, "the row is not one JSON object").with_hint(hint))
    } else {
        Ok(Kind::Other)
    }
}
