//! A service's own variables, in its own struct.
//!
//! The errors of envy, serde and validator quote values, so only their fixed parts are passed on.

use opengeni_input::{Diagnostic, Env, Report};
use opengeni_settings::codes::{INVALID_VALUE, MISSING_VARIABLE};
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use validator::{Validate, ValidationError};

/// The variables that `env` has for the fields of `T`.
pub(crate) fn variables<'a, T: DeserializeOwned>(env: &'a Env, prefix: &str) -> Vec<&'a str> {
    let mut fields = None;
    // This fails by design, once it has the names.
    T::deserialize(FieldNames(&mut fields)).ok();
    let is_field =
        |rest: &str| fields.is_none_or(|all| all.iter().any(|it| it.to_uppercase() == rest));
    env.names().filter(|name| name.strip_prefix(prefix).is_some_and(is_field)).collect()
}

/// Fills `T` from `variables`, or reports why that cannot be done.
pub(crate) fn read<T: DeserializeOwned + Validate>(
    env: &Env,
    prefix: &str,
    variables: &[&str],
    report: &mut Report,
) -> Option<T> {
    let text = |name| env.read(name).map_err(|error| report.push(error)).ok()?.map(|it| (name, it));
    let mut set: Vec<_> = variables.iter().copied().filter_map(text).collect();
    // envy stops at the first fault, so each round leaves out the variable that ended the last.
    loop {
        let mut taken = 0;
        let mut pairs = set.iter().map(|&(name, text)| (name.to_owned(), text.to_owned()));
        let counted = std::iter::from_fn(|| {
            taken += 1;
            pairs.next()
        });
        match envy::prefixed(prefix).from_iter(counted) {
            Ok(value) => {
                check(&value, prefix, report);
                return Some(value);
            }
            Err(envy::Error::MissingValue(field)) => {
                let name = prefix.to_owned() + &field.to_uppercase();
                let error = Diagnostic::unmet(&MISSING_VARIABLE, [&*name], "must be set");
                if !report.errors().any(|it| it.variables().first() == Some(&name)) {
                    report.push(error.with_hint(format!("set {name}, which this service needs")));
                }
                return None;
            }
            Err(envy::Error::Custom(cause)) if (1..=set.len()).contains(&taken) => {
                report.push(invalid(set.remove(taken - 1).0, expected(&cause)));
            }
            Err(envy::Error::Custom(_)) => {
                report.push(mismatch(prefix));
                return None;
            }
        }
    }
}

fn invalid(variable: &str, expected: &str) -> Diagnostic {
    Diagnostic::new(&INVALID_VALUE, [variable], format!("must be {expected}"))
        .with_hint(format!("set {variable} to {expected}"))
}

fn mismatch(prefix: &str) -> Diagnostic {
    Diagnostic::new(
        &INVALID_VALUE,
        [],
        format!("the {prefix} variables break a rule of this service"),
    )
    .with_hint("see this service's documentation for the values that go together")
}

/// What an error of envy's says was wanted, where that part is known to hold no value.
fn expected(cause: &str) -> &str {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| cause.starts_with(start));
    match cause.rsplit_once(", expected ") {
        _ if starts_with_any(&["invalid digit", "cannot parse integer"]) => "a whole number",
        _ if starts_with_any(&["number too"]) => "a whole number nearer to 0",
        _ if starts_with_any(&["invalid float"]) => "a number",
        _ if starts_with_any(&["provided string was not `true`"]) => "true or false",
        Some((_, expected))
            if starts_with_any(&["unknown variant", "invalid type", "invalid value"]) =>
        {
            expected
        }
        _ => "a value that this service can read",
    }
}

fn check(value: &impl Validate, prefix: &str, report: &mut Report) {
    let Err(errors) = value.validate() else { return };
    let broken = errors.field_errors();
    let mut fields: Vec<_> = errors.errors().keys().collect();
    fields.sort_unstable();
    for field in fields {
        // validator files a rule of the whole struct under this name.
        if field == "__all__" {
            report.push(mismatch(prefix));
            continue;
        }
        let name = prefix.to_owned() + &field.to_uppercase();
        let rule = broken.get(field).and_then(|errors| errors.first());
        report.push(invalid(&name, &rule.map_or_else(|| "valid".to_owned(), constraint)));
    }
}

fn constraint(error: &ValidationError) -> String {
    let limits = [
        ("equal", "exactly"),
        ("min", "at least"),
        ("exclusive_min", "above"),
        ("max", "at most"),
        ("exclusive_max", "below"),
    ];
    let limit = |(key, words)| Some(format!("{words} {}", error.params.get(key)?));
    let limits = limits.into_iter().filter_map(limit).collect::<Vec<_>>().join(" and ");
    match &*error.code {
        "range" => limits,
        "length" => format!("{limits} in length"),
        "url" => "a URL".to_owned(),
        "email" => "an email address".to_owned(),
        rule => format!("a value that passes the service's `{rule}` rule"),
    }
}

/// Learns the names of a struct's fields, which serde gives to its deserializer.
struct FieldNames<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = de::value::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = Some(fields);
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("there are no values here"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
