//! Feeds arbitrary bytes to the reader and the printer of `fpenv` syntax.

#![no_main]

use tailor_model::ir::text::{print, read};

fn lines(text: &[u8]) -> usize {
    text.split(|&byte| byte == b'\n').count()
}

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    print(source);
    match read(source) {
        Ok(stock) => {
            assert_eq!(lines(&stock), lines(source), "LLVM's errors would name the wrong line");
            print(&stock);
        }
        Err(errors) => {
            assert!(!errors.is_empty());
            assert!(errors.iter().all(|error| (1..=lines(source)).contains(&error.line) && error.column >= 1));
        }
    }
});
