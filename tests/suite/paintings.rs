//! Paintings: where their edges are, and what their colours mean.

use image::DynamicImage;
use pixelprobe::*;

use crate::support::*;

const GOLD: Color = Color::hex(0xFFD700);

fn on(paper: Color, shapes: &Canvas) -> DynamicImage {
    let mut canvas = Canvas::new(shapes.size()).unwrap();
    canvas.clear(paper);
    canvas.batch(|batch| batch.layer(shapes, (0, 0)));
    DynamicImage::from(canvas.to_image()).to_rgb8().into()
}

fn strokes(color: Color) -> Canvas<'static> {
    let mut canvas = Canvas::new((400, 300)).unwrap();
    canvas.draw(Line::new((30, 250), (370, 215)).width(24.0), color);
    canvas.draw(Line::new((60, 40), (110, 150)).width(20.0), color);
    canvas.draw(Circle::new((270, 90), 40.0), color);
    canvas
}

/// A hero that walks right along a floor at y = 80, in a level with these materials.
fn walk(level: &DynamicImage, file: &str, materials: &str) -> Result<(Vec<String>, Scene)> {
    let sandbox = Sandbox::new();
    level.save(sandbox.path(file)).unwrap();
    let scene = format!(
        "level = '{file}'\ngravity = [0, 0.4]\n[materials]\n{materials}\nrock = 'any'\n[[mover]]\nname = 'hero'\n\
         rect = [10, 50, 8, 16]\nwalk = {{ step_up = 0 }}\nvelocity = [1, 0]\non = {{ lava = 'vanish', coin = 'collect' }}"
    );
    let mut scene = open(sandbox.write("scene.toml", scene))?;
    let mut story = story(&mut scene.world, 220);
    story.retain(|line| line != "hero hit rock");
    Ok((story, scene))
}

fn course(lava: Color, outline: f32) -> Canvas<'static> {
    let mut level = Canvas::new((240, 100)).unwrap();
    level.draw(Rect::new((0, 80), (240, 20)), Color::BLACK);
    level.draw(Circle::new((90, 62), 7.0 + outline), Color::BLACK.with_alpha(if outline > 0.0 { 255 } else { 0 }));
    level.draw(Circle::new((90, 62), 7.0), GOLD);
    level.draw(Rect::new((170, 45), (16, 26)), lava);
    level
}

const WHOLE_COURSE: [&str; 3] = ["hero collect coin", "hero hit lava", "hero vanish"];

#[test]
fn a_soft_stroke_ends_halfway_up_its_edge() -> Result<()> {
    let sandbox = Sandbox::new();
    for (ink, paper) in [(0x000000, 0xFFFFFF), (0x207030, 0xB4D7FA), (0xF0E040, 0x101020), (0xB0B0B0, 0xFFFFFF)] {
        for (blur, file) in [(1.0, "a.png"), (4.0, "a.png"), (2.0, "a.jpg")] {
            let strokes = strokes(Color::hex(ink));
            on(Color::hex(paper), &strokes).blur(blur).save(sandbox.path(file)).unwrap();
            assert_reads_as(
                &open(sandbox.path(file))?.world,
                &truth_of(&strokes, 2),
                &format!("{ink:06X} {blur} {file}"),
            );
        }
    }
    Ok(())
}

#[test]
fn enlarging_leaves_no_wall_of_halos() -> Result<()> {
    use image::imageops::FilterType::{CatmullRom, Lanczos3, Nearest};
    let (sandbox, strokes) = (Sandbox::new(), strokes(Color::hex(0x402008)));
    let large = Canvas::from_image(DynamicImage::from(strokes.to_image()).resize(1600, 1200, Nearest).into())?;
    for filter in [Lanczos3, CatmullRom] {
        on(Color::hex(0x78AAE6), &strokes).resize(1600, 1200, filter).save(sandbox.path("a.png")).unwrap();
        assert_reads_as(&open(sandbox.path("a.png"))?.world, &truth_of(&large, 2), &format!("{filter:?}"));
    }
    Ok(())
}

#[test]
fn pale_lines_pale_fills_and_shading_with_hard_edges_stay_whole() -> Result<()> {
    let (sandbox, mut shapes) = (Sandbox::new(), strokes(Color::BLACK));
    shapes.draw(Rect::new((150, 170), (60, 70)), Color::hex(0xEEEEEE));
    shapes.draw(Line::new((90, 100), (260, 60)), Color::hex(0xE0E0E0));
    shapes.draw(Line::new((100, 120), (260, 120)), Color::hex(0xC0D0FF));
    (0..60)
        .for_each(|row| shapes.draw(Rect::new((330, 20 + row), (40, 1)), Color::BLACK.with_alpha(70 + 3 * row as u8)));
    on(Color::WHITE, &shapes).save(sandbox.path("a.png")).unwrap();
    let world = open(sandbox.path("a.png"))?.world;
    // Right beside a black stroke, a pale pixel cannot be told from that stroke's smooth edge.
    let is_sure = |at: Point| Side::ALL.iter().all(|side| shapes.pixel(at + side.step()) != Color::BLACK);
    let is_wrong = |at| world.material_at(at).is_some() != (shapes.pixel(at).a > 0);
    assert_eq!(world.bounds().points().filter(|&at| is_sure(at) && is_wrong(at)).collect::<Vec<_>>(), []);
    let (mut reached, mut unread) = (std::collections::HashSet::new(), vec![Point::new(180, 100)]);
    while let Some(at) = unread.pop() {
        assert!(world.bounds().contains(at), "the lines leak");
        let around = Side::ALL.map(|side| at + side.step()).into_iter();
        unread.extend(around.filter(|&next| world.material_at(next).is_none() && reached.insert(next)));
    }
    Ok(())
}

#[test]
fn a_smooth_hairline_has_no_gap_at_any_angle() -> Result<()> {
    let (sandbox, mut picture) = (Sandbox::new(), tiny_skia::Pixmap::new(301, 301).unwrap());
    for width in [0.5, 1.0, 1.7] {
        picture.fill(tiny_skia::Color::WHITE);
        let (ring, stroke) = (
            tiny_skia::PathBuilder::from_circle(150.3, 150.0, 140.0).unwrap(),
            tiny_skia::Stroke { width, ..Default::default() },
        );
        picture.stroke_path(&ring, &tiny_skia::Paint::default(), &stroke, tiny_skia::Transform::identity(), None);
        Canvas::borrow(picture.data_mut(), (301, 301))?.save_png(sandbox.path("a.png"))?;
        let world = open(sandbox.path("a.png"))?.world;
        let rays: Vec<_> = Ray::new((150, 150), (1, 0)).fan(5000, 360.0).collect();
        assert!(
            world.probe().without_movers().cast_all(&rays).iter().all(|hit| hit.unwrap().with != Thing::Edge),
            "{width}"
        );
    }
    Ok(())
}

#[test]
fn red_means_the_red_that_was_painted_with() -> Result<()> {
    let paint = on(Color::WHITE, &course(Color::hex(0xED1C24), 0.0));
    for (level, file) in [(paint.clone(), "a.png"), (paint.blur(2.0), "a.png"), (paint.blur(0.6), "a.jpg")] {
        let (story, scene) = walk(&level, file, "lava = 'red'\ncoin = 'yellow'")?;
        assert_eq!(story, WHOLE_COURSE, "{file}");
        assert!(
            scene.assumptions.iter().any(|sentence| sentence.starts_with("lava is the paint #E")),
            "{:?}",
            scene.assumptions
        );
    }
    let (story, _) = walk(&paint, "a.png", "lava = { color = 'red', tolerance = 5 }\ncoin = 'gold'")?;
    assert_eq!(story, ["hero collect coin"]);
    let (story, scene) =
        walk(&on(Color::WHITE, &course(Color::hex(0xFF7F27), 0.0)), "a.png", "lava = 'red'\ncoin = 'gold'")?;
    assert_eq!(story, ["hero collect coin"]);
    assert!(
        scene
            .assumptions
            .iter()
            .any(|sentence| sentence.starts_with("lava matches nothing") && sentence.ends_with("#FF7F27"))
    );
    Ok(())
}

#[test]
fn neither_an_outline_nor_a_soft_rim_is_a_wall() -> Result<()> {
    let tolerant = "lava = { color = 'red', tolerance = 30 }\ncoin = { color = 'gold', tolerance = 20 }";
    let exact = "lava = 'red'\ncoin = 'gold'";
    for (outline, blur, materials) in
        [(1.0, 0.1, exact), (3.0, 0.1, exact), (2.0, 0.8, exact), (2.0, 0.1, tolerant), (0.0, 2.0, tolerant)]
    {
        let (story, scene) = walk(&on(Color::WHITE, &course(Color::RED, outline)).blur(blur), "a.png", materials)?;
        assert_eq!(story, WHOLE_COURSE, "{outline} {blur} {materials}");
        let is_blank = |pixel: Color| pixel.a == 0 || pixel.b > 250;
        assert!(scene.world.art().read(Rect::new((70, 45), (40, 29))).all(is_blank), "{outline} {blur} {materials}");
    }
    Ok(())
}

#[test]
fn a_coin_does_not_take_the_thin_ledge_that_it_lies_on() -> Result<()> {
    let mut level = Canvas::new((240, 100))?;
    level.draw(Rect::new((0, 80), (240, 2)), Color::BLACK);
    level.draw(Rect::new((85, 70), (10, 10)), GOLD);
    let (story, scene) = walk(&on(Color::WHITE, &level), "a.png", "lava = 'red'\ncoin = 'gold'")?;
    assert!(story[0] == "hero collect coin" && (0..240).all(|x| scene.world.material_at((x, 80)).is_some()));
    Ok(())
}

#[test]
fn a_new_scene_names_soft_strokes_as_people_do() -> Result<()> {
    let (sandbox, mut shapes) = (Sandbox::new(), Canvas::new((400, 300))?);
    let paints = [
        ("red", 0xED1C24),
        ("orange", 0xFF7F27),
        ("yellow", 0xFFF200),
        ("green", 0x22B14C),
        ("blue", 0x3F48CC),
        ("purple", 0xA349A4),
        ("brown", 0x8B5A2B),
    ];
    for (row, (_, color)) in (0..).zip(paints) {
        shapes.draw(Line::new((50, 30 + 40 * row), (350, 30 + 40 * row)).width(7.0), Color::hex(color));
    }
    on(Color::WHITE, &shapes).blur(2.0).save(sandbox.path("a.png")).unwrap();
    let world = open(SceneSource::file(sandbox.path("a.png")).write_scene_file()?)?.world;
    assert_eq!(world.materials().len(), paints.len() + 1);
    for (row, (name, _)) in (0..).zip(paints) {
        assert_eq!(world.name(world.material_at((200, 30 + 40 * row)).unwrap()).to_string(), name);
    }
    Ok(())
}

#[test]
fn a_graded_sky_is_empty_and_a_dab_in_it_is_the_start() -> Result<()> {
    let (sandbox, mut shapes) = (Sandbox::new(), strokes(Color::hex(0x808080)));
    shapes.draw(Rect::new((0, 270), (400, 30)), Color::hex(0xB97A57));
    let truth = truth_of(&shapes, 2);
    shapes.draw(Circle::new((180, 170), 6.0), Color::MAGENTA);
    let skies = [(0x2864DC, 0xC8E6FF), (0x461E78, 0xFFA046), (0x99D9EA, 0x99D9EA)];
    for ((top, bottom), file) in skies.into_iter().flat_map(|sky| [(sky, "a.png"), (sky, "a.jpg")]) {
        let mut level = Canvas::new((400, 300))?;
        level.clear(Color::hex(top));
        (0..300).for_each(|y| {
            level.draw(Rect::new((0, y), (400, 1)), Color::hex(bottom).with_alpha((y * 255 / 300) as u8))
        });
        level.batch(|batch| batch.layer(&shapes, (0, 0)));
        on(Color::WHITE, &level).save(sandbox.path(file)).unwrap();
        let world = open(sandbox.path(file))?.world;
        assert_reads_as(&world, &truth, &format!("{top:06X} {file}"));
        let player = world.players().next().unwrap().bounds();
        assert!(player.height() == 16 && player.contains((180, 170)), "{top:06X} {file}: {player:?}");
    }
    Ok(())
}
