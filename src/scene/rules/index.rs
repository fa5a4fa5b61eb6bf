//! Finding the rules that something concerns, so that all the others cost nothing.

use std::collections::BTreeMap;

use super::{Names, Pattern, Rule, Trigger};
use crate::world::{Event, Input, Key, World};

/// Each list holds the indexes of rules.
#[derive(Default)]
pub(in crate::scene) struct Index {
    by_event: BTreeMap<Pattern, Vec<usize>>,
    kinds: Vec<&'static str>,
    by_key: BTreeMap<Key, Vec<usize>>,
    pub by_counter: BTreeMap<usize, Vec<usize>>,
    pub none_left: Vec<usize>,
    pub timers: Vec<usize>,
}

impl Index {
    pub fn new(rules: &[Rule]) -> Self {
        let mut index = Self::default();
        for (number, rule) in rules.iter().enumerate() {
            match &rule.trigger {
                Trigger::Event { pattern, .. } => index.by_event.entry(*pattern).or_default().push(number),
                Trigger::Keys(keys) => keys.iter().for_each(|&key| index.by_key.entry(key).or_default().push(number)),
                Trigger::Counter(condition) => index.by_counter.entry(condition.counter).or_default().push(number),
                Trigger::NoneLeft(_) => index.none_left.push(number),
                Trigger::Every(_) | Trigger::After(_) => index.timers.push(number),
            }
        }
        index.kinds = index.by_event.keys().map(|pattern| pattern.kind).collect();
        index.kinds.dedup();
        index
    }

    pub fn for_keys(&self, input: &Input) -> impl Iterator<Item = usize> {
        self.by_key.iter().filter(|&(&key, _)| input.pressed(key)).flat_map(|(_, rules)| rules.iter().copied())
    }

    /// Each of the last tick's events with each rule whose pattern it has.
    pub fn for_events(&self, world: &World, names: &Names) -> Vec<(usize, Event)> {
        let mut matches = Vec::new();
        for event in world.events().iter().filter(|event| self.kinds.contains(&event.name())) {
            let partners = names.of(world, event.with());
            for mover in names.of(world, Some(event.mover().into())) {
                let rules =
                    partners.iter().filter_map(|&with| self.by_event.get(&Pattern { kind: event.name(), mover, with }));
                matches.extend(rules.flatten().map(|&rule| (rule, *event)));
            }
        }
        matches
    }
}
