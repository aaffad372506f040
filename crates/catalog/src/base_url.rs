//! A provider's base URL, which is in the digest of each of its models.

use opengeni_input::js;
use url::Url;

/// Normalises it as `new URL(text)` does. The error completes a sentence about it.
pub(crate) fn parse(text: &str) -> Result<Url, &'static str> {
    let url = js::url(text).ok_or("must be a URL with a scheme, such as https://")?;
    // A bare `?` or `#` counts as none, and stays in the URL.
    let is_filled = |part: Option<&str>| part.is_some_and(|part| !part.is_empty());
    if !url.username().is_empty() || is_filled(url.password()) {
        Err("must not have a user or password")
    } else if is_filled(url.query()) {
        Err("must not have a query")
    } else if is_filled(url.fragment()) {
        Err("must not have a fragment")
    } else {
        Ok(url)
    }
}

pub(crate) fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}
