//! Strokes on a scene. They go on the running world at once, and into the picture that its `edits` key names.

use image::{GrayImage, ImageFormat, Luma};
use pixelprobe::{
    Canvas, Circle, Color, Line, MaterialId, Paint, Palette, Point, Polygon, Rect, Result, Shape, Vec2, World,
};

/// What the picture of edits holds where the level is erased. Anything translucent would do.
const ERASED: Color = Color::WHITE.with_alpha(96);

/// A material's colour, or nothing for the eraser.
pub type Ink = Option<Color>;

pub struct Edits(Canvas<'static>);

impl Edits {
    /// Those in a picture file, if there is one. What lies beyond the world is kept, since that may grow again.
    pub fn new(file: Option<&[u8]>, world: &World) -> Result<Self> {
        let earlier = file.map(Canvas::from_bytes).transpose()?;
        let mut canvas = Canvas::new(earlier.iter().map(Canvas::bounds).fold(world.bounds(), Rect::union).size())?;
        earlier.iter().for_each(|earlier| canvas.batch(|batch| batch.layer(earlier, (0, 0))));
        Ok(Self(canvas))
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut file = std::io::Cursor::new(Vec::new());
        self.0.to_image().write_to(&mut file, ImageFormat::Png)?;
        Ok(file.into_inner())
    }

    fn draw(&mut self, world: &mut World, shapes: &[Shape], ink: Ink) {
        let (kept, shown) = (Paint::Replace(ink.unwrap_or(ERASED)), ink.map_or(Paint::Erase, Paint::Replace));
        self.0.batch(|batch| shapes.iter().for_each(|shape| batch.draw(shape.clone(), kept)));
        world.batch(|batch| shapes.iter().for_each(|shape| batch.draw(shape.clone(), shown)));
    }

    /// A line with round ends.
    pub fn stroke(&mut self, world: &mut World, [from, to]: [Point; 2], width: f32, ink: Ink) {
        let [start, end] = [from, to].map(|at| Vec2::from(at) + Vec2::new(0.5, 0.5));
        let side = (end - start).normalized().perpendicular() * (width / 2.0);
        let band = Polygon::new([start + side, end + side, end - side, start - side]);
        let [first, last] = [start, end].map(|center| Circle::new(center, width / 2.0).into());
        // The thin line keeps the finest brush free of gaps.
        self.draw(world, &[band.into(), Line::new(from, to).into(), first, last], ink);
    }

    /// Covers all that is joined to a pixel and has its material, or is empty as it is.
    pub fn fill(&mut self, world: &mut World, start: Point, ink: Ink) {
        const FILLED: u8 = 2;
        let (size, material) = (world.bounds().size(), world.material_at(start));
        if !world.bounds().contains(start) {
            return;
        }
        let is_alike = |x: u32, y: u32| Luma([u8::from(world.material_at((x as i32, y as i32)) == material)]);
        let mut patches = GrayImage::from_fn(size.width as u32, size.height as u32, is_alike);
        imageproc::drawing::flood_fill_mut(&mut patches, start.x as u32, start.y as u32, Luma([FILLED]));
        let mut runs = Vec::new();
        for (row, y) in patches.chunks(size.width as usize).zip(0..) {
            let mut x = 0;
            for run in row.chunk_by(u8::eq) {
                runs.extend((run[0] == FILLED).then(|| Rect::new((x, y), (run.len() as i32, 1)).into()));
                x += run.len() as i32;
            }
        }
        self.draw(world, &runs, ink);
    }

    /// Wherever these edits and the `other` differ, gives `world` the pixels of a `fresh` one.
    pub fn copy_changes(&self, other: &Self, fresh: &World, world: &mut World) {
        let changed: Vec<Point> =
            self.0.bounds().points().filter(|&at| self.0.pixel(at) != other.0.pixel(at)).collect();
        let pixel = |canvas: &Canvas, at: Point| (Rect::new(at, (1, 1)), Paint::Replace(canvas.pixel(at)));
        world.batch(|batch| {
            changed.iter().map(|&at| pixel(fresh.scenery(), at)).for_each(|(area, paint)| batch.draw(area, paint));
        });
        for &at in changed.iter().filter(|&&at| fresh.art().pixel(at) != fresh.scenery().pixel(at)) {
            let (area, paint) = pixel(fresh.art(), at);
            world.decorate(area, paint);
        }
    }
}

/// A colour that paints a material. One that takes any colour gets that of its first pixel, or one that no other claims.
pub fn color_of(world: &World, id: MaterialId) -> Option<Color> {
    let palette: Palette = world.materials().map(|(_, material)| material.rule).collect();
    let named = world.materials().nth(id.index()).and_then(|(_, material)| material.rule.color());
    let painted = || {
        let middle = world.bounds().center().x;
        let column = (0..world.bounds().bottom).rev().map(|y| Point::new(middle, y));
        column
            .filter(|&at| world.material_at(at) == Some(id))
            .nth(2)
            .map(|at| world.scenery().pixel(at).with_alpha(255))
    };
    let spare = [0x6B4A32, 0x30343C, 0x8090A0].map(Color::hex).into_iter();
    named.or_else(painted).or_else(|| spare.into_iter().find(|&color| palette.classify(color) == Some(id.index())))
}
