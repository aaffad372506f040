//! `$(NAME)` in a container's `value`, split as Kubernetes splits it.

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
