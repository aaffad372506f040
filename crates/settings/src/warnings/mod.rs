//! Mistakes that load. A warning on a sound deployment is a bug, so each check errs towards silence.

mod deployment;
mod placeholders;
mod spelling;
mod values;

use std::cell::LazyCell;

use opengeni_input::text::near_miss;
use opengeni_input::{Env, Report, Set, js};

pub use self::values::reference_fault;
use crate::names::*;
use crate::{ComponentVariable, Settings, Variable, other_release};

/// The settings that give a use to other variables, by naming them.
const LISTS: [&str; 2] = [OPENGENI_MODEL_PROVIDERS_JSON, OPENGENI_SANDBOX_ENV_ALLOWLIST];

/// `own` are the variables that the calling service reads for itself.
pub(crate) fn check(settings: &Settings, env: &Env, own: &[&str], report: &mut Report) {
    let release = settings.release;
    let listed = LazyCell::new(|| listed_names(env));
    let mut unread = Vec::new();
    for (name, text) in env.iter().filter(|(_, text)| !js::is_blank(text)) {
        if let Some(variable) = Variable::named(name).filter(|it| it.is_in(release)) {
            if Variable::name_in(variable.name, env) == name {
                values::check_setting(variable, name, text, settings, report);
            }
            continue;
        }
        // The catalog judges a provider's key.
        if let Some(lost) = values::lost_setting(text, env).filter(|_| !listed.contains(name)) {
            report.push(lost.about(name));
        }
        if !spelling::looks_like_ours(name) || spelling::is_service_link(name, text) {
            continue;
        }
        if let Some(variable) = ComponentVariable::named(name).filter(|it| it.is_in(release)) {
            variable.check(text, settings, report);
        } else if !own.contains(&name) && !listed.contains(name) {
            unread.push(name);
        }
    }
    other_release::check_names(&unread, release, report);
    for name in unread {
        spelling::check(name, report);
    }
    if settings.is_exposed {
        placeholders::check_documents(settings, report);
    }
    deployment::check(settings, report);
}

/// Every word of those lists. One that has an error or a misspelt name still shows which variables
/// it is meant to use.
fn listed_names(env: &Env) -> Set<&str> {
    let is_list = |name: &str| match Variable::named(name) {
        Some(_) => LISTS.contains(&name),
        None => near_miss(name, LISTS).is_some(),
    };
    let is_outside_a_name = |c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '.');
    let lists = env.iter().filter(|(name, _)| is_list(name));
    lists.flat_map(|(_, text)| text.split(is_outside_a_name)).collect()
}
