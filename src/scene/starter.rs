//! The scene that a bare picture or map stands for.
//!
//! Playing a picture and `pixelprobe new` both write this text. They differ only in whether the
//! main colours get names, so they collide alike.

use crate::base::{Error, Point, Rect, Result, Size};
use crate::color::Color;
use crate::level::{Layout, Level, View, plain_name};

/// The largest painting that is shown whole, and the view of any larger one.
const WHOLE: Size = Size::new(1280, 800);
const VIEW: Size = Size::new(960, 540);
/// The width of a robot, in metres.
const ROBOT: f32 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Bare,
    Colors,
}

/// What the user has settled about a picture.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choices {
    pub paper: Option<Color>,
    pub start: Option<Point>,
    pub view: Option<View>,
}

pub(super) struct Starter {
    pub text: String,
    pub assumptions: Vec<String>,
}

struct Player {
    view: View,
    bounds: Rect,
    /// The colour of the dab that it starts on.
    dab: Option<Color>,
}

impl Starter {
    pub fn new(level: &Level, file_name: &str, choices: Choices, detail: Detail) -> Result<Self> {
        let player = Player::new(level, choices)?;
        let paints: Vec<(Color, f32)> =
            level.paints().filter(|&(color, _)| Some(color) != player.dab).take(8).collect();
        let mut colors: Vec<Color> = paints.iter().map(|&(color, _)| color).collect();
        let background =
            level.background().unwrap_or_else(|| unlike_all(&[0xA8D8F0, 0x182030, 0xFFFFFF, 0x806080], &colors));
        colors.push(background);

        let mut lines = vec![
            "# Play it with `pixelprobe run` and this file's name. Saving the file or the level reloads it.".to_owned(),
            format!("level = {}", toml::Value::from(file_name)),
        ];
        match (level.paper().or(choices.paper), level.background()) {
            (Some(paper), _) => lines.push(format!("paper = \"{paper}\"  # this colour is empty")),
            (None, Some(_)) => {}
            (None, None) => lines.push(format!(
                "background = \"{background}\"  # shows through the transparent pixels, which are empty"
            )),
        }
        if player.view == View::SideOn {
            let gravity = player.bounds.height() as f32 / 40.0;
            lines.push(format!("gravity = [0, {gravity}]  # for a view from above, remove this line and `walk`"));
        }
        let size = level.shown.size();
        if size.width > WHOLE.width || size.height > WHOLE.height {
            let view = if level.is_photograph() { size } else { Rect::from(size).intersection(VIEW.into()).size() };
            lines.push(format!("camera = {{ size = [{}, {}], follow = \"player\" }}", view.width, view.height));
        }
        let example = if level.is_map() {
            lines.push("# The map's materials are `occupied` and `unknown`.".into());
            "occupied"
        } else {
            list_materials(if detail == Detail::Colors { &paints } else { &[] }, &mut lines)
        };
        player.describe(unlike_all(&[0xFF4060, 0x2060FF, 0x20C060, 0xFFA020, 0xA040E0], &colors), &mut lines);
        lines.push(
            "# What it does at each material: slide, stop, bounce, pass, collect, respawn, finish or vanish.".into(),
        );
        lines.push(format!("# on = {{ {example} = \"respawn\" }}\n"));
        Ok(Self { text: lines.join("\n"), assumptions: player.assumptions() })
    }
}

/// The first of the `choices` that stands out from all the `others`, or else the one that does so best.
fn unlike_all(choices: &[u32], others: &[Color]) -> Color {
    let nearest = |choice: &Color| others.iter().map(|other| other.gap(*choice).min(90)).min();
    choices.iter().rev().map(|&hex| Color::hex(hex)).max_by_key(nearest).unwrap_or_default()
}

/// Returns the name of one of them.
fn list_materials(paints: &[(Color, f32)], lines: &mut Vec<String>) -> &'static str {
    lines.push("\n[materials]  # rename them as you like".into());
    let mut names = Vec::new();
    for &(color, share) in paints {
        let name = plain_name(color);
        let number = names.iter().filter(|&&taken| taken == name).count() + 1;
        let suffix = if number > 1 { number.to_string() } else { String::new() };
        lines.push(format!("{name}{suffix} = \"{color}\"  # {:.2}% of the picture", share * 100.0));
        names.push(name);
    }
    lines.push("solid = \"any\"  # every other colour; without this line they are decoration".into());
    names.last().unwrap_or(&"solid")
}

impl Player {
    fn new(level: &Level, choices: Choices) -> Result<Self> {
        let dab = level.start_color().filter(|_| choices.start.is_none());
        let mark = dab.map(|color| level.find_mark(color, &[])).transpose()?;
        let layout = level.layout(mark.as_ref());
        let view = choices.view.unwrap_or_else(|| level.view(&layout));
        let size = Self::size(level, &layout, view);
        let bounds = match (choices.start, &mark, level.frame()) {
            (Some(at), ..) if !level.shown.bounds().contains(at) => {
                return Err(Error::Invalid(format!(
                    "the start {at} is outside the level, which is {}",
                    level.shown.size()
                )));
            }
            (Some(at), ..) => {
                Some(level.box_round(at, size).ok_or_else(|| Error::Invalid(format!("the start {at} is solid")))?)
            }
            (None, Some(mark), _) => Some(level.box_on(mark, size)),
            (None, None, Some(frame)) => layout.start_near(frame.pixel_at((0.0, 0.0)).clamped(), size),
            (None, None, None) => layout.start(view, size),
        };
        let nowhere =
            "no pixel is empty, so there is nowhere to put a player; name the empty colour with --paper COLOUR";
        Ok(Self { view, bounds: bounds.ok_or_else(|| Error::Invalid(nowhere.into()))?, dab })
    }

    fn size(level: &Level, layout: &Layout, view: View) -> Size {
        let Size { width, height } = level.shown.size();
        let height = match level.frame() {
            Some(frame) => ((ROBOT / frame.resolution()).round() as i32).clamp(2, 32),
            None if level.is_photograph() => (layout.extent().max(width.max(height) / 4) / 30).clamp(4, 720),
            None => (width.min(height) / 12).clamp(2, 16),
        };
        let side = match (view, level.frame()) {
            (View::SideOn, _) => return Size::new((height * 5 / 8).max(1), height),
            (View::TopDown, Some(_)) => height,
            (View::TopDown, None) => (height * 3 / 4).min(layout.corridor_fit()),
        };
        Size::new(side, side)
    }

    fn describe(&self, color: Color, lines: &mut Vec<String>) {
        let (Point { x, y }, Size { width, height }) = (self.bounds.position(), self.bounds.size());
        lines.push("\n[[mover]]\nname = \"player\"".into());
        lines.push(format!("rect = [{x}, {y}, {width}, {height}]  # x, y, width, height"));
        lines.extend(
            self.dab.map(|dab| format!("start = \"{dab}\"  # it starts on the dab of this colour, which is erased")),
        );
        lines.push(format!("color = \"{color}\""));
        lines.push(format!("player = true  # {}", self.controls()));
        let height = height as f32;
        match self.view {
            View::TopDown => lines.push(format!("speed = {}", (height / 4.0).max(0.5))),
            View::SideOn => {
                lines.push(format!("speed = {}", (height / 8.0).max(0.5)));
                lines.push(format!(
                    "walk = {{ jump = {}, step_up = {} }}",
                    height / 2.0,
                    (height / 3.0).floor().max(1.0)
                ));
            }
        }
    }

    fn controls(&self) -> &'static str {
        match self.view {
            View::TopDown => "the arrow keys move it",
            View::SideOn => "the arrow keys walk and Space jumps",
        }
    }

    fn assumptions(&self) -> Vec<String> {
        let (size, at, dab) =
            (self.bounds.size(), self.bounds.position(), self.dab.map_or("", |_| ", on the magenta dab"));
        let view = match self.view {
            View::TopDown => "it is played top-down; --side-on adds gravity",
            View::SideOn => "it is played side-on; --top-down takes the gravity away",
        };
        vec![view.into(), format!("a {size} player starts at {at}{dab}; {}", self.controls())]
    }
}
