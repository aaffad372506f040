#![no_main]

use opengeni_deploy::{Deployment, EnvSyntax, Input, Inputs, Source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for syntax in [EnvSyntax::Shell, EnvSyntax::Literal] {
        let env = |text: &str| {
            let mut inputs = Inputs::of([Input::EnvFile(Source::new(".env", text))]);
            inputs.env_syntax = Some(syntax);
            let deployment = Deployment::load(&inputs).ok()?;
            let lines = 1..=text.split(['\r', '\n']).count();
            let findings = deployment.findings().sorted();
            assert!(findings.iter().filter_map(|it| it.location()).all(|it| lines.contains(&it.line)));
            Some(deployment.first().env().clone())
        };
        env(text);
        let plain = text.replace(['\r', '\u{feff}'], "");
        assert_eq!(env(&plain), env(&format!("\u{feff}{}", plain.replace('\n', "\r\n"))));
    }
});
