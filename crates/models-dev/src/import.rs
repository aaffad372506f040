//! From a provider of the source to a registry that loads.

use opengeni_config::contracts::Release;
use opengeni_config::input::text::{near_miss, quote};
use opengeni_config::input::{Map, Role, Set};
use opengeni_config::settings::names::OPENGENI_MODEL_PROVIDERS_JSON as REGISTRY;
use opengeni_config::{Config, Diagnostic, Env, Report, Severity};

use crate::PriceSource;
use crate::main_entry::{chosen_url, has_blank, new_entry, present_entry, set_label, usual_api};
use crate::model_entry::Writer;
use crate::providers::Providers;
use crate::registry::{self, Object, set, text};
use crate::request::{Import, ImportError, ImportRequest, Remark, Remarks};
use crate::route::{self, Protocol};
use crate::source::{Model, Provider, api_root};
use opengeni_deploy::Workload;

impl PriceSource<'_> {
    /// Imports one provider's models for the release and the settings of `workload`.
    pub fn import(
        &self,
        request: &ImportRequest<'_>,
        workload: &Workload,
    ) -> Result<Import, ImportError> {
        let (_, provider) = find("provider", request.provider, &self.providers)?;
        let mut remarks = Remarks::default();
        let in_use =
            if request.merge { registry::in_use(workload, request.base_url)? } else { Vec::new() };
        let present = present_entry(&in_use, request, provider)?.cloned();
        let given_url =
            request.base_url.or_else(|| chosen_url(present.as_ref()?, provider)).map(str::to_owned);
        let is_url_given = given_url.is_some();
        let mut models = select(request, provider, is_url_given, &mut remarks)?;
        let main = present.map_or_else(|| new_entry(request, provider, &mut remarks), Ok)?;
        let listed_url = provider.api.as_deref().map(api_root).or(text(&main, "baseUrl"));
        let main_url = given_url.unwrap_or_else(|| listed_url.unwrap_or_default().to_owned());
        let main_api = usual_api(&main, provider);

        let route = |model: &Model<'_>| {
            let url = route::other_url(model, provider).filter(|_| !is_url_given);
            (
                url.unwrap_or(&main_url).to_owned(),
                Protocol::of_model(model).map_or(main_api, Protocol::api),
            )
        };
        // The first model to be added decides which entry gets the provider's own id.
        models.sort_by_cached_key(|(_, model)| route(model) != (main_url.clone(), main_api));
        let writer = writer(request, workload)?;
        let mut providers = Providers::new(in_use, main);
        for (name, model) in models {
            let mut losses = Vec::new();
            let is_present = providers.update(name, |entry| {
                let before = entry.clone();
                losses.extend(writer.write(model, entry));
                losses.extend((*entry != before).then(|| UPDATED.to_owned()));
            });
            if !is_present {
                let (mut entry, (url, api)) = (Object::default(), route(model));
                if url.contains("${") {
                    return Err(has_blank(&url));
                }
                set(&mut entry, "id", providers.model_id(name));
                set(&mut entry, "upstreamModelId", name);
                set_label(&mut entry, model.name.as_deref());
                losses = writer.write(model, &mut entry);
                let further = providers.add(entry, &url, api);
                losses.extend(
                    further.map(|id| {
                        format!("another URL or protocol takes the provider {}", quote(id))
                    }),
                );
            }
            for loss in losses {
                remarks.add(loss, Some(name));
            }
        }

        let registry = check(&providers.all, workload, &mut remarks)?;
        let remark = |(text, models): (_, Set<&str>)| Remark {
            text,
            models: models.into_iter().map(str::to_owned).collect(),
        };
        Ok(Import { registry, remarks: remarks.0.into_iter().map(remark).collect() })
    }
}

const UPDATED: &str =
    "an entry is updated, which can fail accepted turns (see `opengeni-config diff`)";

fn find<'a, T>(
    kind: &str,
    id: &str,
    all: &'a Map<String, T>,
) -> Result<(&'a str, &'a T), ImportError> {
    all.get_key_value(id).map(|(id, it)| (id.as_str(), it)).ok_or_else(|| {
        let help = near_miss(id, all.keys().map(String::as_str))
            .map(|meant| format!("; did you mean {}?", quote(meant)));
        ImportError::Lacking(format!(
            "the source has no {kind} {}{}",
            quote(id),
            help.unwrap_or_default()
        ))
    })
}

/// The models that are named, or else those that can run a turn.
fn select<'a>(
    request: &ImportRequest<'_>,
    provider: &'a Provider<'a>,
    is_url_given: bool,
    remarks: &mut Remarks<'a>,
) -> Result<Vec<(&'a str, &'a Model<'a>)>, ImportError> {
    let mut models = Vec::new();
    for name in request.models.iter().collect::<Set<_>>() {
        let (name, model) = find("model", name, &provider.models)?;
        let obstacle =
            route::obstacle(model, provider, is_url_given).filter(|it| *it != route::OWN_URL);
        if let Some(obstacle) = obstacle {
            remarks.add(format!("a named model is imported although {obstacle}"), Some(name));
        }
        models.push((name, model));
    }
    if !models.is_empty() {
        return Ok(models);
    }
    let mut left_out = Map::<_, Vec<_>>::default();
    for (name, model) in &provider.models {
        match route::obstacle(model, provider, is_url_given) {
            Some(obstacle) => left_out.entry(obstacle).or_default().push(name.as_str()),
            None => models.push((name.as_str(), model)),
        }
    }
    let (all, id) = (provider.models.len(), quote(request.provider));
    if models.is_empty() {
        let reasons: Vec<_> = left_out.keys().copied().collect();
        let fix = if reasons.contains(&route::OTHER_PROTOCOL) {
            "give the URL of an OpenAI-style API with --base-url"
        } else {
            "--model imports one all the same"
        };
        return Err(ImportError::Lacking(match all {
            0 => format!("the source lists no models for {id}"),
            _ => format!(
                "each of the {all} models of {id} is left out because {}; {fix}",
                reasons.join(", or ")
            ),
        }));
    }
    if models.len() < all {
        let left = all - models.len();
        remarks.add(
            format!(
                "{left} of {all} models cannot run a turn and are left out; --model imports one"
            ),
            None,
        );
    }
    for (obstacle, names) in left_out {
        remarks
            .0
            .insert(format!("a model is left out because {obstacle}"), names.into_iter().collect());
    }
    Ok(models)
}

fn writer(request: &ImportRequest<'_>, workload: &Workload) -> Result<Writer, ImportError> {
    // The catalog alone knows what it assumes of a model, so it is asked.
    const SAMPLE: &str = r#"[{"id": "p", "baseUrl": "https://p.example/v1", "apiKey": "k",
                              "models": [{"id": "p/m", "reasoningEffort": true}]}]"#;
    let release = workload.config().release();
    let env = Env::from_iter([(Release::VARIABLE, release.as_str()), (REGISTRY, SAMPLE)]);
    let sample = Config::read(&env, &mut Report::default());
    let model = sample.catalog().get("p/m").ok_or(ImportError::WouldNotLoad(Vec::new()))?;
    Ok(Writer {
        release,
        boundary: request.boundary,
        margin_bps: request.margin_bps,
        default_effort: workload.config().settings().models.default_effort,
        assumed: model.capabilities().clone(),
    })
}

/// Loads the result as `workload` would, so that nothing is returned that `check` would refuse.
fn check(
    providers: &[Object],
    workload: &Workload,
    remarks: &mut Remarks<'_>,
) -> Result<String, ImportError> {
    let registry = serde_json::to_string(providers).map_err(|_| ImportError::MalformedRegistry)?;
    let mut env = workload.env().clone();
    env.set(Release::VARIABLE, workload.config().release().as_str());
    env.set(REGISTRY, &registry);
    let variables =
        providers.iter().filter_map(|it| text(it, "apiKeyEnv")).filter(|it| !it.is_empty());
    let unset: Set<_> = variables.filter(|name| env.non_blank(name).is_none()).collect();
    unset.iter().for_each(|name| env.set(name, "a-stand-in-for-the-real-key"));

    let mut report = Report::default();
    Config::read(&env, &mut report);
    let is_of_registry =
        |it: &&Diagnostic| it.variables_in(Role::Faulty).any(|name| name == REGISTRY);
    let (errors, doubts): (Vec<_>, Vec<_>) = report
        .diagnostics()
        .iter()
        .filter(is_of_registry)
        .partition(|it| it.severity() == Severity::Error);
    if !errors.is_empty() {
        return Err(ImportError::WouldNotLoad(
            errors.into_iter().take(5).map(Diagnostic::message).collect(),
        ));
    }
    for doubt in doubts {
        remarks.add(format!("{}; {}", doubt.message(), doubt.hint()), None);
    }
    unset.iter().for_each(|name| remarks.add(format!("put the provider's key in {name}"), None));
    Ok(registry)
}
