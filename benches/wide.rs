//! Every feature, at one size and at ten times that, so that what is slow or grows too fast stands out.
//! An argument picks the rows whose names contain it.

mod shared;

use std::path::Path;
use std::process::{Command, Stdio};

use pixelprobe::*;
use shared::drawing::{FRAME, point_in, round_sprite};
use shared::race::{Runner, race, readable};
use shared::worlds::{GROUND, balls, bouncing, launch, terrain};

/// What a row counts, the smaller count, and the job for a count.
type Row = (&'static str, usize, fn(usize) -> Runner<'static>);

const ROWS: &[Row] = &[
    ("draw 12-corner polygons", 1000, |count| {
        let star = |at: Point| {
            (0..12).map(move |n| Vec2::from(at) + Vec2::from_degrees(n as f32 * 30.0) * [30.0, 12.0][n % 2])
        };
        frames(FRAME, count, move |batch, at| batch.draw(Polygon::new(star(at)), GROUND))
    }),
    ("draw 100-pixel lines", 1000, |count| {
        frames(FRAME, count, |batch, at| batch.draw(Line::new(at, at + Point::new(80, 60)), GROUND))
    }),
    ("draw 12-letter texts", 1000, |count| {
        frames(FRAME, count, |batch, at| batch.draw(Text::new(at, "Hello, probe"), GROUND))
    }),
    ("draw 32×32 sprites, each turned anew", 100, |count| {
        let sprite = round_sprite(32);
        frames(FRAME, count, move |batch, at| batch.blit(&sprite.posed(Pose::turned(at.x as f32)).unwrap(), at))
    }),
    ("draw 16×16 sprites in 320×180", 20, |count| {
        let sprite = round_sprite(16);
        frames(Size::new(320, 180), count, move |batch, at| batch.blit(&sprite, at))
    }),
    ("rays in a world", 1000, |count| {
        let (world, rays) = rays(count);
        job(move || world.probe().cast_all(&rays))
    }),
    ("scan: beams in a world", 10_800, |count| {
        let ((world, rays), mut ranges) = (rays(count), vec![0.0; count]);
        let viewpoint = |ray: &Ray| Viewpoint { position: ray.from.into(), heading: 1.0 };
        let viewpoints: Vec<_> = rays.iter().step_by(1080).map(viewpoint).collect();
        let lidar = Lidar { beams: 1080, field_of_view: 4.7, reach: 600.0 };
        job(move || world.probe().scan(lidar, &viewpoints, &mut ranges).unwrap())
    }),
    ("save and load: balls", 1000, |count| {
        let world = balls(count);
        job(move || World::from_bytes(&world.to_bytes()).unwrap())
    }),
    ("rays on a canvas", 1000, |count| {
        let (world, rays) = rays(count);
        job(move || world.scenery().probe(GROUND).cast_all(&rays))
    }),
    ("tick: balls", 30, |count| ticks(balls(count))),
    ("tick: balls among 30 materials with tolerances", 1000, |count| {
        let (mut world, mut random) = (World::new(FRAME).unwrap(), Random::new(1));
        for index in 0..30 {
            let color = Color::rgb(index * 8, 255 - index * 8, 90);
            world.add_material(Material::new(index.to_string(), Rule::Near { color, tolerance: 3 })).unwrap();
            (0..10).for_each(|_| world.paint(Circle::new(point_in(&mut random, FRAME), 20.0), color));
        }
        launch(&mut world, ball(3.0), count, 2.0);
        ticks(world)
    }),
    ("tick: movers 4 to 100 pixels wide", 1000, |count| {
        let mut world = square(count * 500);
        for (radius, share) in [(50.0, 500), (20.0, 50), (8.0, 5), (2.0, 1)] {
            launch(&mut world, ball(radius), count / share, 2.0);
        }
        ticks(world)
    }),
    ("tick: balls, and 10 at 5,000 pixels a tick", 10_000, |count| {
        let mut world = balls(count);
        launch(&mut world, ball(1.0).on(Target::Movers, Response::Pass), 10, 5000.0);
        ticks(world)
    }),
    ("explode for 20 ticks: balls born on one spot", 1_500, |count| {
        let (mut world, mut random) = (World::new(FRAME).unwrap(), Random::new(1));
        for _ in 0..count {
            let velocity = Vec2::from_degrees(random.float(0.0..360.0)) * random.float(0.5..3.0);
            world.spawn(ball(3.0).at((960, 540)).velocity(velocity)).unwrap();
        }
        job(move || {
            let mut world = world.clone();
            (0..20).for_each(|_| world.tick());
        })
    }),
    ("tick: a scene's rules, of which none fires", 100, |count| {
        let rule =
            |n| format!("[[rule]]\nwhen = {{ mover = 'ball', hit = 'wall' }}\ndo = {{ add = {{ score = {n} }} }}\n");
        let scene = "size = [320, 180]\ncounters = { score = 0 }\nmaterials = { wall = 'red' }\n[[mover]]\nname = 'ball'\n\
                     circle = [9, 9, 3]\nvelocity = [3, 2]\non = { edge = 'bounce' }\n";
        let source = SceneSource::text("rules.toml", scene.to_string() + &(0..count).map(rule).collect::<String>());
        let mut run = Run::start(0, |random| source.load(random)).unwrap();
        job(move || run.tick(Input::default()).unwrap())
    }),
    ("tick: walkers on hills", 500, |count| {
        let mut world = terrain();
        let walker = Mover::new(Rect::new((0, 0), (4, 8))).gravity((0.0, 0.3)).walk(Walk::default());
        let walker = walker.velocity((1, 0)).on(Target::Scenery, Response::Bounce).on(Target::Edge, Response::Wrap);
        world.scatter(walker.on(Target::Movers, Response::Ignore), count, world.bounds(), &mut Random::new(1)).unwrap();
        ticks(world)
    }),
    ("push a row for 20 ticks: crates", 30, |count| {
        let mut start = World::new((count as i32 * 10 + 100, 40)).unwrap();
        start.set_gravity((0.0, 0.3)).unwrap();
        let block = |index: usize| Mover::new(Rect::new((index as i32 * 10, 30), (10, 10)));
        start.spawn(block(0).velocity((1, 0)).on(Target::Movers, Response::Push)).unwrap();
        (1..=count).for_each(|index| _ = start.spawn(block(index)).unwrap());
        job(move || {
            let mut world = start.clone();
            (0..20).for_each(|_| world.tick());
        })
    }),
    ("turn and tick: paddles, with ten balls for each", 10, |count| {
        let mut world = World::new((count as i32 * 80, 80)).unwrap();
        let paddle = |index: usize| Mover::new(Rect::new((index as i32 * 80 + 20, 37), (40, 6))).platform();
        let paddles: Vec<_> = (0..count).map(|index| world.spawn(paddle(index)).unwrap()).collect();
        launch(&mut world, ball(3.0).restitution(0.5), count * 10, 2.0);
        job(move || {
            let pose = Pose { degrees: (world.ticks() % 120 * 3) as f32, ..Pose::default() };
            paddles.iter().for_each(|&id| _ = world.mover_mut(id).unwrap().set_pose(pose).unwrap());
            world.tick();
        })
    }),
    ("slide on a canvas: moves of 8 pixels", 1000, |count| {
        let (world, rays) = rays(count);
        let ball = Silhouette::new(Circle::new((0, 0), 8.0)).unwrap();
        job(move || {
            let probe = world.scenery().probe(GROUND);
            let slider = |ray: &Ray| Slider::new(ball.at(ray.from), ray.direction.normalized() * 8.0);
            rays.iter().filter_map(|ray| probe.slide(&mut slider(ray))).count()
        })
    }),
    ("edit in place: rows of 1,920 pixels", 100, |rows| {
        let mut world = terrain();
        let area = Rect::new((0, 0), (FRAME.width, rows as i32));
        job(move || world.edit(area, |rows| rows.iter_mut().for_each(|row| row.reverse())))
    }),
    ("tick: movers at rest", 10_000, |count| {
        let mut world = square(count * 200);
        launch(&mut world, ball(3.0), count, 0.0);
        ticks(world)
    }),
    ("tick, carve and draw: one mover, rows of a 2048-wide world", 3277, |rows| {
        let (mut world, mut view) = (World::new((2048, rows as i32)).unwrap(), Canvas::new((960, 540)).unwrap());
        let id = world.spawn(ball(8.0).at((99, 99)).velocity((3, 7))).unwrap();
        world.set_camera(Camera::following(id, view.size())).unwrap();
        job(move || {
            world.tick();
            world.carve(Circle::new((500, 500), 30.0));
            world.render(&mut view);
        })
    }),
    ("touching pairs among balls", 10_000, |count| {
        let world = balls(count);
        job(move || world.touching_pairs())
    }),
    ("spawn balls", 10_000, |count| job(move || balls(count).tick())),
    ("`run`: load a soft PNG, thousands of pixels", 400, |size| {
        program(&level(size, "png"), "run --headless --ticks 0")
    }),
    ("`run`: load a JPEG, thousands of pixels", 400, |size| program(&level(size, "jpg"), "run --headless --ticks 0")),
    ("`run`: load a photograph, thousands of pixels", 1200, |size| {
        program(&photograph(size), "run --headless --ticks 0")
    }),
    ("`run`: load a robot map, thousands of pixels", 400, |size| program(&robot_map(size), "run --headless --ticks 0")),
    ("`run marbles --format none`, ticks", 100, |ticks| {
        program("marbles", &format!("run --headless --ticks {ticks} --format none"))
    }),
    ("`check` a soft PNG, thousands of pixels", 400, |size| program(&level(size, "png"), "check")),
    ("`run crowd --format none`, ticks", 30, |ticks| {
        program("crowd", &format!("run --headless --ticks {ticks} --format none"))
    }),
    ("`run crowd --format json`, ticks", 30, |ticks| {
        program("crowd", &format!("run --headless --ticks {ticks} --format json"))
    }),
    ("`run artillery --record`, ticks", 30, |ticks| {
        program("artillery", &format!("run --headless --ticks {ticks} --format none --record bench.gif"))
    }),
];

fn job<R>(job: impl FnMut() -> R + 'static) -> Runner<'static> {
    Runner::new("", job)
}

fn frames(size: Size, count: usize, draw: impl Fn(&mut Batch, Point) + 'static) -> Runner<'static> {
    let (mut canvas, mut random) = (Canvas::new(size).unwrap(), Random::new(7));
    let places: Vec<_> = (0..count).map(|_| point_in(&mut random, size)).collect();
    job(move || {
        canvas.batch(|batch| {
            batch.clear(Color::BLACK);
            places.iter().for_each(|&at| draw(batch, at));
        })
    })
}

fn rays(count: usize) -> (World, Vec<Ray>) {
    let (world, mut random) = (terrain(), Random::new(7));
    let eyes = std::iter::repeat_with(|| point_in(&mut random, FRAME)).filter(|&at| world.material_at(at).is_none());
    let rays = eyes.flat_map(|eye| Ray::new(eye, (1, 0)).fan(50, 360.0)).take(count).collect();
    (world, rays)
}

fn ball(radius: f32) -> Mover {
    bouncing(Mover::new(Circle::new((0, 0), radius)))
}

fn square(pixels: usize) -> World {
    World::new((pixels.isqrt() as i32, pixels.isqrt() as i32)).unwrap()
}

fn ticks(mut world: World) -> Runner<'static> {
    job(move || world.tick())
}

/// Writes a level of blurred blobs in two materials and a shaded decoration, and returns its scene's name.
fn level(kilopixels: usize, extension: &str) -> String {
    let (mut canvas, mut random) = (Canvas::new((1000, kilopixels as i32)).unwrap(), Random::new(7));
    canvas.clear(Color::WHITE);
    for index in 0..kilopixels / 8 {
        let color = [GROUND, Color::RED, Color::hex(0x60A0E0 + random.int(0..30) as u32)][index % 3];
        canvas.draw(Circle::new(point_in(&mut random, canvas.size()), random.float(5.0..50.0)), color);
    }
    let (folder, name) = (Path::new(env!("CARGO_TARGET_TMPDIR")), format!("level-{kilopixels}.{extension}"));
    image::DynamicImage::from(canvas.to_image()).fast_blur(1.0).to_rgb8().save(folder.join(&name)).unwrap();
    let scene = format!("level = '{name}'\npaper = 'white'\n[materials]\nground = '{GROUND}'\nlava = 'red'");
    std::fs::write(folder.join(format!("{name}.toml")), scene).unwrap();
    format!("{name}.toml")
}

/// Writes a ROS map of rooms with doors, and returns its name.
fn robot_map(kilopixels: usize) -> String {
    let is_wall = |along: u32, across: u32| across % 100 < 3 && !(40..60).contains(&(along % 100));
    let cell = |x, y| [if is_wall(x, y) || is_wall(y, x) { 0 } else { 254 }].into();
    let (folder, name) = (Path::new(env!("CARGO_TARGET_TMPDIR")), format!("map-{kilopixels}"));
    image::GrayImage::from_fn(1000, kilopixels as u32, cell).save(folder.join(format!("{name}.png"))).unwrap();
    let keys = "resolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196";
    std::fs::write(folder.join(format!("{name}.yaml")), format!("image: {name}.png\n{keys}")).unwrap();
    format!("{name}.yaml")
}

/// Writes a JPEG of grey strokes on a noisy board, under light that halves from left to right, and returns its name.
fn photograph(kilopixels: usize) -> String {
    let (height, mut random) = ((kilopixels * 750).isqrt() as i32, Random::new(7));
    let mut ink = Canvas::new((height * 4 / 3, height)).unwrap();
    for _ in 0..20 {
        let [from, to] = [(); 2].map(|()| point_in(&mut random, ink.size()));
        ink.draw(Line::new(from, to).width(height as f32 / 300.0), GROUND);
    }
    let picture = image::RgbImage::from_fn(ink.size().width as u32, height as u32, |x, y| {
        let surface = if ink.pixel((x as i32, y as i32)).a > 0 { 120.0 } else { 230.0 };
        [(surface * (1.0 - x as f32 / ink.size().width as f32 / 2.0) + random.float(-5.0..5.0)) as u8; 3].into()
    });
    let name = format!("photograph-{kilopixels}.jpg");
    picture.save(Path::new(env!("CARGO_TARGET_TMPDIR")).join(&name)).unwrap();
    name
}

fn program(scene: &str, arguments: &str) -> Runner<'static> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pixelprobe"));
    command.args(arguments.split(' ')).arg(scene).current_dir(env!("CARGO_TARGET_TMPDIR")).stdout(Stdio::null());
    job(move || assert!(!String::from_utf8_lossy(&command.output().unwrap().stderr).contains("error")))
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("| Work | Count | Time | At 10× the count |\n|---|--:|--:|--:|");
    for &(name, count, make) in ROWS.iter().filter(|row| row.0.contains(&wanted)) {
        let times = race([make(count), make(count * 10)]);
        println!("| {name} | {count} | {} | {} |", readable(times[0].1), readable(times[1].1));
    }
}
