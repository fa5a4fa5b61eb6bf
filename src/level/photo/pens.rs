//! Telling the pens of a photographed drawing apart.
//!
//! A thin or faint stroke is paler than its pen's colour, but takes the same shares of red, green and blue out of the
//! paper's light. So pens are compared by those shares.

use crate::base::Point;
use crate::color::Color;
use crate::level::names::plain_name;
use crate::level::paper::Share;
use crate::level::plane::{Plane, SOLID, climb, samples};

/// How much of the paper's red, green and blue some ink takes, each from 0 to 1.
pub(super) type Absorption = [f32; 3];

/// Pencil, and any pen without a hue.
const BLACK: Color = Color::hex(0x202020);
/// Inks are one pen if their shares differ by less than this.
const SAME_PEN: f32 = 0.24;

#[derive(Clone, Copy)]
struct Pen {
    /// The sum over its samples.
    taken: Absorption,
    samples: usize,
}

fn shares(taken: Absorption) -> Absorption {
    let most = taken.into_iter().fold(0.01, f32::max);
    taken.map(|part| part.max(0.0) / most)
}

fn gap(a: Absorption, b: Absorption) -> f32 {
    shares(a).into_iter().zip(shares(b)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

impl Pen {
    /// Its colour on white paper, pressed firmly.
    fn color(self) -> Color {
        if gap(self.taken, [1.0; 3]) < SAME_PEN {
            return BLACK;
        }
        let strength = (self.taken.into_iter().fold(0.0, f32::max) / self.samples as f32).clamp(0.75, 1.0);
        let [r, g, b] = shares(self.taken).map(|share| (255.0 * (1.0 - share * strength)) as u8);
        Color::rgb(r, g, b)
    }

    fn absorb(&mut self, other: Self) {
        self.taken = [0, 1, 2].map(|channel| self.taken[channel] + other.taken[channel]);
        self.samples += other.samples;
    }
}

/// The pens, from the most used down, and `ink` with the index of each solid pixel's pen added to it.
pub(super) fn find(
    ink: &Plane,
    darkness: &Plane,
    blur: i32,
    absorption: impl Fn(Point) -> Absorption + Sync,
) -> (Vec<Share>, Plane) {
    // The hue at the edge of a stroke is not to be trusted, so each pixel takes that of the crest near it.
    let crest = |at| absorption(climb(at, blur + 2, |at| darkness.get(at)));
    let mut named = Vec::<(&str, Pen)>::new();
    for at in samples(ink.size()).filter(|&at| ink.get(at) == SOLID) {
        let sample = Pen { taken: crest(at), samples: 1 };
        let name = plain_name(sample.color());
        match named.iter_mut().find(|(known, _)| *known == name) {
            Some((_, pen)) => pen.absorb(sample),
            None => named.push((name, sample)),
        }
    }
    named.sort_by_key(|(_, pen)| std::cmp::Reverse(pen.samples));
    let mut pens = Vec::<Pen>::new();
    for (_, pen) in named {
        let is_rare = pen.samples < 12 && !pens.is_empty();
        match pens.iter_mut().find(|known| gap(known.taken, pen.taken) < SAME_PEN) {
            Some(known) => known.absorb(pen),
            None if is_rare => {}
            None => pens.push(pen),
        }
    }
    let labelled = Plane::from_fn(ink.size(), |at| match ink.get(at) {
        SOLID if pens.len() > 1 => {
            let taken = crest(at);
            let gaps = pens.iter().map(|pen| gap(pen.taken, taken));
            gaps.zip(SOLID..).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(SOLID, |(_, label)| label)
        }
        other => other,
    });
    let all = samples(ink.size()).count() as f32;
    let mut paints: Vec<_> =
        pens.iter().map(|pen| Share { color: pen.color(), share: pen.samples as f32 / all }).collect();
    paints.extend(paints.is_empty().then_some(Share { color: BLACK, share: 0.0 }));
    (paints, labelled)
}
