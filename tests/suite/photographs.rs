//! Photographs of drawings. Those made here come from a model of ink, light and a camera, so the truth is known.

use pixelprobe::*;

use crate::support::*;

const SIZE: Size = Size::new(1000, 750);
const PEN: Color = Color::hex(0x30305A);
const PENCIL: Color = Color::hex(0x969696);

/// Ground and ledges, and a filled hill.
fn drawing(ink: Color, seed: u64) -> Canvas<'static> {
    let (mut canvas, mut random) = (Canvas::new(SIZE).unwrap(), Random::new(seed));
    canvas.draw(Line::new((80, 640), (920, 610)).width(4.0), ink);
    for y in [150, 260, 370, 480] {
        let x = random.int(100..400);
        canvas.draw(Line::new((x, y), (x + 200, y + random.int(-30..30))).width(4.0), ink);
    }
    canvas.draw(Circle::new((780, 380), 110.0), ink);
    canvas
}

#[derive(Clone, Copy, Debug, Default)]
struct Setting {
    shadow: f32,
    glare: f32,
    noise: f32,
    /// The colour of the printed lines, and whether they make squares.
    ruling: Option<(Color, bool)>,
}

/// Saves a JPEG of a drawing on tinted paper, under light that halves from left to right.
fn photograph(drawing: &Canvas, setting: Setting, path: &std::path::Path) {
    let mut random = Random::new(1);
    let sharp = image::RgbImage::from_fn(SIZE.width as u32, SIZE.height as u32, |x, y| {
        let (ink, at) = (drawing.pixel((x as i32, y as i32)), Vec2::new(x as f32, y as f32));
        let on_sheet = at.rotated(4.0);
        let is_on_line = |place: f32| place.rem_euclid(25.0) < 1.5;
        let ruling = setting.ruling.filter(|&(_, squares)| is_on_line(on_sheet.y) || squares && is_on_line(on_sheet.x));
        let layers = [Color::hex(0xEBE2CE), ruling.map_or(Color::WHITE, |(color, _)| color), ink.over(Color::WHITE)];
        let shade = ((at.distance(Vec2::new(300.0, 800.0)) - 300.0) / 70.0).clamp(0.0, 1.0);
        let light = (1.0 - at.x / 2000.0) * (1.0 - setting.shadow * (1.0 - shade));
        let glare = setting.glare * (-(at.distance(Vec2::new(450.0, 250.0)) / 60.0).powi(2)).exp();
        let through = |channel: usize| layers.map(|layer| f32::from(<[u8; 4]>::from(layer)[channel]) / 255.0);
        image::Rgb([0, 1, 2].map(|channel| (255.0 * light * through(channel).iter().product::<f32>() + glare) as u8))
    });
    let mut image = image::imageops::blur(&sharp, 0.7);
    for pixel in image.pixels_mut() {
        let noise = setting.noise * (random.float(-1.0..1.0) + random.float(-1.0..1.0) + random.float(-1.0..1.0));
        pixel.0 = pixel.0.map(|channel| (f32::from(channel) + noise) as u8);
    }
    image.save(path).unwrap();
}

#[test]
fn the_pictures_with_a_truth_are_read_as_it_says() -> Result<()> {
    let names = [
        "photo-of-pen.jpg",
        "photo-of-pencil.jpg",
        "graph-paper.jpg",
        "two-whites.png",
        "one-clear-pixel.png",
        "soft-brush.png",
        "enlarged.png",
    ];
    for name in names {
        let path = in_project("tests/cases/pictures").join(name);
        let world = open(&path)?.world;
        assert_reads_as(&world, &Canvas::open(path.with_extension("truth.png"))?, name);
        assert!(*world.art() == Canvas::open(&path)? && world.gravity().y > 0.0, "{name}");
    }
    Ok(())
}

#[test]
fn ink_is_solid_and_paper_empty_in_any_light() -> Result<()> {
    let (sandbox, plain) = (Sandbox::new(), Setting { noise: 2.0, ..Setting::default() });
    let cases = [
        (PEN, Setting { shadow: 0.4, ..plain }),
        (PENCIL, Setting { shadow: 0.3, noise: 5.0, ..plain }),
        (Color::hex(0xD03038), Setting { glare: 80.0, ..plain }),
        (Color::hex(0xF8E040), plain),
        (PENCIL, Setting { ruling: Some((Color::hex(0xA5C3EB), false)), ..plain }),
        (Color::hex(0x707070), Setting { ruling: Some((Color::hex(0xD0D0D0), true)), shadow: 0.3, ..plain }),
    ];
    for (seed, (ink, setting)) in (0..).zip(cases) {
        let drawing = drawing(ink, seed);
        photograph(&drawing, setting, &sandbox.path("a.jpg"));
        assert_reads_as(&open(sandbox.path("a.jpg"))?.world, &truth_of(&drawing, 3), &format!("{ink} in {setting:?}"));
    }
    Ok(())
}

#[test]
fn chalk_on_a_blackboard_is_ink_too() -> Result<()> {
    let (sandbox, drawing) = (Sandbox::new(), drawing(Color::BLACK, 1));
    photograph(&drawing, Setting { noise: 2.0, ..Setting::default() }, &sandbox.path("a.jpg"));
    let mut negative = image::open(sandbox.path("a.jpg")).unwrap().brighten(30);
    negative.invert();
    negative.save(sandbox.path("a.png")).unwrap();
    assert_reads_as(&open(sandbox.path("a.png"))?.world, &truth_of(&drawing, 3), "chalk");
    Ok(())
}

#[test]
fn markers_are_found_by_their_names_and_a_dab_is_the_start() -> Result<()> {
    let (sandbox, mut drawing) = (Sandbox::new(), Canvas::new(SIZE)?);
    drawing.draw(Rect::new((50, 600), (900, 8)), Color::hex(0x282830));
    drawing.draw(Circle::new((120, 570), 12.0), Color::hex(0xE030C8));
    drawing.draw(Circle::new((300, 580), 16.0), Color::hex(0x282830));
    drawing.draw(Circle::new((300, 580), 12.0), Color::hex(0xFAE040));
    drawing.draw(Line::new((500, 595), (520, 480)).width(7.0), Color::hex(0xCC3036));
    photograph(&drawing, Setting { noise: 2.0, ..Setting::default() }, &sandbox.path("a.jpg"));
    let scene = "level = 'a.jpg'\ngravity = [0, 0.5]\n[materials]\nlava = 'red'\ncoin = 'yellow'\nrock = 'any'\n\
        [[mover]]\nname = 'hero'\nrect = [0, 0, 16, 30]\nstart = 'magenta'\nwalk = true\nvelocity = [3, 0]\n\
        on = { lava = 'vanish', coin = 'collect' }";
    let mut scene = open(sandbox.write("scene.toml", scene))?;
    assert!(scene.assumptions.iter().any(|sentence| sentence.starts_with("lava is the paint #")));
    let mut story = story(&mut scene.world, 200);
    story.retain(|line| line != "hero hit rock");
    assert_eq!(story, ["hero collect coin", "hero hit lava", "hero vanish"]);

    let written = open(SceneSource::file(sandbox.path("a.jpg")).write_scene_file()?)?.world;
    let name_at = |at| written.material_at(at).map(|id| written.name(id).to_string()).unwrap_or_default();
    assert_eq!([(700, 604), (300, 580), (510, 537), (120, 570)].map(name_at), ["black", "yellow", "red", ""]);
    assert!(written.players().next().unwrap().bounds().contains((120, 570)));
    Ok(())
}

#[test]
fn a_colour_that_is_painted_over_a_photograph_collides_as_it_is_though_jpeg_has_shifted_it() -> Result<()> {
    let (sandbox, ledge) = (Sandbox::new(), Rect::new((96, 672), (320, 32)));
    let path = sandbox.path("a.jpg");
    photograph(&drawing(Color::hex(0x2040C0), 1), Setting { noise: 2.0, ..Setting::default() }, &path);
    let mut painted = Canvas::open(&path)?;
    painted.draw(ledge, Color::hex(0x0302FC));
    image::DynamicImage::from(painted.to_image()).to_rgb8().save(&path).unwrap();
    assert!(Canvas::open(&path)?.probe(Color::BLUE).overlap(painted.bounds()).is_none());

    let world = open(sandbox.write("scene.toml", "level = 'a.jpg'\n[materials]\nledge = 'blue'"))?.world;
    assert!(ledge.points().all(|at| world.material_at(at).is_some()));
    assert_eq!(world.material_at((780, 380)), None);
    Ok(())
}

#[test]
fn a_black_thing_beside_the_sheet_is_not_taken_for_the_only_black() -> Result<()> {
    let (sandbox, mut drawing) = (Sandbox::new(), drawing(Color::hex(0x404040), 1));
    drawing.draw(Rect::new((0, 0), (64, 64)), Color::BLACK);
    photograph(&drawing, Setting::default(), &sandbox.path("a.jpg"));
    let world = open(sandbox.write("scene.toml", "level = 'a.jpg'\n[materials]\nwall = 'black'"))?.world;
    assert!((80..920).all(|x| (600..650).any(|y| world.material_at((x, y)).is_some())));
    Ok(())
}

#[test]
fn a_large_photograph_is_all_in_view_with_a_player_to_suit() -> Result<()> {
    let sandbox = Sandbox::new();
    let small = image::open(in_project("tests/cases/pictures/photo-of-pen.jpg")).unwrap();
    small.resize(4200, 2800, image::imageops::FilterType::Nearest).save(sandbox.path("a.bmp")).unwrap();
    let mut run = Run::start(0, |random| Scene::open(sandbox.path("a.bmp"), random))?;
    run.wait(60)?;
    assert_eq!(run.picture()?.size(), Size::new(4200, 2800));
    let player = run.game().world().players().next().unwrap();
    assert!((80..200).contains(&player.bounds().height()) && !player.ground().is_empty());
    Ok(())
}
