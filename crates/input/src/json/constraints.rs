//! Turns `validator`'s errors into findings, in words that leave the value out.

use validator::{ValidationError, ValidationErrors, ValidationErrorsKind};

use super::entry::Faults;
use crate::codes;

/// The key under which `validator` files an error about a struct as a whole.
const WHOLE_STRUCT: &str = "__all__";

pub(super) fn report(errors: &ValidationErrors, faults: &Faults<'_>) {
    let mut broken = Vec::new();
    collect(errors, "", &mut broken);
    // Filter first: one broken constraint does not excuse another, but a filler does.
    broken.retain(|(pointer, _)| faults.spare(pointer));
    for (pointer, error) in broken {
        faults.report(|| pointer.clone(), &codes::INVALID_FIELD, || describe(error));
        faults.remember(|| pointer);
    }
}

fn collect<'a>(
    errors: &'a ValidationErrors,
    at: &str,
    into: &mut Vec<(String, &'a ValidationError)>,
) {
    let mut fields: Vec<_> = errors.errors().iter().collect();
    fields.sort_by_key(|(field, _)| *field);
    for (field, kind) in fields {
        let at = if field == WHOLE_STRUCT {
            at.to_owned()
        } else {
            format!("{at}/{}", camel_case(field))
        };
        match kind {
            ValidationErrorsKind::Field(errors) => {
                into.extend(errors.iter().map(|e| (at.clone(), e)))
            }
            ValidationErrorsKind::Struct(errors) => collect(errors, &at, into),
            ValidationErrorsKind::List(items) => {
                for (index, errors) in items {
                    collect(errors, &format!("{at}/{index}"), into);
                }
            }
        }
    }
}

fn camel_case(field: &str) -> String {
    let mut words = field.split('_');
    let mut key = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        key.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        key.extend(letters);
    }
    key
}

fn describe(error: &ValidationError) -> String {
    match (&error.message, error.code.as_ref(), error.params.get("min"), error.params.get("max")) {
        (Some(message), ..) => message.to_string(),
        (_, "length", Some(_), None) => "must not be empty".to_owned(),
        (_, "length", Some(min), Some(max)) => format!("must have {min} to {max} entries"),
        (_, "range", Some(min), None) => format!("must be at least {min}"),
        (_, "range", None, Some(max)) => format!("must be at most {max}"),
        _ => "is not valid".to_owned(),
    }
}
