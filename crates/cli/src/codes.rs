//! The list of all kinds of finding.

use opengeni_config::input::Code;

/// Every code of the libraries.
pub(crate) fn all() -> impl Iterator<Item = &'static Code> {
    let of_tools = [
        opengeni_deploy::codes::ALL,
        opengeni_deploy::diff::codes::ALL,
        opengeni_usage_log::codes::ALL,
    ];
    opengeni_config::codes::all().chain(of_tools.into_iter().flatten().copied())
}
