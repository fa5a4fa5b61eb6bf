//! What people call a colour.

use crate::color::Color;

/// The hue in degrees, and the saturation and value from 0 to 1.
fn hsv(color: Color) -> [f32; 3] {
    let [hue, saturation, value, _] = csscolorparser::Color::from_rgba8(color.r, color.g, color.b, 255).to_hsva();
    [hue, saturation, value]
}

/// One of the dozen or so names that everybody knows.
pub(crate) fn plain_name(color: Color) -> &'static str {
    /// CSS's `brown` is a dark red, but whoever writes it means brown.
    const CSS_BROWN: Color = Color::hex(0xA52A2A);
    let [hue, saturation, value] = hsv(color);
    match hue as u32 {
        _ if color == CSS_BROWN => "brown",
        _ if value < 0.2 || saturation * value < 0.12 && value < 0.3 => "black",
        _ if saturation * value < 0.12 => {
            if value > 0.92 {
                "white"
            } else {
                "gray"
            }
        }
        0..14 | 338.. if saturation < 0.45 && value > 0.7 => "pink",
        0..14 | 338.. if value < 0.56 => {
            if (6..14).contains(&(hue as u32)) {
                "brown"
            } else {
                "maroon"
            }
        }
        0..14 | 338.. => "red",
        14..44 if value < 0.76 => "brown",
        14..44 if saturation < 0.45 => "tan",
        14..44 => "orange",
        44..70 if value < 0.6 => "olive",
        44..70 => "yellow",
        70..168 => "green",
        168..193 if value < 0.65 => "teal",
        168..193 => "cyan",
        193..258 => "blue",
        285..326 if value > 0.7 && saturation > 0.55 => "magenta",
        310.. if value > 0.7 => "pink",
        _ => "purple",
    }
}

/// The angle between two hues, in degrees.
pub(super) fn hue_gap(a: Color, b: Color) -> f32 {
    let gap = (hsv(a)[0] - hsv(b)[0]).abs();
    gap.min(360.0 - gap)
}

/// The paints that somebody who says `named` plainly means: those of its name, if they are all shades of one hue.
pub(super) fn meant_by(named: Color, paints: impl Iterator<Item = Color>) -> Vec<Color> {
    let alike: Vec<Color> = paints.filter(|&paint| plain_name(paint) == plain_name(named)).collect();
    let is_grey = ["black", "gray", "white"].contains(&plain_name(named));
    let is_one =
        alike.iter().all(|&paint| if is_grey { paint.gap(alike[0]) <= 48 } else { hue_gap(paint, alike[0]) <= 12.0 });
    if is_one { alike } else { Vec::new() }
}
