//! Totals for a spreadsheet.

use opengeni_config::input::Map;
use opengeni_config::input::text::escape;
use opengeni_config::pricing::Micros;
use opengeni_usage_log::Totals;

use crate::output::{Output, say};

const FIGURES: &str = "rows,inputTokens,cachedTokens,outputTokens,providerMicros,totalMicros,providerDollars,totalDollars";
const RECORDED: &str = ",recordedMicros,debitedMicros";

/// There is no row for the total, as it would count twice in a column's sum.
pub(super) fn print(fields: &[String], rows: &Map<Vec<String>, Totals>, out: &mut Output) {
    let cells =
        |texts: &[String]| texts.iter().map(|text| cell(text)).collect::<Vec<_>>().join(",");
    let has_recorded = rows.values().any(|totals| totals.recorded_micros.is_some());
    say!(out, "{},{FIGURES}{}", cells(fields), if has_recorded { RECORDED } else { "" });
    for (values, totals) in rows {
        let (provider, total) = (totals.provider_micros, totals.total_micros);
        let counts = [totals.rows, totals.input_tokens, totals.cached_tokens, totals.output_tokens];
        let mut row = vec![cells(values)];
        row.extend(counts.iter().chain([&provider.0, &total.0]).map(u64::to_string));
        row.extend([provider, total].map(dollars));
        if has_recorded {
            for micros in [totals.recorded_micros, totals.debited_micros] {
                row.push(micros.map(|micros| micros.0.to_string()).unwrap_or_default());
            }
        }
        say!(out, "{}", row.join(","));
    }
}

fn dollars(Micros(micros): Micros) -> String {
    format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000)
}

/// An apostrophe makes a spreadsheet take as text what it would take as a formula. In much of
/// Europe a spreadsheet starts a new cell at a semicolon, even between quotes.
fn cell(text: &str) -> String {
    let mut cell = String::new();
    for part in escape(text).split_inclusive(';') {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            cell.push('\'');
        }
        cell.push_str(part);
    }
    if cell.contains([',', '"', ';']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_in_one_cell() {
        for (text, expected) in [
            ("w-1", "w-1"),
            ("=2+2", "'=2+2"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("-1+2", "'-1+2"),
            ("\t=1\r\n=2", r"\t=1\r\n=2"),
            ("a;=1", r#""a;'=1""#),
            (r#"=A("b",1)"#, r#""'=A(""b"",1)""#),
        ] {
            assert_eq!(cell(text), expected);
        }
    }
}
