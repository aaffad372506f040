//! Names, images and paths.

use opengeni_input::js;

use super::{Shape, shape, unusable};
use crate::EmbeddingProvider;
use crate::names::*;

/// The mark of a setting that nothing can refuse, or whose user trims it and asks no more.
pub(crate) const ANY: Shape = shape("any text", |_, _| Ok(()));

/// The catalog judges these against its models.
pub(crate) const MODEL_ID: Shape = Shape { takes: "a model's id", ..ANY };

pub(crate) const NAME: Shape = shape("a name, with no whitespace around it", |text, _| {
    unusable("starts or ends with whitespace, so nothing by that name is found")
        .when(js::trim(text) != text)?;
    unusable("is a URL, so nothing by that name is found").when(text.contains("://"))
});

pub(crate) const LABEL: Shape = shape("letters, digits, `.`, `-` and `_`", |text, _| {
    unusable("has a character that no such name has, so requests with it are refused")
        .when(!is_made_of(text, "._-"))
});

pub(crate) const IMAGE: Shape = shape("an image, such as `ghcr.io/north/box:1.2`", |text, _| {
    unusable("has a scheme or whitespace, so the image cannot be pulled")
        .when(text.contains("://") || text.contains(js::is_whitespace))?;
    let without_registry = text.split_once('/').map_or(text, |(_, rest)| rest);
    let repository = without_registry.split([':', '@']).next().unwrap_or_default();
    unusable("has a capital letter in its repository, so the image cannot be pulled")
        .when(repository.contains(|c: char| c.is_ascii_uppercase()))
});

pub(crate) const PATH: Shape = shape("a path", |text, _| {
    let text = js::trim(text);
    unusable("holds a file's contents, so no file is found").when(text.starts_with('{'))?;
    unusable("starts with `~`, which only a shell expands").when(text.starts_with('~'))
});

pub(crate) const ABSOLUTE_PATH: Shape =
    shape("an absolute path, such as `/srv/work`", |text, _| {
        let text = js::trim(text);
        let is_on_windows = text.starts_with('\\') || text.get(1..2) == Some(":");
        unusable("is a relative path, so no sandbox starts")
            .when(!text.starts_with('/') && !is_on_windows)
    });

pub(crate) const SENDER: Shape = shape("a sender, such as `Ops <ops@north.example>`", |text, _| {
    let text = js::trim(text);
    let in_brackets = text.strip_suffix('>').and_then(|it| it.rsplit_once('<'));
    let address = in_brackets.map_or(text, |(_, address)| address.trim());
    unusable("is neither an address nor a name with an address in `<>`, so no email is sent")
        .when(!address.contains('@') || address.contains([' ', '<', '>']))
});

pub(crate) const EMBEDDING_SIZE: Shape =
    shape("3072, the size of the database's column", |_, settings| {
        unusable("is not the size of the database's column, so no document can be indexed")
            .when(settings.documents.embedding_dimensions.get() != 3072)
    });

pub(crate) const EMBEDDING_MODEL: Shape =
    shape("a model that gives 3072 numbers", |text, settings| {
        let is_small = matches!(text, "text-embedding-3-small" | "text-embedding-ada-002");
        unusable("gives shorter vectors than the database takes, so no document can be indexed")
            .given(&[OPENGENI_DOCUMENT_EMBEDDING_PROVIDER])
            .when(is_small && settings.documents.embedding_provider == EmbeddingProvider::OpenAi)?;
        NAME.judge(text, settings)
    });

/// Whether `text` is one or more letters, digits and `others`.
pub(super) fn is_made_of(text: &str, others: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}
