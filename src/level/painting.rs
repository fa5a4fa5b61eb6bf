//! What is ink in a picture that was painted on a flat colour.

use super::edges;
use super::plane::{AROUND, EMPTY, FRINGE, Plane, SOLID};
use crate::base::{Point, Rect};
use crate::color::Color;
use crate::raster::{Canvas, Grain};

/// How far the halo of a stroke reaches after it has been enlarged or sharpened, in pixels.
const HALO_REACH: i32 = 24;
/// The side of the squares in which JPEG stores hues, in pixels.
const JPEG_BLOCK: i32 = 16;

/// The largest difference in a channel that nobody can see, or that may be put down to the format.
pub(super) fn unseen(grain: Grain) -> u8 {
    match grain {
        Grain::Clean => 8,
        Grain::Noisy => 16,
    }
}

/// The error that the format leaves in the middle of a flat patch.
pub(super) fn flat_noise(grain: Grain) -> u8 {
    match grain {
        Grain::Clean => 0,
        Grain::Noisy => 4,
    }
}

/// Whether a lossy picture has a whole block of a colour. No ripple or blend of other colours is so flat.
pub(super) fn has_block_of(picture: &Canvas, color: Color) -> bool {
    const SIDE: i32 = JPEG_BLOCK / 2;
    let is_alike = |pixel: Color| pixel.is_solid() && pixel.gap(color) <= flat_noise(Grain::Noisy);
    let mut blocks = Rect::new((0, 0), (picture.size().width / SIDE, picture.size().height / SIDE)).points();
    blocks.any(|block| picture.read(Rect::new(block * SIDE, (SIDE, SIDE))).all(is_alike))
}

/// How far each pixel is from the paper.
pub(super) fn strength(picture: &Canvas, paper_in_row: impl Fn(i32) -> Color + Sync) -> Plane {
    Plane::from_rows(picture.size(), |y, row| {
        let paper = paper_in_row(y);
        for (strength, pixel) in row.iter_mut().zip(picture.row(y)) {
            *strength = if pixel.is_solid() { paper.gap(*pixel) } else { 0 };
        }
    })
}

pub(super) fn find_ink(
    picture: &Canvas,
    strength: &Plane,
    paper_in_row: impl Fn(i32) -> Color + Sync,
    grain: Grain,
) -> Plane {
    let unseen = unseen(grain);
    let mut ink = Plane::from_rows(picture.size(), |y, row| {
        let paper = paper_in_row(y);
        for ((ink, &strength), x) in row.iter_mut().zip(strength.row(y)).zip(0..) {
            *ink = match strength {
                0 => EMPTY,
                _ if strength <= unseen || strength < 64 && is_halo(picture, Point::new(x, y), paper, unseen) => FRINGE,
                _ => SOLID,
            };
        }
    });
    // A lossy format blurs hues far more than brightness.
    let slack = if grain == Grain::Noisy { 64 } else { 24 };
    edges::trim(&mut ink, strength, |at, top| {
        picture.pixel(top).share_in(picture.pixel(at), Some(paper_in_row(at.y)), slack).is_some()
    });
    if grain == Grain::Noisy {
        drop_ripples(&mut ink, strength, 3 * unseen);
    }
    ink
}

/// JPEG leaves faint specks near a sharp edge, each within one of its blocks.
fn drop_ripples(ink: &mut Plane, strength: &Plane, faintest_ink: u8) {
    ink.drop_patches(strength, |size, strongest| strongest < faintest_ink && size <= JPEG_BLOCK);
}

/// Resampling and sharpening overshoot: beside a dark stroke they leave a faint band that is lighter than the paper,
/// and then a still fainter dark one.
fn is_halo(picture: &Canvas, at: Point, paper: Color, unseen: u8) -> bool {
    let apart = |own: u8, other: u8| i32::from(own) - i32::from(other);
    let from_paper = |color: Color| [apart(color.r, paper.r), apart(color.g, paper.g), apart(color.b, paper.b)];
    let (pixel, own) = (picture.pixel(at), from_paper(picture.pixel(at)));
    let is_cause = |stroke: Color| {
        let mut channels = own.into_iter().zip(from_paper(stroke));
        stroke.is_solid()
            && channels.all(|(own, stroke)| {
                own.abs() <= i32::from(unseen).max(stroke.abs() / 12)
                    || own * stroke < 0 && 4 * own.abs() <= stroke.abs()
            })
    };
    // A halo rises and falls within a few pixels, so a flat patch needs no search.
    AROUND
        .iter()
        .filter(|&&step| picture.pixel(at + step * 3) != pixel)
        .any(|&step| (1..=HALO_REACH).map(|steps| picture.pixel(at + step * steps)).any(is_cause))
        && !AROUND[..4].iter().any(|&step| is_flat_band(picture, at, step))
}

/// Whether the colour stays the same for some way both along `step` and across it, as that of no halo does.
fn is_flat_band(picture: &Canvas, at: Point, step: Point) -> bool {
    let is_level = |step: Point| (1..=4).all(|steps| picture.pixel(at + step * steps) == picture.pixel(at));
    let across = Point::new(step.y, step.x);
    is_level(step) && (is_level(across) || is_level(-across))
}
