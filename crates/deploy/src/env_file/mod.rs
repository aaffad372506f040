//! Env files, read as their real readers read them.

mod literal;
mod portable;
mod shell;

use std::sync::Arc;

use opengeni_config::Diagnostic;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::codes::SWALLOWED_ASSIGNMENT;
use opengeni_config::settings::{Swallowed, Variable};

use crate::codes::{ENV_AMBIGUOUS, ENV_SYNTAX, ENV_UNSET_REFERENCE};
use crate::environment::{Assignment, Origin, Value, WrittenIn, names};
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::{EnvSyntax, Place, Source};

/// Linux gives a process about 2 MiB for all its variables, so no real file comes near this.
const MAX_VARIABLES: usize = 100_000;

/// What one file sets.
pub(crate) struct EnvFile {
    pub(crate) source: Source,
    pub(crate) variables: Map<Arc<str>, Assignment>,
    /// The names that its `$` references use.
    pub(crate) referenced: Set<Arc<str>>,
    /// They are reported only once it is known which of them an error explains.
    pub(crate) warnings: Vec<LineWarning>,
}

/// A line that the file's readers may not take as it seems to be meant.
pub(crate) struct LineWarning {
    pub(crate) diagnostic: Diagnostic,
    pub(crate) place: Place,
    /// The variable that the line sets. It is empty for a comment and for the file as a whole.
    pub(crate) name: String,
    /// The value as it stands in the file. It can hold a secret.
    pub(crate) written: String,
    /// Whether it can change how bash reads the lines after it.
    pub(crate) may_reach_later_lines: bool,
}

impl EnvFile {
    /// Reads files in order, so that a reference can see an earlier file.
    pub(crate) fn read_all(
        sources: &[&Source],
        syntax: EnvSyntax,
        findings: &mut Findings,
    ) -> Result<Vec<Self>, InputError> {
        let (mut files, mut totals) = (Vec::new(), Totals::default());
        for &source in sources {
            let (variables, referenced, warnings) = Default::default();
            let mut reader = Reader {
                file: Self { source: source.clone(), variables, referenced, warnings },
                syntax,
                earlier: &files,
                findings,
                totals: &mut totals,
                line: 1,
                is_after_error: false,
                defaulted: Set::default(),
            };
            match syntax {
                EnvSyntax::Shell => shell::read(&mut reader, &source.text)?,
                EnvSyntax::Literal => literal::read(&mut reader, &source.text)?,
            }
            let file = reader.file;
            files.push(file);
        }
        Ok(files)
    }
}

/// What is limited over all files together.
#[derive(Default)]
struct Totals {
    variables: usize,
    expanded_bytes: usize,
}

/// An error in a line. As with all of a line's faults, its subject is added later.
fn malformed(predicate: &'static str, hint: &'static str) -> Diagnostic {
    Diagnostic::new(&ENV_SYNTAX, [], predicate).with_hint(hint)
}

fn ambiguous(predicate: &'static str, hint: &'static str) -> Diagnostic {
    Diagnostic::new(&ENV_AMBIGUOUS, [], predicate).with_hint(hint)
}

fn glued(setting: &Variable, part: &str) -> Diagnostic {
    let predicate = format!("has an assignment of {} in its {part}", setting.name);
    Diagnostic::new(&SWALLOWED_ASSIGNMENT, [], predicate)
        .with_hint("start a new line for that assignment")
}

/// Gives a line's fault its subject.
fn about(name: &str, fault: Diagnostic) -> Diagnostic {
    // A stray line of a base64 key also looks like `name=`, but is rarely all in capitals.
    if name.is_empty() || name.contains(char::is_lowercase) {
        let predicate = format!("this line {}", fault.message());
        return Diagnostic::new(fault.code(), [], predicate).with_hint(fault.hint().to_owned());
    }
    fault.about(name)
}

/// What the two syntaxes share.
struct Reader<'a> {
    file: EnvFile,
    syntax: EnvSyntax,
    earlier: &'a [EnvFile],
    findings: &'a mut Findings,
    totals: &'a mut Totals,
    line: usize,
    /// Whether the last statement was in error, so that stray text may be the rest of it.
    is_after_error: bool,
    /// The names that were unset when `${NAME:-default}` referred to them.
    defaulted: Set<String>,
}

impl Reader<'_> {
    fn check_limits(&self) -> Result<(), InputError> {
        let cause = if self.totals.variables > MAX_VARIABLES {
            "it sets more than 100,000 variables"
        } else if self.file.warnings.len() > MAX_VARIABLES {
            "it has more than 100,000 ambiguous lines"
        } else {
            return Ok(());
        };
        Err(InputError::unreadable(self.file.source.name(), cause))
    }

    fn assign(&mut self, name: &str, value: Value) -> &mut Origin {
        self.is_after_error = matches!(value, Value::Unreadable);
        let origin =
            Origin::new(self.file.source.place(self.line), WrittenIn::EnvFile(self.syntax));
        let (index, earlier) =
            self.file.variables.insert_full(name.into(), Assignment { value, origin });
        self.totals.variables += usize::from(earlier.is_none());
        &mut self.file.variables[index].origin
    }

    /// Assigns a value that is `written` so, and warns of its `doubt` unless a lost line end explains
    /// that. The settings look for one in their own values, but nothing else reads the others.
    fn assign_text(
        &mut self,
        name: &str,
        written: &str,
        text: &str,
        doubt: Option<Diagnostic>,
    ) -> &mut Origin {
        if text.contains('\0') {
            let predicate = "has a zero byte, which no variable can hold";
            self.flag(name, malformed(predicate, "save the file as UTF-8 text"));
            return self.assign(name, Value::Unreadable);
        }
        let swallowed = match Variable::named(name) {
            Some(_) => None,
            None => Swallowed::all(text).find_map(|it| it.setting),
        };
        let mut cause = None;
        // SOPS keeps its own keys and dates in the file that it encrypts.
        if !name.starts_with("sops_")
            && let Some(fault) = swallowed.map(|it| glued(it, "value")).or(doubt)
        {
            // Otherwise a shell's line was read as it was meant, and an error in that is another fault.
            if self.syntax == EnvSyntax::Literal || fault.code() == &ENV_UNSET_REFERENCE {
                cause = Some(format!("its line {}; {}", fault.message(), fault.hint()).into());
            }
            self.warn(name, written, fault);
        }
        let origin = self.assign(name, Value::encrypted(text).unwrap_or_else(|| Value::of(text)));
        origin.cause = cause;
        origin
    }

    /// Reports an error, and leaves the variable without a value that rules could judge.
    fn refuse(&mut self, name: &str, fault: Diagnostic) {
        self.flag(name, fault);
        self.assign(name, Value::Unreadable);
    }

    /// A run of such lines, as in a pasted key, is one fault.
    fn stray_line(&mut self, hint: &'static str) {
        if !std::mem::replace(&mut self.is_after_error, true) {
            self.flag("", malformed("is not an assignment", hint));
        }
    }

    fn flag(&mut self, name: &str, fault: Diagnostic) {
        self.findings.add_at(about(name, fault), self.file.source.place(self.line), None);
    }

    fn warn(&mut self, name: &str, written: &str, fault: Diagnostic) {
        let is_shell = self.syntax == EnvSyntax::Shell;
        self.file.warnings.push(LineWarning {
            diagnostic: about(name, fault),
            place: self.file.source.place(self.line),
            name: name.to_owned(),
            written: written.to_owned(),
            may_reach_later_lines: is_shell && !portable::stays_on_its_line(written),
        });
    }

    /// Finds a setting that `>>` appended to a comment that had no line end.
    fn review_comment(&mut self, comment: &str) {
        for (at, _) in comment.match_indices(names::PREFIX) {
            let (before, rest) = comment.split_at(at);
            let is_joined = |c: char| c.is_ascii_alphanumeric() || ".=]}".contains(c);
            if let Some(name_length) = rest.bytes().take(128).position(|b| b == b'=')
                && let Some(setting) = Variable::named(&rest[..name_length])
                && before.trim_end_matches(['"', '\'']).ends_with(is_joined)
            {
                return self.warn("", comment, glued(setting, "comment"));
            }
        }
    }
}
