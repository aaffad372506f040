//! The three shapes that nearly every rule has, and how each is reported.

use opengeni_input::{Diagnostic, Report};

use crate::{Variable, codes};

/// A condition under which other variables become necessary.
#[derive(Clone, Copy)]
pub(crate) struct When<'a> {
    /// Completes "must be set when …".
    pub(crate) text: &'a str,
    /// The variables that make the condition hold.
    pub(crate) given: &'a [&'a str],
    /// How to do without, as in "turn X off".
    pub(crate) otherwise: &'a str,
}

impl When<'_> {
    pub(crate) fn require(self, variable: &str, is_set: bool, report: &mut Report) {
        self.require_or(variable, &[], is_set, report);
    }

    /// `alternatives` would together do in place of `variable`, and `is_met` says whether either is set.
    pub(crate) fn require_or(
        self,
        variable: &str,
        alternatives: &[&str],
        is_met: bool,
        report: &mut Report,
    ) {
        if is_met {
            return;
        }
        let others = match alternatives {
            [] => String::new(),
            _ => format!(" (or {})", alternatives.join(" and ")),
        };
        let value = match Variable::named(variable).and_then(Variable::generator) {
            Some(command) => format!(" to the output of `{command}`"),
            None => String::new(),
        };
        let wanted = [&variable].into_iter().chain(alternatives).copied();
        let predicate = format!("{others} must be set when {}", self.text);
        let error =
            Diagnostic::unmet(&codes::MISSING_VARIABLE, wanted, predicate.trim_start().to_owned());
        self.report_once(error, &format!("set {variable}{value}{others}"), report);
    }

    /// `variable` breaks `rule`, which completes "X … when", until the operator does as `fix` says.
    pub(crate) fn conflict(self, variable: &str, rule: &str, fix: &str, report: &mut Report) {
        let predicate = format!("{rule} when {}", self.text);
        self.report_once(Diagnostic::unmet(&codes::CONFLICT, [variable], predicate), fix, report);
    }

    /// Several features can ask the same of one variable, and that is one fault.
    fn report_once(self, error: Diagnostic, fix: &str, report: &mut Report) {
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

/// Two variables that only work together, each with whether it is set. `given` makes them matter.
pub(crate) fn both_or_neither(pair: [(&str, bool); 2], given: &[&str], report: &mut Report) {
    if let [(set, true), (unset, false)] | [(unset, false), (set, true)] = pair {
        let when = When {
            text: &format!("{set} is set"),
            given: &[&[set], given].concat(),
            otherwise: "leave both out",
        };
        when.require(unset, false, report);
    }
}

/// Numbers that must stay below a limit.
#[derive(Clone, Copy)]
pub(crate) struct Order<'a> {
    /// The variables that add up to the smaller side.
    pub(crate) lower: &'a [&'a str],
    /// Such as "must be less than".
    pub(crate) relation: &'a str,
    /// The variable that sets the limit.
    pub(crate) limit: &'a str,
    /// The variables that bring the rule into play.
    pub(crate) given: &'a [&'a str],
}

impl Order<'_> {
    pub(crate) fn require(self, holds: bool, report: &mut Report) {
        let Self { lower, relation, limit, given } = self;
        if holds {
            return;
        }
        let added =
            lower.iter().skip(1).fold(String::new(), |sum, name| sum + "plus " + name + " ");
        let wanted = lower.iter().copied().chain([limit]);
        let error =
            Diagnostic::unmet(&codes::CONFLICT, wanted, format!("{added}{relation} {limit}"));
        let hint = format!("lower {}, or raise {limit}", lower.join(" or "));
        report.push_if_readable(error.given(given.iter().copied()).with_hint(hint));
    }
}
