//! Readouts, in each format.

use std::fmt::{self, Write};

use super::{Format, Game, Run};
use crate::{Color, Event, Point, Thing, Vec2, World, printable};

/// How many movers the last line of text lists.
const MOVERS_LISTED: usize = 8;

/// Prints the last tick: its strips, then its events, then what the game said.
pub(super) fn write_tick(out: &mut String, format: Format, run: &Run<impl Game>) -> fmt::Result {
    let (world, tick) = (run.game.world(), run.ticks() - 1);
    let mut line = Line { out, world, format, name: String::new() };
    for (mover, strip) in run.strips() {
        match format {
            Format::None => {}
            Format::Raw => {
                strip.pixels.iter().try_for_each(|(_, Color { r, g, b, a })| writeln!(line.out, "{r} {g} {b} {a}"))?
            }
            Format::Text => writeln!(line.start("probe", tick, Some((*mover).into()))?.out, " {strip}")?,
            Format::Json => {
                write!(
                    line.start("probe", tick, Some((*mover).into()))?.out,
                    r#","side":"{}","pixels":["#,
                    strip.side.name()
                )?;
                for (index, (Point { x, y }, Color { r, g, b, a })) in strip.pixels.iter().enumerate() {
                    write!(line.out, "{}[{x},{y},{r},{g},{b},{a}]", if index > 0 { "," } else { "" })?;
                }
                line.out.push_str("]}\n");
            }
        }
    }
    if matches!(format, Format::Text | Format::Json) {
        run.events().iter().try_for_each(|event| line.event(tick, event))?;
        for message in run.messages() {
            if format == Format::Json {
                line.start("message", tick, None)?.key("text").quote(message).end();
            } else {
                writeln!(line.out, "{tick} {}", printable(message))?;
            }
        }
    }
    Ok(())
}

/// Prints where everything ended.
pub(super) fn write_end(out: &mut String, format: Format, run: &Run<impl Game>) -> fmt::Result {
    let world = run.game.world();
    let mut line = Line { out, world, format, name: String::new() };
    match format {
        Format::Json => {
            write!(line.out, r#"{{"event":"end","ticks":{},"movers":["#, run.ticks())?;
            for (index, mover) in world.movers().enumerate() {
                line.out.push_str(if index > 0 { r#",{"name":"# } else { r#"{"name":"# });
                line.name(mover.id().into())?
                    .point("position", mover.position())?
                    .vector("velocity", mover.velocity())?
                    .out
                    .push('}');
            }
            line.out.push_str("]}\n");
        }
        Format::Text => {
            write!(line.out, "end after {} ticks", run.ticks())?;
            for (index, mover) in world.movers().take(MOVERS_LISTED).enumerate() {
                line.out.push_str(if index > 0 { ", " } else { ": " });
                line.name(mover.id().into())?.point("at", mover.position())?;
            }
            match world.movers().count().saturating_sub(MOVERS_LISTED) {
                0 => line.end(),
                more => writeln!(line.out, " and {more} more")?,
            }
        }
        Format::Raw | Format::None => {}
    }
    Ok(())
}

/// A line of text or JSON, written a field at a time, so that both have the same fields.
struct Line<'a> {
    out: &'a mut String,
    world: &'a World,
    format: Format,
    name: String,
}

impl Line<'_> {
    fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    fn start(&mut self, event: &str, tick: u64, mover: Option<Thing>) -> Result<&mut Self, fmt::Error> {
        if self.is_json() {
            write!(self.out, r#"{{"event":"{event}","tick":{tick}"#)?;
            mover.map(|mover| self.key("mover").name(mover).map(drop)).transpose()?;
        } else {
            write!(self.out, "{tick} ")?;
            mover.map(|mover| self.name(mover).map(drop)).transpose()?;
            self.key(event);
            self.out.pop();
        }
        Ok(self)
    }

    fn event(&mut self, tick: u64, event: &Event) -> fmt::Result {
        self.start(event.name(), tick, Some(event.mover().into()))?;
        if let Some(with) = event.with() {
            let preposition = match event {
                _ if self.is_json() => r#","with":"#,
                Event::Freed { .. } => " of ",
                Event::Crushed { .. } => " by ",
                Event::Merge { .. } => " into ",
                _ => " ",
            };
            self.out.push_str(preposition);
            self.name(with)?;
        }
        match *event {
            Event::Hit { at, color, normal, .. } => {
                _ = self.point("at", at)?.color(color)?.vector("normal", rounded(normal))?
            }
            Event::Freed { from, to, .. } => _ = self.point("from", from)?.point("to", to)?,
            Event::Collect { total, .. } => write!(self.key("total").out, "{total}")?,
            _ => {}
        }
        self.end();
        Ok(())
    }

    fn key(&mut self, key: &str) -> &mut Self {
        self.out.extend(if self.is_json() { [",\"", key, "\":"] } else { [" ", key, " "] });
        self
    }

    fn name(&mut self, thing: Thing) -> Result<&mut Self, fmt::Error> {
        let mut name = std::mem::take(&mut self.name);
        write!(name, "{}", self.world.name(thing))?;
        self.quote(&name);
        name.clear();
        self.name = name;
        Ok(self)
    }

    fn quote(&mut self, text: &str) -> &mut Self {
        if !self.is_json() {
            self.out.push_str(&printable(text));
        } else if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.') {
            self.out.extend(["\"", text, "\""]);
        } else {
            self.out.push_str(&serde_json::Value::from(text).to_string());
        }
        self
    }

    fn pair(&mut self, key: &str, x: impl fmt::Display, y: impl fmt::Display) -> Result<&mut Self, fmt::Error> {
        if self.key(key).is_json() { write!(self.out, "[{x},{y}]") } else { write!(self.out, "({x}, {y})") }?;
        Ok(self)
    }

    fn point(&mut self, key: &str, point: Point) -> Result<&mut Self, fmt::Error> {
        self.pair(key, point.x, point.y)
    }

    fn vector(&mut self, key: &str, vector: Vec2) -> Result<&mut Self, fmt::Error> {
        // Adding zero turns -0 into 0.
        self.pair(key, vector.x + 0.0, vector.y + 0.0)
    }

    fn color(&mut self, color: Color) -> Result<&mut Self, fmt::Error> {
        let Color { r, g, b, a } = color;
        if self.key("color").is_json() { write!(self.out, "[{r},{g},{b},{a}]") } else { write!(self.out, "{color}") }?;
        Ok(self)
    }

    fn end(&mut self) {
        self.out.push_str(if self.is_json() { "}\n" } else { "\n" });
    }
}

/// A normal is an estimate, and three places say all that is known of it.
fn rounded(normal: Vec2) -> Vec2 {
    Vec2::new((normal.x * 1000.0).round() / 1000.0, (normal.y * 1000.0).round() / 1000.0)
}
