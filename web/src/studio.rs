//! What the page's controls do: a project that is edited while it plays on a [`Stage`].

use std::collections::BTreeMap;

use pixelprobe::{AnyGame, Circle, Color, Game, Material, Mover, Point, Response, Result, Scene, Stage, Target, Vec2};
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

use crate::painting::{Edits, color_of};
use crate::project::{Project, has_extension};
use crate::{BUILT_IN, Template, game_page};

/// The most bytes that are opened at once.
const LONGEST_UPLOAD: u32 = 128 << 20;
const MOST_UNDOS: usize = 100;
/// What a scene without materials is painted with.
const FIRST_MATERIAL: (&str, Color) = ("wall", Color::hex(0xC8D0DC));
const BALL_COLORS: [u32; 5] = [0xFF5964, 0xFFB84D, 0x35A7FF, 0x4BD6A0, 0xB070F0];

/// A built-in scene with what it shows, or a material with its colour.
#[wasm_bindgen(getter_with_clone)]
pub struct Entry {
    pub name: String,
    pub detail: String,
}

#[wasm_bindgen(js_name = builtInScenes)]
pub fn built_in_scenes() -> Vec<Entry> {
    BUILT_IN.iter().map(|scene| Entry { name: scene.name.into(), detail: scene.about().into() }).collect()
}

/// The files that a user has picked.
#[wasm_bindgen]
#[derive(Default)]
pub struct Upload {
    files: BTreeMap<String, ByteBuf>,
    length: f64,
}

#[wasm_bindgen]
impl Upload {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts a file before it is read, and refuses one that is too much.
    pub fn reserve(&mut self, name: &str, length: f64) -> Result<(), JsError> {
        self.length += length;
        let fault = || JsError::new(&format!("{name}: too long: the limit is {LONGEST_UPLOAD} bytes"));
        (self.length <= LONGEST_UPLOAD.into()).then_some(()).ok_or_else(fault)
    }

    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.files.insert(name, bytes.into());
    }
}

/// The picture of edits of one scene, as it was at some time.
struct Version {
    file: String,
    bytes: ByteBuf,
}

/// The ticks of the run and of its world, which begins again when a rule restarts the game or changes its scene.
#[derive(Clone, Copy)]
struct Clocks {
    run: f64,
    world: u64,
}

impl Clocks {
    fn of(stage: &Stage) -> Self {
        Self { run: stage.ticks(), world: stage.game().world().ticks() }
    }
}

/// A stroke in progress.
struct Stroke {
    file: String,
    edits: Edits,
    before: ByteBuf,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Studio {
    project: Project,
    stroke: Option<Stroke>,
    undos: Vec<Version>,
    redos: Vec<Version>,
    /// The clocks at the last look, if the game was loaded before the latest stroke.
    stale_at: Option<Clocks>,
}

impl From<Project> for Studio {
    fn from(project: Project) -> Self {
        Self { project, ..Self::default() }
    }
}

#[wasm_bindgen]
impl Studio {
    #[wasm_bindgen(js_name = builtIn)]
    pub fn built_in(name: &str) -> Option<Self> {
        Project::built_in(name).map(Self::from)
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, JsError> {
        Ok(Project::from_bytes(bytes)?.into())
    }

    #[wasm_bindgen(js_name = fromUpload)]
    pub fn from_upload(upload: &Upload, paper: Option<String>) -> Result<Self, JsError> {
        Ok(Project::import(upload.files.clone(), paper.map(|color| color.parse()).transpose()?)?.into())
    }

    /// Takes the files if the text that is being typed needs them, and says whether it did.
    pub fn supply(&mut self, upload: &Upload) -> bool {
        let is_wanted = upload.files.keys().all(|name| self.project.is_waiting_for(name));
        is_wanted.then(|| self.project.add_files(upload.files.clone())).is_some()
    }

    /// Whether these are all new versions of its pictures and sounds.
    pub fn has(&self, upload: &Upload) -> bool {
        upload.files.keys().all(|name| self.project.path_of(name).is_some())
    }

    /// Takes those in, if the game loads with them.
    pub fn replace(&mut self, upload: &Upload, stage: &mut Stage) -> Result<(), JsError> {
        let mut project = self.project.clone();
        let placed = |(name, bytes): (&String, &ByteBuf)| Some((self.project.path_of(name)?, bytes.clone()));
        project.files.extend(upload.files.iter().filter_map(placed));
        stage.reload(project.start()?);
        (self.project, self.stale_at) = (project, None);
        Ok(())
    }

    pub fn start(&self) -> Result<Stage, JsError> {
        Ok(Stage::new(self.project.start()?)?)
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.project.to_bytes()
    }

    #[wasm_bindgen(js_name = gamePage)]
    pub fn game_page(&self, html: &str, engine: &[u8]) -> String {
        game_page(&Template { html, engine }, &self.project)
    }

    #[wasm_bindgen(getter)]
    pub fn title(&self) -> String {
        self.project.title().into()
    }

    #[wasm_bindgen(js_name = hasRust)]
    pub fn has_rust(stage: &Stage) -> bool {
        Project::has_rust(stage.game())
    }

    /// The names of its files, with the first scene first.
    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<String> = self.project.files.keys().cloned().collect();
        names.sort_by_key(|name| *name != self.project.scene);
        names
    }

    /// Those that the editor can show.
    pub fn texts(&self) -> Vec<String> {
        self.files().into_iter().filter(|name| has_extension(name, &["toml", "yaml", "yml"])).collect()
    }

    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        self.project.files.get(name).map(|bytes| bytes.to_vec())
    }

    pub fn text(&self, name: &str) -> String {
        self.project.text(name)
    }

    #[wasm_bindgen(js_name = setText)]
    pub fn set_text(&mut self, name: String, text: String) {
        self.project.drafts.insert(name, text);
    }

    /// Plays what has been typed, and says whether anything had. If it does not load, the last good scene goes on.
    pub fn reload(&mut self, stage: &mut Stage) -> Result<bool, JsError> {
        let has_drafts = !self.project.drafts.is_empty();
        if has_drafts {
            stage.reload(self.project.adopt_drafts()?);
            self.stale_at = None;
        }
        Ok(has_drafts)
    }

    pub fn restart(&mut self, stage: &mut Stage) {
        stage.restart();
        self.stale_at = None;
    }

    /// Rules that restart a game or change its scene bring back a world as it was loaded, without the latest strokes.
    #[wasm_bindgen(js_name = afterTicks)]
    pub fn after_ticks(&mut self, stage: &mut Stage) -> Result<(), JsError> {
        let now = Clocks::of(stage);
        let before = self.stale_at.as_mut().map(|before| std::mem::replace(before, now));
        if before.is_some_and(|before| before.run < now.run && before.world > now.world) {
            self.stale_at = None;
            stage.reload(self.project.start()?);
        }
        Ok(())
    }

    pub fn materials(stage: &Stage) -> Vec<Entry> {
        let world = stage.game().world();
        let entry = |name: &str, color: Color| Entry { name: name.into(), detail: color.to_string() };
        let own = world.materials().filter_map(|(id, material)| Some(entry(&material.name, color_of(world, id)?)));
        own.chain((world.materials().len() == 0).then(|| entry(FIRST_MATERIAL.0, FIRST_MATERIAL.1))).collect()
    }

    /// Paints from a pixel of the world, if one is given, to the pointer. Without a colour it erases.
    pub fn stroke(
        &mut self,
        stage: &mut Stage,
        from: &[i32],
        width: f32,
        color: Option<String>,
    ) -> Result<(), JsError> {
        let (to, ink) = (stage.pointed_at(), color.map(|color| color.parse()).transpose()?);
        let from = if let [x, y] = *from { Point::new(x, y) } else { to };
        let edits = self.edits(stage)?;
        stage.change_world(|world| edits.stroke(world, [from, to], width, ink));
        Ok(())
    }

    pub fn fill(&mut self, stage: &mut Stage, color: String) -> Result<(), JsError> {
        let (at, ink, edits) = (stage.pointed_at(), color.parse()?, self.edits(stage)?);
        stage.change_world(|world| edits.fill(world, at, Some(ink)));
        Ok(())
    }

    /// The pixel of the world that is under the pointer, as x and y.
    #[wasm_bindgen(js_name = pointedAt)]
    pub fn pointed_at(stage: &Stage) -> Vec<i32> {
        vec![stage.pointed_at().x, stage.pointed_at().y]
    }

    /// Puts the stroke into the project, and says whether there was one.
    #[wasm_bindgen(js_name = endStroke)]
    pub fn end_stroke(&mut self, stage: &mut Stage) -> Result<bool, JsError> {
        let Some(Stroke { file, edits, before }) = self.stroke.take() else { return Ok(false) };
        self.project.files.insert(file.clone(), edits.to_png()?.into());
        let version = Version { file, bytes: before };
        match self.project.start() {
            Ok(run) => stage.restart_with(run),
            // A stroke can leave no room for what the scene scatters.
            Err(error) => return self.go_to(version, stage).and(Err(error)).map_err(Into::into),
        }
        self.undos.drain(..(self.undos.len() + 1).saturating_sub(MOST_UNDOS));
        self.undos.push(version);
        self.redos.clear();
        self.stale_at = Some(Clocks::of(stage));
        Ok(true)
    }

    /// Says whether there was a stroke to undo.
    pub fn undo(&mut self, stage: &mut Stage) -> Result<bool, JsError> {
        let later = self.undos.pop().map(|version| self.go_to(version, stage)).transpose()?;
        Ok(later.map(|version| self.redos.push(version)).is_some())
    }

    pub fn redo(&mut self, stage: &mut Stage) -> Result<bool, JsError> {
        let earlier = self.redos.pop().map(|version| self.go_to(version, stage)).transpose()?;
        Ok(earlier.map(|version| self.undos.push(version)).is_some())
    }

    #[wasm_bindgen(getter, js_name = canUndo)]
    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    #[wasm_bindgen(getter, js_name = canRedo)]
    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    /// Drops a ball at the pointer, if there is room for it.
    #[wasm_bindgen(js_name = dropBall)]
    pub fn drop_ball(stage: &mut Stage, radius: f32) -> Result<(), JsError> {
        let (ball, world) = (Circle::new(stage.pointed_at(), radius), stage.game().world());
        if world.things_in(ball).is_empty() {
            let color = Color::hex(BALL_COLORS[world.ticks() as usize % BALL_COLORS.len()]);
            let gravity = Some(world.gravity()).filter(|&own| own != Vec2::ZERO).unwrap_or(Vec2::new(0.0, 0.2));
            let ball = Mover::new(ball).color(color).gravity(gravity).restitution(0.6);
            let ball = [Target::Scenery, Target::Movers, Target::Edge]
                .into_iter()
                .fold(ball, |ball, target| ball.on(target, Response::Bounce));
            stage.change_world(|world| world.spawn(ball)).transpose()?;
        }
        Ok(())
    }
}

impl Studio {
    /// The name of the scene file that is being played.
    fn current(&self, game: &AnyGame) -> String {
        game.downcast_ref::<Scene>()
            .map_or(self.project.scene.clone(), |scene| scene.current().to_string_lossy().into())
    }

    /// The edits that the stroke goes into. The first stroke on a scene adds their picture to it.
    fn edits(&mut self, stage: &mut Stage) -> Result<&mut Edits> {
        let stroke = match self.stroke.take() {
            Some(stroke) => stroke,
            None => self.begin_stroke(stage)?,
        };
        Ok(&mut self.stroke.insert(stroke).edits)
    }

    fn begin_stroke(&mut self, stage: &mut Stage) -> Result<Stroke> {
        let (scene, (name, color)) = (self.current(stage.game()), FIRST_MATERIAL);
        let mut project = self.project.clone();
        let has_no_material = stage.game().world().materials().len() == 0;
        if has_no_material {
            project.add_key(&scene, &format!("materials.{name} = \"{color}\""));
            project.start()?;
            stage.change_world(|world| world.add_material(Material::new(name, color))).transpose()?;
        }
        let file = project.edits_of(&scene)?;
        let edits = Edits::new(project.files.get(&file).map(|bytes| &bytes[..]), stage.game().world())?;
        let before = ByteBuf::from(edits.to_png()?);
        project.files.insert(file.clone(), before.clone());
        self.project = project;
        Ok(Stroke { file, edits, before })
    }

    /// Puts a version in place, in the running world too, and returns the one that it replaces.
    fn go_to(&mut self, Version { file, bytes }: Version, stage: &mut Stage) -> Result<Version> {
        let replaced = self.project.files.insert(file.clone(), bytes.clone()).unwrap_or_default();
        let run = self.project.start()?;
        let mut fresh = run.game().clone();
        stage.restart_with(run);
        let world = stage.game().world();
        fresh.resume(stage.game());
        self.stale_at = Some(Clocks::of(stage));
        if self.current(&fresh) == self.current(stage.game())
            && self.project.clone().edits_of(&self.current(&fresh))? == file
        {
            let (new, old) = (Edits::new(Some(&bytes), world)?, Edits::new(Some(&replaced), world)?);
            stage.change_world(|world| new.copy_changes(&old, fresh.world(), world));
        }
        Ok(Version { file, bytes: replaced })
    }
}
