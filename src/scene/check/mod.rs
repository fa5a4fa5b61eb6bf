//! Finding what a level's author would otherwise hunt for by playing.

mod patches;
mod rules;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use patches::{Patch, Patches};

use super::Scene;
use super::build::Evidence;
use crate::base::draft::Draft;
use crate::base::{Rect, Result, Side};
use crate::color::{Color, Rule};
use crate::raster::{Canvas, Paint};
use crate::shape::Text;
use crate::world::{MaterialId, MoverRef, World};

/// The largest difference in a channel at which a colour looks like a material's.
const LOOKS_ALIKE: u8 = 20;
/// The largest at which a solid cannot be made out against the background.
const LOOKS_EMPTY: u8 = 10;
/// The most pixels in a speck.
const SPECK: u64 = 4;
/// How many findings of one kind are listed.
const MOST_LISTED: usize = 20;

/// A kind of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Problem {
    /// A mover starts inside a wall or over the edge.
    BuriedMover,
    /// No pixel belongs to a material.
    UnusedMaterial,
    /// A draw put decoration where a material was.
    Defaced,
    /// A patch looks like a material and is not.
    NearMiss,
    /// A patch blocks and can hardly be seen.
    InvisibleSolid,
    /// A few solid pixels lie on their own.
    Speck,
    /// Nothing can make a rule fire.
    DeadRule,
}

/// One thing that [`SceneSource::check`](super::SceneSource::check) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of thing it is.
    pub problem: Problem,
    /// Whether it is surely a mistake, and not just worth a look.
    pub is_fault: bool,
    /// Where it is, if it has a place in the first scene.
    pub bounds: Option<Rect>,
    /// What is wrong and where, as a sentence.
    pub message: String,
}

/// All that a check found. It displays as one numbered line a finding.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The findings by kind, at most 20 faults and 20 warnings of each.
    pub findings: Vec<Finding>,
    /// How many more there were.
    pub unlisted: u64,
    /// The scene that was checked.
    pub scene: Scene,
}

impl Report {
    pub(super) fn new(scene: Scene, evidence: &[Evidence]) -> Self {
        let (script, mut findings, mut unlisted) = (&scene.play.script, Vec::new(), 0);
        for (index, (file, evidence)) in script.scenes.iter().zip(evidence).enumerate() {
            let world = file.start.as_ref().unwrap_or(&scene.world);
            let mut list = Self::check(world, evidence, !file.rules.is_empty());
            for (line, why) in rules::dead_rules(script, file, world) {
                list.add(Problem::DeadRule, true, None, || format!("the rule on line {line} can never fire: {why}"));
            }
            list.findings.sort_by_key(|finding| {
                (!finding.is_fault, finding.problem, finding.bounds.map(|area| (area.top, area.left)))
            });
            for finding in list.findings.iter_mut().filter(|_| index > 0) {
                (finding.bounds, finding.message) = (None, format!("in {}, {}", file.name.display(), finding.message));
            }
            findings.append(&mut list.findings);
            unlisted += list.unlisted;
        }
        Self { findings, unlisted, scene }
    }

    /// What is wrong with one world as it starts.
    fn check(world: &World, evidence: &Evidence, has_rules: bool) -> List {
        let mut list = List::default();
        for mover in world.movers().filter(|mover| mover.is_enabled()) {
            if let Some((thing, at)) = mover.buried_in() {
                let message = || format!("{} starts inside {} at {at}", world.name(mover.id()), world.name(thing));
                list.add(Problem::BuriedMover, true, Some(mover.bounds()), message);
            }
        }
        for lost in &evidence.defacements {
            list.add(Problem::Defaced, true, Some(lost.bounds), || {
                let (number, name, at) = (lost.draw, world.name(lost.material), lost.at);
                format!("draw {number} turns {name} into decoration at {at}; give it `art = true`, or `erase = true` if a hole is meant")
            });
        }
        let matters = |materials| has_rules || are_told_apart(world, materials);
        let present = survey(world, evidence.seen_against, matters, &mut list);
        for (id, material) in world.materials() {
            let painted_later = evidence.trails.iter().any(|&color| material.rule.matches(color));
            // "Any" is a catch-all, which has done its job if the other materials leave it nothing.
            if !present[id.index()] && !painted_later && (material.rule != Rule::Any || !present.contains(&true)) {
                list.add(Problem::UnusedMaterial, true, None, || {
                    let is_tinted = evidence.tints.iter().any(|&color| material.rule.color() == Some(color));
                    let hint = "; a translucent draw replaces no wall, so erase the place with a draw before it";
                    format!("material {} matches no pixel{}", material.name, if is_tinted { hint } else { "" })
                });
            }
        }
        list
    }

    /// Whether anything is surely a mistake.
    pub fn has_faults(&self) -> bool {
        self.findings.iter().any(|finding| finding.is_fault)
    }

    /// Saves the whole world, dimmed, with a numbered frame round each finding: red for a fault, orange for a warning.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        let draft = Draft::create_apart(path.as_ref(), &self.scene.files)?;
        let frame = self.scene.world.bounds();
        let mut canvas = Canvas::new(frame.size())?;
        self.scene.world.render_from((0, 0), &mut canvas);
        canvas.batch(|batch| {
            batch.draw(frame, Color::hex(0x404040).with_alpha(110));
            for (finding, number) in self.findings.iter().zip(1..) {
                let Some(area) = finding.bounds.map(|area| area.grown(4).intersection(frame)) else { continue };
                let color = Color::hex(if finding.is_fault { 0xFF2020 } else { 0xFF9800 });
                area.border(2).into_iter().for_each(|side| batch.draw(side, color));
                let label = Text::new((0, 0), number.to_string());
                let tag = Rect::new((area.left, area.top - 12), label.bounds().grown(1).size()).kept_in(frame);
                batch.draw(tag, Paint::Replace(color));
                batch.draw(label.centered(tag.center()), Color::WHITE);
            }
        });
        canvas.write_png(draft)?.finish()
    }

    /// Saves a picture of the level's size that is black where there is a material, and transparent elsewhere.
    pub fn save_mask(&self, path: impl AsRef<Path>) -> Result<()> {
        let (draft, world) = (Draft::create_apart(path.as_ref(), &self.scene.files)?, &self.scene.world);
        let mut mask = Canvas::new(world.bounds().size())?;
        mask.edit(world.bounds(), |rows| {
            for (at, pixel) in world.bounds().points().zip(rows.iter_mut().flat_map(|row| row.iter_mut())) {
                *pixel = world.material_at(at).map_or(Color::TRANSPARENT, |_| Color::BLACK);
            }
        });
        mask.write_png(draft)?.finish()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (finding, number) in self.findings.iter().zip(1..) {
            writeln!(
                f,
                "{number}. {}: {}",
                if finding.is_fault { "fault" } else { "warning" },
                crate::base::printable(&finding.message)
            )?;
        }
        match self.unlisted {
            0 if self.findings.is_empty() => writeln!(f, "no faults found"),
            0 => Ok(()),
            more => writeln!(f, "and {more} more like these"),
        }
    }
}

#[derive(Default)]
struct List {
    findings: Vec<Finding>,
    counts: [[usize; 2]; Problem::DeadRule as usize + 1],
    unlisted: u64,
}

impl List {
    fn add(&mut self, problem: Problem, is_fault: bool, bounds: Option<Rect>, message: impl FnOnce() -> String) {
        let count = &mut self.counts[problem as usize][usize::from(is_fault)];
        *count += 1;
        if *count <= MOST_LISTED {
            self.findings.push(Finding { problem, is_fault, bounds, message: message() });
        } else {
            self.unlisted += 1;
        }
    }

    fn add_patch<K>(&mut self, problem: Problem, is_fault: bool, patch: Patch<K>, what: impl FnOnce() -> String) {
        let Patch { area, first, bounds, .. } = patch;
        let extent = || if area == 1 { "1 pixel".into() } else { format!("{area} pixels in {}", bounds.size()) };
        self.add(problem, is_fault, Some(bounds), || format!("{} at {first}: {}", extent(), what()));
    }
}

/// Whether two materials differ to any mover, or in their surfaces. Without a mover, a program may yet tell them apart.
fn are_told_apart(world: &World, materials: [MaterialId; 2]) -> bool {
    let surface =
        |id: MaterialId| world.materials().nth(id.index()).map(|(_, own)| (own.one_way, own.friction, own.bounce));
    let differ = |mover: MoverRef| {
        Side::ALL
            .iter()
            .any(|&side| mover.response(materials[0].into(), side) != mover.response(materials[1].into(), side))
    };
    surface(materials[0]) != surface(materials[1]) || world.movers().next().is_none() || world.movers().any(differ)
}

/// Reads every pixel once, lists the odd patches, and says which materials there are. A colour that looks like one
/// material and is another is listed only if their difference `matters`.
fn survey(
    world: &World,
    seen_against: Option<Color>,
    matters: impl Fn([MaterialId; 2]) -> bool,
    list: &mut List,
) -> Vec<bool> {
    let rules: Vec<Rule> = world.materials().map(|(_, material)| material.rule).collect();
    let lookalike = |color: Color| {
        let gap = |&(_, material): &(MaterialId, &crate::world::Material)| {
            material.rule.color().map_or(u8::MAX, |named| named.gap(color))
        };
        let nearest =
            world.materials().min_by_key(gap).filter(|nearest| color.is_solid() && gap(nearest) <= LOOKS_ALIKE)?;
        seen_against.is_none_or(|paper| paper.gap(color) > gap(&nearest)).then_some(nearest.0)
    };
    let is_unseen =
        |shown: Color| shown.a < 32 || seen_against.is_some_and(|paper| shown.over(paper).gap(paper) <= LOOKS_EMPTY);
    let (mut solids, mut unseen, mut misses) = (Patches::new(), Patches::new(), Patches::new());
    let (mut present, mut mattering) = (vec![false; rules.len()], vec![None; rules.len()]);

    for (y, (row, art)) in (0..).zip(world.scenery().rows().zip(world.art().rows()).chain([(&[][..], &[][..])])) {
        let mut left = 0;
        while left < row.len() {
            let same = |&x: &usize| (row[x].word(), art[x].word()) == (row[left].word(), art[left].word());
            let (columns, color) =
                (left as i32..(left..row.len()).find(|x| !same(x)).unwrap_or(row.len()) as i32, row[left]);
            let material = world.material_at((columns.start, y));
            if let Some(material) = material {
                present[material.index()] = true;
                solids.add(columns.clone(), ());
                if is_unseen(art[left]) {
                    unseen.add(columns.clone(), material);
                }
            }
            if material.is_none_or(|material| rules[material.index()] == Rule::Any)
                && let Some(meant) = lookalike(color)
                && material.is_none_or(|any| *mattering[meant.index()].get_or_insert_with(|| matters([meant, any])))
            {
                misses.add(columns.clone(), (meant, material));
            }
            left = columns.end as usize;
        }

        // The faint fringe of a visible stroke is thin and attached to it, and is no fault.
        let (mut alone, mut reported) = (Vec::new(), HashSet::new());
        solids.end_row(|patch| alone.push(patch));
        let whole: HashSet<_> = alone.iter().map(|patch| (patch.first, patch.area)).collect();
        unseen.end_row(|patch| {
            let thick = patch.bounds.width().min(patch.bounds.height()) >= 3
                && patch.area as i64 * 2 >= patch.bounds.size().area();
            if thick || whole.contains(&(patch.first, patch.area)) {
                reported.insert(patch.first);
                list.add_patch(Problem::InvisibleSolid, true, patch, || {
                    format!("{} that can hardly be seen", world.name(patch.key))
                });
            }
        });
        for patch in alone.into_iter().filter(|patch| patch.area <= SPECK && !reported.contains(&patch.first)) {
            let name =
                || world.material_at(patch.first).map(|material| world.name(material).to_string()).unwrap_or_default();
            list.add_patch(Problem::Speck, false, patch, || format!("a stray speck of {}", name()));
        }
        misses.end_row(|patch| {
            let (meant, caught) = patch.key;
            // With a stated tolerance, the author has drawn the line on purpose.
            let is_fault = caught.is_none() && matches!(rules[meant.index()], Rule::Color(_));
            list.add_patch(Problem::NearMiss, is_fault, patch, || {
                let (color, named) =
                    (world.scenery().pixel(patch.first), rules[meant.index()].color().unwrap_or_default());
                let is = caught.map_or("decoration".into(), |material| world.name(material).to_string());
                format!("{color} looks like {} ({named}) but is {is}", world.name(meant))
            });
        });
    }
    present
}
