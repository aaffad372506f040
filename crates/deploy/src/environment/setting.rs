//! What the files tell of a setting, under any of its names.

use opengeni_config::input::js;
use opengeni_config::settings::Variable;

use super::{Environment, Lookup, Unseen};

impl Environment {
    /// Follows the setting's fallback names, as loading does. A blank text counts as none.
    pub(crate) fn setting(&self, variable: &Variable) -> Lookup<'_> {
        let mut setting = Lookup::default();
        for name in variable.names() {
            let Lookup { text, unseen, overrides } = self.lookup(name);
            setting.text = text.filter(|text| !js::is_blank(text));
            setting.unseen = unseen;
            setting.overrides.extend(overrides);
            if setting.is_set() {
                break;
            }
        }
        setting
    }
}

impl Lookup<'_> {
    pub(crate) fn is_set(&self) -> bool {
        self.text.is_some() || self.unseen.is_some()
    }

    pub(crate) fn is_surely_unset(&self) -> bool {
        self.is_certain() && !self.is_set()
    }

    /// Whether nothing unseen has a say in it.
    pub(crate) fn is_certain(&self) -> bool {
        self.sources().next().is_none()
    }

    /// All that has a say in it and cannot be seen.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Unseen> {
        self.unseen.into_iter().chain(&self.overrides)
    }
}
