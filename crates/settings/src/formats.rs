//! How the text of a variable becomes a value.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_contracts::ReasoningEffort;
use opengeni_input::{Diagnostic, Keyword, Reading, Secret, UrlText, js, text};
use serde::Serialize;

use crate::{Kind, PreparationProfile, Value, codes};

pub(crate) trait Format {
    type Value;
    const KIND: Kind;
    const IS_SECRET: bool = false;

    /// `text` is empty only as the default of a setting that has none.
    fn read(text: &str) -> Reading<Self::Value>;
    fn show(value: &Self::Value) -> Option<Value<'_>>;
}

pub(crate) fn expecting<T>(value: Option<T>, expected: impl std::fmt::Display) -> Reading<T> {
    value.map_or_else(|| Reading::refused(invalid(expected)), Reading::of)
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

    #[inline]
    fn read(text: &str) -> Reading<Self::Value> {
        if text.is_empty() { Reading::of(None) } else { F::read(text).map(Some) }
    }

    fn show(value: &Self::Value) -> Option<Value<'_>> {
        F::show(value.as_ref()?)
    }
}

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

    fn read(text: &str) -> Reading<UrlText> {
        let url = UrlText::from(js::trim(text));
        match url.parse().as_ref().map(url::Url::scheme) {
            Some("http" | "https") => Reading::of(url),
            Some(_) => Reading::of(url).with(Diagnostic::new(
                &codes::NOT_A_WEB_URL,
                [],
                "is not a web URL",
            )),
            None => Reading::refused(invalid("a URL with a scheme, such as https://")),
        }
    }

    fn show(value: &UrlText) -> Option<Value<'_>> {
        UrlText::show(value)
    }
}

/// Implements [`Format`] for values that show as their own JSON.
macro_rules! plain_formats {
    ($($format:ty => $value:ty, $kind:expr, $read:expr;)+) => {$(
        impl Format for $format {
            type Value = $value;
            const KIND: Kind = $kind;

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

pub(crate) struct Ratio;
pub(crate) struct VariableNames;
pub(crate) struct PackageSpec;
pub(crate) struct SchemaName;

plain_formats! {
    bool => bool, Kind::Boolean, boolean;
    u16 => u16, Kind::Port, port;
    u64 => u64, Kind::Integer { minimum: 0 }, |text| expecting(js::whole_number(text), Self::KIND);
    NonZeroU64 => NonZeroU64, Kind::Integer { minimum: 1 },
        |text| expecting(js::whole_number(text).and_then(NonZeroU64::new), Self::KIND);
    Ratio => f64, Kind::Ratio, ratio;
    PackageSpec => String, Kind::Text, package_spec;
    SchemaName => String, Kind::Text, schema_name;
    Vec<String> => Vec<String>, Kind::List, |text| Reading::of(entries(text).map(str::to_owned).collect());
    Vec<u16> => Vec<u16>, Kind::List,
        |text| expecting(entries(text).map(port_number).collect(), "ports from 1 to 65535, between commas");
    Vec<ReasoningEffort> => Vec<ReasoningEffort>, Kind::List, keyword_list;
    Vec<PreparationProfile> => Vec<PreparationProfile>, Kind::List, profiles;
    VariableNames => Vec<String>, Kind::List, variable_names;
}

fn boolean(text: &str) -> Reading<bool> {
    let is_one_of =
        |words: [&str; 5]| words.iter().any(|word| js::trim(text).eq_ignore_ascii_case(word));
    let is_on = is_one_of(["true", "1", "yes", "y", "on"]);
    expecting(
        (is_on || is_one_of(["false", "0", "no", "n", "off"])).then_some(is_on),
        Kind::Boolean,
    )
}

fn port_number(text: &str) -> Option<u16> {
    u16::try_from(js::whole_number(text)?).ok().filter(|&port| port > 0)
}

fn port(text: &str) -> Reading<u16> {
    if text.starts_with("tcp://") {
        return Reading::refused(invalid(Kind::Port).with_hint(
            "tcp://… comes from a Kubernetes service link: set this variable yourself, \
             or set `enableServiceLinks: false` on the pod",
        ));
    }
    expecting(port_number(text), Kind::Port)
}

fn ratio(text: &str) -> Reading<f64> {
    let (least, most) = (0.3, 0.9);
    match js::number(text).filter(|ratio| ratio.is_finite()) {
        Some(ratio) if !(least..=most).contains(&ratio) => Reading::of(ratio.clamp(least, most))
            .with(Diagnostic::new(
                &codes::CLAMPED_RATIO,
                [],
                format!("is outside {least} to {most}"),
            )),
        ratio => expecting(ratio, Kind::Ratio),
    }
}

fn package_spec(text: &str) -> Reading<String> {
    let is_number = |part: &str| {
        part.bytes().all(|b| b.is_ascii_digit()) && (part == "0" || part.starts_with(|c| c != '0'))
    };
    let is_exact = |version: &str| version.split('.').map(is_number).eq([true; 3]);
    let spec =
        text.strip_prefix("@opengeni/ogtool@").is_some_and(is_exact).then(|| text.to_owned());
    expecting(spec, "`@opengeni/ogtool@` and an exact version, such as 1.2.3")
}

fn schema_name(text: &str) -> Reading<String> {
    let name = (text.is_empty() || text::is_identifier(js::trim(text))).then(|| text.to_owned());
    expecting(name, "letters, digits and `_`, starting with no digit")
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(js::trim).filter(|entry| !entry.is_empty())
}

fn keyword_list<T: Keyword>(text: &str) -> Reading<Vec<T>> {
    match entries(text).map(T::from_word).collect() {
        Ok(words) => Reading::of(words),
        Err(_) => Reading::refused(invalid(format_args!("a list of: {}", T::WORDS.join(", ")))),
    }
}

fn profiles(text: &str) -> Reading<Vec<PreparationProfile>> {
    let text = text.to_ascii_lowercase();
    if entries(&text).any(|profile| profile == "none") && entries(&text).count() > 1 {
        return Reading::refused(invalid("`none` alone, or a list without it"));
    }
    keyword_list(&text)
}

fn variable_names(text: &str) -> Reading<Vec<String>> {
    let names = entries(text).map(|name| text::is_identifier(name).then(|| name.to_owned()));
    expecting(names.collect(), "names of letters, digits and `_`, between commas")
}

/// One word of an enum.
pub(crate) struct Word<T>(PhantomData<T>);

impl<T: Keyword + Serialize> Format for Word<T> {
    type Value = T;
    const KIND: Kind = Kind::Keyword(T::WORDS);

    fn read(text: &str) -> Reading<T> {
        expecting(T::from_word(text).ok(), Self::KIND)
    }

    fn show(value: &T) -> Option<Value<'_>> {
        as_json(value)
    }
}

/// A whole number of units, each of `MILLIS` milliseconds.
pub(crate) struct Period<const MILLIS: u32, const MINIMUM: u64>;
pub(crate) type Millis<const MINIMUM: u64 = 1> = Period<1, MINIMUM>;
pub(crate) type Seconds<const MINIMUM: u64 = 1> = Period<1_000, MINIMUM>;

impl<const MILLIS: u32, const MINIMUM: u64> Format for Period<MILLIS, MINIMUM> {
    type Value = Duration;
    const KIND: Kind = Kind::Integer { minimum: MINIMUM };

    fn read(text: &str) -> Reading<Duration> {
        let units = js::whole_number(text).filter(|&units| units >= MINIMUM);
        expecting(units.map(|units| Duration::from_millis(units) * MILLIS), Self::KIND)
    }

    fn show(value: &Duration) -> Option<Value<'_>> {
        as_json(&(value.as_millis() / u128::from(MILLIS)))
    }
}
