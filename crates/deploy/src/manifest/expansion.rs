//! `$(NAME)` in a container's `value`, split as Kubernetes splits it.

use crate::environment::{Identity, Part, Unseen, Value};

pub(super) enum Piece<'a> {
    Text(&'a str),
    /// All that is between `$(` and the next `)`.
    Reference(&'a str),
}

/// `$$` is one `$`. Any other `$` that opens no reference is itself.
pub(super) fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    // Without this, each of many `$(` that never close would search to the end.
    let unclosable = rest.rsplit(')').next().map_or(0, str::len);
    std::iter::from_fn(move || {
        let reference = rest.strip_prefix("$(").filter(|it| it.len() > unclosable);
        let (piece, after) =
            if let Some((name, after)) = reference.and_then(|it| it.split_once(')')) {
                (Piece::Reference(name), after)
            } else if let Some(after) = rest.strip_prefix("$$").or(rest.strip_prefix('$')) {
                (Piece::Text("$"), after)
            } else if rest.is_empty() {
                return None;
            } else {
                let (text, after) = rest.split_at(rest.find('$').unwrap_or(rest.len()));
                (Piece::Text(text), after)
            };
        rest = after;
        Some(piece)
    })
}

/// A value that is being put together from its pieces.
#[derive(Default)]
pub(super) struct Expansion {
    parts: Vec<Part>,
    /// That of the first piece that is not to be seen.
    source: Option<String>,
    is_unreadable: bool,
}

impl Expansion {
    pub(super) fn push_text(&mut self, more: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(text)) => text.push_str(more),
            _ => self.parts.push(Part::Text(more.to_owned())),
        }
    }

    pub(super) fn push(&mut self, value: &Value) {
        match value {
            Value::Text(_, text) => self.push_text(text),
            Value::Unseen(unseen) => {
                self.source.get_or_insert_with(|| unseen.source.clone());
                self.parts.push(Part::Unseen(unseen.identity));
            }
            Value::Unreadable => self.is_unreadable = true,
        }
    }

    pub(super) fn finish(self) -> Value {
        let Self { parts, source, is_unreadable } = self;
        match (source, &parts[..]) {
            _ if is_unreadable => Value::Unreadable,
            (Some(source), _) => {
                Value::Unseen(Unseen { source, identity: Identity::of(&parts), parts }.into())
            }
            (None, [Part::Text(text)]) => Value::of(text),
            (None, _) => Value::of(""),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_end_at_the_first_bracket() {
        let marked = |text| {
            let mark = |piece| match piece {
                Piece::Text(text) => text.to_owned(),
                Piece::Reference(name) => format!("<{name}>"),
            };
            pieces(text).map(mark).collect::<String>()
        };
        for (text, expected) in [
            ("a$(B)c", "a<B>c"),
            ("$$(B) $$$(B)", "$(B) $<B>"),
            ("$(A$(B))", "<A$(B>)"),
            ("$()", "<>"),
            ("$(A $$ $5 $", "$(A $ $5 $"),
            ("$(A)$(B", "<A>$(B"),
        ] {
            assert_eq!(marked(text), expected);
        }
    }
}
