//! The keyboard and mouse as one tick sees them.

use crate::base::{Point, Vec2};

macro_rules! keys {
    ($($key:ident)+) => {
        /// A key, or a button of the mouse or of the first or second gamepad. Letters and digits name places on a US
        /// keyboard, whatever the layout. A pad's buttons are named as on an Xbox pad, and its left stick is its arrows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the names say it all")]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub enum Key { $($key,)+ }

        impl Key {
            pub(crate) const NAMES: &[(&str, Self)] = &[$((stringify!($key), Self::$key),)+];
        }
    };
}

keys! {
    Left Right Up Down Space Enter Tab Backspace Shift Control Alt MouseLeft MouseRight
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 MouseMiddle Escape
    PadLeft PadRight PadUp PadDown PadA PadB PadX PadY PadStart
    Pad2Left Pad2Right Pad2Up Pad2Down Pad2A Pad2B Pad2X Pad2Y Pad2Start
}

impl std::str::FromStr for Key {
    type Err = crate::base::Error;

    /// Reads the name that `Debug` writes, in any letter case.
    fn from_str(name: &str) -> crate::base::Result<Self> {
        let known = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        known.map(|&(_, key)| key).ok_or_else(|| {
            let names: Vec<&str> = Self::NAMES.iter().map(|&(name, _)| name).collect();
            crate::base::Error::Invalid(format!("there is no key called {name:?}; the keys are {}", names.join(", ")))
        })
    }
}

/// The state of the keyboard and mouse for one tick.
///
/// ```
/// use pixelprobe::{Input, Key};
///
/// let first = Input::default().next([Key::Space], (0, 0));
/// let second = first.next([Key::Space], (0, 0));
/// assert!(first.pressed(Key::Space) && second.held(Key::Space) && !second.pressed(Key::Space));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Input {
    held: u128,
    held_before: u128,
    mouse: Point,
}

impl Input {
    /// The input of the tick after this one, with these keys down and the pointer at `mouse`.
    pub fn next(self, held: impl IntoIterator<Item = Key>, mouse: impl Into<Point>) -> Self {
        let held = held.into_iter().fold(0, |bits, key| bits | 1 << key as u8);
        Self { held, held_before: self.held, mouse: mouse.into().clamped() }
    }

    /// Whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        self.held >> key as u8 & 1 == 1
    }

    /// Whether the key is down and was not in the tick before.
    pub fn pressed(&self, key: Key) -> bool {
        (self.held & !self.held_before) >> key as u8 & 1 == 1
    }

    /// Whether the key is up and was down in the tick before.
    pub fn released(&self, key: Key) -> bool {
        (self.held_before & !self.held) >> key as u8 & 1 == 1
    }

    /// The keys that are down.
    pub fn keys(&self) -> impl Iterator<Item = Key> + use<> {
        let input = *self;
        Key::NAMES.iter().map(|&(_, key)| key).filter(move |&key| input.held(key))
    }

    /// The input in which the first key of each pair acts as the second, and no other key is down. With
    /// [`MoverMut::steer`](crate::MoverMut::steer), this gives each player keys of its own.
    pub fn remapped(&self, pairs: &[(Key, Key)]) -> Self {
        let map = |bits: u128| pairs.iter().fold(0, |all, &(from, to)| all | (bits >> from as u8 & 1) << to as u8);
        Self { held: map(self.held), held_before: map(self.held_before), ..*self }
    }

    /// The pixel of the view that the pointer is on. Add the [view](super::World::view)'s position for the world's pixel.
    pub fn mouse(&self) -> Point {
        self.mouse
    }

    /// The arrow keys, W, A, S and D, and the first gamepad's arrows as -1, 0 or 1 on each axis.
    pub fn arrows(&self) -> Vec2 {
        let any = |keys: [Key; 3]| f32::from(u8::from(keys.iter().any(|&key| self.held(key))));
        Vec2::new(
            any([Key::Right, Key::D, Key::PadRight]) - any([Key::Left, Key::A, Key::PadLeft]),
            any([Key::Down, Key::S, Key::PadDown]) - any([Key::Up, Key::W, Key::PadUp]),
        )
    }
}
