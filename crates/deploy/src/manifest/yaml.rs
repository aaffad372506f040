//! YAML of any shape, with line numbers. A manifest may hold kinds that no fixed type would fit.

use std::fmt;
use std::ops::Range;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::options::DuplicateKeyPolicy;
use serde_saphyr::{Error, NonFiniteFloatPolicy, Spanned};

use crate::error::InputError;
use crate::source::Source;

pub(super) struct Yaml {
    pub(super) line: usize,
    content: Content,
}

#[derive(PartialEq)]
enum Content {
    Null,
    Text(String),
    /// A number or a boolean.
    Bare(String),
    /// A number beyond a float's range, by its bytes in the file, until [`documents`] has its text.
    Infinite(Range<usize>),
    List(Vec<Yaml>),
    Map(Vec<(Yaml, Yaml)>),
}

/// Where a node stands makes no difference.
impl PartialEq for Yaml {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

static NULL: Yaml = Yaml { line: 0, content: Content::Null };

pub(super) fn documents(source: &Source) -> Result<Vec<Yaml>, InputError> {
    // The parser's default budget bounds nodes, depth and what aliases expand to.
    let options = serde_saphyr::options! {
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        with_snippet: false,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        budget: serde_saphyr::budget! { max_documents: 100_000, enforce_alias_anchor_ratio: false },
    };
    let file = source.without_mark();
    let mut documents: Vec<Yaml> = serde_saphyr::from_multiple_with_options(file, options)
        .map_err(|error| {
            let line = error.location().and_then(|at| usize::try_from(at.line()).ok());
            let place =
                line.map_or(source.name().to_owned(), |line| source.place(line).to_string());
            let text = line.and_then(|line| source.text.lines().nth(line.saturating_sub(1)));
            InputError::unreadable(place, cause(&error, text.unwrap_or_default()))
        })?;
    for document in &mut documents {
        document.restore_infinite(file);
    }
    Ok(documents)
}

/// The scanner's messages are fixed phrases. The others can quote the text, which may be a Secret's.
fn cause(error: &Error, line: &str) -> String {
    let fault = match error {
        Error::Budget { .. }
        | Error::AliasError { .. }
        | Error::AliasExpansionLimitExceeded { .. }
        | Error::AliasReplayLimitExceeded { .. }
        | Error::AliasReplayStackDepthExceeded { .. } => {
            return "it is past the limits on YAML nodes, depth or aliases".to_owned();
        }
        _ if line.contains("{{") && line.contains("}}") && !line.contains("\":") => {
            return "it is a template; pass the output of `helm template`".to_owned();
        }
        Error::ExternalMessage { msg, .. } => msg,
        Error::UnknownAnchor { .. } => {
            "an alias names no anchor; quote a value that starts with `*`"
        }
        Error::RecursiveReferencesRequireWeakTypes { .. } => {
            "an alias stands inside its own anchor"
        }
        Error::MergeValueNotMapOrSeqOfMaps { .. } => "`<<` must be given a map or a list of maps",
        Error::FoldedBlockScalarMustIndentContent { .. } => "the text after `>` must be indented",
        Error::Eof { .. } => "the file ends in the middle of a value",
        _ => "a value does not fit its tag or its place",
    };
    format!("it is not valid YAML: {fault}")
}

impl Yaml {
    /// A commit such as 1234e567 looks like a number that is too large. Kubernetes takes it as text.
    fn restore_infinite(&mut self, file: &str) {
        match &mut self.content {
            Content::Infinite(bytes) => {
                let text = file.get(bytes.clone()).unwrap_or_default().to_owned();
                let is_commit = text.contains(['e', 'E']);
                self.content = if is_commit { Content::Text(text) } else { Content::Bare(text) };
            }
            Content::List(items) => items.iter_mut().for_each(|it| it.restore_infinite(file)),
            Content::Map(entries) => {
                for (_, value) in entries {
                    value.restore_infinite(file);
                }
            }
            Content::Null | Content::Text(_) | Content::Bare(_) => {}
        }
    }

    /// The value down a path of keys, or null.
    pub(super) fn at(&self, path: &[&str]) -> &Self {
        path.iter().fold(self, |node, key| {
            node.entries().find(|(name, _)| name == key).map_or(&NULL, |(_, value)| value)
        })
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries =
            if let Content::Map(entries) = &self.content { entries.as_slice() } else { &[] };
        entries.iter().filter_map(|(key, value)| Some((key.text()?, value)))
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Content::Text(text) | Content::Bare(text) = &self.content {
            Some(text)
        } else {
            None
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    /// The text of a field that Kubernetes wants a string in, where null is an empty one.
    pub(super) fn string(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Null => Some(""),
            _ => None,
        }
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub(super) fn has_only(&self, keys: &[&str]) -> bool {
        self.entries().all(|(key, _)| keys.contains(&key))
    }

    /// How many nodes it is made of.
    pub(super) fn size(&self) -> usize {
        1 + match &self.content {
            Content::List(items) => items.iter().map(Self::size).sum(),
            Content::Map(entries) => entries.iter().map(|(key, it)| key.size() + it.size()).sum(),
            _ => 0,
        }
    }
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { mut value, referenced, defined, .. } = Spanned::deserialize(deserializer)?;
        if let Content::Infinite(bytes) = &mut value {
            let span = defined.span();
            let [start, length] = [span.byte_offset(), span.byte_len()]
                .map(|it| it.and_then(|it| usize::try_from(it).ok()).unwrap_or_default());
            *bytes = start..start + length;
        }
        Ok(Self { line: referenced.line().try_into().unwrap_or(usize::MAX), content: value })
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ContentVisitor)
    }
}

struct ContentVisitor;

macro_rules! visit_bare {
    ($($method:ident($type:ty)),+) => {$(
        fn $method<E>(self, value: $type) -> Result<Content, E> {
            Ok(Content::Bare(value.to_string()))
        }
    )+};
}

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("YAML")
    }

    visit_bare!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128)
    );

    fn visit_f64<E>(self, value: f64) -> Result<Content, E> {
        Ok(if value.is_infinite() {
            Content::Infinite(0..0)
        } else {
            Content::Bare(value.to_string())
        })
    }

    fn visit_unit<E>(self) -> Result<Content, E> {
        Ok(Content::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Content, E> {
        Ok(Content::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Content, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Content::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Content, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Content::Map)
    }
}
