//! Turns one declaration of each setting into its field, its name, its metadata and its loading.

/// Declares sections. One setting reads:
///
/// ```text
/// /// One line of documentation.
/// #[since(RELEASE)]
/// #[removed(RELEASE)]
/// #[strands(WHAT)]
/// VARIABLE | FALLBACK => field: Type as Format {SHAPE} [range(1, 9)] = "default";
///     from RELEASE [range(0, 9)] = "another default",
/// ```
///
/// Only the documentation, the variable and the field are required. Most types are their own
/// [`Format`](crate::formats::Format). The brackets name a constructor of [`Bounds`](crate::Bounds),
/// outside which a value does not load. The braces name a constant of [`shapes`](crate::shapes): a
/// value of another shape loads with a warning. Text and URLs must have a shape or a pattern.
/// Each `from` clause gives what changes in that release, oldest first. `strands` names a
/// constant of [`moves`](crate::moves), for a setting whose change leaves turns or data behind.
///
/// A whole section can have a `since` too. After it, `both or neither` names two variables that only
/// work together, and `checked by` a method that holds its other rules.
macro_rules! sections {
    ($(
        #[doc = $section_doc:literal]
        $(#[since($section_since:ident)])?
        pub struct $section:ident {$(
            #[doc = $doc:literal]
            $(#[since($since:ident)])?
            $(#[removed($removed:ident)])?
            $(#[strands($stranding:ident)])?
            $variable:ident $(| $fallback:ident)* => $field:ident: $type:ty $(as $format:ty)?
            $({$shape:ident})? $([$($bounds:tt)+])? $(= $default:expr)?
            $(; from $from:ident $([$($new_bounds:tt)+])? $(= $new_default:expr)?)*,
        )+} $(both or neither ($one:ident, $other:ident))? $(checked by $check:ident)?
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
                $(#[doc = concat!("Read since [`", stringify!($since), "`](crate::Release::", stringify!($since), ").")])?
                $(#[doc = concat!("No longer read in [`", stringify!($removed), "`](crate::Release::", stringify!($removed), ").")])?
                pub $field: $type,
            )+}

            impl $section {
                const SINCE: $crate::Release = sections!(@or $crate::Release::V0_6_9 $(, $crate::Release::$section_since)?);

                $(pub(crate) const $variable: $crate::Variable = $crate::Variable {
                    name: stringify!($variable),
                    doc: $doc.trim_ascii(),
                    section: stringify!($section),
                    fallbacks: &[$(stringify!($fallback)),*],
                    since: sections!(@or Self::SINCE $(, $crate::Release::$since)?),
                    $(removed: Some($crate::Release::$removed),)?
                    changes: &[$($crate::variable::Change {
                        from: $crate::Release::$from,
                        bounds: sections!(@or None $(, Some($crate::Bounds::$($new_bounds)+))?),
                        default: sections!(@or None $(, Some($new_default))?),
                    }),*],
                    $(first_bounds: $crate::Bounds::$($bounds)+,)?
                    $(shape: Some($crate::shapes::$shape),)?
                    $(stranding: Some($crate::moves::$stranding),)?
                    $(first_default: $default,)?
                    ..<sections!(@format $type $(, $format)?) as $crate::formats::Format>::TEMPLATE
                };)+

                pub(crate) const SECTION: $crate::Section = $crate::Section {
                    name: stringify!($section),
                    doc: $section_doc.trim_ascii(),
                    variables: &[$(Self::$variable),+],
                };

                /// Loads this section alone, with the rules that involve no other. It follows the
                /// release that `env` chooses.
                pub fn load(env: &$crate::Env) -> Result<Self, $crate::Report> {
                    let mut report = $crate::Report::default();
                    let mut loader = $crate::loader::Loader::new(env, &mut report);
                    let mut section = Self::defaults(loader.release);
                    for variable in Self::SECTION.variables {
                        section.assign(variable, &mut loader);
                    }
                    section.finish(&mut loader);
                    report.into_result(section)
                }

                pub(crate) fn defaults(release: $crate::Release) -> Self {
                    Self {$($field: Self::$variable.default_value::<sections!(@format $type $(, $format)?)>(release),)+}
                }

                pub(crate) fn assign(&mut self, variable: &$crate::Variable, loader: &mut $crate::loader::Loader<'_>) {
                    match variable.name {
                        $(stringify!($variable) => loader.assign::<sections!(@format $type $(, $format)?)>(&mut self.$field, variable),)+
                        _ => {}
                    }
                }

                #[allow(unused_variables, clippy::unused_self, reason = "most sections have no rules")]
                pub(crate) fn finish(&mut self, loader: &mut $crate::loader::Loader<'_>) {
                    $(loader.both_or_neither([names::$one, names::$other], &[]);)?
                    $(self.$check(loader);)?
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
    (@or $default:expr) => { $default };
    (@or $default:expr, $given:expr) => { $given };
}
pub(crate) use sections;
