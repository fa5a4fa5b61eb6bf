//! Motion on slants and curves, against geometry.

use pixelprobe::*;
use proptest::prelude::*;

use crate::support::*;

const SIDE: i32 = 900;
const MIDDLE: Vec2 = Vec2::new(450.0, 450.0);

/// A world that is solid wherever `depth` is positive near its middle. A soft wall fades in over a few pixels.
fn terrain(soft: bool, depth: impl Fn(Vec2) -> f32) -> World {
    let mut canvas = Canvas::new((SIDE, SIDE)).unwrap();
    canvas.edit(canvas.bounds(), |rows| {
        for (y, row) in rows.iter_mut().enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let depth = depth(Vec2::new(x as f32 + 0.5, y as f32 + 0.5) - MIDDLE);
                let cover = if soft { (0.5 + depth / 6.0).clamp(0.0, 1.0) } else { f32::from(depth > 0.0) };
                *pixel = WALL.with_alpha((cover * 255.0).round() as u8);
            }
        }
    });
    let mut world = World::from_canvas(&canvas);
    world.add_material(Material::new("wall", WALL)).unwrap();
    world
}

/// A straight wall through the middle, with this normal.
fn slant(normal: Vec2, soft: bool) -> World {
    terrain(soft, |at| -at.dot(normal))
}

/// A box, a ball or a sprite, with its middle at `center`.
fn shape(kind: u8, radius: i32, center: Vec2) -> Silhouette {
    let ghost = sprite(&["..####..", ".######.", "########", "########", "########", "########", "##.##.##"], WALL);
    let shape = match kind % 3 {
        0 => Silhouette::new(Circle::new((0, 0), radius as f32)).unwrap(),
        1 => Silhouette::new(Rect::new((0, 0), (radius + 2, radius + 6))).unwrap(),
        _ => ghost.posed(Pose { scale: (radius / 8 + 1) as f32, ..Pose::UPRIGHT }).unwrap().at((0, 0)),
    };
    shape.at(center.round() - Rect::from(shape.bounds().size()).center())
}

/// A mover that is about to meet the middle of a wall with this normal, at this velocity.
fn approach(world: &mut World, (kind, radius): (u8, i32), normal: Vec2, velocity: Vec2, response: Response) -> MoverId {
    let far = shape(
        kind,
        radius,
        MIDDLE + normal * 90.0 - normal.perpendicular() * (150.0 * velocity.dot(normal.perpendicular()).signum()),
    );
    let touching = world.probe().sweep(&far, (normal * -200.0).round()).position;
    let mover = Mover::new(far.at(touching + (normal * 3.0).round())).velocity(velocity);
    world.spawn(mover.on(Target::Scenery, response).on(Target::Edge, Response::Stop)).unwrap()
}

fn degrees_between(a: Vec2, b: Vec2) -> f32 {
    a.cross(b).atan2(a.dot(b)).to_degrees().abs()
}

/// Runs until the first hit and then on for a `distance`. Returns the normals of the hits on the wall.
fn run_past_the_hit(world: &mut World, speed: f32, distance: f32) -> Vec<Vec2> {
    let (mut normals, mut ticks_left) = (Vec::new(), (distance / speed).ceil() as u32);
    while ticks_left > 0 && world.ticks() < 3000 {
        world.tick();
        normals.extend(world.events().iter().filter_map(|event| match *event {
            Event::Hit { with: Thing::Material(_), normal, .. } => Some(normal),
            _ => None,
        }));
        ticks_left -= u32::from(!normals.is_empty());
    }
    normals
}

fn speeds() -> impl Strategy<Value = f32> {
    (0.3_f32.ln()..50_f32.ln()).prop_map(f32::exp)
}

/// The angle between a velocity and a wall, either way along it.
fn incidences() -> impl Strategy<Value = f32> {
    (3.0_f32..177.0).prop_map(|degrees| degrees + 90.0)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sliding_keeps_the_velocity_along_a_wall(
        facing in 0.0_f32..360.0, incidence in incidences(), speed in speeds(), body in (0..3_u8, 2..=40), soft: bool,
    ) {
        let normal = Vec2::from_degrees(facing);
        let (mut world, velocity) = (slant(normal, soft), normal.rotated(incidence) * speed);
        let id = approach(&mut world, body, normal, velocity, Response::Slide);
        let normals = run_past_the_hit(&mut world, speed, 150.0);
        prop_assert!(degrees_between(normals[0], normal) <= 1.5, "{} for {}", normals[0], normal);
        let (along, end) = (velocity - normal * velocity.dot(normal), world.mover(id)?);
        prop_assert!(end.velocity().distance(along) <= 0.03 * speed, "{} for {}", end.velocity(), along);

        let (start, ticks) = (end.position(), (100.0 / speed).ceil());
        events(&mut world, ticks as usize);
        let moved = Vec2::from(world.mover(id)?.position() - start);
        prop_assert!(moved.distance(along * ticks) <= 0.03 * speed * ticks + 3.0, "{} for {}", moved, along * ticks);
        assert_all_free(&world);
    }

    #[test]
    fn a_bounce_is_a_mirror_with_one_hit(
        facing in 0.0_f32..360.0, incidence in incidences(), speed in speeds(), body in (0..3_u8, 2..=40), soft: bool,
    ) {
        let normal = Vec2::from_degrees(facing);
        let (mut world, velocity) = (slant(normal, soft), normal.rotated(incidence) * speed);
        let id = approach(&mut world, body, normal, velocity, Response::Bounce);
        prop_assert_eq!(run_past_the_hit(&mut world, speed, 100.0).len(), 1);
        let after = world.mover(id)?.velocity();
        prop_assert!(degrees_between(after, velocity.reflected(normal)) <= 3.0 && (after.length() / speed - 1.0).abs() < 1e-4, "{}", after);
    }

    #[test]
    fn a_smooth_slope_speeds_a_mover_up_by_g_sin_theta(
        quarter in 0..4, slope in 2.0_f32..88.0, leftwards: bool, pull in 0.03_f32..0.5, body in (0..3_u8, 2..=40), soft: bool,
    ) {
        let down = Vec2::from_degrees(90.0 * quarter as f32);
        let normal = (-down).rotated(if leftwards { -slope } else { slope });
        let downhill = (down - normal * down.dot(normal)).normalized();
        let mut world = slant(normal, soft);
        let id = approach(&mut world, body, normal, downhill * 1e-6, Response::Slide);
        world.set_gravity(down * pull)?;
        let rate = pull * slope.to_radians().sin();
        let ticks = (2.0 * 330.0 / rate).sqrt().floor();
        prop_assert_eq!(events(&mut world, ticks as usize).len(), 1);
        let speed = world.mover(id)?.velocity().dot(downhill);
        prop_assert!((speed / (rate * ticks) - 1.0).abs() < 0.1, "{} for {}", speed, rate * ticks);
    }

    #[test]
    fn friction_holds_a_slow_mover_where_the_tangent_is_no_more(slope in -50.0_f32..50.0, friction in 0.05_f32..1.0, body in (0..3_u8, 2..=40)) {
        let (normal, limit) = (Vec2::from_degrees(slope - 90.0), friction.atan().to_degrees());
        prop_assume!(slope.abs() <= limit || slope.abs() > limit + 3.0);
        let mut world = slant(normal, false);
        let id = approach(&mut world, body, normal, Vec2::ZERO, Response::Slide);
        world.set_gravity((0.0, 0.3))?;
        world.mover_mut(id)?.set_friction(Some(friction))?;
        events(&mut world, 120);
        prop_assert_eq!(world.is_at_rest(), slope.abs() <= limit, "{}", world.mover(id)?.velocity());
    }

    #[test]
    fn a_curve_gives_its_normal(facing in 0.0_f32..360.0, curve in 50.0_f32..400.0, hollow: bool, radius in 2..=40, soft: bool) {
        let (normal, sign) = (Vec2::from_degrees(facing), if hollow { 1.0 } else { -1.0 });
        // In a hollow, it is the ball's own path that has to be as wide as that.
        let curve = if hollow { curve + radius as f32 } else { curve };
        let center = normal * (curve * sign);
        let world = terrain(soft, |at| (at.distance(center) - curve) * sign);
        let ball = shape(0, radius, MIDDLE + normal * 45.0);
        let sweep = world.probe().sweep(&ball, (normal * -99.0).round());
        let touched = (MIDDLE + center - ball.at(sweep.position).bounds().center().into()) * sign;
        let found = world.probe().normal(&ball, &sweep).unwrap();
        prop_assert!(degrees_between(found, touched) <= 6.0, "{} for {}", found, touched.normalized());
        prop_assert_eq!(Some(found), world.scenery().probe(WALL).normal(&ball, &world.scenery().probe(WALL).sweep(&ball, (normal * -99.0).round())));
        let ray = world.probe().cast(Ray::new((MIDDLE + normal * 45.0).round(), -normal)).unwrap();
        prop_assert!(degrees_between(ray.normal, normal) <= 6.0 + 1.0, "{} for {}", ray.normal, normal);
    }

    #[test]
    fn a_slider_on_a_canvas_keeps_the_velocity_along_a_wall(
        facing in 0.0_f32..360.0, incidence in incidences(), speed in speeds(), body in (0..3_u8, 2..=40),
    ) {
        let normal = Vec2::from_degrees(facing);
        let (mut world, velocity) = (slant(normal, false), normal.rotated(incidence) * speed);
        let id = approach(&mut world, body, normal, velocity, Response::Slide);
        let (mut slider, probe) = (Slider::new(world.mover(id)?.silhouette(), velocity), world.scenery().probe(WALL));
        let first = (0..3000).find_map(|_| probe.slide(&mut slider)).unwrap();
        prop_assert!(degrees_between(first.normal, normal) <= 1.5);
        let (start, calls, along) = (slider.body.position(), (150.0 / speed).ceil(), velocity - normal * velocity.dot(normal));
        (0..calls as u32).for_each(|_| _ = probe.slide(&mut slider));
        prop_assert!(slider.velocity.distance(along) <= 0.03 * speed && probe.overlap(&slider.body).is_none());
        prop_assert!(Vec2::from(slider.body.position() - start).distance(along * calls) <= 0.03 * speed * calls + 3.0);
    }
}

/// Rolling hills between two walls.
fn hills(random: &mut Random) -> impl Fn(Vec2) -> f32 + use<> {
    let waves = [(); 3].map(|()| (random.float(5.0..40.0), random.float(0.005..0.03), random.float(0.0..6.0)));
    move |at| at.y - 100.0 - waves.iter().map(|(height, rate, phase)| height * (at.x * rate + phase).sin()).sum::<f32>()
}

/// Height plus speed squared over twice the gravity, in pixels above `floor`.
fn energy(mover: MoverRef, floor: f32) -> f32 {
    let velocity = mover.velocity() + mover.gravity() * 0.5;
    floor - mover.bounds().bottom as f32 + velocity.length_squared() / (2.0 * mover.gravity().y)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn an_elastic_ball_keeps_its_energy(seed: u64, place in 0..3, radius in 2..=40, pull in 0.05_f32..0.5) {
        let mut random = Random::new(seed);
        let (slopes, hills) = ([(); 2].map(|()| random.float(0.1..2.0)), hills(&mut random));
        let mut world = terrain(false, |at| match place {
            0 => at.distance(Vec2::new(0.0, -150.0)) - 300.0 + (at.y + 150.0).min(0.0),
            1 => at.y - 150.0 + if at.x < 0.0 { -at.x * slopes[0] } else { at.x * slopes[1] },
            _ => hills(at),
        });
        let start = MIDDLE + Vec2::new(random.float(-60.0..60.0), -110.0);
        let ball = Mover::new(shape(0, radius, start)).gravity((0.0, pull)).velocity((random.float(-2.0..2.0), 0.0));
        let id = world.spawn(always(ball, Response::Bounce))?;
        let first = energy(world.mover(id)?, 600.0);
        for _ in 0..3000 {
            world.tick();
            let now = energy(world.mover(id)?, 600.0);
            prop_assert!((now / first - 1.0).abs() < 0.05, "{} for {} at tick {}", now, first, world.ticks());
        }
    }

    #[test]
    fn nothing_else_gains_energy_and_what_loses_it_rests(seed: u64, body in (0..3_u8, 2..=20), way in 0..3) {
        let mut random = Random::new(seed);
        let mut world = terrain(false, hills(&mut random));
        let mover = Mover::new(shape(body.0, body.1, MIDDLE + Vec2::new(random.float(-300.0..300.0), -60.0))).gravity((0.0, 0.2));
        let id = world.spawn(match way {
            0 => mover,
            1 => mover.friction(0.02),
            _ => always(mover.restitution(random.float(0.0..0.8)), Response::Bounce),
        })?;
        let mut least = f32::INFINITY;
        for _ in 0..4000 {
            let now = energy(world.mover(id)?, 700.0);
            prop_assert!(now < least + 6.0, "{} after {} at tick {}", now, least, world.ticks());
            least = least.min(now);
            world.tick();
        }
        prop_assert!(way == 0 || world.is_at_rest(), "{:?} {}", world.mover(id)?, world.mover(id)?.velocity());
    }

    #[test]
    fn a_mover_on_mirrored_pixels_moves_as_in_a_mirror(seed: u64, body in (0..3_u8, 2..=20), way in 0..4) {
        let mut random = Random::new(seed);
        let (hills, start) = (hills(&mut random), shape(body.0, body.1, MIDDLE - Vec2::new(0.0, 60.0)));
        let velocity = Vec2::from_degrees(random.float(0.0..360.0)) * random.float(0.3..9.0);
        let [left, right] = [1.0, -1.0].map(|sign| {
            let mut world = terrain(false, |at| hills(Vec2::new(at.x * sign, at.y)));
            let x = if sign > 0.0 { start.position().x } else { SIDE - start.bounds().right };
            let mover = Mover::new(start.at((x, start.position().y))).velocity((velocity.x * sign, velocity.y)).gravity((0.0, 0.2));
            let id = world.spawn(match way {
                0 => mover,
                1 => mover.walk(Walk::default()),
                _ => always(mover.restitution([0.6, 1.0][way as usize - 2]), Response::Bounce),
            }).unwrap();
            let track = (0..500).map(|_| {
                world.tick();
                let (bounds, velocity) = world.mover(id).map(|mover| (mover.bounds(), mover.velocity())).unwrap();
                (if sign > 0.0 { bounds.left } else { SIDE - bounds.right }, bounds.top, velocity.x * sign, velocity.y)
            });
            track.collect::<Vec<_>>()
        });
        prop_assert_eq!(left.iter().zip(&right).position(|(left, right)| left != right), None);
    }
}

#[test]
fn a_level_or_upright_wall_gives_an_exact_normal() {
    for (side, kind, radius) in
        Side::ALL.into_iter().flat_map(|side| (2..=40).map(move |radius| (side, radius as u8, radius)))
    {
        let normal = Vec2::from(side);
        let mut world = slant(normal, radius % 2 == 0);
        approach(&mut world, (kind, radius), normal, normal.rotated(130.0) * 3.0, Response::Bounce);
        assert_eq!(run_past_the_hit(&mut world, 3.0, 30.0), [normal]);
    }
}

#[test]
fn ten_thousand_poured_balls_sleep_and_fall_when_the_floor_goes() -> Result<()> {
    let (mut world, _) = walled((900, 2400));
    world.paint(Rect::new((0, 1500), (900, 4)), WALL);
    world.set_gravity((0.0, 0.2))?;
    let ball = always(Mover::new(Circle::new((0, 0), 3.0)).restitution(0.3), Response::Bounce);
    world.scatter(ball, 10_000, Rect::new((0, 100), (900, 1300)), &mut Random::new(1))?;
    // The highest lands after a fall of under 1,400 pixels, which takes 118 ticks.
    for floor in [1500, 2400] {
        let top = world.movers().map(|ball| ball.position().y).min().unwrap();
        let ticks = (0..118 + 600).take_while(|_| {
            world.tick();
            assert!(world.movers().all(|ball| ball.position().y >= top && ball.velocity().y > -12.0));
            !world.is_at_rest()
        });
        assert!(ticks.count() < 118 + 600);
        assert!(world.movers().all(|ball| (floor - 700..floor).contains(&ball.position().y)));
        assert_all_free(&world);
        world.carve(Rect::new((0, 1500), (900, 4)));
    }
    Ok(())
}

#[test]
fn no_ball_of_a_heap_comes_to_rest_on_a_smooth_slope() -> Result<()> {
    for (radius, drop, seed) in [(2.0, 50, 1), (2.0, 90, 2), (3.0, 40, 3), (4.0, 50, 4), (4.0, 160, 5), (7.0, 30, 6)] {
        let (mut world, _) = walled((500, 700));
        world.set_gravity((0.0, 0.15))?;
        world.paint(Line::new((-5, 150), (160, 150 + drop)).width(7.0), WALL);
        let ball = always(Mover::new(Circle::new((0, 0), radius)).restitution(0.4), Response::Bounce);
        world.scatter(
            ball,
            (1000.0 / radius / radius) as usize,
            Rect::new((0, 0), (140, 140)),
            &mut Random::new(seed),
        )?;
        events(&mut world, 4000);
        assert!(world.is_at_rest() && world.movers().all(|ball| ball.position().y > 500), "{radius}, {drop}");
    }
    Ok(())
}
