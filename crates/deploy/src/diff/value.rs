//! What a workload shows of one setting, and what it leaves unseen.

use opengeni_config::Release;
use opengeni_config::catalog::DigestInput;
use opengeni_config::settings::Variable;
use opengeni_config::settings::names::OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY;

use crate::environment::Unseen;
use crate::workload::Workload;

/// Stands for the text of a setting of which only its presence matters.
const PRESENT: &str = "present";

/// Two equal values give a process the same text, provided that the unseen sources stay as they are.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Value<'a> {
    /// The text, if it is set and can be seen. An unseen source may yet override it.
    pub(super) text: Option<&'a str>,
    /// Whether it is set to a text that cannot be seen.
    pub(super) is_unknown: bool,
    /// All that may decide it and cannot be seen.
    pub(super) unseen: Vec<Unseen>,
}

impl<'a> Value<'a> {
    /// Follows the setting's fallbacks, as loading does.
    pub(super) fn named(variable: &str, workload: &'a Workload) -> Self {
        let mut value = Self::default();
        for name in Variable::named(variable).into_iter().flat_map(Variable::names) {
            let lookup = workload.environment.lookup(name);
            value.unseen.extend(lookup.overrides.into_iter().chain(lookup.unseen.cloned()));
            value.is_unknown = lookup.unseen.is_some();
            value.text = workload.env().non_blank(name);
            if value.is_unknown || value.text.is_some() {
                break;
            }
        }
        value
    }

    /// As much of a setting as a digest depends on.
    pub(super) fn hashed(input: DigestInput, workload: &'a Workload) -> Self {
        let release = workload.config().release();
        let value = Self::named(input.variable, workload);
        if input.variable == Release::VARIABLE {
            // OpenGeni does not read this variable: the images decide which release it is.
            Self::seen(release.as_str())
        } else if !Variable::named(input.variable).is_some_and(|it| it.is_in(release)) {
            Self::default()
        } else if input.only_if_set && (value.is_unknown || value.text.is_some()) {
            Self::seen(PRESENT)
        } else {
            value
        }
    }

    fn seen(text: &'a str) -> Self {
        Self { text: Some(text), ..Self::default() }
    }

    /// What to call each thing that is unseen, such as "Secret `runtime`".
    pub(super) fn sources(&self) -> impl Iterator<Item = String> {
        self.unseen.iter().map(|it| it.source.clone())
    }
}

/// As [`DigestInput::named`], by a setting's fallback names too.
pub(super) fn digest_input(name: &str) -> Option<DigestInput> {
    DigestInput::named(Variable::named(name)?.name)
}

/// The settings that accepted turns or stored data depend on.
pub(super) fn vital_settings() -> impl Iterator<Item = &'static str> {
    DigestInput::ALL
        .iter()
        .map(|input| input.variable)
        .chain([OPENGENI_ENVIRONMENTS_ENCRYPTION_KEY])
}
