//! A world's rays leap, and a canvas's step. They must land on the same pixel.

use pixelprobe::*;
use proptest::prelude::*;

use crate::support::*;

const WATER: Color = Color::BLUE;

fn scribble(world: &mut World, random: &mut Random, color: Color) {
    let [from, to] = [(); 2].map(|()| point_in(random, world.bounds()));
    match random.int(0..4) {
        0 => world.paint(Line::new(from, to), color),
        1 => world.paint(Rect::new(from, (1, 1)), color),
        2 => world.paint(Circle::new(from, random.float(1.0..30.0)), color),
        _ => drop(world.carve(Circle::new(from, random.float(1.0..60.0)))),
    }
}

fn scans(world: &World, random: &mut Random) -> (Lidar, Vec<Viewpoint>) {
    let reach = [f32::INFINITY, 600.0, random.float(0.0..200.0)][random.int(0..3) as usize];
    let viewpoint = |index| Viewpoint {
        position: point_in(random, world.bounds().grown(3)).into(),
        heading: if index == 0 { 0.0 } else { random.float(-7.0..7.0) },
    };
    (Lidar { beams: 721, field_of_view: std::f32::consts::TAU, reach }, (0..8).map(viewpoint).collect())
}

fn scan(probe: WorldProbe, lidar: Lidar, viewpoints: &[Viewpoint]) -> Vec<f32> {
    let mut ranges = vec![-1.0; lidar.beams * viewpoints.len()];
    probe.scan(lidar, viewpoints, &mut ranges).unwrap();
    ranges
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn leaping_lands_where_stepping_does_as_the_scenery_changes(seed: u64, width in 1..700, height in 1..500) {
        let (mut random, (mut world, wall)) = (Random::new(seed), walled((width, height)));
        let has_water = seed.is_multiple_of(2);
        if has_water {
            world.add_material(Material::new("water", WATER))?;
        }
        let (lidar, viewpoints) = scans(&world, &mut random);
        let rays: Vec<Ray> = viewpoints.iter().flat_map(|&viewpoint| lidar.rays(viewpoint)).collect();
        for _ in 0..6 {
            [WALL, WALL, WATER].into_iter().for_each(|color| scribble(&mut world, &mut random, color));
            let (only, stepped) = ([wall], world.scenery().probe(WALL).cast_all(&rays));
            let probe = if has_water { world.probe().seeing(&only) } else { world.probe() };
            let ranges = scan(probe, lidar, &viewpoints);
            for ((&ray, stepped), range) in rays.iter().zip(stepped).zip(ranges) {
                let leapt = probe.cast(ray).map(|hit| (hit.at, hit.color, hit.distance, hit.normal));
                prop_assert_eq!(leapt, stepped.map(|hit| (hit.at, hit.color, hit.distance, hit.normal)), "{:?}", ray);
                prop_assert_eq!(range, stepped.map_or(lidar.reach, |hit| hit.distance), "{:?}", ray);
            }
        }
    }

    #[test]
    fn a_scan_sees_few_movers_or_many_as_if_they_were_painted(seed: u64, count in 1..90_usize) {
        let (mut random, (mut world, _)) = (Random::new(seed), walled((500, 400)));
        (0..5).for_each(|_| scribble(&mut world, &mut random, WALL));
        let sprite = ragged(&mut random, 14, WALL);
        let mut painted = world.scenery().clone();
        for id in world.scatter(Mover::sprite(&sprite), count, world.bounds(), &mut random)? {
            painted.blit(&sprite, world.mover(id)?.position());
        }
        let (lidar, viewpoints) = scans(&world, &mut random);
        let rays: Vec<Ray> = viewpoints.iter().flat_map(|&viewpoint| lidar.rays(viewpoint)).collect();
        let expected: Vec<f32> = painted.probe(WALL).cast_all(&rays).iter().map(|hit| hit.map_or(lidar.reach, |hit| hit.distance)).collect();
        for ranges in on_each_pool(|| scan(world.probe(), lidar, &viewpoints)) {
            prop_assert!(ranges == expected);
        }
        prop_assert!(rays.iter().map(|&ray| world.probe().cast(ray).map_or(lidar.reach, |hit| hit.distance)).eq(expected));
    }
}

#[test]
fn a_scan_refuses_what_makes_no_sense() {
    let (world, lidar) = (World::new((9, 9)).unwrap(), Lidar { beams: 2, field_of_view: 1.0, reach: 5.0 });
    let fault = |lidar, viewpoint, count| {
        world.probe().scan(lidar, &[viewpoint], &mut vec![0.0; count]).unwrap_err().to_string()
    };
    assert!(fault(lidar, Viewpoint::default(), 3).contains("give 2 ranges, not 3"));
    assert!(fault(lidar, Viewpoint { heading: f32::NAN, ..Viewpoint::default() }, 2).contains("viewpoint 0"));
    assert!(fault(Lidar { reach: f32::NAN, ..lidar }, Viewpoint::default(), 2).contains("reach"));
}
