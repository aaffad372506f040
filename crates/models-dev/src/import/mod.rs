//! From a provider of the source to a registry that loads.

mod entry;
mod importer;
mod model;
mod provider;
mod registry;
mod request;
mod route;
mod secrets;
mod select;

use opengeni_config::input::text::quote;
use opengeni_config::input::{Map, Set};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;
use opengeni_config::{Config, Diagnostic, Env, Report, Role};

use self::entry::Entry;
use self::importer::Importer;
use self::registry::Registry;
pub use self::request::{Import, ImportError, ImportRequest};
use self::route::Protocol;
use self::select::Models;
use crate::names::api_root;
use crate::source::PriceSource;

const UPDATED: &str =
    "an entry is updated, which can fail accepted turns (see `opengeni-config diff`)";

impl PriceSource<'_> {
    /// Imports one provider's models. `env` is the deployment's, and gives the release, the default
    /// effort and the registry in use.
    pub fn import(&self, request: &ImportRequest<'_>, env: &Env) -> Result<Import, ImportError> {
        let Some(provider) = self.providers.get(request.provider) else {
            return Err(select::unknown("provider", request.provider, &self.providers));
        };
        let mut in_use = Vec::new();
        if let Some(registry) = env.non_blank(REGISTRY).filter(|_| request.merge) {
            in_use = entry::read_all(registry).map_err(|_| ImportError::MalformedRegistry)?;
            secrets::ensure_none(registry, env, request.base_url)?;
        }
        Importer::new(*request, provider, env).run(in_use)
    }
}

impl<'a> Importer<'a> {
    fn run(mut self, in_use: Vec<Entry>) -> Result<Import, ImportError> {
        let present = self.present_entry(&in_use)?;
        if let (None, Some(entry)) = (&self.given_url, &present) {
            self.given_url = self.chosen_url(entry);
        }
        let mut models = match self.request.models {
            [] => self.runnable_models()?,
            _ => self.named_models()?,
        };
        let main = present.map_or_else(|| self.new_entry(), Ok)?;

        let mut registry = Registry::new(in_use, main.clone());
        let mut updated = Set::default();
        for entry in registry.models_mut() {
            let Some(&model) = models.get(entry.upstream_id().as_str()) else { continue };
            let before = serde_json::to_value(&entry).ok();
            self.write(model, entry);
            if serde_json::to_value(&entry).ok() != before {
                self.remark_on(model, UPDATED);
            }
            updated.insert(&model.id);
        }
        models.retain(|_, model| !updated.contains(&model.id));
        self.add(&models, &main, &mut registry)?;

        let registry = self.checked(&registry.into_providers())?;
        Ok(Import { registry, remarks: self.remarks })
    }

    /// Adds each model to the provider that has its URL and protocol.
    fn add(
        &mut self,
        models: &Models<'a>,
        main: &Entry,
        to: &mut Registry,
    ) -> Result<(), ImportError> {
        let listed_url = self.provider.url().map(|url| api_root(url).to_owned());
        let usual_url = self.given_url.clone().or(listed_url).or(main.text("baseUrl"));
        let (usual_url, usual_api) = (usual_url.unwrap_or_default(), self.usual_api(main));

        // The usual route comes first, because the first to be added gets the provider's own id.
        let mut by_route = Map::from_iter([((None, usual_api), Vec::new())]);
        for &model in models.values() {
            let url = self.other_url(model).filter(|_| self.given_url.is_none());
            let api = Protocol::of_model(model).map_or(usual_api, Protocol::api);
            by_route.entry((url, api)).or_default().push(model);
        }
        for ((url, api), models) in by_route.into_iter().filter(|(_, models)| !models.is_empty()) {
            let place = to.place(url.unwrap_or(&usual_url), api)?;
            for model in models {
                let mut entry = Entry::default();
                entry.set("id", format!("{}/{}", to.id, model.id));
                entry.set("upstreamModelId", &model.id);
                entry.set_label(model.name.as_deref());
                self.write(model, &mut entry);
                let id = to.add(place, entry)?;
                if id != to.id {
                    let text = format!("another URL or protocol takes the provider {}", quote(&id));
                    self.remark_on(model, &text);
                }
            }
        }
        Ok(())
    }

    /// The registry as text, once it has been loaded as the deployment would load it.
    fn checked(&mut self, providers: &[Entry]) -> Result<String, ImportError> {
        let registry = serde_json::to_string(providers).unwrap_or_default();
        let mut env = self.env.clone();
        env.set(REGISTRY, &registry);
        let mut unset_keys = Vec::new();
        for name in providers.iter().filter_map(|provider| provider.text("apiKeyEnv")) {
            if !name.is_empty() && env.non_blank(&name).is_none() {
                env.set(&name, "a-stand-in-for-the-real-key");
                unset_keys.push(name);
            }
        }

        let mut report = Report::default();
        Config::read(&env, &mut report);
        let is_ours = |it: &&Diagnostic| it.variables_in(Role::Faulty).any(|it| it == REGISTRY);
        let errors: Vec<_> =
            report.errors().filter(is_ours).take(5).map(Diagnostic::message).collect();
        if !errors.is_empty() {
            return Err(ImportError::WouldNotLoad(errors));
        }
        for warning in report.diagnostics().iter().filter(is_ours) {
            self.remark(format!("{}; {}", warning.message(), warning.hint()));
        }
        for name in unset_keys {
            self.remark(format!("put the provider's key in {name}"));
        }
        Ok(registry)
    }
}
