//! From the keys of a scene file to a world.

use toml::Spanned;

use super::Scene;
use super::draws::{Defacement, apply_draws};
use super::level::Level;
use super::movers::spawn_movers;
use super::schema::{MaterialKeys, MoverKeys, OneWay, SceneKeys, in_order};
use super::source::Reader;
use super::values::{Css, Flexible, from_toml, unknown};
use crate::base::error::ensure;
use crate::base::{Error, Point, Random, Rect, Result, Size, limits};
use crate::color::{Color, Palette, Rule};
use crate::raster::{Canvas, Paint};
use crate::shape::Mask;
use crate::world::{Backdrop, Camera, Material, World};

/// A scene, with what only the checker needs to know of how it came about.
pub(super) struct Built {
    pub scene: Scene,
    pub defacements: Vec<Defacement>,
    /// The colour against which the scenery is seen, if it is just one.
    pub seen_against: Option<Color>,
    /// The colours that movers will paint.
    pub trails: Vec<Color>,
}

/// The scenery before the draws.
struct Ground {
    world: World,
    paper: Option<Color>,
    /// For each mover, the bounds of the mark that it starts on.
    starts: Vec<Option<Rect>>,
    assumptions: Vec<String>,
}

pub(super) fn build(reader: &mut Reader, random: &mut Random) -> Result<Built> {
    let keys: SceneKeys = from_toml(reader.path(), reader.text)?;
    let materials = in_order(&keys.materials)
        .into_iter()
        .map(|(name, value)| Ok((name, reader.blame(name, material(name.as_ref(), value))?)));
    let materials: Vec<(&Spanned<String>, Material)> = materials.collect::<Result<_>>()?;
    if let Some((name, _)) = materials.get(limits::MATERIALS) {
        return Err(reader.fault(name.span(), format_args!("too many materials: the limit is {}", limits::MATERIALS)));
    }
    let palette: Palette = materials.iter().map(|(_, material)| material.rule).collect();

    let Ground { mut world, paper, starts, mut assumptions } = lay_ground(reader, &keys, palette)?;
    assumptions.extend(omissions(&keys));
    paper.map(|paper| world.set_paper(paper)).transpose()?;
    for (name, material) in materials {
        reader.blame(name, world.declare(material))?;
    }
    world.reclassify();
    let background = keys.background.map(|color| color.0).or(paper);
    world.set_background(background.unwrap_or_default());
    add_looks(reader, &keys, &mut world)?;
    let defacements = apply_draws(reader, &keys, paper, &mut world)?;
    world.take_damage();

    if let Some(gravity) = &keys.gravity {
        reader.blame(gravity, world.set_gravity(gravity.as_ref().0))?;
    }
    spawn_movers(reader, &keys, &starts, &mut world, random)?;
    aim_camera(reader, &keys, &mut world)?;
    if let Some(rate) = &keys.tick_rate {
        reader.blame(rate, limits::check_tick_rate(*rate.as_ref()))?;
    }

    let tick_rate = keys.tick_rate.as_ref().map_or(60.0, |rate| *rate.as_ref());
    Ok(Built {
        scene: Scene { world, tick_rate, files: std::mem::take(&mut reader.files), assumptions },
        defacements,
        seen_against: paper
            .or(background)
            .filter(|color| color.a == 255 && keys.backdrop.is_none() && keys.art.is_none()),
        trails: keys.mover.iter().filter_map(|mover| Some(mover.as_ref().trail?.0)).collect(),
    })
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

fn lay_ground(reader: &mut Reader, keys: &SceneKeys, palette: Palette) -> Result<Ground> {
    let given_paper = reader.paper().or(keys.paper.map(|paper| paper.0)).map(Color::opaque);
    let Some(name) = &keys.level else {
        let size =
            keys.size.as_ref().ok_or_else(|| Error::content(reader.path(), "a scene needs a `size` or a `level`"))?;
        if let Some(start) = keys.mover.iter().find_map(|mover| mover.as_ref().start.as_ref()) {
            return Err(reader.fault(start.span(), "`start` is a colour in the level, and there is no `level`"));
        }
        // Drawing in the background's colour must be as good as erasing.
        let paper = given_paper.or(keys.background.map(|color| color.0).filter(|color| color.is_solid()));
        if !keys.draw.is_empty() {
            reader.blame(size, limits::check_memory(size.as_ref().0, 0))?;
        }
        let world = World::new(size.as_ref().0)?;
        return Ok(Ground { world, paper, starts: vec![None; keys.mover.len()], assumptions: Vec::new() });
    };

    let mut level = reader.ready.take().map_or_else(|| Level::new(reader.picture(name)?), Ok)?;
    let (mut paper, mut assumptions) = (given_paper, Vec::new());
    if paper.is_none() && !level.has_transparency() {
        let named: Palette = palette.rules.iter().copied().filter(|&rule| rule != Rule::Any).collect();
        let found = level.find_paper().and_then(|paper| {
            ensure!(
                named.classify(paper).is_none(),
                "most of the level is {paper}, which is a material; name the empty colour with `paper`"
            );
            Ok(paper)
        });
        // Without "any", the paper is empty anyway, and knowing it only helps with soft edges.
        if palette.rules.contains(&Rule::Any) {
            paper = Some(reader.blame(name, found)?);
            assumptions.extend(paper.map(|paper| format!("the paper colour {paper} is empty")));
        } else {
            paper = found.ok();
        }
    }

    let (mut starts, mut marks) = (Vec::new(), Vec::new());
    let rub_out = |canvas: &mut Canvas, mark: &Mask| {
        canvas.batch(|batch| batch.mask(mark.clone(), paper.map_or(Paint::Erase, Paint::Replace)))
    };
    let painted = level.canvas.clone();
    for mover in &keys.mover {
        let find = |start: &Spanned<Css>| reader.blame(start, level.find_mark(start.as_ref().0.opaque(), paper));
        let (bounds, mark) = mover.as_ref().start.as_ref().map(find).transpose()?.unzip();
        mark.iter().for_each(|mark| rub_out(&mut level.canvas, mark));
        starts.push(bounds);
        marks.extend(mark);
    }
    let size = keys.size.as_ref().map_or(painted.size(), |size| size.as_ref().0);
    let (original, mut snapped) = (resized(level.canvas, size)?, resized(painted, size)?);
    // The marks go afterwards, since only they explain the noise round them.
    snapped.snap(&Palette { paper, ..palette }, level.grain);
    let was_soft = !snapped.take_damage().is_empty();
    marks.iter().for_each(|mark| rub_out(&mut snapped, mark));
    let mut world = World::from_canvas(&snapped);
    if was_soft {
        world.set_art(&original)?;
    }
    Ok(Ground { world, paper, starts, assumptions })
}

fn resized(mut canvas: Canvas<'static>, size: Size) -> Result<Canvas<'static>> {
    if canvas.size() != size {
        let painted = std::mem::replace(&mut canvas, Canvas::shared_blank(size, Color::TRANSPARENT)?);
        canvas.batch(|batch| batch.layer(&painted, Point::ZERO));
    }
    canvas.take_damage();
    Ok(canvas)
}

/// What a scene leaves out that its author surely wanted.
fn omissions(keys: &SceneKeys) -> Vec<String> {
    let movers = || keys.mover.iter().map(Spanned::as_ref);
    let has_scenery = keys.level.is_some() || keys.draw.iter().any(|draw| !draw.as_ref().art);
    let floats =
        |mover: &MoverKeys| mover.gravity.is_none() && !matches!(mover.walk, None | Some(Flexible::Switch(false)));
    let omissions = [
        (
            has_scenery && keys.materials.is_empty() && movers().count() > 0,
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
