//! `prices audit`: the configured prices beside the source's.

use opengeni_config::Diagnostic;
use opengeni_config::input::text::escape;
use opengeni_config::pricing::Micros;
use opengeni_deploy::Workload;
use opengeni_models_dev::{Audit, Difference, Figure, PriceSource};
use serde::Serialize;

use crate::options::Options;
use crate::output::{Output, count, say, thousands};
use crate::report;
use crate::verdict::Verdict;

#[derive(Serialize)]
struct Answer<'a> {
    ok: bool,
    #[serde(flatten)]
    audit: &'a Audit<'a>,
    diagnostics: &'a [Diagnostic],
}

pub(super) fn run(
    source: &PriceSource<'_>,
    workload: &Workload,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let config = workload.config();
    let mut audit = source.audit(config.catalog());
    let unmatched = audit.unmatched.iter_mut().map(|it| &mut it.model);
    for id in audit.differences.iter_mut().map(|it| &mut it.model).chain(unmatched) {
        *id = config.catalog().get(id).map_or(id, |model| workload.show_name(model, id));
    }
    let nothing = options
        .nothing_checked("the source has no price for any model")
        .filter(|_| audit.compared == 0);
    let ok = audit.differences.is_empty() && nothing.is_none();
    if out.is_json() {
        out.json(&Answer { ok, audit: &audit, diagnostics: nothing.as_slice() })?;
        return Ok(Verdict::of(ok));
    }

    if let Some(finding) = nothing {
        report::finding(&finding.into(), out);
    }
    if !audit.differences.is_empty() {
        out.table(
            ["MODEL", "FIGURE", "CONFIGURED", "SOURCE"],
            2,
            audit.differences.iter().map(row),
        );
        say!(out, "Rates are in dollars per million tokens, before any margin.\n");
    }
    if !audit.unmatched.is_empty() {
        out.heading("Not compared");
        for unmatched in &audit.unmatched {
            say!(out, "  {}: {}", escape(unmatched.model), unmatched.reason);
        }
        say!(out);
    }
    let (compared, found) =
        (count(audit.compared, "model"), count(audit.differences.len(), "difference"));
    out.heading(&format!("Compared {compared} under release {}: {found}.", config.release()));
    Ok(Verdict::of(ok))
}

fn row(difference: &Difference<'_>) -> [String; 4] {
    let Difference { model, field, tier, configured, source, .. } = *difference;
    let show = |figure: Option<u64>| match figure {
        Some(tokens) if field == Figure::Window => thousands(tokens),
        Some(rate) => Micros(rate).to_string(),
        None => "none".to_owned(),
    };
    let tier = tier.map(|start| format!(" from {}", thousands(start))).unwrap_or_default();
    [model.to_owned(), format!("{field}{tier}"), show(configured), show(source)]
}
