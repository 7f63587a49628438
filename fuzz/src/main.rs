//! Fuzzes the parser that `PARSER` names, with `SCRATCH` as a folder for its files.

#![no_main]

use std::env::var;
use std::path::Path;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [parser, scratch] = ["PARSER", "SCRATCH"].map(|name| var(name).expect("fuzz/run sets it"));
    parlour::fuzz::parse(&parser, bytes, Path::new(&scratch));
});
