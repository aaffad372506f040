use std::borrow::{Borrow, Cow};
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Secret, json};

const MASK: &str = Secret::MASK;

/// A URL as its author wrote it. `Debug` and `Serialize` hide its login, query and fragment,
/// and any segment of its path that is not plain words.
///
/// ```
/// use opengeni_input::UrlText;
///
/// let url = UrlText::from("nats://ops:hunter2@bus.example:4222?token=t");
/// assert_eq!(url.redacted(), "nats://<redacted>@bus.example:4222?<redacted>");
/// assert!(url.expose().contains("hunter2"));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct UrlText(String);

impl UrlText {
    /// The whole text, credentials included.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// The parsed URL, if the text is one once trimmed. It exposes any credentials.
    #[cfg(feature = "url")]
    pub fn parse(&self) -> Option<url::Url> {
        crate::js::url(crate::js::trim(&self.0))
    }

    /// The text without the parts that can hold a credential.
    ///
    /// It is cut as text, at the last `@`, so that a password with an unescaped `/` or `?`, or a
    /// list of several URLs, hides too much rather than too little.
    pub fn redacted(&self) -> String {
        let url = self.without_login_or_query();
        let start = scheme_length(&url);
        let end = url.find(['?', '#']).unwrap_or(url.len()).max(start);
        let Some((host, path)) = url[start..end].split_once('/') else { return url.into_owned() };
        let path = path.split('/').map(|segment| if is_plain(segment) { segment } else { MASK });
        format!("{}{host}/{}{}", &url[..start], path.collect::<Vec<_>>().join("/"), &url[end..])
    }

    fn without_login_or_query(&self) -> Cow<'_, str> {
        let url = self.0.as_str();
        let scheme = &url[..scheme_length(url)];
        match (url.rfind('@'), url.find(['?', '#'])) {
            (None, None) => Cow::Borrowed(url),
            (None, Some(tail)) => format!("{}{MASK}", &url[..=tail]).into(),
            (Some(at), None) => format!("{scheme}{MASK}{}", &url[at..]).into(),
            (Some(at), Some(tail)) if at < tail => {
                format!("{scheme}{MASK}{}{MASK}", &url[at..=tail]).into()
            }
            (Some(_), Some(_)) => format!("{scheme}{MASK}").into(),
        }
    }
}

/// The length of `https://` or its like, or 0.
fn scheme_length(url: &str) -> usize {
    let is_scheme = |text: &str| text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'+');
    url.find("://").filter(|&end| is_scheme(&url[..end])).map_or(0, |end| end + 3)
}

/// Whether a path segment is a few short words, such as `api`, `v1beta` or `gpt-5.6-sol`. Tokens
/// come in too many shapes to list, so anything else is taken for one.
fn is_plain(segment: &str) -> bool {
    let is_word = |word: &str| {
        let letters = |part: &str| part.bytes().all(|b| b.is_ascii_lowercase());
        let is_digit = |c: char| c.is_ascii_digit();
        let word = word.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(word);
        let (before, rest) = word.split_at(word.find(is_digit).unwrap_or(word.len()));
        let after = rest.trim_start_matches(is_digit);
        let is_short = if rest.is_empty() { word.len() <= 14 } else { word.len() <= 8 };
        is_short && rest.len() - after.len() <= 4 && letters(before) && letters(after)
    };
    let mut words = segment.split(['-', '_', '.']);
    segment == "{workspaceId}"
        || (segment.len() <= 30 && words.by_ref().take(5).all(is_word) && words.next().is_none())
}

/// With this, a map whose keys are URLs is looked up by their text.
impl Borrow<str> for UrlText {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<&str> for UrlText {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<String> for UrlText {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for UrlText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.redacted(), f)
    }
}

impl Serialize for UrlText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.redacted())
    }
}

/// The mask is refused: it would stand in for the real value without anyone noticing.
impl<'de> Deserialize<'de> for UrlText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::deserialize(deserializer, |node| node.unmasked_text().map(Self::from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_credentials_stay_hidden() {
        for url in [
            "https://user:pa/hunter2@host",
            "https://user:hunter2?x@host",
            "https://host?mail=a@hunter2",
            "https://host#hunter2",
            "https://host/s/aGVsbG8gd29ybGQ-hunter2/mcp",
            "https://host/s/eyJhbGciOi1.eyJzdWIiOi2.hunter2XyZ/mcp",
            "https://host/bot123456:hunter2/send",
            "https://host/mcp;key=hunter2",
            "https://host/9f3a1c7e-hunter2",
            "user:hunter2://x@host",
            "nats://a:b@one,nats://c:hunter2@two",
        ] {
            assert!(!UrlText::from(url).redacted().contains("hunter2"), "{url}");
        }
    }

    #[test]
    fn plain_paths_are_shown() {
        for url in [
            "https://north.example",
            "https://north.example/v1beta/openai/",
            "https://az.example/openai/deployments/gpt-5.6-sol",
            "http://127.0.0.1:8000/v1/workspaces/{workspaceId}/mcp",
            "postgres://db:5432/opengeni_prod",
        ] {
            assert_eq!(UrlText::from(url).redacted(), url);
        }
    }
}
