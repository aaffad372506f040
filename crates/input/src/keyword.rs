/// An enum whose variants are fixed words. Declare one with [`keywords!`](crate::keywords).
pub trait Keyword: Copy + 'static {
    /// Every variant, in the order of declaration.
    const ALL: &[Self];
    /// Their words, in the same order.
    const WORDS: &[&str];

    /// The variant that is spelt exactly `word`.
    fn from_word(word: &str) -> Result<Self, UnknownKeyword> {
        let found = Self::WORDS.iter().zip(Self::ALL).find(|(known, _)| **known == word);
        found.map(|(_, variant)| *variant).ok_or(UnknownKeyword(Self::WORDS))
    }
}

/// A word that its enum does not have. It lists the right words, and does not hold the wrong one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("must be one of: {}", .0.join(", "))]
pub struct UnknownKeyword(&'static [&'static str]);

/// Declares enums that implement [`Keyword`], `Display`, `FromStr` and serde's traits from one
/// list of words.
///
/// ```
/// opengeni_input::keywords! {
///     /// How to encode.
///     pub enum Codec {
///         /// Plays everywhere.
///         H264 = "h264-mp4",
///     }
/// }
/// assert_eq!("h264-mp4".parse(), Ok(Codec::H264));
/// ```
#[macro_export]
macro_rules! keywords {
    ($($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+
    })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(::serde::Serialize, ::serde::Deserialize)]
        $(#[$meta])*
        $vis enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// The word that stands for this in JSON and in variables.
            $vis const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl $crate::Keyword for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const WORDS: &[&str] = &[$($word),+];
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::std::convert::AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::UnknownKeyword;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                $crate::Keyword::from_word(word)
            }
        }
    )+};
}
