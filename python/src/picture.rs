//! Copies of surfaces, arrays and masks, for bodies, sprites and levels.

use std::path::PathBuf;

use pixelprobe::{Color, SceneSource, Sprite};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList};

use crate::convert::{self, Result};
use crate::frame::Frame;

/// The names and bytes of picture files.
type Files = Vec<(String, Vec<u8>)>;

/// A copy. A surface's colour key is transparent, and so is what a `pygame.Mask` or an array of booleans leaves out.
pub fn to_sprite(picture: &Bound<PyAny>) -> Result<Sprite> {
    let py = picture.py();
    let picture = if let Some(to_surface) = picture.getattr_opt("to_surface")? {
        to_surface.call((), Some(&[("unsetcolor", (0, 0, 0, 0))].into_py_dict(py)?))?
    } else if picture.hasattr("dtype")? {
        let numpy = py.import("numpy")?;
        let is_mask = picture.getattr("dtype")?.eq("bool")? && picture.getattr("ndim")?.eq(2)?;
        let white = || numpy.call_method1("full", (4, 255, "uint8"));
        let colors =
            if is_mask { numpy.call_method1("atleast_3d", (picture,))?.mul(white()?)? } else { picture.clone() };
        // A flipped or turned array has its pixels in another order.
        numpy.call_method1("ascontiguousarray", (colors,))?
    } else {
        picture.clone()
    };
    let frame = Frame::new(&picture, "rgb")?;
    let key = frame.key(py)?;
    let shown = |pixel: Color| if key == Some(pixel.with_alpha(255)) { Color::TRANSPARENT } else { pixel };
    Ok(frame.read(py, |view| Sprite::from_fn(view.bounds().size(), |at| shown(view.pixel(at))))??)
}

/// A scene with these keys, in which each picture that is no file's name has become a file of its own.
pub fn scene(keys: &Bound<PyDict>) -> Result<SceneSource> {
    let mut files = Files::new();
    let keys = with_files(keys, &["level", "art", "backdrop"], &mut files)?;
    for name in ["draw", "mover"] {
        let Some(value) = keys.get_item(name)? else { continue };
        // Whatever is no table is left for the scene to refuse by name.
        let list = if value.is_instance_of::<PyDict>() { PyList::new(keys.py(), [value])?.into_any() } else { value };
        let Ok(items) = list.try_iter() else { continue };
        let mut items = items.collect::<PyResult<Vec<_>>>()?;
        for item in &mut items {
            if let Ok(table) = item.cast::<PyDict>() {
                *item = with_files(table, &["sprite"], &mut files)?.into_any();
            }
        }
        keys.set_item(name, items)?;
    }
    let source = convert::scene(convert::table(&keys, 0)?);
    Ok(files.into_iter().fold(source, |source, (name, file)| source.with_file(name, file)))
}

/// A copy of one table, with the name of a new file in place of each such picture under these `names`.
fn with_files<'py>(keys: &Bound<'py, PyDict>, names: &[&str], files: &mut Files) -> Result<Bound<'py, PyDict>> {
    let keys = keys.copy()?;
    for name in names {
        if let Some(picture) =
            keys.get_item(name)?.filter(|value| !value.is_none() && value.extract::<PathBuf>().is_err())
        {
            let file = format!("{name}-{}.png", files.len() + 1);
            keys.set_item(name, &file)?;
            files.push((file, to_png(&to_sprite(&picture)?)?));
        }
    }
    Ok(keys)
}

fn to_png(sprite: &Sprite) -> Result<Vec<u8>> {
    let pixel = |x: u32, y: u32| image::Rgba(sprite.pixel((x as i32, y as i32)).into());
    let picture = image::RgbaImage::from_fn(sprite.size().width as u32, sprite.size().height as u32, pixel);
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Png).map_err(pixelprobe::Error::from)?;
    Ok(file.into_inner())
}
