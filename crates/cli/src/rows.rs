//! The rows of a log or an export.

use std::path::Path;

use anyhow::Context;
use opengeni_usage_log::{Row, Rows};

use crate::files;
use crate::progress::Progress;

/// Reads `path` as its rows are asked for, and shows how far that has come.
pub(crate) fn open(path: &Path) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Row>>> {
    let rows = Rows::new(Progress::new(path, files::open(path)?));
    Ok(rows.map(|row| row.with_context(|| files::cannot_read(path))))
}

/// Hands each row to `take`, with the number of its first line.
pub(crate) fn each(
    path: &Path,
    mut take: impl FnMut(usize, &[u8]) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    for row in open(path)? {
        let Row { line, text } = row?;
        take(line, text?.as_bytes())?;
    }
    Ok(())
}
