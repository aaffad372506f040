use opengeni_input::{Code, UrlText};
use opengeni_settings::codes::NOT_A_WEB_URL;
use url::Url;

use crate::codes::{ENDPOINT_IN_BASE_URL, INVALID_BASE_URL};

/// Normalises a provider's base URL as `new URL(text).toString()` does, and flags what is amiss.
pub(crate) fn read(text: &str, flag: impl FnOnce(&'static Code, &'static str)) -> Option<UrlText> {
    let url = match parse(text) {
        Ok(url) => url,
        Err(predicate) => {
            flag(&INVALID_BASE_URL, predicate);
            return None;
        }
    };
    let path = url.path().trim_end_matches('/');
    if !is_web(&url) {
        flag(&NOT_A_WEB_URL, "is not a web URL");
    } else if path.ends_with("/chat/completions") || path.ends_with("/responses") {
        flag(&ENDPOINT_IN_BASE_URL, "ends in the path of one call, not at the root of the API");
    }
    Some(String::from(url).into())
}

fn parse(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).map_err(|_| "must be a URL with a scheme, such as https://")?;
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
