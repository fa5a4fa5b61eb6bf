//! Named kinds of scenery.

use crate::base::error::ensure;
use crate::base::{Result, Side, limits};
use crate::color::{Color, Rule};

/// Names that readouts and scene files use for other things.
const RESERVED: [&str; 4] = ["edge", "mover", "scenery", "crush"];

/// A named rule on colours, and how its surface behaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    /// Its name in readouts.
    pub name: String,
    /// The colours that it is.
    pub rule: Rule,
    /// If set, only its outer surface blocks, and only steps that go this way.
    pub one_way: Option<Side>,
    /// The share of its speed along the surface that a sliding mover loses each tick, and the
    /// share of the way to its walking speed that a walker gains. Unset, sliding loses nothing and walkers grip fully.
    /// It also holds a slow mover on any slope whose tangent is at most this.
    pub friction: Option<f32>,
    /// If set, movers that would slide or bounce rebound with this share of their speed.
    pub bounce: Option<f32>,
}

impl Material {
    /// A solid material without friction.
    pub fn new(name: impl Into<String>, rule: impl Into<Rule>) -> Self {
        Self { name: name.into(), rule: rule.into(), one_way: None, friction: None, bounce: None }
    }

    /// Sets [`one_way`](#structfield.one_way). A ledge that can be jumped through blocks [`Side::Down`].
    pub fn one_way(self, blocks: Side) -> Self {
        Self { one_way: Some(blocks), ..self }
    }

    /// Sets [`friction`](#structfield.friction), from 0 to 1.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Sets [`bounce`](#structfield.bounce), from 0 to 10.
    pub fn bounce(self, bounce: f32) -> Self {
        Self { bounce: Some(bounce), ..self }
    }

    pub(crate) fn check(&self, paper: Option<Color>) -> Result<()> {
        check_name("a material", &self.name)?;
        limits::check_range("friction", self.friction.unwrap_or(0.0), 0.0, 1.0)?;
        limits::check_range("bounce", self.bounce.unwrap_or(0.0), 0.0, 10.0)?;
        if let Some(color) = self.rule.color() {
            ensure!(
                paper != Some(color),
                "material {:?} is {color}, the colour of the background, which is empty; change one of them",
                self.name
            );
        }
        Ok(())
    }
}

pub(crate) fn check_name(what: &str, name: &str) -> Result<()> {
    ensure!(!name.is_empty(), "the name of {what} cannot be empty");
    ensure!(!RESERVED.contains(&name), "{what} cannot be named {name:?}, which has a meaning of its own");
    Ok(())
}
