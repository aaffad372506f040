//! Works out what each workload of an OpenGeni deployment will really get, from env files and
//! Kubernetes manifests, and what a change to them breaks. It opens no file and prints nothing.
//!
//! ```
//! use opengeni_deploy::{Deployment, Input, Inputs, Source};
//!
//! let file = Source::new("prod.env", "# The API\nOPENGENI_API_PORT=http\n");
//! let deployment = Deployment::load(&Inputs::of([Input::EnvFile(file)]))?;
//!
//! let findings = deployment.findings().sorted();
//! assert_eq!(findings[0].diagnostic().code().name, "invalid-value");
//! assert_eq!(findings[0].location().unwrap().to_string(), "prod.env:2");
//! # Ok::<(), opengeni_deploy::InputError>(())
//! ```

pub mod codes;
mod deployment;
pub mod diff;
mod env_file;
mod environment;
mod error;
mod findings;
mod inputs;
mod loaded;
mod manifest;
mod origin;
mod release;
mod restate;
mod shown;
mod shown_model;
mod source;
mod workload;

pub use deployment::Deployment;
pub use env_file::EnvSyntax;
pub use error::InputError;
pub use findings::{Allowance, Finding, Findings};
pub use inputs::{Input, Inputs};
pub use opengeni_config as config;
pub use release::{ReleaseChoice, how_to_choose};
pub use shown::{Shown, show_text};
pub use source::{MAX_FILE_BYTES, Place, Source};
pub use workload::Workload;
