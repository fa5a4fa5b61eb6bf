//! Recording an animated GIF, a frame at a time.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::{TRANSPARENT, indexed};
use crate::app::marks::draw_strips;
use crate::app::screen::{Projection, draw_flat, shown_area};
use crate::app::stretch::{fit, stretch};
use crate::app::{Game, Run};
use crate::base::draft::Draft;
use crate::base::{Error, Point, Rect, Result};
use crate::color::Color;
use crate::raster::Canvas;

/// In hundredths of a second. Browsers slow down anything shorter.
const SHORTEST_DELAY: u64 = 2;

pub(super) struct Recording {
    encoder: Encoder<BufWriter<Draft>>,
    path: PathBuf,
    /// The picture as the file has it so far, and room for the next.
    shown: Canvas<'static>,
    next: Canvas<'static>,
    /// The latest frame and when it began. Its delay is not known until another differs from it.
    pending: (Frame<'static>, u64),
    /// The time, in seconds, and in hundredths when a picture was last taken.
    clock: f64,
    taken: u64,
}

impl Recording {
    pub fn start(draft: Draft, run: &Run<impl Game>) -> Result<Self> {
        let path = draft.path().to_owned();
        let mut shown = Canvas::new(shown_area(run.game.world(), Point::ZERO).size())?;
        take_picture(run, &mut shown)?;
        let failed = |cause| Error::content(&path, cause);
        let mut encoder =
            Encoder::new(BufWriter::new(draft), shown.size().width as u16, shown.size().height as u16, &[])
                .map_err(failed)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        let first = changed_frame(&shown, None, shown.bounds());
        Ok(Self { encoder, path, next: shown.clone(), shown, pending: (first, 0), clock: 0.0, taken: 0 })
    }

    fn now(&self) -> u64 {
        (self.clock * 100.0).round() as u64
    }

    pub fn ticked(&mut self, run: &Run<impl Game>) -> Result<()> {
        self.clock += 1.0 / run.game.tick_rate();
        if self.now() >= self.taken + SHORTEST_DELAY { self.add_frame(run, self.now()) } else { Ok(()) }
    }

    fn add_frame(&mut self, run: &Run<impl Game>, time: u64) -> Result<()> {
        self.taken = time;
        take_picture(run, &mut self.next)?;
        let changed = changed_area(&self.shown, &self.next);
        if !changed.is_empty() {
            self.write_pending(time)?;
            self.pending = (changed_frame(&self.next, Some(&self.shown), changed), time);
            std::mem::swap(&mut self.shown, &mut self.next);
        }
        Ok(())
    }

    fn write_pending(&mut self, until: u64) -> Result<()> {
        let (frame, since) = &mut self.pending;
        // A delay has 16 bits, so a very long one takes the frame more than once.
        while *since < until {
            frame.delay = (until - *since).min(60_000) as u16;
            *since += u64::from(frame.delay);
            self.encoder.write_frame(frame).map_err(|cause| Error::content(&self.path, cause))?;
        }
        Ok(())
    }

    pub fn finish(mut self, run: &Run<impl Game>) -> Result<Draft> {
        self.add_frame(run, self.now().max(self.pending.1 + SHORTEST_DELAY))?;
        self.write_pending(self.now().max(self.pending.1 + SHORTEST_DELAY))?;
        let writer = self.encoder.into_inner().map_err(|cause| Error::content(&self.path, cause))?;
        writer.into_inner().map_err(io::IntoInnerError::into_error).map_err(Error::file(&self.path))
    }
}

/// A GIF has one size, so a view that no longer has it is scaled to fit, as in a window.
fn take_picture(run: &Run<impl Game>, canvas: &mut Canvas<'static>) -> Result<()> {
    let (world, size) = (run.game.world(), canvas.size());
    let area = shown_area(world, Point::ZERO);
    let projection = Projection { world: area, screen: fit(area.size(), size) };
    draw_flat(run, area, canvas)?;
    if area.size() != size {
        let mut bytes = vec![0; size.area() as usize * 4];
        stretch(canvas, projection, size, bytemuck::cast_slice_mut(&mut bytes), |color| color);
        *canvas = Canvas::borrow(&mut bytes, size)?.to_shared();
    }
    canvas.batch(|batch| {
        world
            .movers()
            .filter(|mover| mover.is_watched() && mover.is_enabled())
            .for_each(|mover| draw_strips(batch, projection, world, mover));
        run.marks.draw_hits(batch, projection, |id| world.mover(id).is_ok_and(|mover| mover.is_watched()));
    });
    Ok(())
}

fn changed_area(before: &Canvas, after: &Canvas) -> Rect {
    let bytes = bytemuck::cast_slice::<Color, u8>;
    let rows = before.rows().zip(after.rows()).zip(0..).filter(|((old, new), _)| bytes(old) != bytes(new));
    rows.fold(Rect::default(), |area, ((old, new), y)| {
        let differs = |(old, new): (&Color, &Color)| old.word() != new.word();
        let (first, last) = (old.iter().zip(new).position(differs), old.iter().zip(new).rposition(differs));
        area.union(Rect { left: first.unwrap_or(0) as i32, top: y, right: last.unwrap_or(0) as i32 + 1, bottom: y + 1 })
    })
}

/// `area` of the picture, transparent wherever it is as it was `before`.
fn changed_frame(picture: &Canvas, before: Option<&Canvas>, area: Rect) -> Frame<'static> {
    let columns = area.left as usize..area.right as usize;
    let mut pixels = Vec::with_capacity(area.size().area() as usize);
    for y in area.top..area.bottom {
        let new = &picture.row(y)[columns.clone()];
        match before.map(|before| &before.row(y)[columns.clone()]) {
            Some(old) => pixels.extend(
                new.iter().zip(old).map(|(&new, old)| if new.word() == old.word() { Color::TRANSPARENT } else { new }),
            ),
            None => pixels.extend(new),
        }
    }
    let (palette, indices) = indexed(&pixels);
    let frame =
        Frame::from_palette_pixels(area.width() as u16, area.height() as u16, indices, palette, Some(TRANSPARENT));
    Frame { left: area.left as u16, top: area.top as u16, dispose: DisposalMethod::Keep, ..frame }
}
