//! How to reach Temporal and, with the `connect` feature, the connection itself.
//!
//! ```
//! use opengeni_settings::{Env, Temporal};
//! use opengeni_temporal_conn::ConnectionOptions;
//!
//! let env = Env::from_iter([
//!     ("OPENGENI_TEMPORAL_HOST", "temporal.example"),
//!     ("OPENGENI_TEMPORAL_API_KEY", "t-1"),
//! ]);
//! let options = ConnectionOptions::new(&Temporal::load(&env)?);
//! // An API key turns TLS on.
//! assert_eq!(options.url()?.as_str(), "https://temporal.example:7233/");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod codes;
#[cfg(feature = "connect")]
mod connect;
#[cfg(feature = "connect")]
mod error;
mod options;
mod warnings;

#[cfg(feature = "connect")]
pub use connect::{Connection, Namespace};
#[cfg(feature = "connect")]
pub use error::ConnectError;
pub use opengeni_settings::{Report, Secret, Temporal, TlsMaterial, UrlText};
pub use options::{ClientIdentity, ConnectionOptions, InvalidAddress, Tls};
#[cfg(feature = "connect")]
pub use temporalio_client;
pub use url::Url;
