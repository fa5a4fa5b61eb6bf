//! Stepping back: a checkpoint each second, and the input since.

use std::collections::VecDeque;

use crate::app::{Game, Replay, Run};
use crate::base::Result;
use crate::world::Input;

/// One more than the seconds that can always be stepped back.
const CHECKPOINTS: usize = 12;

pub(crate) struct Timeline<G> {
    pub run: Run<G>,
    /// Oldest first. Worlds share the scenery that they have in common, so these cost only what changed.
    checkpoints: VecDeque<Run<G>>,
    /// The input of every tick that has run, also those that have been stepped back over.
    history: Replay,
}

impl<G: Game> Timeline<G> {
    pub fn new(run: Run<G>) -> Self {
        Self { checkpoints: [run.clone()].into(), history: Replay::new(run.seed, None), run }
    }

    /// Makes this the earliest moment, after a change that no input would repeat.
    #[cfg(target_family = "wasm")]
    pub fn forget_the_past(&mut self) {
        (self.checkpoints, self.history) = ([self.run.clone()].into(), Replay::new(self.run.seed, None));
    }

    /// Whether the next tick has run before.
    pub fn is_in_the_past(&self) -> bool {
        self.run.ticks() < self.history.ticks()
    }

    /// Runs a new tick, forgetting any that had been stepped back over.
    pub fn advance(&mut self, input: Input) -> Result<()> {
        let now = self.run.ticks();
        self.checkpoints.retain(|checkpoint| checkpoint.ticks() <= now);
        self.history.record(now, input);
        self.run.tick(input)?;
        let since = self.checkpoints.back().map_or(u64::MAX, |last| self.run.ticks() - last.ticks());
        if since as f64 >= self.run.game.tick_rate() {
            self.checkpoints.drain(..(self.checkpoints.len() + 1).saturating_sub(CHECKPOINTS));
            self.checkpoints.push_back(self.run.clone());
        }
        Ok(())
    }

    /// Runs the next tick again, as it ran before.
    pub fn repeat(&mut self) -> Result<()> {
        self.run.tick_from(&self.history)
    }

    /// Goes back so many ticks, or as far as it can.
    pub fn step_back(&mut self, ticks: u64) -> Result<()> {
        let wanted = self.run.ticks().saturating_sub(ticks);
        let checkpoint =
            self.checkpoints.iter().rfind(|checkpoint| checkpoint.ticks() <= wanted).or(self.checkpoints.front());
        self.run = checkpoint.unwrap_or(&self.run).clone();
        (self.run.ticks()..wanted).try_for_each(|_| self.repeat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::*;

    /// Digs at random while Space is down, under a ball that falls into the holes.
    #[derive(Clone)]
    struct Quarry(World);

    impl Game for Quarry {
        fn world(&self) -> &World {
            &self.0
        }

        fn update(&mut self, tick: &mut Tick) -> Result<()> {
            if tick.input.held(Key::Space) {
                self.0.carve(Circle::new((tick.random.int(0..90), tick.random.int(30..90)), 2.0));
            }
            self.0.tick();
            Ok(())
        }
    }

    #[test]
    fn stepping_back_ten_seconds_and_forward_gives_the_same_frames() -> Result<()> {
        let mut timeline = Timeline::new(Run::start(3, |_| {
            let mut world = World::new((90, 90))?;
            world.add_material(Material::new("rock", Color::WHITE))?;
            world.paint(Rect::new((0, 30), (90, 60)), Color::WHITE);
            world.spawn(
                Mover::new(Circle::new((40, 5), 2.0))
                    .velocity((0.3, 0.0))
                    .gravity((0.0, 0.1))
                    .on(Target::Scenery, Response::Bounce),
            )?;
            Ok(Quarry(world))
        })?);
        let mut frames = vec![timeline.run.picture()?];
        for tick in 0..1000 {
            timeline.advance(timeline.run.input().next((tick % 5 < 2).then_some(Key::Space), (0, 0)))?;
            frames.push(timeline.run.picture()?);
        }
        assert_ne!(frames[400], frames[1000]);
        for tick in (400..1000).rev() {
            timeline.step_back(1)?;
            assert_eq!(timeline.run.picture()?, frames[tick], "back at {tick}");
        }
        while timeline.is_in_the_past() {
            timeline.repeat()?;
            assert_eq!(timeline.run.picture()?, frames[timeline.run.ticks() as usize]);
        }
        assert_eq!(timeline.run.ticks(), 1000);
        Ok(())
    }
}
