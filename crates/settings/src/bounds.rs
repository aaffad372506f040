//! Limits on a setting's value, within its kind.

use std::fmt;

use opengeni_input::js;
use validator::ValidateRange;

/// The limits on one setting in one release.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Bounds {
    /// There are none.
    None,
    /// A whole number in a range.
    Whole {
        /// The least that it may be.
        minimum: u64,
        /// The most, if that is less than JavaScript's greatest safe integer.
        maximum: Option<u64>,
    },
    /// A number above 0, in a range.
    Fraction {
        /// The least that it may be, if any number above 0 will not do.
        minimum: Option<f64>,
        /// The most that it may be.
        maximum: f64,
    },
    /// Text of at most this many UTF-16 units.
    Length(usize),
    /// Text that matches a pattern.
    Pattern(Pattern),
}

/// What a setting's text must look like to load.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    /// The pattern in words, which complete "must be".
    pub description: &'static str,
    /// Text that matches it.
    pub example: &'static str,
    pub(crate) matches: fn(&str) -> bool,
}

impl Bounds {
    pub(crate) const fn at_least(minimum: u64) -> Self {
        Self::Whole { minimum, maximum: None }
    }

    pub(crate) const fn range(minimum: u64, maximum: u64) -> Self {
        Self::Whole { minimum, maximum: Some(maximum) }
    }

    pub(crate) const fn fraction(minimum: f64, maximum: f64) -> Self {
        Self::Fraction { minimum: Some(minimum), maximum }
    }

    pub(crate) const fn fraction_up_to(maximum: f64) -> Self {
        Self::Fraction { minimum: None, maximum }
    }

    pub(crate) const fn length(maximum: usize) -> Self {
        Self::Length(maximum)
    }

    pub(crate) const fn matching(pattern: Pattern) -> Self {
        Self::Pattern(pattern)
    }

    pub(crate) fn admit(self, text: &str) -> bool {
        match self {
            Self::None => true,
            Self::Whole { minimum, maximum } => js::whole_number(text)
                .is_some_and(|number| number.validate_range(Some(minimum), maximum, None, None)),
            Self::Fraction { minimum, maximum } => js::number(text).is_some_and(|number| {
                number.validate_range(minimum, Some(maximum), Some(0.0), None)
            }),
            Self::Length(maximum) => js::length(text) <= maximum,
            Self::Pattern(pattern) => (pattern.matches)(text),
        }
    }

    /// Completes "must be" for a value of `kind`.
    pub(crate) fn describe(self, kind: impl fmt::Display) -> String {
        match self {
            Self::None => kind.to_string(),
            Self::Whole { minimum, maximum: None } => format!("{kind}, {minimum} or more"),
            Self::Whole { minimum, maximum: Some(maximum) } => {
                format!("{kind} from {minimum} to {maximum}")
            }
            Self::Fraction { minimum: None, maximum } => {
                format!("{kind} above 0, up to {maximum}")
            }
            Self::Fraction { minimum: Some(minimum), maximum } => {
                format!("{kind} from {minimum} to {maximum}")
            }
            Self::Length(maximum) => format!("{kind} of at most {maximum} characters"),
            Self::Pattern(pattern) => pattern.description.to_owned(),
        }
    }
}
