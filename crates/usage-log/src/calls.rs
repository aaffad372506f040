//! The one rule: a call is its turn and source key, or else its reply's id, and it counts once.

use opengeni_config::input::{Map, Set};
use opengeni_config::pricing::Tokens;
use xxhash_rust::xxh3::xxh3_128;

use crate::call::Call;

/// Which call a row is about. Hashes take a fifth of the memory of the ids, and at 128 bits two
/// calls do not share one by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    turn: u128,
    /// The worker's source key is the reply's id, wherever the reply has one.
    reply: u128,
}

const NO_TURN: u128 = 0;

impl Key {
    pub(crate) fn new(turn: Option<&str>, reply: &str) -> Self {
        let turn = turn.map_or(NO_TURN, |turn| xxh3_128(turn.as_bytes()));
        Self { turn, reply: xxh3_128(reply.as_bytes()) }
    }
}

/// The calls that have a key.
#[derive(Debug, Default)]
pub(crate) struct Calls {
    whole: Map<Key, Call>,
    /// The last usage of each stream so far. It becomes a copy like any other once the log has ended.
    streams: Map<Key, Call>,
    /// Each running total that a stream has had.
    seen_totals: Set<(u128, Tokens)>,
}

impl Calls {
    pub(crate) fn len(&self) -> usize {
        self.whole.len() + self.seen_totals.len()
    }

    pub(crate) fn add(&mut self, key: Key, copy: Call) {
        match self.whole.entry(key) {
            indexmap::map::Entry::Occupied(mut known) => known.get_mut().merge(copy),
            indexmap::map::Entry::Vacant(new) => _ = new.insert(copy),
        }
    }

    /// Some providers send a running total with every chunk, and the last one counts. A chunk that
    /// was seen before is not the last, as when two logs overlap. Nor is a smaller one in another
    /// file, because files come in any order.
    pub(crate) fn add_chunk(&mut self, key: Key, mut chunk: Call) {
        let is_new = self.seen_totals.insert((key.turn ^ key.reply, chunk.tokens));
        if let Some(last) = self.streams.get_mut(&key) {
            last.rows += 1;
            let is_earlier =
                last.place.file != chunk.place.file && chunk.tokens.output < last.tokens.output;
            // The last chunk may repeat its counts, and add a gateway's bill.
            if is_earlier || (!is_new && chunk.tokens != last.tokens) {
                return;
            }
            chunk.rows = last.rows;
        }
        self.streams.insert(key, chunk);
    }

    /// Each call, once.
    pub(crate) fn finish(mut self) -> impl Iterator<Item = Call> {
        for (key, last) in std::mem::take(&mut self.streams) {
            self.add(key, last);
        }
        // A provider's reply knows no turn, and is a copy of the call that has its id as source key.
        let replies = self.whole.extract_if(.., |key, _| key.turn == NO_TURN);
        let mut replies: Map<_, _> = replies.map(|(key, reply)| (key.reply, reply)).collect();
        for (key, call) in &mut self.whole {
            if let Some(reply) = replies.swap_remove(&key.reply) {
                call.merge(reply);
            }
        }
        self.whole.into_values().chain(replies.into_values())
    }
}
