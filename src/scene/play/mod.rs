//! A scene as it is played: its counters, which of its rules are due, and which scene comes next.

mod actions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Scene;
use super::controls::{self, Controls};
use super::files::Bundle;
use super::rules::{Index, Name, Names, Rule, Trigger};
use super::texts::Label;
use crate::base::{Error, Random, Result, Side};
use crate::color::Color;
use crate::level::MapFrame;
use crate::sound::Sound;
use crate::world::{Event, Input, Key, World};

/// For how many ticks an ending takes no keys, since the player is still pressing those of the game.
const ENDING_PAUSE: u64 = 30;
/// How many of the rules that fired last the inspector lists.
const RULES_LISTED: usize = 5;

/// All that the files of a game say. It never changes.
pub(super) struct Script {
    pub scenes: Vec<SceneFile>,
    pub counters: Vec<Counter>,
    /// What it takes to load it again.
    pub sources: Bundle,
    pub paper: Option<Color>,
    pub random_at_load: Random,
}

pub(super) struct Counter {
    pub name: String,
    pub start: i64,
}

#[derive(Default)]
pub(super) struct SceneFile {
    /// Its path from the folder of the first scene, and as errors give it.
    pub name: PathBuf,
    pub path: PathBuf,
    /// Its world before the first tick.
    pub start: Option<World>,
    pub tick_rate: f64,
    pub map: Option<MapFrame>,
    /// The counters that it declares.
    pub counters: Vec<usize>,
    pub names: Names,
    pub rules: Vec<Rule>,
    pub index: Index,
    pub labels: Vec<Label>,
    pub controls: Vec<Controls>,
    pub has_sounds: bool,
}

/// All of a game that changes, besides its world.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    pub scene: usize,
    pub counters: Vec<i64>,
    /// The counters of the scenes so far.
    pub declared: BTreeSet<usize>,
    random: Random,
    /// Of the rules that fire as something becomes true: those for which it is, and those to look at again.
    pub holding: BTreeSet<usize>,
    pub due: BTreeSet<usize>,
    pub next: Option<Next>,
    pub ending: Option<Caption>,
    pub caption: Option<Caption>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Next {
    Scene(usize),
    Restart,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Caption {
    pub words: String,
    ticks_left: u64,
}

#[derive(Clone)]
pub(crate) struct Play {
    pub(super) script: Arc<Script>,
    pub(super) state: State,
    /// The first scene's world as its first tick found it, with whatever a program had added to the file's by then.
    pub(super) first_world: Option<Arc<World>>,
    /// No timer is due before this tick.
    next_timer: u64,
    /// The world's revision when the rules about what is left last became due.
    revision: Option<[u64; 3]>,
    /// The rules that fired last, each with its tick.
    fired: Vec<(usize, u64)>,
}

/// What a tick of a scene leaves to whoever runs it.
#[derive(Default)]
pub(crate) struct Cues {
    pub messages: Vec<String>,
    pub sounds: Vec<Sound>,
}

impl std::fmt::Debug for Play {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_map().entries(self.counters()).finish()
    }
}

impl Play {
    pub(super) fn new(script: Arc<Script>, random: Random) -> Self {
        let counters = script.counters.iter().map(|counter| counter.start).collect();
        let [declared, holding, due] = Default::default();
        let state =
            State { scene: 0, counters, declared, random, holding, due, next: None, ending: None, caption: None };
        let mut play = Self { script, state, first_world: None, next_timer: 0, revision: None, fired: Vec::new() };
        play.enter(0);
        play
    }

    pub(super) fn file(&self) -> &SceneFile {
        &self.script.scenes[self.state.scene]
    }

    pub fn counters(&self) -> impl Iterator<Item = (&str, i64)> {
        self.state.declared.iter().map(|&index| (self.script.counters[index].name.as_str(), self.state.counters[index]))
    }

    fn enter(&mut self, scene: usize) {
        let (file, state) = (&self.script.scenes[scene], &mut self.state);
        (state.scene, state.holding, state.caption) = (scene, BTreeSet::new(), None);
        state.declared.extend(&file.counters);
        state.due = file.index.by_counter.values().flatten().copied().collect();
        (self.next_timer, self.revision, self.fired) = (0, None, Vec::new());
    }

    pub fn set_counter(&mut self, counter: usize, value: i64) {
        if std::mem::replace(&mut self.state.counters[counter], value) != value {
            self.state
                .due
                .extend(self.script.scenes[self.state.scene].index.by_counter.get(&counter).into_iter().flatten());
        }
    }

    /// Makes the rules about what is left due, if anything may have come or gone.
    fn note_changes(&mut self, world: &World) {
        let rules = &self.script.scenes[self.state.scene].index.none_left;
        if !rules.is_empty() && self.revision.replace(world.revision()) != self.revision {
            self.state.due.extend(rules);
        }
    }

    fn due_timers(&mut self, now: u64) -> Vec<usize> {
        if now < self.next_timer {
            return Vec::new();
        }
        let file = &self.script.scenes[self.state.scene];
        let first_from = |rule: usize, tick: u64| match file.rules[rule].trigger {
            Trigger::Every(ticks) => tick.next_multiple_of(ticks),
            Trigger::After(ticks) if ticks >= tick => ticks,
            _ => u64::MAX,
        };
        self.next_timer = file.index.timers.iter().map(|&rule| first_from(rule, now + 1)).min().unwrap_or(u64::MAX);
        file.index.timers.iter().copied().filter(|&rule| first_from(rule, now) == now).collect()
    }

    /// Goes once through the rules that are due, in the order written. One that a later rule makes due waits for the
    /// next tick, so no circle of rules can hang this one.
    fn run_rules(&mut self, world: &mut World, input: &Input, cues: &mut Cues) -> Result<()> {
        let script = self.script.clone();
        let (file, mut events) = (&script.scenes[self.state.scene], BTreeMap::<usize, Vec<Event>>::new());
        for (rule, event) in file.index.for_events(world, &file.names) {
            events.entry(rule).or_default().push(event);
        }
        let timers = self.due_timers(world.ticks());
        self.state.due.extend(events.keys().copied().chain(timers).chain(file.index.for_keys(input)));
        self.note_changes(world);

        let mut from = 0;
        while let Some(&number) = self.state.due.range(from..).next() {
            self.state.due.remove(&number);
            from = number + 1;
            let rule = &file.rules[number];
            for cause in self.causes(number, world, events.remove(&number)) {
                if self.state.ending.is_none() && self.may_fire(rule, cause, world) {
                    self.fired.retain(|&(earlier, _)| earlier != number);
                    self.fired.insert(0, (number, world.ticks() - 1));
                    self.fired.truncate(RULES_LISTED);
                    let outcome = rule.actions.iter().try_for_each(|action| self.act(action, cause, world, cues));
                    outcome.map_err(|cause| Error::Content {
                        path: file.path.clone(),
                        line: Some(rule.line),
                        cause: cause.to_string(),
                    })?;
                }
            }
            self.note_changes(world);
        }
        Ok(())
    }

    /// One item for each time that a rule which is due is triggered, with the event if there is one.
    fn causes(&mut self, number: usize, world: &World, events: Option<Vec<Event>>) -> Vec<Option<Event>> {
        let file = &self.script.scenes[self.state.scene];
        let is_true = match file.rules[number].trigger {
            Trigger::Event { sides, .. } => {
                let is_on_side = |event: &Event| !matches!(*event, Event::Hit { normal, .. } if !sides.contains(Side::nearest_to(-normal)));
                return events.into_iter().flatten().filter(is_on_side).map(Some).collect();
            }
            Trigger::Keys(_) | Trigger::Every(_) | Trigger::After(_) => return vec![None],
            Trigger::Counter(ref condition) => condition.holds(&self.state.counters),
            Trigger::NoneLeft(Name::Material(material)) => !world.has_material(material),
            Trigger::NoneLeft(movers) => file.names.movers_in(world, movers).is_empty(),
        };
        if !is_true {
            self.state.holding.remove(&number);
        }
        vec![None; usize::from(is_true && self.state.holding.insert(number))]
    }

    /// Whether it shows counters or texts.
    pub fn has_words(&self) -> bool {
        !self.state.declared.is_empty() || !self.file().labels.is_empty()
    }

    pub fn has_sounds(&self) -> bool {
        self.script.scenes.iter().any(|file| file.has_sounds)
    }

    /// Whether only keys can change anything now.
    pub fn is_idle(&self, world: &World) -> bool {
        let waits = self.state.due.is_empty() && self.next_timer == u64::MAX;
        self.state.next.is_none() && (self.state.ending.is_some() || waits && world.is_at_rest())
    }

    /// The rules that fired last, as lines for the inspector.
    pub fn fired(&self) -> impl Iterator<Item = String> {
        self.fired.iter().map(|&(number, tick)| {
            let Rule { line, summary, .. } = &self.file().rules[number];
            format!("tick {tick}, rule on line {line}: {summary}")
        })
    }
}

impl Scene {
    /// Runs a tick: the controls, the world, and then the rules. A change of scene takes a tick of its own.
    pub(crate) fn advance(&mut self, input: &Input) -> Result<Cues> {
        let (mut cues, script) = (Cues::default(), self.play.script.clone());
        let (file, state) = (&script.scenes[self.play.state.scene], &mut self.play.state);
        if let Some(ending) = &mut state.ending {
            ending.ticks_left = ending.ticks_left.saturating_sub(1);
            let restarts = [Key::Enter, Key::PadStart].into_iter().any(|key| input.pressed(key))
                || file.index.for_keys(input).any(|rule| file.rules[rule].restarts(&state.counters));
            state.next = (restarts && ending.ticks_left == 0).then_some(Next::Restart);
        }
        match state.next.take() {
            Some(Next::Restart) => {
                let fresh = Play::new(script.clone(), state.random.clone());
                self.play = Play { first_world: self.play.first_world.take(), ..fresh };
                self.enter(0);
            }
            Some(Next::Scene(scene)) => self.enter(scene),
            None if state.ending.is_some() => {}
            None => {
                state.caption.take_if(|caption| {
                    caption.ticks_left = caption.ticks_left.saturating_sub(1);
                    caption.ticks_left == 0
                });
                if state.scene == 0 && self.world.ticks() == 0 && file.start.is_some() {
                    self.play.first_world.get_or_insert_with(|| Arc::new(self.world.clone()));
                }
                controls::steer(&mut self.world, &file.controls, input)?;
                self.world.tick();
                self.play.run_rules(&mut self.world, input, &mut cues)?;
            }
        }
        Ok(cues)
    }

    fn enter(&mut self, scene: usize) {
        self.play.enter(scene);
        let file = self.play.file();
        (self.tick_rate, self.map) = (file.tick_rate, file.map);
        let start = self.play.first_world.as_deref().filter(|_| scene == 0).or(file.start.as_ref());
        start.into_iter().for_each(|start| self.world = start.clone());
    }

    /// After a reload, goes to the scene that the game was in `before`, with its counters, unless it had ended.
    /// False if that leaves the two in different scenes.
    pub(crate) fn carry_over(&mut self, before: &Self) -> bool {
        let scene = self.play.script.scenes.iter().position(|file| file.name == before.play.file().name);
        let Some(scene) = scene.filter(|_| before.ending().is_none()) else { return false };
        // A restart goes back to the file, and not to where the player was at the reload.
        self.play.first_world = self.play.script.scenes[0].start.clone().map(Arc::new);
        if scene != self.play.state.scene {
            self.enter(scene);
        }
        let script = self.play.script.clone();
        for (index, Counter { name, start }) in script.counters.iter().enumerate() {
            // A counter whose start has just been edited takes that.
            let is_same = before.play.script.counters.iter().any(|old| old.name == *name && old.start == *start);
            if let Some(value) = before.counter(name).filter(|_| is_same) {
                self.play.set_counter(index, value);
                self.play.state.declared.insert(index);
            }
        }
        // What was true before the reload has not become so now.
        let rules = script.scenes[scene].rules.iter().enumerate();
        let holds = |rule: &Rule| matches!(&rule.trigger, Trigger::Counter(condition) if condition.holds(&self.play.state.counters));
        let had_fired = |rule: &Rule| {
            before.play.state.holding.iter().any(|&old| before.play.file().rules[old].summary == rule.summary)
        };
        self.play.state.holding =
            rules.filter(|(_, rule)| holds(rule) && had_fired(rule)).map(|(number, _)| number).collect();
        true
    }
}
