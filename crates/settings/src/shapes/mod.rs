//! What the code that uses a setting needs of it, beyond what loading asks.
//!
//! A rule belongs here only if OpenGeni, a library that it pins or the service that it calls fails
//! on the value: a false alarm is as bad as a miss.

mod cors;
mod database;
mod keys;
mod nats;
mod storage;
mod temporal;
mod text;
mod web;

use std::borrow::Cow;

use opengeni_input::{Code, Diagnostic, Report};

pub use self::web::api_base_fault;
pub(crate) use self::{
    cors::*, database::*, keys::*, nats::*, storage::*, temporal::*, text::*, web::*,
};
use crate::{Settings, codes};

/// `Err` is the first thing that is wrong with a value.
type Verdict = Result<(), Fault>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// Completes "it takes". What stands in backticks after "such as" must pass.
    pub(crate) takes: &'static str,
    /// For a secret that the operator makes up, a command that prints a good one.
    pub(crate) generator: Option<&'static str>,
    rules: fn(&str, &Settings) -> Verdict,
}

const fn shape(takes: &'static str, rules: fn(&str, &Settings) -> Verdict) -> Shape {
    Shape { takes, generator: None, rules }
}

impl Shape {
    fn judge(self, text: &str, settings: &Settings) -> Verdict {
        (self.rules)(text, settings)
    }

    /// What is wrong with `text` in itself, about no variable yet.
    pub(crate) fn fault(self, text: &str, settings: &Settings) -> Option<Diagnostic> {
        self.judge(text, settings).err().map(|fault| fault.finding(self))
    }

    /// Reports what is wrong with `text`, which is the value of `name`.
    pub(crate) fn check(self, name: &str, text: &str, settings: &Settings, report: &mut Report) {
        let Err(fault) = self.judge(text, settings) else { return };
        if fault.wanted.is_empty() {
            return report.push_if_readable(fault.finding(self).about(name));
        }
        for &wanted in fault.wanted {
            // Several settings can need the same one.
            let is_told = report.warnings().any(|it| it.variables().iter().take(1).eq([wanted]));
            if settings.get(wanted).is_none() && !is_told {
                let finding = Diagnostic::unmet(fault.code, [wanted], fault.predicate.clone());
                report.push_if_readable(fault.completing(finding.given([name]), self));
            }
        }
    }
}

/// A finding that costs nothing until it is reported.
struct Fault {
    code: &'static Code,
    predicate: Cow<'static, str>,
    hint: Option<&'static str>,
    /// The other variables that the rule reads.
    given: &'static [&'static str],
    /// If there are any, the finding is about each of these that is unset.
    wanted: &'static [&'static str],
}

fn fault(code: &'static Code, predicate: impl Into<Cow<'static, str>>) -> Fault {
    Fault { code, predicate: predicate.into(), hint: None, given: &[], wanted: &[] }
}

fn unusable(predicate: &'static str) -> Fault {
    fault(&codes::UNUSABLE_TEXT, predicate)
}

/// The last rule of a shape whose setting works only with all of `wanted`.
fn needs(wanted: &'static [&'static str], predicate: &'static str) -> Fault {
    fault(&codes::NEEDED_VARIABLE, predicate).wanting(wanted)
}

impl Fault {
    fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    fn given(self, given: &'static [&'static str]) -> Self {
        Self { given, ..self }
    }

    fn wanting(self, wanted: &'static [&'static str]) -> Self {
        Self { wanted, ..self }
    }

    fn when(self, is_broken: bool) -> Verdict {
        if is_broken { Err(self) } else { Ok(()) }
    }

    fn finding(&self, shape: Shape) -> Diagnostic {
        self.completing(Diagnostic::new(self.code, [], self.predicate.clone()), shape)
    }

    fn completing(&self, finding: Diagnostic, shape: Shape) -> Diagnostic {
        let finding = finding.given(self.given.iter().copied());
        match self.hint {
            Some(hint) => finding.with_hint(hint),
            None if self.code == &codes::UNUSABLE_TEXT => {
                finding.with_hint(format!("give it {}", shape.takes))
            }
            None => finding,
        }
    }
}
