//! How a player handles: jumps, corners, slopes and knocks.

use pixelprobe::*;

use crate::support::*;

/// A player of 8 by 12 on a floor at y = 200, whose speed is 2.
struct Player {
    world: World,
    id: MoverId,
    input: Input,
}

impl Player {
    fn new(walk: Option<Walk>) -> Self {
        let (mut world, _) = walled((600, 300));
        world.paint(Rect::new((0, 200), (600, 100)), WALL);
        let mover = block((100, 188), (8, 12)).player(2.0);
        let id = world.spawn(walk.into_iter().fold(mover, |mover, walk| mover.walk(walk).gravity((0.0, 0.3)))).unwrap();
        Self { world, id, input: Input::default() }
    }

    /// Its position after each tick.
    fn hold(&mut self, keys: &[Key], ticks: usize) -> Vec<Point> {
        let tick = |_| {
            self.input = self.input.next(keys.iter().copied(), (0, 0));
            self.world.steer(&self.input);
            self.world.tick();
            self.world.mover(self.id).unwrap().position()
        };
        (0..ticks).map(tick).collect()
    }

    fn height_of_jump(&mut self, held_for: usize) -> i32 {
        [self.hold(&[Key::Space], held_for), self.hold(&[], 50)].concat().iter().map(|at| 188 - at.y).max().unwrap()
    }
}

#[test]
fn an_early_release_lowers_a_jump_only_if_that_is_set() {
    // Speeds of 5.7, 5.4 and so on add up to 57. After five ticks, half of 4.5 is left for 7 more pixels.
    for (jump_cut, heights) in [(None, [57, 57]), (Some(0.5), [57, 25 + 7])] {
        let heights_found =
            [30, 5].map(|ticks| Player::new(Some(Walk { jump_cut, ..Walk::default() })).height_of_jump(ticks));
        assert!(
            heights_found.iter().zip(heights).all(|(found, height)| (found - height).abs() <= 1),
            "{heights_found:?}"
        );
    }
}

#[test]
fn a_jump_works_for_just_the_coyote_time_after_a_ledge() {
    for (coyote, wait) in [0, 3, 6].into_iter().flat_map(|coyote| (0..9).map(move |wait| (coyote, wait))) {
        let mut player = Player::new(Some(Walk { coyote, ..Walk::default() }));
        player.world.carve(Rect::new((120, 0), (500, 300)));
        player.hold(&[Key::Right], 10 + wait);
        player.hold(&[Key::Space], 1);
        assert_eq!(velocity(&player.world, player.id).1 < 0.0, wait < usize::from(coyote), "{wait} of {coyote}");
    }
}

#[test]
fn a_head_is_eased_past_two_pixels_of_a_corner_and_no_more() {
    for (clipped, from_the_left) in (1..=4).flat_map(|clipped| [(clipped, true), (clipped, false)]) {
        let mut player = Player::new(Some(Walk::default()));
        player.world.paint(Rect::new((if from_the_left { 60 + clipped } else { 108 - clipped }, 150), (40, 20)), WALL);
        assert_eq!(player.height_of_jump(1) > 50, clipped <= 2, "{clipped}");
    }
}

#[test]
fn a_slope_is_climbed_up_to_the_limit_and_nothing_shakes() {
    for (limit, degrees) in
        [30, 50, 65].into_iter().flat_map(|limit| (4..88).step_by(3).map(move |degrees| (limit, degrees)))
    {
        let mut player = Player::new(Some(Walk { max_slope: limit as f32, ..Walk::default() }));
        let run = 150.0 / (degrees as f32).to_radians().tan();
        player.world.paint(Polygon::new([(130.0, 200.0), (130.0 + run, 50.0), (9000.0, 50.0), (9000.0, 200.0)]), WALL);
        let track = player.hold(&[Key::Right], 200);
        assert!(track.is_sorted_by(|a, b| a.x <= b.x && a.y >= b.y), "{degrees}° of {limit}: {track:?}");
        assert!(degrees > limit || track[199].x == 500, "{degrees}° of {limit}: {}", track[199]);
        assert!(degrees <= limit + 2 || track[199].y >= 184, "{degrees}° of {limit}: {}", track[199]);
    }
}

#[test]
fn a_knock_takes_effect_and_fades() {
    for walk in [Some(Walk::default()), None] {
        let mut player = Player::new(walk);
        player.hold(&[], 3);
        player.world.mover_mut(player.id).unwrap().set_velocity((8, 0)).unwrap();
        let track = player.hold(&[], 40);
        let strides: Vec<_> = track.windows(2).map(|pair| pair[1].x - pair[0].x).collect();
        assert!(
            track[0].x == 108 && strides.is_sorted_by(|a, b| a + 1 >= *b) && strides[24..].iter().all(|&x| x == 0),
            "{strides:?}"
        );
        assert!(strides[5] > 4 && player.hold(&[Key::Left], 5)[4].x <= track[39].x - 9);
    }
}
