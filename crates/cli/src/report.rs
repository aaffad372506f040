//! Prints findings.

use opengeni_config::input::text::escape;
use opengeni_config::{Release, Severity};
use opengeni_deploy::codes::{API_DISAGREES, NOTHING_CHECKED, UNKNOWN_VALUE};
use opengeni_deploy::{Deployment, Finding, Findings, Label, ReleaseChoice, Workload};
use serde::Serialize;

use crate::output::{Format, Output, count, list, say};

const MAX_NAMED_WORKLOADS: usize = 8;

/// Prints every finding and a verdict, in the chosen format.
pub(crate) fn findings(
    deployment: &Deployment,
    ok: bool,
    out: &mut Output,
) -> serde_json::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        ok: bool,
        release: &'static str,
        diagnostics: Vec<&'a Finding>,
        omitted: usize,
    }

    let findings = deployment.findings();
    let (diagnostics, omitted) = (findings.sorted(), findings.omitted());
    if out.is_json() {
        let release = deployment.first().config().release().as_str();
        return out.json(&Report { ok, release, diagnostics, omitted });
    }
    for it in &diagnostics {
        finding(it, out);
    }
    if omitted > 0 {
        say!(out, "and at least {} that are not shown\n", count(omitted, "more finding"));
    }
    let bold = out.bold();
    let has = |code| findings.diagnostics().any(|it| it.code() == code);
    let verdict = match (ok, findings.has_errors()) {
        (false, _) if has(&NOTHING_CHECKED) => "A file has nothing to check",
        (true, _) if has(&UNKNOWN_VALUE) => "What can be seen of the configuration loads",
        (true, _) => "The configuration loads",
        (false, false) => "The configuration loads, but warnings are denied",
        (false, true) if diagnostics[0].diagnostic().code() == &API_DISAGREES => {
            "The configuration is not proved to agree with the API"
        }
        (false, true) => "The configuration does not load",
    };
    let mut releases: Vec<_> = deployment.workloads().iter().map(release).collect();
    releases.sort_unstable();
    releases.dedup();
    out.wrapped("", 0, &format!("Checked as {}.", releases.join(" and ")));
    say!(out, "{bold}{verdict}{bold:#}: {}.", summary(findings));
    Ok(())
}

/// `release 0.6.9 (the default)`.
pub(crate) fn release(workload: &Workload) -> String {
    let release = workload.config().release();
    let reason = match workload.release_choice() {
        ReleaseChoice::Flag => "from --release".to_owned(),
        ReleaseChoice::Variable => format!("from {}", Release::VARIABLE),
        ReleaseChoice::Version => "from its version".to_owned(),
        ReleaseChoice::NearestVersion => "the nearest to its version".to_owned(),
        ReleaseChoice::Default => "the default".to_owned(),
    };
    format!("release {release} ({reason})")
}

/// Says that `subject` came with release `since`, and how to choose that.
pub(crate) fn other_release(subject: &str, since: Release, in_use: Release) -> String {
    format!("{subject} {}; {}", in_use.lacks(since), since.advice())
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
    if out.format == Format::Github {
        return say!(out, "{}", annotation(finding));
    }
    let diagnostic = finding.diagnostic();
    let (color, bold) = (out.color(diagnostic.severity()), out.bold());
    let (severity, code) = (diagnostic.severity().as_str(), diagnostic.code().name);
    out.wrapped(&format!("{color}{severity}[{code}]{color:#}: "), 4, &diagnostic.message());
    for Label { place, text } in finding.labels() {
        out.wrapped("  --> ", 6, &format!("{place}  {text}"));
    }
    if let Some(workloads) = workloads(finding) {
        out.wrapped(&format!("   = {bold}in{bold:#}: "), 9, &workloads);
    }
    out.wrapped(&format!("   = {bold}help{bold:#}: "), 11, diagnostic.hint());
    say!(out);
}

fn workloads(finding: &Finding) -> Option<String> {
    let named = list(finding.workloads().take(MAX_NAMED_WORKLOADS));
    match finding.workloads().len() {
        0 => None,
        1..=MAX_NAMED_WORKLOADS => Some(named),
        all => Some(format!("{named} and {} more", all - MAX_NAMED_WORKLOADS)),
    }
}

/// A workflow command, from which GitHub's runner makes an annotation.
fn annotation(finding: &Finding) -> String {
    let data = |text: &str| escape(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let diagnostic = finding.diagnostic();
    let command = match diagnostic.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let place = finding.location().map(|place| {
        let file = &*place.file;
        format!("file={},line={},", property(file.strip_prefix("./").unwrap_or(file)), place.line)
    });
    let mut lines = vec![diagnostic.message()];
    lines.extend(workloads(finding).map(|workloads| format!("in: {workloads}")));
    lines.push(format!("help: {}", diagnostic.hint()));
    let message: Vec<_> = lines.iter().map(|line| data(line)).collect();
    let (place, code) = (place.unwrap_or_default(), diagnostic.code().name);
    format!("::{command} {place}title={code}::{}", message.join("%0A"))
}
