//! Painted levels: formats, paper, soft edges and start marks.

use image::{DynamicImage, ImageFormat};
use pixelprobe::*;

use crate::support::*;

fn solid_pixels(world: &World) -> Vec<Point> {
    world.bounds().points().filter(|&at| world.material_at(at).is_some()).collect()
}

/// A hill and a stroke on `paper`.
fn painting(paper: Color) -> Canvas<'static> {
    let mut canvas = Canvas::new((120, 90)).unwrap();
    canvas.clear(paper);
    canvas.draw(Circle::new((40, 110), 50.0), Color::BLACK);
    canvas.draw(Line::new((70, 20), (110, 40)).width(4.0), Color::RED);
    canvas
}

fn save(canvas: &Canvas, path: &std::path::Path) {
    let image = DynamicImage::from(canvas.to_image());
    match ImageFormat::from_path(path).unwrap() {
        ImageFormat::Jpeg => image.to_rgb8().save(path),
        ImageFormat::Pnm => image.to_luma8().save(path),
        _ => image.save(path),
    }
    .unwrap();
}

#[test]
#[ignore = "needs PngSuite: set PNGSUITE to its folder"]
fn every_file_of_pngsuite_loads_with_its_samples_as_stored() -> Result<()> {
    let folder = std::path::PathBuf::from(std::env::var_os("PNGSUITE").expect("PNGSUITE names a folder"));
    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let pictures: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "png")).collect();
    assert!(pictures.len() > 150);
    for path in &pictures {
        let (canvas, name) = (Canvas::open(path)?, path.file_name().unwrap().to_str().unwrap());
        let text = format!("level = '{name}'\n[materials]\nwall = 'white'");
        assert_eq!(*SceneSource::text(folder.join("scene.toml"), text).load(&mut Random::new(0))?.world.art(), canvas);
        if let Some(rest) = name.strip_prefix("basi") {
            assert_eq!(canvas, Canvas::open(folder.join(format!("basn{rest}")))?, "{name}");
        }
    }
    // These look alike once their gamma is applied, so as stored they must differ.
    assert_ne!(Canvas::open(folder.join("g03n2c08.png"))?, Canvas::open(folder.join("g25n2c08.png"))?);
    assert_eq!(Canvas::open(folder.join("basn0g08.png"))?.pixel((0, 4)), Color::rgb(128, 128, 128));
    Ok(())
}

#[test]
fn a_bare_picture_plays_alike_in_every_format_and_as_the_scene_written_for_it() -> Result<()> {
    let clean = painting(Color::WHITE);
    let painted: Vec<_> = clean.bounds().points().filter(|&at| clean.pixel(at) != Color::WHITE).collect();
    for extension in ["png", "gif", "bmp", "webp", "pgm", "jpg"] {
        let sandbox = Sandbox::new();
        let path = sandbox.path(&format!("my level.{extension}"));
        save(&clean, &path);
        let bare = open(&path)?;
        assert!(bare.assumptions[0].starts_with("the paper colour #FFFFFF is empty"), "{:?}", bare.assumptions);
        let solid = solid_pixels(&bare.world);
        let strays = solid.iter().filter(|at| !painted.contains(at)).count();
        assert!(
            painted.iter().all(|at| solid.contains(at)) && strays <= if extension == "jpg" { 8 } else { 0 },
            "{extension}: {strays}"
        );

        let written = open(&SceneSource::file(&path).write_scene_file()?)?;
        assert!(solid_pixels(&written.world) == solid, "{extension}");
        assert!(written.world.materials().len() >= 3 && written.world.find_material("black").is_some());
        let ends = [bare, written].map(|mut scene| {
            events(&mut scene.world, 100);
            scene.world.players().map(|player| (player.position(), player.ground().len())).collect::<Vec<_>>()
        });
        assert!(ends[0] == ends[1] && ends[0][0].1 > 0);
        assert!(SceneSource::file(&path).write_scene_file().unwrap_err().to_string().contains("exists"));
    }
    Ok(())
}

#[test]
fn a_real_mask_works_by_default() -> Result<()> {
    let sandbox = Sandbox::new();
    let mut mask = Canvas::new((2048, 32768))?;
    mask.clear(Color::WHITE.with_alpha(0));
    mask.draw(Rect::new((0, 17_000), (2048, 15_768)), Color::BLACK);
    mask.save_png(sandbox.path("mask.png"))?;
    let mut run = Run::start(0, |random| Scene::open(sandbox.path("mask.png"), random))?;
    run.wait(100)?;
    let world = run.game().world();
    assert_eq!(world.players().next().unwrap().bounds().bottom, 17_000);
    assert_eq!((world.view().size(), world.view().center().y), (Size::new(960, 540), 16_992));
    assert_ne!(run.picture()?.pixel((0, 0)).with_alpha(255), Color::BLACK);
    Ok(())
}

#[test]
fn a_paper_in_doubt_is_asked_for() -> Result<()> {
    let sandbox = Sandbox::new();
    let mut halves = painting(Color::WHITE);
    halves.draw(Rect::new((0, 0), (56, 90)), Color::BLACK);
    halves.save_png(sandbox.path("halves.png"))?;
    let refused = sandbox.run("run halves.png --headless");
    assert!(
        refused.status == 1 && refused.stderr.contains("--paper") && refused.stderr.contains("#000000"),
        "{}",
        refused.stderr
    );
    let world = SceneSource::file(sandbox.path("halves.png")).with_paper(Color::BLACK).load(&mut Random::new(0))?.world;
    assert!(world.material_at((0, 0)).is_none() && world.material_at((119, 0)).is_some());
    assert!(sandbox.play("halves.png --paper black").contains("player hit edge"));
    Ok(())
}

#[test]
fn the_soft_pens_hold_bouncing_movers_for_100_000_ticks() -> Result<()> {
    for file in ["pen-on-black.png", "pen-on-black.jpg", "pen-on-clear.png"] {
        let text = format!("level = '{file}'\n[materials]\nwall = '#FFFF00'");
        let mut world = SceneSource::text(reference("canvas/pen.toml"), text).load(&mut Random::new(0))?.world;
        assert_eq!(*world.art(), Canvas::open(reference("canvas").join(file))?);
        assert_eq!(world.things_in(Rect::new((56, 56), (38, 48))), [], "the blue patch is decoration");
        for (side, speed) in [(1, (2.3, 1.7)), (6, (-1.9, 3.1))] {
            world.spawn(
                block((120, 80), (side, side))
                    .velocity(speed)
                    .on(Target::Scenery, Response::Bounce)
                    .on(Target::Movers, Response::Ignore),
            )?;
        }
        let hits = events(&mut world, 100_000);
        assert!(hits.len() > 2000 && hits.iter().all(|hit| matches!(hit.with(), Some(Thing::Material(_)))), "{file}");

        // No flight shows that there is no hole anywhere; a flood does.
        let (mut reached, mut unread) = (std::collections::HashSet::new(), vec![Point::new(120, 80)]);
        while let Some(at) = unread.pop() {
            assert!(world.bounds().contains(at), "{file} leaks");
            unread.extend(
                Side::ALL
                    .map(|side| at + side.step())
                    .into_iter()
                    .filter(|&next| world.material_at(next).is_none() && reached.insert(next)),
            );
        }
    }
    Ok(())
}

#[test]
fn snapping_takes_fringes_and_thin_strokes_and_nothing_else() -> Result<()> {
    let (olive, orange) = (Color::rgb(190, 190, 0), Color::rgb(255, 165, 0));
    let mut canvas = Canvas::new((90, 30))?;
    canvas.clear(Color::BLACK);
    let strokes = [(2, olive), (8, Color::rgb(100, 100, 0)), (14, orange), (20, Color::rgb(200, 200, 200))];
    strokes.iter().for_each(|&(x, color)| canvas.draw(Line::new((x, 2), (x, 27)), color));
    canvas.draw(Rect::new((29, 4), (14, 14)), Color::rgb(140, 140, 0));
    canvas.draw(Rect::new((30, 5), (12, 12)), olive);
    for (left, width, color) in
        [(50, 10, Color::YELLOW), (60, 1, orange), (61, 1, Color::rgb(255, 60, 0)), (62, 10, Color::RED)]
    {
        canvas.draw(Rect::new((left, 5), (width, 12)), color);
    }
    let row = |canvas: &Canvas| [2, 8, 14, 20, 29, 30, 35, 60, 61].map(|x| canvas.pixel((x, 10)));
    let (original, mut expected) = (canvas.clone(), row(&canvas));
    (expected[0], expected[7], expected[8]) = (Color::YELLOW, Color::YELLOW, Color::RED);
    canvas.snap(&Palette::from([Color::YELLOW, Color::RED]).with_paper(Color::BLACK), Grain::Clean);
    assert_eq!(row(&canvas), expected);

    let mut exact = original.clone();
    exact
        .snap(&Palette::from(Rule::Near { color: Color::YELLOW, tolerance: 0 }).with_paper(Color::BLACK), Grain::Clean);
    assert_eq!(exact, original);
    Ok(())
}

#[test]
fn a_mover_stands_on_its_start_mark_which_is_erased() -> Result<()> {
    let sandbox = Sandbox::new();
    let mut level = painting(Color::WHITE);
    level.draw(Circle::new((100, 70), 4.0), Color::MAGENTA.with_alpha(90));
    level.draw(Circle::new((100, 70), 3.0), Color::MAGENTA);
    level.save_png(sandbox.path("level.png"))?;
    let text = "level = 'level.png'\n[materials]\nrest = 'any'\n[[mover]]\nrect = [0, 0, 4, 10]\nstart = 'magenta'";
    let world = open(sandbox.write("scene.toml", text))?.world;
    assert_eq!(
        (world.movers().next().unwrap().position(), world.scenery()),
        (Point::new(98, 64), &painting(Color::WHITE))
    );
    Ok(())
}

#[test]
fn a_picture_is_turned_as_its_exif_says_whatever_its_name() -> Result<()> {
    use image::ImageEncoder;
    let (sandbox, mut bytes) = (Sandbox::new(), Vec::new());
    let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    let quarter_turn = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(quarter_turn.to_vec()).unwrap();
    encoder.write_image(&[0, 255], 2, 1, image::ExtendedColorType::L8).unwrap();
    let canvas = Canvas::open(sandbox.write("photo.jpg", bytes))?;
    assert_eq!((canvas.size(), canvas.pixel((0, 1))), (Size::new(1, 2), Color::WHITE));
    Ok(())
}

/// A start dab, a coin and lava along a floor, painted with a soft brush.
fn soft_course(paper: Color, blur: f32) -> image::DynamicImage {
    let mut level = Canvas::new((240, 100)).unwrap();
    level.clear(paper);
    level.draw(Circle::new((20, 55), 6.0), Color::MAGENTA);
    level.draw(Circle::new((90, 66), 5.0), Color::hex(0xFFD700));
    level.draw(Rect::new((0, 80), (240, 20)), Color::hex(0x553311));
    level.draw(Rect::new((170, 62), (12, 18)), Color::RED);
    image::DynamicImage::from(level.to_image()).blur(blur)
}

#[test]
fn any_puts_no_shell_round_a_soft_coin_lava_or_start_mark() -> Result<()> {
    let sandbox = Sandbox::new();
    for (name, blur) in [("a.png", 0.5), ("b.png", 1.3), ("c.jpg", 0.5)] {
        soft_course(Color::WHITE, blur).to_rgb8().save(sandbox.path(name)).unwrap();
        let scene = format!(
            "level = '{name}'\ngravity = [0, 0.4]\n[materials]\nlava = 'red'\ncoin = 'gold'\nrock = 'any'\n\
             [[mover]]\nname = 'hero'\nrect = [0, 0, 8, 16]\nstart = 'magenta'\nwalk = true\nvelocity = [1, 0]\n\
             on = {{ lava = 'vanish', coin = 'collect' }}"
        );
        let mut world = open(sandbox.write("scene.toml", scene))?.world;
        let mut story = story(&mut world, 200);
        story.retain(|line| line != "hero hit rock");
        assert_eq!(story, ["hero collect coin", "hero hit lava", "hero vanish"], "{name}");
    }
    Ok(())
}

#[test]
fn a_collected_patch_leaves_no_ring() -> Result<()> {
    let gold = Color::hex(0xFFD700);
    for paper in [gold.with_alpha(0), Color::WHITE] {
        let mut level = Canvas::from_image(soft_course(paper, 1.3).into_rgba8())?;
        level.snap(&Palette::from(gold).with_paper(Color::WHITE), Grain::Clean);
        let mut world = World::from_canvas(&level);
        world.set_paper(Color::WHITE)?;
        let coin = world.add_material(Material::new("coin", gold))?;
        world.spawn(block((70, 64), (4, 4)).velocity((30, 0)).on(coin, Response::Collect))?;
        world.tick();
        assert!(world.art().read(Rect::new((75, 52), (30, 23))).all(|pixel| pixel.a == 0 || pixel == paper));
    }
    Ok(())
}

#[test]
fn a_new_scene_names_small_patches_and_no_soft_edges() -> Result<()> {
    let sandbox = Sandbox::new();
    soft_course(Color::WHITE, 0.7).save(sandbox.path("a.png")).unwrap();
    let world = open(&SceneSource::file(sandbox.path("a.png")).write_scene_file()?)?.world;
    let colors: Vec<_> = world.materials().filter_map(|(_, material)| material.rule.color()).collect();
    assert_eq!(colors, [0x553311, 0xFF0000, 0xFFD700].map(Color::hex));
    assert!(world.players().next().unwrap().bounds().contains((20, 55)), "the magenta dab is the start");
    Ok(())
}

#[test]
fn in_a_jpeg_a_brown_line_or_edge_does_not_turn_into_lava() -> Result<()> {
    let (sandbox, brown) = (Sandbox::new(), Color::hex(0x553311));
    let mut level = Canvas::new((200, 100))?;
    level.clear(Color::WHITE);
    level.draw(Line::new((5, 5), (90, 40)), brown);
    level.draw(Rect::new((0, 80), (100, 20)), brown);
    level.draw(Line::new((120, 0), (190, 99)).width(2.0), Color::RED);
    image::DynamicImage::from(level.to_image()).blur(0.5).to_rgb8().save(sandbox.path("a.jpg")).unwrap();
    for rest in ["", "rock = 'any'"] {
        let world = open(sandbox.write("a.toml", format!("level = 'a.jpg'\n[materials]\nlava = 'red'\n{rest}")))?.world;
        let lava = world.find_material("lava");
        assert_eq!(
            Rect::new((0, 0), (110, 100)).points().filter(|&at| world.material_at(at) == lava).count(),
            0,
            "{rest}"
        );
        assert!((0..100).all(|y| (110..200).any(|x| world.material_at((x, y)) == lava)), "{rest}");
    }
    Ok(())
}
