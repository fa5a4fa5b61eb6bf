//! From the keyboard to a tick's input and the inspector's commands.

use std::collections::HashMap;

use crate::base::Point;
use crate::world::{Input, Key};

/// The inspector has the function keys, so that a game may have all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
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
    FullScreen,
    Quit,
}

pub(crate) const COMMANDS: [(&str, Command, &str); 12] = [
    ("F1", Command::Help, "these keys"),
    ("F2", Command::Inspect, "inspector on or off"),
    ("F3", Command::Materials, "colour by material"),
    ("F4", Command::ResetZoom, "undo zoom and pan"),
    ("F5", Command::Restart, "restart"),
    ("F6", Command::Pause, "pause or play"),
    ("F7", Command::StepBack, "step back (Shift: a second)"),
    ("F8", Command::Step, "step (Shift: a second)"),
    ("F9", Command::Slower, "slower"),
    ("F10", Command::Faster, "faster"),
    ("F11", Command::FullScreen, "full screen"),
    ("Escape", Command::Quit, "quit"),
];

/// Something that can be held down, by the name that browsers and winit give it, such as `ArrowLeft`, or `MouseLeft`.
/// Several, such as the two Shifts, can be one [`Key`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Button(pub String);

impl Button {
    pub fn key(&self) -> Option<Key> {
        // Apart from these affixes, their names are ours.
        let name = self.0.replace("NumpadEnter", "Enter").replace("Numpad", "Digit");
        let is_mouse = name.starts_with("Mouse");
        let rest = name.strip_prefix("Arrow").or(name.strip_prefix("Key")).or(is_mouse.then_some(&name));
        rest.unwrap_or(name.trim_end_matches("Left").trim_end_matches("Right")).parse().ok()
    }
}

#[derive(Default)]
pub(crate) struct Buttons {
    down: HashMap<Button, Option<Key>>,
    /// Pressed since the last tick. A tap shorter than a tick still counts for one.
    tapped: Vec<Key>,
}

impl Buttons {
    /// Takes a press or a repeat, and returns the command that it gives. Only stepping repeats.
    pub fn press(&mut self, button: Button) -> Option<Command> {
        let is_new = !self.down.contains_key(&button);
        self.down.entry(button.clone()).or_insert(button.key());
        self.tapped.extend(button.key().filter(|key| is_new && !self.tapped.contains(key)));
        let &(_, command, _) = COMMANDS.iter().find(|&&(code, ..)| button.0 == code)?;
        (is_new || matches!(command, Command::Step | Command::StepBack)).then_some(command)
    }

    /// Takes a button that went down before the window had the focus. That press was meant for another window.
    pub fn hold(&mut self, button: Button) {
        // An Esc that has closed some other window must not pause a game.
        let key = button.key().filter(|&key| key != Key::Escape);
        self.down.entry(button).or_insert(key);
    }

    pub fn release(&mut self, button: Button) {
        self.down.remove(&button);
    }

    /// Wayland and macOS send no releases to a window that loses the focus.
    pub fn release_all(&mut self) {
        self.down.clear();
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.down.values().any(|&down| down == Some(key))
    }

    /// Has these keys be down in the next tick.
    #[cfg(feature = "gamepad")]
    pub fn tap(&mut self, keys: Vec<Key>) {
        self.tapped.extend(keys);
    }

    pub fn take_input(&mut self, last: Input, mouse: Point) -> Input {
        last.next(self.down.values().flatten().copied().chain(self.tapped.drain(..)), mouse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn button(name: &str) -> Button {
        Button(name.into())
    }

    fn held(buttons: &mut Buttons) -> Vec<Key> {
        buttons.take_input(Input::default(), Point::ZERO).keys().collect()
    }

    #[test]
    fn buttons_have_our_names() {
        let keys =
            ["ArrowLeft", "KeyW", "Digit7", "Numpad7", "ShiftRight", "NumpadEnter", "Space", "BracketLeft", "F5"];
        let keys = keys.map(|code| button(code).key());
        assert_eq!(
            keys[..7],
            [Key::Left, Key::W, Key::Digit7, Key::Digit7, Key::Shift, Key::Enter, Key::Space].map(Some)
        );
        assert_eq!(keys[7..], [None, None]);
        assert_eq!(button("MouseLeft").key(), Some(Key::MouseLeft));
    }

    #[test]
    fn a_key_is_down_until_all_its_buttons_are_up_or_the_focus_goes() {
        let mut buttons = Buttons::default();
        ["ShiftLeft", "ShiftRight", "KeyA"].into_iter().for_each(|code| _ = buttons.press(button(code)));
        held(&mut buttons);
        buttons.release(button("ShiftLeft"));
        assert_eq!(held(&mut buttons), [Key::Shift, Key::A]);
        buttons.release_all();
        assert_eq!(held(&mut buttons), []);
    }

    #[test]
    fn an_escape_that_was_held_as_the_focus_came_quits_only_when_pressed_again() {
        let (mut buttons, escape) = (Buttons::default(), || button("Escape"));
        buttons.hold(escape());
        assert_eq!(buttons.press(escape()), None);
        buttons.release(escape());
        assert_eq!(buttons.press(escape()), Some(Command::Quit));
    }
}
