//! A world's [`State`] as bytes, and its fingerprint.
//!
//! The envelope holds a MessagePack [`Header`], and after it the pixels of the scenery, the art and the backdrop.

mod movers;
mod pixels;

use std::io::{self, BufRead, Read, Write};

use movers::SavedMovers;
use serde::{Deserialize, Serialize};

use super::looks::Looks;
use super::state::State;
use super::tick::Touch;
use crate::base::envelope::Envelope;
use crate::base::error::ensure;
use crate::base::{Error, Result, Size, Vec2, limits};
use crate::color::Color;
use crate::world::looks::{Backdrop, Camera};
use crate::world::material::Material;

const ENVELOPE: Envelope = Envelope { kind: "world", format: 1 };

#[derive(Serialize, Deserialize)]
struct Header {
    size: Size,
    ticks: u64,
    gravity: Vec2,
    paper: Option<Color>,
    materials: Vec<Material>,
    movers: SavedMovers,
    strikes: Vec<Touch>,
    looks: Option<SavedLooks>,
}

#[derive(Serialize, Deserialize)]
struct SavedLooks {
    background: Color,
    camera: Option<Camera>,
    has_art: bool,
    backdrop: Option<(Size, f32)>,
}

/// Whether what only shows is wanted too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Everything,
    WithoutLooks,
}

pub(super) fn write(state: &State, file: impl Write) -> io::Result<()> {
    ENVELOPE.write(file, |mut stream| write_state(state, Scope::Everything, &mut stream))
}

/// A number that differs between states that differ in anything but their looks.
pub(super) fn fingerprint(state: &State) -> u64 {
    struct Hasher(xxhash_rust::xxh3::Xxh3);
    impl Write for Hasher {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut hasher = Hasher(Default::default());
    write_state(state, Scope::WithoutLooks, &mut hasher).expect("hashing cannot fail");
    hasher.0.digest()
}

fn write_state(state: &State, scope: Scope, out: &mut impl Write) -> io::Result<()> {
    let State { scenery, movers, looks: Looks { backdrop, camera }, gravity, ticks, strikes } = state;
    let looks = (scope == Scope::Everything).then(|| SavedLooks {
        background: scenery.background,
        camera: *camera,
        has_art: scenery.art.is_some(),
        backdrop: backdrop.as_ref().map(|backdrop| (backdrop.picture.size(), backdrop.parallax)),
    });
    let header = Header {
        size: scenery.bounds().size(),
        ticks: *ticks,
        gravity: *gravity,
        paper: scenery.palette.paper,
        materials: scenery.materials.clone(),
        movers: SavedMovers::new(movers, scope),
        strikes: strikes.clone(),
        looks,
    };
    rmp_serde::encode::write_named(out, &header).map_err(io::Error::other)?;
    let shown = scenery
        .art
        .iter()
        .chain(backdrop.iter().map(|backdrop| &backdrop.picture))
        .filter(|_| scope == Scope::Everything);
    [&scenery.canvas].into_iter().chain(shown).try_for_each(|canvas| pixels::write(canvas, out))
}

pub(super) fn read(file: impl BufRead) -> Result<State> {
    ENVELOPE.read(file, |mut stream| read_state(&mut stream))
}

fn read_state(stream: &mut impl Read) -> Result<State> {
    let header: Header = rmp_serde::from_read(&mut *stream).map_err(Error::other)?;
    let mut state = State::new(pixels::read(header.size, stream)?);
    if let Some(SavedLooks { background, camera, has_art, backdrop }) = header.looks {
        camera.map(|camera| limits::check_size(camera.size).and(limits::check_position(camera.center))).transpose()?;
        (state.scenery.background, state.looks.camera) = (background, camera);
        state.scenery.art = has_art.then(|| pixels::read(header.size, stream)).transpose()?;
        if let Some((size, parallax)) = backdrop {
            Backdrop::check_parallax(parallax)?;
            state.looks.backdrop = Some(Backdrop { picture: pixels::read(size, stream)?, parallax });
        }
    }
    // The checksum is at the end of the stream.
    ensure!(stream.read(&mut [0])? == 0, "it goes on past its end");

    limits::check_speed("gravity", header.gravity)?;
    ensure!(header.materials.len() <= limits::MATERIALS, "it has too many materials");
    header.materials.iter().try_for_each(|material| material.check(header.paper))?;
    header.movers.restore(&mut state.movers, header.materials.len())?;
    (state.scenery.materials, state.scenery.palette.paper) = (header.materials, header.paper);
    state.scenery.reclassify();
    ensure!(
        header.strikes.iter().all(|strike| strike.meeting.with.mover().is_some()),
        "a platform has struck what is no mover"
    );
    Ok(State { ticks: header.ticks, gravity: header.gravity, strikes: header.strikes, ..state })
}
