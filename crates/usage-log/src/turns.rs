//! Claims each stored turn as a worker would. A row holds a prompt, so no finding repeats any text
//! of a row but its id and its model.

use std::io::{self, Read};

use opengeni_config::contracts::TurnExecutionPolicyV1 as Policy;
use opengeni_config::contracts::codes::OTHER_RELEASE;
use opengeni_config::input::Keyword;
use opengeni_config::input::text::{is_slug, quote};
use opengeni_config::policy::{self, PolicyError, Request, TurnRow, metadata};
use opengeni_config::{Catalog, Diagnostic};
use serde::Serialize;

use crate::codes::*;
use crate::finding::{Causes, LogFinding, Place, fault};
use crate::object::{Field, Object};
use crate::rows::{Row, Rows};

const MAX_LISTED: usize = 1_000;
const LISTED_OF_A_CAUSE: usize = 20;
const MAX_ID_BYTES: usize = 64;

/// Which stored turns would still run.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// How many would.
    pub passed: u64,
    /// How many would not, or cannot be read.
    pub failed: u64,
    /// The first 1,000 of those, and the first 20 of each cause.
    pub failures: Vec<FailedTurn>,
    /// One for each of the first 1,000 causes.
    #[serde(skip)]
    pub findings: Vec<LogFinding>,
}

/// A row that a worker would fail, or that cannot be read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FailedTurn {
    /// The line on which it starts.
    pub line: usize,
    /// The turn's id, if the row has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Why it fails.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The keys of its policy that no longer match the model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<&'static str>,
}

impl Verification {
    /// Verifies the [`Rows`] of a file that findings call `name`. Each is a row of `session_turns`,
    /// or only its metadata, or only its policy.
    pub fn of(catalog: &Catalog, name: &str, content: impl Read) -> io::Result<Self> {
        let (mut all, mut causes) = (Self::default(), Causes::default());
        for row in Rows::new(content) {
            let Row { line, text } = row?;
            let Err(turn) = verify(line, text, catalog) else {
                all.passed += 1;
                continue;
            };
            all.failed += 1;
            let rows = causes.add(turn.diagnostic.clone(), Place { file: 0, line }, 1);
            let is_among_first = rows.is_some_and(|rows| rows <= LISTED_OF_A_CAUSE as u64);
            if is_among_first || all.failures.len() < MAX_LISTED {
                all.failures.push(turn);
            }
        }
        Ok(Self { findings: causes.into_findings(&[name.to_owned()]), ..all })
    }

    /// The ids of the first 20 turns that have `finding`.
    pub fn first_ids(&self, finding: &LogFinding) -> Vec<&str> {
        let turns = self.failures.iter().filter(|turn| turn.diagnostic == finding.diagnostic);
        turns.filter_map(|turn| turn.id.as_deref()).take(LISTED_OF_A_CAUSE).collect()
    }
}

impl From<Diagnostic> for FailedTurn {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { line: 0, id: None, diagnostic, fields: Vec::new() }
    }
}

fn verify(
    line: usize,
    text: Result<String, Diagnostic>,
    catalog: &Catalog,
) -> Result<(), FailedTurn> {
    let unreadable = |fault: Diagnostic| FailedTurn { line, ..fault.into() };
    let text = text.map_err(unreadable)?;
    let row = parse(&text, "the row").map_err(unreadable)?;
    claim(&row, &text, catalog).map_err(|turn| {
        let id = row.text(&["id"]).filter(|id| is_slug(id) && id.len() <= MAX_ID_BYTES);
        FailedTurn { line, id: id.map(String::from), ..turn }
    })
}

/// `json` is the text of `row`.
fn claim(row: &Object<'_>, json: &str, catalog: &Catalog) -> Result<(), FailedTurn> {
    if let Some(policy) = policy_in(row, json)? {
        return hold(Some(&policy), row_of(&policy), "", catalog);
    }
    let metadata = column(row, &["metadata"])?
        .ok_or_else(|| malformed("the row is no policy, and has no `metadata`"))?;
    let policy = match metadata.text().as_ref() {
        "null" => None,
        json => policy_in(&parse(json, "the row's `metadata`")?, json)?,
    };
    let Some(model) = column(row, &["model"])?.filter(|it| it.json != "null").map(Field::text)
    else {
        let policy = policy.ok_or_else(|| malformed("the row has no `model`"))?;
        return hold(Some(&policy), row_of(&policy), "", catalog);
    };
    let reasoning_effort = word(row, &["reasoning_effort", "reasoningEffort"])?
        .ok_or_else(|| malformed("the row has no `reasoning_effort`"))?;
    let latency = if catalog.release().has_latency_modes() {
        // The migration that adds the column fills it from the policy.
        word(row, &["latency_mode", "latencyMode"])?.or(policy.as_ref().map(Policy::latency_mode))
    } else {
        None
    };
    let turn = TurnRow { model: &model, reasoning_effort, latency: latency.unwrap_or_default() };
    hold(policy.as_ref(), turn, &row.text(&["source"]).unwrap_or_default(), catalog)
}

/// A turn from before there were policies gets one, by what its `source` is.
fn hold(
    policy: Option<&Policy>,
    row: TurnRow<'_>,
    source: &str,
    catalog: &Catalog,
) -> Result<(), FailedTurn> {
    let outcome = match policy {
        Some(policy) => policy::verify(catalog, policy, row),
        None => policy::resolve(catalog, Request::for_turn_without_policy(row, source))
            .and_then(|policy| policy::verify(catalog, &policy, row)),
    };
    let Err(error) = outcome else { return Ok(()) };
    let fault = match &error {
        PolicyError::Drift(drift) => {
            let mut fault = fault(&DEFINITION_DRIFT, error.to_string());
            if let Some(earlier) = drift.accepted_under {
                fault =
                    fault.with_hint(format!("an upgrade moves every digest; {}", earlier.advice()));
            }
            return Err(FailedTurn { fields: drift.keys(), ..fault.into() });
        }
        PolicyError::OtherRelease(other) => {
            let message =
                format!("the policy's `{}` {}", other.key, other.in_use.lacks(other.since));
            fault(&OTHER_RELEASE, message).with_hint(other.since.advice())
        }
        PolicyError::LatencyNotRunnable { .. } => fault(&LATENCY_NOT_RUNNABLE, error.to_string()),
        PolicyError::RequestedModelMismatch(_) => {
            fault(&REQUESTED_MODEL_MISMATCH, error.to_string())
        }
        _ => not_its_model(policy.map(row_of), row, catalog),
    };
    Err(fault.into())
}

/// The turn's model is gone, or its row is not the one that its policy has `accepted`.
fn not_its_model(accepted: Option<TurnRow<'_>>, row: TurnRow<'_>, catalog: &Catalog) -> Diagnostic {
    let is_id = |id: &str| catalog.for_turns().get(id).is_some_and(|model| model.id() == id);
    let gone = |name, what| fault(&UNKNOWN_MODEL, format!("{} is no longer {what}", quote(name)));
    match accepted {
        None => gone(row.model, "the id or alias of a model"),
        Some(accepted) if !is_id(accepted.model) => gone(accepted.model, "the id of a model"),
        Some(accepted) => {
            let (row, accepted) = (describe(row), describe(accepted));
            fault(&TURN_MISMATCH, format!("the row has {row}, but its policy has {accepted}"))
        }
    }
}

fn describe(TurnRow { model, reasoning_effort, latency }: TurnRow<'_>) -> String {
    format!("{} at {reasoning_effort} effort and {latency} speed", quote(model))
}

fn row_of(policy: &Policy) -> TurnRow<'_> {
    let (reasoning_effort, latency) = (policy.reasoning_effort, policy.latency_mode());
    TurnRow { model: &policy.product_model_id, reasoning_effort, latency }
}

/// The policy that `object` holds as metadata does, or that it is. `json` is its text.
fn policy_in(object: &Object<'_>, json: &str) -> Result<Option<Policy>, Diagnostic> {
    let json = match column(object, &[metadata::KEY])? {
        Some(policy) => policy.json,
        None if object.has("productModelId") => json,
        None => return Ok(None),
    };
    Policy::from_json(json).map(Some).map_err(|error| malformed(error.to_string()))
}

/// `subject` is what a finding calls the text.
fn parse<'a>(json: &'a str, subject: &str) -> Result<Object<'a>, Diagnostic> {
    Object::parse(json).map_err(|error| {
        let predicate = if error.is_eof() { "is cut short" } else { "is not a JSON object" };
        malformed(format!("{subject} {predicate}"))
    })
}

/// The field with one of `names`, even if it is `null`. A join can give a row its session's `model`
/// and `metadata` beside its own, and then there is no telling them apart.
fn column<'o, 'a>(
    row: &'o Object<'a>,
    names: &[&str],
) -> Result<Option<&'o Field<'a>>, Diagnostic> {
    let mut fields = row.0.iter().filter(|field| names.contains(&field.name.as_ref()));
    match (fields.next(), fields.next()) {
        (field, None) => Ok(field),
        _ => Err(malformed(format!("the row has `{}` twice", names[0]))),
    }
}

fn word<K: Keyword>(row: &Object<'_>, names: &[&str]) -> Result<Option<K>, Diagnostic> {
    let Some(field) = column(row, names)?.filter(|it| it.json != "null") else { return Ok(None) };
    let word = K::from_word(&field.text());
    word.map(Some).map_err(|error| malformed(format!("the row's `{}` {error}", names[0])))
}

fn malformed(message: impl Into<String>) -> Diagnostic {
    fault(&MALFORMED_POLICY, message.into())
}
