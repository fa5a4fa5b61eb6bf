//! From the keys of a rule to a rule, with every name looked up.

use std::collections::BTreeMap;

use toml::Spanned;

use super::keys::{ActionKeys, ConditionKeys, RuleKeys, WhenKeys};
use super::{Action, Change, Condition, Name, Names, Pattern, Place, Rule, Trigger};
use crate::base::error::ensure;
use crate::base::geometry::Sides;
use crate::base::text::lines_before;
use crate::base::{Error, Result, limits};
use crate::scene::load::Shared;
use crate::scene::reader::Reader;
use crate::scene::schema::in_order;
use crate::scene::texts::Phrase;
use crate::scene::values::{Flexible, NumberOrName, Whole, named, unknown};
use crate::sound::{Effect, Sound};

pub(in crate::scene) struct Compiler<'a, 'r, 'f> {
    pub reader: &'a mut Reader<'r, 'f>,
    pub shared: &'a Shared,
    pub names: &'a mut Names,
    pub sounds: BTreeMap<String, Sound>,
}

impl Compiler<'_, '_, '_> {
    pub fn rules(&mut self, all: &[Spanned<RuleKeys>]) -> Result<Vec<Rule>> {
        let (text, mut line, mut counted) = (self.reader.text, 1, 0);
        let compile = |keys: &Spanned<RuleKeys>| {
            let RuleKeys { when, conditions, actions } = keys.as_ref();
            line += lines_before(&text[counted..], when.span().start - counted);
            counted = when.span().start;
            let (trigger, conditions) =
                (self.reader.blame(when, self.trigger(when.as_ref()))?, self.conditions(&conditions.0)?);
            let actions = actions.0.iter().map(|action| self.actions(action, &trigger)).collect::<Result<Vec<_>>>();
            let actions = self.reader.blame(when, actions)?.into_iter().flatten().collect();
            let summary = text[when.span()].trim_matches(['{', '}', ' ']).replace(['"', '\''], "").replace(" =", "");
            Ok(Rule { line, summary, trigger, conditions, actions })
        };
        all.iter().map(compile).collect()
    }

    fn name(&self, text: &str, span: std::ops::Range<usize>) -> Result<Name> {
        let known = || self.names.known.keys().map(String::as_str);
        self.names.known.get(text).copied().ok_or_else(|| self.reader.fault(span, unknown("name", text, known())))
    }

    /// A name that stands for movers.
    fn movers(&self, text: &Spanned<String>) -> Result<Name> {
        match self.name(text.as_ref(), text.span())? {
            name @ (Name::Movers | Name::Group(_) | Name::Mover(_)) => Ok(name),
            _ => Err(self.reader.fault(text.span(), format_args!("{:?} is not a mover or a group", text.as_ref()))),
        }
    }

    /// A name that stands for something that can be taken away.
    fn removable(&self, text: &Spanned<String>) -> Result<Name> {
        match self.name(text.as_ref(), text.span())? {
            Name::Edge | Name::Scenery => {
                Err(self.reader.fault(text.span(), "name a material, a mover or a group here"))
            }
            name => Ok(name),
        }
    }

    pub fn counter(&self, name: &str, span: std::ops::Range<usize>) -> Result<usize> {
        let mut known = self.shared.counters.iter().map(|counter| counter.name.as_str());
        let hint = if self.shared.counters.is_empty() {
            "; declare it under [counters], or open the earlier scene that does"
        } else {
            ""
        };
        let fault = self.shared.counters.iter().map(|counter| counter.name.as_str());
        known
            .position(|known| known == name)
            .ok_or_else(|| self.reader.fault(span, unknown("counter", name, fault) + hint))
    }

    pub fn phrase(&self, text: &Spanned<String>) -> Result<Phrase> {
        Phrase::parse(text.as_ref(), |name| self.counter(name, text.span()))
    }

    fn condition(&self, counter: &Spanned<String>, bounds: [Option<Whole>; 2]) -> Result<Condition> {
        let [least, most] = bounds.map(|bound| bound.map(|bound| i64::from(bound.0)));
        if least.is_none() && most.is_none() {
            return Err(self.reader.fault(counter.span(), "a `counter` needs `at_least` or `at_most`"));
        }
        let range = least.unwrap_or(i64::MIN)..=most.unwrap_or(i64::MAX);
        Ok(Condition { counter: self.counter(counter.as_ref(), counter.span())?, range })
    }

    pub fn conditions(&self, all: &[ConditionKeys]) -> Result<Vec<Condition>> {
        all.iter().map(|keys| self.condition(&keys.counter, [keys.at_least, keys.at_most])).collect()
    }

    fn trigger(&self, keys: &WhenKeys) -> Result<Trigger> {
        let mut triggers = self.event_triggers(keys)?;
        ensure!(!triggers.is_empty() || keys.mover.is_none(), "a `mover` needs an event, such as hit = \"wall\"");
        ensure!(keys.hit.is_some() || keys.side.is_none(), "`side` is only for a `hit`");
        let bounds = [keys.at_least, keys.at_most];
        ensure!(
            keys.counter.is_some() || bounds.iter().all(Option::is_none),
            "`at_least` and `at_most` are only for a `counter`"
        );
        ensure!(keys.every.is_none_or(|ticks| ticks.0 > 0), "`every` must be 1 tick or more");
        triggers.extend(keys.key.as_ref().map(|names| Trigger::Keys(names.0.iter().map(|key| key.0).collect())));
        triggers
            .extend(keys.counter.as_ref().map(|name| self.condition(name, bounds)).transpose()?.map(Trigger::Counter));
        triggers.extend(keys.none_left.as_ref().map(|name| self.removable(name)).transpose()?.map(Trigger::NoneLeft));
        triggers.extend(keys.every.map(|ticks| Trigger::Every(ticks.0.into())));
        triggers.extend(keys.after.map(|ticks| Trigger::After(ticks.0.max(1).into())));
        ensure!(
            triggers.len() == 1,
            "`when` needs exactly one event, `key`, `counter`, `none_left`, `every` or `after`"
        );
        Ok(triggers.remove(0))
    }

    fn event_triggers(&self, keys: &WhenKeys) -> Result<Vec<Trigger>> {
        let with_partners = [
            ("hit", &keys.hit),
            ("enter", &keys.enter),
            ("leave", &keys.leave),
            ("collect", &keys.collect),
            ("crushed", &keys.crushed),
            ("freed", &keys.freed),
            ("merge", &keys.merge),
        ];
        let alone = [("vanish", &keys.vanish), ("respawn", &keys.respawn), ("finish", &keys.finish)];
        let mover = keys.mover.as_ref().map_or(Ok(Name::Movers), |name| self.movers(name))?;
        let mut sides = if keys.side.is_some() { Sides::NONE } else { Sides::ALL };
        keys.side.iter().flat_map(|names| &names.0).for_each(|side| sides.insert(side.0));
        let mut triggers = Vec::new();
        for (index, (kind, partner)) in with_partners.into_iter().chain(alone).enumerate() {
            let Some(partner) = partner else { continue };
            let with = match partner.as_ref() {
                Flexible::Switch(true) => Name::Anything,
                Flexible::Short(name) if index < with_partners.len() => self.name(name, partner.span())?,
                _ if index < with_partners.len() => {
                    return Err(Error::Invalid(format!("`{kind}` takes a name, or true for anything")));
                }
                _ => return Err(Error::Invalid(format!("write {kind} = true, and name the mover with `mover`"))),
            };
            triggers.push(Trigger::Event { pattern: Pattern { kind, mover, with }, sides });
        }
        Ok(triggers)
    }

    /// What one table of `do` asks for.
    fn actions(&mut self, keys: &ActionKeys, trigger: &Trigger) -> Result<Vec<Action>> {
        let mut actions = Vec::new();
        for (name, amount) in keys.add.iter().flat_map(in_order) {
            actions.push(Action::Add { counter: self.counter(name.as_ref(), name.span())?, amount: amount.0.into() });
        }
        for (name, value) in keys.set.iter().flat_map(in_order) {
            let counter = self.counter(name.as_ref(), name.span())?;
            actions.push(match value {
                NumberOrName::Number(value) => Action::Set { counter, value: value.0.into() },
                NumberOrName::Name(from) => Action::Copy { counter, from: self.counter(from, name.span())? },
            });
        }
        actions.extend(keys.erase.as_ref().map(|name| self.removable(name)).transpose()?.map(Action::Erase));
        for (name, change) in [(&keys.respawn, Change::Respawn), (&keys.checkpoint, Change::Checkpoint)] {
            actions.extend(
                name.as_ref()
                    .map(|name| self.movers(name))
                    .transpose()?
                    .map(|movers| Action::Change { movers, change }),
            );
        }
        actions.extend(self.spawn(keys)?);
        actions.extend(self.changes(keys, trigger)?);
        actions.extend(keys.sound.as_ref().map(|name| self.sound(name)).transpose()?.map(Action::Sound));
        actions.extend(keys.say.as_ref().map(|text| self.phrase(text)).transpose()?.map(Action::Say));
        actions.extend(keys.end.as_ref().map(|text| self.phrase(text)).transpose()?.map(Action::End));
        actions.extend(
            keys.scene.as_ref().and_then(|name| self.shared.scene(self.reader.name, name.as_ref())).map(Action::Scene),
        );
        actions.extend(keys.restart.then_some(Action::Restart));
        ensure!(!actions.is_empty(), "a table in `do` needs an action, such as add = {{ score = 1 }}");
        Ok(actions)
    }

    fn spawn(&mut self, keys: &ActionKeys) -> Result<Option<Action>> {
        let Some(name) = &keys.spawn else {
            ensure!(keys.area.is_none() && keys.from.is_none(), "`area` and `from` are only for a `spawn`");
            return Ok(None);
        };
        ensure!(keys.mover.is_none(), "`spawn` and `mover` each need a table of their own");
        let known = || self.names.indexes.keys().map(String::as_str);
        let fault = || self.reader.fault(name.span(), unknown("mover", name.as_ref(), known()));
        let mover = *self.names.indexes.get(name.as_ref()).ok_or_else(fault)?;
        let (size, from) =
            (self.names.movers[mover].size, keys.from.as_ref().map(|name| self.movers(name)).transpose()?);
        let place = match (keys.at, keys.area, from) {
            (None, None, None) => Place::AsWritten,
            (Some(at), None, None) => limits::check_position(at.0).map(|()| Place::At(at.0))?,
            (None, Some(area), None) => {
                let room = area.0.size();
                ensure!(
                    room.width >= size.width && room.height >= size.height,
                    "{} is {size}, and does not fit an area of {room}",
                    name.as_ref()
                );
                Place::Within(area.0)
            }
            (None, None, Some(movers)) => Place::From(movers),
            _ => return Err(Error::Invalid("a `spawn` takes only one of `at`, `area` and `from`".into())),
        };
        self.names.movers[mover].has_copies = true;
        Ok(Some(Action::Spawn { mover, place }))
    }

    fn changes(&self, keys: &ActionKeys, trigger: &Trigger) -> Result<Vec<Action>> {
        ensure!(keys.spread.is_none() || keys.velocity.is_some(), "`spread` is only for a `velocity`");
        let is_hit = matches!(trigger, Trigger::Event { pattern, .. } if pattern.kind == "hit");
        ensure!(keys.aim.is_none() || is_hit, "`aim` is only for a rule about a `hit`");
        keys.aim.map(|degrees| limits::check_range("aim", degrees.0, 0.0, 89.0)).transpose()?;
        keys.hop.map(|speed| limits::check_range("hop", speed.0, -limits::SPEED, limits::SPEED)).transpose()?;
        keys.velocity.map(|velocity| limits::check_speed("velocity", velocity.0)).transpose()?;
        keys.gravity.map(|gravity| limits::check_speed("gravity", gravity.0)).transpose()?;
        keys.at.map(|at| limits::check_position(at.0)).transpose()?;
        let spread = keys.spread.map_or(0.0, |degrees| degrees.0);
        let changes = [
            keys.at.filter(|_| keys.spawn.is_none()).map(|at| Change::Position(at.0)),
            keys.velocity.map(|velocity| Change::Velocity { velocity: velocity.0, spread }),
            keys.hop.map(|speed| Change::Hop(speed.0)),
            keys.aim.map(|degrees| Change::Aim(degrees.0)),
            keys.faster.map(|speed| Change::Faster(speed.0)),
            keys.gravity.map(|gravity| Change::Gravity(gravity.0)),
        ];
        ensure!(
            keys.mover.is_some() == changes.iter().any(Option::is_some),
            "`mover` goes together with `at`, `velocity`, `hop`, `aim`, `faster` or `gravity`"
        );
        let Some(movers) = keys.mover.as_ref().map(|name| self.movers(name)).transpose()? else {
            return Ok(Vec::new());
        };
        Ok(changes.into_iter().flatten().map(|change| Action::Change { movers, change }).collect())
    }

    /// A file's name has a dot in it, and an effect's has none.
    fn sound(&mut self, name: &Spanned<String>) -> Result<Sound> {
        if !self.sounds.contains_key(name.as_ref()) {
            let sound = if name.as_ref().contains('.') {
                self.reader.sound(name)?
            } else {
                named("sound", name.as_ref(), &Effect::NAMES)
                    .map_err(|cause| self.reader.fault(name.span(), cause))?
                    .into()
            };
            self.sounds.insert(name.as_ref().clone(), sound);
        }
        Ok(self.sounds[name.as_ref()].clone())
    }
}
