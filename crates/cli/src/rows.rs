//! What the commands that read a log or an export share.

use std::io::Read;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use opengeni_config::Diagnostic;
use opengeni_config::input::text::escape;
use opengeni_deploy::{Finding, Place};
use opengeni_usage_log::LogFinding;

use crate::options::Options;
use crate::output::{Output, thousands};
use crate::{files, report};

/// Opens `path`, and shows on a terminal how far its reading has come.
pub(crate) fn open(path: &Path) -> anyhow::Result<impl Read> {
    let length = path.metadata().map_or(0, |file| file.len());
    let template = if length > 0 { "Read {bytes} ({percent}%)" } else { "Read {bytes}" };
    let progress = ProgressBar::new(length).with_style(ProgressStyle::with_template(template)?);
    Ok(progress.wrap_read(files::open(path)?))
}

/// The finding for an export that has no `what`, unless `--allow` silences it.
pub(crate) fn empty(path: &Path, what: &str, options: &Options) -> Option<Diagnostic> {
    let finding =
        options.nothing_checked(format!("{} has no {what}", escape(&files::name(path))))?;
    Some(finding.with_hint(
        "row-level security shows OpenGeni's own role no rows, so check that the export succeeded, \
         as a superuser or a role with BYPASSRLS",
    ))
}

/// Prints one cause at its first row, with the ids of the first `turns` that have it.
pub(crate) fn print(finding: &LogFinding, turns: &[&str], out: &mut Output) {
    let LogFinding { diagnostic, file, line, rows, .. } = finding.clone();
    let Some((file, line)) = file.zip(line) else {
        return report::finding(&diagnostic.into(), out);
    };
    let mut label = Vec::new();
    if rows > 1 {
        label.push(format!("the first of {} rows", thousands(rows)));
    }
    match turns {
        [] => {}
        [turn] => label.push(format!("turn {turn}")),
        _ => label.push(format!("turns {}", turns.join(", "))),
    }
    let place = Place { file: file.into(), line };
    report::finding(&Finding::at(diagnostic, place, label.join("; ")), out);
}
