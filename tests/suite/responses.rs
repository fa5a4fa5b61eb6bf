//! What movers do at walls, at the edge and at each other.

use pixelprobe::*;

use crate::support::*;

#[test]
fn each_response_to_a_wall_gives_its_velocity() -> Result<()> {
    use Response::*;
    for (response, expected) in
        [(Slide, (0.0, 1.0)), (Stop, (0.0, 0.0)), (Bounce, (-3.0, 1.0)), (Reverse, (-3.0, -1.0)), (Ignore, (3.0, 1.0))]
    {
        let (mut world, wall) = walled((100, 100));
        world.paint(Rect::new((30, 0), (1, 100)), WALL);
        let id = world.spawn(block((20, 20), (5, 5)).name("box").velocity((3, 1)).on(wall, response))?;
        let told = story(&mut world, 6);
        assert_eq!(told, if response == Ignore { vec![] } else { vec!["box hit wall"] });
        assert_eq!(velocity(&world, id), expected, "{response:?}");
    }
    Ok(())
}

#[test]
fn tenths_of_a_pixel_add_up_exactly() -> Result<()> {
    let mut world = World::new((100, 100))?;
    let id = world.spawn(block((50, 50), (1, 1)).velocity((0.1, -0.2)))?;
    events(&mut world, 9);
    assert_eq!(position(&world, id), (50, 49));
    events(&mut world, 91);
    assert_eq!(position(&world, id), (60, 30));
    Ok(())
}

#[test]
fn a_dot_cannot_slip_through_a_diagonal() -> Result<()> {
    for speed in [(1, 1), (2, 2), (7, 5), (1, 30), (9999, 10_000)] {
        let (mut world, _) = walled((60, 60));
        world.paint(Line::new((0, 59), (59, 0)), WALL);
        let ids = [(10, 10), (10, 11)]
            .map(|at| world.spawn(always(block(at, (1, 1)).velocity(speed), Response::Bounce)).unwrap());
        for _ in 0..500 {
            world.tick();
            assert!(ids.iter().map(|&id| position(&world, id)).all(|(x, y)| x + y < 59));
        }
    }
    Ok(())
}

#[test]
fn a_box_going_diagonally_hits_one_pixel_at_its_corner() -> Result<()> {
    for speed in [1, 5, 1000] {
        let (mut world, wall) = walled((99, 99));
        world.paint(Rect::new((30, 30), (1, 1)), WALL);
        world.spawn(block((10, 10), (8, 8)).velocity((speed, speed)).on(wall, Response::Stop))?;
        assert!(matches!(events(&mut world, 20)[..], [Event::Hit { at: Point { x: 30, y: 30 }, .. }]));
    }
    Ok(())
}

#[test]
fn a_thin_pass_material_is_entered_and_left_once_at_any_speed() -> Result<()> {
    for speed in [0.3, 0.5, 1.0, 1.7, 3.0, 31.0, 33.0, 64.5, 999.0, 1000.0] {
        for size in [1, 6, 40] {
            let (mut world, wall) = walled((3000, 50));
            world.paint(Rect::new((100, 0), (1, 50)), WALL);
            world.spawn(block((20, 2), (size, size)).name("box").velocity((speed, 0.0)).on(wall, Response::Pass))?;
            assert_eq!(
                story(&mut world, (200.0 / speed) as usize + 1),
                ["box enter wall", "box leave wall"],
                "{speed} {size}"
            );
        }
    }
    Ok(())
}

#[test]
fn following_at_the_same_velocity_is_no_hit_in_either_order() -> Result<()> {
    for (speed, gap, size) in [(1.0, 3, 10), (5.0, 3, 10), (2.5, 0, 10), (50.0, 3, 10), (7.0, 3, 40)] {
        for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
            for down in [false, true] {
                let mut world = World::new((2000, 2000))?;
                let along = |distance: f32| if down { Vec2::new(0.0, distance) } else { Vec2::new(distance, 0.0) };
                let start = |index: i32| along((100 + index * (size + gap)) as f32).round();
                let ids = order.map(|index| {
                    world.spawn(block((0, 0), (size, size)).at(start(index)).velocity(along(speed))).unwrap()
                });
                assert_eq!(events(&mut world, 30), []);
                assert_eq!(
                    ids.map(|id| world.mover(id).unwrap().position()),
                    order.map(|index| start(index) + along(30.0 * speed).round())
                );
            }
        }
    }
    Ok(())
}

#[test]
fn two_fast_movers_head_on_never_cross() -> Result<()> {
    for speed in [3, 100, 10_000] {
        let mut world = World::new((500, 9))?;
        let ids = [(10, speed), (480, -speed)].map(|(x, speed)| {
            world.spawn(always(block((x, 4), (1, 1)).velocity((speed, 0)), Response::Bounce)).unwrap()
        });
        for _ in 0..300 {
            world.tick();
            assert!(position(&world, ids[0]) < position(&world, ids[1]));
        }
    }
    Ok(())
}

#[test]
fn lava_flush_with_the_floor_is_hit_at_any_speed() -> Result<()> {
    for (speed, walker) in [(0.4, false), (1.0, true), (30.0, false), (300.0, true)] {
        let (mut world, _) = walled((400, 50));
        let lava = world.add_material(Material::new("lava", Color::RED))?;
        world.paint(Rect::new((0, 40), (400, 10)), WALL);
        world.paint(Rect::new((100, 40), (2, 10)), Color::RED);
        let mover =
            block((10, 30), (10, 10)).name("box").velocity((speed, 0.0)).gravity((0.0, 0.1)).on(lava, Response::Vanish);
        world.spawn(if walker { mover.walk(Walk::default()) } else { mover })?;
        assert_eq!(story(&mut world, 300), ["box hit wall", "box hit lava", "box vanish"], "{speed}");
    }
    Ok(())
}

#[test]
fn a_bullet_hits_the_right_one_of_two_overlapping_enemies() -> Result<()> {
    for (row, expected) in [(12, &["a"][..]), (27, &["b"]), (17, &["a", "b"])] {
        let mut world = World::new((200, 50))?;
        for (name, y) in [("a", 10), ("b", 15)] {
            world.spawn(
                block((100, y), (10, if name == "a" { 10 } else { 15 }))
                    .name(name)
                    .color(Color::RED)
                    .on(Target::Movers, Response::Pass),
            )?;
        }
        world.tick();
        let bullet = world.spawn(block((0, row), (1, 1)).velocity((500, 0)).on(Target::Movers, Response::Vanish))?;
        let hits =
            events(&mut world, 1).into_iter().filter(|event| event.mover() == bullet).filter_map(|event| event.with());
        assert_eq!(hits.map(|with| world.name(with).to_string()).collect::<Vec<_>>(), expected);
    }
    Ok(())
}

#[test]
fn each_of_two_movers_follows_its_own_response() -> Result<()> {
    let mut world = World::new((200, 50))?;
    let ghosts = world.group("ghosts");
    world.spawn(
        block((0, 0), (5, 5)).name("ghost").group(ghosts).velocity((20, 0)).on(Target::Movers, Response::Pass),
    )?;
    world.spawn(block((30, 0), (5, 5)).name("twin").on(ghosts, Response::Pass))?;
    world.spawn(block((70, 0), (5, 5)).name("victim").on(ghosts, Response::Vanish))?;
    let expected = [
        "ghost enter twin",
        "twin enter ghost",
        "ghost leave twin",
        "twin leave ghost",
        "ghost enter victim",
        "victim hit ghost",
        "ghost leave victim",
        "victim vanish",
    ];
    assert_eq!(story(&mut world, 6), expected);
    Ok(())
}

#[test]
fn a_ball_leaves_a_slope_at_the_mirror_angle() -> Result<()> {
    for (degrees, radius, thin) in [
        (45.0, 6.0, false),
        (26.6, 3.0, false),
        (14.0, 10.0, false),
        (60.0, 6.0, false),
        (45.0, 6.0, true),
        (30.0, 0.75, true),
    ] {
        for drop in 0..12 {
            let (mut world, wall) = walled((400, 400));
            let (middle, along) = (Vec2::new(200.0, 200.0), Vec2::from_degrees(degrees));
            let [left, right] = [middle - along * 150.0, middle + along * 150.0];
            let slope: Shape = if thin {
                Line::new(left.round(), right.round()).into()
            } else {
                Triangle::new([left, right, Vec2::new(left.x, right.y)]).into()
            };
            world.paint(slope, WALL);
            let id = world.spawn(
                Mover::new(Circle::new((195 + drop, 120), radius)).velocity((0, 3)).on(wall, Response::Bounce),
            )?;
            assert_eq!(events(&mut world, 45).len(), 1);
            let (left_at, mirrored) =
                (world.mover(id)?.velocity().normalized(), Vec2::from_degrees(2.0 * degrees - 90.0));
            assert!(
                left_at.dot(mirrored) > Vec2::from_degrees(12.0).x,
                "{degrees}° r{radius}: {left_at}, not {mirrored}"
            );
        }
    }
    Ok(())
}

#[test]
fn balls_part_along_the_line_between_their_centres() -> Result<()> {
    for radius in [3, 8, 30] {
        for offset in (0..radius * 3 / 2).step_by(radius as usize / 3) {
            let mut world = World::new((400, 400))?;
            let ball = |x, y| Mover::new(Circle::new((x, y), radius as f32)).on(Target::Movers, Response::Bounce);
            let (cue, struck) = (world.spawn(ball(100, 200).velocity((2, 0)))?, world.spawn(ball(200, 200 + offset))?);
            assert_eq!(events(&mut world, 55).len(), 2);
            let [cue, struck] = [cue, struck].map(|id| world.mover(id).unwrap().velocity());
            let expected = Vec2::from_degrees((offset as f32 / (2 * radius) as f32).asin().to_degrees());
            assert!(
                struck.normalized().dot(expected) > Vec2::from_degrees(6.0).x,
                "r{radius} +{offset}: {struck}, not {expected}"
            );
            assert!((cue + struck - Vec2::new(2.0, 0.0)).length() < 1e-5);
        }
    }
    Ok(())
}

#[test]
fn a_flat_contact_gives_the_blocked_axis_even_at_a_corner() -> Result<()> {
    for x in 11..40 {
        let (mut world, wall) = walled((99, 99));
        world.paint(Rect::new((20, 50), (20, 20)), WALL);
        let id = world.spawn(block((x, 30), (10, 10)).velocity((0, 4)).on(wall, Response::Bounce))?;
        events(&mut world, 4);
        assert_eq!(velocity(&world, id), (0.0, -4.0));
    }
    Ok(())
}

#[test]
fn a_damped_ball_comes_to_rest_and_so_does_a_stack() -> Result<()> {
    for (restitution, gravity) in [(0.0, 0.3), (0.5, 0.05), (0.8, 0.3), (0.95, 1.0)] {
        let mut world = World::new((20, 200))?;
        world.set_gravity((0.0, gravity))?;
        for y in [10, 60, 120] {
            world.spawn(always(block((5, y), (8, 8)).restitution(restitution), Response::Bounce))?;
        }
        events(&mut world, 3000);
        assert!(world.is_at_rest(), "{restitution} {gravity}");
        assert_eq!(world.movers().map(|mover| mover.position().y).collect::<Vec<_>>(), [176, 184, 192]);
        assert_eq!(events(&mut world, 50), []);

        let bottom = world.movers().last().unwrap().id();
        world.remove(bottom)?;
        events(&mut world, 3000);
        assert_eq!(world.movers().map(|mover| mover.position().y).collect::<Vec<_>>(), [184, 192]);
    }
    Ok(())
}

#[test]
fn merging_keeps_mass_and_momentum() -> Result<()> {
    let mut world = World::new((200, 200))?;
    let ball = |x, speed, mass| {
        Mover::new(Circle::new((x, 100), 10.0)).velocity(speed).mass(mass).on(Target::Movers, Response::Merge)
    };
    let (light, heavy) = (world.spawn(ball(50, (4, 0), 1.0))?, world.spawn(ball(150, (-2, 0), 3.0))?);
    assert!(events(&mut world, 20).contains(&Event::Merge { mover: light, with: heavy.into() }));
    let merged = world.mover(heavy)?;
    assert_eq!((merged.mass(), merged.velocity(), merged.silhouette().area()), (4.0, Vec2::new(-0.5, 0.0), 616));
    assert!(world.mover(light).is_err());
    Ok(())
}

#[test]
fn wrapping_is_swept_too() -> Result<()> {
    let (mut world, wall) = walled((100, 100));
    let dot = world.spawn(block((95, 10), (1, 1)).velocity((7, -12)).on(Target::Edge, Response::Wrap))?;
    world.paint(Rect::new((2, 50), (1, 10)), WALL);
    let wide = world.spawn(
        block((80, 50), (10, 10)).velocity((500, 0)).on(Target::Edge, Response::Wrap).on(wall, Response::Stop),
    )?;
    world.tick();
    assert_eq!([position(&world, dot), position(&world, wide)], [(2, 98), (-8, 50)]);
    Ok(())
}

#[test]
fn a_watched_strip_shows_movers_over_the_scenery_and_zeros_beyond_the_edge() -> Result<()> {
    let mut world = World::new((20, 3))?;
    world.set_background(Color::BLACK);
    world.spawn(block((4, 1), (1, 1)).color(Color::RED).invisible())?;
    world.spawn(block((0, 0), (4, 4)).velocity((1, 0)).watch())?;
    world.tick();
    assert_eq!(
        world.strips()[0].1.pixels.iter().map(|pixel| pixel.1).collect::<Vec<_>>(),
        [Color::BLACK, Color::RED, Color::BLACK, Color::TRANSPARENT]
    );
    Ok(())
}

#[test]
fn an_invisible_mover_collides_and_a_disabled_one_does_not() -> Result<()> {
    let mut world = World::new((99, 9))?;
    let off = world.spawn(block((20, 0), (5, 5)))?;
    world.mover_mut(off)?.set_enabled(false);
    world.spawn(block((50, 0), (5, 5)).name("unseen").invisible())?;
    world.spawn(block((0, 0), (5, 5)).name("box").velocity((90, 0)))?;
    assert_eq!(story(&mut world, 2), ["box hit unseen", "unseen hit box"]);
    let picture = Run::start(0, |_| Ok(world))?.picture()?;
    assert_eq!([20, 45, 50].map(|x| picture.pixel((x, 0)).a), [0, 255, 0]);
    Ok(())
}

#[test]
fn a_hitbox_collides_in_place_of_the_picture() -> Result<()> {
    let (mut world, _) = walled((99, 20));
    world.paint(Rect::new((50, 5), (1, 2)), WALL);
    let prongs = Shape::Union(vec![
        Rect::new((0, 0), (12, 2)).into(),
        Rect::new((0, 8), (12, 2)).into(),
        Rect::new((0, 0), (2, 10)).into(),
    ]);
    let id = world.spawn(block((0, 0), (10, 10)).hitbox(prongs).velocity((90, 0)))?;
    world.tick();
    assert_eq!(position(&world, id), (48, 0));
    Ok(())
}

#[test]
fn queries_find_what_touches_and_what_is_where() -> Result<()> {
    let (mut world, wall) = walled((99, 99));
    world.paint(Rect::new((0, 20), (12, 1)), WALL);
    let [a, b, c, _] = [(10, 10), (20, 20), (25, 25), (36, 25)].map(|at| world.spawn(block(at, (10, 10))).unwrap());
    assert_eq!(world.touching_pairs(), [Touch { movers: [a, b], shared: 0 }, Touch { movers: [b, c], shared: 25 }]);
    assert_eq!(world.mover(a)?.ground(), [wall.into()]);
    assert_eq!(world.things_at((26, 26)), [b.into(), c.into()]);
    assert_eq!(world.things_in(Line::new((-1, 20), (20, 20))), [wall.into(), b.into(), Thing::Edge]);
    Ok(())
}

#[test]
fn the_id_of_a_removed_mover_finds_nothing() -> Result<()> {
    let mut world = World::new((9, 9))?;
    let old = world.spawn(block((0, 0), (1, 1)).name("same"))?;
    world.remove(old)?;
    world.tick();
    let new = world.spawn(block((0, 0), (1, 1)).name("same"))?;
    assert!(matches!((world.mover(old), world.find_mover("same")), (Err(Error::NoSuchMover), Some(id)) if id == new));
    Ok(())
}

#[test]
fn a_follower_leaves_water_in_time_though_it_has_come_to_ignore_it() -> Result<()> {
    let mut world = World::new((100, 100))?;
    let water = world.add_material(Material::new("water", Color::BLUE))?;
    world.paint(Rect::new((0, 0), (41, 100)), Color::BLUE);
    let follower = world.spawn(block((40, 50), (4, 4)).on(water, Response::Pass))?;
    let leader = world.spawn(block((44, 50), (4, 4)))?;
    assert_eq!(events(&mut world, 1), [Event::Enter { mover: follower, with: water.into() }]);
    world.mover_mut(follower)?.set_response(water, Response::Ignore)?;
    [follower, leader].into_iter().try_for_each(|id| world.mover_mut(id)?.set_velocity((1, 0)))?;
    assert_eq!(events(&mut world, 1), [Event::Leave { mover: follower, with: water.into() }]);
    Ok(())
}
