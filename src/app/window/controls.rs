//! From the window's keyboard to a tick's input and the inspector's commands.

use std::collections::HashMap;

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::base::Point;
use crate::world::{Input, Key};

/// The inspector has the function keys, so that a game may have all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    FullScreen,
    Quit,
}

pub(super) const COMMANDS: [(KeyCode, Command, &str); 12] = [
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
    (KeyCode::F11, Command::FullScreen, "full screen"),
    (KeyCode::Escape, Command::Quit, "quit"),
];

/// Something that can be held down. Several, such as the two Shifts, can be one [`Key`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Button {
    Keyboard(KeyCode),
    Mouse(MouseButton),
}

impl Button {
    fn key(self) -> Option<Key> {
        // Apart from these affixes, winit's names are ours.
        let name = match self {
            Self::Mouse(button) => format!("Mouse{button:?}"),
            Self::Keyboard(code) => {
                let name = format!("{code:?}").replace("NumpadEnter", "Enter").replace("Numpad", "Digit");
                let rest = name.strip_prefix("Arrow").or(name.strip_prefix("Key"));
                rest.unwrap_or(name.trim_end_matches("Left").trim_end_matches("Right")).into()
            }
        };
        Key::NAMES.iter().find(|&&(known, _)| known == name).map(|&(_, key)| key)
    }
}

#[derive(Default)]
pub(super) struct Buttons {
    down: HashMap<Button, Option<Key>>,
    /// Pressed since the last tick. A tap shorter than a tick still counts for one.
    tapped: Vec<Key>,
}

impl Buttons {
    /// Takes a press or a repeat, and returns the command that it gives. Only stepping repeats.
    pub fn press(&mut self, button: Button) -> Option<Command> {
        let is_new = !self.down.contains_key(&button);
        self.hold(button);
        self.tapped.extend(button.key().filter(|key| is_new && !self.tapped.contains(key)));
        let &(_, command, _) = COMMANDS.iter().find(|&&(code, ..)| button == Button::Keyboard(code))?;
        (is_new || matches!(command, Command::Step | Command::StepBack)).then_some(command)
    }

    /// Takes a button that went down before the window had the focus. That press was meant for another window.
    pub fn hold(&mut self, button: Button) {
        self.down.insert(button, button.key());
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
    use KeyCode::*;

    use super::*;

    fn held(buttons: &mut Buttons) -> Vec<Key> {
        buttons.take_input(Input::default(), Point::ZERO).keys().collect()
    }

    #[test]
    fn winit_keys_have_our_names() {
        let keys = [ArrowLeft, KeyW, Digit7, Numpad7, ShiftRight, NumpadEnter, Space, BracketLeft, F5];
        let keys = keys.map(|code| Button::Keyboard(code).key());
        assert_eq!(
            keys[..7],
            [Key::Left, Key::W, Key::Digit7, Key::Digit7, Key::Shift, Key::Enter, Key::Space].map(Some)
        );
        assert_eq!(keys[7..], [None, None]);
        assert_eq!(Button::Mouse(MouseButton::Middle).key(), Some(Key::MouseMiddle));
    }

    #[test]
    fn a_key_is_down_until_all_its_buttons_are_up_or_the_focus_goes() {
        let mut buttons = Buttons::default();
        [ShiftLeft, ShiftRight, KeyA].into_iter().for_each(|code| _ = buttons.press(Button::Keyboard(code)));
        held(&mut buttons);
        buttons.release(Button::Keyboard(ShiftLeft));
        assert_eq!(held(&mut buttons), [Key::Shift, Key::A]);
        buttons.release_all();
        assert_eq!(held(&mut buttons), []);
    }

    #[test]
    fn an_escape_that_was_held_as_the_focus_came_quits_only_when_pressed_again() {
        let (mut buttons, escape) = (Buttons::default(), Button::Keyboard(Escape));
        buttons.hold(escape);
        assert_eq!(buttons.press(escape), None);
        buttons.release(escape);
        assert_eq!(buttons.press(escape), Some(Command::Quit));
    }
}
