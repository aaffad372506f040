#![doc = include_str!("../README.md")]

pub mod codes;
mod diagnostic;
mod env;
pub mod js;
pub mod json;
mod keyword;
mod phrase;
mod report;
mod secret;
pub mod text;
mod url_text;

pub use diagnostic::{Code, Diagnostic, Role, Severity};
pub use env::Env;
pub use keyword::{Keyword, UnknownKeyword};
pub use report::{Reading, Report};
pub use secret::Secret;
pub use url_text::UrlText;

/// The most bytes that one value may hold.
pub const MAX_VALUE_BYTES: usize = 16 << 20;

/// A hash map that iterates in the order of insertion.
pub type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

/// A hash set that iterates in the order of insertion.
pub type Set<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
