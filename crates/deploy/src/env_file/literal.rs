//! The syntax of `kubectl create secret --from-env-file`, which refuses more than docker's does.

use opengeni_config::Diagnostic;
use opengeni_config::input::codes::TOO_LARGE;
use opengeni_config::input::text::is_identifier;

use super::{Reader, ambiguous, malformed};
use crate::environment::{Identity, Value, names};
use crate::error::InputError;

/// The buffer of Go's line scanner. kubectl stops at a line that fills it, and reports nothing.
const LINE_BUFFER_BYTES: usize = 64 << 10;
const LONGEST_KEY: usize = 253;

pub(super) fn read(reader: &mut Reader<'_>, text: &str) -> Result<(), InputError> {
    for (index, whole) in text.split('\n').enumerate() {
        reader.line = index + 1;
        let line = whole.strip_prefix('\u{feff}').filter(|_| index == 0).unwrap_or(whole);
        let line = line.strip_suffix('\r').unwrap_or(line).trim_start();
        if whole.len() >= LINE_BUFFER_BYTES {
            let name = line.split_once('=').map(|(name, _)| name).filter(|it| is_identifier(it));
            let predicate = "is 64 KiB or longer: kubectl drops it and every later line in silence";
            let hint = "add this value to the Secret with --from-file";
            let error = Diagnostic::new(&TOO_LARGE, [], predicate).with_hint(hint);
            reader.flag(name.unwrap_or_default(), error);
        }
        match line.split_once('=') {
            _ if line.is_empty() => {}
            _ if line.starts_with('#') => reader.review_comment(line),
            Some((name, value)) => assignment(reader, name, value),
            None if is_bare_name(line) => bare_name(reader, line),
            None => reader.stray_line("write NAME=value on one line: kubectl joins no lines"),
        }
        reader.check_limits()?;
    }
    Ok(())
}

fn assignment(reader: &mut Reader<'_>, written: &str, value: &str) {
    let exported = written.strip_prefix("export").filter(|it| it.starts_with(char::is_whitespace));
    let name = exported.unwrap_or(written).trim();
    if !names::suits_kubernetes(name) {
        let hint = "kubectl takes a name of letters, digits, `_`, `-` and `.` before the `=`";
        return reader.stray_line(hint);
    }
    let refusal = if exported.is_some() {
        let hint = "remove `export`, or pass `--env-syntax shell` if a shell reads this file";
        malformed("has `export` before it, which kubectl refuses", hint)
    } else if name != written {
        let hint = "remove the spaces around the `=`";
        malformed("has a space before its `=`, which kubectl refuses", hint)
    } else if name.len() > LONGEST_KEY {
        malformed("has a name of over 253 characters, which kubectl refuses", "shorten it")
    } else if reader.file.variables.contains_key(name) {
        malformed("is set twice, which kubectl refuses", "remove one of the two lines")
    } else if value.contains('\r') {
        let hint = "save the file with LF line ends";
        malformed("has a carriage return, at which kubectl does not end the line", hint)
    } else {
        reader.assign_text(name, value, value, shell_habit(reader, value));
        return;
    };
    reader.refuse(name, refusal);
}

/// Text that was written for a shell, and that kubectl keeps as it is.
fn shell_habit(reader: &Reader<'_>, value: &str) -> Option<Diagnostic> {
    let is_reference = |after: &str| {
        let name = after.strip_prefix('{').unwrap_or(after);
        let name = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
        name.is_some_and(|name| reader.file.variables.contains_key(name))
    };
    if value.split('$').skip(1).any(is_reference) || names::has_pod_reference(value) {
        let hint = "write the finished value";
        return Some(ambiguous("has a `$` reference, which kubectl does not expand", hint));
    }
    let has_comment = value.contains(" #") && !value.starts_with(['[', '{']);
    let hint = "move the comment to a line of its own";
    has_comment.then(|| ambiguous("has a `#`, which kubectl keeps with all that follows", hint))
}

/// A stray line of a base64 key is a name to kubectl too, but is not what its author meant.
fn is_bare_name(line: &str) -> bool {
    is_identifier(line) && (line.contains('_') || line.bytes().all(|b| b.is_ascii_uppercase()))
}

fn bare_name(reader: &mut Reader<'_>, name: &str) {
    let predicate = "has no `=`, so kubectl copies it from its own environment, or leaves it empty";
    reader.warn(name, "", ambiguous(predicate, "write NAME=value"));
    reader.assign(name, Value::unseen("the shell that runs kubectl", Identity::of(name)));
}
