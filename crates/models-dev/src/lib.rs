//! Between the registry and a copy of models.dev's `api.json`: imports models, and audits prices.
//!
//! ```
//! use opengeni_deploy::config::Env;
//! use opengeni_models_dev::{ImportRequest, PriceSource};
//! use opengeni_deploy::{Deployment, Inputs};
//!
//! let source = PriceSource::parse(
//!     r#"{"north": {"api": "https://llm.north.example/v1",
//!                   "models": {"heron": {"cost": {"input": 2.01, "output": 6}}}}}"#,
//! )?;
//! let deployment = Deployment::load_over(&Env::default(), &Inputs::default())?;
//! let request = ImportRequest { provider: "north", ..ImportRequest::default() };
//! let import = source.import(&request, deployment.first())?;
//! assert!(import.registry.contains(r#""inputMicrosPerMillionTokens":2010000"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod convert;
mod import;
mod main_entry;
mod model_entry;
mod providers;
mod registry;
mod request;
mod route;
mod source;

pub use audit::{Audit, Difference, Figure, Unmatched};
pub use convert::Boundary;
pub use request::{Import, ImportError, ImportRequest, Remark};
pub use source::{PriceSource, SourceError};
