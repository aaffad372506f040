//! Mistakes that load. A warning on a sound deployment is a bug, so each check errs towards silence.

mod addresses;
mod database;
mod deployment;
mod placeholders;
mod spelling;
mod values;

use std::cell::LazyCell;

use opengeni_catalog::Catalog;
use opengeni_input::text::near_miss;
use opengeni_input::{Env, Report, Set, js};
use opengeni_settings::names::*;
use opengeni_settings::{Settings, Variable};

/// `own` are the variables that the calling service reads for itself.
pub(crate) fn check(
    env: &Env,
    own: &[&str],
    settings: &Settings,
    catalog: &Catalog,
    report: &mut Report,
) {
    let release = settings.release;
    let exposure = deployment::Exposure::of(&settings.service);
    let needs_real_secrets = exposure.is_deployed || exposure.has_public_address;
    let lists = [OPENGENI_MODEL_PROVIDERS_JSON, OPENGENI_SANDBOX_ENV_ALLOWLIST];
    let faulty_lists = lists.map(|list| env.get(list).filter(|_| !report.is_readable(list)));
    // A list that has an error or a misspelt name still shows which variables it is meant to use.
    let in_use = LazyCell::new(|| {
        let is_misspelt =
            |name| Variable::named(name).is_none() && near_miss(name, lists).is_some();
        let misspelt = env.iter().filter(|(name, _)| is_misspelt(*name)).map(|(_, text)| text);
        let mentioned = faulty_lists.into_iter().flatten().chain(misspelt).flat_map(identifiers);
        let passed_on = settings.sandbox.variable_names();
        mentioned.chain(passed_on).chain(own.iter().copied()).collect::<Set<_>>()
    });

    for (name, text) in env.iter().filter(|(_, text)| !js::is_blank(text)) {
        match Variable::named(name).filter(|variable| variable.is_in(release)) {
            Some(variable) if Variable::name_in(variable.name, env) == name => {
                values::check_setting(variable, name, text, needs_real_secrets, report);
            }
            None if catalog.reads_key_from(name) => {
                values::check_key(name, text, needs_real_secrets, report)
            }
            None => {
                values::check_foreign(name, text, env, report);
                if spelling::looks_like_ours(name) && !in_use.contains(name) {
                    spelling::check(name, text, release, report);
                }
            }
            Some(_) => {}
        }
    }
    if needs_real_secrets {
        placeholders::check_documents(env, settings, catalog, report);
    }
    addresses::check(env, settings, catalog, report);
    deployment::check(settings, catalog, exposure, report);
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}
