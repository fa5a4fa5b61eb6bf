//! The inspector's words: the selected mover's strips, the pixel under the pointer, the keys and errors.

use super::buttons::COMMANDS;
use super::inspector::{Inspector, material_color};
use crate::app::Game;
use crate::app::marks::{HIT, STRIP};
use crate::base::{Point, Rect, Side, Size, printable};
use crate::color::{Color, Rule};
use crate::raster::Batch;
use crate::shape::Text;
use crate::world::{MoverRef, Thing, World};

const INK: Color = Color::hex(0xE8ECF2);
const FAINT: Color = Color::hex(0x98A2B3);
const PAPER: Color = Color::hex(0x151A24).with_alpha(232);
/// The most runs of one strip that are spelled out, and the most materials in the key.
const MOST_RUNS: usize = 5;
const MOST_MATERIALS: usize = 24;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub window: Size,
    pub text_scale: u16,
    /// Where the selected mover shows.
    pub keep_clear: Rect,
}

enum Row {
    Words(Color, String),
    Swatch(Color, String),
    /// A strip, magnified.
    Cells(Vec<Color>),
}

/// Where a panel goes, as shares of the room left beside it: 0, 1 or 2 halves.
type Anchor = (i32, i32);

pub(crate) fn draw(
    batch: &mut Batch,
    layout: Layout,
    inspector: &Inspector,
    game: &impl Game,
    status: &str,
    hovered: Option<Point>,
) {
    let (world, mut rows) = (game.world(), Vec::new());
    if inspector.enabled {
        rows.extend(game.inspect().into_iter().map(|line| Row::Words(HIT, line)));
        match inspector.selected.and_then(|id| world.mover(id).ok()) {
            Some(mover) => rows.extend(mover_rows(world, mover)),
            None => rows.push(Row::Words(FAINT, "Click a mover to see its strips.".into())),
        }
        rows.extend(hovered.map(|at| pixel_row(world, at)));
    }
    if inspector.enabled || !status.is_empty() {
        rows.push(Row::Words(FAINT, [status, "F1: keys"].join("  ").trim_start().into()));
    }
    layout.panel(batch, &[(0, 2), (0, 0), (2, 2), (2, 0)], &rows);

    if inspector.by_material {
        let materials = world
            .materials()
            .take(MOST_MATERIALS)
            .map(|(id, material)| Row::Swatch(material_color(id), material.name.clone()));
        layout.panel(
            batch,
            &[(2, 0)],
            &materials.chain([Row::Swatch(Color::WHITE, "movers".into())]).collect::<Vec<_>>(),
        );
    }
    if inspector.help {
        let keys = COMMANDS.map(|(key, _, meaning)| (key, meaning));
        let mouse = [
            ("wheel", "zoom"),
            ("right drag", "pan, when zoomed or inspecting"),
            ("wheel drag", "pan"),
            ("click", "select a mover, when inspecting"),
        ];
        let all = keys.into_iter().chain(mouse);
        layout.panel(
            batch,
            &[(1, 1)],
            &all.map(|(how, meaning)| Row::Words(INK, format!("{how:>10}  {meaning}"))).collect::<Vec<_>>(),
        );
    }
    if let Some(error) = &inspector.error {
        let characters: Vec<char> = printable(error).chars().collect();
        let lines = characters.chunks(layout.columns()).take(8).map(|line| Row::Words(HIT, line.iter().collect()));
        layout.panel(
            batch,
            &[(1, 0)],
            &lines.chain([Row::Words(FAINT, "The last good scene goes on.".into())]).collect::<Vec<_>>(),
        );
    }
}

fn mover_rows(world: &World, mover: MoverRef) -> Vec<Row> {
    let velocity = mover.velocity();
    let title = format!(
        "{} at {} going ({:.2}, {:.2})",
        world.name(mover.id()),
        mover.position(),
        velocity.x + 0.0,
        velocity.y + 0.0
    );
    let (mut rows, sides) = (vec![Row::Words(INK, title)], mover.leading_sides());
    for side in if sides.is_empty() { vec![Side::Down] } else { sides } {
        let pixels = mover.strip(side).pixels;
        rows.push(Row::Words(STRIP, format!("{} strip, {} pixels", side.name(), pixels.len())));
        rows.push(Row::Cells(pixels.iter().map(|&(_, color)| color).collect()));
        let mut runs = pixels.chunk_by(|a, b| a.1 == b.1);
        for run in runs.by_ref().take(MOST_RUNS) {
            let (at, color) = run[0];
            let things = world
                .things_at(at)
                .into_iter()
                .map(|thing| format!("{} -> {}", describe(world, thing), mover.response(thing, side).name()));
            rows.push(Row::Swatch(
                color,
                format!("{:>3}× {}  {}", run.len(), channels(color), or_nothing(world, at, things)),
            ));
        }
        rows.extend(runs.next().map(|_| Row::Words(FAINT, format!("and {} more runs", runs.count() + 1))));
    }
    rows
}

fn pixel_row(world: &World, at: Point) -> Row {
    let (color, things) = (world.readout_at(at), world.things_at(at).into_iter().map(|thing| describe(world, thing)));
    Row::Swatch(color, format!("{at}: {}  {}", channels(color), or_nothing(world, at, things)))
}

fn channels(Color { r, g, b, a }: Color) -> String {
    format!("{r} {g} {b} {a}")
}

fn or_nothing(world: &World, at: Point, things: impl Iterator<Item = String>) -> String {
    let nothing = if world.is_decoration(at) { "decoration" } else { "empty" };
    things.reduce(|all, next| format!("{all}, {next}")).unwrap_or(nothing.into())
}

/// A thing's name, and for a material the rule that matched.
fn describe(world: &World, thing: Thing) -> String {
    let name = world.name(thing);
    match world.materials().find(|&(id, _)| thing == id.into()).map(|(_, material)| material.rule) {
        Some(Rule::Color(color)) => format!("{name} ({color})"),
        Some(Rule::Near { color, tolerance }) => format!("{name} ({color} ±{tolerance})"),
        Some(Rule::Any) => format!("{name} (any)"),
        None => name.to_string(),
    }
}

impl Layout {
    /// The size of a character, and the margin round a panel.
    fn cell(self) -> Size {
        Text::new((0, 0), "x").scale(self.text_scale).bounds().size()
    }

    fn columns(self) -> usize {
        (self.window.width / self.cell().width - 4).max(1) as usize
    }

    /// Draws a panel at the first of the `anchors` that hides least of the selected mover, or else of the player.
    fn panel(self, batch: &mut Batch, anchors: &[Anchor], rows: &[Row]) {
        let Size { width: unit, height } = self.cell();
        let columns = |row: &Row| match row {
            Row::Words(_, words) => words.chars().count(),
            Row::Swatch(_, words) => words.chars().count() + 2,
            Row::Cells(cells) => cells.len().min(50),
        };
        let Some(widest) = rows.iter().map(columns).max().map(|widest| widest.min(self.columns()) as i32) else {
            return;
        };
        let pitch = height + unit / 3;
        let size = Size::new((widest + 2) * unit, rows.len() as i32 * pitch + 2 * unit);
        let room = Point::new(self.window.width - size.width - 2 * unit, self.window.height - size.height - 2 * unit);
        let frames = anchors.iter().map(|(x, y)| Rect::new((unit + room.x * x / 2, unit + room.y * y / 2), size));
        let frame = frames.min_by_key(|frame| frame.intersection(self.keep_clear).size().area()).unwrap_or_default();
        batch.draw(frame, PAPER);

        let words = |at: Point, words: &str| Text::new(at, printable(words)).scale(self.text_scale);
        let swatch = |batch: &mut Batch, area: Rect, color| {
            batch.draw(area, Color::hex(0x5A6272));
            batch.draw(if area.width() > 3 { area.grown(-1) } else { area }, color);
        };
        for (row, index) in rows.iter().zip(0..) {
            let at = frame.position() + Point::new(unit, unit + index * pitch);
            match row {
                Row::Words(color, text) => batch.draw(words(at, text), *color),
                Row::Swatch(color, text) => {
                    swatch(batch, Rect::new(at, (height, height)), *color);
                    batch.draw(words(at + Point::new(2 * unit, 0), text), INK);
                }
                Row::Cells(cells) => {
                    let length = (widest * unit).min(cells.len() as i32 * height) as usize;
                    let edge = |index: usize| at.x + (index * length / cells.len()) as i32;
                    for (index, &color) in cells.iter().enumerate() {
                        swatch(
                            batch,
                            Rect { left: edge(index), top: at.y, right: edge(index + 1), bottom: at.y + height },
                            color,
                        );
                    }
                }
            }
        }
    }
}
