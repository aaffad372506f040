//! Everything that is printed goes through here.

use std::fmt::{Arguments, Display};
use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use opengeni_config::Severity;
pub(crate) use opengeni_config::input::text::thousands;
use opengeni_config::input::text::{escape, is_steering};
use serde::Serialize;
use serde_json::Value;

/// A way to report. Every command has the first two.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Github,
    Csv,
}

const LONGEST_TEXT: usize = 200;
pub(crate) const WIDTH: usize = 80;

/// Writes a line to an [`Output`], as `println!` would.
macro_rules! say {
    ($out:expr) => { $out.line(format_args!("")) };
    ($out:expr, $($text:tt)+) => { $out.line(format_args!($($text)+)) };
}
pub(crate) use say;

/// Writes a note to standard error.
macro_rules! note {
    ($($text:tt)+) => { $crate::output::remark(opengeni_config::Severity::Note, &format_args!($($text)+)) };
}
pub(crate) use note;

/// A stream that remembers its first error and drops what follows, so that printing needs no `?`
/// and a closed pipe does not change a command's verdict.
pub(crate) struct Output {
    pub(crate) format: Format,
    stream: BufWriter<Box<dyn Write>>,
    has_color: bool,
    status: io::Result<()>,
}

impl Output {
    pub(crate) fn new(format: Format) -> Self {
        Self::on(format, AutoStream::choice(&io::stdout()), Box::new(io::stdout()))
    }

    pub(crate) fn stderr() -> Self {
        Self::on(Format::Text, AutoStream::choice(&io::stderr()), Box::new(io::stderr()))
    }

    fn on(format: Format, color: ColorChoice, stream: Box<dyn Write>) -> Self {
        Self {
            format,
            stream: BufWriter::new(stream),
            has_color: color != ColorChoice::Never,
            status: Ok(()),
        }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    pub(crate) fn line(&mut self, text: Arguments<'_>) {
        if self.status.is_ok() {
            self.status = writeln!(self.stream, "{text}");
        }
    }

    pub(crate) fn json(&mut self, value: &impl Serialize) -> serde_json::Result<()> {
        say!(self, "{}", escape_in_json(&serde_json::to_string_pretty(value)?, |_| false));
        Ok(())
    }

    /// The columns from `first_number` on are aligned to the right.
    pub(crate) fn table(
        &mut self,
        header: impl IntoIterator<Item = impl AsRef<str>>,
        first_number: usize,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
    ) {
        let escaped = |cell: &str| escape(cell).into_owned();
        let mut table = Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(header.into_iter().map(|it| escaped(it.as_ref())));
        table.add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| escaped(&cell))));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if index >= first_number {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        for (index, line) in table.lines().enumerate() {
            let style = if index == 0 { self.bold() } else { Style::new() };
            say!(self, "{style}{}{style:#}", line.trim_end());
        }
    }

    /// Labelled values, one to a line.
    pub(crate) fn fields<'a>(&mut self, fields: impl IntoIterator<Item = (&'a str, String)>) {
        for (label, value) in fields {
            self.wrapped(&format!("  {label:<18} "), 21, &value);
        }
    }

    /// Escapes `text` and breaks it between words to fit 80 columns. Its first line follows
    /// `prefix`, and the others are indented by `indent`.
    pub(crate) fn wrapped(&mut self, prefix: &str, indent: usize, text: &str) {
        let indent = " ".repeat(indent);
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(prefix)
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .break_words(false);
        say!(self, "{}", textwrap::fill(&escape(text), options));
    }

    pub(crate) fn heading(&mut self, text: &str) {
        let bold = self.bold();
        say!(self, "{bold}{}{bold:#}", escape(text));
    }

    pub(crate) fn bold(&self) -> Style {
        if self.has_color { Style::new().bold() } else { Style::new() }
    }

    pub(crate) fn color(&self, severity: Severity) -> Style {
        let color = match severity {
            Severity::Error => AnsiColor::Red,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::Cyan,
        };
        self.bold().fg_color(self.has_color.then_some(color.into()))
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        match self.status.and_then(|()| self.stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            status => status,
        }
    }
}

pub(crate) fn complain(message: impl Display) {
    remark(Severity::Error, &message);
}

pub(crate) fn remark(severity: Severity, message: &dyn Display) {
    let mut out = Output::stderr();
    let style = out.color(severity);
    out.wrapped(&format!("{style}{}{style:#}: ", severity.as_str()), 4, &message.to_string());
}

/// Spells as `\uXXXX` what serde_json lets through to a terminal, and any character that `also` picks.
pub(crate) fn escape_in_json(json: &str, also: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if also(c) || (c != '\n' && is_steering(c)) {
            escaped.extend(format!("\\u{:04x}", u32::from(c)).chars());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// `1250` basis points as `12.5%`.
pub(crate) fn percent(basis_points: u64) -> String {
    let fraction = format!(".{:02}", basis_points % 100);
    format!("{}{}%", basis_points / 100, fraction.trim_end_matches('0').trim_end_matches('.'))
}

/// `1 error`, `2 errors`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// One line for a person. JSON output has the whole value.
pub(crate) fn as_text(value: &Value) -> String {
    let text = match value {
        Value::Null => "(unset)".to_owned(),
        Value::String(text) if !text.is_empty() && text.trim() == text => text.clone(),
        Value::Array(items) if !items.is_empty() && !items.iter().any(Value::is_object) => {
            list(items.iter().map(as_text))
        }
        _ => value.to_string(),
    };
    shorten(&text, LONGEST_TEXT)
}

/// `text`, cut after so many characters.
pub(crate) fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
