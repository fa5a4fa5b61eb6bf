//! The keys of a scene file. `docs/scenes.md` says what each means.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::rules::keys::{ConditionKeys, RuleKeys};
use super::values::*;
use crate::base::error::ensure;
use crate::base::{Result, Side};
use crate::shape::{Circle, Ellipse, Line, Polygon, Shape, Text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SceneKeys {
    pub size: Option<Spanned<Extent>>,
    pub level: Option<Spanned<String>>,
    pub art: Option<Spanned<String>>,
    pub edits: Option<Spanned<String>>,
    pub backdrop: Option<Spanned<String>>,
    pub parallax: Option<Spanned<Number>>,
    pub background: Option<Css>,
    pub paper: Option<Css>,
    pub tick_rate: Option<Spanned<f64>>,
    pub gravity: Option<Spanned<Vector>>,
    pub camera: Option<CameraKeys>,
    #[serde(default)]
    pub materials: Table<Flexible<String, MaterialKeys>>,
    #[serde(default)]
    pub draw: Vec<Spanned<DrawKeys>>,
    #[serde(default)]
    pub mover: Vec<Spanned<MoverKeys>>,
    #[serde(default)]
    pub counters: Table<Whole>,
    #[serde(default)]
    pub rule: Vec<Spanned<RuleKeys>>,
    #[serde(default)]
    pub text: Vec<Spanned<TextKeys>>,
}

impl SceneKeys {
    /// Whether there is more to it than its world.
    pub fn is_scripted(&self) -> bool {
        let mut movers = self.mover.iter().map(Spanned::as_ref);
        !(self.counters.is_empty() && self.rule.is_empty() && self.text.is_empty())
            || movers.any(|mover| mover.keys.is_some() || mover.drive().is_some())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TextKeys {
    pub text: Spanned<String>,
    pub at: Option<Place>,
    pub center: Option<Place>,
    pub scale: Option<Byte>,
    pub color: Option<Css>,
    #[serde(rename = "if", default)]
    pub conditions: OneOrMany<ConditionKeys>,
}

pub(super) type Table<T> = BTreeMap<Spanned<String>, T>;

/// A table's entries in the order of the file.
pub(super) fn in_order<T>(table: &Table<T>) -> Vec<(&Spanned<String>, &T)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CameraKeys {
    pub size: Extent,
    pub follow: Option<Spanned<String>>,
    pub center: Option<Place>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MaterialKeys {
    pub color: String,
    pub tolerance: Option<Byte>,
    pub one_way: Option<OneWay>,
    pub friction: Option<Number>,
    pub bounce: Option<Number>,
}

pub(super) type OneWay = Flexible<SideName, SideName>;

impl OneWay {
    /// The way that steps are blocked.
    pub fn side(&self) -> Option<Side> {
        match self {
            Self::Switch(is_on) => is_on.then_some(Side::Down),
            Self::Short(side) | Self::Long(side) => Some(side.0),
        }
    }
}

/// Declares a table that has the keys of a shape besides its own. Serde's `flatten` would lose
/// both the check for unknown keys and the line numbers.
macro_rules! with_shape {
    ($name:ident { $($(#[$attribute:meta])* $key:ident: $type:ty,)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            rect: Option<Area>,
            circle: Option<List<Number, 3>>,
            ellipse: Option<List<Number, 4>>,
            line: Option<List<Whole, 4>>,
            width: Option<Number>,
            polygon: Option<Vec<Vector>>,
            $($(#[$attribute])* pub $key: $type,)*
        }

        impl $name {
            /// Every shape that it names.
            pub fn shapes(&self) -> Result<Vec<Shape>> {
                ensure!(self.width.is_none() || self.line.is_some(), "`width` is only for a `line`");
                let shapes = [
                    self.rect.map(|area| Ok(area.0.into())),
                    self.circle.as_ref().map(circle),
                    self.ellipse.as_ref().map(ellipse),
                    self.line.as_ref().map(|ends| line(ends, self.width)),
                    self.polygon.as_deref().map(polygon),
                ];
                shapes.into_iter().flatten().collect()
            }
        }
    };
}

fn circle(&List([x, y, radius]): &List<Number, 3>) -> Result<Shape> {
    ensure!(radius.0 > 0.0, "a circle's radius must be above 0, not {}", radius.0);
    Ok(Circle::new((x.0, y.0), radius.0).into())
}

fn ellipse(&List([x, y, across, down]): &List<Number, 4>) -> Result<Shape> {
    ensure!(across.0 > 0.0 && down.0 > 0.0, "an ellipse's radii must be above 0, not {} and {}", across.0, down.0);
    Ok(Ellipse::new((x.0, y.0), (across.0, down.0)).into())
}

fn line(&List([x0, y0, x1, y1]): &List<Whole, 4>, width: Option<Number>) -> Result<Shape> {
    let width = width.map_or(1.0, |width| width.0);
    ensure!(width > 0.0, "a line's width must be above 0, not {width}");
    Ok(Line::new((x0.0, y0.0), (x1.0, y1.0)).width(width).into())
}

fn polygon(corners: &[Vector]) -> Result<Shape> {
    ensure!(corners.len() >= 3, "a polygon needs at least 3 corners, not {}", corners.len());
    Ok(Polygon::new(corners.iter().map(|corner| corner.0)).into())
}

with_shape!(HitboxKeys {});

with_shape!(DrawKeys {
    text: Option<String>,
    scale: Option<Byte>,
    sprite: Option<Spanned<String>>,
    at: Option<Place>,
    color: Option<Css>,
    #[serde(default)]
    erase: bool,
    #[serde(default)]
    art: bool,
});

impl DrawKeys {
    pub fn text(&self) -> Option<Shape> {
        let text = Text::new(self.at.map_or_else(Default::default, |at| at.0), self.text.clone()?);
        Some(text.scale(self.scale.map_or(1, |scale| scale.0.into())).into())
    }
}

with_shape!(MoverKeys {
    name: Option<Spanned<String>>,
    group: Option<Spanned<String>>,
    sprite: Option<Spanned<String>>,
    frames: Option<Count>,
    frame_ticks: Option<Count>,
    at: Option<Place>,
    start: Option<Spanned<Css>>,
    color: Option<Css>,
    hitbox: Option<Flexible<Vec<HitboxKeys>, HitboxKeys>>,
    velocity: Option<Spanned<Vector>>,
    gravity: Option<Spanned<Vector>>,
    mass: Option<Number>,
    restitution: Option<Number>,
    friction: Option<Number>,
    one_way: Option<OneWay>,
    #[serde(default)]
    on: Table<Flexible<ResponseName, Table<ResponseName>>>,
    #[serde(default)]
    watch: bool,
    visible: Option<bool>,
    enabled: Option<bool>,
    #[serde(default)]
    flip_x: bool,
    #[serde(default)]
    flip_y: bool,
    scale: Option<Number>,
    rotate: Option<Number>,
    #[serde(default)]
    faces_travel: bool,
    walk: Option<Flexible<WalkKeys, WalkKeys>>,
    #[serde(default)]
    player: bool,
    #[serde(default)]
    platform: bool,
    route: Option<Vec<Place>>,
    speed: Option<Number>,
    trail: Option<Css>,
    count: Option<Count>,
    area: Option<Area>,
    colors: Option<Vec<Css>>,
    #[serde(default)]
    random_colors: bool,
    keys: Option<KeyKeys>,
    drive: Option<Flexible<DriveKeys, DriveKeys>>,
});

impl MoverKeys {
    pub fn drive(&self) -> Option<&DriveKeys> {
        const USUAL: &DriveKeys = &DriveKeys { accelerate: None, turn: None, grip: None, slow: Table::new() };
        match self.drive.as_ref()? {
            Flexible::Switch(is_on) => is_on.then_some(USUAL),
            Flexible::Short(keys) | Flexible::Long(keys) => Some(keys),
        }
    }

    /// Whether the standard controls steer it. Giving it `keys` says so too.
    pub fn is_player(&self) -> bool {
        (self.player || self.keys.is_some()) && self.drive().is_none()
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct KeyKeys {
    pub left: OneOrMany<KeyName>,
    pub right: OneOrMany<KeyName>,
    pub up: OneOrMany<KeyName>,
    pub down: OneOrMany<KeyName>,
    pub jump: OneOrMany<KeyName>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "true, or a table")]
pub(super) struct DriveKeys {
    pub accelerate: Option<Number>,
    pub turn: Option<Number>,
    pub grip: Option<Number>,
    #[serde(default)]
    pub slow: Table<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "true, or a table")]
pub(super) struct WalkKeys {
    pub jump: Option<Number>,
    pub step_up: Option<Byte>,
    pub snap_down: Option<Byte>,
    pub max_slope: Option<Number>,
    pub coyote: Option<Byte>,
    pub jump_buffer: Option<Byte>,
    pub jump_cut: Option<Number>,
}
