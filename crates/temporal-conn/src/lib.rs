#![doc = include_str!("../README.md")]

#[cfg(feature = "connect")]
mod connect;
#[cfg(feature = "connect")]
mod error;
mod options;

#[cfg(feature = "connect")]
pub use connect::{Connection, Namespace};
#[cfg(feature = "connect")]
pub use error::ConnectError;
pub use opengeni_settings::{Diagnostic, Env, Report, Secret, Temporal, TlsMaterial, UrlText};
pub use options::{ClientIdentity, ConnectionOptions, InvalidAddress, Tls};
#[cfg(feature = "connect")]
pub use temporalio_client;
pub use url::Url;
