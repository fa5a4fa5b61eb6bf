//! The scene that a bare picture stands for.
//!
//! Playing a picture and `pixelprobe new` both write this text. They differ only in whether the
//! main colours get names, so they collide alike.

use super::level::Level;
use crate::base::error::ensure;
use crate::base::{Point, Rect, Result, Size};
use crate::color::{Color, Palette, Rule};

/// The largest picture that is shown whole, and the view of any larger one.
const WHOLE: Size = Size::new(1280, 800);
const VIEW: Size = Size::new(960, 540);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Bare,
    Colors,
}

pub(super) struct Starter {
    pub text: String,
    pub assumptions: Vec<String>,
}

impl Starter {
    pub fn new(level: &Level, file_name: &str, paper: Option<Color>, detail: Detail) -> Result<Self> {
        let paper = match paper {
            None if !level.has_transparency() => Some(level.find_paper()?),
            given => given.map(Color::opaque),
        };
        let mut mains = level.painted_colors();
        // Naming a ripple on the paper would make it solid.
        let faintest = if level.grain == crate::raster::Grain::Noisy { 80 } else { 24 };
        mains.retain(|&(color, _)| paper.is_none_or(|paper| paper.gap(color) > faintest));
        mains.truncate(8);
        let unlike_all = |choices: &[u32], others: &[Color]| {
            let nearest = |choice: &Color| others.iter().map(|other| other.gap(*choice).min(90)).min();
            choices.iter().rev().map(|&hex| Color::hex(hex)).max_by_key(nearest).unwrap_or_default()
        };
        let mut colors: Vec<Color> = mains.iter().map(|&(color, _)| color).collect();
        let background = paper.unwrap_or_else(|| unlike_all(&[0xA8D8F0, 0x182030, 0xFFFFFF, 0x806080], &colors));
        colors.push(background);
        let player = free_spot(level, paper)?;
        let (size, scale) = (level.canvas.size(), player.height() as f32);

        let mut lines = vec![
            "# Play it with `pixelprobe run` and this file's name. Saving the file or the level reloads it.".to_owned(),
            format!("level = {}", toml::Value::from(file_name)),
            match paper {
                Some(paper) => format!("paper = \"{paper}\"  # this colour is empty"),
                None => {
                    format!("background = \"{background}\"  # shows through the transparent pixels, which are empty")
                }
            },
            format!("gravity = [0, {}]  # for a view from above, remove this line and `walk`", scale / 40.0),
        ];
        if size.width > WHOLE.width || size.height > WHOLE.height {
            let (width, height) = (size.width.min(VIEW.width), size.height.min(VIEW.height));
            lines.push(format!("camera = {{ size = [{width}, {height}], follow = \"player\" }}"));
        }
        lines.push("\n[materials]  # rename them as you like".into());
        let mut names = Vec::new();
        for &(color, share) in mains.iter().filter(|_| detail == Detail::Colors) {
            let name = color_name(color);
            let number = names.iter().filter(|&&taken| taken == name).count() + 1;
            let suffix = if number > 1 { number.to_string() } else { String::new() };
            lines.push(format!("{name}{suffix} = \"{color}\"  # {:.2}% of the picture", share * 100.0));
            names.push(name);
        }
        lines.extend([
            "solid = \"any\"  # every other colour; without this line they are decoration".into(),
            "\n[[mover]]\nname = \"player\"".into(),
            format!(
                "rect = [{}, {}, {}, {}]  # x, y, width, height",
                player.left,
                player.top,
                player.width(),
                player.height()
            ),
            format!("color = \"{}\"", unlike_all(&[0xFF4060, 0x2060FF, 0xFFD020, 0x20C060, 0xFFFFFF], &colors)),
            "player = true  # the arrow keys move it, and Space jumps".into(),
            format!("speed = {}", (scale / 8.0).max(0.5)),
            format!("walk = {{ jump = {}, step_up = {} }}", scale / 2.0, (player.height() / 3).max(1)),
            "# What it does at each material: slide, stop, bounce, pass, collect, respawn, finish or vanish.".into(),
            format!("# on = {{ {} = \"respawn\" }}\n", names.last().unwrap_or(&"solid")),
        ]);

        let empty = paper.map_or("transparent pixels are".into(), |paper| format!("the paper colour {paper} is"));
        let mut assumptions = vec![
            format!("{empty} empty and the rest is solid"),
            format!("a {} player starts at {}; the arrow keys walk and Space jumps", player.size(), player.position()),
        ];
        if paper.is_none()
            && let Ok(suspect) = level.find_paper()
        {
            assumptions.push(format!(
                "most of the picture is {suspect}, which is solid; if that is the paper, say --paper \"{suspect}\""
            ));
        }
        Ok(Self { text: lines.join("\n"), assumptions })
    }
}

fn color_name(color: Color) -> &'static str {
    const NAMES: [&str; 16] = [
        "black", "white", "gray", "red", "maroon", "orange", "sienna", "tan", "yellow", "green", "lime", "teal",
        "cyan", "blue", "navy", "magenta",
    ];
    NAMES
        .into_iter()
        .min_by_key(|name| name.parse().map_or(u32::MAX, |named| color.distance_squared(named)))
        .unwrap_or_default()
}

/// An empty box near the middle: of a size that suits the picture, or else the largest that fits.
fn free_spot(level: &Level, paper: Option<Color>) -> Result<Rect> {
    let (canvas, frame) = (&level.canvas, level.canvas.bounds());
    let palette = match paper {
        Some(paper) if level.grain == crate::raster::Grain::Noisy => {
            Palette::from(Rule::Near { color: paper, tolerance: 16 })
        }
        Some(paper) => Palette::from(paper),
        None => Palette::default(),
    };
    let is_empty = |pixel: Color| !pixel.is_solid() || palette.classify(pixel).is_some();
    let tallest = (frame.width().min(frame.height()) / 12).clamp(2, 16);
    for height in std::iter::successors(Some(tallest), |height| (*height > 1).then_some(height / 2)) {
        let size = Size::new((height * 5 / 8).max(1), height);
        let step = Point::new((frame.width() / 200).max(1), (frame.height() / 200).max(1));
        let places = Rect::new((0, 0), (frame.width() / step.x, frame.height() / step.y)).points();
        let mut boxes: Vec<Rect> = places
            .map(|at| Rect::new((at.x * step.x, at.y * step.y), size))
            .filter(|&spot| frame.encloses(spot))
            .collect();
        boxes.sort_by_cached_key(|spot| (spot.center() - frame.center()).length_squared());
        if let Some(spot) = boxes.into_iter().find(|&spot| canvas.read(spot).all(is_empty)) {
            return Ok(spot);
        }
    }
    let pixel = frame.points().find(|&at| is_empty(canvas.pixel(at)));
    ensure!(
        pixel.is_some(),
        "no pixel is empty, so there is nowhere to put a player; name the empty colour with --paper COLOUR"
    );
    Ok(Rect::pixel(pixel.unwrap_or_default()))
}
