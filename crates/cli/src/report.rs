//! Prints findings.

use opengeni_config::Severity;
use opengeni_config::input::text::escape;
use opengeni_deploy::codes::UNKNOWN_VALUE;
use opengeni_deploy::{Deployment, Finding, Findings};
use serde::Serialize;

use crate::output::{Output, count, list, say};

/// Prints every finding and a verdict, in the chosen format.
pub(crate) fn findings(
    deployment: &Deployment,
    ok: bool,
    out: &mut Output,
) -> serde_json::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        ok: bool,
        diagnostics: Vec<&'a Finding>,
        omitted: usize,
    }

    let findings = deployment.findings();
    let (diagnostics, omitted) = (findings.sorted(), findings.omitted());
    if out.is_json() {
        return out.json(&Report { ok, diagnostics, omitted });
    }
    for it in &diagnostics {
        finding(it, out);
    }
    if omitted > 0 {
        say!(out, "and at least {} that are not shown\n", count(omitted, "more finding"));
    }
    let bold = out.bold();
    let verdict = match (ok, findings.has_errors()) {
        (true, _) if diagnostics.iter().any(|it| it.diagnostic().code() == &UNKNOWN_VALUE) => {
            "What can be seen of the configuration loads"
        }
        (true, _) => "The configuration loads",
        (false, false) => "The configuration loads, but warnings are denied",
        (false, true) => "The configuration does not load",
    };
    say!(out, "{bold}{verdict}{bold:#}: {}.", summary(findings));
    Ok(())
}

/// `1 error, 2 notes`.
pub(crate) fn summary(findings: &Findings) -> String {
    if findings.is_empty() {
        return "no findings".to_owned();
    }
    let severities = [Severity::Error, Severity::Warning, Severity::Note].into_iter();
    let present = severities.filter(|it| findings.count(*it) > 0);
    list(present.map(|it| count(findings.count(it), it.as_str())))
}

/// Unlike a compiler, it shows no source line: that would show the value.
pub(crate) fn finding(finding: &Finding, out: &mut Output) {
    let diagnostic = finding.diagnostic();
    let (color, bold) = (out.color(diagnostic.severity()), out.bold());
    let (severity, code) = (diagnostic.severity().as_str(), diagnostic.code().name);
    let message = diagnostic.message();
    say!(out, "{color}{severity}[{code}]{color:#}{bold}: {}{bold:#}", escape(&message));
    for (place, label) in finding.places() {
        say!(out, "  --> {}", escape(format!("{place}  {label}").trim_end()));
    }
    if finding.workloads().len() > 0 {
        say!(out, "   = {bold}in{bold:#}: {}", escape(&list(finding.workloads())));
    }
    say!(out, "   = {bold}help{bold:#}: {}\n", escape(diagnostic.hint()));
}
