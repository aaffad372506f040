//! Tells, without parsing it, that an event only adds to the model's output. Nearly all events do.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use opengeni_contracts::WireApi;

/// How an escape in place of an ASCII letter starts. It could spell any of the other signs.
const ESCAPE: &str = "\\u00";

/// An event that bears on its call has one of these signs, and something other than `null` after it.
static CHAT: LazyLock<[Finder<'static>; 4]> =
    LazyLock::new(|| [r#""error""#, r#""usage""#, r#""finish_reason""#, ESCAPE].map(Finder::new));
/// The first two end a `type` as well: `error`, `response.error` and `response.output_item.done`.
static RESPONSES: LazyLock<[Finder<'static>; 4]> =
    LazyLock::new(|| [r#"error""#, r#".done""#, r#""response""#, ESCAPE].map(Finder::new));

/// Whether `event` is sure to mean nothing for the charge or the turn. If in doubt, it says no.
pub(super) fn is_only_output(event: &str, api: WireApi) -> bool {
    let signs = match api {
        WireApi::Chat => &CHAT,
        WireApi::Responses => &RESPONSES,
    };
    let event = event.as_bytes().trim_ascii();
    if !event.starts_with(b"{") || !event.ends_with(b"}") {
        return false;
    }
    for sign in signs.iter() {
        let mut rest = event;
        while let Some(at) = sign.find(rest) {
            rest = &rest[at + sign.needle().len()..];
            if !rest.starts_with(b":null") && !rest.starts_with(b": null") {
                return false;
            }
        }
    }
    true
}
