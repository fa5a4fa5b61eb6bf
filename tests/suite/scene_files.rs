//! What scene files say, and what is said about those that are wrong.

use pixelprobe::*;

use crate::support::*;

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let mover = "[[mover]]\nrect = [0, 0, 2, 2]\n";
    let cases = [
        ("tick_rat = 3".into(), r#"2: unknown key "tick_rat"; the nearest is "tick_rate""#),
        (format!("{mover}velocty = [1, 0]"), r#"4: unknown key "velocty"; the nearest is "velocity""#),
        (
            format!("[materials]\nlava = 'red'\n{mover}on = {{ lvaa = 'stop' }}"),
            r#"6: unknown material or group "lvaa"; the nearest is "lava""#,
        ),
        (format!("{mover}on = {{ edge = 'bonce' }}"), r#"4: unknown response "bonce"; the nearest is "bounce""#),
        (format!("{mover}on = {{ mover = 'wrap' }}"), "4: only the edge can be wrapped round"),
        ("\nbackground = 'blurple'".into(), r#"3: "blurple" is not a colour"#),
        ("[materials]\nwall = { color = 'red', tolerance = 300 }".into(), "3: expected 0 to 255, not 300"),
        ("[materials]\nwall = { color = 'red', tolerence = 3 }".into(), r#"3: unknown key "tolerence""#),
        ("gravity = 0.3".into(), "2: found the number `0.3`, expected an array: [...] or [[...]], in `gravity = 0.3`"),
        (
            format!("{mover}on = {{ edge = 'die' }}"),
            r#"4: unknown response "die"; the nearest is "slide", of slide, stop,"#,
        ),
        ("level = 'missing.png'".into(), "2: missing.png: "),
        ("[materials]\nedge = 'red'".into(), r#"3: a material cannot be named "edge""#),
        (
            "background = 'black'\n[materials]\nwall = '#000'".into(),
            r#"4: material "wall" is #000000, the colour of the background"#,
        ),
        (format!("{mover}name = 'a'\n{mover}name = 'a'"), r#"7: there is already a mover named "a""#),
        (format!("[materials]\na = 'red'\n{mover}name = 'a'"), r#"6: "a" is a material's name"#),
        (format!("{mover}velocity = [1, 2, 3]"), "4: expected 2 values, not 3"),
        (format!("{mover}velocity = [nan, 0]"), "4: NaN is not a usable number"),
        (format!("{mover}velocity = [1e9, 0]"), "4: velocity must be between -16000 and 16000"),
        (format!("{mover}mass = 0"), "2: mass must be between"),
        (format!("{mover}circle = [1, 1, 1]"), "2: a mover needs exactly one of"),
        (format!("{mover}count = 30"), "2: 30 movers cannot fit"),
        (format!("{mover}count = 5000000"), "2: too many movers: the limit is 4000000"),
        ("[[draw]]\nrect = [0, 0, -1, 1]".into(), "3: a rectangle is [x, y, width, height]"),
        ("[[draw]]\nrect = [0.5, 0, 1, 1]".into(), "3: expected a whole number, not 0.5"),
        ("[[draw]]\ncircle = [0, 0, 1]".into(), "2: a draw needs either a `color` or `erase = true`"),
        ("size = [2, 2]".into(), "2: duplicate key, in `size = [2, 2]`"),
        ("[mover]\n[mover]".into(), "3: duplicate key, in `[mover]`; each of several movers, draws or rules has [["),
        ("tick_rate = 0".into(), "2: the tick rate must be between"),
        ("camera = { size = [70000, 5] }".into(), "2: 70000×5 is too large"),
    ];
    for (text, expected) in cases {
        let error = load(&format!("size = [10, 10]\n{text}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("test.toml:{expected}")), "{error}");
    }
}

#[test]
fn a_file_as_people_save_it_plays_as_a_clean_one() {
    let (sandbox, clean) = (Sandbox::new(), std::fs::read_to_string(in_project("assets/wall.toml")).unwrap());
    let expected = sandbox.play("wall --format json");
    let variants = [
        clean.replace('\n', "\r\n"),
        format!("\u{FEFF}{clean}"),
        clean
            .replace("50,", "50.0,")
            .replace("500]", "500.0]")
            .replace("= 100", "= 100.0")
            .replace("[1, 0]", "[1.0, 0.0]"),
        clean
            .replace("\"stop\"", "\"STOP\"")
            .replace("black", "Black")
            .replace("#FFFF00", "#ffff00")
            .replace("\"green\"", "' GREEN '"),
        clean.trim_end().replace(" = ", "\t=\t"),
    ];
    for variant in variants {
        sandbox.write("WALL.TOML", &variant);
        assert_eq!(sandbox.play("WALL.TOML --format json"), expected, "{variant}");
    }
}

#[test]
fn names_stay_text_in_json_and_on_a_terminal() {
    let sandbox = Sandbox::new();
    let mover = r#"name = "箱 \"1\"\\\u001B[2J\n""#;
    let materials = "[materials]\n'стена' = 'red'\n[[draw]]\nrect = [5, 0, 1, 9]\ncolor = 'red'";
    sandbox.write(
        "names.toml",
        format!("size = [9, 9]\n{materials}\n[[mover]]\n{mover}\nrect = [0, 0, 1, 1]\nvelocity = [9, 0]"),
    );
    let hit: serde_json::Value =
        serde_json::from_str(sandbox.play("names.toml --format json").lines().next().unwrap()).unwrap();
    assert_eq!([&hit["mover"], &hit["with"]], ["箱 \"1\"\\\x1b[2J\n", "стена"]);
    assert!(sandbox.play("names.toml").starts_with(r#"0 箱 "1"\\u{1b}[2J\n hit стена at (5, 0)"#));
}

#[test]
fn a_translucent_draw_opens_no_hole() -> Result<()> {
    let world = load(
        "size = [30, 1]\nbackground = 'black'\n[materials]\nwall = 'yellow'\nwater = 'blue'
        [[draw]]\nrect = [0, 0, 10, 1]\ncolor = 'yellow'
        [[draw]]\nrect = [0, 0, 4, 1]\ncolor = 'rgba(0, 255, 0, 0.5)'
        [[draw]]\nrect = [5, 0, 10, 1]\ncolor = 'rgba(0, 0, 255, 0.4)'
        [[draw]]\nrect = [20, 0, 4, 1]\ncolor = 'rgba(0, 255, 0, 0.9)'
        [[mover]]\nrect = [29, 0, 1, 1]\non = { water = 'pass' }",
    )?
    .world;
    assert_eq!(
        [1, 7, 12, 21].map(|x| world.material_at((x, 0)).map(MaterialId::index)),
        [Some(0), Some(0), Some(1), None]
    );
    assert_eq!(world.art().pixel((7, 0)), Color::rgb(153, 153, 102));
    Ok(())
}

#[test]
fn the_background_is_empty_even_under_any() -> Result<()> {
    let draws = "[[draw]]\nrect = [0, 0, 2, 1]\ncolor = 'red'\n[[draw]]\nrect = [1, 0, 1, 1]\ncolor = 'navy'";
    let world = load(&format!("size = [3, 1]\nbackground = 'navy'\n[materials]\nall = 'any'\n{draws}"))?.world;
    assert_eq!([0, 1, 2].map(|x| world.material_at((x, 0)).is_some()), [true, false, false]);
    Ok(())
}

#[test]
fn black_land_is_solid_in_front_of_a_black_background() -> Result<()> {
    let sandbox = Sandbox::new();
    let mut level = Canvas::new((2, 1))?;
    level.draw(Rect::new((0, 0), (1, 1)), Color::BLACK);
    std::fs::create_dir(sandbox.path("my art")).unwrap();
    level.save_png(sandbox.path("my art/the land.png"))?;
    let path = sandbox
        .write("scene.toml", "level = 'my art\\the land.png'\nbackground = 'black'\n[materials]\nland = 'black'");
    let world = Scene::open(path, &mut Random::new(0))?.world;
    assert_eq!([0, 1].map(|x| world.material_at((x, 0)).is_some()), [true, false]);
    Ok(())
}

#[test]
fn groups_sides_and_hitboxes_reach_the_world() -> Result<()> {
    let mut world = load(
        "size = [100, 100]
        [[mover]]\nname = 'ship'\nrect = [0, 0, 9, 9]\nvelocity = [50, 0]
        hitbox = [{ rect = [0, 0, 2, 2] }, { circle = [4, 4, 2] }]
        on = { rocks = 'pass', edge = { right = 'vanish' } }
        [[mover]]\nname = 'rock'\ngroup = 'rocks'\ncircle = [30, 4, 3]\non = { ship = 'ignore' }",
    )?
    .world;
    assert_eq!(world.movers().next().unwrap().silhouette().area(), 16);
    assert_eq!(story(&mut world, 3), ["ship enter rock", "ship leave rock", "ship hit edge", "ship vanish"]);
    Ok(())
}

#[test]
fn a_reload_keeps_the_players_place_only_if_it_is_free() -> Result<()> {
    let text =
        "size = [99, 9]\n[materials]\nwall = 'red'\n[[mover]]\nname = 'me'\nrect = [0, 0, 4, 4]\nplayer = true\n";
    let mut before = load(text)?;
    let id = before.world.find_mover("me").unwrap();
    before.world.mover_mut(id)?.set_position((50, 2))?;
    for (wall, expected) in [(54, (50, 2)), (53, (0, 0))] {
        let mut after = load(&format!("{text}[[draw]]\nrect = [{wall}, 0, 1, 9]\ncolor = 'red'"))?;
        after.resume(&before);
        assert_eq!(position(&after.world, id), expected);
    }
    Ok(())
}

#[test]
fn edits_paint_and_erase_over_the_draws() -> Result<()> {
    let (sandbox, mut edits) = (Sandbox::new(), Canvas::new((8, 1))?);
    edits.draw(Rect::new((2, 0), (1, 1)), Paint::Replace(Color::WHITE.with_alpha(96)));
    edits.draw(Rect::new((6, 0), (1, 1)), Color::RED);
    edits.save_png(sandbox.path("edits.png"))?;
    let text =
        "size = [8, 1]\nedits = 'edits.png'\nmaterials.wall = 'red'\ndraw = [{ rect = [0, 0, 4, 1], color = 'red' }]";
    let world = open(sandbox.write("scene.toml", text))?.world;
    assert_eq!((0..8).filter(|&x| world.material_at((x, 0)).is_some()).collect::<Vec<_>>(), [0, 1, 3, 6]);
    assert_eq!(world.art().pixel((2, 0)).a, 0);
    Ok(())
}

#[test]
fn every_scene_and_replay_in_the_manual_loads() {
    let pages = std::fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut loaded = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md") && !path.ends_with("tutorial.md"))
        .chain([in_project("README.md")])
    {
        let text = std::fs::read_to_string(&page).unwrap().replace('\r', "");
        for snippet in text.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let outcome = if snippet.contains("format = ") {
                Replay::parse(&page, snippet).map(drop)
            } else if snippet.contains("[dependencies]") {
                continue;
            } else {
                SceneSource::text(in_project("assets/cave/manual.toml"), snippet).load(&mut Random::new(0)).map(drop)
            };
            outcome.unwrap_or_else(|error| panic!("{}: {error}", page.display()));
            loaded += 1;
        }
    }
    assert!(loaded >= 4);
}

#[test]
fn the_first_program_of_the_readme_is_the_example_and_is_short() {
    let read = |name| std::fs::read_to_string(in_project(name)).unwrap().replace('\r', "");
    let example = read("examples/first_game.rs");
    assert!(read("README.md").contains(&example));
    assert!(example.lines().count() < 25);
}
