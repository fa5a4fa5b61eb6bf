//! Calls that games make on a world between its ticks.

use pixelprobe::*;

use crate::support::*;

#[test]
fn a_carve_counts_the_pixels_of_each_material() -> Result<()> {
    let ((mut world, wall), mut random) = (walled((150, 150)), Random::new(3));
    let gold = world.add_material(Material::new("gold", Color::RED))?;
    for color in [WALL, Color::RED, Color::BLUE].repeat(12) {
        world.paint(Circle::new(point_in(&mut random, world.bounds()), random.float(3.0..40.0)), color);
    }
    for _ in 0..60 {
        let shape = Shape::from(Circle::new(point_in(&mut random, world.bounds().grown(20)), random.int(1..30) as f32));
        let under: Vec<_> =
            world.bounds().points().filter(|&at| crate::naive::covers(&shape, at) == Some(true)).collect();
        let count = |color| under.iter().filter(|&&at| world.scenery().pixel(at) == color).count() as u64;
        let (expected, carved) = ([count(WALL), count(Color::RED)], world.carve(shape.clone()));
        assert_eq!(([carved.of(wall), carved.of(gold)], carved.total()), (expected, expected[0] + expected[1]));
    }
    Ok(())
}

#[test]
fn edited_pixels_collide_at_once_and_count_as_damage() -> Result<()> {
    let (mut world, _) = walled((100, 100));
    world.paint(Rect::new((0, 20), (100, 1)), WALL);
    let id = world.spawn(block((50, 16), (4, 4)).gravity((0, 1)))?;
    events(&mut world, 5);
    world.take_damage();
    world.edit(Rect::new((40, 20), (900, 50)), |rows| {
        rows[0].fill(Color::TRANSPARENT);
        rows[45][12] = WALL;
    });
    assert_eq!(world.take_damage().into_iter().reduce(Rect::union), Some(Rect::new((40, 20), (60, 50))));
    events(&mut world, 20);
    assert_eq!(position(&world, id), (50, 61));
    Ok(())
}

#[test]
fn translucent_paint_opens_no_hole() -> Result<()> {
    let (mut world, wall) = walled((20, 20));
    let water = world.add_material(Material::new("water", Color::BLUE))?;
    world.spawn(block((0, 0), (1, 1)).on(water, Response::Pass))?;
    world.paint(Rect::new((10, 0), (1, 20)), WALL);
    world.paint(Rect::new((5, 5), (10, 2)), Color::RED.with_alpha(90));
    world.paint(Rect::new((5, 10), (10, 2)), Color::BLUE.with_alpha(90));
    assert_eq!(
        [(10, 5), (10, 10), (9, 5), (9, 10)].map(|at| world.material_at(at)),
        [Some(wall), Some(wall), None, Some(water)]
    );
    assert_eq!(world.art().pixel((10, 5)), crate::naive::blend(Color::RED.with_alpha(90), WALL));
    Ok(())
}

#[test]
fn a_batch_runs_once_for_the_scenery_and_its_art_and_new_art_is_damage() -> Result<()> {
    let ((mut world, _), mut runs) = (walled((40, 40)), 0);
    let mut art = Canvas::new((40, 40))?;
    art.clear(Color::GREEN);
    world.take_damage();
    world.set_art(&art)?;
    assert_eq!(world.take_damage().into_iter().reduce(Rect::union), Some(world.bounds()));
    world.batch(|batch| {
        runs += 1;
        batch.draw(Rect::new((runs, 0), (1, 1)), WALL);
    });
    assert_eq!((runs, world.scenery().pixel((1, 0)), world.art().pixel((1, 0))), (1, WALL, WALL));
    Ok(())
}

#[test]
fn the_mover_that_was_spawned_last_is_on_top() -> Result<()> {
    let (mut world, mut view) = (World::new((9, 9))?, Canvas::new((9, 9))?);
    let square = |color| always(block((0, 0), (9, 9)), Response::Ignore).color(color);
    let first = world.spawn(square(Color::RED))?;
    world.spawn(square(Color::GREEN))?;
    world.remove(first)?;
    events(&mut world, 2);
    world.spawn(square(Color::BLUE))?;
    world.render(&mut view);
    assert_eq!(view.pixel((4, 4)), Color::BLUE);
    Ok(())
}

#[test]
fn a_group_a_gravity_and_a_hitbox_can_be_set_later() -> Result<()> {
    let mut world = World::new((50, 100))?;
    let ghosts = world.group("ghosts");
    let (faller, shelf) = (block((10, 0), (6, 6)).on(ghosts, Response::Pass), block((0, 50), (50, 2)));
    let (faller, shelf) = (world.spawn(faller)?, world.spawn(shelf)?);
    events(&mut world, 3);
    let mut mover = world.mover_mut(faller)?;
    mover.set_gravity(Some(Vec2::new(0.0, 1.0)))?;
    assert!(mover.set_hitbox(Some(Rect::new((0, 0), (6, 2)).into()))? && mover.gravity().y == 1.0);
    events(&mut world, 30);
    assert_eq!(position(&world, faller), (10, 48));
    world.mover_mut(shelf)?.set_group(Some(ghosts))?;
    events(&mut world, 30);
    assert_eq!(position(&world, faller), (10, 98));
    Ok(())
}

#[test]
fn the_tick_a_probe_and_a_movers_response_agree() -> Result<()> {
    let responses = [Response::Slide, Response::Bounce, Response::Stop, Response::Pass, Response::Ignore];
    for (response, side) in responses.into_iter().flat_map(|response| Side::ALL.map(|side| (response, side))) {
        for (one_way, is_mover) in [(None, false), (None, true), (Some(Side::Down), false), (Some(Side::Down), true)] {
            let (mut world, obstacle) =
                (World::new((100, 100))?, Rect::new(Point::new(40, 40) + side.step() * 12, (20, 20)));
            let thing: Thing = if is_mover {
                let id = world.spawn(Mover::new(obstacle).platform())?;
                world.mover_mut(id)?.set_one_way(one_way)?;
                id.into()
            } else {
                world.paint(obstacle, WALL);
                let wall = Material::new("wall", WALL);
                world.add_material(one_way.into_iter().fold(wall, Material::one_way))?.into()
            };
            let id = world.spawn(always(block((48, 48), (4, 4)), response).velocity(side.step()))?;
            let blocks =
                !matches!(response, Response::Pass | Response::Ignore) && one_way.is_none_or(|way| way == side);
            let mover = world.mover(id)?;
            assert_eq!(!matches!(mover.response(thing, side), Response::Pass | Response::Ignore), blocks);
            assert_eq!(world.probe_as(id)?.sweep(&mover.silhouette(), side.step()).hit.is_some(), blocks);
            assert_eq!(
                events(&mut world, 1).iter().any(|event| matches!(*event, Event::Hit { mover, .. } if mover == id)),
                blocks
            );
        }
    }
    Ok(())
}

#[test]
fn a_ray_sees_only_the_materials_that_it_is_told_to() -> Result<()> {
    let (mut world, wall) = walled((100, 9));
    world.add_material(Material::new("glass", Color::BLUE))?;
    world.paint(Rect::new((30, 0), (1, 9)), Color::BLUE);
    world.paint(Rect::new((70, 0), (1, 9)), WALL);
    let column = |probe: WorldProbe| probe.cast(Ray::new((0, 4), (1, 0))).map(|hit| hit.at.x);
    assert_eq!([column(world.probe()), column(world.probe().seeing(&[wall]))], [Some(30), Some(70)]);
    Ok(())
}

#[test]
fn one_that_passes_and_grazes_another_gives_it_one_hit() -> Result<()> {
    for (degrees, speed) in
        (0..360).step_by(7).flat_map(|degrees| [3.0, 17.0, 90.0].map(|speed| (degrees as f32, speed)))
    {
        let (mut world, way) = (World::new((400, 400))?, Vec2::from_degrees(degrees));
        world.spawn(Mover::new(Circle::new((200, 200), 20.0)).name("post"))?;
        let start = (Vec2::new(200.0, 200.0) + way.perpendicular() * 23.5 - way * 70.0).round();
        world.spawn(always(Mover::new(Circle::new(start, 5.0)), Response::Pass).name("ghost").velocity(way * speed))?;
        let lines = story(&mut world, (140.0 / speed) as usize + 1);
        assert_eq!(
            lines.iter().filter(|line| *line == "post hit ghost").count(),
            1,
            "{degrees}° at {speed}: {lines:?}"
        );
    }
    Ok(())
}

#[test]
fn a_scene_and_a_level_load_from_bytes() -> Result<()> {
    let path = in_project("assets/cave/level.png");
    let picture = std::fs::read(&path).unwrap();
    assert_eq!(Canvas::from_bytes(&picture)?, Canvas::open(&path)?);
    assert_eq!(Sprite::from_bytes(&picture)?.size(), Canvas::open(&path)?.size());
    let scene = SceneSource::bytes("nowhere/level.png", picture)?.load(&mut Random::new(0))?;
    assert!(
        scene.files.is_empty()
            && scene.world.fingerprint() == Scene::open(path, &mut Random::new(0))?.world.fingerprint()
    );
    let scene = SceneSource::bytes("nowhere/a.toml", &b"size = [3, 2]"[..])?.load(&mut Random::new(0))?;
    assert_eq!(scene.world.bounds().size(), Size::new(3, 2));
    Ok(())
}
