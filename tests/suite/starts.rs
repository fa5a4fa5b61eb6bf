//! How a bare picture is played, and where its player starts.

use pixelprobe::*;

use crate::support::*;

fn level(paper: Color, paint: impl FnOnce(&mut Canvas)) -> Sandbox {
    let (sandbox, mut canvas) = (Sandbox::new(), Canvas::new((600, 400)).unwrap());
    canvas.clear(paper);
    paint(&mut canvas);
    canvas.save_png(sandbox.path("a.png")).unwrap();
    sandbox
}

/// Whether it is played side-on, and the player's box.
fn start(sandbox: &Sandbox) -> (bool, Rect) {
    let world = open(sandbox.path("a.png")).unwrap().world;
    assert_all_free(&world);
    (world.gravity().y > 0.0, world.players().next().unwrap().bounds())
}

fn oval(grown: f32) -> Ellipse {
    Ellipse::new((300, 200), (220.0 + grown, 110.0 + grown))
}

#[test]
fn a_track_is_driven_from_above_whether_it_is_outlined_or_light_on_dark() {
    let rings = |rings: &[(f32, Color)], canvas: &mut Canvas| {
        rings.iter().for_each(|&(grown, color)| canvas.draw(oval(grown), color))
    };
    let (black, white) = (Color::BLACK, Color::WHITE);
    let outlined = level(white, |canvas| rings(&[(26.0, black), (24.0, white), (2.0, black), (0.0, white)], canvas));
    let light = level(black, |canvas| rings(&[(24.0, white), (2.0, black)], canvas));
    let grass = Color::hex(0x22B14C);
    let road = level(grass, |canvas| rings(&[(24.0, Color::hex(0x555555)), (2.0, grass)], canvas));
    for sandbox in [outlined, light, road] {
        let (is_side_on, player) = start(&sandbox);
        let is_in = |grown| Silhouette::new(oval(grown)).unwrap().contains(player.center());
        assert!(!is_side_on && is_in(24.0) && !is_in(2.0) && player.width() >= 6, "{player:?}");
    }
}

#[test]
fn a_light_band_that_may_be_a_wall_is_asked_about() {
    let sandbox = level(Color::BLACK, |canvas| {
        canvas.draw(Line::new((60, 60), (540, 200)).width(16.0), Color::WHITE);
        canvas.draw(Line::new((540, 200), (60, 340)).width(16.0), Color::WHITE);
    });
    assert!(open(sandbox.path("a.png")).unwrap_err().to_string().contains("--paper"));
}

#[test]
fn a_maze_starts_inside_with_a_player_that_fits_its_corridors() {
    let (maze, mut random) = (Rect::new((20, 40), (242, 242)), Random::new(1));
    let sandbox = level(Color::WHITE, |canvas| {
        for cell in Rect::new((0, 0), (20, 20)).points() {
            canvas.draw(
                Rect::new(maze.position() + cell * 12, [(14, 2), (2, 14)][random.int(0..2) as usize]),
                Color::BLACK,
            );
        }
        [(20, 40, 242, 2), (20, 280, 230, 2), (20, 52, 2, 230), (260, 40, 2, 242)]
            .into_iter()
            .for_each(|(x, y, width, height)| canvas.draw(Rect::new((x, y), (width, height)), Color::BLACK));
    });
    let (is_side_on, player) = start(&sandbox);
    assert!(!is_side_on && maze.intersection(player) == player && (3..9).contains(&player.width()), "{player:?}");
}

#[test]
fn a_landscape_is_walked_in_a_frame_too_and_under_however_little_sky() {
    let deep = level(Color::hex(0x96C8FF), |canvas| canvas.draw(Rect::new((0, 70), (600, 330)), Color::hex(0x302010)));
    let (is_side_on, player) = start(&deep);
    assert!(is_side_on && player.bottom <= 70);
    let framed = level(Color::WHITE, |canvas| {
        canvas.draw(Rect::new((40, 30), (520, 340)), Color::BLACK);
        canvas.draw(Rect::new((46, 36), (508, 328)), Color::WHITE);
        [(80, 300), (250, 230), (400, 150)]
            .into_iter()
            .for_each(|at| canvas.draw(Rect::new(at, (120, 8)), Color::BLACK));
    });
    let (is_side_on, player) = start(&framed);
    assert!(is_side_on && Rect::new((46, 36), (508, 328)).contains(player.center()));
}

#[test]
fn flags_settle_the_view_and_the_start_and_a_mask_shows_what_is_solid() {
    let ground = Rect::new((0, 300), (600, 100));
    let sandbox = level(Color::WHITE, |canvas| canvas.draw(ground, Color::BLACK));
    assert!(sandbox.run("run a.png --headless").stderr.contains("played side-on"));
    let moved = sandbox.run("run a.png --headless --top-down --start 100,50");
    assert!(
        moved.stderr.contains("played top-down") && moved.stdout.contains("player at (94, 44)"),
        "{}",
        moved.stdout
    );
    for (arguments, cause) in [
        ("a.png --start 5,350", "(5, 350) is solid"),
        ("a.png --start -1,0", "outside"),
        ("wall --side-on", "for a picture"),
    ] {
        let refused = sandbox.run(&format!("run --headless {arguments}"));
        assert!(refused.status == 1 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
    assert_eq!(sandbox.run("check a.png --mask mask.png").status, 0);
    let mask = sandbox.picture("mask.png");
    assert!(
        mask.size() == Size::new(600, 400)
            && mask.bounds().points().all(|at| mask.pixel(at).a == 255 * u8::from(ground.contains(at)))
    );
    assert_eq!(sandbox.run("check a.png --mask a.png").status, 1);
}
