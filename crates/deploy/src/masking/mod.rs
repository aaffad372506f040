//! What may be printed of a workload's settings and models.

mod models;
mod settings;

pub use self::settings::{Shown, show_text};
