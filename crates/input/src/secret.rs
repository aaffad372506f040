use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

const MASK: &str = "<redacted>";

/// A value that only [`expose`](Self::expose) reveals. `Debug` and `Serialize` write `<redacted>`.
///
/// ```
/// use opengeni_input::Secret;
///
/// let key = Secret::from("sk-1");
/// assert_eq!(format!("{key:?}"), "<redacted>");
/// assert_eq!(key.expose(), "sk-1");
/// ```
///
/// It has no `Display`, so it cannot slip into a URL or a header as its mask:
///
/// ```compile_fail,E0277
/// let header = format!("Bearer {}", opengeni_input::Secret::from("sk-1"));
/// ```
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Secret<T = String>(T);

impl<T> Secret<T> {
    /// Wraps a value.
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    /// The value itself.
    pub const fn expose(&self) -> &T {
        &self.0
    }
}

impl Secret {
    /// What stands in for a secret wherever one is shown.
    pub const MASK: &str = MASK;

    /// The secret without the whitespace around it.
    #[must_use]
    pub fn trimmed(&self) -> Self {
        crate::js::trim(&self.0).into()
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

impl<T> Serialize for Secret<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(MASK)
    }
}

/// A URL as its author wrote it. `Debug` and `Serialize` hide its login, query and fragment,
/// and any segment of its path that looks like a token.
///
/// ```
/// use opengeni_input::UrlText;
///
/// let url = UrlText::from("nats://ops:hunter2@bus.example:4222?token=t");
/// assert_eq!(url.redacted(), "nats://<redacted>@bus.example:4222?<redacted>");
/// assert!(url.expose().contains("hunter2"));
/// ```
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct UrlText(String);

impl UrlText {
    /// The whole text, credentials included.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// The parsed URL, if the text is one once trimmed. It exposes any credentials.
    pub fn parse(&self) -> Option<url::Url> {
        url::Url::parse(crate::js::trim(&self.0)).ok()
    }

    /// The text without the parts that can hold a credential.
    ///
    /// It is cut as text, at the last `@`, so that a password with an unescaped `/` or `?`, or a
    /// list of several URLs, hides too much rather than too little.
    pub fn redacted(&self) -> String {
        let is_token = |segment: &str| {
            segment.len() >= 20
                && segment.contains(|c: char| c.is_ascii_digit())
                && !segment.contains(['.', ':'])
        };
        let url = self.without_login_or_query();
        url.split('/')
            .map(|segment| if is_token(segment) { MASK } else { segment })
            .collect::<Vec<_>>()
            .join("/")
    }

    fn without_login_or_query(&self) -> Cow<'_, str> {
        let url = self.0.as_str();
        let is_scheme = |text: &str| text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'+');
        let start = url.find("://").filter(|&end| is_scheme(&url[..end])).map_or(0, |end| end + 3);
        let scheme = &url[..start];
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
            "user:hunter2://x@host",
            "nats://a:b@one,nats://c:hunter2@two",
        ] {
            assert!(!UrlText::from(url).redacted().contains("hunter2"), "{url}");
        }
    }
}
