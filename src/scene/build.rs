//! From the keys of a scene file to a world.

use toml::Spanned;

use super::draws::{Defacement, apply_draws};
use super::ground::{Ground, lay_ground};
use super::load::Shared;
use super::movers::{Spawned, spawn_movers};
use super::play::SceneFile;
use super::reader::Reader;
use super::rules::{Compiler, Index};
use super::schema::{MaterialKeys, MoverKeys, OneWay, SceneKeys, in_order};
use super::texts::Label;
use super::values::{Flexible, unknown};
use crate::base::error::ensure;
use crate::base::{Error, Point, Random, Result, limits};
use crate::color::{Color, Rule};
use crate::raster::Canvas;
use crate::world::{Backdrop, Camera, Material, World};

pub(super) struct Built {
    pub file: SceneFile,
    pub assumptions: Vec<String>,
    pub evidence: Evidence,
}

/// What only the checker needs to know of how a scene came about.
pub(super) struct Evidence {
    pub defacements: Vec<Defacement>,
    /// The colour against which the scenery is seen, if it is just one.
    pub seen_against: Option<Color>,
    /// The colours that movers will paint.
    pub trails: Vec<Color>,
    /// The colours of the translucent draws, made opaque.
    pub tints: Vec<Color>,
}

pub(super) fn build(reader: &mut Reader, keys: &SceneKeys, shared: &Shared, random: &mut Random) -> Result<Built> {
    let materials = in_order(&keys.materials)
        .into_iter()
        .map(|(name, value)| Ok((name, reader.blame(name, material(name.as_ref(), value))?)));
    let materials: Vec<(&Spanned<String>, Material)> = materials.collect::<Result<_>>()?;
    if let Some((name, _)) = materials.get(limits::MATERIALS) {
        return Err(reader.fault(name.span(), format_args!("too many materials: the limit is {}", limits::MATERIALS)));
    }
    let own: Vec<Material> = materials.iter().map(|(_, material)| material.clone()).collect();
    let Ground { mut world, paper, background, implied, starts, map, mut assumptions } =
        lay_ground(reader, keys, &own)?;
    assumptions.extend(omissions(keys, own.len() + implied.len()));
    paper.map(|paper| world.set_paper(paper)).transpose()?;
    for (name, material) in materials {
        reader.blame(name, world.declare(material))?;
    }
    implied.into_iter().try_for_each(|material| world.declare(material).map(drop))?;
    world.reclassify();
    let background = keys.background.map(|color| color.0).or(background);
    world.set_background(background.unwrap_or_default());
    add_looks(reader, keys, &mut world)?;
    let defacements = apply_draws(reader, keys, paper, &mut world)?;
    world.take_damage();

    if let Some(gravity) = &keys.gravity {
        reader.blame(gravity, world.set_gravity(gravity.as_ref().0))?;
    }
    let Spawned { mut names, controls, .. } = spawn_movers(reader, keys, &starts, &mut world, random)?;
    aim_camera(reader, keys, &mut world)?;
    if let Some(rate) = &keys.tick_rate {
        reader.blame(rate, limits::check_tick_rate(*rate.as_ref()))?;
    }

    let tick_rate = keys.tick_rate.as_ref().map_or(60.0, |rate| *rate.as_ref());
    let mut compiler = Compiler { reader, shared, names: &mut names, sounds: Default::default() };
    let rules = compiler.rules(&keys.rule)?;
    let labels = keys.text.iter().map(|text| compiler.reader.blame(text, Label::new(text.as_ref(), &compiler)));
    let labels = labels.collect::<Result<_>>()?;
    let counters =
        keys.counters.keys().map(|name| compiler.counter(name.as_ref(), name.span())).collect::<Result<_>>()?;
    let (has_sounds, index) = (!compiler.sounds.is_empty(), Index::new(&rules));
    let (name, path, start) = (reader.name.into(), reader.path(), Some(world));
    let file =
        SceneFile { name, path, start, tick_rate, map, counters, names, rules, index, labels, controls, has_sounds };
    let evidence = Evidence {
        defacements,
        seen_against: paper
            .or(keys.background.map(|color| color.0))
            .filter(|color| color.a == 255 && keys.backdrop.is_none() && keys.art.is_none()),
        trails: keys.mover.iter().filter_map(|mover| Some(mover.as_ref().trail?.0)).collect(),
        tints: keys
            .draw
            .iter()
            .filter_map(|draw| Some(draw.as_ref().color.filter(|color| color.0.a < 255)?.0.opaque()))
            .collect(),
    };
    Ok(Built { file, assumptions, evidence })
}

fn material(name: &str, value: &Flexible<String, MaterialKeys>) -> Result<Material> {
    let rule = |color: &str| -> Result<Rule> {
        if color.trim().eq_ignore_ascii_case("any") {
            return Ok(Rule::Any);
        }
        let color: Color = color.parse()?;
        ensure!(color.a > 0, "material {name:?} is transparent, and transparent pixels are always empty");
        Ok(Rule::Color(color.opaque()))
    };
    let keys = match value {
        Flexible::Switch(_) => return Err(Error::Invalid(format!("material {name:?} needs a colour"))),
        Flexible::Short(color) => return Ok(Material::new(name, rule(color)?)),
        Flexible::Long(keys) => keys,
    };
    let rule = match (rule(&keys.color)?, keys.tolerance) {
        (rule, None) => rule,
        (Rule::Color(color), Some(tolerance)) => Rule::Near { color, tolerance: tolerance.0 },
        _ => return Err(Error::Invalid("\"any\" takes no tolerance".into())),
    };
    let one_way = keys.one_way.as_ref().and_then(OneWay::side);
    let (friction, bounce) = (keys.friction.map(|number| number.0), keys.bounce.map(|number| number.0));
    Ok(Material { one_way, friction, bounce, ..Material::new(name, rule) })
}

/// What a scene leaves out that its author surely wanted.
fn omissions(keys: &SceneKeys, materials: usize) -> Vec<String> {
    let movers = || keys.mover.iter().map(Spanned::as_ref);
    let has_scenery = keys.level.is_some() || keys.draw.iter().any(|draw| !draw.as_ref().art);
    let floats =
        |mover: &MoverKeys| mover.gravity.is_none() && !matches!(mover.walk, None | Some(Flexible::Switch(false)));
    let omissions = [
        (
            has_scenery && materials == 0 && movers().count() > 0,
            "nothing in the scenery blocks, since there are no [materials]",
        ),
        (keys.gravity.is_none() && movers().any(floats), "walkers do not fall, since there is no `gravity`"),
    ];
    omissions.into_iter().filter(|&(applies, _)| applies).map(|(_, sentence)| sentence.into()).collect()
}

fn add_looks(reader: &mut Reader, keys: &SceneKeys, world: &mut World) -> Result<()> {
    if let Some(name) = &keys.art {
        let art = Canvas::from_image(reader.picture(name)?.image)?;
        reader.blame(name, world.set_art(&art))?;
    }
    match (&keys.backdrop, &keys.parallax) {
        (Some(name), parallax) => {
            let picture = Canvas::from_image(reader.picture(name)?.image)?;
            let result = world
                .set_backdrop(Backdrop { picture, parallax: parallax.as_ref().map_or(0.5, |share| share.as_ref().0) });
            result.map_err(|cause| reader.fault(parallax.as_ref().map_or(name.span(), Spanned::span), cause))
        }
        (None, Some(parallax)) => {
            Err(reader.fault(parallax.span(), "`parallax` is for a `backdrop`, and there is none"))
        }
        (None, None) => Ok(()),
    }
}

fn aim_camera(reader: &Reader, keys: &SceneKeys, world: &mut World) -> Result<()> {
    let Some(camera) = &keys.camera else { return Ok(()) };
    let find = |name: &Spanned<String>| {
        world.find_mover(name.as_ref()).ok_or_else(|| {
            let single = keys.mover.iter().map(Spanned::as_ref).filter(|mover| mover.count.is_none());
            reader.fault(
                name.span(),
                unknown(
                    "mover",
                    name.as_ref(),
                    single.filter_map(|mover| Some(mover.name.as_ref()?.as_ref().as_str())),
                ),
            )
        })
    };
    let follow = camera.follow.as_ref().map(find).transpose()?;
    let follow =
        follow.or_else(|| world.players().next().filter(|_| camera.center.is_none()).map(|player| player.id()));
    world.set_camera(Camera {
        size: camera.size.0,
        center: camera.center.map_or(Point::ZERO, |center| center.0),
        follow,
    })
}
