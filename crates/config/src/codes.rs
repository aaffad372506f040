//! The list of all kinds of finding.

use opengeni_input::Code;

/// Every code of every library crate.
pub fn all() -> impl Iterator<Item = &'static Code> {
    let crates = [
        opengeni_input::codes::ALL,
        opengeni_contracts::codes::ALL,
        opengeni_settings::codes::ALL,
        opengeni_pricing::codes::ALL,
        opengeni_catalog::codes::ALL,
    ];
    crates.into_iter().flatten().copied()
}
