//! Splits a file into rows, in constant memory: JSON Lines, JSON arrays, or CSV with a header.

mod table;

use std::io::{self, BufRead, BufReader, Read};
use std::{fmt, mem};

use opengeni_config::Diagnostic;
use opengeni_config::input::MAX_VALUE_BYTES;
use opengeni_config::input::codes::{INVALID_JSON, NOT_UTF8};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use self::table::Table;
use crate::finding::fault;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const MAX_ROW_BYTES: u64 = MAX_VALUE_BYTES as u64;
const BUFFER_BYTES: usize = 128 << 10;

/// One row of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// A line without the space around it, an object as `jq` prints it, an item of an array, or a
    /// CSV record as a JSON object. The error says why it cannot be read, and quotes nothing.
    pub text: Result<String, Diagnostic>,
}

/// The rows of a log or of a table's export. Its content tells its format.
///
/// ```
/// use opengeni_usage_log::Rows;
///
/// let mut rows = Rows::new("model,input_tokens\ngpt-5.6-sol,1000\n".as_bytes());
/// let row = rows.next().unwrap()?;
/// assert_eq!(row.line, 2);
/// assert_eq!(row.text?, r#"{"model":"gpt-5.6-sol","input_tokens":1000}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Rows<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// The line at which `reader` stands.
    line: usize,
    is_in_array: bool,
    /// From a CSV header on, this has the rest of the file.
    table: Option<Table<'a>>,
}

impl<'a> Rows<'a> {
    /// Reads from `reader`, which needs no buffer. A row above 16 MiB is an I/O error.
    pub fn new(reader: impl Read + 'a) -> Self {
        let reader = BufReader::with_capacity(BUFFER_BYTES, Box::new(reader) as Box<dyn Read>);
        Self { reader, line: 1, is_in_array: false, table: None }
    }

    fn read(&mut self) -> io::Result<Option<Row>> {
        loop {
            if let Some(table) = &mut self.table {
                return table.read();
            }
            let mut start = Vec::new();
            match (self.peek()?, self.is_in_array) {
                (None, false) => return Ok(None),
                (Some(separator @ (b',' | b']')), true) => {
                    self.reader.consume(1);
                    self.is_in_array = separator == b',';
                    continue;
                }
                (_, true) => return self.read_item().map(Some),
                (Some(b'['), false) => {
                    self.reader.consume(1);
                    // A log's line may start with a bracket too, as in `[pod/worker] {…}`.
                    self.is_in_array = matches!(self.peek()?, None | Some(b'{' | b']'));
                    if self.is_in_array {
                        continue;
                    }
                    start.push(b'[');
                }
                (Some(_), false) => {}
            }
            let line = self.line;
            let bytes = self.read_lines(start)?;
            let Some(delimiter) = table::delimiter_of_header(&bytes) else {
                return Ok(Some(Row { line, text: decode(bytes).map(unescape_copy) }));
            };
            let rest = mem::replace(&mut self.reader, BufReader::new(Box::new(io::empty())));
            self.table = Some(Table::new(io::Cursor::new(bytes).chain(rest), delimiter, line));
        }
    }

    /// Passes over white space, and over the byte order mark that each of some joined files may have.
    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            let buffer = self.reader.fill_buf()?;
            match buffer.first().copied() {
                Some(byte) if byte.is_ascii_whitespace() => {
                    self.line += usize::from(byte == b'\n');
                    self.reader.consume(1);
                }
                _ if buffer.starts_with(BYTE_ORDER_MARK.as_bytes()) => {
                    self.reader.consume(BYTE_ORDER_MARK.len());
                }
                next => return Ok(next),
            }
        }
    }

    /// Reads one line or, after a lone `{`, the lines of an object as `jq` prints it.
    fn read_lines(&mut self, mut row: Vec<u8>) -> io::Result<Vec<u8>> {
        let first_line = self.line;
        let mut reader = (&mut self.reader).take(MAX_ROW_BYTES);
        reader.read_until(b'\n', &mut row)?;
        self.line += 1;
        let mut goes_on = row.trim_ascii_end() == b"{";
        while goes_on && let Some(&next) = reader.fill_buf()?.first() {
            if next.is_ascii_whitespace() || matches!(next, b'"' | b'}') {
                reader.read_until(b'\n', &mut row)?;
                self.line += 1;
            }
            goes_on = next.is_ascii_whitespace() || next == b'"';
        }
        if reader.limit() == 0 { Err(too_large(first_line)) } else { Ok(row) }
    }

    fn read_item(&mut self) -> io::Result<Row> {
        let line = self.line;
        // Most items lie within the buffer, where they parse five times as fast.
        let mut buffered = serde_json::Deserializer::from_slice(self.reader.buffer());
        if let Ok(item) = <&RawValue>::deserialize(&mut buffered) {
            let item = item.get().to_owned();
            self.reader.consume(item.len());
            self.line += item.matches('\n').count();
            return Ok(Row { line, text: Ok(item) });
        }
        let mut reader = (&mut self.reader).take(MAX_ROW_BYTES);
        match Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(&mut reader))
        {
            Ok(item) => {
                self.line += item.get().matches('\n').count();
                Ok(Row { line, text: Ok(Box::<str>::from(item).into()) })
            }
            Err(_) if reader.limit() == 0 => Err(too_large(line)),
            Err(error) if error.is_io() => Err(error.into()),
            Err(error) => {
                self.line += error.line().saturating_sub(1);
                self.is_in_array = false;
                let fault = fault(&INVALID_JSON, "the array is cut short, or is not JSON");
                let hint = "export it again, with `psql -At` and without COPY";
                Ok(Row { line, text: Err(fault.with_hint(hint)) })
            }
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = io::Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl fmt::Debug for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").finish_non_exhaustive()
    }
}

fn decode(mut bytes: Vec<u8>) -> Result<String, Diagnostic> {
    bytes.truncate(bytes.trim_ascii_end().len());
    String::from_utf8(bytes).map_err(|_| not_utf8())
}

/// Postgres's `COPY` doubles each backslash, which breaks a row that has a quote in a string.
fn unescape_copy(row: String) -> String {
    if row.contains(r#"\\""#) && serde_json::from_str::<IgnoredAny>(&row).is_err() {
        row.replace(r"\\", r"\")
    } else {
        row
    }
}

fn not_utf8() -> Diagnostic {
    fault(&NOT_UTF8, "the row is not UTF-8").with_hint("save the file as UTF-8")
}

fn too_large(line: usize) -> io::Error {
    io::Error::other(format!("the row at line {line} is larger than 16 MiB"))
}
