//! Streams of JSON objects, one to a line, read in constant memory.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use opengeni_config::Severity;
use opengeni_config::input::codes::{INVALID_JSON, NOT_UTF8};
use opengeni_config::input::text::escape;
use opengeni_config::input::{Code, MAX_VALUE_BYTES};
use serde::Serialize;

use crate::files;
use crate::output::{Output, count, say};

const MAX_LISTED: usize = 1_000;

/// Why a row was refused.
#[derive(Serialize)]
pub(crate) struct BadRow {
    line: usize,
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) fields: Vec<&'static str>,
}

impl BadRow {
    pub(crate) fn new(code: &Code, message: impl std::fmt::Display) -> Self {
        Self { line: 0, code: code.name, message: message.to_string(), fields: Vec::new() }
    }

    /// serde's own message could quote the row.
    pub(crate) fn not_json(error: &serde_json::Error) -> Self {
        Self::new(
            &INVALID_JSON,
            format!(
                "the row is not one JSON object on a line of its own (column {})",
                error.column()
            ),
        )
    }
}

#[derive(Serialize)]
pub(crate) struct Tally {
    #[serde(skip)]
    file: String,
    pub(crate) ok: bool,
    pub(crate) passed: usize,
    pub(crate) failed: usize,
    /// The first of them.
    failures: Vec<BadRow>,
}

impl Tally {
    pub(crate) fn print_failures(&self, out: &mut Output) {
        let style = out.color(Severity::Error);
        for BadRow { line, code, message, .. } in &self.failures {
            say!(
                out,
                "{style}error[{code}]{style:#}: {}:{line}: {}",
                escape(&self.file),
                escape(message)
            );
        }
        if self.failed > self.failures.len() {
            say!(out, "and {}", count(self.failed - self.failures.len(), "more bad row"));
        }
    }
}

/// Hands each row to `take`, and goes on after a bad one. Blank lines are skipped.
pub(crate) fn read(
    path: &Path,
    mut take: impl FnMut(&str) -> Result<(), BadRow>,
) -> anyhow::Result<Tally> {
    let mut reader = BufReader::with_capacity(64 << 10, files::open(path)?);
    let mut tally =
        Tally { file: files::name(path), ok: true, passed: 0, failed: 0, failures: Vec::new() };
    let (mut row, mut lines) = (Vec::new(), 0);
    loop {
        let line = lines + 1;
        let taken = next_row(&mut reader, &mut row)
            .with_context(|| format!("{}, line {line}", files::cannot_read(path)))?;
        if taken == 0 {
            return Ok(tally);
        }
        lines += taken;
        let outcome = match str::from_utf8(&row)
            .map(|text| text.trim_start_matches('\u{feff}').trim_ascii())
        {
            Ok("") => continue,
            Ok(text) => take(text),
            Err(_) => Err(BadRow::new(&NOT_UTF8, "the row is not UTF-8; save the file as UTF-8")),
        };
        match outcome {
            Ok(()) => tally.passed += 1,
            Err(bad) => {
                (tally.ok, tally.failed) = (false, tally.failed + 1);
                tally
                    .failures
                    .extend((tally.failed <= MAX_LISTED).then_some(BadRow { line, ..bad }));
            }
        }
    }
}

/// Reads one line or, as `jq` prints an object, all from a lone `{` to a lone `}`. Returns how many.
fn next_row(reader: &mut impl BufRead, row: &mut Vec<u8>) -> anyhow::Result<usize> {
    row.clear();
    let mut lines = 0;
    loop {
        let start = row.len();
        let length = reader.take((MAX_VALUE_BYTES + 1 - start) as u64).read_until(b'\n', row)?;
        ensure!(row.len() <= MAX_VALUE_BYTES, "the row is larger than 16 MiB");
        lines += usize::from(length > 0);
        let line = row[start..].trim_ascii_end();
        let goes_on = if start == 0 {
            matches!(line, b"{" | b"\xef\xbb\xbf{")
        } else {
            length > 0 && line != b"}"
        };
        if !goes_on {
            return Ok(lines);
        }
    }
}
