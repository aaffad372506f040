//! Diagnostics together with the places in the operator's files that they are about.

use opengeni_config::input::text::escape;
use opengeni_config::input::{Map, Set};
use opengeni_config::{Diagnostic, Severity};
use serde::Serialize;

use crate::codes::UNKNOWN_VALUE;
use crate::output::{Output, count, list, say};
use crate::sources::Place;

const MAX_PLACES: usize = 12;
const MAX_OF_A_SEVERITY: usize = 1_000;

#[derive(Clone, Serialize)]
pub(crate) struct Finding {
    #[serde(flatten)]
    pub(crate) diagnostic: Diagnostic,
    /// `FILE:LINE` of the first variable that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Place>,
    #[serde(skip)]
    places: Set<(Place, String)>,
    #[serde(skip_serializing_if = "Set::is_empty")]
    workloads: Set<String>,
}

/// Each finding once, however many workloads share it.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    by_diagnostic: Map<(Diagnostic, Option<Place>), Finding>,
    kept: [usize; 3],
    pub(crate) omitted: usize,
}

impl Findings {
    /// Each of `places` comes with what stands there.
    pub(crate) fn add(
        &mut self,
        diagnostic: Diagnostic,
        places: Vec<(Place, String)>,
        workload: Option<&str>,
    ) {
        let location = places.first().map(|(place, _)| place.clone());
        // Workloads repeat a value on lines of their own, and that is still one finding.
        let key = (diagnostic.clone(), location.clone().filter(|_| workload.is_none()));
        let kept = &mut self.kept[diagnostic.severity() as usize];
        if !self.by_diagnostic.contains_key(&key) {
            if *kept == MAX_OF_A_SEVERITY {
                self.omitted += 1;
                return;
            }
            *kept += 1;
        }
        let new =
            Finding { diagnostic, location, places: Set::default(), workloads: Set::default() };
        let finding = self.by_diagnostic.entry(key).or_insert(new);
        finding.places.extend(places.into_iter().take(MAX_PLACES - finding.places.len()));
        finding.workloads.extend(workload.map(str::to_owned));
    }

    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.kept[severity as usize]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_diagnostic.is_empty()
    }

    /// Errors first.
    pub(crate) fn sorted(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.by_diagnostic.values().collect();
        findings.sort_by_key(|finding| finding.diagnostic.severity());
        findings
    }

    /// Prints every finding and a verdict, in the chosen format.
    pub(crate) fn report(&self, ok: bool, out: &mut Output) -> serde_json::Result<()> {
        #[derive(Serialize)]
        struct Report<'a> {
            ok: bool,
            diagnostics: Vec<&'a Finding>,
            omitted: usize,
        }

        if out.is_json() {
            return out.json(&Report { ok, diagnostics: self.sorted(), omitted: self.omitted });
        }
        for finding in self.sorted() {
            finding.print(out);
        }
        if self.omitted > 0 {
            say!(out, "and at least {} that are not shown\n", count(self.omitted, "more finding"));
        }
        let bold = out.bold();
        let verdict = match (ok, self.count(Severity::Error)) {
            (true, _) if self.by_diagnostic.keys().any(|(it, _)| it.code() == &UNKNOWN_VALUE) => {
                "What can be seen of the configuration loads"
            }
            (true, _) => "The configuration loads",
            (false, 0) => "The configuration loads, but warnings are denied",
            (false, _) => "The configuration does not load",
        };
        say!(out, "{bold}{verdict}{bold:#}: {}.", self.summary());
        Ok(())
    }

    pub(crate) fn summary(&self) -> String {
        let counts = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|it| (self.count(it), it.as_str()));
        let counts = counts
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, noun)| count(number, noun));
        Some(list(counts))
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| "no findings".to_owned())
    }
}

impl Finding {
    /// Unlike a compiler, it shows no source line: that would show the value.
    pub(crate) fn print(&self, out: &mut Output) {
        let diagnostic = &self.diagnostic;
        let (color, bold) = (out.color(diagnostic.severity()), out.bold());
        let (severity, code) = (diagnostic.severity().as_str(), diagnostic.code().name);
        say!(
            out,
            "{color}{severity}[{code}]{color:#}{bold}: {}{bold:#}",
            escape(&diagnostic.message())
        );
        for (place, what) in &self.places {
            say!(out, "  --> {}", escape(format!("{place}  {what}").trim_end()));
        }
        if !self.workloads.is_empty() {
            say!(out, "   = {bold}in{bold:#}: {}", escape(&list(&self.workloads)));
        }
        say!(out, "   = {bold}help{bold:#}: {}\n", escape(diagnostic.hint()));
    }
}
