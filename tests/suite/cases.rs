//! The scenes in `tests/cases`. The first line of each says what is right.

use pixelprobe::*;

use crate::support::*;

/// A case, as it stands after each tick.
struct Case {
    worlds: Vec<World>,
}

impl Case {
    fn play(name: &str, ticks: u64) -> Self {
        Self::seeded(name, ticks, 0)
    }

    fn seeded(name: &str, ticks: u64, seed: u64) -> Self {
        let path = in_project("tests/cases").join(name);
        let setup = |random: &mut Random| Scene::open(path.with_extension("toml"), random).map(|scene| scene.world);
        let (mut run, replay) = (Run::start(seed, setup).unwrap(), Replay::open(path.with_extension("replay")).ok());
        let mut worlds = vec![run.game().clone()];
        for _ in 0..ticks {
            match &replay {
                Some(replay) => run.tick_from(replay).unwrap(),
                None => run.wait(1).unwrap(),
            }
            worlds.push(run.game().clone());
        }
        Self { worlds }
    }

    /// A mover at each tick at which it is there.
    fn track(&self, name: &str) -> Vec<MoverRef<'_>> {
        self.worlds.iter().filter_map(|world| world.mover(world.find_mover(name)?).ok()).collect()
    }

    fn end(&self, name: &str) -> MoverRef<'_> {
        self.track(name)[self.worlds.len() - 1]
    }

    /// The ticks of a mover's events of one kind.
    fn when(&self, mover: &str, kind: &str) -> Vec<usize> {
        let id = self.worlds[0].find_mover(mover).unwrap();
        let events = self
            .worlds
            .iter()
            .enumerate()
            .flat_map(|(tick, world)| world.events().iter().map(move |event| (tick, event)));
        events.filter(|(_, event)| event.mover() == id && event.name() == kind).map(|(tick, _)| tick).collect()
    }
}

#[test]
fn a_huge_mover_goes_through_a_huge_sea() {
    let case = Case::play("rules/huge-through-water", 2);
    assert_eq!((case.end("disc").position(), case.when("disc", "enter")), (Point::new(8000, 6000), vec![1]));
}

#[test]
fn a_mover_that_is_ignored_still_follows_its_own_response() {
    let case = Case::play("rules/ignore-one-sided", 60);
    assert_eq!((case.when("mine", "vanish").len(), case.end("ghost").position().x), (1, 130));
    let ghost = case.end("ghost").id();
    assert!(case.worlds.iter().flat_map(World::events).all(|event| event.mover() != ghost));
}

#[test]
fn merging_does_not_deflect_a_platform() {
    let case = Case::play("rules/merge-into-platform", 60);
    assert_eq!((case.when("drop", "merge").len(), case.end("lift").velocity()), (1, Vec2::new(1.0, 0.0)));
}

#[test]
fn a_platform_meets_flush_lava_and_stops_as_any_mover_does() {
    assert_eq!(Case::play("rules/platform-flush-lava", 20).when("lift", "vanish"), [2]);
    let case = Case::play("rules/platform-stop", 5);
    assert_eq!([case.end("lift").position(), case.end("box").position()], [Point::new(20, 20), Point::new(20, 120)]);
}

#[test]
fn every_life_on_a_route_is_as_long() {
    let deaths = Case::play("rules/respawn-route", 400).when("guard", "respawn");
    assert_eq!(deaths, [1, 2, 3, 4].map(|lives| lives * deaths[0]));
}

#[test]
fn an_elastic_ball_keeps_its_energy_in_a_bowl() {
    let case = Case::play("surfaces/elastic-in-bowl", 3000);
    let energy = |ball: &MoverRef| (290 - ball.bounds().center().y) as f32 + ball.velocity().length_squared() / 0.4;
    let energies: Vec<f32> = case.track("ball").iter().map(energy).collect();
    assert!(energies.iter().all(|energy| (energy / energies[0] - 1.0).abs() < 0.05), "{energies:?}");
}

#[test]
fn a_grazing_ball_leaves_at_the_mirror_angle() {
    let case = Case::play("surfaces/grazing-bounce", 150);
    assert_eq!(case.when("ball", "hit").len(), 1);
    assert!((case.end("ball").velocity().degrees() + 10.0).abs() < 3.0, "{}", case.end("ball").velocity());
}

#[test]
fn a_fast_ball_loops_the_loop() {
    let case = Case::play("surfaces/loop", 50);
    let arms: Vec<Vec2> =
        case.track("ball").iter().map(|ball| (ball.bounds().center() - Point::new(150, 150)).into()).collect();
    assert!(arms.iter().all(|arm| arm.length() >= 92.0), "{arms:?}");
    let turned: f32 = arms.windows(2).map(|pair| pair[0].cross(pair[1]).atan2(pair[0].dot(pair[1])).to_degrees()).sum();
    assert!(turned < -270.0, "{turned}");
}

#[test]
fn a_pinned_ball_gains_no_speed() {
    let case = Case::play("surfaces/paddle-pins-ball", 300);
    let speeds: Vec<f32> = case.track("ball").iter().map(|ball| ball.velocity().length()).collect();
    assert!(speeds[50..].iter().all(|&speed| speed <= speeds[50]), "{speeds:?}");
}

#[test]
fn a_pile_settles_and_throws_nothing() {
    for seed in 0..8 {
        let case = Case::seeded("surfaces/pile", 600, seed);
        assert!(case.worlds.iter().flat_map(World::movers).all(|ball| ball.position().y >= 100), "seed {seed}");
        let end = &case.worlds[600];
        assert!(end.is_at_rest() && end.movers().all(|ball| ball.position().y > 270), "seed {seed}");
        assert_all_free(end);
    }
}

#[test]
fn slants_are_slid_along() {
    let case = Case::play("surfaces/player-along-slant", 200);
    let hero = case.track("hero");
    let speed = Vec2::from(hero[200].position() - hero[100].position()).length() / 100.0;
    assert!(hero[200].position().x > 300 && (speed / 3_f32.sqrt() - 1.0).abs() < 0.03, "{speed}");
    let case = Case::play("surfaces/slide-along-slant", 200);
    assert!(case.end("ball").position().x > 590 && case.end("ball").velocity().length() > 0.99 * 3.0 * 0.9962);
    assert!(Case::play("surfaces/steep-cliff", 60).end("box").position().y > 330);
}

#[test]
fn a_damped_ball_rests_in_a_vee() {
    let case = Case::play("surfaces/rest-in-a-vee", 599);
    let center = case.end("ball").bounds().center();
    assert!(case.worlds[599].is_at_rest() && (center.x - 150).abs() <= 1 && center.y > 268, "{center}");
}

#[test]
fn a_taller_frame_does_not_drop_a_walker_through_its_ledge() {
    assert!(Case::play("walking/animated-on-a-ledge", 100).track("hero").iter().all(|hero| hero.position().y < 100));
}

#[test]
fn two_keys_are_as_fast_as_one_and_do_not_shake() {
    let case = Case::play("walking/diagonal", 100);
    assert!(case.track("hero").iter().all(|hero| hero.position().x == hero.position().y));
    assert_eq!(case.end("hero").position(), Point::new(151, 151));
}

#[test]
fn a_player_is_eased_through_a_door() {
    assert!(Case::play("walking/door-corner", 100).end("hero").position().x > 150);
}

#[test]
fn a_jump_may_come_a_little_early_or_late() {
    let case = Case::play("walking/early-jump", 30);
    assert!(case.end("hero").ground().is_empty() && case.end("hero").velocity().y < 0.0);
    let case = Case::play("walking/late-jump", 120);
    assert!(case.end("hero").position().x > 160 && case.end("hero").position().y == 88);
}

#[test]
fn the_slope_limit_holds_on_a_curve_and_near_a_crest() {
    let case = Case::play("walking/limit-on-a-curve", 300);
    let end = case.end("hero");
    assert!(case.track("hero")[200..].iter().all(|hero| hero.position() == end.position()));
    let slope = (((end.bounds().right - 150) as f32 / 120.0).asin()).to_degrees();
    assert!((slope - 50.0).abs() < 5.0, "{slope}");
    let at = Case::play("walking/slope-near-crest", 100).end("hero").position();
    assert!((at - Point::new(92, 188)).x.abs() <= 2 && at.y >= 184, "{at}");
}

#[test]
fn a_walker_is_pushed_over_a_bump() {
    let case = Case::play("walking/pushed-over-a-bump", 150);
    assert_eq!((case.when("hero", "crushed"), case.end("hero").position().x), (vec![], 170));
}
