//! Robot maps, as ROS's map server reads them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::plane::{EMPTY, Plane, SOLID, samples};
use crate::base::error::ensure;
use crate::base::files::read_text;
use crate::base::{Error, Result};
use crate::color::Color;
use crate::raster::Canvas;

/// The materials of a map, in the order of their values in a plane of ink.
pub(crate) const MATERIALS: [(&str, Color); 2] = [("occupied", Color::BLACK), ("unknown", Color::hex(0xCDCDCD))];
const OCCUPIED: u8 = SOLID;
const UNKNOWN: u8 = SOLID + 1;

/// The YAML file that describes a map.
#[derive(Clone, Deserialize)]
pub(crate) struct MapFile {
    pub image: String,
    pub resolution: f64,
    pub origin: [f64; 3],
    negate: Switch,
    occupied_thresh: f64,
    free_thresh: f64,
    #[serde(default)]
    mode: Mode,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "`negate` must be 0, 1, true or false")]
enum Switch {
    Number(u8),
    Boolean(bool),
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Trinary,
    Scale,
    Raw,
}

pub(crate) fn is_map_file(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"))
}

impl MapFile {
    /// Errors call the text `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let file: Self = serde_saphyr::from_str(text).map_err(|cause| Error::content(path, cause.without_snippet()))?;
        file.check().map_err(|cause| Error::content(path, cause))?;
        Ok(file)
    }

    fn check(&self) -> Result<()> {
        let Self { resolution, origin, free_thresh: free, occupied_thresh: occupied, .. } = *self;
        ensure!(resolution > 0.0 && resolution.is_finite(), "`resolution` must be above 0, not {resolution}");
        ensure!(origin.iter().all(|part| part.is_finite()), "`origin` must be three finite numbers");
        ensure!(
            0.0 <= free && free <= occupied && occupied <= 1.0,
            "`free_thresh` and `occupied_thresh` must rise from 0 to 1, and are {free} and {occupied}"
        );
        Ok(())
    }

    /// The map file in the same folder that names a picture. One with the picture's own name comes first.
    pub fn beside(picture: &Path) -> Option<PathBuf> {
        let folder = std::fs::read_dir(picture.with_file_name(".")).ok()?;
        let files = folder.flatten().filter(|entry| entry.metadata().is_ok_and(|file| file.len() < 1 << 16));
        let mut paths: Vec<_> = files.map(|entry| picture.with_file_name(entry.file_name())).collect();
        paths.retain(|path| is_map_file(path) && path.is_file());
        paths.sort_by_key(|path| (path.file_stem() != picture.file_stem(), path.clone()));
        paths.into_iter().find(|path| read_text(path).is_ok_and(|text| Self::names(&text, picture)))
    }

    /// Whether a text is a map file, even a faulty one, whose `image` has this picture's name.
    pub fn names(text: &str, picture: &Path) -> bool {
        #[derive(Deserialize)]
        struct Named {
            image: PathBuf,
        }
        serde_saphyr::from_str::<Named>(text).is_ok_and(|named| named.image.file_name() == picture.file_name())
    }

    pub(super) fn find_ink(&self, picture: &Canvas) -> Plane {
        let is_negated = !matches!(self.negate, Switch::Number(0) | Switch::Boolean(false));
        occupancy(picture, |grey| {
            let chance = match self.mode {
                Mode::Raw if grey.round() > 100.0 => return UNKNOWN,
                Mode::Raw => grey.round() / 100.0,
                _ if is_negated => grey / 255.0,
                _ => 1.0 - grey / 255.0,
            };
            match chance {
                _ if chance >= self.occupied_thresh => OCCUPIED,
                _ if chance <= self.free_thresh => EMPTY,
                _ => UNKNOWN,
            }
        })
    }
}

/// The ink of a picture that has the three greys in which ROS saves a map, and nothing else.
pub(super) fn by_its_greys(picture: &Canvas) -> Option<Plane> {
    let mut counts = [0_usize; 4];
    for color in samples(picture.size()).map(|at| picture.pixel(at)) {
        counts[match <[u8; 4]>::from(color) {
            [0, 0, 0, 255] => 0,
            [205, 205, 205, 255] => 1,
            [254, 254, 254, 255] | [255, 255, 255, 255] => 2,
            _ => 3,
        }] += 1;
    }
    let [_, unknown, free, others] = counts;
    // A map that has been touched up has a few other greys.
    (unknown > 0 && free > 0 && others * 20 < unknown.min(free)).then(|| {
        occupancy(picture, |grey| match grey as u8 {
            ..=89 => OCCUPIED,
            206.. => EMPTY,
            _ => UNKNOWN,
        })
    })
}

/// Has `judge` say what each opaque pixel is, from the mean of its channels.
fn occupancy(picture: &Canvas, judge: impl Fn(f64) -> u8) -> Plane {
    let by_sum: Vec<u8> = (0..=3 * 255).map(|sum| judge(f64::from(sum) / 3.0)).collect();
    Plane::from_rows(picture.size(), |y, row| {
        for (ink, pixel) in row.iter_mut().zip(picture.row(y)) {
            let sum: usize = pixel.channels().into_iter().map(usize::from).sum();
            *ink = if pixel.a < 255 { UNKNOWN } else { by_sum[sum] };
        }
    })
}
