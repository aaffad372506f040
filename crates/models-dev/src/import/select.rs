//! Which of a provider's models are imported.

use opengeni_config::input::Map;
use opengeni_config::input::text::{near_miss, quote};

use super::importer::Importer;
use super::request::ImportError;
use super::route::{Protocol, has_blank};
use crate::source::Model;

const OTHER_PROTOCOL: &str = "its protocol is not OpenAI's";
const OWN_URL: &str = "it needs a --base-url of its own";

/// Models by their ids in the source.
pub(super) type Models<'a> = Map<&'a str, &'a Model<'a>>;

impl<'a> Importer<'a> {
    /// The models that the request names, whether they can run a turn or not.
    pub(super) fn named_models(&mut self) -> Result<Models<'a>, ImportError> {
        let mut models = Models::default();
        for id in self.request.models {
            let model = self.provider.models.get(id);
            let model = model.ok_or_else(|| unknown("model", id, &self.provider.models))?;
            if let Some(obstacle) = self.obstacle(model).filter(|it| *it != OWN_URL) {
                self.remark_on(model, &format!("a named model is imported although {obstacle}"));
            }
            models.insert(id, model);
        }
        Ok(models)
    }

    pub(super) fn runnable_models(&mut self) -> Result<Models<'a>, ImportError> {
        let (all, provider) = (self.provider.models.len(), quote(self.request.provider));
        if all == 0 {
            return Err(ImportError::Lacking(format!("the source lists no models for {provider}")));
        }
        let mut models = Models::default();
        let mut left_out = Map::<_, Vec<_>>::default();
        for (id, model) in &self.provider.models {
            match self.obstacle(model) {
                Some(obstacle) => left_out.entry(obstacle).or_default().push(model),
                None => _ = models.insert(id, model),
            }
        }
        if models.is_empty() {
            let reasons = left_out.keys().copied().collect::<Vec<_>>().join(", or ");
            let fix = if left_out.contains_key(OTHER_PROTOCOL) {
                "give the URL of an OpenAI-style API with --base-url"
            } else {
                "--model imports one all the same"
            };
            return Err(ImportError::Lacking(format!(
                "each of the {all} models of {provider} is left out because {reasons}; {fix}"
            )));
        }
        let left = all - models.len();
        if left > 0 {
            self.remark(format!(
                "{left} of {all} models cannot run a turn and are left out; --model imports one"
            ));
        }
        for (obstacle, models) in left_out {
            for model in models {
                self.remark_on(model, &format!("a model is left out because {obstacle}"));
            }
        }
        Ok(models)
    }

    /// Why a turn could not run on `model`. What the source does not say counts in its favour.
    fn obstacle(&self, model: &Model<'_>) -> Option<&'static str> {
        let outputs = model.modalities.as_ref().and_then(|it| it.output.as_ref());
        let is_url_given = self.given_url.is_some();
        let usual_protocol = (!is_url_given).then(|| Protocol::of_provider(self.provider));
        if model.status.as_deref() == Some("deprecated") {
            Some("it is deprecated")
        } else if outputs.is_some_and(|kinds| !kinds.iter().any(|kind| kind == "text")) {
            Some("it writes no text")
        } else if model.tool_call == Some(false) {
            Some("it calls no tools")
        } else if Protocol::of_model(model).or(usual_protocol) == Some(Protocol::Other) {
            Some(OTHER_PROTOCOL)
        } else {
            self.other_url(model).filter(|url| is_url_given || has_blank(url)).and(Some(OWN_URL))
        }
    }
}

/// The error for a provider or a model that is not among `all`. `kind` says which it is.
pub(super) fn unknown<T>(kind: &str, id: &str, all: &Map<String, T>) -> ImportError {
    let missing = format!("the source has no {kind} {}", quote(id));
    ImportError::Lacking(match near_miss(id, all.keys().map(String::as_str)) {
        Some(meant) => format!("{missing}; did you mean {}?", quote(meant)),
        None => missing,
    })
}
