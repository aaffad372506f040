//! Parsed JSON as one flat list that borrows its strings. Unlike `serde_json::Value`, it reads the
//! same whichever features other crates turn on in serde_json.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::Report;

/// A little less than in a registry, so that its list of tokens never has to move.
const BYTES_PER_TOKEN: usize = 10;
const MAX_DEPTH: usize = 128;
pub(super) const TOO_DEEP: &str = "it is nested deeper than 128 levels";

/// Under `arbitrary_precision`, serde_json passes a number as a map with this one key. Its digits
/// are then an owned string, where a user who typed the same key would get a borrowed one.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// A value, or the key before one. What a list or object holds follows it, up to the index `end`.
pub(super) enum Token<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List {
        end: usize,
    },
    Object {
        end: usize,
        /// Set once it is read as a table, whose keys are the user's own text.
        is_table: Cell<bool>,
    },
}

pub(super) struct Document<'a> {
    /// In written order, with any repeated keys.
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) findings: RefCell<Report>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(text: &'a str) -> serde_json::Result<Self> {
        let mut parser = serde_json::Deserializer::from_str(text);
        // Its own limit is one level short of the stated one, which `Builder` enforces.
        parser.disable_recursion_limit();
        let document = Self::build(&mut parser, text.len() / BYTES_PER_TOKEN)?;
        parser.end().map(|()| document)
    }

    fn build<D: Deserializer<'a>>(
        deserializer: D,
        expected_tokens: usize,
    ) -> Result<Self, D::Error> {
        let mut tokens = Vec::with_capacity(expected_tokens);
        Builder { tokens: &mut tokens, depth: 0 }.deserialize(deserializer)?;
        Ok(Self { tokens, findings: RefCell::new(Report::for_one_value()) })
    }
}

impl<'de> Deserialize<'de> for Document<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::build(deserializer, 40)
    }
}

struct Builder<'b, 'de> {
    tokens: &'b mut Vec<Token<'de>>,
    /// How many lists and objects are around this value.
    depth: usize,
}

impl<'de> Builder<'_, 'de> {
    fn inner(&mut self) -> Builder<'_, 'de> {
        Builder { tokens: self.tokens, depth: self.depth + 1 }
    }

    #[expect(clippy::unnecessary_wraps, reason = "it is what each visitor method returns")]
    fn push<E>(self, token: Token<'de>) -> Result<(), E> {
        self.tokens.push(token);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.depth > MAX_DEPTH + 1 {
            return Err(de::Error::custom(TOO_DEEP));
        }
        deserializer.deserialize_any(self)
    }
}

#[expect(clippy::cast_precision_loss, reason = "JavaScript rounds large integers the same way")]
impl<'de> Visitor<'de> for Builder<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.push(Token::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.push(Token::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.push(Token::Number(value as f64))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.push(Token::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.push(Token::Number(value))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<(), E> {
        self.push(Token::Text(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.push(Token::Text(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let start = self.tokens.len();
        self.tokens.push(Token::Null);
        while items.next_element_seed(self.inner())?.is_some() {}
        self.tokens[start] = Token::List { end: self.tokens.len() };
        check_depth(self.depth)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        /// Transparent, because `NUMBER_KEY` can only be read as a plain string.
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

        let start = self.tokens.len();
        self.tokens.push(Token::Null);
        while let Some(Key(key)) = entries.next_key()? {
            self.tokens.push(Token::Text(key));
            entries.next_value_seed(self.inner())?;
        }
        if let [_, Token::Text(key), Token::Text(Cow::Owned(digits))] = &self.tokens[start..]
            && key == NUMBER_KEY
            && let Ok(number) = digits.parse()
        {
            self.tokens.truncate(start);
            return self.push(Token::Number(number));
        }
        self.tokens[start] = Token::Object { end: self.tokens.len(), is_table: Cell::default() };
        check_depth(self.depth)
    }
}

/// This waits for the end of a list or object, because a map may turn out to be a number.
fn check_depth<E: de::Error>(depth: usize) -> Result<(), E> {
    if depth < MAX_DEPTH { Ok(()) } else { Err(E::custom(TOO_DEEP)) }
}
