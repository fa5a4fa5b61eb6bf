//! A scene's `[[mover]]` tables.

use std::collections::BTreeMap;

use toml::Spanned;

use super::controls::Controls;
use super::reader::Reader;
use super::rules::{Name, NamedMover, Names};
use super::schema::{HitboxKeys, MoverKeys, OneWay, SceneKeys, WalkKeys, in_order};
use super::values::{BOX_SIDES, Flexible, ResponseName, named, unknown};
use crate::base::error::ensure;
use crate::base::{Random, Rect, Result, Size, Vec2, limits};
use crate::color::Color;
use crate::level::Mark;
use crate::shape::{Pose, Shape, Silhouette, Sprite};
use crate::world::{Mover, MoverId, Target, Walk, World};

/// A player's or a route's speed when the scene gives none.
const DEFAULT_SPEED: f32 = 2.0;

pub(super) struct Spawned {
    pub names: Names,
    pub controls: Vec<Controls>,
    pub ids: Vec<MoverId>,
}

pub(super) fn spawn_movers(
    reader: &mut Reader,
    keys: &SceneKeys,
    starts: &[Option<Rect>],
    world: &mut World,
    random: &mut Random,
) -> Result<Spawned> {
    let (targets, mut names) = (targets(reader, keys, world)?, Names::new(world));
    for name in keys.mover.iter().filter_map(|mover| mover.as_ref().group.as_ref()) {
        names.known.insert(name.as_ref().clone(), Name::Group(world.group(name.as_ref())));
    }
    let mut spawner =
        Spawner { reader, world, targets, sprites: BTreeMap::new(), names, controls: Vec::new(), ids: Vec::new() };
    // Crowds come last, so that they leave room for the movers that have places.
    let (crowds, singles): (Vec<_>, Vec<_>) =
        keys.mover.iter().zip(starts).partition(|(mover, _)| mover.as_ref().count.is_some());
    for (mover, &start) in singles.into_iter().chain(crowds) {
        let spawned = spawner.spawn(mover.as_ref(), start, random);
        spawner.reader.blame(mover, spawned)?;
    }
    Ok(Spawned { names: spawner.names, controls: spawner.controls, ids: spawner.ids })
}

/// A mover without a group is a group of its own.
fn group_name(keys: &MoverKeys) -> Option<&Spanned<String>> {
    keys.group.as_ref().or(keys.name.as_ref())
}

/// Everything that a key of `on` can name.
fn targets(reader: &Reader, keys: &SceneKeys, world: &mut World) -> Result<BTreeMap<String, Target>> {
    let mut targets: BTreeMap<String, Target> = world.targets().map(|(name, target)| (name.into(), target)).collect();
    let mut names = std::collections::HashSet::new();
    for mover in keys.mover.iter().map(Spanned::as_ref) {
        if let Some(name) = mover.name.as_ref().filter(|&name| !names.insert(name.as_ref())) {
            return Err(reader.fault(name.span(), format_args!("there is already a mover named {:?}", name.as_ref())));
        }
        let Some(name) = group_name(mover) else { continue };
        let target = *targets.entry(name.as_ref().clone()).or_insert_with(|| world.group(name.as_ref()).into());
        if !matches!(target, Target::Group(_)) {
            let owner =
                if matches!(target, Target::Material(_)) { "is a material's name" } else { "has a meaning of its own" };
            return Err(reader
                .fault(name.span(), format_args!("{:?} {owner}, so a mover or group cannot have it", name.as_ref())));
        }
    }
    Ok(targets)
}

struct Spawner<'a, 'r, 'f> {
    reader: &'a mut Reader<'r, 'f>,
    names: Names,
    controls: Vec<Controls>,
    ids: Vec<MoverId>,
    world: &'a mut World,
    targets: BTreeMap<String, Target>,
    sprites: BTreeMap<String, Sprite>,
}

impl Spawner<'_, '_, '_> {
    fn spawn(&mut self, keys: &MoverKeys, start: Option<Rect>, random: &mut Random) -> Result<()> {
        for (what, vector) in [("velocity", &keys.velocity), ("gravity", &keys.gravity)] {
            vector
                .iter()
                .try_for_each(|vector| self.reader.blame(vector, limits::check_speed(what, vector.as_ref().0)))?;
        }
        let (mover, size) = self.body(keys)?;
        let mut mover = behaviour(self.responses(mover, keys)?, keys);
        ensure!(keys.at.is_none() || start.is_none(), "a mover has either `at` or `start`");
        let on_mark = start.map(|mark| Mark::place(mark, size));
        if let Some(at) = on_mark.or(keys.at.map(|at| at.0)) {
            mover = mover.at(at);
        }

        if let Some(name) = &keys.name {
            let has_copies = keys.count.is_some();
            self.names.add_mover(NamedMover { name: name.as_ref().clone(), mover: mover.clone(), size, has_copies });
        }
        ensure!(
            keys.count.is_none() || keys.keys.is_none() && keys.drive().is_none(),
            "`keys` and `drive` are for one mover, without a `count`"
        );
        let ids = match keys.count {
            Some(count) => {
                ensure!(
                    keys.at.is_none() && start.is_none(),
                    "a `count` of movers is scattered over an `area`, and takes no `at` or `start`"
                );
                self.world.scatter(
                    mover,
                    count.0 as usize,
                    keys.area.map_or(self.world.bounds(), |area| area.0),
                    random,
                )?
            }
            None => {
                ensure!(keys.area.is_none(), "`area` is only for a `count` of movers");
                vec![self.world.spawn(mover)?]
            }
        };
        ensure!(keys.colors.as_ref().is_none_or(|colors| !colors.is_empty()), "`colors` needs at least one colour");
        let launch = keys.speed.filter(|_| !keys.is_player() && keys.drive().is_none() && keys.route.is_none());
        ensure!(
            launch.is_none() || keys.velocity.is_none(),
            "a mover has either a `velocity` or a `speed` in a random direction"
        );
        self.ids.extend(&ids);
        for id in ids {
            self.controls.extend(Controls::new(self.reader, keys, id, self.world)?);
            let mut mover = self.world.mover_mut(id)?;
            if let Some(speed) = launch {
                limits::check_range("speed", speed.0, 0.0, limits::SPEED)?;
                mover.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * speed.0)?;
                mover.set_checkpoint();
            }
            if let Some(colors) = &keys.colors {
                mover.set_color(colors[random.int(0..colors.len() as i32) as usize].0);
            } else if keys.random_colors {
                let [r, g, b] = [(); 3].map(|()| random.int(24..232) as u8);
                mover.set_color(Color::rgb(r, g, b));
            }
            mover.set_enabled(keys.enabled.unwrap_or(true));
        }
        Ok(())
    }

    /// A mover with its looks and hitbox, and the size of its box.
    fn body(&mut self, keys: &MoverKeys) -> Result<(Mover, Size)> {
        let mut shapes = keys.shapes()?;
        ensure!(
            shapes.len() + usize::from(keys.sprite.is_some()) == 1,
            "a mover needs exactly one of `rect`, `circle`, `ellipse`, `line`, `polygon` and `sprite`"
        );
        let (mut mover, size) = if let Some(name) = &keys.sprite {
            if !self.sprites.contains_key(name.as_ref()) {
                let sprite = Sprite::from_image(&self.reader.picture(name)?.image);
                self.sprites.insert(name.as_ref().clone(), self.reader.blame(name, sprite)?);
            }
            let sheet = &self.sprites[name.as_ref()];
            let frames = keys.frames.map_or_else(|| Ok(vec![sheet.clone()]), |count| sheet.frames(count.0 as usize))?;
            let size = frames[0].size();
            (Mover::animated(frames, keys.frame_ticks.map_or(6, |ticks| ticks.0)), size)
        } else {
            ensure!(
                keys.frames.is_none() && keys.frame_ticks.is_none(),
                "`frames` and `frame_ticks` are only for a `sprite`"
            );
            let silhouette = Silhouette::new(shapes.remove(0))?;
            (Mover::new(&silhouette), silhouette.bounds().size())
        };

        let parts: &[HitboxKeys] = match &keys.hitbox {
            None => return Ok((mover, size)),
            Some(Flexible::Switch(_)) => &[],
            Some(Flexible::Short(parts)) => parts,
            Some(Flexible::Long(part)) => std::slice::from_ref(part),
        };
        let shapes = parts.iter().map(HitboxKeys::shapes).collect::<Result<Vec<_>>>()?.concat();
        ensure!(!shapes.is_empty(), "a hitbox is a shape, such as {{ rect = [0, 0, 8, 8] }}, or an array of them");
        mover = mover.hitbox(Shape::Union(shapes));
        Ok((mover, size))
    }

    fn responses(&self, mut mover: Mover, keys: &MoverKeys) -> Result<Mover> {
        if let Some(&Target::Group(group)) = group_name(keys).and_then(|name| self.targets.get(name.as_ref())) {
            mover = mover.group(group);
        }
        for (name, value) in in_order(&keys.on) {
            let fault = |cause: String| self.reader.fault(name.span(), cause);
            let known = || self.targets.keys().map(String::as_str);
            let target = *self
                .targets
                .get(name.as_ref())
                .ok_or_else(|| fault(unknown("material or group", name.as_ref(), known())))?;
            let responses = match value {
                Flexible::Short(response) => vec![(target, response.0)],
                Flexible::Long(sides) if target == Target::Edge => {
                    let side = |(side, response): (&Spanned<String>, &ResponseName)| {
                        Ok((Target::EdgeSide(named("side", side.as_ref(), &BOX_SIDES)?), response.0))
                    };
                    sides.iter().map(side).collect::<Result<_, String>>().map_err(fault)?
                }
                _ => {
                    return Err(fault(format!(
                        "the response to {:?} must be a name such as \"bounce\"",
                        name.as_ref()
                    )));
                }
            };
            for (target, response) in responses {
                self.reader.blame(name, target.check(response))?;
                mover = mover.on(target, response);
            }
        }
        Ok(mover)
    }
}

fn behaviour(mover: Mover, keys: &MoverKeys) -> Mover {
    fn maybe<T>(mover: Mover, value: Option<T>, set: impl FnOnce(Mover, T) -> Mover) -> Mover {
        match value {
            Some(value) => set(mover, value),
            None => mover,
        }
    }
    let speed = keys.speed.map_or(DEFAULT_SPEED, |speed| speed.0);
    let (scale, degrees) = (keys.scale.map_or(1.0, |scale| scale.0), keys.rotate.map_or(0.0, |degrees| degrees.0));
    let mut mover = mover.pose(Pose { flip_x: keys.flip_x, flip_y: keys.flip_y, scale, degrees });
    mover = maybe(mover, keys.name.as_ref().map(Spanned::as_ref), Mover::name);
    mover = maybe(mover, keys.color.map(|color| color.0), Mover::color);
    mover = maybe(mover, keys.velocity.as_ref().map(|vector| vector.as_ref().0), Mover::velocity);
    mover = maybe(mover, keys.gravity.as_ref().map(|vector| vector.as_ref().0), Mover::gravity);
    mover = maybe(mover, keys.mass.map(|mass| mass.0), Mover::mass);
    mover = maybe(mover, keys.restitution.map(|share| share.0), Mover::restitution);
    mover = maybe(mover, keys.friction.map(|share| share.0), Mover::friction);
    mover = maybe(mover, keys.one_way.as_ref().and_then(OneWay::side), Mover::one_way);
    mover = maybe(mover, keys.trail.map(|color| color.0), Mover::trail);
    mover = maybe(mover, keys.is_player().then_some(speed), Mover::player);
    mover = maybe(mover, keys.walk.as_ref().and_then(walk), Mover::walk);
    mover = maybe(mover, keys.route.as_ref(), |mover, route| mover.route(route.iter().map(|place| place.0), speed));
    let switches = [
        (keys.watch, Mover::watch as fn(Mover) -> Mover),
        (keys.platform, Mover::platform),
        (keys.faces_travel, Mover::faces_travel),
        (keys.visible == Some(false), Mover::invisible),
    ];
    switches.into_iter().filter(|&(on, _)| on).fold(mover, |mover, (_, set)| set(mover))
}

fn walk(value: &Flexible<WalkKeys, WalkKeys>) -> Option<Walk> {
    let usual = Walk::default();
    match value {
        Flexible::Switch(on) => on.then_some(usual),
        Flexible::Short(keys) | Flexible::Long(keys) => Some(Walk {
            jump: keys.jump.map_or(usual.jump, |speed| speed.0),
            step_up: keys.step_up.map_or(usual.step_up, |pixels| pixels.0),
            snap_down: keys.snap_down.map_or(usual.snap_down, |pixels| pixels.0),
            max_slope: keys.max_slope.map_or(usual.max_slope, |degrees| degrees.0),
            coyote: keys.coyote.map_or(usual.coyote, |ticks| ticks.0),
            jump_buffer: keys.jump_buffer.map_or(usual.jump_buffer, |ticks| ticks.0),
            jump_cut: keys.jump_cut.map(|share| share.0),
        }),
    }
}
