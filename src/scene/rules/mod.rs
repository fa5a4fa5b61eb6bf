//! A scene's rules: when something happens, and if the counters allow, do these things.

mod compile;
mod index;
pub(super) mod keys;
mod names;

use std::ops::RangeInclusive;

pub(super) use compile::Compiler;
pub(super) use index::Index;
pub(super) use names::{Name, NamedMover, Names};

use super::texts::Phrase;
use crate::base::geometry::Sides;
use crate::base::{Point, Rect, Vec2};
use crate::sound::Sound;
use crate::world::Key;

pub(super) struct Rule {
    pub line: usize,
    /// Its `when`, as it was written.
    pub summary: String,
    pub trigger: Trigger,
    pub conditions: Vec<Condition>,
    pub actions: Vec<Action>,
}

pub(super) enum Trigger {
    Event {
        pattern: Pattern,
        sides: Sides,
    },
    Keys(Vec<Key>),
    /// These two fire as they become true.
    Counter(Condition),
    NoneLeft(Name),
    /// In ticks since the scene began.
    Every(u64),
    After(u64),
}

/// The events of one kind, as [`Event::name`](crate::Event::name) calls it, between these two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    pub kind: &'static str,
    pub mover: Name,
    pub with: Name,
}

#[derive(Clone)]
pub(super) struct Condition {
    pub counter: usize,
    pub range: RangeInclusive<i64>,
}

pub(super) enum Action {
    Add {
        counter: usize,
        amount: i64,
    },
    Set {
        counter: usize,
        value: i64,
    },
    Copy {
        counter: usize,
        from: usize,
    },
    Erase(Name),
    /// The mover is an index into [`Names::movers`].
    Spawn {
        mover: usize,
        place: Place,
    },
    Change {
        movers: Name,
        change: Change,
    },
    Sound(Sound),
    Say(Phrase),
    End(Phrase),
    Scene(usize),
    Restart,
}

/// Where a mover is spawned.
#[derive(Clone, Copy)]
pub(super) enum Place {
    AsWritten,
    At(Point),
    Within(Rect),
    From(Name),
}

/// What an action does to a mover. Angles are in degrees.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Position(Point),
    Velocity { velocity: Vec2, spread: f32 },
    Hop(f32),
    Aim(f32),
    Faster(f32),
    Gravity(Vec2),
    Respawn,
    Checkpoint,
}

impl Condition {
    pub fn holds(&self, counters: &[i64]) -> bool {
        self.range.contains(&counters[self.counter])
    }
}

impl Rule {
    pub fn is_allowed(&self, counters: &[i64]) -> bool {
        self.conditions.iter().all(|condition| condition.holds(counters))
    }

    pub fn restarts(&self, counters: &[i64]) -> bool {
        self.is_allowed(counters) && self.actions.iter().any(|action| matches!(action, Action::Restart))
    }
}
