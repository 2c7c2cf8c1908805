//! Feeds arbitrary arguments, one on each line, to the reader of tailor's flags.

#![no_main]

use tailor_model::options::Options;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Options::decode(text);
    let mut options = Options::default();
    if text.lines().all(|argument| options.accept(argument).is_ok()) {
        assert_eq!(
            Options::decode(&options.encode()),
            Ok(options),
            "the plugins would read other flags"
        );
    }
});
