//! Finding rules that can never fire. It errs on the side of silence: whatever it reports is sure.

use crate::base::Side;
use crate::scene::play::{SceneFile, Script};
use crate::scene::rules::{Action, Condition, Name, Pattern, Rule, Trigger};
use crate::world::{MoverId, Response, Thing, World};

/// The line of each rule of a scene that can never fire, and why.
pub(super) fn dead_rules(script: &Script, file: &SceneFile, start: &World) -> Vec<(usize, String)> {
    if file.rules.is_empty() {
        return Vec::new();
    }
    // The world's own rules say what can meet what, so it gets one of each mover that a rule may spawn.
    let mut world = start.clone();
    for action in file.rules.iter().flat_map(|rule| &rule.actions) {
        if let Action::Spawn { mover, .. } = *action {
            world.spawn_copy(file.names.movers[mover].mover.clone()).ok();
        }
    }
    let mut movers: Vec<MoverId> = world.movers().map(|mover| mover.id()).collect();
    // Two of a crowd can meet each other, and a third adds nothing.
    let mut count = 0;
    movers.dedup_by(|a, b| {
        let is_alike = world.name_and_group(*a).0.is_some() && world.name_and_group(*a) == world.name_and_group(*b);
        count = if is_alike { count + 1 } else { 0 };
        count > 1
    });
    let survey = Survey { script, file, world, movers };
    file.rules.iter().filter_map(|rule| Some((rule.line, survey.why_never(rule)?))).collect()
}

struct Survey<'a> {
    script: &'a Script,
    file: &'a SceneFile,
    world: World,
    movers: Vec<MoverId>,
}

impl Survey<'_> {
    fn why_never(&self, rule: &Rule) -> Option<String> {
        let own = if let Trigger::Counter(condition) = &rule.trigger { Some(condition) } else { None };
        if let Some(condition) = own.into_iter().chain(&rule.conditions).find(|condition| !self.can_hold(condition)) {
            return Some(format!("no rule can bring {} to that value", self.script.counters[condition.counter].name));
        }
        match rule.trigger {
            Trigger::Event { pattern, .. } => self.why_no_event(pattern),
            Trigger::NoneLeft(name) => {
                (!self.can_run_out(name)).then(|| "nothing erases, collects or removes that".into())
            }
            _ => None,
        }
    }

    fn can_hold(&self, Condition { counter: own, range }: &Condition) -> bool {
        let actions = || self.script.scenes.iter().flat_map(|file| &file.rules).flat_map(|rule| &rule.actions);
        let set = actions().filter_map(|action| match *action {
            Action::Set { counter, value } if counter == *own => Some(value),
            _ => None,
        });
        let moves = |sign: i64| {
            actions().any(|action| match *action {
                Action::Add { counter, amount } => counter == *own && amount.signum() == sign,
                Action::Copy { counter, .. } => counter == *own,
                _ => false,
            })
        };
        let (rises, falls) = (moves(1), moves(-1));
        let leads_there = |value: i64| (rises || value >= *range.start()) && (falls || value <= *range.end());
        !range.is_empty() && set.chain([self.script.counters[*own].start]).any(leads_there)
    }

    fn things(&self, name: Name) -> impl Iterator<Item = Thing> + Clone {
        let materials: Vec<Thing> = self.world.materials().map(|(id, _)| id.into()).collect();
        let all = materials.into_iter().chain(self.movers.iter().map(|&id| id.into())).chain([Thing::Edge]);
        all.filter(move |&thing| self.file.names.takes_in(&self.world, name, thing))
    }

    /// Whether any of some movers has a response to any of some things that is `wanted`.
    fn responds(&self, movers: Name, to: Name, wanted: impl Fn(Response) -> bool) -> bool {
        let things: Vec<Thing> = self.things(to).collect();
        self.things(movers).filter_map(|thing| self.world.mover(thing.mover()?).ok()).any(|mover| {
            let responses = things.iter().flat_map(|&thing| Side::ALL.map(|side| mover.response(thing, side)));
            responses.chain((to == Name::Anything).then(|| mover.crush_response())).any(&wanted)
        })
    }

    fn why_no_event(&self, Pattern { kind, mover, with }: Pattern) -> Option<String> {
        if [mover, with].into_iter().any(|name| self.things(name).next().is_none()) {
            return Some("it names a mover that is never spawned".into());
        }
        let has = |response| self.responds(mover, with, |own| own == response);
        let (is_possible, needed) = match kind {
            "hit" => (self.responds(mover, with, Response::blocks), "one that blocks"),
            "enter" | "leave" => (has(Response::Pass), "\"pass\""),
            "collect" => (has(Response::Collect), "\"collect\""),
            "respawn" => (has(Response::Respawn), "\"respawn\""),
            "finish" => (has(Response::Finish), "\"finish\""),
            "merge" => (has(Response::Merge), "\"merge\""),
            "vanish" => (
                has(Response::Vanish) || self.responds(Name::Movers, mover, |own| own == Response::Collect),
                "\"vanish\"",
            ),
            _ => (true, ""),
        };
        (!is_possible).then(|| format!("`{kind}` needs the mover's response under `on` to be {needed}"))
    }

    fn can_run_out(&self, name: Name) -> bool {
        let erased = self.file.rules.iter().flat_map(|rule| &rule.actions).filter_map(|action| match *action {
            Action::Erase(erased) => Some(erased),
            _ => None,
        });
        let is_empty = match name {
            Name::Material(material) => !self.world.has_material(material),
            _ => self.file.start.as_ref().is_some_and(|start| self.file.names.movers_in(start, name).is_empty()),
        };
        is_empty
            || erased
                .flat_map(|erased| self.things(erased))
                .any(|thing| self.file.names.takes_in(&self.world, name, thing))
            || self.responds(Name::Movers, name, |response| response == Response::Collect)
            || self.responds(name, Name::Anything, |response| matches!(response, Response::Vanish | Response::Merge))
            || self.movers.iter().any(|&id| self.world.mover(id).is_ok_and(|mover| mover.has_trail()))
    }
}
