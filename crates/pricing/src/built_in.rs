use std::sync::LazyLock;

use opengeni_input::Map;

use crate::{Rates, Schedule};

/// The prices of release 0.6.9, in micros per million tokens: input, cached input, output.
///
/// They are inside each model's digest, so a correction here would fail every accepted turn.
const RATES: &[(&str, u64, u64, u64)] = &[
    ("gpt-5.6-sol", 5_000_000, 500_000, 30_000_000),
    ("gpt-5.6-terra", 2_500_000, 250_000, 15_000_000),
    ("gpt-5.6-luna", 1_000_000, 100_000, 6_000_000),
    ("gpt-5.4", 2_500_000, 250_000, 15_000_000),
    ("gpt-5.4-mini", 750_000, 75_000, 4_500_000),
    ("gpt-5.2", 1_750_000, 175_000, 14_000_000),
    ("gpt-5.2-chat-latest", 1_750_000, 175_000, 14_000_000),
    ("gpt-5.2-codex", 1_750_000, 175_000, 14_000_000),
    ("gpt-5.1", 1_250_000, 125_000, 10_000_000),
    ("gpt-5", 1_250_000, 125_000, 10_000_000),
    ("gpt-5-mini", 250_000, 25_000, 2_000_000),
    ("gpt-5-nano", 50_000, 5_000, 400_000),
    ("accounts/fireworks/models/glm-5p2", 1_400_000, 260_000, 4_400_000),
];

const MARGIN_BPS: u64 = 2_500;

pub(crate) static SCHEDULES: LazyLock<Map<&str, Schedule>> = LazyLock::new(|| {
    let schedule = |&(model, input, cached, output)| {
        (
            model,
            Rates { input, cached_input: Some(cached), output, margin_bps: Some(MARGIN_BPS) }
                .into(),
        )
    };
    RATES.iter().map(schedule).collect()
});
