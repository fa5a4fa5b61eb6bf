//! The movers in a saved world. What they share is written once, and the indexes are built anew on loading.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Scope;
use crate::base::error::ensure;
use crate::base::geometry::Sides;
use crate::base::{Error, Point, Rect, Result, Size, Vec2, limits};
use crate::color::Color;
use crate::probe::travel::UNIT;
use crate::shape::{Mask, Silhouette, Span, Sprite, Stencil};
use crate::world::movers::Movers;
use crate::world::movers::body::{Body, Status};
use crate::world::movers::extra::{Controls, Extra};
use crate::world::movers::form::{Frames, Hitbox, Look};
use crate::world::movers::kind::Kind;
use crate::world::movers::mover::check_mass;
use crate::world::response::Group;
use crate::world::thing::{MoverId, Thing};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedMovers {
    spawned: u32,
    groups: BTreeMap<String, Group>,
    /// The slots without a mover. The last is the next to be used.
    free: Vec<u32>,
    departed: Vec<u32>,
    shapes: Vec<SavedShape>,
    kinds: Vec<SavedKind>,
    bodies: Vec<SavedBody>,
}

#[derive(Serialize, Deserialize)]
enum SavedShape {
    /// Each span is its row, its left and its right.
    Silhouette {
        size: Size,
        spans: Vec<[i32; 3]>,
    },
    Picture {
        size: Size,
        pixels: Vec<[u8; 4]>,
    },
}

/// The shapes are given by their places in the list.
#[derive(Serialize, Deserialize)]
struct SavedKind {
    kind: Kind,
    frames: Vec<usize>,
    ticks_per_frame: u32,
    hitbox: Option<(usize, Point)>,
}

#[derive(Serialize, Deserialize)]
struct SavedBody {
    number: u32,
    kind: usize,
    status: Status,
    position: Point,
    lead: Point,
    velocity: Vec2,
    mass: f32,
    home: (Point, Vec2),
    braced: u8,
    awake: bool,
    woken: bool,
    unsettled: bool,
    /// Its colour, and whether it is visible.
    looks: Option<(Color, bool)>,
    extra: Option<Box<Extra>>,
}

/// A list in which each key has one item.
struct Table<K, T> {
    places: HashMap<K, usize>,
    items: Vec<T>,
}

impl<K: Hash + Eq, T> Table<K, T> {
    fn new() -> Self {
        Self { places: HashMap::new(), items: Vec::new() }
    }

    fn place(&mut self, key: K, make: impl FnOnce() -> T) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.items.push(make());
            self.items.len() - 1
        })
    }
}

impl SavedMovers {
    pub fn new(movers: &Movers, scope: Scope) -> Self {
        let (mut shapes, mut kinds, mut known) = (Table::new(), Table::new(), HashMap::new());
        let mut shape = |look: &Look| {
            let look = if scope == Scope::Everything { look.clone() } else { Look::Fill(look.silhouette()) };
            shapes.place(look.digest(), || SavedShape::new(&look))
        };
        // Equal kinds are merged, so that the bytes do not depend on which of them happen to share memory.
        let mut kind = |kind: &Arc<Kind>| {
            *known.entry(Arc::as_ptr(kind)).or_insert_with(|| {
                let Frames { looks, ticks_per_frame, hitbox } = &kind.frames;
                let hitbox = hitbox.as_ref().map(|Hitbox(solid)| (shape(&Look::Fill(solid.clone())), solid.position));
                let frames = looks.iter().map(&mut shape).collect();
                let saved = SavedKind { kind: Kind::clone(kind), frames, ticks_per_frame: *ticks_per_frame, hitbox };
                kinds.place(rmp_serde::to_vec(&saved).expect("a kind is plain data"), || saved)
            })
        };
        let bodies = movers.bodies.iter().map(|body| SavedBody {
            number: body.id.number,
            kind: kind(&body.kind),
            status: body.status,
            position: body.position.get(),
            lead: body.lead.get(),
            velocity: body.velocity.get(),
            mass: body.mass,
            home: body.home,
            braced: body.braced().0,
            awake: movers.awake.contains(body.id.slot()),
            woken: body.woken,
            unsettled: body.unsettled,
            looks: (scope == Scope::Everything).then_some((body.color, body.visible)),
            extra: body.extra.clone(),
        });
        let bodies = bodies.collect();
        let (groups, free, departed) = (movers.groups.clone(), movers.free.clone(), movers.departed.clone());
        Self { spawned: movers.spawned, groups, free, departed, shapes: shapes.items, kinds: kinds.items, bodies }
    }

    /// Fills a set of `movers` that is empty, in a world of so many `materials`.
    pub fn restore(self, movers: &mut Movers, materials: usize) -> Result<()> {
        let shapes = self.shapes.into_iter().map(SavedShape::restore).collect::<Result<Vec<Look>>>()?;
        let kinds = self.kinds.into_iter().map(|kind| kind.restore(&shapes)).collect::<Result<Vec<Arc<Kind>>>>()?;
        let count = self.bodies.len();
        let mut unused: Vec<u32> = self.free.iter().chain(&self.departed).copied().collect();
        unused.sort_unstable();
        let gone = (0..).zip(&self.bodies).filter(|(_, body)| body.status == Status::Gone).map(|(slot, _)| slot);
        ensure!(gone.eq(unused), "its free slots are not those without a mover");
        let exists = |thing| match thing {
            Thing::Material(id) => id.index() < materials,
            Thing::Mover(id) => id.slot() < count,
            Thing::Edge => true,
        };

        movers.awake.make_room(count);
        for (slot, saved) in (0..).zip(self.bodies) {
            let (is_awake, kind) = (saved.awake, listed(&kinds, saved.kind)?.clone());
            let body = saved.restore(movers, slot, kind, exists)?;
            movers.unsettled.extend(body.unsettled.then_some(slot));
            if body.kind.is_in_burst {
                movers.burst.set(slot as usize, true);
            }
            let is_gone = body.status == Status::Gone;
            movers.bodies.push(body);
            if is_awake {
                movers.awake.insert(slot as usize);
            }
            if !is_gone {
                movers.index(slot as usize);
            }
        }
        (movers.spawned, movers.groups, movers.free, movers.departed) =
            (self.spawned, self.groups, self.free, self.departed);
        let mut order: Vec<MoverId> = movers.iter().map(|body| body.id).collect();
        if !order.is_sorted() {
            order.sort_unstable();
            movers.order = order;
        }
        Ok(())
    }
}

fn listed<T>(list: &[T], place: usize) -> Result<&T> {
    list.get(place).ok_or_else(|| Error::Invalid("a mover refers to something that is not there".into()))
}

impl SavedShape {
    fn new(look: &Look) -> Self {
        match look {
            Look::Fill(Silhouette { stencil, .. }) => {
                let mut spans = Vec::new();
                stencil
                    .body
                    .at(Point::ZERO)
                    .spans(stencil.body.bounds(), &mut |span| spans.push([span.y, span.left, span.right]));
                Self::Silhouette { size: stencil.size, spans }
            }
            Look::Picture(sprite, _) => {
                let pixels = Rect::from(sprite.size()).points().map(|at| bytemuck::cast(sprite.pixel(at))).collect();
                Self::Picture { size: sprite.size(), pixels }
            }
        }
    }

    fn restore(self) -> Result<Look> {
        match self {
            Self::Silhouette { size, spans } => {
                limits::check_size(size).and(limits::check_silhouette(size))?;
                let fits = |&[y, left, right]: &[i32; 3]| {
                    (0..size.height).contains(&y) && 0 <= left && left < right && right <= size.width
                };
                ensure!(spans.iter().all(fits), "a silhouette reaches out of its box");
                let spans: Vec<Span> = spans.into_iter().map(|[y, left, right]| Span { y, left, right }).collect();
                Ok(Look::Fill(Silhouette {
                    stencil: Stencil::new(Mask::from_spans(&spans), size),
                    position: Point::ZERO,
                }))
            }
            Self::Picture { size, pixels } => {
                ensure!(size.area() == pixels.len() as i64, "a picture has too few or too many pixels");
                Ok(Look::Picture(
                    Sprite::from_fn(size, |at| pixels[(at.y * size.width + at.x) as usize].into())?,
                    Point::ZERO,
                ))
            }
        }
    }
}

impl SavedKind {
    fn restore(self, shapes: &[Look]) -> Result<Arc<Kind>> {
        let looks = self.frames.iter().map(|&place| listed(shapes, place).cloned()).collect::<Result<_>>()?;
        let hitbox = self
            .hitbox
            .map(|(place, at)| Hitbox::new(listed(shapes, place)?.silhouette().at(at).into()))
            .transpose()?;
        let kind = Kind { frames: Frames { looks, ticks_per_frame: self.ticks_per_frame, hitbox }, ..self.kind };
        kind.check()?;
        Ok(Arc::new(kind.completed()))
    }
}

impl SavedBody {
    fn restore(self, movers: &mut Movers, slot: u32, kind: Arc<Kind>, exists: impl Fn(Thing) -> bool) -> Result<Body> {
        let extra = self.extra.as_deref().unwrap_or(const { &Extra::NONE });
        let waypoints = kind.route.as_ref().map_or(1, |(waypoints, _)| waypoints.len());
        let mut things =
            extra.contacts.iter().map(|contact| contact.with).chain(extra.overlaps.iter().map(|&(thing, _)| thing));
        ensure!(
            things.all(exists)
                && extra.frame < kind.frames.looks.len()
                && extra.waypoint.max(extra.home_waypoint) < waypoints,
            "a mover refers to something that is not there"
        );
        let Controls { walking, grip, stunned, .. } = extra.controls;
        let lead = self.lead.x.unsigned_abs().max(self.lead.y.unsigned_abs());
        ensure!(lead < 64 * UNIT as u32 && stunned <= Controls::STUN, "a mover is going in no possible way");
        limits::check_range("a grip", grip, 0.0, 1.0)?;
        check_mass(self.mass.min(1e12))?;
        let walking = Vec2::new(walking.unwrap_or(0.0), 0.0);
        [self.velocity, self.home.1, walking]
            .into_iter()
            .try_for_each(|velocity| limits::check_speed("a velocity", velocity))?;
        [self.position, self.home.0].iter().chain(&extra.fresh_trail).try_for_each(|&at| limits::check_position(at))?;

        let form = movers.forms.form(&kind.frames, extra.frame, extra.pose)?;
        let mut body = Body::new(MoverId { number: self.number, slot }, form, kind, self.home);
        body.position.set(self.position);
        body.lead.set(self.lead);
        body.velocity.set(self.velocity);
        body.set_braced(Sides(self.braced));
        (body.color, body.visible) = self.looks.unwrap_or((body.color, body.visible));
        (body.status, body.mass, body.woken, body.unsettled) = (self.status, self.mass, self.woken, self.unsettled);
        body.extra = self.extra;
        Ok(body)
    }
}
