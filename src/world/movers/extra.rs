//! What only some movers ever need: their contacts, overlaps, pose and controls.

use super::stall::Stall;
use crate::base::{Point, Side, Vec2};
use crate::shape::Pose;
use crate::world::response::Response;
use crate::world::thing::{MaterialId, Thing};

/// A contact that has been reported and still holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Contact {
    pub with: Thing,
    /// Where the other thing lies.
    pub side: Side,
    /// Out of the other thing.
    pub normal: Vec2,
}

#[derive(Clone)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Extra {
    pub contacts: Vec<Contact>,
    /// What it overlaps, in order, each with the response that it entered with.
    pub overlaps: Vec<(Thing, Response)>,
    /// A hash of the scenery round it when no way out was found.
    pub buried_in: Option<u64>,
    pub crushed_at: Option<Point>,
    pub stall: Stall,
    /// Where it was when it laid the trail that it still touches.
    pub fresh_trail: Vec<Point>,
    pub pose: Pose,
    pub frame: usize,
    /// The ticks for which that frame has shown.
    pub frame_age: u32,
    /// The point of its route that it is going to, and the one that a respawn restores.
    pub waypoint: usize,
    pub home_waypoint: usize,
    pub controls: Controls,
    pub collected: u32,
    pub finished: bool,
}

/// What a walker or a player is trying to do.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Controls {
    /// The speed that a walker is trying to reach.
    pub walking: Option<f32>,
    /// The friction of the ground that it last stood on.
    pub grip: f32,
    pub dropping: bool,
    /// For how many more ticks a velocity from outside weakens its control.
    pub stunned: u8,
    /// For how many more ticks it can jump without ground, and a jump that was asked for waits.
    pub coyote: u16,
    pub jump_wanted: u16,
    /// Whether it is rising from a jump that can still be cut short.
    pub jumping: bool,
}

impl Contact {
    /// Whether two normals belong to one contact. A floor and a wall of one material are two, and a curve is one.
    #[inline(always)]
    pub fn are_alike(normal: Vec2, other: Vec2) -> bool {
        normal.dot(other) > 0.75
    }
}

impl Controls {
    /// How long a velocity from outside takes to fade, in ticks.
    pub const STUN: u8 = 24;

    /// The share of its usual control that it has just now.
    pub fn strength(&self) -> f32 {
        let recovered = 1.0 - f32::from(self.stunned) / f32::from(Self::STUN);
        recovered * recovered
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.walking.unwrap_or(0.0) == 0.0 && !self.dropping && self.stunned == 0
    }
}

impl Extra {
    pub const NONE: Self = Self {
        contacts: Vec::new(),
        overlaps: Vec::new(),
        buried_in: None,
        crushed_at: None,
        stall: Stall::NONE,
        fresh_trail: Vec::new(),
        pose: Pose::UPRIGHT,
        frame: 0,
        frame_age: 0,
        waypoint: 0,
        home_waypoint: 0,
        controls: Controls {
            walking: None,
            grip: 1.0,
            dropping: false,
            stunned: 0,
            coyote: 0,
            jump_wanted: 0,
            jumping: false,
        },
        collected: 0,
        finished: false,
    };

    /// The material that it is passing through, if it overlaps nothing else.
    #[inline(always)]
    pub(super) fn medium(&self) -> Option<MaterialId> {
        if let [(Thing::Material(material), Response::Pass)] = self.overlaps[..] { Some(material) } else { None }
    }

    /// Where a thing is among its overlaps, or else where it would go.
    #[inline]
    pub fn find_overlap(&self, with: Thing) -> Result<usize, usize> {
        self.overlaps.binary_search_by_key(&with, |&(thing, _)| thing)
    }

    /// Where a contact is on record.
    #[inline]
    pub fn contact_like(&self, with: Thing, normal: Vec2) -> Option<usize> {
        self.contacts.iter().position(|contact| contact.with == with && Contact::are_alike(contact.normal, normal))
    }

    #[inline]
    pub fn touches(&self, with: Thing) -> bool {
        self.contacts.iter().any(|contact| contact.with == with)
    }
}
