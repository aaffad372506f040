//! A changed rate or limit, as its old and new figure.

use std::collections::BTreeSet;

use opengeni_config::catalog::{ExecutionLimits, Model};
use opengeni_config::pricing::{Rate, Rates, Schedule};
use serde::Serialize;

/// A number that changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// What it measures.
    pub field: Quantity,
    /// The number of input tokens from which a rate applies, unless that is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<u64>,
    /// The figure before, if there was one.
    pub old: Option<u64>,
    /// The figure after, if there is one.
    pub new: Option<u64>,
}

opengeni_config::input::keywords! {
    /// What a figure measures. It serialises as its key in the registry.
    pub enum Quantity {
        /// Micros per million input tokens.
        InputRate = "inputMicrosPerMillionTokens",
        /// Micros per million cached input tokens.
        CachedInputRate = "cachedInputMicrosPerMillionTokens",
        /// Micros per million output tokens.
        OutputRate = "outputMicrosPerMillionTokens",
        /// The margin, in basis points.
        Margin = "marginBps",
        /// The context window, in tokens.
        Window = "contextWindowTokens",
        /// The part of the window that input may fill.
        EffectiveWindow = "effectiveContextWindowTokens",
        /// The size at which history is to be compacted.
        CompactionLimit = "autoCompactTokenLimit",
        /// How much of one tool's output the model is shown.
        ToolOutput = "toolOutputTruncationTokens",
    }
}

/// Compares the rates that apply at each size of input at which either side has a tier.
pub(super) fn of_prices(old: Option<&Schedule>, new: Option<&Schedule>) -> Vec<Figure> {
    let tiers = old.into_iter().chain(new).flat_map(Schedule::tiers);
    let sizes: BTreeSet<_> = tiers.map(|tier| tier.minimum_input_tokens).chain([0]).collect();
    let mut figures = Vec::new();
    for size in sizes {
        let [old, new] = [old, new].map(|schedule| Some(schedule?.rates_for(size)));
        for difference in Rates::differences(old, new) {
            let field = match difference.rate {
                Rate::Input => Quantity::InputRate,
                Rate::CachedInput => Quantity::CachedInputRate,
                Rate::Output => Quantity::OutputRate,
                Rate::Margin => Quantity::Margin,
            };
            let tier = (size > 0).then_some(size);
            figures.push(Figure { field, tier, old: difference.left, new: difference.right });
        }
    }
    figures
}

pub(super) fn of_limits(old: &Model, new: &Model) -> impl Iterator<Item = Figure> {
    let figure = |field, read: fn(ExecutionLimits) -> Option<u64>| {
        let [old, new] = [old, new].map(|model| read(model.execution_limits()));
        Figure { field, tier: None, old, new }
    };
    let figures = [
        figure(Quantity::Window, |it| Some(it.context_window_tokens)),
        figure(Quantity::EffectiveWindow, |it| it.effective_context_window_tokens),
        figure(Quantity::CompactionLimit, |it| it.auto_compact_token_limit),
        figure(Quantity::ToolOutput, |it| Some(it.tool_output_truncation_tokens)),
    ];
    figures.into_iter().filter(|it| it.old != it.new)
}
