//! The part of a reply that bears on its charge. The model's output, which can be long, is skipped.

use std::borrow::Cow;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

pub(super) const KEYS: [&str; 8] = [
    "id",
    "responseId",
    "usage",
    "provider_metadata",
    "providerMetadata",
    "providerData",
    "service_tier",
    "serviceTier",
];

/// A JSON object with only those of its keys that are in [`KEYS`].
#[derive(Default)]
pub(super) struct Excerpt(pub(super) Value);

impl<'de> Deserialize<'de> for Excerpt {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ExcerptVisitor)
    }
}

struct ExcerptVisitor;

/// A key, which is copied only if it has an escape.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for ExcerptVisitor {
    type Value = Excerpt;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Excerpt, A::Error> {
        let mut kept = Map::new();
        while let Some(Name(key)) = object.next_key()? {
            if KEYS.contains(&&*key) {
                kept.insert(key.into_owned(), object.next_value()?);
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        Ok(Excerpt(Value::Object(kept)))
    }
}
