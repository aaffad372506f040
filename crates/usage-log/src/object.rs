//! A JSON object whose values are parsed only when they are asked for.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Its fields in order, but for those that are `null`. A join may repeat a name, and the first counts.
#[derive(Default)]
pub(crate) struct Object<'a>(Vec<Field<'a>>);

pub(crate) struct Field<'a> {
    pub(crate) name: Cow<'a, str>,
    pub(crate) json: Cow<'a, str>,
}

impl<'a> Object<'a> {
    pub(crate) fn parse(json: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    pub(crate) fn fields(&self) -> &[Field<'a>] {
        &self.0
    }

    /// The field with the first of `names` that it has.
    pub(crate) fn get(&self, names: &[&str]) -> Option<&Field<'a>> {
        names.iter().find_map(|name| self.0.iter().find(|field| field.name == *name))
    }

    /// The text of that field, unless it is empty.
    pub(crate) fn text(&self, names: &[&str]) -> Option<Cow<'_, str>> {
        self.get(names).map(Field::text).filter(|text| !text.is_empty())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(&[name]).is_some()
    }

    /// Puts the fields of the object under `name` before its own. Some database clients write a
    /// `jsonb` column as a string, so that is opened too.
    pub(crate) fn unnest(&mut self, name: &str) {
        let inner = match self.get(&[name]).map(|field| (field, &field.json)) {
            Some((_, Cow::Borrowed(json))) if json.starts_with('{') => Object::parse(json).ok(),
            Some((field, _)) => Object::parse(&field.text()).ok().map(Object::into_owned),
            None => None,
        };
        self.0.splice(..0, inner.unwrap_or_default().0);
    }

    fn into_owned(self) -> Object<'static> {
        let owned = |field: Field<'_>| Field {
            name: field.name.into_owned().into(),
            json: field.json.into_owned().into(),
        };
        Object(self.0.into_iter().map(owned).collect())
    }
}

impl Field<'_> {
    /// A string's content, or any other value as it is written.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self.json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(content) if !content.contains('\\') => content.into(),
            Some(content) => serde_json::from_str(&self.json).unwrap_or(content.into()),
            None => self.json.as_ref().into(),
        }
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor)
    }
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Object<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<'de>, A::Error> {
        #[derive(Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        let mut fields = Vec::with_capacity(20);
        while let Some((Name(name), value)) = map.next_entry::<_, Option<&RawValue>>()? {
            fields.extend(value.map(|value| Field { name, json: value.get().into() }));
        }
        Ok(Object(fields))
    }
}
