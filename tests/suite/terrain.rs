//! Scenery that changes, movers that it buries, trails and rays.

use pixelprobe::*;

use crate::support::*;

#[test]
fn carving_wakes_what_rests_on_it_and_spares_steel() -> Result<()> {
    let (mut world, _) = walled((100, 100));
    let steel = world.add_material(Material::new("steel", Color::WHITE))?;
    world.paint(Rect::new((0, 50), (100, 50)), WALL);
    world.paint(Rect::new((0, 65), (100, 1)), Color::WHITE);
    world.decorate(Rect::new((0, 50), (100, 50)), Color::GREEN);
    let id = world.spawn(block((48, 46), (4, 4)).name("box").gravity((0.0, 0.5)))?;
    assert_eq!(story(&mut world, 20), ["box hit wall"]);
    assert!(world.is_at_rest());
    world.take_damage();

    world.paint_sparing(Circle::new((50, 50), 25.0), Paint::Erase, &[steel]);
    assert_eq!([55, 65, 80].map(|y| world.art().pixel((50, y))), [Color::TRANSPARENT, Color::GREEN, Color::GREEN]);
    assert_eq!(world.take_damage().into_iter().fold(Rect::default(), Rect::union), Rect::new((25, 25), (50, 50)));
    assert_eq!((story(&mut world, 20), position(&world, id)), (vec!["box hit steel".into()], (48, 61)));
    Ok(())
}

#[test]
fn a_clone_is_not_changed_with_the_original() -> Result<()> {
    let (mut world, wall) = walled((100, 100));
    world.paint(world.bounds(), WALL);
    let before = world.clone();
    world.carve(Circle::new((50, 50), 9.0));
    assert_eq!([before.material_at((50, 50)), world.material_at((50, 50))], [Some(wall), None]);
    Ok(())
}

#[test]
fn a_buried_mover_is_freed_once_to_the_nearest_open_place() -> Result<()> {
    let (mut world, wall) = walled((100, 100));
    let id = world.spawn(block((40, 40), (10, 10)))?;
    world.tick();
    world.paint(Rect::new((20, 20), (23, 60)), WALL);
    assert_eq!(
        events(&mut world, 9),
        [Event::Freed { mover: id, with: wall.into(), from: Point::new(40, 40), to: Point::new(43, 40) }]
    );
    Ok(())
}

#[test]
fn it_is_not_freed_across_another_wall() -> Result<()> {
    let (mut world, _) = walled((200, 12));
    world.paint(Rect::new((47, 0), (1, 12)), WALL);
    world.paint(Rect::new((49, 0), (60, 12)), WALL);
    let id = world.spawn(block((50, 4), (4, 4)))?;
    world.tick();
    assert_eq!(position(&world, id), (109, 4));
    Ok(())
}

#[test]
fn with_no_way_out_it_is_crushed_once_and_stays_still_until_dug_out() -> Result<()> {
    let (mut world, _) = walled((40, 40));
    world.paint(world.bounds(), WALL);
    let id = world.spawn(block((10, 10), (4, 4)).name("box").gravity((0, 1)).velocity((3, 0)))?;
    assert_eq!((story(&mut world, 30), position(&world, id)), (vec!["box crushed wall".into()], (10, 10)));
    assert!(world.is_at_rest());
    world.carve(Rect::new((10, 10), (4, 20)));
    assert_eq!((story(&mut world, 30), position(&world, id)), (vec!["box hit wall".into()], (10, 26)));
    Ok(())
}

#[test]
fn water_drawn_or_drained_round_a_mover_is_entered_and_left() -> Result<()> {
    let (mut world, water) = walled((40, 40));
    world.spawn(block((10, 10), (4, 4)).name("box").on(water, Response::Pass))?;
    world.tick();
    world.paint(world.bounds(), WALL);
    assert_eq!(story(&mut world, 3), ["box enter wall"]);
    world.carve(world.bounds());
    assert_eq!(story(&mut world, 3), ["box leave wall"]);
    Ok(())
}

#[test]
fn a_trail_is_hit_only_when_a_loop_closes() -> Result<()> {
    for (radius, speed) in [(0.75, 1.0), (3.0, 1.0), (3.0, 4.0), (6.0, 2.5)] {
        let (mut world, wall) = walled((300, 300));
        let id = world.spawn(Mover::new(Circle::new((150.5, 50.5), radius)).trail(WALL).on(wall, Response::Stop))?;
        let mut turned = 0.0;
        // A straight run and then a tightening curve, which comes round to it.
        while world.events().is_empty() {
            turned += if world.ticks() as f32 * speed > 40.0 { speed * (1.0 + turned / 900.0) } else { 0.0 };
            world.mover_mut(id)?.set_velocity(Vec2::from_degrees(turned) * speed)?;
            world.tick();
            assert!(turned < 2000.0 || radius < 1.0);
            if turned > 300.0 {
                world.mover_mut(id)?.set_velocity((0.0, -speed))?;
                assert_eq!(story(&mut world, 200), [format!("{} hit wall", world.name(id))], "r{radius}");
                break;
            }
        }
        assert!(turned > 300.0, "r{radius} hit its fresh trail after {turned}°");
        assert_all_free(&world);
    }
    Ok(())
}

#[test]
fn a_trail_has_no_gaps_and_blocks_others_in_the_same_tick() -> Result<()> {
    let (mut world, wall) = walled((99, 99));
    world.spawn(block((0, 50), (1, 1)).velocity((90, 0)).trail(WALL))?;
    let late = world.spawn(block((40, 0), (1, 1)).velocity((0, 90)).trail(WALL))?;
    world.tick();
    assert!((0..90).all(|x| world.material_at((x, 50)) == Some(wall)));
    assert_eq!(position(&world, late), (40, 49));
    Ok(())
}

#[test]
fn a_ray_names_the_nearest_thing_that_blocks_its_mover() -> Result<()> {
    let (mut world, wall) = walled((400, 100));
    let water = world.add_material(Material::new("water", Color::BLUE))?;
    world.paint(Rect::new((40, 0), (9, 100)), Color::BLUE);
    world.paint(Rect::new((300, 0), (1, 100)), WALL);
    let viewer = world.spawn(block((5, 45), (10, 10)).on(water, Response::Pass))?;
    let ball = world.spawn(Mover::new(Circle::new((200, 64), 20.0)))?;
    let (ray, probe) = (Ray::new((10, 50), (1, 0)), world.probe_as(viewer)?);

    assert_eq!(world.probe().cast(ray).map(|hit| (hit.with, hit.distance)), Some((viewer.into(), 0.0)));
    let hit = probe.cast(ray).unwrap();
    assert_eq!((hit.with, hit.at), (ball.into(), Point::new(185, 50)));
    assert!(hit.normal.dot(Vec2::new(-14.5, -13.5).normalized()) > 0.99);
    let hit = probe.without_movers().cast(ray).unwrap();
    assert_eq!((hit.with, hit.distance, hit.normal, hit.color), (wall.into(), 290.0, Vec2::new(-1.0, 0.0), WALL));
    Ok(())
}

#[test]
fn rays_in_a_world_match_rays_on_its_canvas() -> Result<()> {
    let mut random = Random::new(1);
    for _ in 0..20 {
        let (canvas, _) = crate::probing::terrain(&mut random, Size::new(230, 170));
        let mut world = World::from_canvas(&canvas);
        world.add_material(Material::new("all", Rule::Any))?;
        let rays: Vec<_> = Ray::new(point_in(&mut random, canvas.bounds()), (1, 0)).fan(360, 360.0).collect();
        let on_canvas =
            canvas.probe(Rule::Any).cast_all(&rays).into_iter().map(|hit| hit.map(|hit| (hit.at, hit.normal)));
        assert!(on_canvas.eq(world.probe().cast_all(&rays).into_iter().map(|hit| hit.map(|hit| (hit.at, hit.normal)))));
    }
    Ok(())
}
