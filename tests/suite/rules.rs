//! Counters, rules, texts and later scenes.

use pixelprobe::*;

use crate::support::*;

/// A box that goes right at a pixel a tick, and so meets the first of two red bricks in tick 10.
const ALLEY: &str = "size = [100, 40]\n[materials]\nbrick = 'red'\nwater = 'blue'\n[counters]\nscore = 0\nlives = 3\n\
    [[draw]]\nrect = [20, 0, 4, 40]\ncolor = 'red'\n[[draw]]\nrect = [60, 0, 4, 40]\ncolor = 'red'\n\
    [[draw]]\nrect = [40, 0, 4, 40]\ncolor = 'blue'\n\
    [[mover]]\nname = 'box'\ngroup = 'boxes'\nrect = [0, 10, 10, 10]\nvelocity = [1, 0]\non = { water = 'pass', dot = 'ignore' }\n\
    [[mover]]\nname = 'dot'\nrect = [0, 0, 2, 2]\ncount = 0\nvelocity = [2, 0]\non = { mover = 'ignore', scenery = 'ignore', edge = 'ignore' }\n";

fn with_rules(rules: &[(&str, &str)]) -> String {
    rules
        .iter()
        .fold(ALLEY.to_owned(), |text, (when, actions)| format!("{text}[[rule]]\nwhen = {when}\ndo = [{actions}]\n"))
}

fn start(text: &str) -> Run<Scene> {
    Run::start(0, |random| SceneSource::text("a.toml", text).load(random)).unwrap()
}

/// What is said in so many ticks, each with its tick.
fn said(run: &mut Run<Scene>, ticks: u64) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..ticks {
        run.wait(1).unwrap();
        lines.extend(run.messages().iter().map(|text| format!("{} {text}", run.ticks() - 1)));
    }
    lines
}

fn press(run: &mut Run<Scene>, keys: &[Key]) {
    run.tick(run.input().next(keys.iter().copied(), (0, 0))).unwrap();
}

fn mover<'a>(run: &'a Run<Scene>, name: &str) -> MoverRef<'a> {
    run.game().world.mover(run.game().world.find_mover(name).unwrap()).unwrap()
}

#[test]
fn events_fire_rules_in_the_order_written_and_erase_only_what_was_touched() {
    let mut run = start(&with_rules(&[
        ("{ none_left = 'brick' }", "{ end = 'cleared with {score}' }"),
        (
            "{ mover = 'boxes', hit = 'brick' }",
            "{ erase = 'brick' }, { add = { score = 10 } }, { mover = 'box', velocity = [1, 0] }",
        ),
        ("{ mover = 'box', hit = 'scenery', side = 'right' }", "{ say = 'now {score}' }"),
        ("{ mover = 'box', hit = true, side = ['left', 'top'] }", "{ say = 'wrong side' }"),
        ("{ counter = 'score', at_least = 10 }", "{ say = 'ten' }"),
        ("{ enter = 'water' }", "{ say = 'in' }"),
        ("{ mover = 'box', leave = 'water' }", "{ say = 'out' }"),
    ]));
    assert_eq!(said(&mut run, 11), ["10 now 10", "10 ten"]);
    assert!(run.game().world.material_at((20, 39)).is_none() && run.game().world.material_at((60, 0)).is_some());
    let rest: Vec<_> = said(&mut run, 80).iter().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect();
    assert_eq!(rest, ["in", "out", "now 20", "cleared with 20"]);
    let at = mover(&run, "box").position();
    run.wait(20).unwrap();
    assert!(
        run.game().is_idle() && mover(&run, "box").position() == at && run.game().ending() == Some("cleared with 20")
    );

    press(&mut run, &[Key::Enter]);
    assert_eq!((run.game().ending(), run.game().counter("score"), mover(&run, "box").position().x), (None, Some(0), 0));
}

#[test]
fn keys_timers_and_counters_fire_once_each_time() {
    let mut run = start(&format!(
        "{}[[rule]]\nwhen = {{ every = 4 }}\nif = {{ counter = 'lives', at_least = 3 }}\ndo = {{ say = 'tock' }}",
        with_rules(&[
            ("{ key = ['space', 'PadA'] }", "{ add = { lives = -3 } }"),
            ("{ counter = 'lives', at_most = 0 }", "{ say = 'none' }"),
            ("{ after = 14 }", "{ set = { lives = 3, score = 'lives' } }"),
        ])
    ));
    assert_eq!(said(&mut run, 8), ["3 tock", "7 tock"]);
    press(&mut run, &[Key::Space]);
    assert_eq!(run.messages(), ["none"]);
    press(&mut run, &[Key::Space]);
    assert_eq!(run.game().counter("lives"), Some(0));
    press(&mut run, &[Key::PadA]);
    assert!(run.messages().is_empty() && run.game().counter("lives") == Some(-3));
    assert_eq!(said(&mut run, 5), ["15 tock"]);
    press(&mut run, &[Key::Space]);
    assert!(run.messages() == ["none"] && run.game().counter("score") == Some(3));
}

#[test]
fn rules_that_trigger_each_other_take_a_tick_a_round() {
    let mut run = start(&with_rules(&[
        ("{ counter = 'lives', at_least = 3 }", "{ set = { lives = 0 } }, { add = { score = 1 } }"),
        ("{ counter = 'lives', at_most = 0 }", "{ set = { lives = 3 } }"),
    ]));
    run.wait(50).unwrap();
    assert!((1..=50).contains(&run.game().counter("score").unwrap()));
}

#[test]
fn spawns_go_where_they_are_told_and_endless_ones_meet_the_limit() {
    let mut run = start(&with_rules(&[
        ("{ after = 1 }", "{ spawn = 'dot', at = [50, 30] }, { spawn = 'dot', from = 'box' }"),
        ("{ after = 1 }", &["{ spawn = 'dot', area = [70, 5, 4, 3] }"; 100].join(",")),
    ]));
    run.wait(1).unwrap();
    let places: Vec<_> = run.game().world.movers().skip(1).map(|dot| dot.position()).collect();
    assert_eq!(places[..2], [Point::new(50, 30), Point::new(5, 14)]);
    let seeded: std::collections::HashSet<_> = places[2..].iter().copied().collect();
    assert_eq!(seeded, Rect::new((70, 5), (3, 2)).points().collect());

    let mut endless = start(&with_rules(&[("{ every = 1 }", "{ spawn = 'dot' }, { spawn = 'dot', from = 'dot' }")]));
    let fault = endless.wait(100).unwrap_err().to_string();
    assert!(fault.starts_with("a.toml:30: too many movers: the limit is 10000 more"), "{fault}");
}

#[test]
fn a_bat_aims_by_where_it_is_hit() {
    for (x, degrees) in [(48, 0.0), (59, 30.0), (37, -30.0)] {
        let mut run = start(&format!(
            "size = [100, 100]\n[[mover]]\nname = 'bat'\nrect = [30, 80, 40, 4]\nplatform = true\n\
             [[mover]]\nname = 'ball'\nrect = [{x}, 60, 4, 4]\nvelocity = [0, 2]\non = {{ bat = 'bounce' }}\n\
             [[rule]]\nwhen = {{ mover = 'ball', hit = 'bat' }}\ndo = {{ mover = 'ball', aim = 60, faster = 1 }}"
        ));
        run.wait(12).unwrap();
        assert!(mover(&run, "ball").velocity().distance(Vec2::from_degrees(degrees - 90.0) * 3.0) < 1e-4, "{x}");
    }
}

#[test]
fn each_player_has_its_own_keys_and_a_car_is_slower_on_grass() {
    let mut run = start(
        "size = [900, 200]\n[materials]\ngrass = 'green'\n[[draw]]\nrect = [400, 0, 500, 200]\ncolor = 'green'\n\
         [[mover]]\nname = 'one'\nrect = [10, 10, 4, 4]\nkeys = { right = 'D', down = 'S' }\n\
         [[mover]]\nname = 'two'\nrect = [10, 30, 4, 4]\nkeys = { right = 'Right' }\n\
         [[mover]]\nname = 'car'\nrect = [0, 100, 10, 6]\nspeed = 4\ndrive = { slow = { grass = 0.25 } }\non = { grass = 'pass' }",
    );
    let hold = |run: &mut Run<Scene>, keys: &[Key], ticks| (0..ticks).for_each(|_| press(run, keys));
    hold(&mut run, &[Key::D], 5);
    hold(&mut run, &[Key::Right], 3);
    assert_eq!(["one", "two", "car"].map(|name| mover(&run, name).position().x), [20, 16, 0]);
    hold(&mut run, &[Key::Up], 60);
    assert_eq!((mover(&run, "car").velocity(), mover(&run, "two").position().y), (Vec2::new(4.0, 0.0), 30));
    hold(&mut run, &[Key::Up], 150);
    assert!((mover(&run, "car").velocity().x - 1.0).abs() < 0.01);
    hold(&mut run, &[Key::Up, Key::Right], 10);
    assert!(mover(&run, "car").pose().degrees == 40.0 && mover(&run, "car").velocity().y > 0.0);
}

fn two_scenes(second: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("more")).unwrap();
    sandbox.write("a.toml", with_rules(&[("{ hit = 'brick' }", "{ add = { score = 7 } }, { scene = 'more/b.toml' }")]));
    sandbox.write("more/b.toml", format!("size = [30, 30]\n[counters]\nscore = 0\nkeys = 1\n[[rule]]\n{second}"));
    sandbox
}

#[test]
fn counters_carry_over_to_later_scenes_and_through_a_reload() -> Result<()> {
    let sandbox = two_scenes("when = { after = 100 }\ndo = { scene = '../a.toml' }");
    let stdout = sandbox.play("a.toml --ticks 50 --format json");
    assert!(
        stdout.contains("\"hit\"")
            && stdout.ends_with("\"movers\":[],\"counters\":{\"score\":7,\"lives\":3,\"keys\":1}}\n"),
        "{stdout}"
    );
    let mut run = Run::start(0, |random| Scene::open(sandbox.path("a.toml"), random))?;
    run.wait(50)?;
    let mut reloaded = open(sandbox.path("a.toml"))?;
    assert_eq!(reloaded.files.len(), 2);
    reloaded.resume(run.game());
    assert_eq!((reloaded.current(), reloaded.counter("score")), ("more/b.toml".as_ref(), Some(7)));
    run.wait(100)?;
    assert_eq!(run.game().counter("score"), Some(14));
    Ok(())
}

#[test]
fn a_fault_in_a_rule_is_found_at_load_with_its_line() {
    let faults = [
        ("{ mover = 'bx', hit = 'brick' }", "{ say = '' }", ":30: unknown name \"bx\"; the nearest is \"box\""),
        ("{ hit = 'brik' }", "{ say = '' }", ":30: unknown name \"brik\"; the nearest is \"brick\""),
        ("{ key = 'Spcae' }", "{ say = '' }", ":30: unknown key \"Spcae\"; the nearest is \"Space\""),
        ("{ every = 1 }", "{ add = { scor = 1 } }", ":31: unknown counter \"scor\"; the nearest is \"score\""),
        ("{ every = 1 }", "{ end = 'with {live}' }", ":31: unknown counter \"live\"; the nearest is \"lives\""),
        ("{ every = 1 }", "{ sound = 'con' }", ":31: unknown sound \"con\"; the nearest is \"coin\""),
        ("{ every = 1 }", "{ sound = 'gone.wav' }", ":31: gone.wav"),
        ("{ every = 1 }", "{ scene = 'gone.toml' }", ":31: gone.toml"),
        ("{ every = 1 }", "{ erse = 'brick' }", ":31: unknown key \"erse\"; the nearest is \"erase\""),
        ("{ every = 1 }", "{ velocity = [1, 0] }", "`mover` goes together with"),
        ("{ every = 1, key = 'A' }", "{ say = '' }", ":30: `when` needs exactly one"),
        ("{ mover = 'brick', hit = true }", "{ say = '' }", "\"brick\" is not a mover"),
    ];
    for (when, action, expected) in faults {
        let fault = SceneSource::text("a.toml", with_rules(&[(when, action)]))
            .load(&mut Random::new(0))
            .unwrap_err()
            .to_string();
        assert!(fault.contains(expected), "{fault}");
    }
    let refused = two_scenes("when = { counter = 'kyes', at_least = 1 }\ndo = { restart = true }")
        .run("run a.toml --headless --ticks 0");
    assert!(
        refused.status == 1 && refused.stderr.contains("b.toml:6: unknown counter \"kyes\"; the nearest is \"keys\""),
        "{}",
        refused.stderr
    );
}

#[test]
fn check_reports_each_rule_that_can_never_fire_and_no_other() -> Result<()> {
    let rules = [
        ("{ mover = 'box', enter = 'brick' }", false),
        ("{ mover = 'box', enter = 'water' }", true),
        ("{ mover = 'box', hit = 'water' }", false),
        ("{ mover = 'box', collect = true }", false),
        ("{ mover = 'dot', hit = true }", false),
        ("{ mover = 'box', vanish = true }", false),
        ("{ counter = 'lives', at_most = 0 }", false),
        ("{ counter = 'score', at_least = 50 }", true),
        ("{ counter = 'score', at_most = -1 }", false),
        ("{ none_left = 'brick' }", false),
    ];
    for (when, can_fire) in rules {
        let report = SceneSource::text("a.toml", with_rules(&[(when, "{ add = { score = 1 } }")])).check()?;
        let is_dead = |finding: &Finding| finding.problem == Problem::DeadRule && finding.message.contains("line 30");
        assert_eq!(report.findings.iter().any(is_dead), !can_fire, "{when}");
    }
    let later = two_scenes("when = { counter = 'keys', at_least = 2 }\ndo = { restart = true }").run("check a.toml");
    assert!(
        later.status == 1 && later.stdout.contains("in more/b.toml, the rule on line 6 can never fire"),
        "{}",
        later.stdout
    );
    Ok(())
}

#[test]
fn counters_show_by_themselves_until_a_text_places_one() -> Result<()> {
    let white_in = |text: &str, area: Rect| {
        let picture = start(&format!("size = [200, 100]\nbackground = 'navy'\n[counters]\nscore = 12\n{text}"))
            .picture()
            .unwrap();
        area.points().filter(|&at| picture.pixel(at) == Color::WHITE).collect::<Vec<_>>()
    };
    let pixels_of = |text: Text| {
        let silhouette = Silhouette::new(text).unwrap();
        silhouette.bounds().points().filter(|&at| silhouette.contains(at)).collect::<Vec<_>>()
    };
    let all = Rect::new((0, 0), (200, 100));
    assert_eq!(white_in("", all), pixels_of(Text::new((4, 4), "score 12")));
    let placed = "[[text]]\ntext = '{score:seconds} {a b}'\nat = [50, 60]\nscale = 2\n\
        [[text]]\ntext = 'hidden'\nif = { counter = 'score', at_most = 0 }";
    assert_eq!(white_in(placed, all), pixels_of(Text::new((50, 60), "0.20 {a b}").scale(2)));
    Ok(())
}
