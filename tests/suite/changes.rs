//! Movers whose surroundings or responses change under them, and contacts that come more than once in a tick.

use pixelprobe::*;

use crate::support::*;

/// A box that has come to rest on a floor at y = 50.
fn resting() -> Result<(World, MaterialId, MoverId)> {
    let (mut world, wall) = walled((100, 100));
    world.paint(Rect::new((0, 50), (100, 5)), WALL);
    let id = world.spawn(block((20, 40), (10, 10)).name("box").gravity((0.0, 0.3)))?;
    story(&mut world, 10);
    assert!(world.is_at_rest());
    Ok((world, wall, id))
}

#[test]
fn a_resting_mover_meets_lava_that_is_painted_under_part_of_it() -> Result<()> {
    let (mut world, ..) = resting()?;
    world.add_material(Material::new("lava", Color::RED))?;
    story(&mut world, 5);
    world.paint(Rect::new((21, 50), (9, 5)), Color::RED);
    assert_eq!(story(&mut world, 5), ["box hit lava"]);
    assert!(world.is_at_rest());
    Ok(())
}

#[test]
fn a_resting_mover_falls_once_it_passes_its_floor() -> Result<()> {
    let (mut world, wall, id) = resting()?;
    world.mover_mut(id)?.set_response(wall, Response::Pass)?;
    assert_eq!(story(&mut world, 60), ["box enter wall", "box leave wall", "box hit edge"]);
    Ok(())
}

#[test]
fn a_new_response_takes_effect_during_an_overlap() -> Result<()> {
    let (mut world, wall) = walled((100, 100));
    world.paint(Rect::new((0, 0), (50, 50)), WALL);
    let id = world.spawn(block((20, 20), (4, 4)).name("box").on(wall, Response::Pass))?;
    assert_eq!(story(&mut world, 3), ["box enter wall"]);
    world.mover_mut(id)?.set_response(wall, Response::Vanish)?;
    assert_eq!(story(&mut world, 3), ["box leave wall", "box hit wall", "box vanish"]);
    Ok(())
}

#[test]
fn a_mover_is_not_braced_by_a_wall_that_has_gone() -> Result<()> {
    let (mut world, _) = walled((200, 20));
    world.paint(Rect::new((100, 0), (5, 20)), WALL);
    let ball = |x| block((x, 5), (10, 10)).velocity((2, 0)).on(Target::Movers, Response::Bounce);
    let target = world.spawn(ball(85))?;
    story(&mut world, 10);
    world.carve(world.bounds());
    let cue = world.spawn(ball(70))?;
    story(&mut world, 10);
    assert_eq!([velocity(&world, cue), velocity(&world, target)], [(0.0, 0.0), (2.0, 0.0)]);
    Ok(())
}

#[test]
fn following_is_no_meeting_whatever_the_response_and_order() -> Result<()> {
    for (response, platform) in [(Response::Pass, false), (Response::Collect, false), (Response::Slide, true)] {
        for order in [[10, 22], [22, 10]] {
            let mut world = World::new((200, 20))?;
            for x in order {
                let mover = block((x, 5), (10, 10)).velocity((3, 0)).on(Target::Movers, response);
                world.spawn(if platform { mover.platform() } else { mover })?;
            }
            assert_eq!(story(&mut world, 10), [""; 0], "{response:?} from {order:?}");
            assert_eq!(world.movers().map(|mover| mover.position().x - 30).collect::<Vec<_>>(), order);
        }
    }
    Ok(())
}

#[test]
fn a_contact_is_reported_once_a_tick() -> Result<()> {
    let mut random = Random::new(1);
    let mut world = World::new((120, 120))?;
    let ball = always(Mover::new(Circle::new((0, 0), 5.0)), Response::Bounce);
    for id in world.scatter(ball, 60, world.bounds(), &mut random)? {
        world.mover_mut(id)?.set_velocity(Vec2::from_degrees(random.float(0.0..360.0)) * 4.0)?;
    }
    for _ in 0..500 {
        let events = events(&mut world, 1);
        assert!(events.iter().enumerate().all(|(index, event)| !events[..index].contains(event)), "{events:?}");
    }
    Ok(())
}

#[test]
fn being_blocked_by_a_mover_that_then_passes_in_is_one_hit() -> Result<()> {
    let mut world = World::new((100, 20))?;
    world.spawn(block((10, 5), (10, 10)).name("box").velocity((2, 0)))?;
    world.spawn(block((21, 5), (10, 10)).name("ghost").velocity((-2, 0)).on(Target::Movers, Response::Pass))?;
    assert_eq!(story(&mut world, 1), ["box hit ghost", "ghost hit box", "ghost enter box"]);
    Ok(())
}

#[test]
fn a_fast_platform_reverses_a_mover_once() -> Result<()> {
    for speed in [4, 5] {
        let mut world = World::new((200, 20))?;
        world.spawn(block((10, 5), (10, 10)).name("ram").platform().velocity((speed, 0)))?;
        let id = world
            .spawn(block((20, 5), (10, 10)).name("box").velocity((-0.5, 0.0)).on(Target::Movers, Response::Reverse))?;
        assert_eq!(story(&mut world, 1), ["ram hit box", "box hit ram"]);
        assert_eq!(velocity(&world, id), (0.5, 0.0));
    }
    Ok(())
}

#[test]
fn a_walker_reverses_at_a_wall_of_its_floors_material() -> Result<()> {
    let (mut world, wall) = walled((200, 100));
    world.paint(Rect::new((0, 80), (200, 20)), WALL);
    world.paint(Rect::new((100, 0), (5, 80)), WALL);
    let walker = block((70, 70), (10, 10)).gravity((0.0, 0.4)).walk(Walk::default());
    let id = world.spawn(walker.velocity((2, 0)).on(wall, Response::Reverse))?;
    story(&mut world, 25);
    assert_eq!((velocity(&world, id), position(&world, id).1), ((-2.0, 0.0), 70));
    Ok(())
}

#[test]
fn springy_bounces_stay_within_the_speed_limit() -> Result<()> {
    let mut world = World::new((1300, 10))?;
    for index in 0..300 {
        let mover = block((index * 4, 2), (4, 4)).restitution(10.0).velocity((i32::from(index % 2 == 0), 0));
        world.spawn(always(mover, Response::Bounce))?;
    }
    for _ in 0..5 {
        world.tick();
        assert!(world.movers().all(|mover| mover.velocity().x.abs() <= limits::SPEED));
    }
    Ok(())
}

#[test]
fn wrapping_meets_a_mover_that_straddles_the_edge() -> Result<()> {
    let mut world = World::new((100, 20))?;
    world.spawn(block((-5, 5), (10, 10)).name("post").on(Target::Edge, Response::Ignore))?;
    world.spawn(block((80, 5), (10, 10)).name("box").velocity((2, 0)).on(Target::Edge, Response::Wrap))?;
    assert_eq!(story(&mut world, 40), ["box hit post", "post hit box"]);
    Ok(())
}

#[test]
fn a_platform_crushes_what_it_pushes_round_the_edge_at_a_wall() -> Result<()> {
    let (mut world, _) = walled((100, 20));
    world.paint(Rect::new((0, 0), (5, 20)), WALL);
    let wrapping = |x| block((x, 5), (10, 10)).on(Target::Edge, Response::Wrap);
    world.spawn(wrapping(60).name("ram").platform().velocity((1, 0)))?;
    world.spawn(wrapping(80).name("box"))?;
    assert_eq!(story(&mut world, 60), ["ram hit box", "box hit ram", "box hit wall", "box crushed ram"]);
    assert!(world.touching_pairs().iter().all(|touch| touch.shared == 0));
    Ok(())
}

#[test]
fn a_fast_mover_wraps_round_onto_its_own_trail() -> Result<()> {
    let (mut world, _) = walled((100, 20));
    let id = world
        .spawn(block((50, 5), (2, 2)).name("it").velocity((250, 0)).trail(WALL).on(Target::Edge, Response::Wrap))?;
    assert_eq!(story(&mut world, 1), ["it hit wall"]);
    assert_eq!(position(&world, id), (48, 5));
    Ok(())
}

#[test]
fn a_route_goes_round_under_gravity_flying_or_on_foot() -> Result<()> {
    let (mut world, _) = walled((200, 100));
    world.set_gravity((0.0, 0.4))?;
    world.paint(Rect::new((0, 80), (200, 20)), WALL);
    let bat = world.spawn(block((10, 30), (8, 8)).route([(100, 30), (10, 30)], 2.0))?;
    let guard = world.spawn(block((10, 70), (8, 10)).walk(Walk::default()).route([(100, 80), (10, 0)], 2.0))?;
    for x in [100, 10, 100] {
        story(&mut world, 45);
        assert_eq!([position(&world, bat), position(&world, guard)], [(x, 30), (x, 70)]);
    }
    Ok(())
}

#[test]
fn the_strip_of_a_mover_about_to_wrap_is_the_one_that_it_then_reads() -> Result<()> {
    let (mut world, _) = walled((40, 20));
    world.paint(Rect::new((0, 6), (1, 1)), WALL);
    let id = world.spawn(block((39, 5), (3, 2)).velocity((1, 0)).watch().on(Target::Edge, Response::Wrap))?;
    let foreseen = world.mover(id)?.strip(Side::Right);
    assert_eq!(foreseen.pixels, [(Point::new(0, 5), Color::TRANSPARENT), (Point::new(0, 6), WALL)]);
    world.tick();
    assert_eq!(world.strips(), [(id, foreseen)]);
    Ok(())
}

#[test]
fn the_part_of_a_mover_that_is_outside_the_world_meets_nothing() -> Result<()> {
    let leaving = |mover: Mover| mover.on(Target::Edge, Response::Pass);
    // A hook whose bar reaches in by one pixel, and whose prong hangs outside.
    let hook = Shape::Union(vec![Rect::new((-9, 30), (10, 1)).into(), Rect::new((-9, 30), (1, 10)).into()]);
    for start in 0..40 {
        let mut world = World::new((65, 63))?;
        world.spawn(leaving(Mover::new(hook.clone())))?;
        let dot = world.spawn(leaving(block((start, 36), (1, 1))).velocity((-70, 0)))?;
        let (probe, body) = (world.probe_as(dot)?, world.mover(dot)?.silhouette());
        assert_eq!(probe.sweep(&body, (-70, 0)).hit, None);
        assert_eq!(probe.cast(Ray::new((start, 36), (-1, 0))), None);
        assert_eq!(probe.sweep(&body.at((start + 1, 30)), (-70, 0)).position, Point::new(1, 30));
        world.tick();
        assert_eq!(position(&world, dot), (start - 70, 36));
    }
    Ok(())
}
