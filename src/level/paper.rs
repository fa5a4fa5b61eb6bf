//! Telling what a picture was made on: transparency, a flat colour, or a real sheet under real light.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::names::plain_name;
use super::plane::{AROUND, Corners, Plane, brightness, sample_rows, samples};
use crate::base::{Error, Point, Rect, Result};
use crate::color::Color;
use crate::raster::Canvas;

/// How far apart two samples of one colour can be.
pub(super) const ALIKE: u8 = 24;

/// A way in which light fades: through five shades that are each so wide, and nowhere more steeply than this.
/// The edge of a soft stroke has the same shades as a shadow, but goes through them in a few pixels.
struct Fade {
    width: u8,
    steepest: u8,
}

const FADES: [Fade; 2] = [Fade { width: 2, steepest: 4 }, Fade { width: 12, steepest: 14 }];

/// A colour, and the share of some pixels that are like it.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    pub color: Color,
    pub share: f32,
}

/// The commonest colours among `pixels`, from the commonest down. Each stands for those within `alike` of it.
pub(super) fn tally(pixels: &[Color], alike: u8) -> Vec<Share> {
    let mut counts = FxHashMap::<Color, usize>::default();
    for run in pixels.chunk_by(|a, b| a == b).filter(|run| run[0].is_solid()) {
        *counts.entry(run[0].opaque()).or_default() += run.len();
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(color, count)| (Reverse(count), color.channels()));

    let mut mains = Vec::<Share>::new();
    for (color, count) in counts {
        let share = count as f32 / pixels.len() as f32;
        match mains.iter().position(|main| main.color.gap(color) <= alike) {
            Some(index) => mains[index].share += share,
            None if mains.len() < 32 => mains.push(Share { color, share }),
            None => {}
        }
    }
    mains.sort_by(|a, b| b.share.total_cmp(&a.share));
    mains
}

fn is_white(color: Color) -> bool {
    color.gap(Color::WHITE) <= ALIKE
}

/// A picture with its main colours.
pub(super) struct Census<'a> {
    picture: &'a Canvas<'a>,
    mains: Vec<Share>,
}

/// The flat colour that is empty.
#[derive(Clone, Copy)]
pub(super) struct Paper {
    pub color: Color,
    /// Whether it is a track that runs through a darker ground.
    pub is_track: bool,
}

impl<'a> Census<'a> {
    pub fn new(picture: &'a Canvas<'a>, alike: u8) -> Self {
        let mut colors = Vec::new();
        for ((_, columns), row) in sample_rows(picture.size()).zip(picture.rows()) {
            colors.extend(columns.map(|x| row[x as usize]));
        }
        Self { picture, mains: tally(&colors, alike) }
    }

    pub fn commonest(&self) -> Share {
        self.mains.first().copied().unwrap_or_default()
    }

    /// Whether its transparent part is the empty space, and no slip of the eraser or rounded corner.
    pub fn is_cut_out(&self) -> bool {
        let clear: usize = self.picture.rows().map(|row| row.iter().filter(|pixel| !pixel.is_solid()).count()).sum();
        let least = if brightness(self.commonest().color) > 200 { 0.05 } else { 0.002 };
        clear > 1 && clear as f32 >= least * self.picture.size().area() as f32
    }

    /// Whether its commonest colour is grainy or fades into others, as a flat fill never does.
    pub fn is_photograph(&self) -> bool {
        let (picture, Share { color: paper, share }) = (self.picture, self.commonest());
        let reach = (picture.size().width.max(picture.size().height) / 150).max(8);
        let inner = picture.bounds().grown(-reach);
        // How often each change from one pixel to another occurs on the paper, and how often each shade of a fade does.
        let (mut changes, mut shades, mut count) = ([0_usize; 256], [[0_usize; 5]; FADES.len()], 0);
        for (y, columns) in sample_rows(picture.size()).filter(|(y, _)| (inner.top..inner.bottom).contains(y)) {
            let [above, row, below] = [y - reach, y, y + reach].map(|y| picture.row(y));
            for x in columns.filter(|x| (inner.left..inner.right).contains(x)).map(|x| x as usize) {
                let (gap, change) = (paper.gap(row[x]), |other: Color| row[x].gap(other));
                let (across, down) = (change(row[x + reach as usize]), change(below[x]));
                changes[usize::from(across.min(down))] += usize::from(gap <= 10);
                count += 1;
                for (shades, Fade { width, steepest }) in shades.iter_mut().zip(FADES) {
                    if (1..=5 * width).contains(&gap) {
                        let steepness = across.max(down).max(change(row[x - reach as usize])).max(change(above[x]));
                        shades[usize::from((gap - 1) / width)] += usize::from(steepness <= steepest);
                    }
                }
            }
        }
        let is_median_under = |limit: usize| 2 * changes[..limit].iter().sum::<usize>() >= changes.iter().sum();
        let is_grainy = !is_median_under(2) && is_median_under(11);
        let fades = shades.iter().any(|shades| shades.iter().all(|&shade| shade > count / 600));
        !inner.is_empty() && (share < 0.1 || is_grainy || fades)
    }

    /// The colour that an opaque picture was painted on, which is not one that `is_material`.
    ///
    /// # Errors
    /// If that is in doubt, since a wrong guess would turn the level inside out.
    pub fn find_paper(&self, is_material: impl Fn(Color) -> bool) -> Result<Paper> {
        let free = |color: &Color| !is_material(*color);
        let track = self.light_band().filter(|band| free(&band.color));
        let found = match (self.sky().filter(free), track) {
            (Some(color), _) => Some(Paper { color, is_track: false }),
            (None, Some(band)) => band.is_track.then_some(band),
            (None, None) => self.sheet().map(|color| Paper { color, is_track: false }),
        };
        let listed = self.mains.iter().take(3).map(|main| format!("{} ({:.0}%)", main.color, main.share * 100.0));
        match found {
            Some(Paper { color, .. }) if is_material(color) => Err(Error::Invalid(format!(
                "most of the level is {color}, which is a material; name the empty colour with `paper`"
            ))),
            Some(paper) => Ok(paper),
            None => Err(Error::Invalid(format!(
                "cannot tell which colour is the empty paper; the commonest are {}. Name it with --paper COLOUR, or `paper` in a scene file",
                listed.collect::<Vec<_>>().join(", ")
            ))),
        }
    }

    /// The share of an area that is like `color`.
    fn share_of(&self, area: Rect, color: Color) -> f32 {
        self.picture.read(area).filter(|pixel| pixel.gap(color) <= ALIKE).count() as f32 / area.size().area() as f32
    }

    fn row(&self, y: i32) -> Rect {
        Rect { top: y, bottom: y + 1, ..self.picture.bounds() }
    }

    /// A pale or blue colour that lies along the top, over darker ground, however little room the ground leaves it.
    fn sky(&self) -> Option<Color> {
        let (top, bottom) = (self.row(0), self.row(self.picture.size().height - 1));
        let sky = self.mains.iter().find(|main| main.share >= 0.1 && self.share_of(top, main.color) >= 0.9)?.color;
        let is_pale = brightness(sky) > 170 || sky.b > 200 && sky.b > sky.g && sky.g > sky.r;
        let is_rival = |main: &Share| main.color != sky && main.share > 0.15 && brightness(main.color) > 220;
        (is_pale && !self.is_photograph() && self.share_of(bottom, sky) <= 0.1 && !self.mains.iter().any(is_rival))
            .then_some(sky)
    }

    /// The commonest colour if it has most of the picture and no white rival, or else a white that is the margin.
    fn sheet(&self) -> Option<Color> {
        let Share { color, share } = self.commonest();
        let white = self.mains.iter().find(|main| is_white(main.color) && main.share >= 0.15);
        let is_margin = |color| self.picture.bounds().border(1).iter().all(|&side| self.share_of(side, color) >= 0.9);
        match white {
            Some(white) => (white.share >= 0.55 || white.share >= 0.3 && is_margin(white.color)).then_some(white.color),
            None => (share >= 0.75 || share >= 0.55 && self.share_of(self.row(0), color) >= 0.5).then_some(color),
        }
    }

    /// A lighter colour, or asphalt on grass, that winds through the commonest in one wide piece. If it is white or
    /// asphalt and closes on itself, it is a track. Otherwise it may as well be a wall.
    fn light_band(&self) -> Option<Paper> {
        let [ground, band, ..] = self.mains[..] else { return None };
        let is_road = plain_name(ground.color) == "green" && ["black", "gray"].contains(&plain_name(band.color));
        if !is_road && i32::from(brightness(band.color)) < i32::from(brightness(ground.color)) + 60 {
            return None;
        }
        let [outside, inside, seen] = [0, 1, 2];
        let (picture, frame) = (self.picture, self.picture.bounds());
        let is_band = |pixel: Color| ground.color.gap(pixel) > ground.color.gap(band.color) / 2;
        let mut plane = Plane::from_fn(picture.size(), |at| if is_band(picture.pixel(at)) { inside } else { outside });
        let on_band: Vec<Point> = samples(frame.size()).filter(|&at| plane.get(at) == inside).collect();
        let (mut bounds, mut area) = (Rect::default(), 0_usize);
        plane.flood(*on_band.get(on_band.len() / 2)?, seen, Corners::Join, |at| {
            (bounds, area) = (bounds.union(Rect::pixel(at)), area + 1);
        });
        let outline = plane
            .find(|value| value == seen)
            .filter(|&at| AROUND[..4].iter().any(|&step| plane.get(at + step) == outside));
        let (width, longest) = (2.0 * area as f32 / outline.count() as f32, frame.width().max(frame.height()) as f32);
        let is_one_piece = on_band.iter().filter(|&&at| plane.get(at) == seen).count() * 10 >= on_band.len() * 9;
        let is_large = 2 * bounds.width() >= frame.width() || 2 * bounds.height() >= frame.height();
        let is_ground = self.share_of(self.row(frame.bottom - 1), band.color) > 0.5;
        if !is_one_piece || !is_large || is_ground || width < (0.008 * longest).max(6.0) {
            return None;
        }
        for at in frame.border(1).into_iter().flat_map(Rect::points) {
            if plane.get(at) == outside {
                plane.flood(at, seen, Corners::Part, drop);
            }
        }
        let is_loop = plane.find(|value| value == outside).count() * 20 > area;
        let is_track = is_loop && (is_road || is_white(band.color)) && width >= 0.015 * longest;
        // A lone platform in another colour than white is no corridor, and a white rival is asked about anyway.
        (is_loop
            || is_white(band.color) && 3 * bounds.height().min(bounds.width()) >= frame.height().min(frame.width()))
        .then_some(Paper { color: band.color, is_track })
    }
}
