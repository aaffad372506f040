//! Env files, read as their real readers read them.

mod literal;
mod portable;
mod shell;

use std::borrow::Cow;
use std::sync::Arc;

use opengeni_config::Diagnostic;
use opengeni_config::codes::SWALLOWED_ASSIGNMENT;
use opengeni_config::input::{Code, Map, Set};
use opengeni_config::settings::{Swallowed, Variable};

use crate::codes::{ENV_SYNTAX, ENV_UNSET_REFERENCE};
use crate::error::InputError;
use crate::findings::Findings;
use crate::origin::{Origin, StoreName, Unclear, Value};
use crate::source::Source;

/// Linux gives a process about 2 MiB for all its variables, so no real file comes near this.
const MAX_VARIABLES: usize = 100_000;

opengeni_config::input::keywords! {
    /// Which programs read an env file.
    pub enum EnvSyntax {
        /// bash (`set -a; . ./.env`) and Bun, which remove quotes and expand `$NAME`.
        Shell = "shell",
        /// `kubectl create secret --from-env-file` and `docker run --env-file`, which take all
        /// that follows the `=`.
        Literal = "literal",
    }
}

impl EnvSyntax {
    /// Whether a value that was `written` unclearly can change how the lines after it are read.
    pub(crate) fn may_reach_later_lines(self, written: &str) -> bool {
        self == Self::Shell && !portable::stays_on_its_line(written)
    }
}

/// What one file sets.
pub(crate) struct EnvFile {
    source: Source,
    syntax: EnvSyntax,
    variables: Map<Arc<str>, Assignment>,
    /// The names that its `$` references use.
    pub(crate) referenced: Set<Arc<str>>,
}

struct Assignment {
    value: Value,
    line: usize,
    /// Whether a reference copied a secret into it, directly or through other variables.
    embeds_secret: bool,
    unclear: Option<Arc<Unclear>>,
}

impl EnvFile {
    /// Reads files in order, so that a reference can see an earlier file.
    pub(crate) fn read_all<'a>(
        sources: impl Iterator<Item = &'a Source>,
        syntax: EnvSyntax,
        findings: &mut Findings,
    ) -> Result<Vec<Self>, InputError> {
        let (mut files, mut totals) = (Vec::new(), Totals::default());
        for source in sources {
            let (variables, referenced) = Default::default();
            let mut reader = Reader {
                file: Self { source: source.clone(), syntax, variables, referenced },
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

    /// `store` is the Secret or ConfigMap that the file stands in for, if any.
    pub(crate) fn entries(
        &self,
        store: Option<&StoreName>,
    ) -> impl Iterator<Item = (&Arc<str>, Value, Origin)> {
        self.variables
            .iter()
            .map(move |(name, it)| (name, it.value.clone(), self.origin(it, store)))
    }

    pub(crate) fn get(&self, name: &str, store: &StoreName) -> Option<(Value, Origin)> {
        let assignment = self.variables.get(name)?;
        Some((assignment.value.clone(), self.origin(assignment, Some(store))))
    }

    fn origin(&self, assignment: &Assignment, store: Option<&StoreName>) -> Origin {
        Origin {
            store: store.cloned(),
            syntax: Some(self.syntax),
            embeds_secret: assignment.embeds_secret,
            unclear: assignment.unclear.clone(),
            ..Origin::at(self.source.place(assignment.line))
        }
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
    predicate: Cow<'static, str>,
    hint: &'static str,
}

impl Fault {
    fn new(
        code: &'static Code,
        predicate: impl Into<Cow<'static, str>>,
        hint: &'static str,
    ) -> Self {
        Self { code, predicate: predicate.into(), hint }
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
        self.insert(
            name,
            Assignment { value, line: self.line, embeds_secret: false, unclear: None },
        )
    }

    fn insert(&mut self, name: &str, assignment: Assignment) -> Result<(), InputError> {
        self.is_after_error = assignment.value == Value::Unreadable;
        let is_new = self.file.variables.insert(name.into(), assignment).is_none();
        self.totals.variables += usize::from(is_new);
        if self.totals.variables > MAX_VARIABLES {
            let cause = "it sets more than 100,000 variables";
            return Err(InputError::unreadable(self.file.source.name(), cause));
        }
        Ok(())
    }

    /// Reports an error, and leaves the variable without a value that rules could judge.
    fn refuse(&mut self, name: &str, fault: Fault) -> Result<(), InputError> {
        self.flag(name, fault);
        self.assign(name, Value::Unreadable)
    }

    /// A run of such lines, as in a pasted key, is one fault.
    fn stray_line(&mut self, hint: &'static str) {
        if !std::mem::replace(&mut self.is_after_error, true) {
            self.flag("", Fault::new(&ENV_SYNTAX, "is not an assignment", hint));
        }
    }

    fn flag(&mut self, name: &str, Fault { code, predicate, hint }: Fault) {
        // A stray line of a base64 key also looks like `name=`, but is rarely all in capitals.
        let diagnostic = if name.is_empty() || name.contains(char::is_lowercase) {
            Diagnostic::new(code, [], format!("this line {predicate}"))
        } else {
            Diagnostic::new(code, [name], predicate)
        };
        let place = self.file.source.place(self.line);
        self.findings.add(diagnostic.with_hint(hint), vec![(place, String::new())], None);
    }

    /// Reports a value's doubt, unless a lost line end explains it. The settings look for that in
    /// their own values, but nothing else reads those of other variables.
    fn review(
        &mut self,
        name: &str,
        written: &str,
        value: &str,
        doubt: Option<Fault>,
    ) -> Assignment {
        let swallowed = || Swallowed::all(value).find_map(|it| it.setting);
        let glued = Variable::named(name).is_none().then(swallowed).flatten();
        let unclear = glued.map(|it| glued_fault(it, "value")).or(doubt).map(|fault| {
            // Otherwise a shell's line was read as it was meant, and an error in that is another fault.
            let is_as_read =
                self.file.syntax == EnvSyntax::Literal || fault.code == &ENV_UNSET_REFERENCE;
            let cause = is_as_read.then(|| format!("its line {}; {}", fault.predicate, fault.hint));
            let unclear = Unclear { written: written.into(), code: fault.code, cause };
            self.flag(name, fault);
            Arc::new(unclear)
        });
        Assignment {
            value: Value::Text(value.into()),
            line: self.line,
            embeds_secret: false,
            unclear,
        }
    }

    /// Finds a setting that `>>` appended to a comment that had no line end.
    fn review_comment(&mut self, comment: &str) {
        let glued = comment.match_indices("OPENGENI_").find_map(|(at, _)| {
            let (before, rest) = comment.split_at(at);
            let is_joined = |c: char| c.is_ascii_alphanumeric() || ".=]}".contains(c);
            let name_length = rest.bytes().take(128).position(|b| b == b'=')?;
            let setting = Variable::named(&rest[..name_length]);
            setting.filter(|_| before.trim_end_matches(['"', '\'']).ends_with(is_joined))
        });
        if let Some(setting) = glued {
            self.flag("", glued_fault(setting, "comment"));
        }
    }
}

fn glued_fault(setting: &Variable, part: &str) -> Fault {
    let predicate = format!("has an assignment of {} in its {part}", setting.name);
    Fault::new(&SWALLOWED_ASSIGNMENT, predicate, "start a new line for that assignment")
}
