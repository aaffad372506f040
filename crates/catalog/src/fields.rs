//! The headers and query parameters that go with every request to a provider.

use icu_collator::options::CollatorOptions;
use icu_collator::{Collator, CollatorPreferences};
use opengeni_input::codes::INVALID_FIELD;
use opengeni_input::json::Entry;
use opengeni_input::{Map, Secret, Set};
use serde::Serialize;

const CREDENTIAL_WORDS: &[&str] = &[
    "apikey",
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "key",
    "password",
    "secret",
    "session",
    "signature",
    "token",
];

/// The values, and the names of those that are public. Either may be left out.
type Written = (Option<Map<String, Secret>>, Option<Vec<String>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    values: Option<Map<String, Secret>>,
    pub(crate) public_names: Option<Set<String>>,
    pub(crate) hashed: Vec<HashedField>,
}

/// A field as it stands in a digest. A secret's value is left out, so that it can be rotated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct HashedField {
    classification: &'static str,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

impl Fields {
    pub(crate) fn headers<T>(entry: &Entry<'_, T>, (values, mut public): Written) -> Self {
        let refuse = |predicate| entry.flag("/defaultHeaders", &INVALID_FIELD, predicate);
        let values = values.map(|written| {
            let mut values = Map::default();
            for (name, value) in written {
                if !is_header_name(&name) {
                    refuse("has a name that HTTP does not allow");
                } else if name.eq_ignore_ascii_case("authorization") {
                    refuse("must not set Authorization, which comes from the provider's key");
                } else if values.insert(name.to_ascii_lowercase(), value).is_some() {
                    refuse("has two names that differ only in letter case");
                }
            }
            values
        });
        public.iter_mut().flatten().for_each(|name| name.make_ascii_lowercase());
        Self::new(entry, ["/defaultHeaders", "/publicDefaultHeaderNames"], (values, public))
    }

    pub(crate) fn query<T>(entry: &Entry<'_, T>, written: Written) -> Self {
        if written.0.as_ref().is_some_and(|values| values.contains_key("")) {
            entry.flag("/defaultQuery", &INVALID_FIELD, "has an empty name");
        }
        Self::new(entry, ["/defaultQuery", "/publicDefaultQueryNames"], written)
    }

    fn new<T>(
        entry: &Entry<'_, T>,
        [values_at, names_at]: [&str; 2],
        (values, public): Written,
    ) -> Self {
        let refuse = |predicate| entry.flag(names_at, &INVALID_FIELD, predicate);
        let public_names = public.map(|written| {
            let mut names = Set::default();
            for name in written {
                if looks_like_a_credential(&name) {
                    refuse("must not make public a name that looks like a credential");
                } else if values.as_ref().is_none_or(|values| !values.contains_key(&name)) {
                    if entry.is_sound(values_at) {
                        refuse("has a name that the provider does not send");
                    }
                } else if !names.insert(name) {
                    refuse("must not repeat a name");
                }
            }
            names
        });

        let mut fields = Self { values, public_names, hashed: Vec::new() };
        let hash = |(name, value)| {
            let value = fields.public_value(name, value).map(str::to_owned);
            let classification = if value.is_some() { "public" } else { "secret" };
            HashedField { classification, name: name.to_owned(), value }
        };
        fields.hashed = fields.iter().map(hash).collect();
        if !sort_as_locale_compare(&mut fields.hashed) {
            entry.flag(
                values_at,
                &INVALID_FIELD,
                "has names whose order in JavaScript is uncertain",
            );
        }
        fields
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Secret)> {
        self.values.iter().flatten().map(|(name, value)| (name.as_str(), value))
    }

    /// The values as they may be shown.
    pub(crate) fn redacted(&self) -> Option<Map<&str, &str>> {
        let show = |(name, value)| (name, self.public_value(name, value).unwrap_or(Secret::MASK));
        self.values.is_some().then(|| self.iter().map(show).collect())
    }

    fn public_value<'a>(&self, name: &str, value: &'a Secret) -> Option<&'a str> {
        self.public_names.as_ref()?.contains(name).then(|| value.expose().as_str())
    }
}

/// Returns whether the order is certain. Of names that tie, JavaScript keeps an order of its own.
fn sort_as_locale_compare(fields: &mut [HashedField]) -> bool {
    if fields.len() < 2 {
        return true;
    }
    // Bun orders Han characters by radical and stroke, and this collator by code point.
    let han = |field: &HashedField| field.name.matches(is_han).collect::<String>();
    if fields.iter().map(han).filter(|han| !han.is_empty()).collect::<Set<_>>().len() > 1 {
        return false;
    }
    Collator::try_new(CollatorPreferences::default(), CollatorOptions::default()).is_ok_and(
        |collator| {
            fields.sort_by(|left, right| collator.compare(&left.name, &right.name));
            fields.is_sorted_by(|left, right| collator.compare(&left.name, &right.name).is_lt())
        },
    )
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_header_name(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&b))
}

fn looks_like_a_credential(name: &str) -> bool {
    name.to_lowercase().split(['-', '_', '.']).any(|word| CREDENTIAL_WORDS.contains(&word))
}
