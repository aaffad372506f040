//! YAML as kubectl reads it, with line numbers. That is YAML 1.1 with some habits of Go's library,
//! so the tree is built here from a parser's events. The tests hold it against kubectl.

use std::collections::BTreeMap;
use std::rc::Rc;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, Tag};
use opengeni_config::input::Map;

use crate::environment::Identity;
use crate::error::InputError;
use crate::source::Source;

/// Over all files. An alias counts as what it stands for, and a long text as several nodes.
const MAX_NODES: usize = 1_000_000;
const BYTES_PER_NODE: usize = 128;
const MAX_DEPTH: usize = 64;
const PAST_LIMITS: &str = "it is past the limits on YAML nodes, depth or aliases";

#[derive(Clone)]
pub(super) struct Yaml {
    pub(super) line: usize,
    /// It covers the content, and neither the layout nor the order of keys.
    pub(super) identity: Identity,
    content: Content,
    /// How many levels are inside it, with those of its aliases.
    depth: usize,
}

#[derive(Clone)]
enum Content {
    Null,
    /// A number or a boolean.
    Typed(Rc<str>),
    Text(Rc<str>),
    List(Rc<[Yaml]>),
    Map(Rc<Map<Rc<str>, Yaml>>),
}

/// What a missing key gives.
const NULL: &Yaml =
    &Yaml { line: 0, identity: Identity::NOTHING, content: Content::Null, depth: 0 };

/// The documents that are not empty, each with its file.
pub(super) fn documents<'a>(sources: &[&'a Source]) -> Result<Vec<(&'a Source, Yaml)>, InputError> {
    let (mut all, mut nodes) = (Vec::new(), 0);
    for &source in sources {
        let documents = parse(source, &mut nodes)?.into_iter();
        all.extend(documents.filter(|it| !it.is_null()).map(|it| (source, it)));
    }
    Ok(all)
}

fn parse(source: &Source, nodes: &mut usize) -> Result<Vec<Yaml>, InputError> {
    let text = source.without_mark();
    let events = Parser::new_from_str(text);
    let mut reader = Reader { events, anchors: Map::default(), nodes, line: 1 };
    let is_crowded = |line: &str| {
        let rest = line.strip_prefix("---").unwrap_or_default().trim();
        !rest.is_empty() && !rest.starts_with('#')
    };
    if let Some(index) = text.lines().position(is_crowded) {
        let cause = "kubectl wants `---` on a line of its own";
        return Err(InputError::unreadable(source.place(index + 1), cause));
    }
    reader.documents().map_err(|mut cause| {
        let line = text.lines().nth(reader.line.saturating_sub(1)).unwrap_or_default();
        if line.contains("{{") && line.contains("}}") && !line.contains("\":") {
            cause = "it is a template; pass the output of `helm template`".into();
        }
        InputError::unreadable(source.place(reader.line), cause)
    })
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    anchors: Map<usize, Anchor>,
    nodes: &'a mut usize,
    /// That of the last event.
    line: usize,
}

struct Anchor {
    node: Yaml,
    nodes: usize,
}

impl<'a> Reader<'a> {
    fn documents(&mut self) -> Result<Vec<Yaml>, String> {
        let mut documents = Vec::new();
        loop {
            match self.next()? {
                Event::StreamEnd { .. } => return Ok(documents),
                Event::DocumentStart { explicit: false, .. } if !documents.is_empty() => {
                    return Err("kubectl drops a document that has no `---` before it".into());
                }
                Event::DocumentStart { .. } => documents.extend(self.node()?),
                _ => self.anchors.clear(),
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, String> {
        let next = self.events.next().ok_or("the file ends in the middle of a value")?;
        self.line = next.as_ref().map_or_else(|it| it.marker().line(), |(_, it)| it.start.line());
        next.map(|(event, _)| event).map_err(|error| syntax_fault(&error))
    }

    /// The next node, or nothing at the end of a list or a map.
    fn node(&mut self) -> Result<Option<Yaml>, String> {
        let event = self.next()?;
        let (line, nodes_before) = (self.line, *self.nodes);
        let node = match &event {
            Event::Scalar { value, style, tag, .. } => {
                *self.nodes += value.len() / BYTES_PER_NODE;
                Yaml::new(line, scalar(value, *style, tag.as_deref())?)
            }
            Event::Alias { anchor_id, .. } => {
                let anchor = self.anchors.get(anchor_id).ok_or("an alias is inside its anchor")?;
                *self.nodes += anchor.nodes;
                Yaml { line, ..anchor.node.clone() }
            }
            Event::SequenceStart { .. } => {
                let items = std::iter::from_fn(|| self.node().transpose());
                Yaml::new(line, Content::List(items.collect::<Result<_, _>>()?))
            }
            Event::MappingStart { .. } => Yaml::new(line, Content::Map(self.map()?.into())),
            _ => return Ok(None),
        };
        *self.nodes += 1;
        if *self.nodes > MAX_NODES || node.depth > MAX_DEPTH {
            return Err(PAST_LIMITS.into());
        }
        if let Some(id) = event.anchor_id() {
            let nodes = *self.nodes - nodes_before;
            self.anchors.insert(id, Anchor { node: node.clone(), nodes });
        }
        Ok(Some(node))
    }

    /// A later entry replaces an earlier one, even if it comes from a `<<`.
    fn map(&mut self) -> Result<Map<Rc<str>, Yaml>, String> {
        let mut entries = Map::default();
        while let Some(key) = self.node()? {
            let key = key.text().ok_or("a key must be a text or a number")?;
            let value = self.node()?.ok_or("a key has no value")?;
            if key != "<<" {
                entries.insert(key.into(), value);
                continue;
            }
            let maps = if value.is_list() { value.items() } else { std::slice::from_ref(&value) };
            for map in maps.iter().rev() {
                let Content::Map(merged) = &map.content else {
                    return Err("`<<` must be given a map or a list of maps".into());
                };
                entries.extend(Map::clone(merged));
            }
        }
        Ok(entries)
    }
}

/// The parser's messages are fixed phrases, so they cannot quote a Secret.
fn syntax_fault(error: &ScanError) -> String {
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => PAST_LIMITS.into(),
        ErrorKind::UnknownAnchor => {
            "an alias names no anchor; quote a value that starts with `*`".into()
        }
        ErrorKind::ExpectedDocumentStart => {
            "a second object has no `---` before it; put several JSON objects in a `List`".into()
        }
        _ => format!("it is not valid YAML: {}", error.info()),
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Content, &'static str> {
    let is_typed = match tag {
        None => matches!(style, ScalarStyle::Plain { .. }),
        Some(tag) if tag.suffix() == "binary" => return Err("the tag `!!binary` is not supported"),
        Some(tag) => matches!(tag.core_suffix(), Some("null" | "bool" | "int" | "float")),
    };
    Ok(match text {
        _ if !is_typed => Content::Text(text.into()),
        "" | "~" | "null" | "Null" | "NULL" => Content::Null,
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
            Content::Typed("true".into())
        }
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Content::Typed("false".into())
        }
        _ if is_number(text) => Content::Typed(text.into()),
        _ => Content::Text(text.into()),
    })
}

/// A commit such as `1234e567` is too large for a number, and so is text.
fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return false;
    }
    let digits = unsigned.replace('_', "").to_lowercase();
    let has_radix = |(prefix, radix)| {
        digits.strip_prefix(prefix).is_some_and(|it| u64::from_str_radix(it, radix).is_ok())
    };
    digits.parse().is_ok_and(f64::is_finite)
        || [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().any(has_radix)
        || matches!(digits.as_str(), ".inf" | ".nan")
}

impl Yaml {
    fn new(line: usize, content: Content) -> Self {
        let mut node = Self { line, content, ..*NULL };
        node.depth = node.children().map(|child| child.depth + 1).max().unwrap_or(0);
        if !node.is_null() {
            let items: Vec<_> = node.items().iter().map(|it| it.identity).collect();
            let entries: BTreeMap<_, _> =
                node.entries().map(|(key, it)| (key, it.identity)).collect();
            node.identity = Identity::of((node.text(), items, entries));
        }
        node
    }

    /// The value under `key`, or null.
    pub(super) fn get(&self, key: &str) -> &Self {
        if let Content::Map(map) = &self.content { map.get(key).unwrap_or(NULL) } else { NULL }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let map = if let Content::Map(map) = &self.content { Some(&**map) } else { None };
        map.into_iter().flatten().map(|(key, value)| (&**key, value))
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    /// Any scalar but null, as text.
    pub(super) fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) | Content::Typed(text) => Some(text),
            Content::Null | Content::List(_) | Content::Map(_) => None,
        }
    }

    pub(super) fn non_empty(&self) -> Option<&str> {
        self.text().filter(|text| !text.is_empty())
    }

    /// The text of a field that Kubernetes wants a string in, where null is an empty one.
    pub(super) fn string(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            Content::Null => Some(""),
            _ => None,
        }
    }

    /// The text under `key`, which is empty if there is none.
    pub(super) fn field(&self, key: &str) -> &str {
        self.get(key).text().unwrap_or_default()
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    pub(super) fn has_only(&self, keys: &[&str]) -> bool {
        self.entries().all(|(key, _)| keys.contains(&key))
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        self.entries().map(|(_, value)| value).chain(self.items())
    }

    /// This node and all that are inside it, at any depth.
    pub(super) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children());
            Some(node)
        })
    }
}
