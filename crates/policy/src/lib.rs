//! A turn from acceptance to charge.
//!
//! The API [`resolve`]s a policy when it accepts a turn, and stores it with the turn. A worker
//! [`verify`]s it before running the turn, which is the only way to get a [`Turn`].
//!
//! ```
//! use opengeni_policy::ReasoningEffort::High;
//! use opengeni_policy::{Catalog, Env, Reply, Request, Source, TurnRow, metadata, resolve, verify};
//!
//! let catalog = Catalog::load(&Env::default())?;
//! let policy = resolve(&catalog, Request::explicit("gpt-5.6-sol", High, Source::Explicit))?;
//! let mut stored = serde_json::Map::new();
//! metadata::write(&mut stored, &policy);
//!
//! let policy = metadata::read(&stored.into())?.expect("it was just written");
//! let turn = verify(&catalog, &policy, TurnRow { model: "gpt-5.6-sol", reasoning_effort: High, latency: Default::default() })?;
//! assert_eq!(turn.context().input_budget_tokens, 922_000);
//!
//! let reply = Reply::from_json(r#"{"usage": {"input_tokens": 900, "output_tokens": 100}}"#)?;
//! assert_eq!(turn.charge(&reply)?.tokens(), 1_000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod breakage;
mod error;
pub mod metadata;
mod resolve;
mod turn;
mod verify;
mod workspace;

pub use audit::Audit;
pub use breakage::{Breakage, breakages};
pub use error::{Drift, PolicyError};
pub use opengeni_catalog::{
    Catalog, ContextLimits, DefinitionField, Model, Provider, Report, Secret, Tariff,
};
pub use opengeni_contracts::{
    DefinitionVersion, Id, Latency, LatencyChoice, MalformedPolicy, ModelSource, OtherRelease,
    ReasoningEffort, Release, Source, TurnExecutionPolicyV1,
};
pub use opengeni_pricing::{Cost, CostError, Micros, Reply};
pub use opengeni_settings::{Env, Models};
pub use resolve::{Request, resolve};
pub use turn::{Charge, Turn};
pub use verify::{TurnRow, verify};
pub use workspace::{Blocked, WorkspacePolicy};
