//! The headers and query parameters that go with every request to a provider.

use icu_collator::options::CollatorOptions;
use icu_collator::{Collator, CollatorPreferences};
use opengeni_input::codes::INVALID_FIELD;
use opengeni_input::json::{Node, Object, Read};
use opengeni_input::text::names_a_credential;
use opengeni_input::{Map, Secret, Set};

#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    values: Option<Map<String, Secret>>,
    pub(crate) public_names: Option<Set<String>>,
    /// The positions in `values`, as JavaScript sorts their names.
    order: Vec<usize>,
}

/// What a digest holds of a field. A secret's value is left out, so that it can be rotated.
#[derive(PartialEq, Eq)]
pub(crate) struct PublicField<'a> {
    pub(crate) name: &'a str,
    pub(crate) value: Option<&'a str>,
}

impl Fields {
    pub(crate) fn headers(provider: &Object<'_>) -> Read<Self> {
        let values = |node: Node<'_>| {
            let mut values = Map::default();
            for (name, value) in node.headers()? {
                node.ensure(is_header_name(name), "has a name that HTTP does not allow")?;
                let name = name.to_ascii_lowercase();
                node.ensure(
                    name != "authorization",
                    "must not set Authorization, which comes from the provider's key",
                )?;
                node.ensure(
                    values.insert(name, value).is_none(),
                    "has two names that differ only in letter case",
                )?;
            }
            Ok(values)
        };
        Self::read(
            provider,
            ("defaultHeaders", values),
            ("publicDefaultHeaderNames", str::to_ascii_lowercase),
        )
    }

    pub(crate) fn query(provider: &Object<'_>) -> Read<Self> {
        let values = |node: Node<'_>| {
            let values = node.secrets()?;
            node.ensure(!values.contains_key(""), "has an empty name")?;
            Ok(values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
        };
        Self::read(provider, ("defaultQuery", values), ("publicDefaultQueryNames", str::to_owned))
    }

    fn read(
        provider: &Object<'_>,
        (values_key, read_values): (&str, impl Fn(Node<'_>) -> Read<Map<String, Secret>>),
        (names_key, normalise): (&str, fn(&str) -> String),
    ) -> Read<Self> {
        let values = provider.optional(values_key, |node| Ok((node, read_values(node)?)));
        // Faulty values may have any name.
        let is_sent = |name: &str| {
            values.iter().all(|values| values.iter().any(|(_, it)| it.contains_key(name)))
        };
        let public_names = provider.optional(names_key, |list| {
            let mut names = Set::default();
            for name in list.list(Node::text)?.into_iter().map(normalise) {
                list.ensure(
                    !names_a_credential(&name),
                    "must not make public a name that looks like a credential",
                )?;
                list.ensure(is_sent(&name), "has a name that the provider does not send")?;
                list.ensure(names.insert(name), "must not repeat a name")?;
            }
            Ok(names)
        })?;
        let Some((node, values)) = values? else {
            return Ok(Self { public_names, ..Self::default() });
        };

        let names: Vec<_> = values.keys().map(String::as_str).collect();
        let order = order_as_locale_compare(&names).ok_or_else(|| {
            node.refuse(&INVALID_FIELD, "has names whose order in JavaScript is uncertain")
        })?;
        Ok(Self { values: Some(values), public_names, order })
    }

    /// The fields as a digest has them, in its order.
    pub(crate) fn sorted(&self) -> impl Iterator<Item = PublicField<'_>> {
        self.order.iter().filter_map(|&position| {
            let (name, value) = self.values.as_ref()?.get_index(position)?;
            Some(PublicField { name, value: self.public_value(name, value) })
        })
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

/// `None` if the order is uncertain. Of names that tie, JavaScript keeps an order of its own.
fn order_as_locale_compare(names: &[&str]) -> Option<Vec<usize>> {
    let mut order: Vec<_> = (0..names.len()).collect();
    if names.len() < 2 {
        return Some(order);
    }
    // Bun orders Han characters by radical and stroke, and this collator by code point.
    let han = |name: &&str| name.matches(is_han).collect::<String>();
    if names.iter().map(han).filter(|han| !han.is_empty()).collect::<Set<_>>().len() > 1 {
        return None;
    }
    let collator =
        Collator::try_new(CollatorPreferences::default(), CollatorOptions::default()).ok()?;
    let compare = |left: &usize, right: &usize| collator.compare(names[*left], names[*right]);
    order.sort_by(compare);
    order.is_sorted_by(|left, right| compare(left, right).is_lt()).then_some(order)
}

fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

pub(crate) fn is_header_name(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&b))
}
