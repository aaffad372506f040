//! Streams of JSON objects, one to a line, read in constant memory.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use opengeni_config::input::MAX_VALUE_BYTES;

use crate::files;
use crate::progress::Progress;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Hands each row to `take`, trimmed and with the number of its first line. Blank lines are skipped.
pub(crate) fn each(
    path: &Path,
    mut take: impl FnMut(usize, &[u8]) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut reader = BufReader::with_capacity(128 << 10, Progress::new(path, files::open(path)?));
    let (mut long_row, mut line) = (Vec::new(), 1);
    let mut take = |line, row: &[u8]| match trim(row) {
        [] => Ok(()),
        row => take(line, row),
    };
    loop {
        let place = || format!("{}, line {line}", files::cannot_read(path));
        let buffer = reader.fill_buf().with_context(place)?;
        // Most rows are one line that lies within the buffer, and need no copy.
        if let Some(end) =
            memchr::memchr(b'\n', buffer).filter(|&end| !opens_object(&buffer[..end]))
        {
            take(line, &buffer[..end])?;
            reader.consume(end + 1);
            line += 1;
            continue;
        }
        let lines = next_row(&mut reader, &mut long_row).with_context(place)?;
        if lines == 0 {
            return Ok(());
        }
        take(line, &long_row)?;
        line += lines;
    }
}

/// A byte order mark can stand on any line of files that were joined.
fn trim(row: &[u8]) -> &[u8] {
    row.strip_prefix(BYTE_ORDER_MARK).unwrap_or(row).trim_ascii()
}

fn opens_object(line: &[u8]) -> bool {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_end() == b"{"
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
        let goes_on = if start == 0 { opens_object(line) } else { length > 0 && line != b"}" };
        if !goes_on {
            return Ok(lines);
        }
    }
}
