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
mod manifest;
mod masking;
mod pairing;
mod release;
mod source;
mod version;
mod workload;

pub use deployment::{Deployment, Input, Inputs};
pub use environment::Role;
pub use error::InputError;
pub use findings::{Allowance, Finding, Findings, Label};
pub use masking::{Shown, show_text};
pub use opengeni_config as config;
pub use release::{ReleaseChoice, how_to_choose};
pub use source::{EnvSyntax, MAX_FILE_BYTES, Place, Source};
pub use version::Version;
pub use workload::Workload;
