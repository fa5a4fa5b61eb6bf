//! Reading a picture as somebody who looks at it would: what is empty, what is solid, and where to start.
//!
//! `paper` tells what kind of picture it is. `painting`, `photo` or `map` then finds its ink, and `paints` and `names`
//! its colours. `scenery` makes the pixels that collide out of those, and `mark` and `layout` place the player.

mod edges;
mod frame;
mod layout;
pub(crate) mod map;
mod mark;
mod names;
mod outline;
mod painting;
mod paints;
mod paper;
mod photo;
mod plane;
mod scenery;
mod sky;

use std::cell::LazyCell;
use std::sync::OnceLock;

pub use frame::MapFrame;
pub(crate) use layout::Layout;
pub use layout::View;
use layout::halvings;
use map::MapFile;
pub(crate) use mark::Mark;
pub(crate) use names::plain_name;
use paper::{ALIKE, Census, Share};
use photo::Photograph;
use plane::{EMPTY, Plane, SOLID, brightness};
pub(crate) use scenery::StandIn;
use sky::Sky;

use crate::base::picture::Picture;
use crate::base::{Point, Rect, Result, Size};
use crate::color::{Color, Palette, Rule};
use crate::raster::{Canvas, Grain};

pub(crate) struct Level {
    /// As it was loaded.
    pub shown: Canvas<'static>,
    /// The same, but with any graded sky made flat.
    picture: Canvas<'static>,
    sky: Sky,
    grain: Grain,
    kind: Kind,
    ink: OnceLock<Plane>,
    paints: OnceLock<Vec<Share>>,
}

enum Kind {
    /// Its transparent pixels are empty.
    CutOut,
    Painting {
        paper: Color,
        is_track: bool,
    },
    Photograph(Photograph),
    Map {
        ink: Plane,
        frame: Option<MapFrame>,
    },
    /// Its paper is in doubt, which does no harm where each material has a colour.
    Unsure,
}

impl Level {
    /// Reads a picture for a scene that has these materials, and may have named its paper.
    ///
    /// # Errors
    /// If the materials include [`Rule::Any`], and it is in doubt what is empty.
    pub fn read(picture: Picture, palette: &Palette) -> Result<Self> {
        let grain = if picture.lossy { Grain::Noisy } else { Grain::Clean };
        let (shown, unseen) = (Canvas::from_image(picture.image)?, painting::unseen(grain));
        let sky = palette.rules.contains(&Rule::Any).then(|| Sky::find(&shown, unseen)).flatten();
        let sky = sky.filter(|sky| palette.paper.is_none_or(|paper| sky.in_row(0) == Some(paper))).unwrap_or_default();
        let palette = Palette { paper: sky.in_row(0).or(palette.paper), ..palette.clone() };
        let level = Self { picture: sky.flatten(&shown, unseen), sky, grain, ..Self::new(shown, Kind::Unsure) };
        Ok(Self { kind: level.judge(&palette)?, ..level })
    }

    /// Reads a picture as a robot map's file says.
    pub fn read_map(picture: Picture, file: &MapFile) -> Result<Self> {
        let picture = Canvas::from_image(picture.image)?;
        let kind = Kind::Map { ink: file.find_ink(&picture), frame: Some(MapFrame::new(file, picture.size())) };
        Ok(Self::new(picture, kind))
    }

    fn new(picture: Canvas<'static>, kind: Kind) -> Self {
        let (ink, paints) = Default::default();
        Self { shown: picture.clone(), picture, sky: Sky::default(), grain: Grain::Clean, kind, ink, paints }
    }

    /// Whether a scene with these materials leaves it to the picture to be a robot map.
    pub fn may_be_a_map(palette: &Palette) -> bool {
        palette.paper.is_none() && palette.rules.iter().all(|&rule| rule == Rule::Any)
    }

    fn judge(&self, palette: &Palette) -> Result<Kind> {
        let (picture, grain) = (&self.picture, self.grain);
        let alike = if grain == Grain::Noisy { ALIKE } else { painting::unseen(grain) };
        let census = LazyCell::new(|| Census::new(picture, alike));
        let takes_any = palette.rules.contains(&Rule::Any);
        if palette.paper.is_none() && census.is_cut_out() {
            return Ok(Kind::CutOut);
        } else if let Some(ink) = Self::may_be_a_map(palette).then(|| map::by_its_greys(picture)).flatten() {
            return Ok(Kind::Map { ink, frame: None });
        }
        // Colours that were painted over a photograph collide as they are, and the photograph is their backdrop.
        let is_ink = |rule: &Rule| matches!(*rule, Rule::Color(color) if !self.is_painted_with(color));
        let needs_ink = takes_any || palette.rules.iter().any(is_ink);
        let is_given =
            |photograph: &Photograph| palette.paper.is_none_or(|paper| paper.gap(photograph.paper) <= 3 * ALIKE);
        let photograph = || Photograph::read(picture).filter(is_given).map(Kind::Photograph);
        if let Some(kind) = (needs_ink && census.is_photograph()).then(photograph).flatten() {
            return Ok(kind);
        }
        let is_material = |color| palette.rules.iter().any(|rule| *rule != Rule::Any && rule.matches(color));
        let paper = match palette.paper {
            Some(color) => paper::Paper { color, is_track: false },
            None if takes_any => census.find_paper(is_material)?,
            None => match census.find_paper(is_material) {
                Ok(paper) => paper,
                Err(_) => return Ok(Kind::Unsure),
            },
        };
        if takes_any {
            let paper_in_row = |y| self.sky.in_row(y).unwrap_or(paper.color);
            let strength = painting::strength(&self.shown, paper_in_row);
            // A scanner leaves ruled paper perfectly white between its lines.
            let may_be_ruled = palette.paper.is_none() && brightness(paper.color) > 200;
            let is_ruled = may_be_ruled && photo::ruling::find(&strength, 0).is_some();
            if let Some(kind) = is_ruled.then(photograph).flatten() {
                return Ok(kind);
            }
            self.ink.get_or_init(|| painting::find_ink(&self.shown, &strength, paper_in_row, grain));
        }
        Ok(Kind::Painting { paper: paper.color, is_track: paper.is_track })
    }

    /// Whether the picture has a colour that a program must have put there.
    fn is_painted_with(&self, color: Color) -> bool {
        let is_there = || self.picture.probe(color).overlap(self.picture.bounds()).is_some();
        // A camera makes flat black of a shadow, and flat white of a glare.
        let may_be_clipped = [Color::BLACK, Color::WHITE].iter().any(|end| end.gap(color) <= ALIKE);
        match self.grain {
            Grain::Clean => is_there(),
            Grain::Noisy => !may_be_clipped && (painting::has_block_of(&self.picture, color) || is_there()),
        }
    }

    /// The flat colour that is empty.
    pub fn paper(&self) -> Option<Color> {
        if let Kind::Painting { paper, .. } = self.kind { Some(paper) } else { None }
    }

    /// The colour that is empty at a pixel, as it shows.
    fn paper_at(&self, at: Point) -> Option<Color> {
        self.paper().map(|paper| self.sky.in_row(at.y).unwrap_or(paper))
    }

    /// What should show where the level is carved away.
    pub fn background(&self) -> Option<Color> {
        match &self.kind {
            Kind::Photograph(photograph) => Some(photograph.paper),
            Kind::Map { .. } => Some(Color::WHITE),
            _ => self.paper(),
        }
    }

    pub fn is_photograph(&self) -> bool {
        matches!(self.kind, Kind::Photograph(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map { .. })
    }

    pub fn frame(&self) -> Option<MapFrame> {
        if let Kind::Map { frame, .. } = self.kind { frame } else { None }
    }

    /// How it has been read, as sentences for the user.
    pub fn assumptions(&self) -> Vec<String> {
        let how = match &self.kind {
            Kind::Unsure => return Vec::new(),
            Kind::CutOut => "transparent pixels are empty and the rest is solid".into(),
            Kind::Painting { paper, is_track: false } => format!("the paper colour {paper} is empty and the rest is solid"),
            Kind::Painting { paper, is_track: true } => format!(
                "the {paper} track is empty and the rest is solid; if it is a wall, name the empty colour with --paper"
            ),
            Kind::Photograph(photograph) => format!(
                "this is a photograph of a drawing: its ink is solid, and its {}paper is empty in any light",
                if photograph.is_ruled { "ruled " } else { "" }
            ),
            Kind::Map { frame: Some(_), .. } => "this is a robot map: what its file calls occupied or unknown is solid".into(),
            Kind::Map { frame: None, .. } => {
                "this is a robot map: white is free, and black and grey are solid; if not, name the empty colour with --paper".into()
            }
        };
        let suspect = matches!(self.kind, Kind::CutOut).then(|| Census::new(&self.picture, ALIKE).commonest());
        let doubt = suspect.filter(|main| main.share >= 0.55).map(|Share { color, .. }| {
            format!("most of the picture is {color}, which is solid; if that is the paper, say --paper \"{color}\"")
        });
        [how].into_iter().chain(doubt).collect()
    }

    /// What is solid if every colour but the paper's is.
    fn ink(&self) -> &Plane {
        match &self.kind {
            Kind::Photograph(Photograph { ink, .. }) | Kind::Map { ink, .. } => ink,
            _ => self.ink.get_or_init(|| {
                Plane::from_fn(self.picture.size(), |at| if self.picture.pixel(at).is_solid() { SOLID } else { EMPTY })
            }),
        }
    }

    /// The colours that it was painted or drawn with, from the commonest down, each with its share of the picture.
    pub fn paints(&self) -> impl Iterator<Item = (Color, f32)> {
        let paints: &[Share] = match &self.kind {
            Kind::Photograph(photograph) => &photograph.pens,
            Kind::Map { .. } => &[],
            _ => self.paints.get_or_init(|| paints::find(&self.picture, self.paper(), self.grain)),
        };
        paints.iter().map(|paint| (paint.color, paint.share))
    }

    /// The level's rooms and walls, without a start `mark`.
    pub fn layout(&self, mark: Option<&Mark>) -> Layout {
        let mut ink = self.ink().clone();
        if let Some(mark) = mark {
            mark.bounds.points().filter(|&at| mark.pixels.contains(at)).for_each(|at| ink.set(at, EMPTY));
        }
        Layout::new(&ink, self.is_photograph())
    }

    /// From where it is seen.
    pub fn view(&self, layout: &Layout) -> View {
        match self.kind {
            Kind::Map { .. } | Kind::Painting { is_track: true, .. } => View::TopDown,
            // Colourful ground on transparency is how terrain games keep their levels, caves included.
            Kind::CutOut if self.paints().count() >= 4 => View::SideOn,
            _ => layout.view(),
        }
    }

    /// The largest box, up to `size`, that is free where it stands on a mark.
    pub fn box_on(&self, mark: &Mark, size: Size) -> Rect {
        let ink = self.ink();
        let is_free =
            |at| ink.bounds().contains(at) && (ink.get(at) < SOLID || mark.pixels.contains(at) || self.is_ripple(at));
        let mut spots = halvings(size).map(|size| Rect::new(Mark::place(mark.bounds, size), size));
        spots.find(|spot| spot.points().all(is_free)).unwrap_or(Rect::pixel(mark.bounds.center()))
    }

    /// The largest free box, up to `size`, that holds a pixel, with that as near its middle as can be.
    pub fn box_round(&self, at: Point, size: Size) -> Option<Rect> {
        let ink = self.ink();
        let is_free = |spot: &Rect| ink.bounds().encloses(*spot) && spot.points().all(|at| ink.get(at) < SOLID);
        halvings(size).filter(|_| is_free(&Rect::pixel(at))).find_map(|size| {
            let corners = Rect::new(at - Point::new(size.width - 1, size.height - 1), size).points();
            let mut spots: Vec<Rect> = corners.map(|corner| Rect::new(corner, size)).collect();
            spots.sort_by_key(|spot| (spot.center() - at).length_squared());
            spots.into_iter().find(is_free)
        })
    }
}
