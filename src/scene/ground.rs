//! A scene's world before its draws and movers: blank, or made from its level.

use toml::Spanned;

use super::reader::Reader;
use super::schema::SceneKeys;
use super::values::Flexible;
use crate::base::{Error, Point, Rect, Result, Size, limits};
use crate::color::{Color, Palette, Rule};
use crate::level::map::{self, is_map_file};
use crate::level::{Level, MapFrame, Mark, StandIn};
use crate::raster::{Canvas, Paint};
use crate::world::{Backdrop, Material, Response, World};

pub(super) struct Ground {
    pub world: World,
    pub paper: Option<Color>,
    pub background: Option<Color>,
    /// The materials that a robot map has without being told.
    pub implied: Vec<Material>,
    /// For each mover, the bounds of the mark that it starts on.
    pub starts: Vec<Option<Rect>>,
    pub map: Option<MapFrame>,
    pub assumptions: Vec<String>,
}

pub(super) fn lay_ground(reader: &mut Reader, keys: &SceneKeys, materials: &[Material]) -> Result<Ground> {
    let paper = reader.paper.or(keys.paper.map(|paper| paper.0)).map(Color::opaque);
    let Some(name) = &keys.level else { return blank(reader, keys, paper) };
    let palette = Palette { paper, ..materials.iter().map(|material| material.rule).collect() };
    let level = reader.level(name, &palette)?;
    let takes_any = palette.rules.contains(&Rule::Any);

    let (mut starts, mut marks) = (Vec::new(), Vec::new());
    for start in keys.mover.iter().map(|mover| mover.as_ref().start.as_ref()) {
        let mark =
            start.map(|start| reader.blame(start, level.find_mark(start.as_ref().0.opaque(), &marks))).transpose()?;
        starts.push(mark.as_ref().map(|mark| mark.bounds));
        marks.extend(mark);
    }
    let implied = map::MATERIALS.into_iter().filter(|(implied, _)| {
        let is_named = materials.iter().any(|material| material.name == *implied);
        level.is_map() && !is_named && (!takes_any || is_map_file(name.as_ref().as_ref()))
    });
    let implied: Vec<Material> = implied.map(|(name, color)| Material::new(name, color)).collect();

    let wanted: Vec<(&str, Color)> =
        materials.iter().filter_map(|material| expected_in_level(keys, material)).collect();
    let stand_ins = level.stand_ins(&palette, wanted.iter().map(|&(_, color)| color));
    let collected: Vec<usize> = (0..materials.len()).filter(|&index| is_collected(keys, &materials[index])).collect();
    let mut scenery = level.scenery(&palette, &stand_ins, &collected);
    let mut assumptions =
        if takes_any || level.is_map() || level.is_photograph() { level.assumptions() } else { Vec::new() };
    assumptions.extend(wanted.iter().filter_map(|&(name, color)| remark(&level, &scenery, &stand_ins, name, color)));

    let mut art = (scenery != level.shown).then(|| level.shown.clone());
    // The marks go last, since only they explain the noise round them.
    for Mark { pixels, under, .. } in marks {
        scenery.batch(|batch| batch.mask(pixels.clone(), level.paper().map_or(Paint::Erase, Paint::Replace)));
        art.iter_mut().for_each(|art| art.batch(|batch| batch.mask(pixels.clone(), Paint::Replace(under))));
    }
    let size = keys.size.as_ref().map_or(scenery.size(), |size| size.as_ref().0);
    let mut world = World::from_canvas(&resized(scenery, size)?);
    if let Some(art) = art {
        world.set_art(&resized(art, size)?)?;
    }
    // What is collected or erased from a photograph must leave no patch of another brightness.
    let may_lose_ink = !collected.is_empty() || !keys.rule.is_empty();
    let has_own_looks = keys.background.is_some() || keys.art.is_some() || keys.size.is_some();
    if let Some(picture) = (may_lose_ink && !has_own_looks).then(|| level.bare_sheet()).flatten() {
        world.set_backdrop(Backdrop { picture, parallax: 1.0 })?;
    }
    let (paper, background, map) = (level.paper(), level.background(), level.frame());
    Ok(Ground { world, paper, background, implied, starts, map, assumptions })
}

fn blank(reader: &Reader, keys: &SceneKeys, paper: Option<Color>) -> Result<Ground> {
    let size =
        keys.size.as_ref().ok_or_else(|| Error::content(&reader.path(), "a scene needs a `size` or a `level`"))?;
    if let Some(start) = keys.mover.iter().find_map(|mover| mover.as_ref().start.as_ref()) {
        return Err(reader.fault(start.span(), "`start` is a colour in the level, and there is no `level`"));
    }
    // Drawing in the background's colour must be as good as erasing.
    let paper = paper.or(keys.background.map(|color| color.0).filter(|color| color.is_solid()));
    if !keys.draw.is_empty() {
        reader.blame(size, limits::check_memory(size.as_ref().0, 0))?;
    }
    let (world, starts) = (World::new(size.as_ref().0)?, vec![None; keys.mover.len()]);
    Ok(Ground { world, paper, background: paper, implied: Vec::new(), starts, map: None, assumptions: Vec::new() })
}

/// The name and colour of a material that has no tolerance, and that no draw or trail of the scene may supply.
fn expected_in_level<'a>(keys: &SceneKeys, material: &'a Material) -> Option<(&'a str, Color)> {
    let Rule::Color(color) = material.rule else { return None };
    let draws = keys.draw.iter().map(Spanned::as_ref).filter(|draw| !draw.art);
    let is_drawn =
        draws.into_iter().any(|draw| draw.sprite.is_some() || draw.color.is_some_and(|own| own.0.opaque() == color));
    let is_laid = keys.mover.iter().any(|mover| mover.as_ref().trail.is_some_and(|trail| trail.0.opaque() == color));
    (!is_drawn && !is_laid).then_some((&material.name, color))
}

fn is_collected(keys: &SceneKeys, material: &Material) -> bool {
    keys.mover.iter().flat_map(|mover| &mover.as_ref().on).any(|(name, response)| {
        *name.as_ref() == material.name
            && matches!(response, Flexible::Short(response) if response.0 == Response::Collect)
    })
}

/// What the user should know of a material whose colour is not in the level.
fn remark(level: &Level, scenery: &Canvas, stand_ins: &[StandIn], name: &str, color: Color) -> Option<String> {
    if let Some(StandIn { paints, .. }) = stand_ins.iter().find(|stand_in| stand_in.named == color) {
        let paints: Vec<String> = paints.iter().map(Color::to_string).collect();
        return Some(format!("{name} is the paint {}, since the level has no {color}", paints.join(" and ")));
    }
    scenery.probe(color).overlap(scenery.bounds()).is_none().then(|| {
        let nearest = level.paints().map(|(paint, _)| paint).min_by_key(|paint| paint.distance_squared(color));
        let hint = nearest.map(|paint| format!("; the nearest paint is {paint}")).unwrap_or_default();
        format!("{name} matches nothing, since the level has no {color} and no one paint is plainly that{hint}")
    })
}

fn resized(mut canvas: Canvas<'static>, size: Size) -> Result<Canvas<'static>> {
    if canvas.size() != size {
        let painted = std::mem::replace(&mut canvas, Canvas::shared_blank(size, Color::TRANSPARENT)?);
        canvas.batch(|batch| batch.layer(&painted, Point::ZERO));
    }
    canvas.take_damage();
    Ok(canvas)
}
