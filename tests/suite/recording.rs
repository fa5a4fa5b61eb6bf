//! Recorded GIFs.

use image::AnimationDecoder;
use pixelprobe::*;

use crate::support::*;

/// Each frame of a GIF, and its delay in milliseconds.
pub fn gif_frames(sandbox: &Sandbox, name: &str) -> Vec<(Canvas<'static>, u32)> {
    let decoder =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(sandbox.path(name)).unwrap())).unwrap();
    let frames = decoder.into_frames().map(|frame| frame.unwrap());
    frames
        .map(|frame| (Canvas::from_image(frame.buffer().clone()).unwrap(), frame.delay().numer_denom_ms().0))
        .collect()
}

#[test]
fn a_gif_lasts_as_long_as_the_run_and_ends_on_its_last_picture() {
    for (scene, ticks, milliseconds) in
        [("bounce", 100, 3000), ("balls", 120, 2000), ("wall-slow", 6, 3000), ("wall", 300, 3000)]
    {
        let sandbox = Sandbox::new();
        sandbox.play(&format!("{scene} --ticks {ticks} --record run.gif --png end.png"));
        let frames = gif_frames(&sandbox, "run.gif");
        assert!(frames.iter().all(|&(_, delay)| delay >= 20));
        assert!(frames.iter().map(|&(_, delay)| delay).sum::<u32>().abs_diff(milliseconds) <= 30, "{scene}");
        let (last, end) = (&frames.last().unwrap().0, sandbox.picture("end.png"));
        if scene == "wall" {
            assert!(
                (50..150).filter(|&y| last.pixel((350, y)) == Color::YELLOW).count() >= 99,
                "the marks leave the wall in view"
            );
        } else if scene != "wall-slow" {
            assert_eq!(*last, end);
        }
    }
}

/// Shows its pictures one after the other.
#[derive(Clone)]
struct Slides(Vec<World>);

impl Game for Slides {
    fn world(&self) -> &World {
        &self.0[0]
    }

    fn update(&mut self, _: &mut Tick) -> Result<()> {
        self.0.remove(0);
        Ok(())
    }

    fn tick_rate(&self) -> f64 {
        10.0
    }
}

fn recorded(pictures: &[Canvas]) -> Result<Vec<Canvas<'static>>> {
    let (sandbox, mut options) = (Sandbox::new(), quiet(pictures.len() as u64 - 1));
    options.record = Some(sandbox.path("a.gif"));
    App::new("slides", |_| Ok(Slides(pictures.iter().map(World::from_canvas).collect()))).run(&options)?;
    Ok(gif_frames(&sandbox, "a.gif").into_iter().map(|(picture, _)| picture).collect())
}

#[test]
fn a_frame_of_many_colours_keeps_its_black_and_comes_near_the_rest() -> Result<()> {
    for (side, gaps) in [(24, 24 * 24), (40, 900), (200, 17), (200, 2)] {
        let mut before = Canvas::new((side, side))?;
        before.clear(Color::WHITE);
        let mut after = before.clone();
        for (at, index) in after.bounds().points().zip(0..).filter(|(_, index)| index % gaps != 1) {
            let shade = Color::rgb((at.x * 255 / side) as u8, (at.y * 255 / side) as u8, 60);
            after.draw(Rect::new(at, (1, 1)), if index % 500 == 30 { Color::BLACK } else { shade });
        }
        let shown = recorded(&[before, after.clone()])?.pop().unwrap();
        for at in after.bounds().points() {
            let (wanted, got) = (after.pixel(at), shown.pixel(at));
            let slack = if [Color::BLACK, Color::WHITE].contains(&wanted) { 0 } else { 40 };
            assert!(Rule::Near { color: wanted, tolerance: slack }.matches(got), "{got} for {wanted} at {at}");
        }
    }
    Ok(())
}

#[test]
fn a_view_that_changes_size_is_scaled_to_fit() -> Result<()> {
    let corners = |width, height| {
        let mut canvas = Canvas::new((width, height)).unwrap();
        canvas.clear(Color::BLUE);
        canvas.draw(Rect::new((width * 3 / 4, height * 3 / 4), (width, height)), Color::RED);
        canvas
    };
    let frames = recorded(&[Canvas::new((40, 40))?, corners(160, 160), corners(20, 8), corners(40, 40)])?;
    let mut wide = corners(40, 40);
    wide.clear(Color::BLACK);
    let doubled = corners(40, 16);
    wide.batch(|batch| batch.layer(&doubled, (0, 12)));
    assert_eq!(frames[1..], [corners(40, 40), wide, corners(40, 40)]);
    Ok(())
}
