//! Files as database clients and editors save them.

use std::io::{self, Read};

use opengeni_usage_log::Rows;
use serde_json::{Value, json};

/// Each row's line, with its JSON, its plain text or its fault's code.
fn read(file: impl AsRef<[u8]>) -> Value {
    let rows = Rows::new(file.as_ref()).map(Result::unwrap).map(|row| match row.text {
        Ok(text) => json!([row.line, serde_json::from_str(&text).unwrap_or(json!(text))]),
        Err(fault) => json!([row.line, fault.code().name]),
    });
    rows.collect()
}

#[test]
fn every_format_gives_the_same_rows() {
    let first = json!({"model": "a", "metadata": {"note": "\"b\""}, "n": 1});
    let second = json!({"model": "007", "metadata": null, "n": -2});
    let csv = "model,metadata,n\na,\"{\"\"note\"\": \"\"\\\"\"b\\\"\"\"\"}\",1\n007,,-2\n";
    for (file, lines) in [
        (format!("{first}\n{second}"), [1, 2]),
        (format!("\u{feff}{first}\r\n\r\n\u{feff} {second}\r\n"), [1, 3]),
        (format!("{first}\n{second}").replace('\\', r"\\"), [1, 2]),
        (format!("{first:#}\n{second:#}\n"), [1, 8]),
        (format!("[{first}, \n {second}]\n"), [1, 2]),
        (format!("{:#}", json!([first, second])), [2, 9]),
        (format!("[{first}]\n[]\n[{second}]"), [1, 3]),
        (csv.to_owned(), [2, 3]),
        (format!("\u{feff}\n{}", csv.replace('\n', "\r\n")), [3, 4]),
        (csv.replace("\n007", "\n\n,,\n\n007"), [2, 6]),
        (csv.replace("007,,", "007,NULL,").replace(',', ";"), [2, 3]),
        (csv.replace("007,,-2", "n,model,metadata\n-2,007,\\N"), [2, 4]),
    ] {
        assert_eq!(read(&file), json!([[lines[0], first], [lines[1], second]]), "{file}");
    }
}

#[test]
fn the_metadata_column_alone_is_a_table() {
    assert_eq!(read("metadata\n\"{\"\"a\"\": 1}\"\n"), json!([[2, {"metadata": {"a": 1}}]]));
}

#[test]
fn a_column_may_have_several_words_or_no_name() {
    let row = json!({"model": "a", "Team Name": "b", "?column?": 1});
    assert_eq!(read("model,Team Name,?column?\na,b,1"), json!([[2, row]]));
}

#[test]
fn plain_text_stays_a_line_of_its_own() {
    let rows = read("[pod/worker] {}\nstarting, please wait\n{\n{}");
    assert_eq!(
        rows,
        json!([[1, "[pod/worker] {}"], [2, "starting, please wait"], [3, "{"], [4, {}]])
    );
}

#[test]
fn a_file_that_is_cut_short_ends_in_a_fault() {
    assert_eq!(read("[{},\n{\"a\""), json!([[1, {}], [2, "invalid-json"]]));
    assert_eq!(read("[{}\n"), json!([[1, {}], [2, "invalid-json"]]));
    assert_eq!(read("model,n,m\na,1"), json!([[2, "invalid-csv"]]));
    assert_eq!(
        read("model,n\na,\"1\n\"\na,\"10"),
        json!([[2, {"model": "a", "n": 1}], [4, "invalid-csv"]])
    );
    assert_eq!(read(b"model,n\n\xff,1"), json!([[2, "not-utf8"]]));
}

#[test]
fn a_row_without_an_end_is_refused() {
    for start in ["{", "[{\"a\": \"", "model,n\n\""] {
        let error =
            Rows::new(start.as_bytes().chain(io::repeat(b'x'))).next().unwrap().unwrap_err();
        assert!(error.to_string().ends_with("larger than 16 MiB"), "{error}");
    }
}
