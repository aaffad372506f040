//! Text that a setting must match to load, as OpenGeni's own schema has it.

use opengeni_input::{js, text};

use crate::Pattern;

pub(crate) const VERSION: Pattern = Pattern {
    description: "an exact version of three numbers",
    example: "1.2.3",
    matches: is_version,
};

pub(crate) const OGTOOL_PACKAGE: Pattern = Pattern {
    description: "`@opengeni/ogtool@` and an exact version",
    example: "@opengeni/ogtool@1.2.3",
    matches: |spec| spec.strip_prefix("@opengeni/ogtool@").is_some_and(is_version),
};

pub(crate) const SCHEMA_NAME: Pattern = Pattern {
    description: "letters, digits and `_`, starting with no digit",
    example: "opengeni",
    matches: |name| text::is_identifier(js::trim(name)),
};

pub(crate) const REO_CLIENT_ID: Pattern = Pattern {
    description: "at most 128 letters, digits, `-` and `_`",
    example: "4f2a9c1e",
    matches: |id| id.len() <= 128 && text::is_slug(id),
};

pub(crate) const GA4_MEASUREMENT_ID: Pattern = Pattern {
    description: "`G-` and at most 30 capital letters and digits",
    example: "G-AB12CD34EF",
    matches: |id| is_run(id, "G-", 30, |b| b.is_ascii_uppercase() || b.is_ascii_digit()),
};

pub(crate) const SLACK_COMMAND: Pattern = Pattern {
    description: "`/` and at most 31 small letters, digits, `-` and `_`",
    example: "/opengeni",
    matches: |command| is_run(command, "/", 31, |b| is_small(b) || matches!(b, b'-' | b'_')),
};

pub(crate) const MODAL_IMAGE_ID: Pattern = Pattern {
    description: "`im-` and at most 125 letters and digits",
    example: "im-Ab12Cd34",
    matches: |id| is_run(id, "im-", 125, |b| b.is_ascii_alphanumeric()),
};

pub(crate) const POOL_NAME: Pattern = Pattern {
    description: "letters and digits, with any `.`, `-` and `_` between them",
    example: "warm-pool",
    matches: |name| is_label(name, |b| b.is_ascii_alphanumeric(), b".-_"),
};

pub(crate) const NAMESPACE: Pattern = Pattern {
    description: "at most 63 small letters and digits, with any `-` between them",
    example: "opensandbox",
    matches: |name| name.len() <= 63 && is_label(name, is_small, b"-"),
};

fn is_version(version: &str) -> bool {
    let is_number = |part: &str| {
        part.bytes().all(|b| b.is_ascii_digit()) && (part == "0" || part.starts_with(|c| c != '0'))
    };
    version.split('.').map(is_number).eq([true; 3])
}

fn is_small(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

/// Whether `text` is `prefix` and then one to `longest` allowed bytes.
fn is_run(text: &str, prefix: &str, longest: usize, is_allowed: fn(u8) -> bool) -> bool {
    text.strip_prefix(prefix)
        .is_some_and(|run| (1..=longest).contains(&run.len()) && run.bytes().all(is_allowed))
}

/// Whether `text` is allowed bytes, with separators anywhere but at its ends.
fn is_label(text: &str, is_allowed: fn(u8) -> bool, separators: &[u8]) -> bool {
    text.bytes().next().is_some_and(is_allowed)
        && text.bytes().next_back().is_some_and(is_allowed)
        && text.bytes().all(|b| is_allowed(b) || separators.contains(&b))
}
