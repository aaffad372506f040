#![no_main]

use opengeni_deploy::env_file::EnvFiles;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let values = |text: &str| {
        let file = EnvFiles::new(|_| true).read(text);
        let lines = text.split(['\r', '\n']).count();
        assert!(file.findings.iter().all(|(line, _)| (1..=lines).contains(line)));
        file.variables.into_iter().map(|(name, it)| (name, it.value, it.line)).collect::<Vec<_>>()
    };
    let plain = text.replace('\r', "");
    values(text);
    assert_eq!(values(&plain), values(&format!("\u{feff}{}", plain.replace('\n', "\r\n"))));
});
