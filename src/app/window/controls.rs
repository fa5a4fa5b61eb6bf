//! From the window's keyboard to a tick's input and the inspector's commands.

use std::collections::HashSet;

use winit::keyboard::KeyCode;

use crate::{Input, Key, Point};

/// The inspector has the function keys, so that a game may have all the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Command {
    Help,
    Inspect,
    Materials,
    ResetZoom,
    Restart,
    Pause,
    StepBack,
    Step,
    Slower,
    Faster,
    Quit,
}

pub(super) const COMMANDS: [(KeyCode, Command, &str); 11] = [
    (KeyCode::F1, Command::Help, "these keys"),
    (KeyCode::F2, Command::Inspect, "inspector on or off"),
    (KeyCode::F3, Command::Materials, "colour by material"),
    (KeyCode::F4, Command::ResetZoom, "undo zoom and pan"),
    (KeyCode::F5, Command::Restart, "restart"),
    (KeyCode::F6, Command::Pause, "pause or play"),
    (KeyCode::F7, Command::StepBack, "step back (Shift: a second)"),
    (KeyCode::F8, Command::Step, "step (Shift: a second)"),
    (KeyCode::F9, Command::Slower, "slower"),
    (KeyCode::F10, Command::Faster, "faster"),
    (KeyCode::Escape, Command::Quit, "quit"),
];

pub(super) fn game_key(code: KeyCode) -> Option<Key> {
    // Apart from these affixes, winit's names are ours.
    let name = format!("{code:?}");
    let name = match name.strip_prefix("Arrow").or(name.strip_prefix("Key")) {
        Some(rest) => rest,
        None => name.trim_end_matches("Left").trim_end_matches("Right"),
    };
    Key::NAMES.iter().find(|&&(known, _)| known == name).map(|&(_, key)| key)
}

#[derive(Default)]
pub(super) struct Keyboard {
    down: HashSet<Key>,
    /// Pressed since the last tick. A tap shorter than a tick still counts for one.
    tapped: HashSet<Key>,
}

impl Keyboard {
    pub fn press(&mut self, key: Key) {
        self.down.insert(key);
        self.tapped.insert(key);
    }

    pub fn release(&mut self, key: Key) {
        self.down.remove(&key);
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.down.contains(&key)
    }

    pub fn take_input(&mut self, last: Input, mouse: Point) -> Input {
        last.next(self.down.iter().copied().chain(self.tapped.drain()), mouse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn winit_keys_have_our_names() {
        use KeyCode::*;
        let keys = [ArrowLeft, KeyW, Digit7, ShiftRight, ControlLeft, Space, BracketLeft, F5].map(game_key);
        assert_eq!(keys[..6], [Key::Left, Key::W, Key::Digit7, Key::Shift, Key::Control, Key::Space].map(Some));
        assert_eq!(keys[6..], [None, None]);
    }
}
