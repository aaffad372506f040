use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::json;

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
#[derive(Clone, PartialEq, Eq)]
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

/// The mask is refused: it would stand in for the real value without anyone noticing.
impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::deserialize(deserializer, |node| node.unmasked_text().map(Self::from))
    }
}
