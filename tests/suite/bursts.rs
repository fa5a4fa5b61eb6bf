//! Many movers that are put on one spot.

use pixelprobe::*;

use crate::support::*;

const SPOT: (i32, i32) = (200, 200);

fn explode(world: &mut World, mover: &Mover, count: usize) -> Result<Vec<(MoverId, Vec2)>> {
    let mut random = Random::new(count as u64);
    let spark = |_| {
        let velocity = Vec2::from_degrees(random.float(0.0..360.0)) * random.float(0.5..3.0);
        Ok((world.spawn(mover.clone().at(SPOT).velocity(velocity))?, velocity))
    };
    (0..count).map(spark).collect()
}

#[test]
fn an_explosion_flies_apart_whatever_its_movers_do_to_each_other() -> Result<()> {
    for response in [Response::Slide, Response::Stop, Response::Bounce, Response::Reverse, Response::Push] {
        for shape in [Shape::from(Rect::new((0, 0), (2, 2))), Circle::new((0, 0), 3.0).into()] {
            let mut world = World::new((400, 400))?;
            let sparks = explode(&mut world, &Mover::new(shape).on(Target::Movers, response), 1500)?;
            events(&mut world, 20);
            let is_on_course = |&&(id, velocity): &&(MoverId, Vec2)| {
                let way = world.mover(id).unwrap().position() - Point::from(SPOT);
                (Vec2::from(way) - velocity * 20.0).length() < 1.5
            };
            // One that has got clear can be clipped by a neighbour.
            assert!(sparks.iter().filter(is_on_course).count() > sparks.len() * 3 / 4, "{response:?}");
        }
    }
    Ok(())
}

#[test]
fn a_mover_that_has_got_clear_is_never_entered_again() -> Result<()> {
    let (mut world, _) = walled((400, 400));
    world.paint(Rect::new((230, 0), (1, 400)), WALL);
    let sparks = explode(&mut world, &always(block((0, 0), (3, 3)), Response::Bounce), 300)?;
    let mut clear = vec![false; sparks.len()];
    for _ in 0..300 {
        world.tick();
        let boxes: Vec<Rect> = world.movers().map(|mover| mover.bounds()).collect();
        for (own, was_clear) in boxes.iter().zip(&mut clear) {
            let is_clear = boxes.iter().filter(|other| !other.intersection(*own).is_empty()).count() == 1;
            assert!(own.right <= 230 && (is_clear || !*was_clear));
            *was_clear = is_clear;
        }
    }
    assert!(clear.iter().all(|&is_clear| is_clear));
    Ok(())
}

#[test]
fn it_takes_nine_to_make_a_burst_and_others_are_still_blocked() -> Result<()> {
    for (count, stop) in [(8, 46), (9, 60)] {
        let mut world = World::new((100, 100))?;
        let mut stack = |x, speed| {
            let mover = block((x, 10), (4, 4)).velocity((speed, 0)).on(Target::Movers, Response::Stop);
            (0..count).map(|_| world.spawn(mover.clone())).collect::<Result<Vec<_>>>()
        };
        let (_, moving) = (stack(50, 0)?, stack(20, 1)?);
        let lone = world.spawn(block((50, 40), (4, 4)).velocity((0, -3)))?;
        events(&mut world, 40);
        assert!(moving.iter().all(|&id| position(&world, id) == (stop, 10)));
        assert_eq!(position(&world, lone), (50, 14));
    }
    Ok(())
}

#[test]
fn movers_that_come_one_a_tick_make_a_burst_too() -> Result<()> {
    let mut world = World::new((100, 100))?;
    let mut stack = Vec::new();
    for _ in 0..40 {
        stack.push(world.spawn(block((10, 10), (2, 2)).on(Target::Movers, Response::Stop))?);
        world.tick();
    }
    // The first is at once ahead of the others. Were it in no burst, those that are faster would stop behind it.
    for (&id, speed) in stack.iter().zip([2, 2, 6].into_iter().cycle()) {
        world.mover_mut(id)?.set_velocity((speed, 0))?;
    }
    assert_eq!(events(&mut world, 5), []);
    assert!(stack.iter().all(|&id| position(&world, id).0 == 10 + 5 * velocity(&world, id).0 as i32));
    Ok(())
}

#[test]
fn a_response_that_does_more_than_deflect_holds_between_movers_in_a_burst() -> Result<()> {
    let mut world = World::new((100, 100))?;
    let [crates, enemies] = ["crates", "enemies"].map(|name| world.group(name));
    let pellet = block((10, 10), (4, 4)).velocity((2, 0)).on(enemies, Response::Vanish);
    let mut stack = |mover: Mover| (0..9).map(|_| world.spawn(mover.clone())).collect::<Result<Vec<_>>>();
    stack(block((30, 10), (4, 4)).group(crates))?;
    stack(block((60, 10), (4, 4)).group(enemies))?;
    let pellets = stack(pellet)?;
    assert_eq!(events(&mut world, 23), []);
    assert!(pellets.iter().all(|&id| position(&world, id) == (56, 10)));
    world.tick();
    assert!(pellets.iter().all(|&id| world.mover(id).is_err()));
    Ok(())
}

#[test]
fn crates_with_debris_in_them_still_block_each_other() -> Result<()> {
    let mut world = World::new((100, 100))?;
    let mut filled_crate = |x, speed| {
        (0..20).try_for_each(|_| world.spawn(block((x + 4, 14), (2, 2)).velocity((speed, 0))).map(drop))?;
        world.spawn(block((x, 10), (10, 10)).velocity((speed, 0)).on(Target::Movers, Response::Stop))
    };
    let (_, moving) = (filled_crate(50, 0)?, filled_crate(20, 1)?);
    events(&mut world, 25);
    assert_eq!(position(&world, moving), (40, 10));
    Ok(())
}

#[test]
fn a_burst_goes_on_alike_after_a_save_and_on_any_number_of_threads() {
    let play = || -> Result<_> {
        let mut world = World::new((400, 400))?;
        let sparks = explode(&mut world, &always(block((0, 0), (2, 2)), Response::Bounce), 600)?;
        for &(id, _) in &sparks[..30] {
            world.remove(id)?;
            let mut loaded = World::from_bytes(&world.to_bytes())?;
            assert_eq!(events(&mut world, 2), events(&mut loaded, 2));
            assert_eq!(world.fingerprint(), loaded.fingerprint());
        }
        Ok(world.fingerprint())
    };
    let [one, two, seven] = on_each_pool(|| play().unwrap());
    assert!(one == two && one == seven);
}
