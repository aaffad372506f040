//! The ways in which a sound environment goes wrong.

use fastrand::Rng;
use serde_json::{Value, json};

use super::generate::{Variables, pick};

const TEXTS: &[&str] = &[
    "",
    " ",
    "\u{feff}",
    "0",
    "-0",
    "-1",
    "1.5",
    "1e3",
    "1e400",
    "0x",
    "Infinity",
    "9007199254740992",
    "true",
    "null",
    "[]",
    "{}",
    "\u{feff}{}",
    "\u{feff}[]",
    "a,b",
    "none",
    "local",
    "https://",
    "host:80",
    "https://u:p@h.example",
    "constructor",
];
const LETTERS: &[char] = &[
    ' ', '\t', '\n', '\u{a0}', '\u{85}', '\u{feff}', '"', '\\', ',', '.', '-', '+', '=', '0', '9',
    'e', 'A', '_', '/', ':', '?', '#', '@', '%', '^', '[', '}', 'é', '😀',
];
const KEYS: &[&str] =
    &["note", "", "billing", "default", "marginBps", "id", "label", "runnable", "Authorization"];

pub(super) fn environment(rng: &mut Rng, env: &mut Variables) {
    // Documents have the most to go wrong, so they are picked more often.
    let weight = |text: &str| if text.starts_with(['[', '{']) { 6 } else { 1 };
    let names: Vec<_> =
        env.iter().flat_map(|(name, text)| vec![name.clone(); weight(text)]).collect();
    let Some((name, text)) = rng.choice(names).and_then(|name| env.remove_entry(&name)) else {
        return;
    };
    let text = match (rng.u8(..10), serde_json::from_str::<Value>(&text)) {
        (0, _) => return,
        (1, _) => pick(rng, TEXTS).to_owned(),
        (3.., Ok(mut document @ (Value::Array(_) | Value::Object(_)))) => {
            value(rng, &mut document);
            document.to_string()
        }
        _ => typo(rng, &text),
    };
    env.insert(name, text);
}

/// Changes one part, at any depth.
pub(super) fn value(rng: &mut Rng, part: &mut Value) {
    match (part, rng.u8(..20)) {
        (Value::Array(items), roll @ 1..) if !items.is_empty() => {
            let index = rng.usize(..items.len());
            match roll {
                1 => drop(items.remove(index)),
                2 => items.push(items[index].clone()),
                3 => rng.shuffle(items),
                _ => value(rng, &mut items[index]),
            }
        }
        (Value::Object(entries), roll @ 1..) if !entries.is_empty() => {
            let key = pick(rng, &entries.keys().cloned().collect::<Vec<_>>());
            let mut entry = entries.remove(&key).unwrap_or_default();
            let key = match roll {
                1 | 2 => return,
                3 => typo(rng, &key),
                4 => {
                    entries.insert(pick(rng, KEYS).to_owned(), entry.clone());
                    key
                }
                _ => {
                    value(rng, &mut entry);
                    key
                }
            };
            entries.insert(key, entry);
        }
        (Value::String(text), 8..) => *text = typo(rng, text),
        (Value::Bool(switch), 8..) => *switch = !*switch,
        (part @ Value::Number(_), 8..) => {
            *part = pick(rng, &[json!(0), json!(-0.0), json!(7.0), json!(100_001), json!(9e15)])
        }
        (part, _) => {
            let text = json!(pick(rng, TEXTS));
            *part = pick(
                rng,
                &[
                    json!(null),
                    json!(true),
                    json!(-1),
                    json!(1.5),
                    json!(1e16),
                    json!([]),
                    json!({}),
                    json!([part]),
                    text,
                ],
            );
        }
    }
}

fn typo(rng: &mut Rng, text: &str) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    let anywhere = rng.usize(..=letters.len());
    let at = pick(rng, &[0, letters.len(), anywhere, anywhere]);
    let end = (at + rng.usize(..2)).min(letters.len());
    let inserted = (rng.u8(..4) > 0).then(|| pick(rng, LETTERS));
    letters.splice(at..end, inserted);
    letters.into_iter().collect()
}
