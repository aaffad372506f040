//! A `Deserializer` that goes on after a fault: it reports the fault, hands the visitor a filler
//! of the right type, and so reaches the next field.

use std::{fmt, slice};

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use super::entry::Faults;
use super::fields::{Fields, Object};
use super::node::Place;
use super::tree::Json;
use crate::{Map, codes, js};

const NULLABLE: &str = "Nullable";

/// For `#[serde(deserialize_with)]`: a key that must be present and may be `null`.
pub fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    #[derive(Deserialize)]
    struct Nullable<T>(Option<T>);

    Nullable::deserialize(deserializer).map(|nullable| nullable.0)
}

/// For `#[serde(deserialize_with)]`: a key that may be left out, and then has its type's default.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

pub(super) fn read<T: DeserializeOwned>(faults: &Faults<'_>) -> Option<T> {
    let root = Strict { slot: Slot::Present(faults.node.value), place: Place::Root, faults };
    root.feed(std::marker::PhantomData).ok()
}

pub(super) fn wrong_type(expected: &str, found: &Json<'_>) -> String {
    format!("must be {expected}, not {}", found.kind())
}

#[derive(Clone, Copy)]
pub(super) enum Slot<'a> {
    Present(&'a Json<'a>),
    Absent,
    /// Inside a value that was already reported.
    Filler,
}

#[derive(Clone, Copy)]
pub(super) struct Strict<'a> {
    pub(super) slot: Slot<'a>,
    pub(super) place: Place<'a>,
    pub(super) faults: &'a Faults<'a>,
}

impl<'a> Strict<'a> {
    /// Runs `seed`, and reports here if the type itself refuses the value.
    pub(super) fn feed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self).map_err(|stop| {
            if let Stop::Refused(predicate) = stop
                && self.faults.spare(&self.place.pointer())
            {
                self.reject(|_| predicate);
            }
            Stop::Reported
        })
    }

    fn reject(&self, say: impl FnOnce(&Json<'_>) -> String) {
        match self.slot {
            Slot::Present(found) => {
                self.faults.spoil(&self.place, &codes::WRONG_TYPE, || say(found))
            }
            Slot::Absent => {
                self.faults.spoil(&self.place, &codes::MISSING_KEY, || "is missing".into())
            }
            Slot::Filler => {}
        }
    }

    fn expect<T>(&self, expected: &str, pick: impl FnOnce(&'a Json<'a>) -> Option<T>) -> Option<T> {
        let picked = self.value().and_then(pick);
        if picked.is_none() {
            self.reject(|found| wrong_type(expected, found));
        }
        picked
    }

    fn value(&self) -> Option<&'a Json<'a>> {
        if let Slot::Present(value) = self.slot { Some(value) } else { None }
    }

    fn object(&self) -> Option<&'a Object<'a>> {
        self.expect("an object", |value| match value {
            Json::Object(entries) => Some(&**entries),
            _ => None,
        })
    }
}

impl<'de> Deserializer<'de> for Strict<'_> {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.value() {
            None | Some(Json::Null) => visitor.visit_unit(),
            Some(Json::Bool(value)) => visitor.visit_bool(*value),
            Some(Json::Number(value)) => visitor.visit_f64(*value),
            Some(Json::String(value)) => visitor.visit_str(value),
            Some(Json::Array(_)) => self.deserialize_seq(visitor),
            Some(Json::Object(_)) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let value = self.expect("true or false", |value| match value {
            Json::Bool(value) => Some(*value),
            _ => None,
        });
        visitor.visit_bool(value.unwrap_or_default())
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let number = self.expect("a whole number", |value| match value {
            Json::Number(number) => Some(js::to_whole(*number)),
            _ => None,
        });
        if number == Some(None) {
            self.reject(|_| "must be a whole number from 0 to 2^53 − 1".into());
        }
        visitor.visit_u64(number.flatten().unwrap_or(1))
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let text = self.expect("text", |value| match value {
            Json::String(text) => Some(text.as_ref()),
            _ => None,
        });
        visitor.visit_str(text.unwrap_or("?"))
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.value() {
            None => visitor.visit_none(),
            Some(Json::Null) => {
                self.reject(|_| "must be left out rather than null".into());
                visitor.visit_none()
            }
            Some(_) => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        if name == NULLABLE
            && self.expect("", |value| Some(!matches!(value, Json::Null))) != Some(true)
        {
            self.slot = Slot::Filler;
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let variant = match self.value() {
            Some(Json::String(text)) if variants.contains(&text.as_ref()) => text,
            _ => {
                self.reject(|_| format!("must be one of: {}", variants.join(", ")));
                variants.first().copied().unwrap_or_default()
            }
        };
        visitor.visit_enum(StrDeserializer::new(variant))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let items = self.expect("a list", |value| match value {
            Json::Array(items) => Some(&**items),
            _ => None,
        });
        visitor.visit_seq(Items { list: &self, rest: items.unwrap_or_default().iter().enumerate() })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let entries = self.object().unwrap_or_default();
        let unique: Map<_, _> = entries.iter().map(|(key, value)| (key.as_ref(), value)).collect();
        visitor.visit_map(Entries { map: self, rest: unique.into_iter() })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let entries = self.object();
        if entries.is_none() && matches!(self.place, Place::Root) {
            return Err(Stop::Reported);
        }
        visitor.visit_map(Fields::new(&self, entries, fields))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.expect("", Some);
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct
        identifier
    }
}

struct Items<'a> {
    list: &'a Strict<'a>,
    rest: std::iter::Enumerate<slice::Iter<'a, Json<'a>>>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let Some((index, item)) = self.rest.next() else { return Ok(None) };
        let place = Place::Index(&self.list.place, index);
        Strict { slot: Slot::Present(item), place, ..*self.list }.feed(seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

/// A map with keys of the user's choice. Nothing has checked them yet, so they stay out of pointers.
struct Entries<'a> {
    map: Strict<'a>,
    rest: indexmap::map::IntoIter<&'a str, &'a Json<'a>>,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.map.slot = Slot::Present(value);
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        self.map.feed(seed)
    }
}

/// Why an element could not be read to its end. serde's own wording would quote the value.
#[derive(Debug)]
pub(super) enum Stop {
    Refused(String),
    Reported,
}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(predicate: T) -> Self {
        Self::Refused(predicate.to_string())
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::Refused(format!("must be {expected}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Self::Refused(predicate) = self { predicate } else { "is not valid" })
    }
}

impl std::error::Error for Stop {}
