//! A JSON object whose values are parsed only when they are asked for.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Its fields in order. A join may repeat a name.
#[derive(Default)]
pub(crate) struct Object<'a>(pub(crate) Vec<Field<'a>>);

pub(crate) struct Field<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) json: &'a str,
}

impl<'a> Object<'a> {
    pub(crate) fn parse(json: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    /// The field with the first of `names` that it has, and that is not `null`.
    pub(crate) fn get(&self, names: &[&str]) -> Option<&Field<'a>> {
        names.iter().find_map(|name| self.0.iter().find(|it| it.name == *name && it.json != "null"))
    }

    /// The text of that field, unless it is empty. For a `jsonb` column it is the JSON, even where
    /// a database client wrote that as a string.
    pub(crate) fn text(&self, names: &[&str]) -> Option<Cow<'a, str>> {
        self.get(names).map(Field::text).filter(|text| !text.is_empty())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(&[name]).is_some()
    }

    /// Puts the fields of `json` before its own, if that is an object.
    pub(crate) fn overlay(&mut self, json: &'a str) {
        self.0.splice(..0, Self::parse(json).unwrap_or_default().0);
    }
}

impl<'a> Field<'a> {
    /// A string's content, or any other value as it is written.
    pub(crate) fn text(&self) -> Cow<'a, str> {
        match self.json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(content) if !content.contains('\\') => content.into(),
            Some(content) => serde_json::from_str(self.json).unwrap_or(content.into()),
            None => self.json.into(),
        }
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(24)))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        #[derive(Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        while let Some((Name(name), value)) = map.next_entry::<_, &RawValue>()? {
            self.0.push(Field { name, json: value.get() });
        }
        Ok(self)
    }
}
