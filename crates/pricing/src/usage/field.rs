//! A JSON value that is kept whatever its type. A provider's reply is not ours to refuse, and the
//! TypeScript services tell a missing key from `null` and from a value of the wrong type.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// What a key holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Field<T> {
    #[default]
    Absent,
    Null,
    Value(T),
    WrongType,
}

impl<T> Field<T> {
    pub(super) fn value(&self) -> Option<&T> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub(super) fn is_present(&self) -> bool {
        !matches!(self, Self::Absent)
    }

    /// Whether it is there and is not `null`.
    pub(super) fn is_filled(&self) -> bool {
        !matches!(self, Self::Absent | Self::Null)
    }
}

/// A type that some kinds of JSON value can be. It gives `None` for the other kinds.
pub(super) trait Shape: Sized {
    fn from_number(_: f64) -> Option<Self> {
        None
    }

    fn from_text(_: &str) -> Option<Self> {
        None
    }

    fn from_list<'de, A: SeqAccess<'de>>(list: A) -> Result<Option<Self>, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| None)
    }

    fn from_object<'de, A: MapAccess<'de>>(object: A) -> Result<Option<Self>, A::Error> {
        IgnoredAny.visit_map(object).map(|_| None)
    }
}

impl Shape for f64 {
    fn from_number(number: f64) -> Option<Self> {
        Some(number)
    }

    /// Under `arbitrary_precision`, serde_json passes a fraction as an object.
    fn from_object<'de, A: MapAccess<'de>>(object: A) -> Result<Option<Self>, A::Error> {
        let object = serde::de::value::MapAccessDeserializer::new(object);
        serde_json::Value::deserialize(object).map(|value| value.as_f64())
    }
}

impl Shape for Box<str> {
    fn from_text(text: &str) -> Option<Self> {
        Some(text.into())
    }
}

impl<T: Shape> Shape for Vec<Field<T>> {
    fn from_list<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Option<Self>, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Some)
    }
}

impl<'de, T: Shape> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue(PhantomData))
    }
}

struct AnyValue<T>(PhantomData<T>);

fn found<T>(value: Option<T>) -> Field<T> {
    value.map_or(Field::WrongType, Field::Value)
}

#[expect(clippy::cast_precision_loss, reason = "JavaScript rounds large integers the same way")]
impl<'de, T: Shape> Visitor<'de> for AnyValue<T> {
    type Value = Field<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Field<T>, E> {
        Ok(Field::Null)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Field<T>, E> {
        Ok(Field::WrongType)
    }

    fn visit_u64<E>(self, number: u64) -> Result<Field<T>, E> {
        Ok(found(T::from_number(number as f64)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Field<T>, E> {
        Ok(found(T::from_number(number as f64)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Field<T>, E> {
        Ok(found(T::from_number(number)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Field<T>, E> {
        Ok(found(T::from_text(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Field<T>, A::Error> {
        T::from_list(list).map(found)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Field<T>, A::Error> {
        T::from_object(object).map(found)
    }
}
