use std::num::NonZeroU64;
use std::time::Duration;

use opengeni_input::{Secret, UrlText};

use crate::VoiceProviderId;
use crate::declare::sections;
use crate::formats::{Millis, Seconds, Trimmed};

sections! {
    /// Videos that agents have made through the gateway.
    #[since(V0_18_0)]
    pub struct Video {
        /// How often the gateway is asked whether one is ready.
        OPENGENI_VIDEO_GENERATION_POLL_INTERVAL_MS => poll_interval: Duration as Millis [range(1_000, 60_000)] = "5000",
        /// How long an unfinished one is waited for.
        OPENGENI_VIDEO_GENERATION_RECOVERY_DEADLINE_MS => recovery_deadline: Duration as Millis [range(60_000, 86_400_000)] = "7200000",
        /// How long the URL of a file that it starts from is valid.
        OPENGENI_VIDEO_GENERATION_REFERENCE_URL_TTL_SECONDS => reference_url_ttl: Duration as Seconds [range(300, 21_600)] = "3600",
        /// The most that a workspace may have under way.
        OPENGENI_VIDEO_GENERATION_MAX_CONCURRENT_PER_WORKSPACE => max_concurrent_per_workspace: NonZeroU64 [range(1, 16)] = "2",
        /// The most bytes of video that a workspace may keep.
        OPENGENI_VIDEO_GENERATION_WORKSPACE_QUOTA_BYTES => workspace_quota_bytes: NonZeroU64 = "21474836480",
        /// Where a worker puts one while checking it.
        OPENGENI_VIDEO_GENERATION_TEMP_DIRECTORY => temp_directory: String as Trimmed {PATH} [length(1_024)] = "/tmp/opengeni-video",
        /// The `ffprobe` program that checks it.
        OPENGENI_VIDEO_GENERATION_FFPROBE_PATH => ffprobe_path: String as Trimmed {PATH} [length(1_024)] = "ffprobe",
        /// What a second at 480p costs a customer, in millionths of a dollar.
        OPENGENI_VIDEO_GENERATION_CREDIT_480P_MICROS_PER_SECOND => micros_per_second_480p: NonZeroU64 [range(1, 10_000_000)] = "155000",
        /// What a second at 720p costs a customer, in millionths of a dollar.
        OPENGENI_VIDEO_GENERATION_CREDIT_720P_MICROS_PER_SECOND => micros_per_second_720p: NonZeroU64 [range(1, 10_000_000)] = "350000",
    }

    /// Speech that is turned into the text of a message.
    #[since(V0_18_0)]
    pub struct VoiceInput {
        /// The longest clip that is sent in one piece.
        OPENGENI_VOICE_INPUT_MAX_DURATION_SECONDS => max_duration: Duration as Seconds [range(1, 600)] = "60",
        /// The largest such clip.
        OPENGENI_VOICE_INPUT_MAX_SIZE_BYTES => max_bytes: NonZeroU64 [range(1, 26_214_400)] = "26214400",
        /// Whether a longer recording may be uploaded in chunks.
        OPENGENI_VOICE_INPUT_RESUMABLE_ENABLED => resumable_enabled: bool = "true",
        /// The longest such recording.
        OPENGENI_VOICE_INPUT_RESUMABLE_MAX_DURATION_SECONDS => resumable_max_duration: Duration as Seconds [range(1, 28_800)] = "7200",
        /// The largest such recording.
        OPENGENI_VOICE_INPUT_RESUMABLE_MAX_SIZE_BYTES => resumable_max_bytes: NonZeroU64 [range(1, 536_870_912)] = "536870912",
        /// The largest chunk.
        OPENGENI_VOICE_INPUT_RESUMABLE_MAX_CHUNK_SIZE_BYTES => resumable_max_chunk_bytes: NonZeroU64 [range(1, 26_214_400)] = "8388608",
        /// How long such a recording is kept.
        OPENGENI_VOICE_INPUT_RESUMABLE_RETENTION_SECONDS => resumable_retention: Duration as Seconds [range(1, 604_800)] = "86400",
        /// The `ffmpeg` program that cuts it into segments.
        OPENGENI_VOICE_INPUT_FFMPEG_PATH => ffmpeg_path: String as Trimmed {PATH} [length(1_024)] = "ffmpeg",
        /// Who may transcribe. The first that is ready does.
        OPENGENI_VOICE_INPUT_PROVIDER_ORDER => provider_order: Vec<VoiceProviderId> = "supergrok-subscription,codex-subscription,openai,azure-openai",
        /// Whether OpenAI may.
        OPENGENI_VOICE_INPUT_OPENAI_ENABLED => openai_enabled: bool = "true",
        /// A key for OpenAI, in place of that for turns.
        OPENGENI_VOICE_INPUT_OPENAI_API_KEY => openai_api_key: Option<Secret> {TOKEN},
        /// An address for OpenAI, in place of that for turns.
        OPENGENI_VOICE_INPUT_OPENAI_BASE_URL => openai_base_url: Option<UrlText> {API_BASE},
        /// OpenAI's model.
        OPENGENI_VOICE_INPUT_OPENAI_MODEL => openai_model: String {NAME} = "gpt-transcribe",
        /// Whether Azure OpenAI may transcribe.
        OPENGENI_VOICE_INPUT_AZURE_ENABLED => azure_enabled: bool = "true",
        /// An Azure resource's address, in place of that for turns.
        OPENGENI_VOICE_INPUT_AZURE_ENDPOINT => azure_endpoint: Option<UrlText> {AZURE_RESOURCE},
        /// An Azure deployment, in place of that for turns.
        OPENGENI_VOICE_INPUT_AZURE_DEPLOYMENT => azure_deployment: Option<String> {LABEL},
        /// An `api-version`, in place of that for turns.
        OPENGENI_VOICE_INPUT_AZURE_API_VERSION => azure_api_version: Option<String> {LABEL},
        /// An Azure key, in place of that for turns.
        OPENGENI_VOICE_INPUT_AZURE_API_KEY => azure_api_key: Option<Secret> {TOKEN},
        /// An Azure AD token, in place of that for turns.
        OPENGENI_VOICE_INPUT_AZURE_AD_TOKEN => azure_ad_token: Option<Secret> {TOKEN},
        /// An old switch for Codex, which no longer decides anything.
        OPENGENI_VOICE_INPUT_CODEX_EXPERIMENTAL => codex_experimental: bool = "false",
    }
}
