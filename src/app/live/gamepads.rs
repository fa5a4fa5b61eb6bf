//! The buttons and left sticks of two gamepads, as keys.

use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};

use crate::world::Key;

/// How far a stick must lean to count as a direction.
const LEAN: f32 = 0.45;

/// Each button with its key on the first pad and on the second.
const BUTTONS: [(Button, [Key; 2]); 9] = [
    (Button::DPadLeft, [Key::PadLeft, Key::Pad2Left]),
    (Button::DPadRight, [Key::PadRight, Key::Pad2Right]),
    (Button::DPadUp, [Key::PadUp, Key::Pad2Up]),
    (Button::DPadDown, [Key::PadDown, Key::Pad2Down]),
    (Button::South, [Key::PadA, Key::Pad2A]),
    (Button::East, [Key::PadB, Key::Pad2B]),
    (Button::West, [Key::PadX, Key::Pad2X]),
    (Button::North, [Key::PadY, Key::Pad2Y]),
    (Button::Start, [Key::PadStart, Key::Pad2Start]),
];

pub(crate) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    /// Where gamepads cannot be read, none is ever connected.
    pub fn new() -> Self {
        Self(Gilrs::new().ok())
    }

    /// The keys that are down, or have been since the last call.
    pub fn keys(&mut self) -> Vec<Key> {
        let Some(gilrs) = &mut self.0 else { return Vec::new() };
        let tapped: Vec<(GamepadId, Button)> = std::iter::from_fn(|| gilrs.next_event())
            .filter_map(|event| {
                if let EventType::ButtonPressed(button, _) = event.event { Some((event.id, button)) } else { None }
            })
            .collect();
        let pads = gilrs.gamepads().take(2).enumerate().flat_map(|(player, (id, pad))| {
            let is_down = |button| pad.is_pressed(button) || tapped.contains(&(id, button));
            keys_of(player, is_down, [Axis::LeftStickX, Axis::LeftStickY].map(|axis| pad.value(axis)))
        });
        pads.collect()
    }
}

/// A stick's y is positive upwards.
fn keys_of(player: usize, is_down: impl Fn(Button) -> bool, [x, y]: [f32; 2]) -> Vec<Key> {
    let leans = [-x, x, y, -y].map(|lean| lean > LEAN).into_iter().chain(std::iter::repeat(false));
    BUTTONS
        .iter()
        .zip(leans)
        .filter(|&(&(button, _), leans)| leans || is_down(button))
        .map(|((_, keys), _)| keys[player])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_counts_as_the_pad_does_once_it_leans_far_enough() {
        assert_eq!(keys_of(0, |button| button == Button::South, [0.9, 0.2]), [Key::PadRight, Key::PadA]);
        assert_eq!(keys_of(1, |button| button == Button::DPadLeft, [0.0, -0.7]), [Key::Pad2Left, Key::Pad2Down]);
    }
}
