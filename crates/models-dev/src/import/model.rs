//! Writes what the source says of a model into its entry of the registry.

use opengeni_config::contracts::{Capabilities, Capability, Reasoning, ReasoningEffort, Support};
use opengeni_config::input::text::quote;
use opengeni_config::pricing::Schedule;

use super::entry::Entry;
use super::importer::Importer;
use super::request::ImportRequest;
use crate::price::{Boundary, Converter};
use crate::source::Model;

impl Importer<'_> {
    /// Sets the limits, efforts and price, and keeps all else.
    pub(super) fn write(&mut self, model: &Model<'_>, entry: &mut Entry) {
        if let Some(window) = model.window() {
            entry.set("contextWindowTokens", window);
            entry.set("effectiveContextWindowTokens", model.input_window());
        } else if !entry.has("contextWindowTokens") {
            self.remark_on(model, "the source has no context window, so the deployment's applies");
        }

        let efforts = self.efforts(model);
        if !efforts.is_empty() {
            self.write_efforts(efforts, entry);
        } else if !entry.has("capabilities") && !entry.has("reasoningEffort") {
            // A model that is steered by a switch or a budget alone may refuse an effort.
            let takes_effort = model.reasoning == Some(true) && model.reasoning_options.is_none();
            entry.set("reasoningEffort", takes_effort);
        }
        self.write_price(model, entry);
    }

    /// The model's efforts that the release has, from the lowest to the highest.
    fn efforts(&mut self, model: &Model<'_>) -> Vec<ReasoningEffort> {
        let release = self.settings.release;
        let options = model.reasoning_options.iter().flatten().filter(|it| it.r#type == "effort");
        let mut efforts = Vec::new();
        for word in options.flat_map(|it| &it.values).filter_map(|it| it.as_str()) {
            if let Some(effort) = word.parse().ok().filter(|effort| release.has(*effort)) {
                efforts.push(effort);
            } else {
                self.remark_on(model, &format!("release {release} has no effort {}", quote(word)));
            }
        }
        efforts.sort();
        efforts.dedup();
        efforts
    }

    fn write_efforts(&self, efforts: Vec<ReasoningEffort>, entry: &mut Entry) {
        let previous = entry.get::<Capabilities>("capabilities").map(|it| it.reasoning);
        let wanted = previous.as_ref().and_then(|it| it.default_effort);
        let wanted = wanted.unwrap_or(self.settings.models.default_effort);
        let reasoning = Reasoning {
            default_effort: efforts.iter().find(|it| **it >= wanted).or(efforts.last()).copied(),
            efforts,
            required: previous.is_some_and(|it| it.required),
            runnable: true,
            upstream: Support::Supported,
        };
        entry.set("reasoningEffort", true);
        if let Some(mut written) = entry.get::<Entry>("capabilities") {
            written.set("reasoning", reasoning);
            entry.set("capabilities", written);
        } else if let Some(mut assumed) = self.assumed.clone() {
            if entry.get("hostedWebSearch") == Some(true) {
                assumed.hosted_tools.web_search = Capability::SUPPORTED;
            }
            entry.set("capabilities", Capabilities { reasoning, ..assumed });
        }
    }

    fn write_price(&mut self, model: &Model<'_>, entry: &mut Entry) {
        let ImportRequest { boundary, margin_bps, .. } = self.request;
        let previous = entry.get::<Schedule>("pricing");
        let previous = previous.as_ref();
        let mut converter = Converter { boundary, margin_bps, previous, remarks: Vec::new() };
        let Some(price) = converter.price(model) else {
            let result = if previous.is_some() { "the present one is kept" } else { "none is set" };
            return self.remark_on(model, &format!("the source has no usable price, so {result}"));
        };
        for remark in converter.remarks {
            self.remark_on(model, &remark);
        }
        if !price.tiers().is_empty() {
            let start = match boundary {
                Boundary::Exclusive => "one token above its size",
                Boundary::Inclusive => "at its size",
            };
            self.remark_on(model, &format!("a tier starts {start} (see --tier-boundary)"));
        }
        if model.experimental.is_some_and(|modes| modes.get().contains("\"cost\"")) {
            self.remark_on(model, "the registry cannot hold the rates of experimental modes");
        }
        // Another spelling of the same price, such as an empty list of tiers, would move the digest.
        let rates = (price.default_rates(), price.tiers());
        if previous.is_none_or(|it| (it.default_rates(), it.tiers()) != rates) {
            entry.set("pricing", price);
        }
    }
}
