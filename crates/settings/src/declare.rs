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
/// A whole section can be `since` or `removed` too. After it, `completed by` names a method that
/// fills in defaults which depend on other settings, and `checked by` one that holds its rules.
macro_rules! sections {
    ($(
        #[doc = $section_doc:literal]
        $(#[since($section_since:ident)])?
        $(#[removed($section_removed:ident)])?
        pub struct $section:ident {$(
            #[doc = $doc:literal]
            $(#[since($since:ident)])?
            $(#[removed($removed:ident)])?
            $(#[strands($stranding:ident)])?
            $variable:ident $(| $fallback:ident)* => $field:ident: $type:ty $(as $format:ty)?
            $({$shape:ident})? $([$($bounds:tt)+])? $(= $default:expr)?
            $(; from $from:ident $([$($new_bounds:tt)+])? $(= $new_default:expr)?)*,
        )+} $(completed by $complete:ident)? $(checked by $check:ident)?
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
                const RELEASES: $crate::release::Span = $crate::release::Span::ALL
                    $(.since($crate::Release::$section_since))?
                    $(.removed($crate::Release::$section_removed))?;

                $(pub(crate) const $variable: $crate::Variable = $crate::Variable {
                    section: stringify!($section),
                    fallbacks: &[$(stringify!($fallback)),*],
                    releases: Self::RELEASES
                        $(.since($crate::Release::$since))?
                        $(.removed($crate::Release::$removed))?,
                    changes: &[$($crate::variable::Change {
                        from: $crate::Release::$from,
                        bounds: sections!(@option $($crate::Bounds::$($new_bounds)+)?),
                        default: sections!(@option $($new_default)?),
                    }),*],
                    $(first_bounds: $crate::Bounds::$($bounds)+,)?
                    $(shape: Some($crate::shapes::$shape),)?
                    $(stranding: Some($crate::moves::$stranding),)?
                    $(first_default: $default,)?
                    ..$crate::Variable::of::<sections!(@format $type $(, $format)?)>(stringify!($variable), $doc)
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
                    let source = $crate::source::Source::new(env, &mut report);
                    let section = Self::read(Self::SECTION.variables, source, &mut report);
                    report.into_result(section)
                }

                /// The release's defaults, with those of `variables` that are set in their place.
                pub(crate) fn read<'a>(
                    variables: impl IntoIterator<Item = &'a $crate::Variable>,
                    source: $crate::source::Source<'_>,
                    report: &mut $crate::Report,
                ) -> Self {
                    let mut section = Self::defaults(source.release).clone();
                    for variable in variables {
                        match variable.name {
                            $(stringify!($variable) => source
                                .assign::<sections!(@format $type $(, $format)?)>(&mut section.$field, variable, report),)+
                            _ => {}
                        }
                    }
                    $(section.$complete(source, report);)?
                    $(section.$check(source.release, report);)?
                    section
                }

                fn defaults(release: $crate::Release) -> &'static Self {
                    static DEFAULTS: $crate::release::PerRelease<$section> = $crate::release::PerRelease::new();
                    DEFAULTS.get_or_init(release, || Self {$(
                        $field: Self::$variable.default_value::<sections!(@format $type $(, $format)?)>(release),
                    )+})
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
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
}
pub(crate) use sections;
