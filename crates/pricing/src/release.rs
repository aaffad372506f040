//! How pricing differs between releases.
//!
//! A built-in price is inside its model's digest, so a correction here would fail every accepted turn.

use std::sync::LazyLock;

use opengeni_contracts::Release;
use opengeni_input::Map;

use crate::{Rates, Schedule, Tier};

/// Micros per million tokens: input, cached input, output.
type Row = [u64; 3];
/// A model, its rates, and any rates for a long input.
type Table = &'static [(&'static str, Row, Option<Row>)];

const MARGIN_BPS: u64 = 2_500;
const LONG_INPUT_TOKENS: u64 = 272_001;

const PRICES_0_6_9: Table = &[
    ("gpt-5.6-sol", [5_000_000, 500_000, 30_000_000], None),
    ("gpt-5.6-terra", [2_500_000, 250_000, 15_000_000], None),
    ("gpt-5.6-luna", [1_000_000, 100_000, 6_000_000], None),
    ("gpt-5.4", [2_500_000, 250_000, 15_000_000], None),
    ("gpt-5.4-mini", [750_000, 75_000, 4_500_000], None),
    ("gpt-5.2", [1_750_000, 175_000, 14_000_000], None),
    ("gpt-5.2-chat-latest", [1_750_000, 175_000, 14_000_000], None),
    ("gpt-5.2-codex", [1_750_000, 175_000, 14_000_000], None),
    ("gpt-5.1", [1_250_000, 125_000, 10_000_000], None),
    ("gpt-5", [1_250_000, 125_000, 10_000_000], None),
    ("gpt-5-mini", [250_000, 25_000, 2_000_000], None),
    ("gpt-5-nano", [50_000, 5_000, 400_000], None),
    ("accounts/fireworks/models/glm-5p2", [1_400_000, 260_000, 4_400_000], None),
];

const PRICES_0_18_0: Table = &[
    ("gpt-5.6-sol", [5_000_000, 500_000, 30_000_000], Some([10_000_000, 1_000_000, 45_000_000])),
    ("gpt-5.6-terra", [2_000_000, 200_000, 12_000_000], Some([4_000_000, 400_000, 18_000_000])),
    ("gpt-5.6-luna", [200_000, 20_000, 1_200_000], Some([400_000, 40_000, 1_800_000])),
    ("deepseek-v4-flash-0731", [140_000, 28_000, 280_000], None),
    ("kimi-k3", [3_000_000, 300_000, 15_000_000], None),
    ("accounts/fireworks/models/glm-5p2", [1_400_000, 140_000, 4_400_000], None),
];

pub(crate) type Schedules = Map<&'static str, Schedule>;

pub(crate) fn built_in_prices(release: Release) -> &'static Schedules {
    static V0_6_9: LazyLock<Schedules> = LazyLock::new(|| schedules(PRICES_0_6_9));
    static V0_18_0: LazyLock<Schedules> = LazyLock::new(|| schedules(PRICES_0_18_0));
    match release {
        Release::V0_6_9 => &V0_6_9,
        Release::V0_18_0 => &V0_18_0,
    }
}

/// Whether the worker picks a tier for each request of a reply, rather than for their sum.
pub(crate) const fn prices_each_request(release: Release) -> bool {
    match release {
        Release::V0_6_9 => false,
        Release::V0_18_0 => true,
    }
}

fn schedules(table: Table) -> Schedules {
    let rates = |[input, cached, output]: Row| Rates {
        input,
        cached_input: Some(cached),
        output,
        margin_bps: Some(MARGIN_BPS),
    };
    let schedule = |&(model, default, long): &(_, Row, Option<Row>)| {
        let tier =
            |long| [Tier { minimum_input_tokens: LONG_INPUT_TOKENS, pricing: rates(long) }].into();
        (model, Schedule { default: rates(default), tiers: long.map(tier) })
    };
    table.iter().map(schedule).collect()
}
