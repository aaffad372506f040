//! Writes what the source says of a model into its entry of the registry.

use opengeni_config::contracts::{
    Capabilities, Capability, Reasoning, ReasoningEffort, Release, Support,
};
use opengeni_config::input::text::quote;
use opengeni_config::pricing::Schedule;

use crate::convert::{Boundary, Converter, Loss};
use crate::registry::{Json, Object, set};
use crate::source::Model;

pub(crate) struct Writer {
    pub(crate) release: Release,
    pub(crate) boundary: Boundary,
    pub(crate) margin_bps: Option<u64>,
    pub(crate) default_effort: ReasoningEffort,
    /// Those of a reasoning model that spells out none.
    pub(crate) assumed: Capabilities,
}

impl Writer {
    /// Sets the limits, efforts and price, and keeps all else. Returns what did not carry over.
    pub(crate) fn write(&self, model: &Model<'_>, entry: &mut Object) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(window) = model.window() {
            set(entry, "contextWindowTokens", window);
            set(entry, "effectiveContextWindowTokens", model.input_window());
        } else if !entry.contains_key("contextWindowTokens") {
            remarks.push("the source has no context window, so the deployment's applies".into());
        }
        self.write_efforts(model, entry, &mut remarks);
        self.write_price(model, entry, &mut remarks);
        remarks
    }

    fn write_efforts(&self, model: &Model<'_>, entry: &mut Object, remarks: &mut Vec<String>) {
        let options = model.reasoning_options.iter().flatten().filter(|it| it.r#type == "effort");
        let mut efforts = Vec::<ReasoningEffort>::new();
        for word in options.flat_map(|it| &it.values).filter_map(|it| it.as_str()) {
            match word.parse().ok().filter(|effort| self.release.has(*effort)) {
                Some(effort) => efforts.push(effort),
                None => {
                    remarks.push(format!("release {} has no effort {}", self.release, quote(word)))
                }
            }
        }
        efforts.sort();
        efforts.dedup();

        let previous = entry.get("capabilities").and_then(read::<Capabilities>);
        let Some(default_effort) = self.default_among(&efforts, previous.as_ref()) else {
            // A model that is steered by a switch or a budget alone may refuse an effort.
            let takes_effort = model.reasoning == Some(true) && model.reasoning_options.is_none();
            if !entry.contains_key("capabilities") && !entry.contains_key("reasoningEffort") {
                set(entry, "reasoningEffort", takes_effort);
            }
            return;
        };
        let reasoning = Reasoning {
            default_effort: Some(default_effort),
            efforts,
            required: previous.is_some_and(|it| it.reasoning.required),
            runnable: true,
            upstream: Support::Supported,
        };
        set(entry, "reasoningEffort", true);
        let mut assumed = self.assumed.clone();
        if entry.get("hostedWebSearch") == Some(&Json::Flag(true)) {
            assumed.hosted_tools.web_search = Capability::SUPPORTED;
        }
        let capabilities =
            entry.entry("capabilities".to_owned()).or_insert_with(|| Json::of(assumed));
        capabilities.as_object_mut().into_iter().for_each(|it| set(it, "reasoning", &reasoning));
    }

    /// The default that the model or else the deployment has, or the next effort above that, or the highest.
    fn default_among(
        &self,
        efforts: &[ReasoningEffort],
        previous: Option<&Capabilities>,
    ) -> Option<ReasoningEffort> {
        let wanted =
            previous.and_then(|it| it.reasoning.default_effort).unwrap_or(self.default_effort);
        efforts.iter().find(|effort| **effort >= wanted).or(efforts.last()).copied()
    }

    fn write_price(&self, model: &Model<'_>, entry: &mut Object, remarks: &mut Vec<String>) {
        let previous = entry.get("pricing").and_then(read::<Schedule>);
        let mut converter = Converter {
            boundary: self.boundary,
            margin_bps: self.margin_bps,
            previous: previous.as_ref(),
            losses: Vec::new(),
        };
        let Some(pricing) = model.cost.as_ref().and_then(|cost| converter.schedule(cost)) else {
            let outcome =
                if previous.is_some() { "the present one is kept" } else { "none is set" };
            return remarks.push(format!("the source has no usable price, so {outcome}"));
        };
        remarks.extend(converter.losses.into_iter().map(|loss| match loss {
            Loss::Rounded => "a rate is rounded to a whole number of micros".to_owned(),
            Loss::Dropped(rate) => format!("the registry cannot hold the rate {}", quote(&rate)),
        }));
        if !pricing.tiers().is_empty() {
            remarks.push(
                match self.boundary {
                    Boundary::Exclusive => {
                        "a tier starts one token above its size (see --tier-boundary)"
                    }
                    Boundary::Inclusive => "a tier starts at its size (see --tier-boundary)",
                }
                .to_owned(),
            );
        }
        if model.experimental.is_some_and(|modes| modes.get().contains("\"cost\"")) {
            remarks.push("the registry cannot hold the rates of experimental modes".into());
        }
        // Another spelling of the same price could move the model's digest.
        let is_same = |it: &Schedule| {
            it.default_rates() == pricing.default_rates() && it.tiers() == pricing.tiers()
        };
        if !previous.as_ref().is_some_and(is_same) {
            set(entry, "pricing", pricing);
        }
    }
}

fn read<T: serde::de::DeserializeOwned>(json: &Json) -> Option<T> {
    serde_json::to_string(json).and_then(|text| serde_json::from_str(&text)).ok()
}
