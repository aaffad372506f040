//! Shows on a terminal how far a long read has come.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::output::thousands;

const FIRST_AFTER: Duration = Duration::from_secs(1);
const THEN_EVERY: Duration = Duration::from_millis(200);

/// A reader that keeps one line of standard error up to date, and clears it when it is dropped.
pub(crate) struct Progress<R> {
    reader: R,
    bytes: u64,
    /// A pipe has none.
    length: Option<u64>,
    /// `None` if standard error is no terminal.
    next_update: Option<Instant>,
    /// How much of the line has been written on.
    width: usize,
}

impl<R> Progress<R> {
    pub(crate) fn new(path: &Path, reader: R) -> Self {
        let length =
            path.metadata().map(|file| file.len()).ok().filter(|&it| it > 0 && path != "-");
        let next_update = io::stderr().is_terminal().then(|| Instant::now() + FIRST_AFTER);
        Self { reader, bytes: 0, length, next_update, width: 0 }
    }

    /// Progress is not worth an error, so a failed write is ignored.
    fn show(&mut self, text: &str) {
        self.width = self.width.max(text.len());
        _ = io::stderr().write_all(format!("\r{text:0$}\r", self.width).as_bytes());
    }
}

impl<R: Read> Read for Progress<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.bytes += length as u64;
        if self.next_update.is_some_and(|time| Instant::now() >= time) {
            self.next_update = Some(Instant::now() + THEN_EVERY);
            let share = self.length.map(|all| format!(" ({}%)", (self.bytes * 100 / all).min(100)));
            self.show(&format!(
                "Read {} MiB{}",
                thousands(self.bytes >> 20),
                share.unwrap_or_default()
            ));
        }
        Ok(length)
    }
}

impl<R> Drop for Progress<R> {
    fn drop(&mut self) {
        if self.width > 0 {
            self.show("");
        }
    }
}
