//! Readouts, in each format.

use std::fmt::{self, Display};
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Format, Game, Run};
use crate::base::{Point, Vec2, printable};
use crate::color::Color;
use crate::probe::Strip;
use crate::world::{Event, Thing, World};

/// How many movers the last line of text lists.
const MOVERS_LISTED: usize = 8;

/// Prints the last tick: its strips, then its events, then what the game said.
pub(super) fn write_tick(out: &mut Vec<u8>, format: Format, run: &Run<impl Game>) -> io::Result<()> {
    let (world, tick) = (run.game.world(), run.ticks() - 1);
    let line = |event, mover: Option<Thing>, details| Line {
        event,
        tick,
        mover: mover.map(|mover| Name(world, mover)),
        details,
    };
    let strips = run.strips().iter().map(|(mover, strip)| {
        line("probe", Some((*mover).into()), Details::Probe { side: strip.side.name(), pixels: strip })
    });
    let events =
        run.events().iter().map(|event| line(event.name(), Some(event.mover().into()), Details::of(world, event)));
    let messages = run.messages().iter().map(|text| line("message", None, Details::Message { text }));
    let mut lines = strips.chain(events).chain(messages);
    match format {
        Format::Text => lines.try_for_each(|line| writeln!(out, "{line}")),
        Format::Json => lines.try_for_each(|line| write_json(out, &line)),
        Format::Raw => {
            let mut pixels = run.strips().iter().flat_map(|(_, strip)| &strip.pixels);
            pixels.try_for_each(|(_, Color { r, g, b, a })| writeln!(out, "{r} {g} {b} {a}"))
        }
        Format::None => Ok(()),
    }
}

/// Prints where everything ended.
pub(super) fn write_end(out: &mut Vec<u8>, format: Format, run: &Run<impl Game>) -> io::Result<()> {
    let world = run.game.world();
    let movers = world.movers().map(|mover| MoverAtEnd {
        name: Name(world, mover.id().into()),
        position: pixel(mover.position()),
        velocity: vector(mover.velocity()),
    });
    let counters = run.game.report();
    match format {
        Format::Json => write_json(out, &End { event: "end", ticks: run.ticks(), movers: movers.collect(), counters }),
        Format::Text => {
            write!(out, "end after {} ticks", run.ticks())?;
            for (index, MoverAtEnd { name, position, .. }) in movers.take(MOVERS_LISTED).enumerate() {
                write!(out, "{} {name} at {position}", if index > 0 { ',' } else { ':' })?;
            }
            match world.movers().count().saturating_sub(MOVERS_LISTED) {
                0 => {}
                more => write!(out, " and {more} more")?,
            }
            counters.iter().try_for_each(|(name, value)| write!(out, "; {} {value}", printable(name)))?;
            writeln!(out)
        }
        Format::Raw | Format::None => Ok(()),
    }
}

#[derive(Serialize)]
struct Line<'a> {
    event: &'static str,
    tick: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    mover: Option<Name<'a>>,
    #[serde(flatten)]
    details: Details<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    Probe {
        side: &'static str,
        #[serde(serialize_with = "strip_pixels")]
        pixels: &'a Strip,
    },
    Hit {
        with: Name<'a>,
        at: Pair<i32>,
        #[serde(serialize_with = "channels")]
        color: Color,
        normal: Pair<f32>,
    },
    Freed {
        with: Name<'a>,
        from: Pair<i32>,
        to: Pair<i32>,
    },
    Collect {
        with: Name<'a>,
        total: u32,
    },
    With {
        with: Name<'a>,
    },
    Message {
        text: &'a str,
    },
    None {},
}

#[derive(Serialize)]
struct End<'a> {
    event: &'static str,
    ticks: u64,
    movers: Vec<MoverAtEnd<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    counters: Vec<(String, i64)>,
}

#[derive(Serialize)]
struct MoverAtEnd<'a> {
    name: Name<'a>,
    position: Pair<i32>,
    velocity: Pair<f32>,
}

impl<'a> Details<'a> {
    fn of(world: &'a World, event: &Event) -> Self {
        let Some(with) = event.with().map(|with| Name(world, with)) else { return Self::None {} };
        // A normal is an estimate, and three places say all that is known of it.
        let rounded = |normal: Vec2| {
            vector(Vec2::new((normal.x * 1000.0).round() / 1000.0, (normal.y * 1000.0).round() / 1000.0))
        };
        match *event {
            Event::Hit { at, color, normal, .. } => Self::Hit { with, at: pixel(at), color, normal: rounded(normal) },
            Event::Freed { from, to, .. } => Self::Freed { with, from: pixel(from), to: pixel(to) },
            Event::Collect { total, .. } => Self::Collect { with, total },
            _ => Self::With { with },
        }
    }
}

impl Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.tick)?;
        self.mover.iter().try_for_each(|mover| write!(f, " {mover} {}", self.event))?;
        match &self.details {
            Details::Probe { pixels, .. } => write!(f, " {pixels}"),
            Details::Hit { with, at, color, normal } => write!(f, " {with} at {at} color {color} normal {normal}"),
            Details::Freed { with, from, to } => write!(f, " of {with} from {from} to {to}"),
            Details::Collect { with, total } => write!(f, " {with} total {total}"),
            Details::With { with } if self.event == "crushed" => write!(f, " by {with}"),
            Details::With { with } if self.event == "merge" => write!(f, " into {with}"),
            Details::With { with } => write!(f, " {with}"),
            Details::Message { text } => write!(f, " {}", printable(text)),
            Details::None {} => Ok(()),
        }
    }
}

struct Name<'a>(&'a World, Thing);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&self.0.name(self.1).to_string()))
    }
}

impl Serialize for Name<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0.name(self.1))
    }
}

#[derive(Serialize)]
struct Pair<T>(T, T);

impl<T: Display> Display for Pair<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.0, self.1)
    }
}

fn pixel(point: Point) -> Pair<i32> {
    Pair(point.x, point.y)
}

/// Adding zero turns -0 into 0.
fn vector(vector: Vec2) -> Pair<f32> {
    Pair(vector.x + 0.0, vector.y + 0.0)
}

fn as_map<S: Serializer>(pairs: &[(String, i64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn channels<S: Serializer>(&Color { r, g, b, a }: &Color, serializer: S) -> Result<S::Ok, S::Error> {
    [r, g, b, a].serialize(serializer)
}

fn strip_pixels<S: Serializer>(strip: &Strip, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(strip.pixels.iter().map(|&(Point { x, y }, Color { r, g, b, a })| (x, y, r, g, b, a)))
}

fn write_json(out: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    /// Writes a whole number without `.0`, as the text does.
    struct PlainNumbers;
    impl serde_json::ser::Formatter for PlainNumbers {
        fn write_f32<W: Write + ?Sized>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
            write!(writer, "{value}")
        }
    }
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, PlainNumbers))?;
    writeln!(out)
}
