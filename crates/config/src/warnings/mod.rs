//! Mistakes that load. A warning on a sound deployment is a bug, so each check errs towards silence.

mod deployment;
mod spelling;
mod values;

use opengeni_catalog::Catalog;
use opengeni_input::{Env, Report, Set, js};
use opengeni_settings::{Settings, Variable};

pub(crate) fn check(env: &Env, settings: &Settings, catalog: &Catalog, report: &mut Report) {
    let passed_on: Set<_> = settings.sandbox.variable_names().into_iter().collect();
    for (name, text) in env.iter().filter(|(_, text)| !js::is_blank(text)) {
        match Variable::named(name) {
            Some(variable) if !variable.is_in(settings.release) => {
                spelling::other_release(variable, settings.release, report)
            }
            Some(variable) if Variable::name_in(variable.name, env) == name => {
                values::check(variable, name, text, report)
            }
            None if catalog.reads_key_from(name) => values::check_secret(name, text, report),
            None if !passed_on.contains(name) => spelling::check(name, text, report),
            _ => {}
        }
    }
    deployment::check(settings, catalog, report);
}
