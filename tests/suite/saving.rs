//! Saved worlds, and the fingerprint.

use pixelprobe::*;

use crate::support::*;

/// A world that uses every part of the state, and is never still.
fn busy() -> Result<World> {
    let (mut world, wall) = walled((160, 120));
    let water = world.add_material(Material::new("water", Color::BLUE).friction(0.1))?;
    world.set_gravity((0.0, 0.2))?;
    world.paint(Triangle::new([(0, 70), (110, 120), (0, 120)]), WALL);
    world.paint(Rect::new((110, 90), (50, 30)), Color::BLUE);
    world.decorate(Circle::new((80, 20), 6.0), Color::RED);
    let (balls, frames) = (
        world.group("balls"),
        [&[".##.", "####", "#..#"], &["####", "####", ".##."]].map(|rows| sprite(rows, Color::GREEN)),
    );
    world
        .spawn(Mover::animated(frames, 3).name("hero").at((20, 60)).walk(Walk::default()).player(1.5).faces_travel())?;
    world.spawn(
        block((60, 60), (20, 3)).name("lift").platform().one_way(Side::Down).route([(100, 40), (60, 60)], 0.7),
    )?;
    world.spawn(
        block((5, 5), (2, 2))
            .name("pen")
            .gravity((0, 0))
            .velocity((0.6, 0.1))
            .trail(WALL)
            .on(Target::Edge, Response::Wrap),
    )?;
    let ball = always(Mover::new(Circle::new((0, 0), 3.0)), Response::Bounce).group(balls).on(water, Response::Pass);
    let area = Rect::new((0, 25), (160, 30));
    world.scatter(ball.clone().restitution(0.4), 25, area, &mut Random::new(1))?;
    world.scatter(ball.clone().on(wall, Response::Respawn), 3, area, &mut Random::new(2))?;
    world.scatter(ball.on(wall, Response::Vanish), 3, area, &mut Random::new(3))?;
    Ok(world)
}

fn play(world: &mut World) -> Result<()> {
    let keys =
        [[Key::Right, Key::Space], [Key::Right, Key::A], [Key::Left, Key::Left]][world.ticks() as usize / 17 % 3];
    world.steer(&Input::default().next(keys, (0, 0)));
    if world.ticks() % 50 == 49 {
        world.carve(Circle::new((30, 90), world.ticks() as f32 / 20.0));
        world.spawn(block((140, 0), (4, 4)))?;
    }
    world.tick();
    Ok(())
}

fn picture(world: &World) -> Canvas<'static> {
    let mut view = Canvas::new(world.bounds().size()).unwrap();
    world.render(&mut view);
    view
}

#[test]
fn saving_at_any_tick_and_loading_is_the_same_as_never_stopping() -> Result<()> {
    let (mut unbroken, mut resumed, sandbox) = (busy()?, busy()?, Sandbox::new());
    for _ in 0..300 {
        resumed.save(sandbox.path("world"))?;
        resumed = World::load(sandbox.path("world"))?;
        play(&mut unbroken)?;
        play(&mut resumed)?;
        assert_eq!(resumed.events(), unbroken.events(), "at tick {}", unbroken.ticks());
        assert!(
            resumed.to_bytes() == unbroken.to_bytes() && picture(&resumed) == picture(&unbroken),
            "at tick {}",
            unbroken.ticks()
        );
    }
    Ok(())
}

#[test]
fn a_world_of_format_1_opens_whole() -> Result<()> {
    // The file is the busy world after five ticks without input.
    let (world, fresh) = (World::load(in_project("tests/stored/format-1.world"))?, busy()?);
    let names = |world: &World| world.movers().map(|mover| world.name(mover.id()).to_string()).collect::<Vec<_>>();
    assert_eq!((world.ticks(), world.gravity(), names(&world)), (5, fresh.gravity(), names(&fresh)));
    assert!(world.materials().eq(fresh.materials()) && world.art().pixel((80, 20)) == Color::RED);
    let mover = |name| world.mover(world.find_mover(name).unwrap());
    assert_eq!((mover("pen")?.position(), world.scenery().pixel((5, 5))), (Point::new(8, 5), WALL));
    assert_eq!((mover("hero")?.walk(), mover("hero")?.position()), (Some(Walk::default()), Point::new(20, 63)));
    Ok(())
}

#[test]
fn a_damaged_file_is_refused_by_name() -> Result<()> {
    let (sandbox, whole) = (Sandbox::new(), busy()?.to_bytes());
    let refusal = |bytes: &[u8]| World::load(sandbox.write("slot.world", bytes)).unwrap_err().to_string();
    // The first line and the gzip header, which has bytes that mean nothing, end before this.
    for place in (30..whole.len()).step_by(7) {
        let mut flipped = whole.clone();
        flipped[place] ^= 0x10;
        // A compressed stream can say the same thing in two ways.
        let is_the_same = World::from_bytes(&flipped).is_ok_and(|world| world.to_bytes() == whole);
        assert!(is_the_same || refusal(&flipped).contains("slot.world: the saved world is damaged"));
        assert!(refusal(&whole[..place]).contains("slot.world: the saved world is damaged"));
    }
    assert!(refusal(b"").ends_with("slot.world: not a saved world"));
    assert!(refusal(b"pixelprobe world 2\n").ends_with("saved in format 2, and this version reads format 1"));
    Ok(())
}

#[test]
fn the_fingerprint_covers_everything_but_the_looks() -> Result<()> {
    type Change = fn(&mut World, MoverId) -> Result<()>;
    let after = |change: Change| {
        let (mut world, _) = walled((40, 40));
        let id = world.spawn(block((5, 5), (6, 4)))?;
        change(&mut world, id).map(|()| world.fingerprint())
    };
    let changes: [Change; 11] = [
        |_, _| Ok(()),
        |world, id| world.mover_mut(id)?.set_platform(true),
        |world, id| world.mover_mut(id)?.set_trail(Some(WALL)),
        |world, id| world.mover_mut(id)?.set_route([(9, 9)], 1.0),
        |world, id| world.mover_mut(id)?.set_response(Target::Edge, Response::Wrap),
        |world, id| world.mover_mut(id)?.set_velocity((0.0, 0.001)),
        |world, id| world.mover_mut(id)?.set_hitbox(Some(Ellipse::new((3, 2), (3, 2)).into())).map(drop),
        |world, id| {
            let group = world.group("team");
            world.mover_mut(id)?.set_group(Some(group))
        },
        |world, _| world.set_paper(Color::WHITE),
        |world, _| world.set_gravity((0, 1)),
        |world, _| {
            world.edit(world.bounds(), |rows| {
                rows[39][39] = WALL;
                Ok(())
            })
        },
    ];
    let fingerprints = changes.into_iter().map(after).collect::<Result<std::collections::HashSet<_>>>()?;
    assert_eq!(fingerprints.len(), changes.len());

    let looks = after(|world, id| {
        world.set_background(Color::RED);
        world.decorate(world.bounds(), Color::BLUE);
        world.mover_mut(id).map(|mut mover| mover.set_visible(false))
    });
    assert_eq!(looks?, after(changes[0])?);
    Ok(())
}
