//! What movers of one kind have in common, and share.

use super::form::Frames;
use crate::base::error::ensure;
use crate::base::{Point, Result, Side, Vec2, limits};
use crate::color::Color;
use crate::world::material::check_name;
use crate::world::response::{Group, Response, Responses};

/// How far off the estimate of a slope may be, in degrees. Within this, a walker has the benefit of the doubt.
const DOUBT: f32 = 1.25;

/// How a walker gets over uneven ground. Down is down for a walker, whatever its gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Walk {
    /// The upward speed that a jump gives it.
    pub jump: f32,
    /// The highest ledge that it walks up onto, in pixels.
    pub step_up: u8,
    /// The deepest drop that it follows without leaving the ground, in pixels.
    pub snap_down: u8,
    /// The steepest slope that it can climb or stand on, in degrees.
    pub max_slope: f32,
    /// For how many ticks after it has left the ground it can still jump.
    pub coyote: u8,
    /// For how many ticks a player's jump waits for the ground.
    pub jump_buffer: u8,
    /// If set, the share of its upward speed that a player's jump keeps when the key is let go early.
    pub jump_cut: Option<f32>,
}

impl Default for Walk {
    fn default() -> Self {
        Self { jump: 6.0, step_up: 4, snap_down: 4, max_slope: 50.0, coyote: 6, jump_buffer: 6, jump_cut: None }
    }
}

#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Kind {
    pub responses: Responses,
    pub group: Option<Group>,
    /// Its own, if it was given one.
    pub gravity: Option<Vec2>,
    pub restitution: f32,
    pub friction: Option<f32>,
    pub walk: Option<Walk>,
    pub platform: bool,
    pub one_way: Option<Side>,
    pub trail: Option<Color>,
    pub watch: bool,
    pub faces_travel: bool,
    /// The speed at which the standard controls move it.
    pub player: Option<f32>,
    /// Waypoints, and the speed between them.
    pub route: Option<(Vec<Point>, f32)>,
    #[cfg_attr(feature = "save", serde(skip))]
    pub frames: Frames,
    pub name: Option<String>,
    /// Whether many share the name, so that each needs a number after it.
    pub numbered: bool,
    /// Whether it is one of many that were put on one spot, and has yet to get clear of the others.
    #[cfg_attr(feature = "save", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    pub is_in_burst: bool,

    #[cfg_attr(feature = "save", serde(skip))]
    pub traits: Traits,
}

/// What follows from the rest of a kind, worked out once by [`Kind::completed`].
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Traits {
    /// Whether it has no controls, animation or bookkeeping, so that with nothing near it only goes on.
    pub is_ballistic: bool,
    pub ignores_own_kind: bool,
    /// Whether it can move at the same time as any number like it.
    pub swarms: bool,
    pub pushes: bool,
    /// Whether its responses to movers, or theirs to it, can differ from those that were set.
    pub has_exceptions: bool,
    /// Whether anything can come of a strip's being read, besides a hit or an overlap.
    pub notes_strips: bool,
    pub eases_past_corners: bool,
    /// Whether a step whose strip is empty needs nothing but taking.
    pub may_skip_steps: bool,
    /// Whether its turn can change the scenery or move other movers, or looks far around.
    pub needs_whole_world: bool,
    /// Its gravity, unless that is the world's.
    pub own_gravity: Option<Vec2>,
    /// The cosine of the steepest slope that a walker can stand on.
    pub steepest_footing: f32,
}

impl Kind {
    pub fn new(frames: Frames) -> Self {
        Self {
            responses: Responses::default(),
            group: None,
            gravity: None,
            restitution: 1.0,
            friction: None,
            walk: None,
            platform: false,
            one_way: None,
            trail: None,
            watch: false,
            faces_travel: false,
            player: None,
            route: None,
            frames,
            name: None,
            numbered: false,
            is_in_burst: false,
            traits: Traits::default(),
        }
    }

    pub fn completed(self) -> Self {
        let is_animated = self.frames.looks.len() > 1 || self.faces_travel;
        let pushes = self.platform || self.responses.to_movers().any(|response| response == Response::Push);
        let needs_whole_world = pushes || self.walk.is_some() || self.trail.is_some();
        let floats = self.platform || self.route.is_some() && self.walk.is_none();
        let (is_steered, ignores_own_kind) =
            (self.player.is_some() || self.route.is_some(), self.is_mutually_ignored(&self));
        let traits = Traits {
            is_ballistic: !(needs_whole_world || is_animated || is_steered || self.watch || ignores_own_kind),
            ignores_own_kind,
            swarms: ignores_own_kind && !pushes && !self.watch && self.trail.is_none(),
            pushes,
            has_exceptions: self.one_way.is_some() || self.platform || self.walk.is_some() || self.is_in_burst,
            notes_strips: self.watch || self.responses.to_materials().any(|response| response == Response::Collect),
            eases_past_corners: self.walk.is_some() || self.player.is_some(),
            may_skip_steps: !self.platform && !self.watch && self.trail.is_none(),
            needs_whole_world,
            own_gravity: self.gravity.or(floats.then_some(Vec2::ZERO)),
            steepest_footing: self.walk.map_or(0.0, |walk| Vec2::from_degrees((walk.max_slope + DOUBT).min(90.0)).x),
        };
        Self { traits, ..self }
    }

    /// Whether each ignores the other, so that neither need know that the other is there.
    #[inline(always)]
    pub fn is_mutually_ignored(&self, other: &Self) -> bool {
        self.responses_with(other) == [Response::Ignore; 2]
            || self.is_in_burst && other.is_in_burst && self.may_burst_with(other)
    }

    /// Whether nothing but a deflection is lost if the two pass through each other.
    pub fn may_burst_with(&self, other: &Self) -> bool {
        let is_spared = |response: Response| response.only_deflects() || response == Response::Ignore;
        !self.platform && !other.platform && self.responses_with(other).into_iter().all(is_spared)
    }

    #[inline(always)]
    fn responses_with(&self, other: &Self) -> [Response; 2] {
        [self.responses.to_group(other.group), other.responses.to_group(self.group)]
    }

    pub fn meets_movers_like(&self, other: &Self) -> bool {
        self.group == other.group && self.responds_to_movers_like(other)
    }

    pub fn responds_to_movers_like(&self, other: &Self) -> bool {
        (self.is_in_burst, self.platform) == (other.is_in_burst, other.platform)
            && self.responses.are_alike_to_movers(&other.responses)
    }

    pub fn check(&self) -> Result<()> {
        ensure!(!self.frames.looks.is_empty(), "an animation needs at least one frame");
        ensure!(self.frames.ticks_per_frame > 0, "a frame must last at least one tick");
        self.name.as_deref().map(|name| check_name("a mover", name)).transpose()?;
        limits::check_speed("gravity", self.gravity.unwrap_or_default())?;
        limits::check_range("restitution", self.restitution, 0.0, 10.0)?;
        limits::check_range("a player's speed", self.player.unwrap_or(0.0), 0.0, limits::SPEED)?;
        limits::check_range("friction", self.friction.unwrap_or(0.0), 0.0, 1.0)?;
        if let Some(walk) = self.walk {
            ensure!(!self.platform, "a platform cannot also be a walker");
            limits::check_range("jump", walk.jump, 0.0, limits::SPEED)?;
            limits::check_range("max_slope", walk.max_slope, 0.0, 90.0)?;
            limits::check_range("jump_cut", walk.jump_cut.unwrap_or(0.0), 0.0, 1.0)?;
        }
        if let Some((waypoints, speed)) = &self.route {
            ensure!(!waypoints.is_empty(), "a route needs at least one point");
            waypoints.iter().try_for_each(|&point| limits::check_position(point))?;
            limits::check_range("the speed of a route", *speed, 0.001, limits::SPEED)?;
        }
        Ok(())
    }
}
