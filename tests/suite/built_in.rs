//! Each built-in scene, through the program: its events and its picture.

use pixelprobe::*;
use serde_json::{Value, json};

use crate::support::*;

struct Played {
    lines: Vec<Value>,
    picture: Canvas<'static>,
}

impl Played {
    fn new(arguments: &str) -> Self {
        Self::in_sandbox(&Sandbox::new(), arguments)
    }

    fn with_input(scene: &str, ticks: u64, inputs: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("input", format!("format = 1\nticks = {ticks}\ninputs = [{inputs}]"));
        Self::in_sandbox(&sandbox, &format!("{scene} --replay input"))
    }

    fn in_sandbox(sandbox: &Sandbox, arguments: &str) -> Self {
        let stdout = sandbox.play(&format!("{arguments} --format json --png end.png"));
        Self {
            lines: stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
            picture: sandbox.picture("end.png"),
        }
    }

    fn all(&self, event: &'static str) -> impl Iterator<Item = &Value> {
        self.lines.iter().filter(move |line| line["event"] == event)
    }

    fn messages(&self) -> Vec<&str> {
        self.all("message").map(|line| line["text"].as_str().unwrap()).collect()
    }

    fn movers(&self) -> &Vec<Value> {
        self.lines.last().unwrap()["movers"].as_array().unwrap()
    }
}

fn point(value: &Value) -> Point {
    Point::new(value[0].as_i64().unwrap() as i32, value[1].as_i64().unwrap() as i32)
}

#[test]
fn wall_reads_and_looks_as_it_does_in_a_browser() -> Result<()> {
    for name in ["wall", "wall-slow"] {
        let expected = std::fs::read_to_string(reference(&format!("canvas/{name}-readout.txt"))).unwrap();
        assert_eq!(Sandbox::new().play(&format!("{name} --format raw")), expected);
    }
    assert_eq!(Played::new("wall --ticks 0").picture, Canvas::open(reference("canvas/wall-start.png"))?);
    let played = Played::new("wall");
    assert_eq!(played.picture, Canvas::open(reference("canvas/wall-contact.png"))?);
    snapshot(&played.picture, "wall");
    snapshot(&Played::new("wall-slow").picture, "wall-slow");

    assert_eq!(played.lines[150]["pixels"][0], json!([350, 50, 255, 255, 0, 255]));
    let ending = [
        json!({"event":"hit","tick":150,"mover":"box","with":"wall","at":[350,50],"color":[255,255,0,255],"normal":[-1,0]}),
        json!({"event":"end","ticks":151,"movers":[{"name":"box","position":[250,50],"velocity":[0,0]}]}),
    ];
    assert_eq!(played.lines[151..], ending);
    Ok(())
}

#[test]
fn hitboxes_prints_the_pairs_at_the_start_on_a_change_and_on_check() -> Result<()> {
    let (start, expected) = (Played::new("hitboxes"), Canvas::open(reference("canvas/hitboxes.png"))?);
    for at in expected.bounds().points().filter(|&at| !Rect::new((1140, 660), (120, 40)).contains(at)) {
        let [ours, theirs] = [&start.picture, &expected].map(|picture| <[u8; 4]>::from(picture.pixel(at)));
        assert!(ours.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff(theirs) <= 1), "{at}");
    }
    snapshot(&start.picture, "hitboxes");

    let check = "{ tick = 2, keys = ['MouseLeft'], mouse = [1200, 680] }, { tick = 3, keys = [] }";
    let drag = "{ tick = 5, keys = ['MouseLeft'], mouse = [1000, 400] }, { tick = 6, mouse = [1100, 400] }, { tick = 8, keys = ['Digit2'] }";
    let both = "touching: red-blue (2400 pixels shared), green-blue (1000 pixels shared)";
    assert_eq!(
        Played::with_input("hitboxes", 12, &format!("{check}, {drag}")).messages(),
        [both, both, "touching: green-blue (1000 pixels shared)", "touching: nothing"]
    );
    Ok(())
}

#[test]
fn ledge_falls_as_its_last_pixel_leaves() {
    let at = |ticks: u32| point(&Played::new(&format!("ledge --ticks {ticks}")).movers()[0]["position"]);
    assert_eq!([at(119), at(120)], [Point::new(159, 90), Point::new(160, 91)]);
    assert_eq!(Played::new("ledge").all("hit").map(|hit| &hit["with"]).collect::<Vec<_>>(), ["block", "floor", "edge"]);
    snapshot(&Played::new("ledge --ticks 135").picture, "ledge");
}

#[test]
fn bounce_reverses_on_meeting_and_bounces_off_the_edges() {
    let met = Played::new("bounce --ticks 28");
    assert_eq!(met.all("hit").map(|hit| &hit["with"]).collect::<Vec<_>>(), ["blue", "red"]);
    assert_eq!(
        met.movers().iter().map(|ball| &ball["velocity"]).collect::<Vec<_>>(),
        [&json!([-5, -5]), &json!([5, 5])]
    );
    assert_eq!(Played::new("bounce --ticks 70").movers()[0]["velocity"], json!([-5, 5]));
    snapshot(&met.picture, "bounce");
}

#[test]
fn vanish_leaves_nothing() {
    let played = Played::new("vanish");
    assert_eq!(
        (played.all("vanish").count(), played.movers().len(), &played.lines.last().unwrap()["ticks"]),
        (2, 0, &json!(28))
    );
    snapshot(&Played::new("vanish --ticks 27").picture, "vanish");
}

#[test]
fn merge_keeps_the_momentum() {
    let played = Played::new("merge --ticks 40");
    assert_eq!(
        (played.all("merge").count(), played.movers().len(), &played.movers()[0]["velocity"]),
        (1, 1, &json!([2.5, 2.5]))
    );
    snapshot(&played.picture, "merge");
}

#[test]
fn runner_ends_flush_against_a_tile_and_restarts() {
    let played = Played::new("runner");
    assert_eq!(played.messages(), ["game over at distance 1920"]);
    // The fourth house began 3 × 700 pixels along, and the runner's hitbox ends 30 pixels from its left.
    assert_eq!(point(&played.movers()[0]["position"]).x + 30, 3 * 700 - 1920);
    snapshot(&played.picture, "runner");
    assert_eq!(Played::with_input("runner", 1500, "{ tick = 400, keys = ['R'] }").messages().len(), 2);

    // A jump 25 ticks before each seam clears a hundred tiles.
    let jumps = (0..100).map(|tile| {
        format!("{{ tick = {}, keys = ['Space'] }}, {{ tick = {}, keys = [] }},", 79 + 140 * tile, 80 + 140 * tile)
    });
    assert_eq!(Played::with_input("runner", 14_000, &jumps.collect::<String>()).messages(), [""; 0]);
}

#[test]
fn balls_start_apart_and_meet_as_circles() {
    let apart = |played: &Played| {
        let places: Vec<_> = played.movers().iter().map(|ball| point(&ball["position"])).collect();
        let pairs = places.iter().enumerate().flat_map(|(index, &a)| places[..index].iter().map(move |&b| a - b));
        pairs.min_by(|&a, &b| Vec2::from(a).length().total_cmp(&Vec2::from(b).length())).unwrap()
    };
    for seed in 0..10 {
        let start = Played::new(&format!("balls --ticks 0 --seed {seed}"));
        assert!(start.movers().len() == 5 && Vec2::from(apart(&start)).length() > 59.0);
    }
    let met = Played::new("balls --ticks 174");
    assert_eq!(met.all("hit").last().map(|hit| (&hit["tick"], &hit["with"])), Some((&json!(173), &json!("ball.3"))));
    let offset = apart(&met);
    assert!(offset.x.abs().max(offset.y.abs()) < 55 && Vec2::from(offset).length() < 62.0, "their boxes overlap");
    snapshot(&met.picture, "balls");
}

#[test]
fn crowd_gives_the_same_bytes_at_any_thread_count() {
    let sandbox = Sandbox::new();
    for threads in [1, 2, 7] {
        let stdout = sandbox.play(&format!("crowd --ticks 60 --format json --threads {threads} --png end.png"));
        assert_eq!(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(stdout.as_bytes())), "f7a9600a2ca090d8");
        snapshot(&sandbox.picture("end.png"), "crowd");
    }
}

#[test]
fn cave_can_be_finished_and_its_lava_kills() {
    let sandbox = Sandbox::new();
    sandbox.write("input", include_str!("../replays/cave.replay"));
    let played = Played::in_sandbox(&sandbox, "cave --replay input");
    assert_eq!((played.all("finish").count(), played.all("respawn").count()), (1, 0));
    let touched: Vec<_> =
        played.all("hit").filter(|hit| hit["mover"] == "hero").map(|hit| hit["with"].as_str().unwrap()).collect();
    assert!(
        ["ledge", "ferry", "lift", "goal"].iter().all(|thing| touched.contains(thing))
            && played.all("collect").count() >= 15
    );
    snapshot(&played.picture, "cave-finish");

    let reckless = Played::with_input("cave", 220, "{ tick = 0, keys = ['Right'] }");
    assert_eq!(reckless.all("respawn").count(), 1);
    snapshot(&Played::new("cave --ticks 0").picture, "cave");
}

#[test]
fn artillery_blasts_earth_spares_steel_and_throws_walkers() -> Result<()> {
    let played = Played::new("artillery --ticks 920");
    assert_eq!(
        played.movers().iter().filter(|mover| mover["name"].as_str().unwrap().starts_with("walker")).count(),
        500
    );
    assert!(played.messages().len() > 15 && played.messages().iter().any(|message| !message.ends_with(" 0 walkers")));
    assert!(played.all("hit").any(|hit| hit["mover"].as_str().unwrap().starts_with("mover")
        && hit["normal"][0] != 0
        && hit["normal"][1] != 0));
    assert_eq!(played.all("crushed").count() + played.all("freed").count(), 0);
    let start = Scene::open(in_project("assets/artillery.toml"), &mut Random::new(0))?.world;
    let boxes: Vec<_> = played.movers().iter().map(|mover| Rect::new(point(&mover["position"]), (7, 9))).collect();
    let lost = |name| {
        let beyond_the_gun = Rect { left: 120, ..start.bounds() }.points();
        let pixels = beyond_the_gun.filter(|&at| start.material_at(at) == start.find_material(name));
        let changed = pixels.filter(|&at| played.picture.pixel(at) != start.art().pixel(at));
        changed.filter(|&at| !boxes.iter().any(|area| area.contains(at))).count()
    };
    assert_eq!(lost("steel"), 0);
    assert!(lost("earth") > 5000, "{}", lost("earth"));
    snapshot(&played.picture, "artillery");
    Ok(())
}

#[test]
fn lidar_cars_lap_without_touching_the_barrier() {
    let played = Played::new("lidar --ticks 3500");
    assert_eq!(played.messages().iter().filter(|message| message.ends_with("lap 3")).count(), 5);
    assert_eq!(played.all("hit").filter(|hit| hit["with"] == "barrier").count(), 0);
    snapshot(&Played::new("lidar --ticks 330").picture, "lidar");
}

#[test]
fn pinball_flips_the_ball_back_up_and_loses_it_when_left_alone() {
    let played = Played::new("pinball --ticks 3000");
    let hits = |with: &str| played.all("hit").filter(|hit| hit["mover"] == "ball" && hit["with"] == with).count();
    assert!(["left", "right", "bumper", "sling"].iter().all(|with| hits(with) >= 3));
    assert_eq!(played.all("crushed").count() + played.all("freed").count(), 0);
    let alone = Played::with_input("pinball", 3000, "{ tick = 0, keys = ['Space'] }");
    assert!(alone.messages().iter().any(|message| message.starts_with("ball lost with")));
    snapshot(&Played::new("pinball --ticks 400").picture, "pinball");
}

#[test]
fn marbles_run_down_and_settle() {
    let played = Played::new("marbles --ticks 1500");
    assert_eq!(played.movers().len(), 3000);
    assert!(played.movers().iter().all(|marble| marble["velocity"] == json!([0, 0])));
    assert!(played.movers().iter().filter(|marble| point(&marble["position"]).y > 400).count() > 2800);
    snapshot(&Played::new("marbles --ticks 90").picture, "marbles");
}

#[test]
fn sandbox_drops_a_ball_every_half_second_and_the_hero_stands_among_them() {
    let played = Played::new("sandbox --ticks 310");
    assert_eq!(played.movers().len() + played.all("vanish").count(), 1 + 10);
    let hero = &played.movers()[0];
    assert_eq!((point(&hero["position"]).x, &hero["velocity"]), (40, &json!([0, 0])));
    snapshot(&played.picture, "sandbox");
}
