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
