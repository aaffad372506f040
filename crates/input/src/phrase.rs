//! Text that knows which of its parts a user wrote.

use std::ops::Range;

use crate::Secret;

/// A finding's predicate or pointer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Phrase {
    text: String,
    /// In the order of the text.
    quotes: Vec<Quote>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Quote {
    range: Range<usize>,
    /// `None` for the variable that the finding is about, which a JSON reader does not know.
    variable: Option<&'static str>,
}

impl Phrase {
    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// Adds words of the program's own.
    pub(crate) fn push(&mut self, words: &str) {
        self.text.push_str(words);
    }

    /// Adds text that came from `variable`.
    pub(crate) fn push_quote(&mut self, variable: Option<&'static str>, text: &str) {
        let start = self.text.len();
        self.text.push_str(text);
        self.quotes.push(Quote { range: start..self.text.len(), variable });
    }

    pub(crate) fn masked(&self, is_masked: impl Fn(Option<&str>) -> bool) -> Self {
        let (mut masked, mut end) = (Self::default(), 0);
        for Quote { range, variable } in &self.quotes {
            masked.push(&self.text[end..range.start]);
            let shown = if is_masked(*variable) { Secret::MASK } else { &self.text[range.clone()] };
            masked.push_quote(*variable, shown);
            end = range.end;
        }
        masked.push(&self.text[end..]);
        masked
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self { text, quotes: Vec::new() }
    }
}
