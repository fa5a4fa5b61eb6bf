//! The largest inputs that are accepted. Anything past them is refused before memory is spent on it.

use super::error::{Result, ensure};
use super::geometry::{Point, Size, Vec2};

/// The longest side of a canvas, world or picture, in pixels.
pub const SIDE: i32 = 65_535;
/// The most pixels in a canvas, world or picture: twice 16384×16384, or 8192×8192 in a browser's smaller memory.
pub const PIXELS: i64 = if cfg!(target_family = "wasm") { 1 << 26 } else { 1 << 29 };
/// The longest side of a silhouette or sprite, in pixels.
pub const SILHOUETTE_SIDE: i32 = 8192;
/// The most movers in a world.
pub const MOVERS: usize = 4_000_000;
/// The most materials in a world.
pub const MATERIALS: usize = 256;
/// The highest speed along either axis, in pixels a tick. Gravity and bounces add nothing beyond it.
pub const SPEED: f32 = 16_000.0;
/// How far from the origin a mover or silhouette can be, in pixels along either axis.
pub const COORDINATE: i32 = 1 << 28;
/// The highest tick rate, in ticks a second.
pub const TICK_RATE: f64 = 10_000.0;
/// The longest scene or replay file, in bytes.
pub const TEXT_FILE: u64 = 64 << 20;
/// The longest sound file, in bytes.
pub const SOUND_FILE: u64 = 64 << 20;
/// The most scenes that one can lead to, itself included.
pub const SCENES: usize = 256;
/// The most counters in those.
pub const COUNTERS: usize = 4096;
/// How many more movers than a scene began with its rules can spawn.
pub const SPAWNED: usize = 10_000;

pub(crate) fn check_size(size: Size) -> Result<()> {
    ensure!(size.width > 0 && size.height > 0, "a size must be at least 1×1, not {size}");
    ensure!(
        size.width.max(size.height) <= SIDE && size.area() <= PIXELS,
        "{size} is too large: the limit is {SIDE} pixels a side and {PIXELS} in all"
    );
    Ok(())
}

/// Running out of memory later would abort, so this asks for what the pixels need, and at least `bytes`.
pub(crate) fn check_memory(size: Size, bytes: u64) -> Result<()> {
    let needed = usize::try_from(bytes.max(size.area() as u64 * 4)).unwrap_or(usize::MAX);
    let mut room = Vec::<u8>::new();
    ensure!(room.try_reserve_exact(needed).is_ok(), "not enough memory for {size} pixels");
    std::hint::black_box(room);
    Ok(())
}

pub(crate) fn check_silhouette(size: Size) -> Result<()> {
    ensure!(
        size.width.max(size.height) <= SILHOUETTE_SIDE,
        "{size} is too large for a sprite or silhouette: the limit is {SILHOUETTE_SIDE} pixels a side"
    );
    Ok(())
}

/// A velocity that is brought within [`SPEED`].
#[inline(always)]
pub(crate) fn limited(velocity: Vec2) -> Vec2 {
    Vec2::new(limited_speed(velocity.x), limited_speed(velocity.y))
}

#[inline(always)]
pub(crate) fn limited_speed(speed: f32) -> f32 {
    speed.clamp(-SPEED, SPEED)
}

pub(crate) fn check_speed(what: &str, vector: Vec2) -> Result<()> {
    ensure!(
        vector.x.abs() <= SPEED && vector.y.abs() <= SPEED,
        "{what} must be between -{SPEED} and {SPEED} pixels a tick, not {vector}"
    );
    Ok(())
}

pub(crate) fn check_position(position: Point) -> Result<()> {
    ensure!(
        position == position.clamped(),
        "{position} is too far away: the limit is {COORDINATE} pixels from the origin"
    );
    Ok(())
}

pub(crate) fn check_tick_rate(rate: f64) -> Result<()> {
    ensure!(
        (0.01..=TICK_RATE).contains(&rate),
        "the tick rate must be between 0.01 and {TICK_RATE} ticks a second, not {rate}"
    );
    Ok(())
}

pub(crate) fn check_range(what: &str, value: f32, least: f32, most: f32) -> Result<()> {
    ensure!((least..=most).contains(&value), "{what} must be between {least} and {most}, not {value}");
    Ok(())
}
