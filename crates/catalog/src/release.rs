//! How a catalog differs between releases.

use opengeni_contracts::{Release, Word};

use crate::{Connection, ProviderKind};

/// What a release's catalog does.
#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "each is a difference of its own")]
pub(crate) struct Features {
    /// What a workspace can connect.
    pub(crate) connections: &'static [Connection],
    /// The files that a model takes unless it says otherwise.
    pub(crate) file_media_types: Option<&'static [&'static str]>,
    /// Whether labels are made from ids, so that `gpt-5.6-sol` is "GPT-5.6 Sol".
    pub(crate) makes_labels: bool,
    /// Whether the GPT-5.6 models have limits and capabilities of their own.
    pub(crate) knows_gpt_5_6: bool,
    pub(crate) codex_searches_web: bool,
    /// Whether a Codex provider in the registry needs a key, although it never sends one.
    pub(crate) codex_needs_key: bool,
    /// Whether the API keeps from its clients who really serves a model.
    pub(crate) hides_providers: bool,
}

pub(crate) const fn features(release: Release) -> &'static Features {
    match release {
        Release::V0_6_9 => &Features {
            connections: &[Connection::Codex],
            file_media_types: None,
            makes_labels: false,
            knows_gpt_5_6: false,
            codex_searches_web: false,
            codex_needs_key: true,
            hides_providers: false,
        },
        Release::V0_18_0 => &Features {
            connections: &[Connection::Codex, Connection::SuperGrok, Connection::WorkspaceGateway],
            file_media_types: Some(&[
                "application/json",
                "application/pdf",
                "application/x-yaml",
                "application/yaml",
                "text/*",
            ]),
            makes_labels: true,
            knows_gpt_5_6: true,
            codex_searches_web: true,
            codex_needs_key: false,
            hides_providers: true,
        },
    }
}

impl Word for ProviderKind {
    fn since(self) -> Release {
        match self {
            Self::ApiKey | Self::CodexSubscription => Release::V0_6_9,
            Self::Anonymous
            | Self::XaiSubscription
            | Self::ManagedGateway
            | Self::WorkspaceGateway => Release::V0_18_0,
        }
    }
}
