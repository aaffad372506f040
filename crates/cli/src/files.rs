use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow, ensure};
use opengeni_deploy::{Input, MAX_FILE_BYTES, Source};

/// What a file is called in messages.
pub(crate) fn name(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    static IS_STDIN_TAKEN: AtomicBool = AtomicBool::new(false);
    if path == "-" {
        // A second reader would see an empty file, and find nothing wrong with it.
        ensure!(!IS_STDIN_TAKEN.swap(true, Ordering::Relaxed), "only one input can be `-`");
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| cannot_read(path))?))
}

/// Reads an env file or a manifest.
pub(crate) fn source(path: &Path) -> anyhow::Result<Source> {
    Ok(Source::new(name(path), read_as_saved(path)?))
}

/// Reads a path of either kind. Its name tells which, or else its content.
pub(crate) fn inputs(path: &Path) -> anyhow::Result<Vec<Input>> {
    if path.is_dir() || has_manifest_extension(path) {
        manifests(path)
    } else {
        Ok(vec![source(path)?.into()])
    }
}

/// Reads a manifest, or every one in a folder and below it, in the order of their names.
pub(crate) fn manifests(path: &Path) -> anyhow::Result<Vec<Input>> {
    if path == "-" || !path.is_dir() {
        return Ok(vec![Input::Manifest(source(path)?)]);
    }
    let paths = manifests_in(path)?;
    ensure!(!paths.is_empty(), "{} has no .yaml, .yml or .json file", name(path));
    let bytes: u64 = paths.iter().filter_map(|it| it.metadata().ok()).map(|it| it.len()).sum();
    ensure!(bytes <= MAX_FILE_BYTES as u64, "{}: it is larger than 64 MiB", cannot_read(path));
    paths.iter().map(|path| source(path).map(Input::Manifest)).collect()
}

/// Hidden entries and links to folders are passed over.
fn manifests_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().with_context(|| cannot_read(folder))? {
        let entry = entry.with_context(|| cannot_read(folder))?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            paths.extend(manifests_in(&entry.path())?);
        } else if has_manifest_extension(&entry.path()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn has_manifest_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| {
        ["yaml", "yml", "json"].iter().any(|known| it.eq_ignore_ascii_case(known))
    })
}

/// Reads a whole UTF-8 file, without its byte order mark.
pub(crate) fn read(path: &Path) -> anyhow::Result<String> {
    let text = read_as_saved(path)?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

fn read_as_saved(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    open(path)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "{}: it is larger than 64 MiB", cannot_read(path));
    String::from_utf8(bytes).map_err(|error| {
        let line =
            error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&b| b == b'\n').count();
        anyhow!("{}: line {line} is not UTF-8; save the file as UTF-8", cannot_read(path))
    })
}

pub(crate) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", name(path))
}
