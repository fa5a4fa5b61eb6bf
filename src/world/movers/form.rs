//! What a mover looks like and collides as, in one frame and pose.

use std::collections::HashMap;
use std::sync::Arc;

use super::body::Kind;
use super::grid::Grid;
use crate::base::error::ensure;
use crate::shape::{Mask, Stencil};
use crate::{Circle, Point, Pose, Rect, Response, Result, Silhouette, Size, Sprite, Vec2};

/// What is drawn, placed from the mover's position.
#[derive(Clone)]
pub(crate) enum Look {
    Fill(Silhouette),
    Picture(Sprite, Point),
}

impl Look {
    pub fn silhouette(&self) -> Silhouette {
        match self {
            Self::Fill(silhouette) => silhouette.clone(),
            Self::Picture(sprite, corner) => sprite.at(*corner),
        }
    }

    fn digest(&self) -> u128 {
        match self {
            Self::Fill(silhouette) => silhouette.stencil.digest,
            Self::Picture(sprite, _) => sprite.0.digest,
        }
    }

    fn posed(&self, pose: Pose) -> Result<Self> {
        Ok(match self {
            _ if pose == Pose::UPRIGHT => self.clone(),
            Self::Fill(silhouette) if is_ball(silhouette) => {
                // A ball stays round, where resampling it would make it lumpy.
                pose.mapping(silhouette.stencil.size).map(drop)?;
                Self::Fill(disc(Pose { degrees: 0.0, ..pose }.mapping(silhouette.stencil.size)?.0)?)
            }
            Self::Fill(silhouette) => Self::Fill(silhouette.posed(pose)?),
            Self::Picture(sprite, _) => Self::Picture(sprite.posed(pose)?, pose.mapping(sprite.size())?.0.position()),
        })
    }
}

/// Circles under four pixels wide are squares, and are not taken for balls.
fn is_ball(silhouette: &Silhouette) -> bool {
    let bounds = silhouette.bounds();
    bounds.width() >= 4 && disc(bounds).is_ok_and(|disc| disc.stencil.digest == silhouette.stencil.digest)
}

/// The circle that fills a square.
fn disc(square: Rect) -> Result<Silhouette> {
    let radius = square.width() as f32 / 2.0;
    Silhouette::new(Circle::new(Vec2::from(square.position()) + Vec2::new(radius, radius), radius))
}

impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

/// A mover's frames before any pose. Each has its top left at the origin.
#[derive(Clone, PartialEq)]
pub(crate) struct Costume {
    pub frames: Vec<Look>,
    pub ticks_per_frame: u32,
    pub hitbox: Option<Hitbox>,
}

#[derive(Clone)]
pub(crate) struct Hitbox(pub Silhouette);

impl Hitbox {
    fn key(&self) -> (u128, Point) {
        (self.0.stencil.digest, self.0.position)
    }

    /// The hitbox in a box with the same middle as a look of `size`, so that the two turn together.
    fn around(&self, size: Size) -> Silhouette {
        let (own, frame) = (self.0.bounds(), Rect::from(size));
        let overhang = Point::new(
            (-own.left).max(own.right - frame.right).max(0),
            (-own.top).max(own.bottom - frame.bottom).max(0),
        );
        let size = Size::new(size.width + 2 * overhang.x, size.height + 2 * overhang.y);
        Silhouette {
            stencil: Stencil::new(self.0.stencil.body.trimmed(self.0.position + overhang), size),
            position: -overhang,
        }
    }
}

impl PartialEq for Hitbox {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

pub(crate) struct Form {
    /// The pixels that collide, measured from the mover's position. Its size is the unposed box's.
    pub stencil: Arc<Stencil>,
    pub look: Look,
    /// Whether it fits the finest level of the grid.
    pub is_small: bool,
}

impl Form {
    fn new(look: &Look, hitbox: Option<&Hitbox>, pose: Pose) -> Result<Self> {
        let size = look.silhouette().stencil.size;
        let look = look.posed(pose)?;
        let solid = match hitbox {
            Some(hitbox) => hitbox.around(size).posed(pose)?,
            None => look.silhouette(),
        };
        ensure!(solid.area() > 0, "the mover has no pixel with alpha of 128 or more to collide with; give it a hitbox");
        let body: Mask = solid.stencil.body.trimmed(solid.position);
        let is_small = body.bounds().width().max(body.bounds().height()) <= Grid::SMALL;
        Ok(Self { stencil: Stencil::new(body, size), look, is_small })
    }
}

type FormKey = (u128, Option<(u128, Point)>, [u32; 4]);

/// Hands out one copy of each form and kind, however many movers have it.
#[derive(Clone, Default)]
pub(super) struct Wardrobe {
    forms: HashMap<FormKey, Arc<Form>>,
    /// How much the forms may hold, in pixels, before those that nobody wears are thrown out.
    room: i64,
    recent_kinds: Vec<Arc<Kind>>,
}

impl Wardrobe {
    /// Enough for every angle of a few sprites.
    const SPARE_PIXELS: i64 = 4 << 20;
    const RECENT_KINDS: usize = 16;

    pub fn form(&mut self, costume: &Costume, frame: usize, pose: Pose) -> Result<Arc<Form>> {
        let (look, hitbox) = (&costume.frames[frame], costume.hitbox.as_ref());
        let pose_bits = [pose.flip_x.into(), pose.flip_y.into(), pose.scale.to_bits(), pose.degrees.to_bits()];
        let key = (look.digest(), hitbox.map(Hitbox::key), pose_bits);
        if let Some(form) = self.forms.get(&key) {
            return Ok(form.clone());
        }
        let form = Arc::new(Form::new(look, hitbox, pose)?);
        let cost = |form: &Form| form.stencil.body.bounds().size().area() + 1000;
        self.room -= cost(&form);
        if self.room < 0 {
            self.forms.retain(|_, form| Arc::strong_count(form) > 1);
            self.room = Self::SPARE_PIXELS + self.forms.values().map(|form| cost(form)).sum::<i64>();
        }
        self.forms.insert(key, form.clone());
        Ok(form)
    }

    /// Also works out what follows from the rest of it.
    pub fn kind(&mut self, mut kind: Kind) -> Arc<Kind> {
        let is_animated = kind.costume.frames.len() > 1 || kind.faces_travel;
        kind.drifts = !(kind.platform || kind.watch || is_animated || kind.responses.wraps_vertically())
            && kind.walk.is_none()
            && kind.route.is_none()
            && kind.trail.is_none();
        kind.blind = !kind.watch && kind.responses.to_movers().all(|response| response == Response::Ignore);
        if let Some(same) = self.recent_kinds.iter().rev().find(|recent| ***recent == kind) {
            return same.clone();
        }
        if self.recent_kinds.len() == Self::RECENT_KINDS {
            self.recent_kinds.remove(0);
        }
        let kind = Arc::new(kind);
        self.recent_kinds.push(kind.clone());
        kind
    }
}
