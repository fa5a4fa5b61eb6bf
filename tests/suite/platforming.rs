//! Walking, platforms, poses, and the responses that make a small game.

use pixelprobe::*;

use crate::support::*;

fn walker(at: (i32, i32)) -> Mover {
    block(at, (6, 10)).name("hero").gravity((0.0, 0.3)).walk(Walk::default())
}

fn is_grounded(world: &World, id: MoverId) -> bool {
    !world.mover(id).unwrap().ground().is_empty()
}

/// A floor at y = 200, and from x = 100 a slope that rises `rise` in 100.
fn ramp(rise: i32) -> World {
    let (mut world, _) = walled((300, 220));
    world.paint(Rect::new((0, 200), (300, 20)), WALL);
    world.paint(Polygon::new([(100, 200), (200, 200 - rise), (300, 200 - rise), (300, 200)]), WALL);
    world
}

#[test]
fn a_slow_walker_goes_as_far_up_a_45_degree_ramp_as_across() -> Result<()> {
    let mut world = ramp(100);
    let id = world.spawn(walker((114, 170)).velocity((0.25, 0.0)))?;
    assert!(is_grounded(&world, id));
    assert_eq!(story(&mut world, 80), ["hero hit wall"]);
    assert_eq!(position(&world, id), (134, 150));
    Ok(())
}

#[test]
fn going_down_a_ramp_it_is_always_grounded_and_never_rises() -> Result<()> {
    for speed in [0.25, 1.0, 3.0, 11.0] {
        let mut world = ramp(50);
        let id = world.spawn(walker((210, 140)).velocity((-speed, 0.0)))?;
        while position(&world, id).0 > 60 {
            let before = position(&world, id).1;
            world.tick();
            assert!(is_grounded(&world, id) && position(&world, id).1 >= before, "{speed}");
        }
        assert_eq!(position(&world, id).1, 190);
    }
    Ok(())
}

#[test]
fn it_climbs_slopes_up_to_its_limit_and_slips_off_steeper_ones() -> Result<()> {
    for (rise, max_slope, climbs) in [
        (100, 45.0, true),
        (100, 40.0, false),
        (50, 30.0, true),
        (57, 30.0, true),
        (70, 30.0, false),
        (118, 50.0, true),
        (150, 50.0, false),
        (150, 60.0, true),
    ] {
        let mut world = ramp(rise);
        let id = world.spawn(walker((80, 190)).walk(Walk { max_slope, ..Walk::default() }))?;
        world.mover_mut(id)?.set_walking_speed(2.0)?;
        events(&mut world, 80);
        assert_eq!(position(&world, id).1 < 185, climbs, "{rise} at {max_slope}°");
        assert_eq!(position(&world, id).0 > 200, climbs);
    }
    for (rise, x) in [140, 150, 190].into_iter().flat_map(|rise| (150..160).map(move |x| (rise, x))) {
        let mut world = ramp(rise);
        let id = world.spawn(walker((x, 40)))?;
        events(&mut world, 100);
        assert!(position(&world, id).1 > 185 && world.is_at_rest(), "{rise} from {x}");
    }
    Ok(())
}

#[test]
fn it_steps_up_low_ledges_and_jumps_only_from_the_ground() -> Result<()> {
    let mut world = ramp(0);
    world.paint(Rect::new((50, 196), (250, 4)), WALL);
    world.paint(Rect::new((90, 191), (210, 5)), WALL);
    let id = world.spawn(walker((20, 190)))?;
    world.mover_mut(id)?.set_walking_speed(2.0)?;
    events(&mut world, 60);
    assert_eq!(position(&world, id), (84, 186));
    assert!(world.mover_mut(id)?.jump());
    world.tick();
    assert!(!world.mover_mut(id)?.jump());
    events(&mut world, 60);
    assert!(position(&world, id).0 > 150 && position(&world, id).1 == 181);
    Ok(())
}

#[test]
fn it_falls_on_the_tick_that_its_last_pixel_leaves() -> Result<()> {
    for speed in [0.3, 1.0, 2.0, 7.0] {
        let (mut world, _) = walled((200, 200));
        world.paint(Rect::new((0, 50), (60, 9)), WALL);
        let id = world.spawn(walker((11, 40)).gravity((0.0, 0.01)).velocity((speed, 0.0)))?;
        while position(&world, id).0 < 60 {
            assert_eq!(position(&world, id).1, 40);
            world.tick();
        }
        assert_eq!(position(&world, id).1, 41, "{speed}");
    }
    Ok(())
}

#[test]
fn a_one_way_ledge_is_jumped_through_stood_on_and_dropped_through() -> Result<()> {
    let mut world = ramp(0);
    world.add_material(Material::new("ledge", Color::BLUE).one_way(Side::Down))?;
    world.paint(Rect::new((0, 165), (99, 5)), Color::BLUE);
    let id = world.spawn(walker((20, 190)).player(2.0))?;
    let hold = |world: &mut World, key| {
        world.steer(&Input::default().next([key], (0, 0)));
        story(world, 70)
    };
    assert_eq!(hold(&mut world, Key::Space), ["hero hit ledge"]);
    assert_eq!(position(&world, id), (20, 155));
    assert_eq!(hold(&mut world, Key::Down), ["hero hit wall"]);
    Ok(())
}

#[test]
fn a_sloping_one_way_ledge_can_be_walked_up() -> Result<()> {
    let mut world = ramp(0);
    world.add_material(Material::new("ledge", Color::BLUE).one_way(Side::Down))?;
    world.paint(Line::new((50, 199), (250, 99)), Color::BLUE);
    let id = world.spawn(walker((20, 190)).velocity((2, 0)))?;
    events(&mut world, 80);
    assert!(is_grounded(&world, id) && position(&world, id).1 < 125);
    Ok(())
}

#[test]
fn materials_have_friction_and_bounce() -> Result<()> {
    let floor = |material: Material| {
        let mut world = World::new((900, 200)).unwrap();
        world.add_material(material).unwrap();
        world.paint(Rect::new((0, 190), (900, 10)), WALL);
        world
    };
    let mut world = floor(Material::new("rough", WALL).friction(0.5));
    let id = world.spawn(block((0, 180), (10, 10)).gravity((0, 1)).velocity((16, 0)))?;
    events(&mut world, 30);
    assert!(world.is_at_rest() && position(&world, id) == (31, 180));

    let mut world = floor(Material::new("ice", WALL).friction(0.1));
    let id = world.spawn(walker((0, 180)))?;
    world.mover_mut(id)?.set_walking_speed(0.0)?;
    world.tick();
    world.mover_mut(id)?.set_walking_speed(10.0)?;
    events(&mut world, 2);
    assert!((velocity(&world, id).0 - 1.9).abs() < 1e-4);

    let mut world = floor(Material::new("spring", WALL).bounce(1.5));
    let id = world.spawn(block((0, 175), (10, 10)).velocity((1, 8)))?;
    world.tick();
    assert_eq!(velocity(&world, id), (1.0, -12.0));
    Ok(())
}

#[test]
fn a_lift_carries_a_stack_with_no_gap_whichever_was_spawned_first() -> Result<()> {
    for (speed, lift_first) in [((0, 3), true), ((0, 3), false), ((0, -3), true), ((2, 1), false), ((-7, 0), true)] {
        let mut world = World::new((600, 600))?;
        let mut movers = [
            block((300, 300), (40, 5)).platform().velocity(speed),
            walker((310, 290)),
            block((311, 284), (4, 6)).gravity((0.0, 0.3)),
        ];
        if !lift_first {
            movers.reverse();
        }
        let ids = movers.map(|mover| world.spawn(mover).unwrap());
        let starts = ids.map(|id| position(&world, id));
        for tick in 1..=40 {
            world.tick();
            assert_eq!(
                ids.map(|id| position(&world, id)),
                starts.map(|(x, y)| (x + speed.0 * tick, y + speed.1 * tick))
            );
            assert!(tick == 1 || world.events().is_empty());
        }
    }
    Ok(())
}

#[test]
fn a_lift_rising_into_a_ceiling_reports_one_crush() -> Result<()> {
    for fatal in [false, true] {
        let (mut world, _) = walled((99, 99));
        world.paint(Rect::new((0, 10), (99, 1)), WALL);
        let lift = world.spawn(block((10, 60), (40, 5)).name("lift").platform().velocity((0, -2)))?;
        world.spawn(if fatal { walker((20, 50)).on(Target::Crush, Response::Vanish) } else { walker((20, 50)) })?;
        let told = story(&mut world, 60);
        assert_eq!(told.iter().filter(|line| line.contains("crushed")).collect::<Vec<_>>(), ["hero crushed lift"]);
        assert_eq!(position(&world, lift), (10, if fatal { 11 } else { 21 }));
        assert_all_free(&world);
    }
    Ok(())
}

#[test]
fn a_platform_pushes_a_row_of_crates_along_its_route() -> Result<()> {
    let mut world = World::new((200, 20))?;
    let ram = world.spawn(block((0, 0), (5, 10)).platform().route([(100, 0), (0, 0)], 3.0))?;
    let crates = [20, 40, 41 + 9].map(|x| world.spawn(block((x, 2), (10, 5))).unwrap());
    events(&mut world, 34);
    assert_eq!((position(&world, ram), crates.map(|id| position(&world, id).0)), ((100, 0), [105, 115, 125]));
    events(&mut world, 34);
    assert_eq!(position(&world, ram), (0, 0));
    Ok(())
}

#[test]
fn flipping_or_turning_next_to_a_wall_never_ends_in_or_beyond_it() -> Result<()> {
    let lopsided = sprite(&["###.........", "###.........", "##.........."], Color::RED);
    let poses = (0..24)
        .map(|step| Pose::turned(step as f32 * 15.0))
        .chain([Pose { flip_x: true, ..Pose::UPRIGHT }, Pose { scale: 2.0, ..Pose::UPRIGHT }]);
    for pose in poses {
        let (mut world, _) = walled((60, 60));
        world.paint(Rect::new((30, 0), (1, 60)), WALL);
        let id = world.spawn(Mover::sprite(&lopsided).at((27, 30)))?;
        assert!(world.mover_mut(id)?.set_pose(pose)?);
        assert_all_free(&world);
        assert!(crate::naive::pixels(&world.mover(id)?.silhouette()).all(|at| at.x < 30), "{pose:?}");
    }

    let (mut world, _) = walled((60, 3));
    let plank = world.spawn(block((10, 0), (20, 3)))?;
    assert!(!world.mover_mut(plank)?.set_pose(Pose::turned(90.0))?);
    assert_eq!(world.mover(plank)?.pose(), Pose::UPRIGHT);
    Ok(())
}

#[test]
fn a_square_sprite_stops_at_the_same_place_at_every_quarter_turn() -> Result<()> {
    for (side, degrees) in
        [7, 8].into_iter().flat_map(|side| [0.0, 90.0, 180.0, 270.0, -90.0].map(|degrees| (side, degrees)))
    {
        let mut world = World::new((50, 50))?;
        let square = Sprite::from_fn((side, side), |at| Color::rgb(at.x as u8, at.y as u8, 0))?;
        let id = world.spawn(Mover::sprite(&square).at((9, 9)).pose(Pose::turned(degrees)).velocity((9, 9)))?;
        events(&mut world, 9);
        assert_eq!(
            (position(&world, id), world.mover(id)?.silhouette().area()),
            ((50 - side, 50 - side), (side * side) as u64)
        );
    }
    Ok(())
}

#[test]
fn the_silhouette_follows_the_animation() -> Result<()> {
    let mut world = World::new((20, 20))?;
    let id = world.spawn(Mover::animated(sprite(&["#.##", "..##"], Color::RED).frames(2)?, 2).at((5, 5)))?;
    let areas = [(); 6].map(|()| {
        world.tick();
        world.mover(id).unwrap().silhouette().area()
    });
    assert_eq!(areas, [1, 1, 4, 4, 1, 1]);
    Ok(())
}

#[test]
fn a_small_game_needs_only_responses() -> Result<()> {
    let mut world = World::new((200, 20))?;
    let materials = [("coin", Color::YELLOW), ("lava", Color::RED), ("goal", Color::LIME)];
    let [coin, lava, goal] = materials.map(|(name, color)| world.add_material(Material::new(name, color)).unwrap());
    world.paint(Line::new((20, 2), (37, 19)), Color::YELLOW);
    world.paint(Rect::new((60, 0), (1, 1)), Color::YELLOW);
    world.paint(Rect::new((60, 3), (1, 1)), Color::YELLOW);
    world.paint(Rect::new((90, 0), (1, 20)), Color::RED);
    world.paint(Rect::new((150, 0), (1, 20)), Color::LIME);
    let hero = block((0, 0), (4, 4))
        .name("hero")
        .velocity((50, 0))
        .on(coin, Response::Collect)
        .on(lava, Response::Respawn)
        .on(goal, Response::Finish);
    let id = world.spawn(hero)?;
    assert_eq!(
        story(&mut world, 2),
        ["hero collect coin", "hero collect coin", "hero collect coin", "hero hit lava", "hero respawn"]
    );
    assert_eq!((position(&world, id), world.mover(id)?.collected(), world.material_at((37, 19))), ((0, 0), 3, None));
    world.carve(Rect::new((90, 0), (1, 20)));
    assert_eq!(story(&mut world, 9), ["hero hit goal", "hero finish"]);
    Ok(())
}
