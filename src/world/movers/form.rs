//! What a mover looks like and collides as, in one frame and pose.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::error::ensure;
use crate::base::{Point, Rect, Result, Size, Vec2, limits};
use crate::shape::{Circle, Mask, Pose, Shape, Silhouette, Sprite, Stencil};

/// The longest side of a mover that counts as small, in pixels.
pub(super) const SMALL: i32 = 32;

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

    pub fn digest(&self) -> u128 {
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
    bounds.width() >= 4
        && bounds.width() == bounds.height()
        && disc(bounds).is_ok_and(|disc| disc.stencil.digest == silhouette.stencil.digest)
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
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Frames {
    pub looks: Vec<Look>,
    pub ticks_per_frame: u32,
    pub hitbox: Option<Hitbox>,
}

#[derive(Clone)]
pub(crate) struct Hitbox(pub Silhouette);

impl Hitbox {
    pub fn new(shape: Shape) -> Result<Self> {
        let silhouette = Silhouette::new(shape)?;
        limits::check_silhouette(silhouette.bounds().union(Rect::pixel(Point::ZERO)).size())?;
        Ok(Self(silhouette))
    }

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
    /// The stencil's, at hand.
    pub bounds: Rect,
    pub look: Look,
    /// Whether it fits the finest level of the grid.
    pub is_small: bool,
    /// Whether it collides as a circle.
    pub is_ball: bool,
    /// Whether it collides as an upright rectangle.
    pub is_box: bool,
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
        let is_small = body.bounds().width().max(body.bounds().height()) <= SMALL;
        let tight = Stencil::new(body.trimmed(-body.bounds().position()), body.bounds().size());
        let is_box = tight.area as i64 == tight.size.area();
        let is_ball = is_ball(&Silhouette { stencil: tight, position: Point::ZERO });
        Ok(Self { bounds: body.bounds(), stencil: Stencil::new(body, size), look, is_small, is_ball, is_box })
    }
}

type FormKey = (u128, Option<(u128, Point)>, [u32; 4]);

/// Hands out one copy of each form, however many movers have it.
#[derive(Clone, Default)]
pub(crate) struct FormCache {
    forms: HashMap<FormKey, Arc<Form>>,
    /// How much the forms may hold, in pixels, before those that no mover has are thrown out.
    room: i64,
}

impl FormCache {
    /// Enough for every angle of a few sprites.
    const SPARE_PIXELS: i64 = 4 << 20;

    pub fn form(&mut self, frames: &Frames, frame: usize, pose: Pose) -> Result<Arc<Form>> {
        let (look, hitbox) = (&frames.looks[frame], frames.hitbox.as_ref());
        let pose_bits = [pose.flip_x.into(), pose.flip_y.into(), pose.scale.to_bits(), pose.degrees.to_bits()];
        let key = (look.digest(), hitbox.map(Hitbox::key), pose_bits);
        if let Some(form) = self.forms.get(&key) {
            return Ok(form.clone());
        }
        let form = Arc::new(Form::new(look, hitbox, pose)?);
        let cost = |form: &Form| form.bounds.size().area() + 1000;
        self.room -= cost(&form);
        if self.room < 0 {
            self.forms.retain(|_, form| Arc::strong_count(form) > 1);
            self.room = Self::SPARE_PIXELS + self.forms.values().map(|form| cost(form)).sum::<i64>();
        }
        self.forms.insert(key, form.clone());
        Ok(form)
    }
}
