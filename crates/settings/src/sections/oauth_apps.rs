use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_input::Secret;

use self::names::*;
use crate::declare::sections;
use crate::formats::{Millis, Seconds, Trimmed};
use crate::loader::Loader;
use crate::{Service, patterns};

sections! {
    /// The deployment's Slack app.
    #[since(V0_18_0)]
    pub struct Slack {
        /// The OAuth client's id.
        OPENGENI_SLACK_CLIENT_ID => client_id: Option<String> {ANY},
        /// Its secret.
        OPENGENI_SLACK_CLIENT_SECRET => client_secret: Option<Secret> {TRIMMED_SLACK_SECRET},
        /// Verifies the requests that Slack sends.
        OPENGENI_SLACK_SIGNING_SECRET => signing_secret: Option<Secret> {SLACK_SECRET},
        /// The app's slash command.
        OPENGENI_SLACK_COMMAND => command: String as Trimmed [matching(patterns::SLACK_COMMAND)] = "/opengeni",
    } both or neither (OPENGENI_SLACK_CLIENT_ID, OPENGENI_SLACK_CLIENT_SECRET)

    /// The OAuth app for Google Drive, and the limits on copying a drive's files.
    #[since(V0_18_0)]
    pub struct GoogleDrive {
        /// The OAuth client's id.
        OPENGENI_GOOGLE_DRIVE_CLIENT_ID => client_id: Option<String> {ANY},
        /// Its secret.
        OPENGENI_GOOGLE_DRIVE_CLIENT_SECRET => client_secret: Option<Secret> {ANY},
        /// Whether Google's change events start a sync.
        OPENGENI_GOOGLE_DRIVE_WORKSPACE_EVENTS_ENABLED => workspace_events_enabled: Option<bool>,
        /// The most items in one sync.
        OPENGENI_GOOGLE_DRIVE_SYNC_MAX_ITEMS => sync_max_items: NonZeroU64 [range(1, 10_000)] = "500",
        /// The most bytes in one sync.
        OPENGENI_GOOGLE_DRIVE_SYNC_MAX_BYTES => sync_max_bytes: NonZeroU64 [range(1, 5_000_000_000)] = "500000000",
        /// The largest file that is copied.
        OPENGENI_GOOGLE_DRIVE_SYNC_MAX_FILE_BYTES => sync_max_file_bytes: NonZeroU64 [range(1, 5_000_000_000)] = "100000000",
        /// The most requests to Google in one sync.
        OPENGENI_GOOGLE_DRIVE_SYNC_MAX_PROVIDER_REQUESTS => sync_max_requests: NonZeroU64 [range(1, 10_000)] = "1000",
        /// How long one sync may take.
        OPENGENI_GOOGLE_DRIVE_SYNC_MAX_ELAPSED_SECONDS => sync_max_elapsed: Duration as Seconds [range(1, 3_600)] = "300",
        /// The most failures that a sync describes.
        OPENGENI_GOOGLE_DRIVE_SYNC_MAX_FAILURE_DETAILS => sync_max_failure_details: NonZeroU64 [range(1, 100)] = "25",
        /// How long one request may take.
        OPENGENI_GOOGLE_DRIVE_PROVIDER_REQUEST_TIMEOUT_MS => request_timeout: Duration as Millis [range(1_000, 60_000)] = "30000",
        /// How many times a request is tried.
        OPENGENI_GOOGLE_DRIVE_PROVIDER_RETRY_ATTEMPTS => retry_attempts: NonZeroU64 [range(1, 5)] = "3",
        /// The first wait between tries.
        OPENGENI_GOOGLE_DRIVE_PROVIDER_RETRY_INITIAL_DELAY_MS => retry_initial_delay: Duration as Millis [range(1, 30_000)] = "250",
        /// The longest wait.
        OPENGENI_GOOGLE_DRIVE_PROVIDER_RETRY_MAX_DELAY_MS => retry_max_delay: Duration as Millis [range(1, 60_000)] = "5000",
        /// The most that one request's waits may add up to.
        OPENGENI_GOOGLE_DRIVE_PROVIDER_RETRY_BUDGET_MS => retry_budget: Duration as Millis [range(1, 120_000)] = "15000",
    } both or neither (OPENGENI_GOOGLE_DRIVE_CLIENT_ID, OPENGENI_GOOGLE_DRIVE_CLIENT_SECRET) checked by check

    /// The OAuth app for Fiken.
    #[since(V0_18_0)]
    pub struct Fiken {
        /// The OAuth client's id.
        OPENGENI_FIKEN_OAUTH_CLIENT_ID => client_id: Option<String> {ANY},
        /// Its secret.
        OPENGENI_FIKEN_OAUTH_CLIENT_SECRET => client_secret: Option<Secret> {ANY},
    } both or neither (OPENGENI_FIKEN_OAUTH_CLIENT_ID, OPENGENI_FIKEN_OAUTH_CLIENT_SECRET)

    /// The OAuth app for Jira and Confluence.
    #[since(V0_18_0)]
    pub struct Atlassian {
        /// The OAuth client's id.
        OPENGENI_ATLASSIAN_CLIENT_ID => client_id: Option<String> {ANY},
        /// Its secret.
        OPENGENI_ATLASSIAN_CLIENT_SECRET => client_secret: Option<Secret> {ANY},
    } both or neither (OPENGENI_ATLASSIAN_CLIENT_ID, OPENGENI_ATLASSIAN_CLIENT_SECRET)

    /// The OAuth app through which people connect their own GitHub accounts.
    #[since(V0_18_0)]
    pub struct PersonalGithub {
        /// Whether they may.
        OPENGENI_GITHUB_PERSONAL_OAUTH_ENABLED => enabled: bool = "false",
        /// The OAuth client's id.
        #[strands(GITHUB_CONNECTIONS)]
        OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_ID => client_id: Option<String> {NAME},
        /// Its secret.
        OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_SECRET => client_secret: Option<Secret> {SECRET},
    } both or neither (OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_ID, OPENGENI_GITHUB_PERSONAL_OAUTH_CLIENT_SECRET)
}

impl GoogleDrive {
    /// How many files one sync copies at once. No variable changes it.
    pub const SYNC_CONCURRENCY: u64 = 4;

    fn check(&self, loader: &mut Loader<'_>) {
        let mut exceeds =
            |lower, limit| loader.too_high(&[lower], "must not be more than", limit, &[]);
        if self.sync_max_file_bytes > self.sync_max_bytes {
            exceeds(
                OPENGENI_GOOGLE_DRIVE_SYNC_MAX_FILE_BYTES,
                OPENGENI_GOOGLE_DRIVE_SYNC_MAX_BYTES,
            );
        }
        let first_wait = OPENGENI_GOOGLE_DRIVE_PROVIDER_RETRY_INITIAL_DELAY_MS;
        if self.retry_initial_delay > self.retry_max_delay {
            exceeds(first_wait, OPENGENI_GOOGLE_DRIVE_PROVIDER_RETRY_MAX_DELAY_MS);
        }
        if self.retry_initial_delay > self.retry_budget {
            exceeds(first_wait, OPENGENI_GOOGLE_DRIVE_PROVIDER_RETRY_BUDGET_MS);
        }
    }
}

impl Service {
    /// The address to register with Google for the Google Drive app.
    pub fn google_drive_callback_url(&self) -> Option<String> {
        Some(self.public_origin()? + "/v1/integrations/google-drive/callback")
    }

    /// The address to register with GitHub for the app of personal accounts.
    pub fn personal_github_callback_url(&self) -> Option<String> {
        Some(self.public_origin()? + "/v1/integrations/github-personal/oauth/callback")
    }
}
