//! Values that swallowed another variable's assignment, by a lost line end or a stray quote.

use opengeni_input::{Code, Diagnostic};

use crate::Variable;

const PREFIX: &str = "OPENGENI_";

/// An assignment inside a value. What follows it may be a secret.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Swallowed {
    /// The setting that was to be assigned. Any other name is not safe to repeat.
    pub setting: Option<&'static Variable>,
}

impl Swallowed {
    /// Looks for an assignment in the text of a variable.
    ///
    /// ```
    /// use opengeni_settings::Swallowed;
    ///
    /// let glued = Swallowed::find("netOPENGENI_ACCESS_KEY=k").unwrap();
    /// assert_eq!(glued.setting.unwrap().name, "OPENGENI_ACCESS_KEY");
    /// assert!(Swallowed::find("prod NORTH_API_KEY=k").is_some());
    /// assert!(Swallowed::find("prod;TOKEN=k").is_some());
    /// assert!(Swallowed::find("https://north.example/?API_KEY=k").is_none());
    /// ```
    pub fn find(text: &str) -> Option<Self> {
        Self::all(text).next()
    }

    /// Every assignment in the text of a variable.
    pub fn all(text: &str) -> impl Iterator<Item = Self> {
        let sides = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
        sides.filter_map(|(before, after)| Self::between(before, after))
    }

    fn between(before: &str, after: &str) -> Option<Self> {
        let word = tail(before, |c| c.is_ascii_alphanumeric() || c == '_');
        let capitals = tail(word, |c| !c.is_ascii_lowercase());
        if let Some(start) = capitals.rfind(PREFIX) {
            return Some(Self { setting: Variable::named(&capitals[start..]) });
        }
        // Base64 ends in `=`.
        if after.is_empty() || after.starts_with(|c: char| c == '=' || c.is_whitespace()) {
            return None;
        }
        let lead = &before[..before.len() - word.len()];
        // A `;` starts a new command in a shell. A connection string's keys are not in capitals.
        let is_name =
            if lead.ends_with(char::is_whitespace) || (lead.ends_with(';') && word == capitals) {
                word.contains('_') || (word.len() > 2 && word == capitals)
            } else {
                let is_parameter = word == capitals && lead.ends_with(['?', '&', ',']);
                !is_parameter && capitals.len() > 5 && capitals.trim_matches('_').contains('_')
            };
        is_name.then(|| Self { setting: Variable::named(capitals) })
    }

    /// The finding, about no variable yet.
    pub fn finding(self, code: &'static Code) -> Diagnostic {
        let name = self.setting.map_or("another variable", |setting| setting.name);
        Diagnostic::new(code, [], format!("has an assignment of {name} in its value"))
            .with_hint(format!("start a new line for {name}, and close any quote before it"))
    }
}

/// The end of `text`, as far back as its characters are wanted.
fn tail(text: &str, is_wanted: fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(is_wanted).len()..]
}
