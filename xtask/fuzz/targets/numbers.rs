#![no_main]

use opengeni_config::input::js;
use opengeni_config::settings::{Kind, Settings, Variable};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(js::number(text).is_none_or(|number| !number.is_nan()));
    if let Some(whole) = js::whole_number(text) {
        assert!(whole <= js::MAX_SAFE_INTEGER);
        for spelling in [format!("{whole}"), format!("{whole:#x}"), format!("{whole:e}")] {
            assert_eq!(js::whole_number(&spelling), Some(whole));
        }
        let numeric = Variable::all().filter(|it| it.kind == Kind::Integer);
        Settings::load(&numeric.map(|variable| (variable.name, text)).collect()).ok();
    }
});
