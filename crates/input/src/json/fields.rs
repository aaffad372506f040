//! The keys of an object, held against the fields of the struct that reads it.

use std::borrow::Cow;

use serde::de::value::{StrDeserializer, UsizeDeserializer};
use serde::de::{DeserializeSeed, MapAccess};

use super::node::Place;
use super::strict::{Slot, Stop, Strict};
use super::tree::Json;
use crate::{codes, text};

pub(super) type Object<'a> = [(Cow<'a, str>, Json<'a>)];

/// Offers a struct every field that it declares, present or not.
pub(super) struct Fields<'a> {
    object: &'a Strict<'a>,
    /// `None` for a filler.
    entries: Option<&'a Object<'a>>,
    names: &'static [&'static str],
    next: usize,
    misspelt: Vec<&'static str>,
    /// The positions of keys that are like no field.
    unknown: Vec<usize>,
}

impl<'a> Fields<'a> {
    pub(super) fn new(
        object: &'a Strict<'a>,
        entries: Option<&'a Object<'a>>,
        names: &'static [&'static str],
    ) -> Self {
        let Strict { faults, place, .. } = object;
        let keys = || entries.unwrap_or_default().iter().map(|(key, _)| key.as_ref());
        let (mut lacking, mut misspelt, mut unknown) = (None::<Vec<_>>, Vec::new(), Vec::new());
        for (position, key) in (1..).zip(keys()).filter(|(_, key)| !names.contains(key)) {
            let is_lacking = |name: &&str| keys().all(|key| key != *name);
            let lacking =
                lacking.get_or_insert_with(|| names.iter().copied().filter(is_lacking).collect());
            if faults.node.reserved.contains(&key) {
                faults.spoil(&Place::Key(place, key), &codes::MISPLACED_KEY, || {
                    "does not belong there".into()
                });
            } else if let Some(meant) = text::near_miss(key, lacking.iter().copied()) {
                lacking.retain(|name| *name != meant);
                misspelt.push(meant);
                faults.spoil(&Place::Key(place, meant), &codes::MISSPELT_KEY, || {
                    format!("is misspelt: write `{meant}`")
                });
            } else {
                unknown.push(position);
            }
        }
        Self { object, entries, names, next: 0, misspelt, unknown }
    }
}

impl<'de> MapAccess<'de> for Fields<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        if self.next < self.names.len() {
            // A derived struct also knows its fields by index, which saves comparing the name.
            return seed.deserialize(UsizeDeserializer::new(self.next)).map(Some);
        }
        if !self.unknown.is_empty() {
            // Only a struct with `deny_unknown_fields` refuses a key that it does not know.
            let are_denied = seed.deserialize(StrDeserializer::<Stop>::new("")).is_err();
            let code = if are_denied { &codes::MISPLACED_KEY } else { &codes::UNKNOWN_KEY };
            for position in &self.unknown {
                let say = || format!("has an unknown key in position {position}");
                self.object.faults.report(|| self.object.place.pointer(), code, say);
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        let field = *self.names.get(self.next).ok_or(Stop::Reported)?;
        self.next += 1;
        let is_passed_over =
            self.misspelt.contains(&field) || self.object.faults.node.skipped == Some(field);
        let slot = self.entries.filter(|_| !is_passed_over).map_or(Slot::Filler, |entries| {
            entries
                .iter()
                .rfind(|(key, _)| key == field)
                .map_or(Slot::Absent, |(_, value)| Slot::Present(value))
        });
        Strict { slot, place: Place::Key(&self.object.place, field), ..*self.object }.feed(seed)
    }
}
