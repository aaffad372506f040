//! Keys and certificates in base64. The TypeScript services read the two kinds differently.

use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD_NO_PAD};
use base64::{Engine, alphabet};
use opengeni_input::{Reading, Secret, js};

use crate::formats::invalid;

/// The AES-256 key for workspace variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncryptionKey {
    pub(crate) text: Secret,
    bytes: Secret<[u8; 32]>,
}

impl EncryptionKey {
    /// The key itself.
    pub fn expose(&self) -> &[u8; 32] {
        self.bytes.expose()
    }

    pub(crate) fn decode(text: &str) -> Reading<Self> {
        match decode_leniently(text).and_then(|bytes| bytes.try_into().ok()) {
            Some(bytes) => Reading::of(Self { text: text.into(), bytes: Secret::new(bytes) }),
            None => Reading::refused(
                invalid("32 bytes in base64")
                    .with_hint("make a new key with `openssl rand -base64 32`"),
            ),
        }
    }
}

/// `Buffer.from(text, "base64")`. Stored data was encrypted with whatever bytes that gave.
fn decode_leniently(text: &str) -> Option<Vec<u8>> {
    const ENGINE: GeneralPurpose =
        GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let digit = |byte: u8| match byte {
        b'-' | b'+' => Some(b'+'),
        b'_' | b'/' => Some(b'/'),
        _ => byte.is_ascii_alphanumeric().then_some(byte),
    };
    let mut digits: Vec<_> =
        text.bytes().take_while(|&byte| byte != b'=').filter_map(digit).collect();
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    ENGINE.decode(digits).ok()
}

/// A PEM file, given in base64. `Debug` hides even a certificate, which may be a key by mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TlsMaterial {
    pub(crate) text: Secret,
    bytes: Secret<Vec<u8>>,
}

impl TlsMaterial {
    /// The file's bytes.
    pub fn expose(&self) -> &[u8] {
        self.bytes.expose()
    }

    pub(crate) fn decode(text: &str) -> Reading<Self> {
        match decode_strictly(text) {
            Some(bytes) => Reading::of(Self { text: text.into(), bytes: Secret::new(bytes) }),
            None => Reading::refused(
                invalid("the whole PEM file in base64")
                    .with_hint("set it to the output of `base64 < FILE.pem`"),
            ),
        }
    }
}

/// Base64 that may be wrapped over lines, and may lack its padding.
pub(crate) fn decode_strictly(text: &str) -> Option<Vec<u8>> {
    let text = text.replace(js::is_whitespace, "");
    let digits = text.trim_end_matches('=');
    let is_well_padded = text.len() - digits.len() <= 2 && text.len() % 4 != 1;
    STANDARD_NO_PAD.decode(digits).ok().filter(|bytes| is_well_padded && !bytes.is_empty())
}
