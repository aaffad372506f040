//! How the text of a variable becomes a value.

mod text;

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_contracts::Release;
use opengeni_input::text::is_identifier;
use opengeni_input::{Diagnostic, Keyword, Reading, js};
use serde::Serialize;

pub(crate) use self::text::{ModelIds, Trimmed, Url};
use crate::{Bounds, Kind, PreparationProfile, Value, codes};

pub(crate) trait Format {
    type Value;
    const KIND: Kind;
    const IS_SECRET: bool = false;
    const IS_TRIMMED: bool = false;
    /// The limits of a setting that declares none.
    const BOUNDS: Bounds = Bounds::None;
    /// The words that the value, or each entry of it, may be in some release.
    const WORDS: &[&str] = &[];

    fn is_word_in(_word: &str, _release: Release) -> bool {
        true
    }

    /// `text` is within its bounds. It is empty only as the default of a setting that has none.
    fn read(text: &str) -> Reading<Self::Value>;
    fn show(value: &Self::Value) -> Option<Value<'_>>;
}

pub(crate) fn invalid(expected: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(&codes::INVALID_VALUE, [], format!("must be {expected}"))
}

pub(crate) fn as_json(value: &impl Serialize) -> Option<Value<'static>> {
    serde_json::to_value(value).ok().map(Value::Json)
}

impl<F: Format> Format for Option<F> {
    type Value = Option<F::Value>;
    const KIND: Kind = F::KIND;
    const IS_SECRET: bool = F::IS_SECRET;
    const IS_TRIMMED: bool = F::IS_TRIMMED;
    const BOUNDS: Bounds = F::BOUNDS;
    const WORDS: &[&str] = F::WORDS;

    fn is_word_in(word: &str, release: Release) -> bool {
        F::is_word_in(word, release)
    }

    #[inline]
    fn read(text: &str) -> Reading<Self::Value> {
        if text.is_empty() { Reading::of(None) } else { F::read(text).map(Some) }
    }

    fn show(value: &Self::Value) -> Option<Value<'_>> {
        F::show(value.as_ref()?)
    }
}

/// Implements [`Format`] for values that show as their own JSON.
macro_rules! plain_formats {
    ($($format:ty => $value:ty, $kind:expr, $read:expr $(, $bounds:expr)?;)+) => {$(
        impl Format for $format {
            type Value = $value;
            const KIND: Kind = $kind;
            $(const BOUNDS: Bounds = $bounds;)?

            fn read(text: &str) -> Reading<$value> {
                $read(text)
            }

            fn show(value: &$value) -> Option<Value<'_>> {
                $crate::formats::as_json(value)
            }
        }
    )+};
}
pub(crate) use plain_formats;

/// A fraction that is moved into 0.3 to 0.9.
pub(crate) struct Ratio;
pub(crate) struct VariableNames;

plain_formats! {
    bool => bool, Kind::Boolean, |text| converted::<Self>(switch(text));
    u16 => u16, Kind::Port, |text| converted::<Self>(port(text)), Bounds::range(1, 65_535);
    u64 => u64, Kind::Integer, |text| converted::<Self>(js::whole_number(text)), Bounds::at_least(0);
    NonZeroU64 => NonZeroU64, Kind::Integer,
        |text| converted::<Self>(js::whole_number(text).and_then(NonZeroU64::new)), Bounds::at_least(1);
    f64 => f64, Kind::Ratio, |text| converted::<Self>(js::number(text));
    Ratio => f64, Kind::Ratio, ratio;
    Vec<String> => Vec<String>, Kind::List, |text| Reading::of(entries(text).map(str::to_owned).collect());
    Vec<u16> => Vec<u16>, Kind::List, ports;
    Vec<PreparationProfile> => Vec<PreparationProfile>, Kind::List, profiles;
    VariableNames => Vec<String>, Kind::List, variable_names;
}

fn converted<F: Format>(value: Option<F::Value>) -> Reading<F::Value> {
    value.map_or_else(|| Reading::refused(invalid(F::KIND.description())), Reading::of)
}

pub(crate) fn switch(text: &str) -> Option<bool> {
    let is_one_of =
        |words: [&str; 5]| words.iter().any(|word| js::trim(text).eq_ignore_ascii_case(word));
    let is_on = is_one_of(["true", "1", "yes", "y", "on"]);
    (is_on || is_one_of(["false", "0", "no", "n", "off"])).then_some(is_on)
}

fn port(text: &str) -> Option<u16> {
    u16::try_from(js::whole_number(text)?).ok().filter(|&port| port > 0)
}

fn ports(text: &str) -> Reading<Vec<u16>> {
    list_of(text, port, "ports from 1 to 65535, between commas", "write them as in 3000,8080")
}

fn ratio(text: &str) -> Reading<f64> {
    let (least, most) = (0.3, 0.9);
    match js::number(text) {
        Some(ratio) if !(least..=most).contains(&ratio) => Reading::of(ratio.clamp(least, most))
            .with(Diagnostic::new(
                &codes::CLAMPED_RATIO,
                [],
                format!("is outside {least} to {most}"),
            )),
        ratio => converted::<Ratio>(ratio),
    }
}

pub(crate) fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(js::trim).filter(|entry| !entry.is_empty())
}

fn list_of<T>(
    text: &str,
    entry: impl Fn(&str) -> Option<T>,
    expected: &str,
    hint: &'static str,
) -> Reading<Vec<T>> {
    match entries(text).map(entry).collect() {
        Some(list) => Reading::of(list),
        None => Reading::refused(invalid(expected).with_hint(hint)),
    }
}

fn profiles(text: &str) -> Reading<Vec<PreparationProfile>> {
    let text = text.to_ascii_lowercase();
    if entries(&text).any(|profile| profile == "none") && entries(&text).count() > 1 {
        return Reading::refused(
            invalid("`none` alone, or a list without it").with_hint("take `none` out of the list"),
        );
    }
    let profile = |word: &str| word.parse().ok();
    list_of(&text, profile, "a list of: none, azure, github", "write it as in azure,github")
}

fn variable_names(text: &str) -> Reading<Vec<String>> {
    list_of(
        text,
        |name| is_identifier(name).then(|| name.to_owned()),
        "names of letters, digits and `_`, between commas",
        "list the names without values or wildcards, as in HTTP_PROXY,NO_PROXY",
    )
}

/// One word of an enum.
pub(crate) struct Word<T>(PhantomData<T>);

impl<T: Keyword + Serialize> Format for Word<T> {
    type Value = T;
    const KIND: Kind = Kind::Keyword(T::WORDS);
    const WORDS: &[&str] = T::WORDS;

    fn read(text: &str) -> Reading<T> {
        converted::<Self>(T::from_word(text).ok())
    }

    fn show(value: &T) -> Option<Value<'_>> {
        as_json(value)
    }
}

/// One word of an enum that has grown between releases.
pub(crate) struct GrownWord<T>(PhantomData<T>);

impl<T: opengeni_contracts::Word + Serialize> Format for GrownWord<T> {
    type Value = T;
    const KIND: Kind = Kind::Keyword(T::WORDS);
    const WORDS: &[&str] = T::WORDS;

    fn is_word_in(word: &str, release: Release) -> bool {
        T::from_word(word).is_ok_and(|word| release.has(word))
    }

    fn read(text: &str) -> Reading<T> {
        Word::read(text)
    }

    fn show(value: &T) -> Option<Value<'_>> {
        as_json(value)
    }
}

impl<T: opengeni_contracts::Word + Serialize> Format for Vec<GrownWord<T>> {
    type Value = Vec<T>;
    const KIND: Kind = Kind::List;
    const WORDS: &[&str] = T::WORDS;

    fn is_word_in(word: &str, release: Release) -> bool {
        GrownWord::<T>::is_word_in(word, release)
    }

    fn read(text: &str) -> Reading<Vec<T>> {
        converted::<Self>(entries(text).map(|word| T::from_word(word).ok()).collect())
    }

    fn show(value: &Vec<T>) -> Option<Value<'_>> {
        as_json(value)
    }
}

/// A whole number of units, each of `MILLIS` milliseconds.
pub(crate) struct Period<const MILLIS: u32>;
pub(crate) type Millis = Period<1>;
pub(crate) type Seconds = Period<1_000>;

impl<const MILLIS: u32> Format for Period<MILLIS> {
    type Value = Duration;
    const KIND: Kind = Kind::Integer;
    const BOUNDS: Bounds = Bounds::at_least(1);

    fn read(text: &str) -> Reading<Duration> {
        converted::<Self>(js::whole_number(text).map(|units| Duration::from_millis(units) * MILLIS))
    }

    fn show(value: &Duration) -> Option<Value<'_>> {
        as_json(&(value.as_millis() / u128::from(MILLIS)))
    }
}
