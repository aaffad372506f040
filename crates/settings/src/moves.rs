//! Changes of a setting that leave accepted turns or stored data behind.

use opengeni_contracts::SandboxBackend;
use opengeni_input::{UrlText, js};

use crate::database_url::DatabaseUrl;
use crate::names::*;
use crate::{ObjectStorage, Settings, StorageBackend as Backend, Temporal, Variable};

/// A change that leaves accepted turns or stored data behind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Move {
    /// The setting that changes.
    pub variable: &'static Variable,
    /// What is left behind, in words that follow "so".
    pub reason: &'static str,
}

impl Settings {
    /// What a deployment leaves behind if it goes from these settings to `new`.
    ///
    /// ```
    /// use opengeni_settings::{Env, Settings};
    ///
    /// let load = |url| Settings::load(&Env::from_iter([("OPENGENI_DATABASE_URL", url)]));
    /// let old = load("postgres://app:first@db/one")?;
    /// assert!(old.moves_to(&load("postgres://app:second@db:5432/one")?).is_empty());
    ///
    /// let moves = old.moves_to(&load("postgres://app:first@db/two")?);
    /// assert_eq!(moves[0].variable.name, "OPENGENI_DATABASE_URL");
    /// # Ok::<(), opengeni_settings::Report>(())
    /// ```
    pub fn moves_to(&self, new: &Self) -> Vec<Move> {
        let as_move = |variable: &'static Variable| {
            let Stranding { reason, applies, may_be_set_later, is_move, .. } = variable.stranding?;
            let [before, after] = [self, new].map(|it| it.get(variable.name));
            let changes = before != after && !(may_be_set_later && before.is_none());
            (changes && applies(self) && is_move(self, new)).then_some(Move { variable, reason })
        };
        Variable::all().filter_map(as_move).collect()
    }

    /// Whether a change of `variable` from these settings can be a move, whatever its value is.
    pub fn relies_on(&self, variable: &Variable) -> bool {
        variable.stranding.is_some_and(|it| (it.applies)(self))
    }
}

impl Variable {
    /// Every setting, of any release, whose change can be a [`Move`].
    pub fn stranding() -> impl Iterator<Item = &'static Self> {
        Self::all().filter(|variable| variable.stranding.is_some())
    }

    /// What a change of it can leave behind, in words that follow "so".
    pub fn strands(&self) -> Option<&'static str> {
        Some(self.stranding?.reason)
    }

    /// The other variables that decide whether a deployment [relies on](Settings::relies_on) it.
    pub fn strands_given(&self) -> &'static [&'static str] {
        self.stranding.map_or(&[], |it| it.given)
    }

    /// Whether its first value is never a move.
    pub fn may_be_set_later(&self) -> bool {
        self.stranding.is_none_or(|it| it.may_be_set_later)
    }
}

/// What a change of a setting leaves behind, and which changes do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stranding {
    reason: &'static str,
    /// Whether the old settings use it at all, which the variables in `given` decide.
    applies: fn(&Settings) -> bool,
    given: &'static [&'static str],
    may_be_set_later: bool,
    /// Whether the new settings lead somewhere else than the old, once the value has changed.
    is_move: fn(&Settings, &Settings) -> bool,
}

const fn any_change(reason: &'static str) -> Stranding {
    Stranding {
        reason,
        applies: |_| true,
        given: &[],
        may_be_set_later: false,
        is_move: |_, _| true,
    }
}

pub(crate) const DATABASE: Stranding = Stranding {
    is_move: |old, new| {
        let [old, new] = [old, new].map(|it| DatabaseUrl::split(it.database.url.expose()));
        old.zip(new).is_none_or(|(old, new)| old.location() != new.location())
    },
    ..any_change("sessions, turns and accounts stay in the old database")
};

pub(crate) const SCHEMA: Stranding = Stranding {
    is_move: |old, new| match [old, new].map(|it| js::trim(&it.database.schema)) {
        ["" | "public", "" | "public"] => false,
        [old, new] => old != new,
    },
    ..any_change("sessions, turns and accounts stay in the old schema")
};

pub(crate) const TEMPORAL_SERVER: Stranding = Stranding {
    is_move: |old, new| {
        let [old, new] = [old, new].map(|it| Temporal::split_address(&it.temporal.host));
        old.is_none() || old != new
    },
    ..any_change("turns and schedules that were accepted stay on the old Temporal server")
};

pub(crate) const TEMPORAL_WORK: Stranding =
    any_change("turns and schedules that were accepted stay where no worker polls");

pub(crate) const BUCKET: Stranding = any_change("stored files stay in the old bucket");

pub(crate) const STORE: Stranding = Stranding {
    is_move: |old, new| {
        store(&old.object_storage).is_some_and(|old| Some(old) != store(&new.object_storage))
    },
    ..any_change("stored files stay in the old object store")
};

pub(crate) const S3_STORE: Stranding = Stranding {
    applies: |it| matches!(it.object_storage.backend, Backend::S3Compatible | Backend::AwsS3),
    given: &[OPENGENI_OBJECT_STORAGE_BACKEND],
    ..STORE
};

pub(crate) const AZURE_STORE: Stranding =
    Stranding { applies: |it| it.object_storage.backend == Backend::AzureBlob, ..S3_STORE };

pub(crate) const GCS_STORE: Stranding =
    Stranding { applies: |it| it.object_storage.backend == Backend::Gcs, ..S3_STORE };

pub(crate) const ENCRYPTED_DATA: Stranding = Stranding {
    may_be_set_later: true,
    is_move: |old, new| {
        let [old, new] = [old, new].map(|it| Some(it.access.encryption_key.as_ref()?.expose()));
        old != new
    },
    ..any_change("stored variables and credentials can no longer be decrypted")
};

pub(crate) const TENANCY: Stranding = Stranding {
    is_move: |old, new| {
        old.access.organization_tenancy_enabled != new.access.organization_tenancy_enabled
    },
    ..any_change("there is no way back: once tenancy is activated, no service starts with it off")
};

pub(crate) const ACCOUNTS: Stranding =
    any_change("callers no longer reach the accounts and workspaces of the old mode");

pub(crate) const EMBEDDINGS: Stranding =
    any_change("search by meaning misses the documents and memories that are indexed");

pub(crate) const MODAL_SNAPSHOTS: Stranding = Stranding {
    applies: |it| it.sandbox.backend == SandboxBackend::Modal,
    given: &[OPENGENI_SANDBOX_BACKEND],
    ..any_change("sandboxes and their snapshots stay in the old Modal environment")
};

pub(crate) const MACHINES: Stranding = Stranding {
    applies: |it| it.self_hosted.enabled,
    given: &[OPENGENI_SANDBOX_SELFHOSTED_ENABLED],
    is_move: |old, new| {
        let [old, new] = [old, new].map(Settings::enrollment_signing_secret);
        old.is_some() && old != new
    },
    ..any_change("enrolled machines are refused until they enrol again")
};

pub(crate) const GITHUB_INSTALLATIONS: Stranding = Stranding {
    may_be_set_later: true,
    ..any_change("workspaces lose the repositories on which the old app is installed")
};

pub(crate) const GITHUB_CONNECTIONS: Stranding = Stranding {
    applies: |it| it.personal_github.enabled,
    given: &[OPENGENI_GITHUB_PERSONAL_OAUTH_ENABLED],
    ..any_change("people's GitHub connections are refused until they connect again")
};

/// The store that services write to, or `None` if uploads are off.
fn store(storage: &ObjectStorage) -> Option<String> {
    let address = |url: &UrlText| {
        let url = url.parse()?;
        Some(url.origin().ascii_serialization() + url.path().trim_end_matches('/'))
    };
    let s3 = storage.s3_internal_endpoint.as_ref().or(storage.s3_endpoint.as_ref());
    let own = match storage.backend {
        Backend::S3Compatible => {
            return address(s3.filter(|_| storage.s3_endpoint.is_some())?);
        }
        Backend::AwsS3 => s3.and_then(address),
        Backend::Gcs => storage.gcs_api_endpoint.as_ref().and_then(address),
        Backend::AzureBlob => {
            let account = storage.azure_connection("AccountName");
            account.or(storage.azure_account_name.as_deref()).map(str::to_owned)
        }
    };
    Some(own.unwrap_or_else(|| storage.backend.to_string()))
}
