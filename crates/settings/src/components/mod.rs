//! Variables that OpenGeni reads outside its settings: in the worker's entry point, the web app,
//! the relay, the migrations, the sidecars and the deployment scripts.
//!
//! Each file lists those that one release added. After a name that its reader throws on comes what
//! it takes: a range, words between commas, or `postgres` for a database's URL.

use std::sync::LazyLock;

use opengeni_contracts::Release;
use opengeni_input::{Diagnostic, Keyword, Map, Report};

use crate::{Bounds, Kind, Settings, codes, shapes};

const DATABASE_URL: &str = "postgres";

static BY_NAME: LazyLock<Map<&str, ComponentVariable>> = LazyLock::new(|| {
    let mut variables = Map::default();
    for &since in Release::ALL {
        let list = match since {
            Release::V0_6_9 => include_str!("0.6.9.txt"),
            Release::V0_18_0 => include_str!("0.18.0.txt"),
        };
        for line in list.lines() {
            let (name, rule) = line.split_once(' ').unwrap_or((line, ""));
            variables.insert(name, ComponentVariable { name, since, rule });
        }
    }
    variables
});

/// A variable that a part of OpenGeni reads for itself, and that is no [setting](crate::Variable).
///
/// ```
/// let role = opengeni_settings::ComponentVariable::named("OPENGENI_WORKER_ROLE").unwrap();
/// assert_eq!(role.takes().unwrap(), "one of: control, turn");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ComponentVariable {
    /// The environment variable.
    pub name: &'static str,
    /// The first release that reads it.
    pub since: Release,
    rule: &'static str,
}

impl ComponentVariable {
    /// Those of every release.
    pub fn all() -> impl Iterator<Item = Self> {
        BY_NAME.values().copied()
    }

    /// The one that has this name.
    pub fn named(name: &str) -> Option<Self> {
        BY_NAME.get(name).copied()
    }

    /// What its text must be, if its reader refuses any.
    pub fn takes(&self) -> Option<String> {
        Some(match (self.rule, self.range()) {
            ("", _) => return None,
            (DATABASE_URL, _) => shapes::POSTGRES_URL.takes.to_owned(),
            (_, Some(range)) => range.describe(Kind::Integer.description()),
            (words, None) => format!("one of: {}", words.replace(',', ", ")),
        })
    }

    pub(crate) fn is_in(&self, release: Release) -> bool {
        release.includes(self.since)
    }

    pub(crate) fn check(&self, text: &str, settings: &Settings, report: &mut Report) {
        let fits = match (self.rule, self.range()) {
            ("", _) => true,
            (DATABASE_URL, _) => {
                return shapes::POSTGRES_URL.check(self.name, text, settings, report);
            }
            (_, Some(range)) => range.admit(text),
            (words, None) => words.split(',').any(|word| word == text),
        };
        if !fits && let Some(takes) = self.takes() {
            let predicate = "has a value on which the part of OpenGeni that reads it fails";
            let warning = Diagnostic::new(&codes::UNUSABLE_TEXT, [self.name], predicate);
            report.push(warning.with_hint(format!("give it {takes}")));
        }
    }

    fn range(&self) -> Option<Bounds> {
        let (minimum, maximum) = self.rule.split_once("..")?;
        Some(Bounds::Whole { minimum: minimum.parse().ok()?, maximum: maximum.parse().ok() })
    }
}
