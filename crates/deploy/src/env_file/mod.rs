//! Env files, read as their real readers read them.

mod literal;
mod portable;
mod shell;

use std::sync::Arc;

use opengeni_config::Diagnostic;
use opengeni_config::input::{Code, Map, Set};
use opengeni_config::settings::codes::SWALLOWED_ASSIGNMENT;
use opengeni_config::settings::{Swallowed, Variable};

use crate::codes::{ENV_AMBIGUOUS, ENV_SYNTAX, ENV_UNSET_REFERENCE};
use crate::environment::{Origin, Value, WrittenIn, names};
use crate::error::InputError;
use crate::findings::Findings;
use crate::source::{EnvSyntax, Place, Source};

/// Linux gives a process about 2 MiB for all its variables, so no real file comes near this.
const MAX_VARIABLES: usize = 100_000;

/// What one file sets.
pub(crate) struct EnvFile {
    pub(crate) source: Source,
    syntax: EnvSyntax,
    variables: Map<Arc<str>, Assignment>,
    /// The names that its `$` references use.
    pub(crate) referenced: Set<Arc<str>>,
    /// They are reported only once it is known which of them an error explains.
    pub(crate) warnings: Vec<LineWarning>,
}

struct Assignment {
    value: Value,
    line: usize,
    /// Whether a reference copied a secret into it, directly or through other variables.
    embeds_secret: bool,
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
    /// What is wrong and how to fix it, if that would also explain an error about the variable.
    pub(crate) cause: Option<String>,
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
                file: Self { source: source.clone(), syntax, variables, referenced, warnings },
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

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, Value, Origin)> {
        self.variables.iter().map(|(name, it)| (&**name, it.value.clone(), self.origin(it)))
    }

    pub(crate) fn get(&self, name: &str) -> Option<(Value, Origin)> {
        self.variables.get(name).map(|it| (it.value.clone(), self.origin(it)))
    }

    fn origin(&self, &Assignment { line, embeds_secret, .. }: &Assignment) -> Origin {
        let origin = Origin::new(self.source.place(line), WrittenIn::EnvFile(self.syntax));
        Origin { embeds_secret, ..origin }
    }
}

/// What is limited over all files together.
#[derive(Default)]
struct Totals {
    variables: usize,
    expanded_bytes: usize,
}

/// What is wrong with a line.
#[derive(Clone)]
struct Fault {
    code: &'static Code,
    /// Completes a sentence whose subject is the line's variable.
    predicate: String,
    hint: &'static str,
}

impl Fault {
    fn new(code: &'static Code, predicate: impl Into<String>, hint: &'static str) -> Self {
        Self { code, predicate: predicate.into(), hint }
    }

    fn syntax(predicate: &str, hint: &'static str) -> Self {
        Self::new(&ENV_SYNTAX, predicate, hint)
    }

    fn ambiguous(predicate: &str, hint: &'static str) -> Self {
        Self::new(&ENV_AMBIGUOUS, predicate, hint)
    }

    fn about(self, name: &str) -> Diagnostic {
        // A stray line of a base64 key also looks like `name=`, but is rarely all in capitals.
        let diagnostic = if name.is_empty() || name.contains(char::is_lowercase) {
            Diagnostic::new(self.code, [], format!("this line {}", self.predicate))
        } else {
            Diagnostic::new(self.code, [name], self.predicate)
        };
        diagnostic.with_hint(self.hint)
    }
}

/// What the two syntaxes share.
struct Reader<'a> {
    file: EnvFile,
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
    /// For a value that is not to be had as text.
    fn assign(&mut self, name: &str, value: Value) -> Result<(), InputError> {
        self.insert(name, Assignment { value, line: self.line, embeds_secret: false })
    }

    fn insert(&mut self, name: &str, assignment: Assignment) -> Result<(), InputError> {
        self.is_after_error = matches!(assignment.value, Value::Unreadable);
        let is_new = self.file.variables.insert(name.into(), assignment).is_none();
        self.totals.variables += usize::from(is_new);
        if self.totals.variables > MAX_VARIABLES {
            return Err(self.past_limit("it sets more than 100,000 variables"));
        }
        Ok(())
    }

    fn past_limit(&self, cause: &str) -> InputError {
        InputError::unreadable(self.file.source.name(), cause)
    }

    /// Reports an error, and leaves the variable without a value that rules could judge.
    fn refuse(&mut self, name: &str, fault: Fault) -> Result<(), InputError> {
        self.flag(name, fault);
        self.assign(name, Value::Unreadable)
    }

    /// A run of such lines, as in a pasted key, is one fault.
    fn stray_line(&mut self, hint: &'static str) {
        if !std::mem::replace(&mut self.is_after_error, true) {
            self.flag("", Fault::syntax("is not an assignment", hint));
        }
    }

    fn flag(&mut self, name: &str, fault: Fault) {
        self.findings.add_at(fault.about(name), self.file.source.place(self.line), None);
    }

    fn warn(&mut self, name: &str, written: &str, fault: Fault) -> Result<(), InputError> {
        if self.file.warnings.len() == MAX_VARIABLES {
            return Err(self.past_limit("it has more than 100,000 ambiguous lines"));
        }
        let is_shell = self.file.syntax == EnvSyntax::Shell;
        // Otherwise a shell's line was read as it was meant, and an error in that is another fault.
        let is_cause = !name.is_empty() && (!is_shell || fault.code == &ENV_UNSET_REFERENCE);
        self.file.warnings.push(LineWarning {
            cause: is_cause.then(|| format!("its line {}; {}", fault.predicate, fault.hint)),
            diagnostic: fault.about(name),
            place: self.file.source.place(self.line),
            name: name.to_owned(),
            written: written.to_owned(),
            may_reach_later_lines: is_shell && !portable::stays_on_its_line(written),
        });
        Ok(())
    }

    /// Warns of a value's doubt, unless a lost line end explains it. The settings look for that in
    /// their own values, but nothing else reads those of other variables.
    fn review(
        &mut self,
        name: &str,
        written: &str,
        text: &str,
        doubt: Option<Fault>,
    ) -> Result<Assignment, InputError> {
        let glued = match Variable::named(name) {
            Some(_) => None,
            None => Swallowed::all(text).find_map(|it| it.setting),
        };
        // SOPS keeps its own keys and dates in the file that it encrypts.
        if !name.starts_with("sops_")
            && let Some(fault) = glued.map(|it| glued_fault(it, "value")).or(doubt)
        {
            self.warn(name, written, fault)?;
        }
        let value = Value::encrypted(text).unwrap_or_else(|| Value::of(text));
        Ok(Assignment { value, line: self.line, embeds_secret: false })
    }

    /// Finds a setting that `>>` appended to a comment that had no line end.
    fn review_comment(&mut self, comment: &str) -> Result<(), InputError> {
        let glued = comment.match_indices(names::PREFIX).find_map(|(at, _)| {
            let (before, rest) = comment.split_at(at);
            let is_joined = |c: char| c.is_ascii_alphanumeric() || ".=]}".contains(c);
            let name_length = rest.bytes().take(128).position(|b| b == b'=')?;
            let setting = Variable::named(&rest[..name_length]);
            setting.filter(|_| before.trim_end_matches(['"', '\'']).ends_with(is_joined))
        });
        glued.map_or(Ok(()), |setting| self.warn("", comment, glued_fault(setting, "comment")))
    }
}

fn glued_fault(setting: &Variable, part: &str) -> Fault {
    let predicate = format!("has an assignment of {} in its {part}", setting.name);
    Fault::new(&SWALLOWED_ASSIGNMENT, predicate, "start a new line for that assignment")
}
