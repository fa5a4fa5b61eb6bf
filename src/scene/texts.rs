//! The words that a scene shows over its view.

use super::play::Play;
use super::rules::{Compiler, Condition};
use super::schema::TextKeys;
use crate::base::error::ensure;
use crate::base::{Point, Rect, Result};
use crate::color::Color;
use crate::raster::Canvas;
use crate::shape::Text;

/// A text in which `{score}` stands for a counter, and `{time:seconds}` for one that counts ticks.
pub(super) struct Phrase(Vec<Piece>);

enum Piece {
    Words(String),
    Count(usize),
    Seconds(usize),
}

impl Phrase {
    /// Braces round anything but a name are plain text.
    pub fn parse(mut text: &str, counter: impl Fn(&str) -> Result<usize>) -> Result<Self> {
        let mut pieces = Vec::new();
        while let Some((before, after)) = text.split_once('}') {
            let is_name =
                |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-:".contains(c));
            match before.rsplit_once('{').filter(|&(_, name)| is_name(name)) {
                Some((words, name)) => {
                    let shown = name.strip_suffix(":seconds");
                    let value =
                        shown.map_or_else(|| counter(name).map(Piece::Count), |name| counter(name).map(Piece::Seconds));
                    pieces.extend([Piece::Words(words.into()), value?]);
                }
                None => pieces.push(Piece::Words(format!("{before}}}"))),
            }
            text = after;
        }
        pieces.push(Piece::Words(text.into()));
        Ok(Self(pieces))
    }

    pub fn fill(&self, counters: &[i64], tick_rate: f64) -> String {
        let filled = self.0.iter().map(|piece| match *piece {
            Piece::Words(ref words) => words.clone(),
            Piece::Count(counter) => counters[counter].to_string(),
            Piece::Seconds(counter) => format!("{:.2}", counters[counter] as f64 / tick_rate),
        });
        filled.collect()
    }
}

/// A `[[text]]`.
pub(super) struct Label {
    phrase: Phrase,
    conditions: Vec<Condition>,
    anchor: Anchor,
    scale: Option<u16>,
    color: Color,
}

#[derive(Clone, Copy)]
enum Anchor {
    TopLeft(Point),
    Center(Point),
    Middle,
}

impl Label {
    pub fn new(keys: &TextKeys, compiler: &Compiler) -> Result<Self> {
        ensure!(keys.at.is_none() || keys.center.is_none(), "a text has either `at` or `center`");
        ensure!(keys.scale.is_none_or(|scale| scale.0 > 0), "a text's `scale` must be 1 or more");
        let anchor =
            keys.at.map(|at| Anchor::TopLeft(at.0.clamped())).or(keys.center.map(|at| Anchor::Center(at.0.clamped())));
        Ok(Self {
            phrase: compiler.phrase(&keys.text)?,
            conditions: compiler.conditions(&keys.conditions.0)?,
            anchor: anchor.unwrap_or(Anchor::Middle),
            scale: keys.scale.map(|scale| scale.0.into()),
            color: keys.color.map_or(Color::WHITE, |color| color.0),
        })
    }
}

/// The size of the font's dots that suits a view.
pub(crate) fn usual_scale(view: Rect) -> u16 {
    (view.height() / 270).clamp(1, 8) as u16
}

/// Draws a line in the top left corner, on a shade that keeps it readable over any scenery.
pub(crate) fn draw_status(view: &mut Canvas, line: String) {
    let scale = usual_scale(view.bounds());
    let text = Text::new((4 * i32::from(scale), 4 * i32::from(scale)), line).scale(scale);
    view.draw(text.bounds().grown(2 * i32::from(scale)), Color::BLACK.with_alpha(160));
    view.draw(text, Color::WHITE);
}

/// Draws words in the upper half, on a shade, as large as fits up to `scale`. Returns what that covers.
pub(crate) fn draw_banner(view: &mut Canvas, words: &str, scale: u16, top: Option<i32>) -> Rect {
    let (frame, size) = (view.bounds(), Text::new((0, 0), words).bounds().size());
    let scale = scale.min((frame.width() / (size.width + 8)).max(1) as u16);
    let half = (size.height + 4) * i32::from(scale) / 2;
    let center = Point::new(frame.center().x, top.map_or(frame.bottom / 4, |top| top + half));
    let shade = Text::new((0, 0), words).scale(scale).centered(center).bounds().grown(2 * i32::from(scale));
    view.draw(shade, Color::BLACK.with_alpha(160));
    draw_centered(view, words, scale, center, |view, text| view.draw(text, Color::WHITE));
    shade
}

/// Has each line drawn with its middle over that of the whole.
fn draw_centered(view: &mut Canvas, words: &str, scale: u16, center: Point, draw: impl Fn(&mut Canvas, Text)) {
    let mut top = Text::new((0, 0), words).scale(scale).centered(center).position.y;
    for line in words.lines() {
        let text = Text::new((0, 0), if line.is_empty() { " " } else { line }).scale(scale).centered(center);
        let height = text.bounds().height();
        draw(view, Text { position: Point::new(text.position.x, top), ..text });
        top = top.saturating_add(height);
    }
}

impl Play {
    /// Draws the scene's texts, its counters unless those texts show one, what was last said, and any ending.
    pub fn draw(&self, view: &mut Canvas) {
        let (file, state, usual) = (self.file(), &self.state, usual_scale(view.bounds()));
        let is_shown = |label: &&Label| label.conditions.iter().all(|condition| condition.holds(&state.counters));
        for label in file.labels.iter().filter(is_shown) {
            let (words, scale) = (label.phrase.fill(&state.counters, file.tick_rate), label.scale.unwrap_or(usual));
            let draw = |view: &mut Canvas, text: Text| {
                let offset = i32::from(scale.div_ceil(2));
                view.draw(
                    Text { position: text.position + Point::new(offset, offset), ..text.clone() },
                    Color::BLACK.with_alpha(150),
                );
                view.draw(text, label.color);
            };
            match label.anchor {
                Anchor::TopLeft(at) => draw(view, Text::new(at, words).scale(scale)),
                Anchor::Center(at) => draw_centered(view, &words, scale, at, draw),
                Anchor::Middle => draw_centered(view, &words, scale, view.bounds().center(), draw),
            }
        }
        let counters: Vec<String> = self.counters().map(|(name, value)| format!("{name} {value}")).collect();
        if !counters.is_empty()
            && file.labels.iter().all(|label| label.phrase.0.iter().all(|piece| matches!(piece, Piece::Words(_))))
        {
            draw_status(view, counters.join("  "));
        }
        if let Some(ending) = &state.ending {
            let banner = draw_banner(view, &ending.words, 3 * usual, None);
            draw_banner(view, "Enter plays again", usual, Some(banner.bottom + 4 * i32::from(usual)));
        } else if let Some(caption) = &state.caption {
            draw_banner(view, &caption.words, 2 * usual, None);
        }
    }
}
