//! A usage object as it was written, in any spelling. This is the one place that reads one;
//! `package` and `worker` say what it means to each.

use opengeni_input::js;
use serde::de::{IgnoredAny, MapAccess, SeqAccess};

use super::field::{Field, Shape};
use super::unpriced::{CacheCount, CacheKey};

/// The worker takes a larger count for a provider's mistake.
pub(super) const MAX_COUNT: u64 = 1_000_000_000;

/// The spellings of one key, in the order in which the worker tries them. The Agents SDK's own
/// comes first, then that of the Responses API.
pub(super) const INPUT: [&str; 4] =
    ["inputTokens", "input_tokens", "promptTokens", "prompt_tokens"];
pub(super) const OUTPUT: [&str; 4] =
    ["outputTokens", "output_tokens", "completionTokens", "completion_tokens"];
pub(super) const TOTAL: [&str; 2] = ["totalTokens", "total_tokens"];
pub(super) const DETAILS: [&str; 4] =
    ["inputTokensDetails", "input_tokens_details", "promptTokensDetails", "prompt_tokens_details"];
pub(super) const REQUESTS: [&str; 2] = ["requestUsageEntries", "request_usage_entries"];
const CACHED: [&str; 3] = ["cached_tokens", "cachedInputTokens", "cached_input_tokens"];

pub(super) type Count = Field<f64>;

/// Each array has a place for every spelling of its key.
#[derive(Default)]
pub(super) struct Written {
    pub(super) input: [Count; INPUT.len()],
    pub(super) output: [Count; OUTPUT.len()],
    pub(super) total: [Count; TOTAL.len()],
    pub(super) details: [Field<Details>; DETAILS.len()],
    pub(super) requests: [Field<Vec<Field<Self>>>; REQUESTS.len()],
    /// The key that a count was meant for, if its own has the wrong letter case.
    pub(super) miscased_input: Option<&'static str>,
    pub(super) miscased_output: Option<&'static str>,
    pub(super) cache_counts: Vec<CacheCount>,
    pub(super) has_other_keys: bool,
    pub(super) has_keys: bool,
}

pub(super) enum Key {
    Input(usize),
    Output(usize),
    Total(usize),
    Details(usize),
    Requests(usize),
    MiscasedInput(&'static str),
    MiscasedOutput(&'static str),
    Cache(CacheKey),
}

impl Shape for Key {
    fn from_text(key: &str) -> Option<Self> {
        // Most keys of a log's row are none of these, and show it by their last letter.
        if !key.ends_with(['s', 'S', 't']) {
            return None;
        }
        let place = |names: &[&str]| names.iter().position(|name| *name == key);
        let like = |names: [&'static str; 4]| {
            names.into_iter().find(|name| name.eq_ignore_ascii_case(key))
        };
        (place(&INPUT).map(Self::Input))
            .or_else(|| place(&OUTPUT).map(Self::Output))
            .or_else(|| place(&TOTAL).map(Self::Total))
            .or_else(|| place(&DETAILS).map(Self::Details))
            .or_else(|| place(&REQUESTS).map(Self::Requests))
            .or_else(|| like(INPUT).map(Self::MiscasedInput))
            .or_else(|| like(OUTPUT).map(Self::MiscasedOutput))
            .or_else(|| CacheKey::of(key).map(Self::Cache))
    }
}

impl Written {
    /// Reads the next value of `object`, which stands under `key`.
    pub(super) fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: Key,
        object: &mut A,
    ) -> Result<(), A::Error> {
        self.has_keys = true;
        self.has_other_keys |=
            matches!(key, Key::MiscasedInput(_) | Key::MiscasedOutput(_) | Key::Cache(_));
        let mut is_filled = || object.next_value::<Option<IgnoredAny>>().map(|it| it.is_some());
        match key {
            Key::MiscasedInput(meant) => {
                self.miscased_input = is_filled()?.then_some(meant).or(self.miscased_input)
            }
            Key::MiscasedOutput(meant) => {
                self.miscased_output = is_filled()?.then_some(meant).or(self.miscased_output)
            }
            Key::Input(at) => self.input[at] = object.next_value()?,
            Key::Output(at) => self.output[at] = object.next_value()?,
            Key::Total(at) => self.total[at] = object.next_value()?,
            Key::Details(at) => self.details[at] = object.next_value()?,
            Key::Requests(at) => self.requests[at] = object.next_value()?,
            Key::Cache(key) => self.cache_counts.extend(key.with(&object.next_value()?)),
        }
        Ok(())
    }

    /// Text or a list in place of usage says something, though not in counts. It is refused, not free.
    fn without_counts(has_keys: bool) -> Option<Self> {
        has_keys.then(|| Self { has_keys, has_other_keys: true, ..Self::default() })
    }
}

impl Shape for Written {
    fn from_text(text: &str) -> Option<Self> {
        Self::without_counts(!text.is_empty())
    }

    fn from_list<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Option<Self>, A::Error> {
        let mut has_items = false;
        while list.next_element::<IgnoredAny>()?.is_some() {
            has_items = true;
        }
        Ok(Self::without_counts(has_items))
    }

    fn from_object<'de, A: MapAccess<'de>>(mut object: A) -> Result<Option<Self>, A::Error> {
        let mut usage = Self::default();
        while let Some(key) = object.next_key::<Field<Key>>()? {
            if let Field::Value(key) = key {
                usage.read(key, &mut object)?;
            } else {
                (usage.has_keys, usage.has_other_keys) = (true, true);
                object.next_value::<IgnoredAny>()?;
            }
        }
        Ok(Some(usage))
    }
}

/// The cached tokens in a record of details about the input, or in a list of such records.
pub(super) struct Details {
    /// Every spelling in every record, added up.
    pub(super) sum: u64,
    /// The largest of them.
    pub(super) largest: u64,
    /// Whether each record is an object, and each count a number or `null`.
    pub(super) is_well_typed: bool,
    /// The first spelling of each record, added up, if the worker trusts every one.
    pub(super) trusted: Option<u64>,
    pub(super) cache_counts: Vec<CacheCount>,
    is_list: bool,
}

enum DetailKey {
    /// With its place in [`CACHED`].
    Cached(usize),
    Other(CacheKey),
}

impl Shape for DetailKey {
    fn from_text(key: &str) -> Option<Self> {
        let place = CACHED.iter().position(|name| *name == key);
        place.map(Self::Cached).or_else(|| CacheKey::of(key).map(Self::Other))
    }
}

impl Shape for Details {
    fn from_object<'de, A: MapAccess<'de>>(mut record: A) -> Result<Option<Self>, A::Error> {
        let mut counts = [Count::Absent; CACHED.len()];
        let mut cache_counts = Vec::new();
        while let Some(key) = record.next_key::<Field<DetailKey>>()? {
            match key {
                Field::Value(DetailKey::Cached(at)) => counts[at] = record.next_value()?,
                Field::Value(DetailKey::Other(key)) => {
                    cache_counts.extend(key.with(&record.next_value()?))
                }
                _ => _ = record.next_value::<IgnoredAny>()?,
            }
        }
        let rounded = counts.iter().filter_map(rounded_down);
        Ok(Some(Self {
            sum: rounded.clone().fold(0, u64::saturating_add),
            largest: rounded.max().unwrap_or_default(),
            is_well_typed: !counts.contains(&Count::WrongType),
            trusted: first_present(&counts).and_then(trusted),
            cache_counts,
            is_list: false,
        }))
    }

    fn from_list<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Option<Self>, A::Error> {
        let mut all = Self {
            sum: 0,
            largest: 0,
            is_well_typed: true,
            trusted: Some(0),
            cache_counts: Vec::new(),
            is_list: true,
        };
        while let Some(item) = list.next_element::<Field<Self>>()? {
            let Some(record) = item.value().filter(|record| !record.is_list) else {
                (all.is_well_typed, all.trusted) = (false, None);
                continue;
            };
            all.sum = all.sum.saturating_add(record.sum);
            all.largest = all.largest.max(record.largest);
            all.is_well_typed &= record.is_well_typed;
            all.trusted = trusted_sum([all.trusted, record.trusted]);
            all.cache_counts.extend_from_slice(&record.cache_counts);
        }
        Ok(Some(all))
    }
}

pub(super) fn first_present<T>(spellings: &[Field<T>]) -> Option<&Field<T>> {
    spellings.iter().find(|field| field.is_present())
}

/// A count as the package takes it.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it should round down and saturate"
)]
pub(super) fn rounded_down(count: &Count) -> Option<u64> {
    count.value().map(|&number| number as u64)
}

/// A count as the worker takes it: whole, and of a size that it believes.
pub(super) fn trusted(count: &Count) -> Option<u64> {
    js::to_whole(*count.value()?).filter(|&count| count <= MAX_COUNT)
}

/// The sum of trusted counts, if there is each of them and the worker believes the sum too.
pub(super) fn trusted_sum(counts: impl IntoIterator<Item = Option<u64>>) -> Option<u64> {
    counts.into_iter().try_fold(0, |sum, count| Some(sum + count?).filter(|&sum| sum <= MAX_COUNT))
}
