//! Tokens that a provider reports and OpenGeni does not price.

use opengeni_config::input::text::is_identifier;
use opengeni_config::pricing::Tokens;

use crate::object::{Field, Object};
use crate::record::{CACHED, INPUT, OUTPUT, TOTAL};

const LONGEST_NAME: usize = 64;
const INPUT_DETAILS: [&str; 4] =
    ["inputTokensDetails", "input_tokens_details", "promptTokensDetails", "prompt_tokens_details"];

/// A call's tokens beyond those that are priced, by the name that reported them.
#[derive(Debug, Default)]
pub(crate) struct Unpriced(pub(crate) Box<[(String, u64)]>);

impl Unpriced {
    /// Looks in the row's `usage`, or else among its own fields.
    pub(crate) fn find(row: &Object<'_>, priced: Tokens) -> Self {
        let nested = row.get(&["usage"]).and_then(|usage| Object::parse(usage.json).ok());
        let usage = nested.as_ref().unwrap_or(row);
        // The Agents SDK has a list of details, with one for each request.
        let details: Vec<Object<'_>> = match usage.get(&INPUT_DETAILS) {
            Some(list) if list.json.starts_with('[') => {
                serde_json::from_str(list.json).unwrap_or_default()
            }
            Some(one) => Object::parse(one.json).into_iter().collect(),
            None => Vec::new(),
        };
        let mut unpriced = Vec::new();
        for field in details.iter().chain([usage]).flat_map(|object| &object.0) {
            if let Some(tokens) = beyond(field, priced) {
                unpriced.push((field.name.to_string(), tokens));
            }
        }
        Self(unpriced.into())
    }

    /// Copies report the same tokens under different names, so only the fuller one counts.
    pub(crate) fn merge(&mut self, other: Self) {
        let sum = |it: &Self| it.0.iter().map(|(_, tokens)| u128::from(*tokens)).sum::<u128>();
        if (sum(&other), &other.0) > (sum(self), &self.0) {
            *self = other;
        }
    }
}

/// How many of a field's tokens are not among those `priced`, if it counts any.
fn beyond(field: &Field<'_>, priced: Tokens) -> Option<u64> {
    let tokens: u64 = field.json.parse().ok()?;
    let name = field.name.as_ref();
    let covered = if TOTAL.contains(&name) {
        priced.input + priced.output
    } else if CACHED.contains(&name) {
        priced.cached
    } else if INPUT.contains(&name) || OUTPUT.contains(&name) || !counts_cached_tokens(name) {
        return None;
    } else if has_word(name, "writ") || has_word(name, "creat") {
        0
    } else {
        // Some providers give their cache hits twice, once under a name that the worker knows.
        priced.cached
    };
    tokens.checked_sub(covered).filter(|&rest| rest > 0)
}

/// Providers keep inventing these names, so they are told by their words. Misses are plain input.
fn counts_cached_tokens(name: &str) -> bool {
    has_word(name, "cache")
        && has_word(name, "token")
        && !["miss", "uncache", "nocache", "no_cache"].iter().any(|word| has_word(name, word))
        && name.len() <= LONGEST_NAME
        && is_identifier(name)
}

fn has_word(name: &str, word: &str) -> bool {
    name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}
