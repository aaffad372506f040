//! What can be told from a variable's name.

use opengeni_config::input::text::{is_identifier, may_name_a_credential};
use opengeni_config::settings::{Kind, Variable};

/// How the names of OpenGeni's variables start.
pub(crate) const PREFIX: &str = "OPENGENI_";

/// Whether a variable, one of OpenGeni's or not, is likely to hold a secret.
pub(crate) fn is_secret(name: &str) -> bool {
    match Variable::named(name) {
        Some(setting) => setting.is_secret,
        None => may_name_a_credential(name),
    }
}

/// Whether it is a setting that is a credential, or a part of one such as a client's id.
pub(crate) fn is_of_a_login(name: &str) -> bool {
    Variable::named(name).is_some_and(|it| it.kind == Kind::Text)
        && (may_name_a_credential(name) || name.contains("_CLIENT_"))
}

/// Whether Kubernetes takes `name` for a key of a ConfigMap or a Secret.
pub(crate) fn is_key(name: &str) -> bool {
    name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-._".contains(&b))
        && !matches!(name, "" | ".")
        && !name.starts_with("..")
}

/// Whether Kubernetes takes `name` for a variable.
pub(crate) fn suits_kubernetes(name: &str) -> bool {
    is_key(name) && name.starts_with(|c: char| !c.is_ascii_digit())
}

/// Whether `word` is written as variables usually are.
pub(crate) fn is_in_capitals(word: &str) -> bool {
    is_identifier(word) && !word.contains(char::is_lowercase)
}

/// Whether `text` has `$(NAME)`. Only capitals count, since `$(pwd)` is a shell's own.
pub(crate) fn has_pod_reference(text: &str) -> bool {
    let mut names = text.split("$(").skip(1).filter_map(|rest| rest.split_once(')'));
    names.any(|(name, _)| is_in_capitals(name))
}
