//! Movers that act on each other: crates, one-way lifts and flippers.

use pixelprobe::*;

use crate::support::*;

/// A level with a floor at y = 100, a hero that pushes at one pixel a tick, and a row of crates 10 wide.
fn warehouse(crates: i32) -> Result<(World, MoverId, Vec<MoverId>)> {
    let (mut world, _) = walled((400, 200));
    world.set_gravity((0.0, 0.3))?;
    world.paint(Rect::new((0, 100), (300, 100)), WALL);
    let hero = world.spawn(block((10, 88), (8, 12)).walk(Walk::default()).on(Target::Movers, Response::Push))?;
    world.mover_mut(hero)?.set_walking_speed(1.0)?;
    let crates = (0..crates).map(|index| world.spawn(block((30 + 13 * index, 90), (10, 10))));
    let crates = crates.collect::<Result<_>>()?;
    Ok((world, hero, crates))
}

#[test]
fn a_row_of_crates_stops_its_pusher_at_a_wall() -> Result<()> {
    let (mut world, hero, crates) = warehouse(3)?;
    world.paint(Rect::new((200, 0), (1, 100)), WALL);
    events(&mut world, 100);
    assert_eq!(position(&world, hero), (110, 88));
    assert!(events(&mut world, 100).iter().all(|event| event.name() == "hit"));
    assert_eq!([hero, crates[0], crates[1], crates[2]].map(|id| position(&world, id).0), [162, 170, 180, 190]);
    Ok(())
}

#[test]
fn crates_go_up_a_slope_and_off_a_ledge() -> Result<()> {
    for rise in [0, 5, 20, 45, 70] {
        let (mut world, _, crates) = warehouse(3)?;
        world.paint(Polygon::new([(100, 100), (200, 100 - rise), (300, 100 - rise), (300, 100)]), WALL);
        let mut highest = 100;
        for _ in 0..330 {
            world.tick();
            assert_all_free(&world);
            highest = highest.min(position(&world, crates[2]).1);
        }
        assert_eq!(highest, 90 - rise);
        assert!(
            crates.iter().all(|&id| position(&world, id).0 >= 300 && position(&world, id).1 > 150),
            "a rise of {rise}"
        );
    }
    Ok(())
}

#[test]
fn a_one_way_lift_is_jumped_through_carries_its_rider_and_is_dropped_through() -> Result<()> {
    let mut world = World::new((200, 200))?;
    world.set_gravity((0.0, 0.3))?;
    let lift = world.spawn(block((0, 170), (100, 4)).platform().one_way(Side::Down).velocity((0.25, -0.25)))?;
    let hero = world.spawn(block((50, 188), (8, 12)).walk(Walk::default()).player(1.0))?;
    let mut input = Input::default();
    let mut hold = |world: &mut World, keys: &[Key], ticks| {
        for _ in 0..ticks {
            input = input.next(keys.iter().copied(), (0, 0));
            world.steer(&input);
            world.tick();
        }
        world.mover(hero).unwrap().position() - world.mover(lift).unwrap().position()
    };
    let offset = hold(&mut world, &[Key::Space], 50);
    assert_eq!((offset.y, hold(&mut world, &[], 80)), (-12, offset));
    hold(&mut world, &[Key::Down], 60);
    assert_eq!(position(&world, hero).1, 188);
    Ok(())
}

/// A bar that turns about (200, 200), and a weightless ball that lies on it so far from there.
fn flipper(arm: i32, response: Response) -> Result<(World, MoverId, MoverId)> {
    let mut world = World::new((400, 400))?;
    let bar = world.spawn(block((120, 196), (160, 8)).platform())?;
    let ball = world.spawn(always(Mover::new(Circle::new((200 + arm, 190), 6.0)), response))?;
    world.tick();
    Ok((world, bar, ball))
}

#[test]
fn a_turning_platform_strikes_at_the_speed_of_its_surface() -> Result<()> {
    for (arm, degrees) in [30, 50, 70].into_iter().flat_map(|arm| [3.0, 8.0, 20.0_f32].map(|degrees| (arm, degrees))) {
        for (response, gain) in [(Response::Slide, 1.0), (Response::Bounce, 2.0)] {
            let (mut world, bar, ball) = flipper(arm, response)?;
            assert!(world.mover_mut(bar)?.set_pose(Pose::turned(-degrees))?);
            let (found, center) = world.mover(ball).map(|ball| (ball.velocity(), ball.bounds().center()))?;
            let reach = Vec2::from(center - Point::new(200, 200)).dot(Vec2::from_degrees(-degrees));
            // It slips outwards along the bar as that turns.
            let speeds = [0.9 * arm as f32, 1.1 * reach].map(|arm| gain * arm * degrees.to_radians());
            assert!(
                found.y < 0.0 && (speeds[0]..speeds[1]).contains(&found.length()),
                "{found} for {speeds:?}, {response:?} at {arm} by {degrees}"
            );
            assert!(events(&mut world, 1).iter().any(|event| event.name() == "hit" && event.mover() == ball));
            assert_eq!(position(&world, bar), (120, 196));
            assert_all_free(&world);
        }
    }
    Ok(())
}

#[test]
fn a_flip_or_a_new_size_moves_a_ball_but_never_strikes_it() -> Result<()> {
    for pose in [Pose { scale: 1.6, ..Pose::UPRIGHT }, Pose { flip_x: true, ..Pose::turned(-9.0) }] {
        let (mut world, bar, ball) = flipper(50, Response::Bounce)?;
        assert!(world.mover_mut(bar)?.set_pose(pose)?);
        events(&mut world, 2);
        assert_eq!((velocity(&world, ball), position(&world, bar)), ((0.0, 0.0), (120, 196)));
        assert_all_free(&world);
    }
    Ok(())
}

#[test]
fn no_ball_displaces_a_platform() -> Result<()> {
    let (mut world, bar, ball) = flipper(20, Response::Bounce)?;
    world.mover_mut(bar)?.set_response(Target::Movers, Response::Bounce)?;
    world.mover_mut(ball)?.set_mass(1e9)?;
    world.mover_mut(ball)?.set_velocity((0, 30))?;
    world.tick();
    assert_eq!(
        (velocity(&world, ball), velocity(&world, bar), position(&world, bar)),
        ((0.0, -30.0), (0.0, 0.0), (120, 196))
    );
    Ok(())
}
