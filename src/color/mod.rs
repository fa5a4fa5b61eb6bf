//! Colours, how they blend, and the rules that say which of them are obstacles.

mod fade;
mod rule;

use std::fmt;
use std::str::FromStr;

pub use rule::{Palette, Rule};

use crate::base::Error;

/// An RGBA colour, 8 bits a channel, with straight alpha.
///
/// ```
/// use pixelprobe::Color;
///
/// assert_eq!("rebeccapurple".parse::<Color>()?, Color::hex(0x663399));
/// assert_eq!(Color::RED.with_alpha(128).over(Color::BLACK), Color::rgb(128, 0, 0));
/// # Ok::<(), pixelprobe::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha: 0 is transparent and 255 opaque.
    pub a: u8,
}

impl Color {
    /// Nothing at all.
    pub const TRANSPARENT: Self = Self::BLACK.with_alpha(0);
    /// `#000000`.
    pub const BLACK: Self = Self::hex(0x000000);
    /// `#FFFFFF`.
    pub const WHITE: Self = Self::hex(0xFFFFFF);
    /// `#FF0000`.
    pub const RED: Self = Self::hex(0xFF0000);
    /// `#008000`, as in CSS.
    pub const GREEN: Self = Self::hex(0x008000);
    /// `#00FF00`.
    pub const LIME: Self = Self::hex(0x00FF00);
    /// `#0000FF`.
    pub const BLUE: Self = Self::hex(0x0000FF);
    /// `#FFFF00`.
    pub const YELLOW: Self = Self::hex(0xFFFF00);
    /// `#00FFFF`.
    pub const CYAN: Self = Self::hex(0x00FFFF);
    /// `#FF00FF`.
    pub const MAGENTA: Self = Self::hex(0xFF00FF);

    /// The lowest alpha at which a pixel is there to be hit.
    pub(crate) const SOLID_ALPHA: u8 = 128;

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// An opaque colour written `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self::rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    /// The same colour with another alpha.
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// This colour blended over `under`: the exact source-over result, each channel rounded half up.
    pub fn over(self, under: Self) -> Self {
        if self.a == 0 {
            return under;
        }
        let above = u32::from(self.a) * 255;
        let below = u32::from(under.a) * u32::from(255 - self.a);
        let total = above + below;
        let mix = |a: u8, b: u8| ((u32::from(a) * above + u32::from(b) * below + total / 2) / total) as u8;
        Self {
            r: mix(self.r, under.r),
            g: mix(self.g, under.g),
            b: mix(self.b, under.b),
            a: ((total + 127) / 255) as u8,
        }
    }

    #[inline]
    pub(crate) fn is_solid(self) -> bool {
        self.a >= Self::SOLID_ALPHA
    }

    #[inline]
    pub(crate) fn opaque(self) -> Self {
        self.with_alpha(255)
    }

    /// The four bytes as they lie in memory.
    #[inline]
    pub(crate) fn word(self) -> u32 {
        bytemuck::cast(self)
    }

    #[inline]
    pub(crate) fn channels(self) -> [u8; 3] {
        [self.r, self.g, self.b]
    }

    #[inline]
    fn differences(self, other: Self) -> [u8; 3] {
        [self.r.abs_diff(other.r), self.g.abs_diff(other.g), self.b.abs_diff(other.b)]
    }

    /// The largest difference in R, G or B.
    #[inline]
    pub(crate) fn gap(self, other: Self) -> u8 {
        let [r, g, b] = self.differences(other);
        r.max(g).max(b)
    }

    #[inline]
    pub(crate) fn distance_squared(self, other: Self) -> u32 {
        self.differences(other).into_iter().map(|difference| u32::from(difference).pow(2)).sum()
    }
}

impl From<[u8; 4]> for Color {
    fn from(bytes: [u8; 4]) -> Self {
        bytemuck::cast(bytes)
    }
}

impl From<Color> for [u8; 4] {
    fn from(color: Color) -> Self {
        bytemuck::cast(color)
    }
}

/// Reads any CSS colour.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        csscolorparser::parse(text).map(|color| color.to_rgba8().into()).map_err(|_| {
            Error::Invalid(format!("{text:?} is not a colour; write a CSS name, \"#RRGGBB\" or \"rgb(r, g, b)\""))
        })
    }
}

/// `#RRGGBB`, or `#RRGGBBAA` if it is not opaque.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02X}{:02X}{:02X}", self.r, self.g, self.b)?;
        if self.a == 255 { Ok(()) } else { write!(f, "{:02X}", self.a) }
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
