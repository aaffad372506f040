//! Reads CSV, and gives each record as the JSON object that the database would have written for it.

use std::io::{self, Read, Take};

use csv::{ByteRecord, Reader, ReaderBuilder, Terminator};
use opengeni_config::Diagnostic;
use opengeni_config::input::text::is_identifier;
use serde::de::IgnoredAny;

use super::{BYTE_ORDER_MARK, MAX_ROW_BYTES, Row, decode, not_utf8, too_large, unescape_copy};
use crate::codes::INVALID_CSV;
use crate::finding::fault;

const DELIMITERS: [u8; 3] = *b",;\t";
/// A header has one of these. No record of OpenGeni's tables is all names with one of them.
const KNOWN_COLUMNS: [&str; 7] =
    ["model", "type", "metadata", "payload", "usage", "inputTokens", "input_tokens"];
/// As in Postgres. Each row repeats the names.
const LONGEST_NAME: usize = 63;
/// How database clients write a null.
const NULLS: [&str; 3] = ["", "NULL", r"\N"];
/// What is read after the file. With a line feed after every record, the reader's position tells a
/// record's line. The rest is a blank line, unless a quote was left open and takes it into a cell.
const END: &[u8] = b"\n\x0c\n";

pub(super) struct Table<'a> {
    reader: Reader<Take<Box<dyn Read + 'a>>>,
    record: ByteRecord,
    columns: Vec<String>,
    header_line: usize,
}

/// The delimiter of `line`, if it is a table's header.
pub(super) fn delimiter_of_header(line: &[u8]) -> Option<u8> {
    if line.starts_with(b"{") {
        return None;
    }
    DELIMITERS.into_iter().find(|delimiter| header(line.split(|byte| byte == delimiter)).is_some())
}

/// The names of the columns, if `cells` are a header.
fn header<'c>(cells: impl Iterator<Item = &'c [u8]>) -> Option<Vec<String>> {
    let mut columns = Vec::new();
    for cell in cells {
        let name = str::from_utf8(cell).ok()?.trim_start_matches(BYTE_ORDER_MARK);
        let name = name.trim().trim_matches('"');
        // Postgres calls a column without a name `?column?`.
        let is_word = |word: &str| word.is_empty() || is_identifier(word);
        if name.len() > LONGEST_NAME || !name.split([' ', '?']).all(is_word) {
            return None;
        }
        columns.push(name.to_owned());
    }
    let is_known = columns.iter().any(|name| KNOWN_COLUMNS.contains(&name.as_str()));
    // Alone on its line, most of these words may as well be a log's plain text.
    (is_known && (columns.len() > 1 || columns == ["metadata"])).then_some(columns)
}

impl<'a> Table<'a> {
    /// `reader` starts with the header.
    pub(super) fn new(reader: impl Read + 'a, delimiter: u8, header_line: usize) -> Self {
        let reader: Box<dyn Read> = Box::new(reader.chain(END));
        let reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .terminator(Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            .from_reader(reader.take(0));
        Self { reader, record: ByteRecord::new(), columns: Vec::new(), header_line }
    }

    pub(super) fn read(&mut self) -> io::Result<Option<Row>> {
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            if !self.reader.read_byte_record(&mut self.record)? {
                return Ok(None);
            }
            let line = self.line_of_record();
            if self.reader.get_ref().limit() == 0 {
                return Err(too_large(line));
            } else if self.record.as_slice().ends_with(END) {
                let fault = fault(&INVALID_CSV, "the file ends within a quoted cell");
                return Ok(Some(Row { line, text: Err(fault) }));
            }
            // Exports that were joined each have a header.
            if let Some(columns) = header(self.record.iter()) {
                self.columns = columns;
            } else if !self.record.as_slice().trim_ascii().is_empty() {
                return Ok(Some(Row { line, text: self.record_as_json() }));
            }
        }
    }

    fn line_of_record(&self) -> usize {
        let lines_read = usize::try_from(self.reader.position().line() - 1).unwrap_or(usize::MAX);
        let cells = self.record.as_slice();
        let own_lines =
            cells.split(|&byte| byte == b'\n').count() - usize::from(cells.ends_with(END));
        self.header_line + lines_read.saturating_sub(own_lines).max(1)
    }

    fn record_as_json(&self) -> Result<String, Diagnostic> {
        if self.record.len() != self.columns.len() {
            let message =
                format!("the row does not have the header's {} cells", self.columns.len());
            return Err(fault(&INVALID_CSV, message));
        }
        let mut json = Vec::with_capacity(4 * self.record.as_slice().len());
        for (column, cell) in self.columns.iter().zip(&self.record) {
            json.extend(if json.is_empty() { b"{\"" } else { b",\"" });
            json.extend(column.as_bytes());
            json.extend(b"\":");
            write_cell(str::from_utf8(cell.trim_ascii()).map_err(|_| not_utf8())?, &mut json);
        }
        json.push(b'}');
        decode(json)
    }
}

/// A null, an integer and an object stand for themselves. All else is a string.
fn write_cell(cell: &str, json: &mut Vec<u8>) {
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    let object = cell.starts_with('{').then(|| unescape_copy(cell.to_owned()));
    if NULLS.contains(&cell) {
        json.extend(b"null");
    } else if cell.parse::<i64>().is_ok() && is_json(cell) {
        json.extend(cell.as_bytes());
    } else if let Some(object) = object.filter(|it| is_json(it)) {
        json.extend(object.as_bytes());
    } else {
        // Writing to memory does not fail.
        _ = serde_json::to_writer(json, cell);
    }
}
