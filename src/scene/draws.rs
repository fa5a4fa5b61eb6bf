//! A scene's `[[draw]]` tables.
//!
//! Blending a translucent colour over a wall would change the wall's colour and so open a hole.
//! Only what is opaque, or has a material's colour, reaches the scenery; the rest is art.

use toml::Spanned;

use super::reader::Reader;
use super::schema::{DrawKeys, SceneKeys};
use super::values::Flexible;
use crate::base::error::ensure;
use crate::base::{Error, Point, Rect, Result};
use crate::color::Color;
use crate::raster::{Canvas, Paint};
use crate::shape::{Mask, Sprite};
use crate::world::{MaterialId, World};

/// A draw that put decoration where a material was.
pub(super) struct Defacement {
    /// Counted from 1.
    pub draw: usize,
    pub material: MaterialId,
    pub at: Point,
    pub bounds: Rect,
}

struct Painter<'a> {
    world: &'a mut World,
    paper: Option<Color>,
    /// The materials that no mover goes through, which nothing translucent may replace.
    walls: Vec<MaterialId>,
}

pub(super) fn apply_draws(
    reader: &mut Reader,
    keys: &SceneKeys,
    paper: Option<Color>,
    world: &mut World,
) -> Result<Vec<Defacement>> {
    let passed = |name: &str| {
        let mut responses = keys.mover.iter().flat_map(|mover| &mover.as_ref().on);
        responses.any(|(key, value)| {
            key.as_ref() == name && matches!(value, Flexible::Short(response) if !response.0.blocks())
        })
    };
    let walls = world.materials().filter(|(_, material)| !passed(&material.name)).map(|(id, _)| id).collect();
    let (mut painter, mut defacements) = (Painter { world, paper, walls }, Vec::new());
    for (index, draw) in keys.draw.iter().enumerate() {
        let drawn = painter.draw(reader, draw);
        let lost = reader.blame(draw, drawn)?;
        defacements.extend(lost.map(|(material, at, bounds)| Defacement { draw: index + 1, material, at, bounds }));
    }
    if let Some(name) = &keys.edits {
        apply_edits(&Canvas::from_image(reader.picture(name)?.image)?, world);
    }
    Ok(defacements)
}

/// Opaque pixels are painted, and translucent ones erase.
fn apply_edits(edits: &Canvas, world: &mut World) {
    world.batch(|batch| {
        batch.layer(edits, (0, 0));
        batch.mask(Mask::from_fn(edits.bounds(), |at| !matches!(edits.pixel(at).a, 0 | 255)), Paint::Erase);
    });
}

/// A material that was painted over, its first such pixel, and the bounds of the draw.
type Loss = Option<(MaterialId, Point, Rect)>;

impl Painter<'_> {
    fn draw(&mut self, reader: &mut Reader, draw: &Spanned<DrawKeys>) -> Result<Loss> {
        let keys = draw.as_ref();
        let mut shapes = keys.shapes()?;
        shapes.extend(keys.text());
        ensure!(
            shapes.len() + usize::from(keys.sprite.is_some()) == 1,
            "a draw needs exactly one of `rect`, `circle`, `ellipse`, `line`, `polygon`, `text` and `sprite`"
        );
        ensure!(
            keys.at.is_none() || keys.text.is_some() || keys.sprite.is_some(),
            "`at` is only for `text` or a `sprite`"
        );
        ensure!(
            keys.scale.is_none_or(|scale| keys.text.is_some() && scale.0 > 0),
            "`scale` is only for `text`, and at least 1"
        );
        if let Some(name) = &keys.sprite {
            let (sprite, at) =
                (Sprite::from_image(&reader.picture(name)?.image)?, keys.at.map_or(Point::ZERO, |at| at.0).clamped());
            if keys.color.is_none() && !keys.erase {
                return self.sprite(&sprite, at, keys.art);
            }
            shapes.push(sprite.at(at).into());
        }
        let shape = shapes.remove(0);
        let paint = match (keys.color, keys.erase) {
            (Some(color), false) => Paint::Over(color.0),
            (None, true) => Paint::Erase,
            _ => return Err(Error::Invalid("a draw needs either a `color` or `erase = true`".into())),
        };
        let mut lost = None;
        match paint {
            _ if keys.art => self.world.decorate(shape, paint),
            Paint::Over(color) if color.a < 255 => self.world.tint(shape, color, |_| self.walls.clone()),
            _ => {
                if matches!(paint, Paint::Over(color) if self.is_decoration(color)) {
                    lost = self.loss(&shape.mask(self.world.bounds()));
                }
                self.world.paint(shape, paint);
            }
        }
        Ok(lost)
    }

    fn sprite(&mut self, sprite: &Sprite, at: Point, art: bool) -> Result<Loss> {
        self.world.separate_art().blit(sprite, at);
        if art {
            return Ok(None);
        }
        let is_wall = |point| self.world.material_at(point).is_some_and(|material| self.walls.contains(&material));
        let hard = Sprite::from_fn(sprite.size(), |point| match sprite.pixel(point) {
            pixel if pixel.a == 255 || pixel.is_solid() && self.world.is_named(pixel) && !is_wall(at + point) => {
                pixel.opaque()
            }
            _ => Color::TRANSPARENT,
        })?;
        let area = Rect::new(at, sprite.size()).intersection(self.world.bounds());
        let lost = self.loss(&Mask::from_fn(area, |point| self.is_decoration(hard.pixel(point - at))));
        self.world.batch_collision(|batch| batch.blit(&hard, at));
        Ok(lost)
    }

    fn is_decoration(&self, color: Color) -> bool {
        color.is_solid()
            && self.paper != Some(color)
            && !self.world.materials().any(|(_, material)| material.rule.matches(color))
    }

    fn loss(&self, covered: &Mask) -> Loss {
        self.world.first_material_under(covered).map(|(material, at)| (material, at, covered.bounds()))
    }
}
