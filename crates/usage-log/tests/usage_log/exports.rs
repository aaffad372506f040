//! Calls whose prices are known, spread over files of every source and format.

use proptest::prelude::*;

use crate::*;

/// `north/heron` costs 2 micros for each token of input, and nothing else.
fn price_of(input: u64) -> u64 {
    2 * input
}

/// The rows in which `source` tells of the call with `input` tokens, which are also its key.
fn rows_of(source: usize, input: u64) -> Vec<Value> {
    let (key, price) = (input.to_string(), price_of(input));
    let counts =
        json!({"model": "north/heron", "inputTokens": input, "cachedTokens": 0, "outputTokens": 9});
    let columns = json!({"model": "north/heron", "input_tokens": input, "cached_tokens": null, "output_tokens": 9});
    let chunk = |output: u64| {
        let usage = json!({"prompt_tokens": input, "completion_tokens": output});
        json!({"id": key, "object": "chat.completion.chunk", "model": "heron-3", "usage": usage})
    };
    match source {
        0 => vec![with(line(&key), &counts)],
        1 => vec![with_in(event(&key), "payload", &counts)],
        2 => vec![with_in(debit(&key, price, 1), "metadata", &counts)],
        3 => vec![with(fact(&key, price), &columns)],
        _ => vec![chunk(1), chunk(2), chunk(9)],
    }
}

fn file_of(rows: &[Value], format: usize) -> String {
    let cell = |value: &Value| {
        let text = value.as_str().map_or(value.to_string(), str::to_owned);
        if value.is_null() { String::new() } else { format!(r#""{}""#, text.replace('"', r#""""#)) }
    };
    let columns: Vec<_> = rows[0].as_object().unwrap().keys().map(String::as_str).collect();
    let record =
        |row: &Value| columns.iter().map(|it| cell(&row[it])).collect::<Vec<_>>().join(",");
    let lines: Vec<_> = match format {
        0 => rows.iter().map(Value::to_string).collect(),
        1 => rows.iter().map(|row| format!("{row:#}")).collect(),
        2 => vec![json!(rows).to_string()],
        _ => [columns.join(",")].into_iter().chain(rows.iter().map(record)).collect(),
    };
    lines.join("\r\n")
}

fn price_files(files: &[String]) -> Statement {
    let config = config("0.18.0");
    let mut log = Log::new(config.catalog(), &Terms::default());
    for file in files {
        log.read("export", file.as_bytes()).unwrap();
    }
    log.finish().unwrap()
}

/// Each file's source, format and calls. A call is likely to be in several, or twice in one.
fn exports() -> impl Strategy<Value = Vec<(usize, usize, Vec<u64>)>> {
    prop::collection::vec((0..5_usize, 0..4_usize, prop::collection::vec(1..9_u64, 1..6)), 1..6)
}

proptest! {
    #[test]
    fn each_call_counts_once_and_a_last_row_that_is_cut_short_is_a_fault(
        exports in exports(),
        cut in 1..30_usize,
    ) {
        let (mut files, mut calls) = (Vec::new(), std::collections::BTreeSet::new());
        for (source, format, inputs) in exports {
            let rows: Vec<_> = inputs.iter().flat_map(|&input| rows_of(source, input)).collect();
            files.push(file_of(&rows, format));
            calls.extend(inputs);
        }
        let statement = price_files(&files);
        prop_assert_eq!(causes(&statement), []);
        prop_assert_eq!(statement.total.rows, calls.len() as u64);
        prop_assert_eq!(statement.total.total_micros.0, calls.into_iter().map(price_of).sum::<u64>());

        // Right after a CSV cell's comma or quote, what is left is a whole record.
        let length = files[0].len() - cut;
        files[0].truncate(length);
        let is_whole = files[0].ends_with([',', '"']);
        prop_assert!(is_whole || price_files(&files).failed > 0, "{}", files[0]);
    }
}
