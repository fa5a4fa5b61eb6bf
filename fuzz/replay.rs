//! Any text is either refused or a replay that survives being saved.

#![no_main]

use pixelprobe::Replay;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(replay) = Replay::parse("fuzz.replay", text) {
        let saved = replay.to_string();
        assert_eq!(Replay::parse("saved.replay", &saved).unwrap().to_string(), saved);
    }
});
