//! The built-in games that are scene files alone, each played to its end.

use pixelprobe::*;

use crate::support::*;

/// Each with the tick of its snapshot, its ending, and a counter at that end.
const GAMES: [(&str, u64, &str, (&str, i64)); 5] = [
    // There are five rows of ten bricks, at 10 points each.
    ("breakout", 2500, "You win!", ("score", 500)),
    ("pong", 3000, "Orange wins", ("orange", 5)),
    ("flappy", 620, "Game over", ("score", 12)),
    ("racer", 800, "Three laps in", ("lap", 3)),
    ("quest", 330, "The end", ("keys", 0)),
];

fn start(name: &str) -> Result<(Run<Scene>, Replay)> {
    let run = Run::start(0, |random| Scene::open(in_project(&format!("assets/{name}.toml")), random))?;
    Ok((run, Replay::open(in_project(&format!("tests/replays/{name}.replay")))?))
}

#[test]
fn each_is_short_and_its_replay_plays_it_to_its_end() -> Result<()> {
    for (name, shown, ending, (counter, value)) in GAMES {
        let (mut run, replay) = start(name)?;
        (0..shown).try_for_each(|_| run.tick_from(&replay))?;
        snapshot(&run.picture()?, name);
        (shown..replay.ticks()).try_for_each(|_| run.tick_from(&replay))?;
        let scene = run.game();
        assert!(scene.ending().unwrap().starts_with(ending) && scene.counter(counter) == Some(value), "{name}");
        for file in scene.files.iter().filter(|file| file.extension().unwrap() == "toml") {
            assert!(std::fs::read_to_string(file).unwrap().lines().count() < 100, "{}", file.display());
        }
        let replay = in_project(&format!("tests/replays/{name}.replay"));
        let built_in = Sandbox::new().command(&format!("run {name} --headless --replay")).arg(replay).output().unwrap();
        assert!(String::from_utf8_lossy(&built_in.stdout).contains(ending), "{name}");
    }
    Ok(())
}

#[test]
fn a_game_that_is_saved_and_loaded_goes_on_as_if_it_never_stopped() -> Result<()> {
    let sandbox = Sandbox::new();
    for (name, ..) in GAMES {
        let ((mut steady, replay), mut resumed) = (start(name)?, start(name)?.0);
        for tick in 0..replay.ticks().min(2500) {
            // The title of the quest gives way to its first level in ticks 20 and 21.
            if tick % 211 == 21 {
                resumed.game().save(sandbox.path("save"))?;
                resumed = Run::start(0, |_| Scene::load(sandbox.path("save")))?;
                assert!(resumed.picture()? == steady.picture()?, "{name} at {tick}");
            }
            steady.tick_from(&replay)?;
            resumed.tick(steady.input())?;
            assert_eq!(resumed.messages(), steady.messages(), "{name} at {tick}");
        }
        let state = |scene: &Scene| (scene.world.fingerprint(), scene.report(), scene.current().to_owned());
        assert_eq!(state(resumed.game()), state(steady.game()), "{name}");
    }
    Ok(())
}

#[test]
fn a_restart_keeps_what_a_program_added_before_the_first_tick_also_after_a_save() -> Result<()> {
    let mut scene =
        load("size = [50, 50]\n[materials]\nrock = 'red'\n[[rule]]\nwhen = { after = 5 }\ndo = { restart = true }")?;
    scene.world.paint(Rect::new((0, 40), (50, 10)), Color::RED);
    scene.world.spawn(Mover::new(Rect::new((0, 0), (2, 2))).velocity((1, 0)))?;
    let (built, mut run) = (scene.world.fingerprint(), Run::start(0, |_| Ok(scene.clone()))?);
    run.wait(3)?;
    run.game_mut().world.carve(Rect::new((0, 40), (9, 9)));
    let loaded = Run::start(0, |_| Scene::from_bytes(&run.game().to_bytes()))?;
    for mut run in [run, loaded] {
        for ticks in [3, 6] {
            run.wait(ticks)?;
            assert_eq!(run.game().world.fingerprint(), built);
        }
    }
    Ok(())
}

#[test]
fn a_save_without_rules_loads_too_and_a_damaged_one_is_refused_by_name() -> Result<()> {
    let (sandbox, scene) = (Sandbox::new(), open(in_project("assets/wall.toml"))?);
    scene.save(sandbox.path("wall.save"))?;
    let loaded = Scene::load(sandbox.path("wall.save"))?;
    assert_eq!((loaded.world.fingerprint(), loaded.tick_rate), (scene.world.fingerprint(), 100.0));
    let bytes = std::fs::read(sandbox.path("wall.save")).unwrap();
    for cut in [5, 30, bytes.len() - 3] {
        let fault = Scene::load(sandbox.write("cut.save", &bytes[..cut])).unwrap_err().to_string();
        assert!(fault.contains("cut.save") && fault.contains("saved game"), "{fault}");
    }
    Ok(())
}

#[test]
fn a_slime_costs_a_life_and_a_door_needs_its_key() -> Result<()> {
    let mut run = Run::start(0, |random| Scene::open(in_project("assets/quest/meadow.toml"), random))?;
    while run.game().ending().is_none() && run.ticks() < 5000 {
        run.tick(run.input().next([Key::Right], (0, 0)))?;
    }
    assert_eq!((run.game().ending(), run.game().counter("lives")), (Some("Game over"), Some(0)));

    let mut run = Run::start(0, |random| {
        let mut scene = Scene::open(in_project("assets/quest/meadow.toml"), random)?;
        let hero = scene.world.find_mover("hero").unwrap();
        scene.world.mover_mut(hero)?.set_position((850, 140)).map(|()| scene)
    })?;
    (0..200).try_for_each(|_| run.tick(run.input().next([Key::Right], (0, 0))))?;
    assert!(run.game().world.material_at((885, 140)).is_some() && run.game().current().ends_with("meadow.toml"));
    Ok(())
}

#[test]
fn the_tutorial_works_at_each_step_and_can_be_won() -> Result<()> {
    let (sandbox, page) = (Sandbox::new(), std::fs::read_to_string(in_project("docs/tutorial.md")).unwrap());
    let drawing = sandbox.write("drawing.jpg", std::fs::read(in_project("docs/images/drawing.jpg")).unwrap());
    let mut text = String::new();
    for block in page.split("```toml").skip(1) {
        text += block.split("```").next().unwrap();
        sandbox.write("drawing.toml", &text);
        assert!(sandbox.command("check drawing.toml").output().unwrap().status.success(), "{text}");
    }
    let replay = Replay::open(in_project("tests/replays/tutorial.replay"))?;
    let run = Run::replay(&replay, |random| Scene::open(sandbox.path("drawing.toml"), random))?;
    // It takes four coins at 10 points, and lands on the beetle for 50.
    assert_eq!(run.game().ending(), Some("You win, with 90 points"));

    // The key was in bright light and the door in the shade. Each leaves paper like that beside it.
    let (before, after) = (Canvas::open(drawing)?, run.picture()?);
    for (gone, beside) in [((132, 160), (132, 135)), ((684, 330), (684 - 14, 330))] {
        assert!(after.pixel(gone).g.abs_diff(before.pixel(beside).g) <= 6, "{gone:?}");
    }
    Ok(())
}

#[test]
fn a_saved_game_of_format_1_opens_whole() -> Result<()> {
    // The file is breakout after 600 ticks of its replay.
    let (scene, (mut run, _)) = (Scene::load(in_project("tests/stored/format-1.game"))?, start("breakout")?);
    let bricks = |scene: &Scene| {
        (0..50).filter(|n| scene.world.material_at((25 + n % 10 * 38, 65 + n / 10 * 14)).is_some()).count()
    };
    assert_eq!((scene.world.ticks(), scene.counter("lives"), bricks(run.game())), (600, Some(3), 50));
    assert!(bricks(&scene) < 50 && scene.counter("score") == Some(500 - 10 * bricks(&scene) as i64));

    // Its rules came along: left alone, the game is lost.
    run = Run::start(0, |_| Ok(scene.clone()))?;
    (0..3000).try_for_each(|tick| run.tick(run.input().next((tick % 2 == 0).then_some(Key::Space), (0, 0))))?;
    assert_eq!(run.game().ending(), Some("Game over"));
    Ok(())
}
