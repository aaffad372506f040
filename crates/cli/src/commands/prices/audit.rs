use std::path::Path;

use opengeni_config::Config;
use opengeni_config::catalog::{Model, Provider};
use opengeni_config::contracts::{Id, Metering};
use opengeni_config::input::text::escape;
use opengeni_config::pricing::{Micros, Rates, Schedule, Tier};
use serde::Serialize;

use super::convert::Converter;
use super::source::{self, Source};
use crate::files;
use crate::options::Options;
use crate::output::{Output, count, say, thousands};
use crate::report;
use crate::verdict::Verdict;

#[derive(Default, Serialize)]
struct Audit<'a> {
    ok: bool,
    compared: usize,
    differences: Vec<Difference<'a>>,
    unmatched: Vec<Unmatched<'a>>,
}

/// Rates are in micros per million tokens. A side that has no such figure is `None`.
#[derive(Serialize)]
struct Difference<'a> {
    model: &'a Id,
    field: &'static str,
    /// The first input size of the tier that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<u64>,
    configured: Option<u64>,
    source: Option<u64>,
}

#[derive(Serialize)]
struct Unmatched<'a> {
    model: &'a Id,
    reason: &'static str,
}

const WINDOW: &str = "window";

pub(super) fn run(
    path: &Path,
    config: &Config,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    let text = files::read(path)?;
    let source = source::parse(&text, path)?;
    anyhow::ensure!(!source.is_empty(), "{} lists no providers", files::name(path));
    let mut audit = Audit::default();
    for models in config.catalog().models().chunk_by(|a, b| a.provider().id() == b.provider().id())
    {
        let listed = models.first().and_then(|model| find_provider(&source, model.provider()));
        for model in models {
            if let Err(reason) = audit.compare(model, listed) {
                audit.unmatched.push(Unmatched { model: model.id(), reason });
            }
        }
    }
    audit.ok = audit.differences.is_empty();
    if audit.compared == 0
        && let Some(finding) = options.nothing_checked("the source lists none of the models")
    {
        report::finding(&finding, &mut Output::stderr());
        audit.ok = false;
    }
    if out.is_json() {
        out.json(&audit)?;
    } else {
        audit.print(out);
    }
    Ok(Verdict::of(audit.ok))
}

/// By id, as it is or as `import` adapts it, and failing that by base URL.
fn find_provider<'a>(
    source: &'a Source<'a>,
    provider: &Provider,
) -> Option<&'a source::Provider<'a>> {
    let base_url = provider.base_url().map(|url| url.expose().trim_end_matches('/'));
    let has_url = |listed: &&source::Provider<'_>| {
        base_url.is_some() && listed.api.as_deref().map(|url| url.trim_end_matches('/')) == base_url
    };
    let adapted =
        || source.iter().find(|(id, _)| source::registry_id(id) == provider.id().as_str());
    source
        .get(provider.id().as_str())
        .or_else(|| Some(adapted()?.1))
        .or_else(|| source.values().find(has_url))
}

impl<'a> Audit<'a> {
    fn compare(
        &mut self,
        model: &'a Model,
        provider: Option<&source::Provider<'_>>,
    ) -> Result<(), &'static str> {
        if model.provider().billing().metering == Metering::External {
            return Err("a subscription pays for it");
        }
        let provider = provider.ok_or("its provider is not in the source")?;
        let listed = provider
            .models
            .get(model.upstream_id().as_str())
            .ok_or("its upstream id is not in the source")?;
        self.compared += 1;
        if listed.limit.context > 0 {
            self.note(
                model,
                WINDOW,
                None,
                [model.context().window_tokens, listed.limit.context].map(Some),
            );
        }

        let mut converter = Converter::default();
        let Some(theirs) = listed.cost.as_ref().and_then(|cost| converter.schedule(cost)) else {
            return model.pricing().map_or(Ok(()), |_| Err("the source has no price for it"));
        };
        let ours = model.pricing();
        self.compare_rates(
            model,
            None,
            [ours.map(Schedule::default_rates), Some(theirs.default_rates())],
        );

        // Either reading of a tier's boundary is right.
        let is_same = |ours: &Tier, theirs: &Tier| {
            matches!(
                theirs.minimum_input_tokens.checked_sub(ours.minimum_input_tokens),
                Some(0 | 1)
            )
        };
        let ours = ours.map(Schedule::tiers).unwrap_or_default();
        for tier in ours {
            let twin = theirs.tiers().iter().find(|theirs| is_same(tier, theirs));
            self.compare_rates(
                model,
                Some(tier),
                [Some(&tier.pricing), twin.map(|twin| &twin.pricing)],
            );
        }
        for tier in
            theirs.tiers().iter().filter(|theirs| !ours.iter().any(|ours| is_same(ours, theirs)))
        {
            self.compare_rates(model, Some(tier), [None, Some(&tier.pricing)]);
        }
        Ok(())
    }

    /// The margin is the operator's own business.
    fn compare_rates(&mut self, model: &'a Model, tier: Option<&Tier>, sides: [Option<&Rates>; 2]) {
        let tier = tier.map(|tier| tier.minimum_input_tokens);
        self.note(model, "input", tier, sides.map(|rates| Some(rates?.input)));
        // Where neither side has a cached rate, it would only repeat the input rate.
        if sides.iter().flatten().any(|rates| rates.cached_input.is_some()) {
            self.note(
                model,
                "cached input",
                tier,
                sides.map(|rates| Some(rates?.cached_or_input())),
            );
        }
        self.note(model, "output", tier, sides.map(|rates| Some(rates?.output)));
    }

    fn note(
        &mut self,
        model: &'a Model,
        field: &'static str,
        tier: Option<u64>,
        [configured, source]: [Option<u64>; 2],
    ) {
        if configured != source {
            self.differences.push(Difference {
                model: model.id(),
                field,
                tier,
                configured,
                source,
            });
        }
    }

    fn print(&self, out: &mut Output) {
        if !self.differences.is_empty() {
            out.table(
                ["MODEL", "FIGURE", "CONFIGURED", "SOURCE"],
                2,
                self.differences.iter().map(Difference::row),
            );
            say!(out, "Rates are in dollars per million tokens, before any margin.\n");
        }
        if !self.unmatched.is_empty() {
            out.heading("Not matched");
            self.unmatched.iter().for_each(|it| say!(out, "  {}: {}", escape(it.model), it.reason));
            say!(out);
        }
        let (compared, found) =
            (count(self.compared, "model"), count(self.differences.len(), "difference"));
        out.heading(&format!("Compared {compared}: {found}."));
    }
}

impl Difference<'_> {
    fn row(&self) -> [String; 4] {
        let show = |figure: Option<u64>| match figure {
            Some(tokens) if self.field == WINDOW => thousands(tokens),
            Some(rate) => Micros(rate).to_string(),
            None => "none".to_owned(),
        };
        let tier = self
            .tier
            .map(|minimum| format!(", from {} tokens", thousands(minimum)))
            .unwrap_or_default();
        [
            self.model.to_string(),
            format!("{}{tier}", self.field),
            show(self.configured),
            show(self.source),
        ]
    }
}
