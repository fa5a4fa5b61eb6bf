//! The standard controls.

use super::World;
use crate::base::simd::with_simd;
use crate::base::{Point, Vec2};
use crate::probe::travel::Travel;
use crate::world::input::{Input, Key};
use crate::world::movers::kind::Walk;
use crate::world::tick::step::{NormalCache, StripReader};

const JUMP_KEYS: [Key; 4] = [Key::Space, Key::Up, Key::W, Key::PadA];

impl World {
    /// Applies the standard controls to every [player](crate::Mover::player). The arrows move it;
    /// a walker jumps on Space or Up, and drops through one-way ledges on Down.
    pub fn steer(&mut self, input: &Input) {
        for id in self.state.movers.players.clone() {
            self.steer_one(id.slot(), input);
        }
    }

    pub(super) fn steer_one(&mut self, slot: usize, input: &Input) {
        let body = &self.state.movers.bodies[slot];
        let input = if body.extra().finished { Input::default() } else { *input };
        match (body.kind.player, body.kind.walk) {
            (None, _) => {}
            (Some(speed), Some(walk)) => self.steer_walker(slot, walk, speed, input),
            (Some(speed), None) => self.steer_from_above(slot, input.arrows().normalized() * speed),
        }
    }

    fn steer_walker(&mut self, slot: usize, walk: Walk, speed: f32, input: Input) {
        let (body, wanted) = (&mut self.state.movers.bodies[slot], input.arrows() * speed);
        let velocity = body.velocity.get();
        let controls = &mut body.extra_mut().controls;
        let is_steady = controls.walking == Some(wanted.x) && wanted.y <= 0.0;
        (controls.walking, controls.dropping) = (Some(wanted.x), wanted.y > 0.0);
        let is_pressed = JUMP_KEYS.iter().any(|&key| input.pressed(key));
        controls.jump_wanted =
            if is_pressed { u16::from(walk.jump_buffer) + 1 } else { controls.jump_wanted.saturating_sub(1) };
        controls.jumping &= velocity.y < 0.0;
        let is_cut = controls.jumping && !JUMP_KEYS.iter().any(|&key| input.held(key));

        if controls.jump_wanted > 0 && self.jump(slot) {
            self.state.movers.bodies[slot].extra_mut().controls.jumping = true;
        } else if let Some(share) = walk.jump_cut.filter(|_| is_cut) {
            self.state.movers.bodies[slot].extra_mut().controls.jumping = false;
            self.state.movers.launch(slot, Vec2::new(velocity.x, velocity.y * share));
        } else if !is_steady {
            self.state.movers.wake(slot);
        }
    }

    fn steer_from_above(&mut self, slot: usize, wanted: Vec2) {
        let body = &self.state.movers.bodies[slot];
        let velocity = wanted + (body.velocity.get() - wanted) * (1.0 - body.extra().controls.strength());
        self.state.movers.launch(slot, velocity);
        let body = &self.state.movers.bodies[slot];
        if velocity == wanted && wanted.is_slanted() && body.extra().contacts.is_empty() {
            // With the same lead on both axes, their steps fall in the same ticks, so it does not shake.
            let (Travel { lead, .. }, signs) =
                (body.travel(), Point::new(wanted.x.signum() as i32, wanted.y.signum() as i32));
            body.lead.set(signs * (lead.x * signs.x).min(lead.y * signs.y).max(0));
        }
    }

    pub(super) fn jump(&mut self, slot: usize) -> bool {
        let body = &self.state.movers.bodies[slot];
        let velocity = body.velocity.get();
        let Some(walk) = body.kind.walk.filter(|_| body.is_present() && velocity.y >= 0.0) else { return false };
        let can_jump = body.extra().controls.coyote > 1
            || with_simd!(self.state.scenery.canvas.instructions, simd => {
                let stage = self.stage();
                let mut reader = StripReader::new(simd, &stage, self.state.movers.grid.lookup(), body);
                reader.has_footing(&mut NormalCache::default(), walk, body.position.get())
            });
        if can_jump {
            let controls = &mut self.state.movers.bodies[slot].extra_mut().controls;
            (controls.coyote, controls.jump_wanted) = (0, 0);
            self.state.movers.launch(slot, Vec2::new(velocity.x, -walk.jump));
        }
        can_jump
    }
}
