//! The forms that nearly every rule has, and how each is reported.

use opengeni_input::Diagnostic;

use crate::loader::Loader;
use crate::names::OPENGENI_ENVIRONMENT;
use crate::{Variable, codes};

/// A condition that holds, and under which other variables become necessary.
pub(crate) struct When<'a> {
    /// Completes "must be set when …".
    pub(crate) text: String,
    /// The variables that make the condition hold.
    pub(crate) given: Vec<&'a str>,
    /// How to do without, as in "turn X off".
    pub(crate) otherwise: &'a str,
}

/// The condition that `variable` is in `state`, such as "is on".
pub(crate) fn when<'a>(variable: &'a str, state: &str, otherwise: &'a str) -> When<'a> {
    When { text: format!("{variable} {state}"), given: vec![variable], otherwise }
}

impl<'a> When<'a> {
    pub(crate) fn given(mut self, variables: &[&'a str]) -> Self {
        self.given.extend(variables);
        self
    }

    pub(crate) fn outside_local(&self) -> Self {
        let text = format!("{}, outside local and test environments", self.text);
        Self { text, given: self.given.clone(), ..*self }.given(&[OPENGENI_ENVIRONMENT])
    }

    pub(crate) fn require(&self, variables: &[&str], loader: &mut Loader<'_>) {
        for variable in variables {
            if !loader.has(variable) {
                self.missing(variable, &[], loader);
            }
        }
    }

    /// `others` would together do in place of `variable`.
    pub(crate) fn require_or(&self, variable: &str, others: &[&str], loader: &mut Loader<'_>) {
        if !loader.has(variable) && !others.iter().all(|other| loader.has(other)) {
            self.missing(variable, others, loader);
        }
    }

    pub(crate) fn missing(&self, variable: &str, others: &[&str], loader: &mut Loader<'_>) {
        let or = match others {
            [] => String::new(),
            _ => format!(" (or {})", others.join(" and ")),
        };
        let value = match Variable::named(variable).and_then(Variable::generator) {
            Some(command) => format!(" to the output of `{command}`"),
            None => String::new(),
        };
        let wanted = [&variable].into_iter().chain(others).copied();
        let predicate = format!("{or} must be set when {}", self.text).trim_start().to_owned();
        let error = Diagnostic::unmet(&codes::MISSING_VARIABLE, wanted, predicate);
        self.report(error, &format!("set {variable}{value}{or}"), loader);
    }

    /// `variable` breaks `rule`, which completes "X … when", until the operator does as `fix` says.
    pub(crate) fn conflict(&self, variable: &str, rule: &str, fix: &str, loader: &mut Loader<'_>) {
        let predicate = format!("{rule} when {}", self.text);
        self.report(Diagnostic::unmet(&codes::CONFLICT, [variable], predicate), fix, loader);
    }

    /// Several features can ask the same of one variable, and that is one fault.
    fn report(&self, error: Diagnostic, fix: &str, Loader { report, .. }: &mut Loader<'_>) {
        let asks_the_same = |earlier: &Diagnostic| {
            earlier.code() == error.code()
                && earlier.variables().first() == error.variables().first()
        };
        if !report.errors().any(asks_the_same) {
            let hint = format!("{fix}, or {}", self.otherwise);
            report.push_if_readable(error.given(self.given.iter().copied()).with_hint(hint));
        }
    }
}

impl Loader<'_> {
    /// Two variables that only work together. `given` makes them matter.
    pub(crate) fn both_or_neither(&mut self, pair: [&str; 2], given: &[&str]) {
        if let Some(set) = pair.into_iter().find(|variable| self.has(variable)) {
            when(set, "is set", "leave both out").given(given).require(&pair, self);
        }
    }

    /// Reports that the sum of `lower` breaks a `rule` about `limit`, such as "must be less than".
    pub(crate) fn too_high(&mut self, lower: &[&str], rule: &str, limit: &str, given: &[&str]) {
        let added =
            lower.iter().skip(1).fold(String::new(), |sum, name| sum + "plus " + name + " ");
        let wanted = lower.iter().copied().chain([limit]);
        let error = Diagnostic::unmet(&codes::CONFLICT, wanted, format!("{added}{rule} {limit}"));
        let hint = format!("lower {}, or raise {limit}", lower.join(" or "));
        self.report.push_if_readable(error.given(given.iter().copied()).with_hint(hint));
    }
}
