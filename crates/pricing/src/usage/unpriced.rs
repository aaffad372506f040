//! Tokens that a provider reports and OpenGeni does not price.

use std::borrow::Cow;

use opengeni_input::text::is_identifier;

use super::Tokens;
use super::field::Field;
use super::written::{Count, TOTAL, Written, rounded_down};

/// These come with every reply of some providers, and reading them should not allocate.
const COMMON_KEYS: [&str; 5] = [
    "cacheWriteTokens",
    "cache_write_tokens",
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
    "prompt_cache_hit_tokens",
];
const LONGEST_KEY: usize = 64;

/// The tokens under a [`CacheKey`].
#[derive(Clone)]
pub(super) struct CacheCount {
    key: Cow<'static, str>,
    tokens: u64,
}

/// A key that counts cache reads or writes, and that the worker does not price.
pub(super) struct CacheKey(Cow<'static, str>);

impl CacheKey {
    /// Providers keep inventing these, so they are told by their words. Misses are plain input.
    pub(super) fn of(key: &str) -> Option<Self> {
        if !["okens", "TokenCount", "token_count"].iter().any(|end| key.ends_with(end)) {
            return None;
        }
        if let Some(common) = COMMON_KEYS.into_iter().find(|common| *common == key) {
            return Some(Self(common.into()));
        }
        let is_cache = has_word(key, "cache")
            && !["miss", "uncache", "nocache", "no_cache"].iter().any(|word| has_word(key, word));
        (is_cache && key.len() <= LONGEST_KEY && is_identifier(key))
            .then(|| Self(key.to_owned().into()))
    }

    pub(super) fn with(self, count: &Count) -> Option<CacheCount> {
        let tokens = rounded_down(count).filter(|&tokens| tokens > 0)?;
        Some(CacheCount { key: self.0, tokens })
    }
}

fn has_word(key: &str, word: &str) -> bool {
    key.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}

/// Hands to `take` what `written` reports beyond the tokens that are `priced`.
pub(super) fn find(written: &Written, priced: Tokens, take: &mut impl FnMut(&str, u64)) {
    let mut beyond = |key: &str, tokens: u64, covered: u64| {
        if tokens > covered {
            take(key, tokens - covered);
        }
    };
    // The Agents SDK repeats in its own details what each request says.
    let requests = written.requests.iter().filter_map(Field::value).flatten();
    let requests =
        requests.filter_map(Field::value).filter(|_| cache_counts(written).next().is_none());
    for CacheCount { key, tokens } in requests.chain([written]).flat_map(cache_counts) {
        // Some providers give their cache hits twice, once under a key that the worker knows.
        let is_write = has_word(key, "writ") || has_word(key, "creat");
        beyond(key, *tokens, if is_write { 0 } else { priced.cached });
    }
    let in_details = written.details.iter().filter_map(Field::value).map(|it| it.largest).max();
    beyond("cached_tokens", in_details.unwrap_or(0), priced.cached);

    let totals =
        TOTAL.iter().zip(&written.total).filter_map(|(key, it)| Some((rounded_down(it)?, key)));
    if let Some((total, key)) = totals.max() {
        beyond(key, total, priced.input + priced.output);
    }
}

fn cache_counts(written: &Written) -> impl Iterator<Item = &CacheCount> {
    let in_details = written.details.iter().filter_map(Field::value);
    written.cache_counts.iter().chain(in_details.flat_map(|it| &it.cache_counts))
}
