use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use opengeni_input::json::{Node, Read};
use serde::{Deserialize, Serialize, Serializer};
use smol_str::SmolStr;

/// A value that its type cannot hold. The text says what was expected, and does not quote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidValue(pub(crate) &'static str);

impl InvalidValue {
    /// `predicate` completes a sentence about the value.
    pub const fn new(predicate: &'static str) -> Self {
        Self(predicate)
    }
}

/// The name of a model or provider: never empty, and cheap to clone.
///
/// ```
/// use opengeni_contracts::Id;
///
/// assert_eq!(Id::new("north/heron").unwrap(), "north/heron");
/// assert_eq!(Id::new(""), None);
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
// Most ids fit inline. A policy has four, and a reference count for each would triple the time to resolve one.
pub struct Id(SmolStr);

impl Id {
    /// `None` if `text` is empty.
    pub fn new(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self(text.into()))
    }

    /// An id that is written in the program.
    ///
    /// # Panics
    ///
    /// If `text` is empty.
    pub fn from_static(text: &'static str) -> Self {
        assert!(!text.is_empty(), "an id is never empty");
        Self(SmolStr::new_static(text))
    }

    /// Reads it from JSON, and reports what is wrong through `node`.
    pub fn read(node: Node<'_>) -> Read<Self> {
        node.filled_text().map(|text| Self(text.into()))
    }

    /// The name as text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// With the rare case out of line, the usual one is a plain copy. Derived, it is split into
/// overlapping moves that stall the processor.
impl Clone for Id {
    #[inline]
    fn clone(&self) -> Self {
        #[cold]
        #[inline(never)]
        fn share(id: &Id) -> Id {
            Id(id.0.clone())
        }

        if self.0.is_heap_allocated() { share(self) } else { Self(self.0.clone()) }
    }
}

impl TryFrom<String> for Id {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, InvalidValue> {
        text.parse()
    }
}

impl FromStr for Id {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        Self::new(text).ok_or(InvalidValue("must not be empty"))
    }
}

impl AsRef<str> for Id {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Deref for Id {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    #[inline]
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<str> for Id {
    #[inline]
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Id {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The SHA-256 digest of a model's definition, written as `sha256:` and 64 lower-case hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct DefinitionVersion([u8; 32]);

impl From<[u8; 32]> for DefinitionVersion {
    fn from(digest: [u8; 32]) -> Self {
        Self(digest)
    }
}

impl FromStr for DefinitionVersion {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        text.strip_prefix("sha256:")
            .filter(|digits| !digits.bytes().any(|digit| digit.is_ascii_uppercase()))
            .and_then(|digits| hex::FromHex::from_hex(digits).ok())
            .map(Self)
            .ok_or(InvalidValue("must be `sha256:` and 64 lower-case hex digits"))
    }
}

impl TryFrom<String> for DefinitionVersion {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, InvalidValue> {
        text.parse()
    }
}

impl fmt::Display for DefinitionVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", hex::encode(self.0))
    }
}

impl fmt::Debug for DefinitionVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for DefinitionVersion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
