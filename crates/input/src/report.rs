use std::fmt;

use crate::{Diagnostic, Severity};

/// Everything found in one pass over an environment.
///
/// It keeps 1,000 errors and as many lesser findings, at most 100 of each from one value, and
/// counts the rest. `Debug` prints as `Display` does, so a `main` that returns it stays readable.
///
/// ```
/// use opengeni_input::{Diagnostic, Report, codes};
///
/// let mut report = Report::default();
/// report.push(Diagnostic::new(&codes::NOT_UTF8, ["NAME"], "is not UTF-8 text"));
/// let report = report.into_result(()).unwrap_err();
/// assert_eq!(report.errors().next().unwrap().code().name, "not-utf8");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Report {
    kept: Vec<Diagnostic>,
    limit: usize,
    errors: Tally,
    others: Tally,
    unreadable: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Tally {
    kept: usize,
    omitted: usize,
}

impl Default for Report {
    fn default() -> Self {
        Self::with_limit(1_000)
    }
}

impl Report {
    fn with_limit(limit: usize) -> Self {
        let (errors, others) = Default::default();
        Self { kept: Vec::new(), limit, errors, others, unreadable: Vec::new() }
    }

    pub(crate) fn for_one_value() -> Self {
        Self::with_limit(100)
    }

    /// Adds a finding.
    pub fn push(&mut self, finding: Diagnostic) {
        self.push_with(finding.severity(), || finding);
    }

    /// Adds a finding, unless it involves a variable that could not be read: it would only echo
    /// that failure, since rules then see a default in the variable's place.
    pub fn push_if_readable(&mut self, finding: Diagnostic) {
        if finding.variables().iter().all(|variable| self.is_readable(variable)) {
            self.push(finding);
        }
    }

    /// As [`push`](Self::push), but past the limit the finding is counted without being built.
    pub fn push_with(&mut self, severity: Severity, finding: impl FnOnce() -> Diagnostic) {
        let tally = if severity == Severity::Error { &mut self.errors } else { &mut self.others };
        if tally.kept < self.limit {
            tally.kept += 1;
            self.kept.push(finding());
        } else {
            tally.omitted += 1;
        }
    }

    /// Takes over what reading `variable` found, and returns whatever could be read of it.
    #[inline]
    pub fn accept<T>(&mut self, variable: &str, reading: Reading<T>) -> Option<T> {
        if let Some(findings) = reading.findings {
            self.merge(variable, *findings);
        }
        reading.value
    }

    fn merge(&mut self, variable: &str, findings: Self) {
        let has_errors = findings.has_errors();
        for finding in findings.kept {
            self.push_if_readable(finding.about(variable));
        }
        self.errors.omitted += findings.errors.omitted;
        self.others.omitted += findings.others.omitted;
        if has_errors {
            self.unreadable.push(variable.to_owned());
        }
    }

    /// Adds a finding that leaves its first variable without a usable value.
    pub fn reject(&mut self, error: Diagnostic) {
        let variable = error.variables().first().cloned();
        self.push_if_readable(error);
        self.unreadable.extend(variable.filter(|_| self.errors.omitted == 0));
    }

    /// Whether `variable` was read without an error of its own, or a finding that [rejects](Self::reject) it.
    pub fn is_readable(&self, variable: &str) -> bool {
        !self.unreadable.iter().any(|name| name == variable)
    }

    /// Whether the environment fails to load.
    pub fn has_errors(&self) -> bool {
        self.errors.kept > 0
    }

    /// The findings that were kept, in the order found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.kept
    }

    /// The errors among [`diagnostics`](Self::diagnostics).
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.kept.iter().filter(|finding| finding.severity() == Severity::Error)
    }

    /// The warnings among [`diagnostics`](Self::diagnostics).
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.kept.iter().filter(|finding| finding.severity() == Severity::Warning)
    }

    /// How many findings were counted but not kept.
    pub fn omitted(&self) -> usize {
        self.errors.omitted + self.others.omitted
    }

    /// `value` if there is no error, else this report.
    pub fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.has_errors() { Err(self) } else { Ok(value) }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.errors.kept + self.errors.omitted;
        write!(f, "the configuration has {count} error{}", if count == 1 { "" } else { "s" })?;
        for finding in self.errors().chain(self.warnings()) {
            write!(f, "\n{finding}\n  help: {}", finding.hint())?;
        }
        match self.omitted() {
            0 => Ok(()),
            omitted => write!(f, "\nand {omitted} more findings"),
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Report {}

/// What came of reading one value, before [`Report::accept`] ties it to a variable.
#[derive(Debug)]
#[must_use]
pub struct Reading<T> {
    value: Option<T>,
    /// Boxed, as nearly every reading has none.
    findings: Option<Box<Report>>,
}

impl<T> Reading<T> {
    pub(crate) fn new(value: Option<T>, findings: Report) -> Self {
        Self { value, findings: (!findings.kept.is_empty()).then(|| Box::new(findings)) }
    }

    /// A value with nothing wrong.
    pub const fn of(value: T) -> Self {
        Self { value: Some(value), findings: None }
    }

    /// No value, and the error that says why.
    pub fn refused(error: Diagnostic) -> Self {
        let mut findings = Report::for_one_value();
        findings.push(error);
        Self::new(None, findings)
    }

    /// Adds a finding that names no variable yet.
    pub fn with(mut self, finding: Diagnostic) -> Self {
        self.findings.get_or_insert_with(|| Box::new(Report::for_one_value())).push(finding);
        self
    }

    /// Converts the value and keeps the findings.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reading<U> {
        Reading { value: self.value.map(convert), findings: self.findings }
    }

    /// Drops a value that `convert` has nothing for, and keeps the findings.
    pub fn and_then<U>(self, convert: impl FnOnce(T) -> Option<U>) -> Reading<U> {
        Reading { value: self.value.and_then(convert), findings: self.findings }
    }

    /// Whatever could be read, without the findings.
    pub fn into_value(self) -> Option<T> {
        self.value
    }

    /// The value if there is no error, else the findings.
    pub fn into_result(self) -> Result<T, Report> {
        let findings = self.findings.map_or_else(Report::default, |findings| *findings);
        match self.value {
            Some(value) => findings.into_result(value),
            None => Err(findings),
        }
    }
}
