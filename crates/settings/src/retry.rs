use std::time::Duration;

use backon::Retryable;

use crate::StartupRetry;

/// An attempt that failed and will be repeated.
#[derive(Debug)]
#[non_exhaustive]
pub struct FailedAttempt<'a, E> {
    /// Which attempt it was, from 1.
    pub attempt: u64,
    /// How long until the next.
    pub delay: Duration,
    /// Why it failed.
    pub error: &'a E,
}

impl StartupRetry {
    /// The waits between attempts. Each is twice the last, up to the longest.
    ///
    /// The iterator is also a `backon` backoff. That crate's own doubles in floating point, and
    /// drifts from the TypeScript services' whole milliseconds.
    pub fn delays(&self) -> impl Iterator<Item = Duration> + Send + Sync + Unpin + use<> {
        let longest = self.max_delay.max(self.initial_delay);
        let doubled = move |delay: &Duration| Some(delay.saturating_mul(2).min(longest));
        let waits = usize::try_from(self.attempts.get() - 1).unwrap_or(usize::MAX);
        std::iter::successors(Some(self.initial_delay), doubled).take(waits)
    }

    /// Runs `operation` until it succeeds, or returns its last error when the attempts run out.
    ///
    /// `sleep` is the runtime's timer, such as `tokio::time::sleep`.
    ///
    /// ```
    /// # async fn connect() -> std::io::Result<()> { Ok(()) }
    /// # async fn sleep(_: std::time::Duration) {}
    /// async fn start(retry: &opengeni_settings::StartupRetry) -> std::io::Result<()> {
    ///     retry.run(connect, sleep, |failed| eprintln!("attempt {}: {}", failed.attempt, failed.error)).await
    /// }
    /// ```
    pub async fn run<T, E, Attempt: Future<Output = Result<T, E>>>(
        &self,
        operation: impl FnMut() -> Attempt,
        sleep: impl backon::Sleeper,
        mut on_retry: impl FnMut(FailedAttempt<'_, E>),
    ) -> Result<T, E> {
        let mut attempt = 0;
        let notify = |error: &E, delay| {
            attempt += 1;
            on_retry(FailedAttempt { attempt, delay, error });
        };
        operation.retry(self.delays()).sleep(sleep).notify(notify).await
    }
}
