#![doc = include_str!("../README.md")]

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
pub use release::ReleaseChoice;
pub use source::{EnvSyntax, MAX_FILE_BYTES, Place, Source};
pub use workload::Workload;
