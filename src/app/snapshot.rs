//! Pinning a picture in a test.

use std::path::Path;

use crate::base::{Point, Rect, Result};
use crate::color::Color;
use crate::raster::{Canvas, Paint};

/// The switch that makes new pictures the snapshots.
const ACCEPT: &str = "PIXELPROBE_ACCEPT";

/// Panics unless `picture` has exactly the pixels of the PNG at `path`.
///
/// On a mismatch, or if the snapshot is missing, it leaves `NAME.new.png` beside it, and
/// `NAME.diff.png` with the differing pixels in red. Look at them; then run the test with
/// `PIXELPROBE_ACCEPT=1` to make the new picture the snapshot. Where `CI` is set, that switch does nothing.
///
/// ```no_run
/// # use pixelprobe::*;
/// let mut run = Run::start(0, |random| Scene::open("cave.toml", random))?;
/// run.wait(120)?;
/// assert_snapshot(&run.picture()?, "tests/snapshots/cave.png");
/// # Ok::<(), Error>(())
/// ```
#[track_caller]
pub fn assert_snapshot(picture: &Canvas, path: impl AsRef<Path>) {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !["", "0", "false"].iter().any(|&off| value == off));
    match compare(picture, path.as_ref(), is_set(ACCEPT) && !is_set("CI")) {
        Ok(None) => {}
        Ok(Some(mismatch)) => panic!("{mismatch}"),
        Err(error) => panic!("{error}"),
    }
}

/// What is wrong, if anything.
fn compare(picture: &Canvas, path: &Path, accept: bool) -> Result<Option<String>> {
    let (new, diff) = (path.with_extension("new.png"), path.with_extension("diff.png"));
    let snapshot = Canvas::open(path);
    let matches = snapshot.as_ref().is_ok_and(|snapshot| snapshot == picture);
    for leftover in [&new, &diff] {
        std::fs::remove_file(leftover).ok();
    }
    if matches {
        return Ok(None);
    }
    // If the folder cannot be made, saving says why.
    path.parent().map(std::fs::create_dir_all);
    picture.save_png(if accept { path } else { &new })?;
    let what = match snapshot {
        _ if accept => return Ok(None),
        Err(error) => format!("there is no snapshot to compare with ({error})"),
        Ok(snapshot) => {
            let mut marked = Canvas::new(snapshot.bounds().union(picture.bounds()).size())?;
            let differs = |&at: &Point| {
                snapshot.pixel(at) != picture.pixel(at)
                    || snapshot.bounds().contains(at) != picture.bounds().contains(at)
            };
            let differing: Vec<Point> = marked.bounds().points().filter(differs).collect();
            marked.batch(|batch| {
                batch.layer(picture, Point::ZERO);
                batch.draw(picture.bounds(), Color::WHITE.with_alpha(200));
                differing.iter().for_each(|&at| batch.draw(Rect::pixel(at), Paint::Replace(Color::RED)));
            });
            marked.save_png(&diff)?;
            format!(
                "{} pixels differ from {}, the first at {}; see {}",
                differing.len(),
                path.display(),
                differing[0],
                diff.display()
            )
        }
    };
    Ok(Some(format!("{what}\nThe new picture is {}. If it is right, run again with {ACCEPT}=1.", new.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snapshot_fails_when_missing_or_different_until_it_is_accepted() -> Result<()> {
        let folder = tempfile::tempdir().unwrap();
        let [path, new, diff] =
            ["a.png", "a.new.png", "a.diff.png"].map(|name| folder.path().join("snapshots").join(name));
        let mut picture = Canvas::new((4, 4))?;
        assert!(compare(&picture, &path, false)?.unwrap().contains("no snapshot"));
        assert!(new.exists() && !path.exists());
        assert_eq!([compare(&picture, &path, true)?, compare(&picture, &path, false)?], [None, None]);
        assert!(!new.exists());

        picture.draw(Rect::pixel(Point::new(2, 1)), Color::BLUE);
        assert!(compare(&picture, &path, false)?.unwrap().starts_with("1 pixels differ"));
        assert_eq!((Canvas::open(new)?, Canvas::open(diff)?.pixel((2, 1))), (picture, Color::RED));
        assert_eq!(Canvas::open(path)?.pixel((2, 1)), Color::TRANSPARENT);
        Ok(())
    }
}
