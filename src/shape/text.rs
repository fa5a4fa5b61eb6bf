//! Bitmap text, in the 6×10 font of `embedded-graphics`.

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::iso_8859_1::FONT_6X10 as FONT;
use embedded_graphics::prelude::{OriginDimensions, Point as FontPoint};

use super::{Span, rect_spans};
use crate::base::{Point, Rect, Size, limits};

const CELL: Size = Size::new(FONT.character_size.width as i32, FONT.character_size.height as i32);

/// Text in a fixed-width font, 6×10 pixels a character. It has Latin-1; anything else shows as `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// The top left of the first character.
    pub position: Point,
    /// The characters. A line feed starts a new line.
    pub string: String,
    /// How many pixels a side each dot of the font becomes.
    pub scale: u16,
}

impl Text {
    /// Text with its top left at `position`.
    pub fn new(position: impl Into<Point>, string: impl Into<String>) -> Self {
        Self { position: position.into(), string: string.into(), scale: 1 }
    }

    /// The same text, `scale` times as large.
    pub fn scale(self, scale: u16) -> Self {
        Self { scale, ..self }
    }

    /// The same text with the middle of its box at `center`.
    pub fn centered(self, center: impl Into<Point>) -> Self {
        Self { position: Rect::centered(center.into(), self.bounds().size()).position(), ..self }
    }

    /// The box that its characters fill.
    pub fn bounds(&self) -> Rect {
        let columns = self.string.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let extent = self.offset(columns, self.string.lines().count());
        Rect::new(self.position.clamped(), (extent.x, extent.y))
    }

    fn offset(&self, columns: usize, rows: usize) -> Point {
        let pixels = |cells: usize, cell: i32| {
            (cells as i64 * i64::from(cell) * i64::from(self.scale)).min(2 * i64::from(limits::COORDINATE)) as i32
        };
        Point::new(pixels(columns, CELL.width), pixels(rows, CELL.height))
    }

    /// The characters that show in `clip`, each with its top left.
    pub(crate) fn glyphs(&self, clip: Rect) -> impl Iterator<Item = (Glyph, Point)> {
        let cells = self.string.lines().enumerate().flat_map(move |(row, line)| {
            line.chars().enumerate().map(move |(column, character)| {
                (Glyph { character, scale: self.scale }, self.position.clamped() + self.offset(column, row))
            })
        });
        cells.filter(move |(glyph, at)| glyph.character != ' ' && Rect::new(*at, glyph.size()).meets(clip))
    }
}

/// One character at one size.
#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    pub character: char,
    pub scale: u16,
}

impl Glyph {
    pub fn size(self) -> Size {
        Size::new(CELL.width * i32::from(self.scale), CELL.height * i32::from(self.scale))
    }

    pub fn spans(self, at: Point, clip: Rect, emit: &mut dyn FnMut(Span)) {
        let index = FONT.glyph_mapping.index(self.character) as i32;
        let in_a_row = FONT.image.size().width as i32 / CELL.width;
        let cell = Point::new(index % in_a_row * CELL.width, index / in_a_row * CELL.height);
        let scale = i32::from(self.scale);
        for dot in Rect::from(CELL).points() {
            if FONT.image.pixel(FontPoint::new(cell.x + dot.x, cell.y + dot.y)).is_some_and(|ink| ink.is_on()) {
                rect_spans(Rect::new(at + dot * scale, (scale, scale)).intersection(clip), emit);
            }
        }
    }
}
