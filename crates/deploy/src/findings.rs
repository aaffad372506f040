//! Diagnostics together with the places in the operator's files that they are about.

use opengeni_config::input::{Code, Map, Set};
use opengeni_config::{Diagnostic, Severity};
use serde::{Serialize, Serializer};

use crate::codes::{NOTHING_CHECKED, UNSEEN_MODELS};
use crate::source::Place;

const MAX_PLACES: usize = 12;
const MAX_OF_A_SEVERITY: usize = 1_000;

/// A diagnostic, with where it stands and the workloads that have it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    diagnostic: Diagnostic,
    #[serde(
        rename = "location",
        serialize_with = "first_place",
        skip_serializing_if = "Set::is_empty"
    )]
    labels: Set<Label>,
    #[serde(skip_serializing_if = "Set::is_empty")]
    workloads: Set<String>,
}

fn first_place<S: Serializer>(labels: &Set<Label>, serializer: S) -> Result<S::Ok, S::Error> {
    labels.first().map(|label| label.place.to_string()).serialize(serializer)
}

/// A place that a finding is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    /// Where it is.
    pub place: Place,
    /// What stands there. It may be empty.
    pub text: String,
}

impl Finding {
    /// A finding at one place, with a label for what stands there.
    pub fn at(diagnostic: Diagnostic, place: Place, text: String) -> Self {
        Self { labels: Set::from_iter([Label { place, text }]), ..diagnostic.into() }
    }

    /// What is wrong.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// The place of the first variable that has one.
    pub fn location(&self) -> Option<&Place> {
        self.labels.first().map(|label| &label.place)
    }

    /// Its first 12 places.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.labels.iter()
    }

    /// The workloads that have it. There are none without a manifest.
    pub fn workloads(&self) -> impl ExactSizeIterator<Item = &str> {
        self.workloads.iter().map(String::as_str)
    }
}

impl From<Diagnostic> for Finding {
    /// A finding that has no place.
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, labels: Set::default(), workloads: Set::default() }
    }
}

/// A kind of finding that the operator has accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// The kind.
    pub code: &'static Code,
    /// Narrows it to the findings that name this variable.
    pub variable: Option<String>,
}

impl Allowance {
    /// Whether findings of this kind can be accepted. Of the errors, only those can that say what a
    /// command could not see.
    pub fn is_possible_for(code: &Code) -> bool {
        code.severity != Severity::Error || [&NOTHING_CHECKED, &UNSEEN_MODELS].contains(&code)
    }

    /// Whether `diagnostic` is of the accepted kind.
    pub fn covers(&self, diagnostic: &Diagnostic) -> bool {
        Self::is_possible_for(self.code)
            && diagnostic.code().name == self.code.name
            && self.variable.as_ref().is_none_or(|name| diagnostic.variables().contains(name))
    }
}

/// Each finding once, however many workloads share it. It keeps 1,000 of each severity.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    allowed: Vec<Allowance>,
    by_diagnostic: Map<(Diagnostic, Option<Place>), Finding>,
    kept: [usize; 3],
    omitted: usize,
}

impl Findings {
    pub(crate) fn allowing(allowed: &[Allowance]) -> Self {
        Self { allowed: allowed.to_vec(), ..Self::default() }
    }

    pub(crate) fn add(
        &mut self,
        diagnostic: Diagnostic,
        labels: impl IntoIterator<Item = Label>,
        workload: Option<&str>,
    ) {
        if self.allowed.iter().any(|allowance| allowance.covers(&diagnostic)) {
            return;
        }
        let mut labels = labels.into_iter().peekable();
        let kept = &mut self.kept[diagnostic.severity() as usize];
        // Workloads repeat a value on lines of their own, and that is still one finding.
        let key =
            (diagnostic, labels.peek().filter(|_| workload.is_none()).map(|it| it.place.clone()));
        if !self.by_diagnostic.contains_key(&key) {
            if *kept == MAX_OF_A_SEVERITY {
                self.omitted += 1;
                return;
            }
            *kept += 1;
        }
        let finding = self.by_diagnostic.entry(key).or_insert_with_key(|(it, _)| it.clone().into());
        finding.labels.extend(labels.take(MAX_PLACES - finding.labels.len()));
        finding.workloads.extend(workload.map(str::to_owned));
    }

    pub(crate) fn add_at(&mut self, diagnostic: Diagnostic, place: Place, workload: Option<&str>) {
        self.add(diagnostic, [Label { place, text: String::new() }], workload);
    }

    /// Counts findings that a reader below did not keep.
    pub(crate) fn omit(&mut self, count: usize) {
        self.omitted += count;
    }

    /// How many of `severity` were kept.
    pub fn count(&self, severity: Severity) -> usize {
        self.kept[severity as usize]
    }

    /// How many findings, at the least, were not kept.
    pub fn omitted(&self) -> usize {
        self.omitted
    }

    /// Whether the deployment fails to load.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_diagnostic.is_empty()
    }

    /// Errors first, then warnings and notes, each in the order found.
    pub fn sorted(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.by_diagnostic.values().collect();
        findings.sort_by_key(|finding| finding.diagnostic.severity());
        findings
    }

    /// What is wrong, without its places, in the [same order](Self::sorted).
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.sorted().into_iter().map(Finding::diagnostic)
    }
}
