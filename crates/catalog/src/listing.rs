//! Holds a catalog against the models that a running API lists.

use std::fmt;

use opengeni_contracts::DefinitionVersion;
use opengeni_input::codes::MISSING_KEY;
use opengeni_input::json::{self, Node, Read};
use opengeni_input::text::quote;

use crate::Catalog;

/// A model of the API whose turns a catalog is not proved to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The model's id, as the API lists it.
    pub model: String,
    /// What is wrong.
    pub kind: MismatchKind,
}

/// How a catalog's model is not the API's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MismatchKind {
    /// The catalog has no model with that id.
    Missing,
    /// The two have different digests.
    DefinedOtherwise,
    /// The catalog lacks this alias of it, so a turn that asks by that name fails.
    LacksAlias(String),
    /// The API lists no digest for it, so nothing is proved.
    NoDigest,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the API's model {} ", quote(&self.model))?;
        match &self.kind {
            MismatchKind::Missing => f.write_str("is not in this configuration"),
            MismatchKind::DefinedOtherwise => {
                f.write_str("has another digest in this configuration")
            }
            MismatchKind::LacksAlias(alias) => {
                write!(f, "lacks its alias {} in this configuration", quote(alias))
            }
            MismatchKind::NoDigest => f.write_str("is listed without a `definitionVersion`"),
        }
    }
}

/// A catalog is not proved to agree with the API.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ApiError {
    /// The text is not a list of models. The cause quotes none of it.
    #[error("this is not a reply of /v1/config/client: {0}")]
    Malformed(String),
    /// These models do not match. There is at least one.
    #[error("{}", summary(.0))]
    Mismatched(Vec<Mismatch>),
}

fn summary(mismatches: &[Mismatch]) -> String {
    const SHOWN: usize = 5;
    let mut parts: Vec<_> = mismatches.iter().take(SHOWN).map(Mismatch::to_string).collect();
    if mismatches.len() > SHOWN {
        parts.push(format!("and {} more", mismatches.len() - SHOWN));
    }
    parts.join("; ")
}

struct Listed<'a> {
    id: &'a str,
    aliases: Vec<&'a str>,
    version: Option<DefinitionVersion>,
}

impl Catalog {
    /// Proves that this catalog can run every model that an API lists, and returns how many those are.
    /// `reply` is the body of `GET /v1/config/client`, which needs no login.
    ///
    /// A model that only this catalog has fails no turn. No release lists the models of a workspace's
    /// own gateway there, and 0.6.9 lists no subscription's either.
    ///
    /// ```
    /// use opengeni_catalog::{Catalog, Env};
    ///
    /// let reply = r#"{"models": [{"id": "gpt-5.6-sol",
    ///     "definitionVersion": "sha256:9de089377b914cec49ad1ffb2a7d47cc449841ab13ccca60330b78d7ff90991f"}]}"#;
    /// assert_eq!(Catalog::load(&Env::default())?.check_against(reply), Ok(1));
    ///
    /// let narrow = Catalog::load(&Env::from_iter([("OPENGENI_CONTEXT_WINDOW_TOKENS", "400000")]))?;
    /// assert_eq!(
    ///     narrow.check_against(reply).unwrap_err().to_string(),
    ///     "the API's model `gpt-5.6-sol` has another digest in this configuration",
    /// );
    /// # Ok::<(), opengeni_catalog::Report>(())
    /// ```
    pub fn check_against(&self, reply: &str) -> Result<usize, ApiError> {
        let compare = |root: Node<'_>| Some(self.for_turns().compare(&read_models(root).ok()?));
        let reading = json::read(reply, compare).and_then(|outcome| outcome);
        reading.into_result().map_err(|report| ApiError::Malformed(json::summary(&report)))?
    }

    fn compare(&self, listed: &[Listed<'_>]) -> Result<usize, ApiError> {
        let mut mismatches = Vec::new();
        for model in listed {
            if let Some(kind) = self.mismatch(model) {
                mismatches.push(Mismatch { model: model.id.to_owned(), kind });
            }
        }
        if mismatches.is_empty() { Ok(listed.len()) } else { Err(ApiError::Mismatched(mismatches)) }
    }

    fn mismatch(&self, listed: &Listed<'_>) -> Option<MismatchKind> {
        let Some(model) = self.get(listed.id).filter(|model| model.id() == listed.id) else {
            return Some(MismatchKind::Missing);
        };
        let Some(version) = listed.version else { return Some(MismatchKind::NoDigest) };
        if version != model.definition_version() {
            return Some(MismatchKind::DefinedOtherwise);
        }
        let lacking = listed.aliases.iter().find(|alias| self.canonical_id(alias) != listed.id)?;
        Some(MismatchKind::LacksAlias((*lacking).to_owned()))
    }
}

/// Other keys are left alone, as every version of OpenGeni has more of them.
fn read_models(root: Node<'_>) -> Read<Vec<Listed<'_>>> {
    let list = root.get("models").ok_or_else(|| root.refuse(&MISSING_KEY, "has no `models`"))?;
    let models = list.list(|node| {
        let id = node.get("id").ok_or_else(|| node.refuse(&MISSING_KEY, "has no `id`"))?;
        let aliases = node.get("aliases").map(|list| list.list(Node::text)).transpose()?;
        let version =
            node.get("definitionVersion").and_then(Node::as_text).and_then(|it| it.parse().ok());
        Ok(Listed { id: id.text()?, aliases: aliases.unwrap_or_default(), version })
    })?;
    list.ensure(!models.is_empty(), "is empty").map(|()| models)
}
