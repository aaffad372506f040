//! The releases of `@opengeni/config`, and how the types of this crate differ between them.

use std::fmt;

use opengeni_input::codes::{INVALID_VALUE, UNKNOWN_KEY, WRONG_TYPE};
use opengeni_input::json::{Keys, Node, Object, Read};
use opengeni_input::{Diagnostic, Env, Keyword, js};

use crate::codes::OTHER_RELEASE;
use crate::{CredentialSource, ReasoningEffort, SandboxBackend};

opengeni_input::keywords! {
    /// The release of `@opengeni/config` that a deployment runs. Its Rust services must agree with
    /// that one, because digests, prices and the stored policy differ between releases.
    ///
    /// ```
    /// use opengeni_contracts::Release;
    ///
    /// assert_eq!(Release::default().as_str(), "0.6.9");
    /// assert_eq!("0.18.0".parse::<Release>()?, Release::NEWEST);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Default)]
    pub enum Release {
        /// Release 0.6.9.
        #[default]
        V0_6_9 = "0.6.9",
        /// Release 0.18.0.
        V0_18_0 = "0.18.0",
    }
}

impl Release {
    /// The variable that chooses the release.
    pub const VARIABLE: &str = "OPENGENI_CONFIG_RELEASE";

    /// The newest release that these crates follow.
    pub const NEWEST: Self = Self::V0_18_0;

    /// The release that [`VARIABLE`](Self::VARIABLE) names, or the default if it is unset or blank.
    pub fn from_env(env: &Env) -> Result<Self, Diagnostic> {
        let Some(text) = env.read(Self::VARIABLE)? else { return Ok(Self::default()) };
        Self::from_word(js::trim(text)).map_err(|unknown| {
            let hint = format!("write it as in {}={}", Self::VARIABLE, Self::default());
            Diagnostic::new(&INVALID_VALUE, [Self::VARIABLE], unknown.to_string()).with_hint(hint)
        })
    }

    /// Whether this is the release `since` or a later one, and so has what came with that.
    pub const fn includes(self, since: Self) -> bool {
        self as u8 >= since as u8
    }

    /// Whether it has `word`.
    pub fn has(self, word: impl Word) -> bool {
        self.includes(word.since())
    }

    /// The words of `W` that it has.
    pub fn words<W: Word>(self) -> impl Iterator<Item = W> {
        W::ALL.iter().copied().filter(move |word| self.has(*word))
    }

    /// Whether its turns have a latency mode, and are charged by it.
    pub const fn has_latency_modes(self) -> bool {
        self.includes(LATENCY_MODES)
    }

    /// The hint that says how to choose it.
    pub fn advice(self) -> String {
        let variable = Self::VARIABLE;
        format!(
            "if the deployment runs {self}, set {variable}={self} or pass --release {self} to the command"
        )
    }
}

/// A keyword that not every release has.
pub trait Word: Keyword + fmt::Display {
    /// The first release that has it.
    fn since(self) -> Release;
}

impl Word for ReasoningEffort {
    fn since(self) -> Release {
        match self {
            Self::None
            | Self::Minimal
            | Self::Low
            | Self::Medium
            | Self::High
            | Self::ExtraHigh => Release::V0_6_9,
            Self::Max => Release::V0_18_0,
        }
    }
}

impl Word for SandboxBackend {
    fn since(self) -> Release {
        match self {
            Self::Docker
            | Self::Modal
            | Self::Local
            | Self::None
            | Self::Daytona
            | Self::Runloop
            | Self::E2b
            | Self::Blaxel
            | Self::Cloudflare
            | Self::Vercel
            | Self::SelfHosted => Release::V0_6_9,
            Self::OpenSandbox => Release::V0_18_0,
        }
    }
}

impl CredentialSource {
    pub(crate) const fn since(self) -> Release {
        match self {
            Self::DeploymentApiKey
            | Self::DeploymentAzureAd
            | Self::CodexSubscription
            | Self::WorkspaceApiKey => Release::V0_6_9,
            Self::Anonymous | Self::XaiSubscription => Release::V0_18_0,
        }
    }
}

/// The release from which a turn has a latency mode.
pub(crate) const LATENCY_MODES: Release = Release::V0_18_0;
/// The release from which capabilities cover image generation, file types and prompt caching.
pub(crate) const MEDIA_CAPABILITIES: Release = Release::V0_18_0;

/// For the readers of JSON that differs between releases.
impl Release {
    /// Reads one of this release's words.
    pub fn read_word<W: Word>(self, node: Node<'_>) -> Read<W> {
        match node.as_text().and_then(|text| W::from_word(text).ok()) {
            Some(word) if self.has(word) => Ok(word),
            Some(word) => Err(node.refuse_with(&OTHER_RELEASE, |code| {
                let predicate = format!("is `{word}`, which {}", self.lacks(word.since()));
                Diagnostic::new(code, [], predicate).with_hint(word.since().advice())
            })),
            None => Err(node.refuse_with(&WRONG_TYPE, |code| {
                let words: Vec<_> = self.words::<W>().map(|word| word.to_string()).collect();
                Diagnostic::new(code, [], format!("must be one of: {}", words.join(", ")))
            })),
        }
    }

    /// Reads an object that also has the keys `added` from the release `since` on.
    pub fn read_object<'a>(
        self,
        node: Node<'a>,
        keys: Keys,
        added: &'static [&'static str],
        since: Self,
    ) -> Read<Object<'a>> {
        if self.includes(since) {
            return node.object(keys.and(added));
        }
        let code = if keys.is_closed() { &OTHER_RELEASE } else { &UNKNOWN_KEY };
        for value in added.iter().filter_map(|key| node.get(key)) {
            value.flag_with(code, |code| {
                Diagnostic::new(code, [], self.lacks(since)).with_hint(since.advice())
            });
        }
        node.object(keys.ignoring(added))
    }

    /// Completes a sentence about something that came with the release `since`.
    pub fn lacks(self, since: Self) -> String {
        format!("belongs to release {since}, but {self} is in use")
    }
}
