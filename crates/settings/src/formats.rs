//! How the text of a variable becomes a value, and how that value is shown.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_contracts::{Entitlements, FirstPartyTool, ReasoningEffort, Release, SandboxBackend};
use opengeni_input::text::is_identifier;
use opengeni_input::{Diagnostic, Keyword, Map, Reading, Secret, UrlText, js, json};
use serde::Serialize;

use crate::{
    Bounds, EncryptionKey, JsonText, Kind, McpServer, OAuthClient, PreparationProfile,
    SocialNetwork, SocialOAuthClient, Swallowed, TlsMaterial, UsageLimits, Value, Variable,
    VoiceProviderId, codes, documents, mcp, tools, voice,
};

pub(crate) trait Format {
    type Value;
    /// What a setting of this format is, unless its declaration says otherwise.
    const TEMPLATE: Variable;

    /// `text` is within its bounds. It is empty only as the default of a setting that has none.
    fn read(text: &str) -> Reading<Self::Value>;
    fn show(value: &Self::Value) -> Option<Value<'_>>;
}

impl<F: Format> Format for Option<F> {
    type Value = Option<F::Value>;
    const TEMPLATE: Variable = F::TEMPLATE;

    fn read(text: &str) -> Reading<Self::Value> {
        if text.is_empty() { Reading::of(None) } else { F::read(text).map(Some) }
    }

    fn show(value: &Self::Value) -> Option<Value<'_>> {
        F::show(value.as_ref()?)
    }
}

/// One word of an enum that is the same in every release.
pub(crate) struct Word<T>(PhantomData<T>);

impl<T: Keyword + Serialize> Format for Word<T> {
    type Value = T;
    const TEMPLATE: Variable = of_words(Kind::Keyword(T::WORDS), |_| T::WORDS.to_vec());

    fn read(text: &str) -> Reading<T> {
        converted(T::from_word(text).ok())
    }

    fn show(value: &T) -> Option<Value<'_>> {
        as_json(value)
    }
}

/// Text without the whitespace around it.
pub(crate) struct Trimmed;
/// A URL that must parse. A plain [`UrlText`] need not.
pub(crate) struct Url;
pub(crate) struct ModelId;
pub(crate) struct ModelIds;
pub(crate) struct VariableNames;
pub(crate) struct PrivateKey;
/// A fraction that is moved into 0.3 to 0.9.
pub(crate) struct Ratio;
pub(crate) struct Millis;
pub(crate) struct Seconds;

const TEXT: Variable = Variable::of(Kind::Text);
const SECRET: Variable = Variable { is_secret: true, ..TEXT };
const LIST: Variable = Variable::of(Kind::List);
const JSON: Variable = Variable::of(Kind::Json);
const PORT: Variable = number(Kind::Port, Bounds::range(1, 65_535));
const WHOLE: Variable = number(Kind::Integer, Bounds::at_least(0));
const POSITIVE: Variable = number(Kind::Integer, Bounds::at_least(1));

/// Each row is a format, its value unless that is the same type, and the three items of [`Format`].
macro_rules! formats {
    (@value $format:ty) => { $format };
    (@value $format:ty, $value:ty) => { $value };
    ($($format:ty $(as $value:ty)?: $template:expr, $read:expr, $show:expr;)+) => {$(
        impl Format for $format {
            type Value = formats!(@value $format $(, $value)?);
            const TEMPLATE: Variable = $template;

            fn read(text: &str) -> Reading<Self::Value> {
                $read(text)
            }

            fn show(value: &Self::Value) -> Option<Value<'_>> {
                let show: fn(&Self::Value) -> Option<Value<'_>> = $show;
                show(value)
            }
        }
    )+};
}

formats! {
    String: TEXT, verbatim, |text| Some(Value::Text(text.into()));
    Trimmed as String: trimmed(&TEXT), verbatim, String::show;
    ModelId as String: TEXT, model_ids::<String>, String::show;
    UrlText: TEXT, verbatim, |url| Some(Value::Url(url));
    Url as UrlText: trimmed(&Variable::of(Kind::Url)), url, UrlText::show;

    Secret: SECRET, verbatim, as_secret;
    EncryptionKey: SECRET, EncryptionKey::decode, |key| as_secret(&key.text);
    TlsMaterial: TEXT, TlsMaterial::decode, |file| as_secret(&file.text);
    PrivateKey as TlsMaterial: SECRET, TlsMaterial::decode, TlsMaterial::show;

    bool: Variable::of(Kind::Boolean), |text| converted(switch(text)), as_json;
    u16: PORT, |text| converted(port(text)), as_json;
    u64: WHOLE, whole, as_json;
    NonZeroU64: POSITIVE, |text| whole(text).and_then(NonZeroU64::new), as_json;
    Millis as Duration: POSITIVE, |text| whole(text).map(Duration::from_millis), as_millis;
    Seconds as Duration: POSITIVE, |text| whole(text).map(Duration::from_secs), as_seconds;
    f64: Variable::of(Kind::Ratio), |text| converted(js::number(text)), as_json;
    Ratio as f64: f64::TEMPLATE, ratio, as_json;

    ReasoningEffort: grown::<Self>(), Word::read, as_json;
    SandboxBackend: grown::<Self>(), Word::read, as_json;

    Vec<String>: LIST, |text| Reading::of(entries(text).map(str::to_owned).collect()), as_json;
    ModelIds as Vec<String>: LIST, model_ids::<Vec<String>>, as_json;
    VariableNames as Vec<String>: LIST, variable_names, as_json;
    Vec<u16>: LIST, ports, as_json;
    Vec<ReasoningEffort>: of_words(Kind::List, words_in::<ReasoningEffort>), efforts, as_json;
    Vec<PreparationProfile>: LIST, profiles, as_json;
    Vec<FirstPartyTool>: trimmed(&LIST), tools::read, as_json;
    Vec<VoiceProviderId>: LIST, voice::read_order, as_json;

    JsonText: JSON, |text: &str| Reading::of(JsonText(text.into())), |json| as_secret(&json.0);
    Vec<McpServer>: JSON, |text| json::read(text, mcp::read_servers), as_json;
    Entitlements: JSON, documents::entitlements, as_json;
    UsageLimits: JSON, documents::usage_limits, as_json;
    Map<UrlText, OAuthClient>: JSON, documents::oauth_clients, as_json;
    Map<SocialNetwork, SocialOAuthClient>: JSON, documents::social_clients, as_json;
}

const fn trimmed(template: &Variable) -> Variable {
    Variable { is_trimmed: true, ..*template }
}

const fn number(kind: Kind, bounds: Bounds) -> Variable {
    Variable { first_bounds: bounds, ..Variable::of(kind) }
}

const fn of_words(kind: Kind, words: fn(Release) -> Vec<&'static str>) -> Variable {
    Variable { words, ..Variable::of(kind) }
}

/// One word of an enum that has grown between releases.
const fn grown<W: opengeni_contracts::Word>() -> Variable {
    of_words(Kind::Keyword(W::WORDS), words_in::<W>)
}

fn words_in<W: opengeni_contracts::Word>(release: Release) -> Vec<&'static str> {
    let words = W::ALL.iter().zip(W::WORDS);
    words.filter(|(word, _)| release.has(**word)).map(|(_, text)| *text).collect()
}

pub(crate) fn invalid(expected: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(&codes::INVALID_VALUE, [], format!("must be {expected}"))
}

/// For a conversion that the setting's kind and bounds have already vouched for.
fn converted<T>(value: Option<T>) -> Reading<T> {
    Reading::of(()).and_then(|()| value)
}

fn verbatim<'a, T: From<&'a str>>(text: &'a str) -> Reading<T> {
    Reading::of(text.into())
}

/// Model ids reach clients and stored turns, so one that may hold a secret is refused.
fn model_ids<F: Format>(text: &str) -> Reading<F::Value> {
    match Swallowed::find(text) {
        Some(swallowed) => Reading::refused(swallowed.finding(&codes::INVALID_VALUE)),
        None => F::read(text),
    }
}

fn url(text: &str) -> Reading<UrlText> {
    if js::url(text).is_some() {
        return verbatim(text);
    }
    let hint = "write the whole address, as in https://example.com";
    Reading::refused(invalid(Kind::Url.description()).with_hint(hint))
}

pub(crate) fn switch(text: &str) -> Option<bool> {
    let is_one_of =
        |words: [&str; 5]| words.iter().any(|word| js::trim(text).eq_ignore_ascii_case(word));
    let is_on = is_one_of(["true", "1", "yes", "y", "on"]);
    (is_on || is_one_of(["false", "0", "no", "n", "off"])).then_some(is_on)
}

fn whole(text: &str) -> Reading<u64> {
    converted(js::whole_number(text))
}

fn port(text: &str) -> Option<u16> {
    u16::try_from(js::whole_number(text)?).ok().filter(|&port| port > 0)
}

fn ratio(text: &str) -> Reading<f64> {
    let (least, most) = (0.3, 0.9);
    match js::number(text) {
        Some(ratio) if !(least..=most).contains(&ratio) => {
            let predicate = format!("is outside {least} to {most}");
            let warning = Diagnostic::new(&codes::CLAMPED_RATIO, [], predicate);
            Reading::of(ratio.clamp(least, most)).with(warning)
        }
        ratio => converted(ratio),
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

fn ports(text: &str) -> Reading<Vec<u16>> {
    list_of(text, port, "ports from 1 to 65535, between commas", "write them as in 3000,8080")
}

fn efforts(text: &str) -> Reading<Vec<ReasoningEffort>> {
    converted(entries(text).map(|word| word.parse().ok()).collect())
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

fn as_json<T: Serialize>(value: &T) -> Option<Value<'static>> {
    serde_json::to_value(value).ok().map(Value::Json)
}

fn as_millis(duration: &Duration) -> Option<Value<'static>> {
    as_json(&duration.as_millis())
}

fn as_seconds(duration: &Duration) -> Option<Value<'static>> {
    as_json(&duration.as_secs())
}

#[expect(clippy::unnecessary_wraps, reason = "it is what `Format::show` returns")]
fn as_secret(secret: &Secret) -> Option<Value<'_>> {
    Some(if secret.expose().is_empty() { Value::Text("".into()) } else { Value::Secret(secret) })
}
