//! The framebuffer.

use std::borrow::Cow;
use std::fmt;

use super::batch::{Batch, Paint};
use super::damage::Damage;
use super::queue::Queue;
use super::storage::Storage;
use crate::base::error::ensure;
use crate::base::{InstructionSet, Point, Rect, Result, Size, limits};
use crate::color::Color;
use crate::shape::{Shape, Sprite, TILE_ROWS};

/// An RGBA framebuffer, owned (`Canvas<'static>`) or borrowed. Drawing clips and never fails,
/// and whatever has been drawn can be [probed](Self::probe) at once.
///
/// ```
/// use pixelprobe::{Canvas, Circle, Color, Paint, Rect};
///
/// let mut canvas = Canvas::new((64, 64))?;
/// canvas.draw(Rect::new((0, 40), (64, 24)), Color::GREEN);
/// canvas.draw(Circle::new((32, 40), 10.0), Paint::Erase);
/// assert_eq!(canvas.pixel((32, 45)), Color::TRANSPARENT);
/// assert_eq!(canvas.pixel((5, 45)), Color::GREEN);
/// # Ok::<(), pixelprobe::Error>(())
/// ```
pub struct Canvas<'a> {
    pub(super) storage: Storage<'a>,
    pub(crate) damage: Damage,
    pub(crate) instructions: InstructionSet,
    /// Kept between draws only so that they need not allocate.
    pub(super) queue: Queue,
}

impl Canvas<'static> {
    /// A transparent canvas.
    ///
    /// # Errors
    /// If a side is under 1 or the size is past the [`limits`].
    pub fn new(size: impl Into<Size>) -> Result<Self> {
        let size = size.into();
        limits::check_size(size)?;
        Ok(Self::over(Storage::owned(size)?))
    }

    /// A canvas of one colour whose copies share memory.
    pub(crate) fn shared_blank(size: Size, color: Color) -> Result<Self> {
        limits::check_size(size)?;
        Ok(Self::over(Storage::shared_blank(size, color)))
    }
}

impl<'a> Canvas<'a> {
    /// A canvas over someone else's RGBA bytes, such as the frame of `pixels`.
    ///
    /// # Errors
    /// If there are not exactly four bytes for each pixel of `size`.
    pub fn borrow(bytes: &'a mut [u8], size: impl Into<Size>) -> Result<Self> {
        let size = size.into();
        limits::check_size(size)?;
        ensure!(
            bytes.len() as i64 == size.area() * 4,
            "{size} pixels need {} bytes, not {}",
            size.area() * 4,
            bytes.len()
        );
        Ok(Self::over(Storage::borrowed(size, bytemuck::cast_slice_mut(bytes))))
    }

    pub(super) fn over(storage: Storage<'a>) -> Self {
        Self { storage, damage: Damage::default(), instructions: InstructionSet::default(), queue: Queue::default() }
    }

    /// A copy whose own copies share memory with it.
    pub(crate) fn to_shared(&self) -> Canvas<'static> {
        Canvas { instructions: self.instructions, ..Canvas::over(self.storage.to_shared()) }
    }

    /// The width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.storage.size
    }

    /// The rectangle of all its pixels.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.size().into()
    }

    /// Uses narrower vector instructions than the CPU's widest, to test or time them.
    pub fn set_instruction_set(&mut self, instructions: InstructionSet) {
        self.instructions = instructions;
    }

    /// Sets every pixel.
    pub fn clear(&mut self, color: Color) {
        self.batch(|batch| batch.clear(color));
    }

    /// Draws a shape. A plain colour is blended over what is there; see [`Paint`] for the other ways.
    #[inline]
    pub fn draw(&mut self, shape: impl Into<Shape>, paint: impl Into<Paint>) {
        self.batch(|batch| batch.draw(shape, paint));
    }

    /// Blends a sprite over what is there, with its top left at `position`.
    pub fn blit(&mut self, sprite: &Sprite, position: impl Into<Point>) {
        self.batch(|batch| batch.blit(sprite, position));
    }

    /// Runs many draws as one job, in bands that stay in cache and on all the threads of the
    /// current rayon pool. The result is the same as drawing them one by one, and is there on return.
    ///
    /// ```
    /// # use pixelprobe::{Canvas, Circle, Color};
    /// # let mut canvas = Canvas::new((640, 480))?;
    /// canvas.batch(|batch| {
    ///     batch.clear(Color::BLACK);
    ///     for x in (0..640).step_by(10) {
    ///         batch.draw(Circle::new((x, 240), 4.0), Color::WHITE);
    ///     }
    /// });
    /// # Ok::<(), pixelprobe::Error>(())
    /// ```
    #[inline]
    pub fn batch<'l, R>(&mut self, draws: impl FnOnce(&mut Batch<'_, 'l>) -> R) -> R {
        self.batch_with(None, draws)
    }

    /// As [`Self::batch`], and with the same draws on a `twin` of the same size.
    #[inline]
    pub(crate) fn batch_with<'l, R>(
        &mut self,
        twin: Option<&mut Canvas<'static>>,
        draws: impl FnOnce(&mut Batch<'_, 'l>) -> R,
    ) -> R {
        self.queue.begin(self.storage.size);
        let mut batch = Batch { queue: &mut self.queue, layers: Vec::new() };
        let result = draws(&mut batch);
        let layers = batch.layers;
        self.queue.paint(&mut self.storage, &layers, self.instructions, &mut self.damage);
        if let Some(twin) = twin {
            self.queue.paint(&mut twin.storage, &layers, self.instructions, &mut twin.damage);
        }
        self.queue.end();
        result
    }

    /// Hands over the rows of `area`, as far as it is in bounds, to be changed in place. All of it counts as drawn on.
    pub fn edit<R>(&mut self, area: Rect, change: impl FnOnce(&mut [&mut [Color]]) -> R) -> R {
        let (area, width) = (area.intersection(self.bounds()), self.size().width as usize);
        if area.is_empty() {
            return change(&mut []);
        }
        self.damage.add_any(area);
        let bands = self
            .storage
            .bands_mut((area.top / TILE_ROWS) as usize..(area.bottom as usize).div_ceil(TILE_ROWS as usize));
        let rows = bands.flat_map(|band| band.pixels().chunks_mut(width));
        let rows = rows.skip((area.top % TILE_ROWS) as usize).take(area.height() as usize);
        change(&mut rows.map(|row| &mut row[area.left as usize..area.right as usize]).collect::<Vec<_>>())
    }

    /// The colour at `point`; transparent black beyond the edge.
    #[inline(always)]
    pub fn pixel(&self, point: impl Into<Point>) -> Color {
        let point = point.into();
        if self.bounds().contains(point) { self.storage.pixel(point) } else { Color::TRANSPARENT }
    }

    /// The colours of any rectangle, top to bottom and then left to right, as [`pixel`](Self::pixel) gives them.
    pub fn read(&self, area: Rect) -> impl Iterator<Item = Color> {
        area.points().map(|point| self.pixel(point))
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: i32) -> &[Color] {
        let (y, width) = (y as usize, self.size().width as usize);
        &self.storage.band(y / TILE_ROWS as usize)[y % TILE_ROWS as usize * width..][..width]
    }

    /// All of it, less the bands that are known to be transparent.
    pub(crate) fn drawn_parts(&self) -> impl Iterator<Item = Rect> {
        self.storage.drawn_parts(self.bounds())
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Color]> {
        (0..self.size().height).map(|y| self.row(y))
    }

    /// All the pixels as RGBA bytes. They are borrowed from a canvas made by [`new`](Self::new) or
    /// [`borrow`](Self::borrow), and copied from any other.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self.storage.pixels() {
            Cow::Borrowed(pixels) => Cow::Borrowed(bytemuck::cast_slice(pixels)),
            Cow::Owned(pixels) => Cow::Owned(bytemuck::allocation::cast_vec(pixels)),
        }
    }

    /// Rectangles that hold everything drawn since the last call, top to bottom.
    pub fn take_damage(&mut self) -> Vec<Rect> {
        self.damage.drain().collect()
    }
}

/// A copy of a borrowed canvas owns its pixels.
impl Clone for Canvas<'_> {
    fn clone(&self) -> Self {
        Self { damage: self.damage.clone(), instructions: self.instructions, ..Self::over(self.storage.clone()) }
    }
}

/// Canvases are equal when their pixels are.
impl PartialEq for Canvas<'_> {
    fn eq(&self, other: &Self) -> bool {
        let bytes = bytemuck::cast_slice::<Color, u8>;
        self.size() == other.size() && self.rows().map(bytes).eq(other.rows().map(bytes))
    }
}

impl fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Canvas({})", self.size())
    }
}
