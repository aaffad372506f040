//! Formats whose value is the text itself.

use std::marker::PhantomData;

use opengeni_input::{Reading, Secret, UrlText};

use super::{Format, invalid};
use crate::{Kind, Swallowed, Value, codes};

impl Format for String {
    type Value = Self;
    const KIND: Kind = Kind::Text;

    fn read(text: &str) -> Reading<Self> {
        Reading::of(text.to_owned())
    }

    fn show(value: &Self) -> Option<Value<'_>> {
        Some(Value::Text(value.into()))
    }
}

/// Text without the whitespace around it.
pub(crate) struct Trimmed;

impl Format for Trimmed {
    type Value = String;
    const KIND: Kind = Kind::Text;
    const IS_TRIMMED: bool = true;

    fn read(text: &str) -> Reading<String> {
        String::read(text)
    }

    fn show(value: &String) -> Option<Value<'_>> {
        String::show(value)
    }
}

impl Format for Secret {
    type Value = Self;
    const KIND: Kind = Kind::Text;
    const IS_SECRET: bool = true;

    fn read(text: &str) -> Reading<Self> {
        Reading::of(text.into())
    }

    fn show(value: &Self) -> Option<Value<'_>> {
        Some(if value.expose().is_empty() { Value::Text("".into()) } else { Value::Secret(value) })
    }
}

/// Model ids. They reach clients and stored turns, so one that may hold a secret is refused.
pub(crate) struct ModelIds<F>(PhantomData<F>);

impl<F: Format> Format for ModelIds<F> {
    type Value = F::Value;
    const KIND: Kind = F::KIND;

    fn read(text: &str) -> Reading<F::Value> {
        match Swallowed::find(text) {
            Some(swallowed) => Reading::refused(swallowed.finding(&codes::INVALID_VALUE)),
            None => F::read(text),
        }
    }

    fn show(value: &F::Value) -> Option<Value<'_>> {
        F::show(value)
    }
}

/// An address that the TypeScript services take as it is.
impl Format for UrlText {
    type Value = Self;
    const KIND: Kind = Kind::Text;

    fn read(text: &str) -> Reading<Self> {
        Reading::of(text.into())
    }

    fn show(value: &Self) -> Option<Value<'_>> {
        Some(Value::Url(value))
    }
}

/// A URL that must parse. It is trimmed, and otherwise kept as written.
pub(crate) struct Url;

impl Format for Url {
    type Value = UrlText;
    const KIND: Kind = Kind::Url;
    const IS_TRIMMED: bool = true;

    fn read(text: &str) -> Reading<UrlText> {
        let url = UrlText::from(text);
        match url.parse() {
            Some(_) => Reading::of(url),
            None => Reading::refused(
                invalid(Kind::Url.description())
                    .with_hint("write the whole address, as in https://example.com"),
            ),
        }
    }

    fn show(value: &UrlText) -> Option<Value<'_>> {
        UrlText::show(value)
    }
}
