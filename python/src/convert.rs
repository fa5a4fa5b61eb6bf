//! Python's values as the library's, and the library's errors as exceptions.

use std::path::PathBuf;

use pixelprobe as pp;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyInt, PyString, PyTuple};

pyo3::create_exception!(pixelprobe, Error, PyValueError, "Input that pixelprobe cannot take. The text says why.");

/// What errors call a scene that was given as keyword arguments. Its lines mean nothing to the user.
const ARGUMENTS: &str = "arguments.toml";

/// An exception on its way out. Unlike `PyErr`, it can be made from the library's errors.
pub struct Fault(PyErr);

pub type Result<T> = std::result::Result<T, Fault>;

/// What `pickle` wants of an object: a function that restores it, and that function's two arguments.
pub type Reduced<'py, First> = (Bound<'py, PyAny>, (First, Vec<u8>));

pub fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(Fault(Error::new_err(cause.into())))
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<pp::Error> for Fault {
    fn from(error: pp::Error) -> Self {
        Self(match error {
            pp::Error::File { .. } => std::io::Error::from(error).into(),
            pp::Error::Content { path, cause, .. } if path.ends_with(ARGUMENTS) => Error::new_err(cause),
            pp::Error::Other(cause) => {
                cause.downcast::<PyErr>().map_or_else(|cause| Error::new_err(cause.to_string()), |own| *own)
            }
            error => Error::new_err(error.to_string()),
        })
    }
}

/// So many finite numbers, from a tuple, a list, an array or one of pygame's types.
#[derive(Clone, Copy)]
pub struct Numbers<const N: usize>(pub [f32; N]);

pub type Pair = Numbers<2>;

impl<const N: usize> FromPyObject<'_, '_> for Numbers<N> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        // A tuple's items are read several times as fast as those of any other sequence.
        let mut numbers = [0.0; N];
        match value.cast_exact::<PyTuple>() {
            Ok(tuple) if tuple.len() == N => {
                for (number, item) in numbers.iter_mut().zip(tuple.iter_borrowed()) {
                    *number = if item.is_exact_instance_of::<PyInt>() {
                        item.extract::<i64>()? as f32
                    } else {
                        item.extract()?
                    };
                }
            }
            _ if value.len().is_ok_and(|length| length != N) => {
                return Err(Error::new_err(format!("expected {N} numbers, not {}", value.repr()?)));
            }
            _ => numbers = value.extract::<[f32; N]>()?,
        }
        if numbers.iter().all(|number| number.is_finite()) {
            Ok(Self(numbers))
        } else {
            Err(Error::new_err(format!("{} is not finite", value.repr()?)))
        }
    }
}

impl Pair {
    pub fn vector(self) -> pp::Vec2 {
        pp::Vec2::new(self.0[0], self.0[1])
    }

    /// The pixel that holds it.
    pub fn pixel(self) -> pp::Point {
        self.vector().floor()
    }
}

impl Numbers<4> {
    pub fn rect(self) -> Result<pp::Rect> {
        let [x, y, width, height] = self.0.map(|number| number.floor() as i32);
        if width < 0 || height < 0 {
            return refuse(format!("a rectangle cannot be {width}×{height}"));
        }
        Ok(pp::Rect::new((x, y), (width, height)))
    }
}

/// A CSS colour, or three or four channels.
#[derive(Clone, Copy)]
pub struct Color(pub pp::Color);

impl FromPyObject<'_, '_> for Color {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(name) = value.cast::<PyString>() {
            return Ok(Self(name.to_cow()?.parse().map_err(Fault::from)?));
        }
        match value.extract::<Vec<u8>>().as_deref() {
            Ok(&[r, g, b]) => Ok(Self(pp::Color::rgb(r, g, b))),
            Ok(&[r, g, b, a]) => Ok(Self([r, g, b, a].into())),
            _ => {
                Err(Error::new_err(format!("{} is no colour: give a name, or 3 or 4 numbers up to 255", value.repr()?)))
            }
        }
    }
}

/// A colour with a tolerance, or `"any"`.
pub fn rule(color: &Bound<PyAny>, tolerance: u8) -> PyResult<pp::Rule> {
    if color.cast::<PyString>().is_ok_and(|name| name == "any") {
        return Ok(pp::Rule::Any);
    }
    let color = color.extract::<Color>()?.0.with_alpha(255);
    Ok(if tolerance == 0 { color.into() } else { pp::Rule::Near { color, tolerance } })
}

pub fn side(name: &str) -> Result<pp::Side> {
    let known = pp::Side::ALL.into_iter().find(|side| side.name() == name);
    known.map_or_else(|| refuse(format!("{name:?} is no side: give left, right, up or down")), Ok)
}

pub fn xy(point: pp::Point) -> (i32, i32) {
    (point.x, point.y)
}

/// Adding zero turns -0 into 0.
pub fn vector(vector: pp::Vec2) -> (f32, f32) {
    (vector.x + 0.0, vector.y + 0.0)
}

pub fn rgba(pp::Color { r, g, b, a }: pp::Color) -> (u8, u8, u8, u8) {
    (r, g, b, a)
}

/// The one shape that keyword arguments give, as in a scene file.
pub fn shape(keys: Option<&Bound<PyDict>>) -> Result<pp::Shape> {
    let usage =
        || Fault(PyTypeError::new_err("give one of rect, circle, ellipse, polygon and line; a line may have a width"));
    let keys = keys.ok_or_else(usage)?;
    let width = keys.get_item("width")?.filter(|_| keys.contains("line").unwrap_or(false));
    let mut shapes = keys.iter().filter(|(name, _)| width.is_none() || name.ne("width").unwrap_or(true));
    let (Some((name, value)), None) = (shapes.next(), shapes.next()) else { return Err(usage()) };
    Ok(match &*name.str()?.to_cow()? {
        "rect" => value.extract::<Numbers<4>>()?.rect()?.into(),
        "circle" => value.extract().map(|Numbers([x, y, radius])| pp::Circle::new((x, y), radius))?.into(),
        "ellipse" => {
            value.extract().map(|Numbers([x, y, across, down])| pp::Ellipse::new((x, y), (across, down)))?.into()
        }
        "polygon" => pp::Polygon::new(value.extract::<Vec<Pair>>()?.into_iter().map(Pair::vector)).into(),
        "line" => {
            let (Numbers([x0, y0, x1, y1]), width) =
                (value.extract()?, width.as_ref().map_or(Ok(1.0), |width| width.extract())?);
            pp::Line::new(Numbers([x0, y0]).pixel(), Numbers([x1, y1]).pixel()).width(width).into()
        }
        _ => return Err(usage()),
    })
}

/// Keyword arguments as the keys of a scene file. One that is `None` is left out.
pub fn table(keys: &Bound<PyDict>, depth: usize) -> Result<toml::Table> {
    let mut table = toml::Table::new();
    for (key, value) in keys.iter().filter(|(_, value)| !value.is_none()) {
        let key: String = key.extract()?;
        let is_color =
            ["color", "background", "paper", "trail"].contains(&&*key) && !value.is_instance_of::<PyString>();
        let value = if key == "materials" {
            materials(value.cast::<PyDict>().map_err(PyErr::from)?, depth)?.into()
        } else if is_color {
            value.extract::<Color>()?.0.to_string().into()
        } else {
            toml_value(&value, depth + 1)?
        };
        table.insert(key, value);
    }
    Ok(table)
}

/// Here a material's colour may be three numbers too.
fn materials(all: &Bound<PyDict>, depth: usize) -> Result<toml::Table> {
    let material = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
        let keys = value.cast::<PyDict>().cloned().or_else(|_| [("color", &value)].into_py_dict(all.py()))?;
        Ok((name.extract()?, toml_value(&keys, depth + 1)?))
    };
    all.iter().map(material).collect()
}

/// A scene with these keys. Paths in it are from the working directory.
pub fn scene(keys: toml::Table) -> pp::SceneSource {
    pp::SceneSource::text(ARGUMENTS, keys.to_string())
}

fn toml_value(value: &Bound<PyAny>, depth: usize) -> Result<toml::Value> {
    // A list that holds itself would overflow the stack.
    const DEEPEST: usize = 16;
    Ok(if depth > DEEPEST {
        return refuse("an argument is nested too deeply");
    } else if let Ok(keys) = value.cast::<PyDict>() {
        table(keys, depth)?.into()
    } else if value.is_exact_instance_of::<PyInt>() {
        value.extract::<i64>()?.into()
    } else if let Ok(path) = value.extract::<PathBuf>() {
        path.to_string_lossy().into_owned().into()
    } else if let Ok(switch) = value.extract::<bool>() {
        switch.into()
    } else if let Ok(items) = value.try_iter() {
        items.map(|item| toml_value(&item?, depth + 1)).collect::<Result<Vec<_>>>()?.into()
    } else {
        value.extract::<f64>()?.into()
    })
}
