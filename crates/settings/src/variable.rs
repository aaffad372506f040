use std::borrow::Cow;
use std::sync::LazyLock;

use opengeni_contracts::Release;
use opengeni_input::{Env, Keyword, Map, Secret, UrlText};
use serde::Serialize;

use crate::formats::{Format, Word};
use crate::moves::Stranding;
use crate::shapes::Shape;
use crate::{Bounds, Settings};

/// What is declared about one setting, in every release.
///
/// ```
/// use opengeni_settings::{Release, Variable};
///
/// let key = Variable::named("OPENAI_API_KEY").unwrap();
/// assert_eq!(key.name, "OPENGENI_OPENAI_API_KEY");
/// assert!(key.is_secret);
///
/// let timeout = Variable::named("OPENGENI_MODAL_TIMEOUT_SECONDS").unwrap();
/// assert_eq!(timeout.default(Release::V0_6_9), "3600");
/// assert_eq!(timeout.takes(Release::V0_18_0), "a whole number from 1 to 86400");
/// ```
#[derive(Debug)]
pub struct Variable {
    /// The environment variable.
    pub name: &'static str,
    /// Variables that are tried in turn when it is unset or blank.
    pub fallbacks: &'static [&'static str],
    /// What sort of text it holds. [`takes`](Self::takes) has the limits of one release.
    pub kind: Kind,
    /// Whether the whole value is a secret. URLs and JSON can hold secrets in part.
    pub is_secret: bool,
    /// What it is for, in one line.
    pub doc: &'static str,
    pub(crate) section: &'static str,
    pub(crate) since: Release,
    pub(crate) removed: Option<Release>,
    pub(crate) first_default: &'static str,
    pub(crate) first_bounds: Bounds,
    pub(crate) changes: &'static [Change],
    pub(crate) shape: Option<Shape>,
    pub(crate) stranding: Option<Stranding>,
    pub(crate) is_trimmed: bool,
    pub(crate) words: fn(Release) -> Vec<&'static str>,
}

/// What a release changed about a setting that it kept.
#[derive(Debug)]
pub(crate) struct Change {
    pub(crate) from: Release,
    pub(crate) bounds: Option<Bounds>,
    pub(crate) default: Option<&'static str>,
}

/// What sort of text a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Text.
    Text,
    /// `true`, `1`, `yes`, `y` or `on`; or `false`, `0`, `no`, `n` or `off`.
    Boolean,
    /// A whole number.
    Integer,
    /// A TCP port.
    Port,
    /// A fraction.
    Ratio,
    /// A URL with a scheme.
    Url,
    /// One of these words. [`Variable::words`] has those of one release.
    Keyword(&'static [&'static str]),
    /// Entries between commas.
    List,
    /// A JSON document.
    Json,
}

impl Kind {
    pub(crate) const fn description(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Boolean => "true or false",
            Self::Integer => "a whole number",
            Self::Port => "a port",
            Self::Ratio => "a fraction",
            Self::Url => "a URL with a scheme",
            Self::Keyword(_) => "a known word",
            Self::List => "a list with commas",
            Self::Json => "JSON",
        }
    }
}

/// What is declared about one section.
#[derive(Debug)]
#[non_exhaustive]
pub struct Section {
    /// The name of its type.
    pub name: &'static str,
    /// What it covers, in one line.
    pub doc: &'static str,
    /// Its settings, of every release.
    pub variables: &'static [Variable],
}

/// A setting's effective value, for code that goes by name. It serialises with secrets masked.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    /// Text or a keyword.
    Text(Cow<'a, str>),
    /// A secret.
    Secret(&'a Secret),
    /// A URL, which may hold a credential.
    Url(&'a UrlText),
    /// A switch, number, list or document. A duration is a number in its variable's unit.
    Json(serde_json::Value),
}

/// Every name and fallback, in the order of declaration.
static BY_NAME: LazyLock<Map<&str, &Variable>> = LazyLock::new(|| {
    let variables = Variable::all().chain([&Variable::RELEASE]);
    variables.flat_map(|it| it.names().map(move |name| (name, it))).collect()
});

impl Variable {
    /// The variable that chooses the release. OpenGeni itself does not read it, so it is in no
    /// section and not among [`all`](Self::all), but [`named`](Self::named) finds it.
    pub const RELEASE: Self = Self {
        name: Release::VARIABLE,
        doc: "The release of `@opengeni/config` that the deployment runs.",
        first_default: Release::ALL[0].as_str(),
        ..Word::<Release>::TEMPLATE
    };

    pub(crate) const fn of(kind: Kind) -> Self {
        Self {
            name: "",
            fallbacks: &[],
            kind,
            is_secret: false,
            doc: "",
            section: "",
            since: Release::ALL[0],
            removed: None,
            first_default: "",
            first_bounds: Bounds::None,
            changes: &[],
            shape: None,
            stranding: None,
            is_trimmed: false,
            words: |_| Vec::new(),
        }
    }

    /// Every setting of any release, section by section.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        Settings::SECTIONS.iter().flat_map(|section| section.variables)
    }

    /// Every setting that `release` reads, section by section.
    pub fn all_in(release: Release) -> impl Iterator<Item = &'static Self> {
        Self::all().filter(move |variable| variable.is_in(release))
    }

    /// The setting, of any release, that has `name` as its variable or as a fallback.
    pub fn named(name: &str) -> Option<&'static Self> {
        BY_NAME.get(name).copied()
    }

    /// The settings that `env` has a name of, in the order of declaration.
    pub(crate) fn set_in(env: &Env) -> impl Iterator<Item = &'static Self> + use<> {
        let found = env.names().filter_map(|name| BY_NAME.get_full(name));
        let mut found: Vec<_> = found.map(|(position, _, &it)| (position, it)).collect();
        found.sort_unstable_by_key(|&(position, _)| position);
        found.dedup_by_key(|(_, variable)| variable.name);
        found.into_iter().map(|(_, variable)| variable)
    }

    /// Whether `release` reads it. If not, its field keeps a default that nothing uses.
    pub fn is_in(&self, release: Release) -> bool {
        release.includes(self.since) && self.removed.is_none_or(|it| !release.includes(it))
    }

    /// The releases that read it, oldest first.
    pub fn releases(&self) -> impl DoubleEndedIterator<Item = Release> {
        Release::ALL.iter().copied().filter(|&release| self.is_in(release))
    }

    /// The text that stands in when none is set. Empty if there is none.
    pub fn default(&self, release: Release) -> &'static str {
        self.latest(release, |change| change.default).unwrap_or(self.first_default)
    }

    /// The limits on its value.
    pub fn bounds(&self, release: Release) -> Bounds {
        self.latest(release, |change| change.bounds).unwrap_or(self.first_bounds)
    }

    /// The words that it, or each entry of it, may be. Empty if it is not made of fixed words.
    pub fn words(&self, release: Release) -> impl Iterator<Item = &'static str> {
        (self.words)(release).into_iter()
    }

    /// What its text must be for the code that uses it, in words that complete "must be".
    pub fn takes(&self, release: Release) -> String {
        match (self.shape, self.bounds(release)) {
            (Some(shape), Bounds::Length(longest)) => {
                format!("{} (at most {longest} characters)", shape.takes)
            }
            (Some(shape), _) => shape.takes.to_owned(),
            (None, _) => self.loads(release),
        }
    }

    /// For a secret that the operator makes up, a command that prints a good one.
    pub fn generator(&self) -> Option<&'static str> {
        self.shape?.generator
    }

    /// What its text must be to load.
    pub(crate) fn loads(&self, release: Release) -> String {
        let words = self.words(release).collect::<Vec<_>>().join(", ");
        match self.kind {
            Kind::Keyword(_) => format!("one of: {words}"),
            Kind::List if !words.is_empty() => format!("a list of: {words}"),
            kind => self.bounds(release).describe(kind.description()),
        }
    }

    /// Its variable, then its fallbacks.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.fallbacks.iter().copied())
    }

    /// The first of its [`names`](Self::names) that `env` sets, with that text.
    pub fn find<'a>(&self, env: &'a Env) -> Option<(&'static str, &'a str)> {
        self.names().find_map(|name| Some((name, env.non_blank(name)?)))
    }

    /// The name under which `env` sets `variable`: a fallback's, or its own.
    pub fn name_in(variable: &'static str, env: &Env) -> &'static str {
        if env.non_blank(variable).is_some() {
            return variable;
        }
        Self::named(variable).and_then(|it| it.find(env)).map_or(variable, |(name, _)| name)
    }

    #[expect(clippy::expect_used, reason = "defaults are constants, which a test reads")]
    pub(crate) fn default_value<F: Format>(&self, release: Release) -> F::Value {
        F::read(self.default(release)).into_value().expect("a default is valid")
    }

    fn latest<T>(&self, release: Release, part: impl Fn(&Change) -> Option<T>) -> Option<T> {
        self.changes.iter().rev().filter(|change| release.includes(change.from)).find_map(part)
    }
}
