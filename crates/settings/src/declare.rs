//! Turns one declaration of each setting into its field, its name, its metadata and its loading.

use opengeni_input::{Env, Reading, Report};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use crate::Variable;
use crate::formats::Format;

/// Declares sections. One setting reads:
///
/// ```text
/// /// One line of documentation.
/// VARIABLE | FALLBACK => field: Type as Format = "default",
/// ```
///
/// The fallbacks, the [`Format`] and the default may be left out; most types are their own format.
/// `checked by method` after a section names the method that holds its rules.
macro_rules! sections {
    ($(
        #[doc = $section_doc:literal]
        pub struct $section:ident {$(
            #[doc = $doc:literal]
            $variable:ident $(| $fallback:ident)* => $field:ident: $type:ty $(as $format:ty)? $(= $default:expr)?,
        )+} $(checked by $check:ident)?
    )+) => {
        pub(crate) mod names {$($(
            #[doc = $doc]
            pub const $variable: &str = stringify!($variable);
        )+)+}

        $(
            #[doc = $section_doc]
            #[derive(Clone, Debug, PartialEq)]
            #[non_exhaustive]
            pub struct $section {$(
                #[doc = $doc]
                #[doc = concat!("\n\nFrom `", stringify!($variable), "`.")]
                pub $field: $type,
            )+}

            impl $section {
                pub(crate) const SECTION: $crate::Section = $crate::Section {
                    name: stringify!($section),
                    doc: $section_doc.trim_ascii(),
                    variables: &[$($crate::Variable {
                        name: stringify!($variable),
                        fallbacks: &[$(stringify!($fallback)),*],
                        kind: <sections!(@format $type $(, $format)?) as $crate::formats::Format>::KIND,
                        default: sections!(@default $($default)?),
                        is_secret: <sections!(@format $type $(, $format)?) as $crate::formats::Format>::IS_SECRET,
                        doc: $doc.trim_ascii(),
                    }),+],
                };

                /// Loads this section alone, with the rules that involve no other.
                pub fn load(env: &$crate::Env) -> Result<Self, $crate::Report> {
                    let mut report = $crate::Report::default();
                    let section = Self::read(env, &mut report);
                    report.into_result(section)
                }

                pub(crate) fn read(env: &$crate::Env, report: &mut $crate::Report) -> Self {
                    #[derive(serde::Deserialize)]
                    struct Fields {$(
                        $field: Option<$crate::declare::Parsed<sections!(@format $type $(, $format)?)>>,
                    )+}

                    let variables = Self::SECTION.variables;
                    let fields: Fields = $crate::declare::parse(variables, &[$(stringify!($field)),+], env, report);
                    let section = Self {$(
                        $field: $crate::declare::settle(
                            fields.$field,
                            stringify!($variable),
                            sections!(@default $($default)?),
                            env,
                            report,
                        ),
                    )+};
                    $(section.$check(report);)?
                    section
                }

                pub(crate) fn get(&self, variable: &str) -> Option<$crate::Value<'_>> {
                    match variable {
                        $(stringify!($variable) => {
                            <sections!(@format $type $(, $format)?) as $crate::formats::Format>::show(&self.$field)
                        })+
                        _ => None,
                    }
                }
            }
        )+
    };
    (@format $type:ty) => { $type };
    (@format $type:ty, $format:ty) => { $format };
    (@default) => { "" };
    (@default $default:expr) => { $default };
}
pub(crate) use sections;

/// A field as envy fills it. It keeps a fault rather than failing, because envy stops at the first
/// error and quotes the value.
pub(crate) struct Parsed<F: Format>(Reading<F::Value>);

impl<'de, F: Format> Deserialize<'de> for Parsed<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self(F::read(&text)))
    }
}

/// Fills a section's fields from the variables that are set. They are picked by exact name and
/// passed by field, since envy ignores letter case and panics on any variable that is not UTF-8.
#[expect(clippy::expect_used, reason = "no input can make envy refuse these fields")]
pub(crate) fn parse<T: DeserializeOwned>(
    variables: &[Variable],
    fields: &[&str],
    env: &Env,
    report: &mut Report,
) -> T {
    let set = variables.iter().zip(fields).filter_map(|(variable, field)| {
        Some(((*field).to_owned(), variable.read(env, report)?.to_owned()))
    });
    envy::from_iter(set).expect("every field is optional and takes any text")
}

/// A field's value, or its default if it is unset or faulty.
#[expect(clippy::expect_used, reason = "defaults are constants, and every load reads them")]
pub(crate) fn settle<F: Format>(
    parsed: Option<Parsed<F>>,
    variable: &'static str,
    default: &str,
    env: &Env,
    report: &mut Report,
) -> F::Value {
    let value =
        parsed.and_then(|Parsed(reading)| report.accept(Variable::name_in(variable, env), reading));
    value.unwrap_or_else(|| F::read(default).into_value().expect("a default is valid"))
}
