//! Lidar scans of real maps on one thread, beside ray marching as range_libc does it.

use std::path::PathBuf;

use imageproc::distance_transform::euclidean_squared_distance_transform;
use imageproc::image::GrayImage;
use pixelprobe::*;

use crate::Report;
use crate::shared::drawing::point_in;
use crate::shared::race::{Runner, race};
use crate::terrain::each;

const MAPS: [&str; 4] = ["basement_hallways_5cm.png", "berlin.yaml", "vegas.yaml", "warehouse.yaml"];
const LIDAR: Lidar = Lidar { beams: 1080, field_of_view: 4.7, reach: 600.0 };
const SCANS: usize = 200;

/// Steps by the Euclidean distance to the nearest wall. It is neither exact nor told of changes.
struct Marcher {
    size: Size,
    distances: Vec<f32>,
    /// The direction of each beam at a heading of 0.
    turns: Vec<Vec2>,
}

impl Marcher {
    fn new(world: &World) -> Self {
        let size = world.bounds().size();
        let is_wall = |x, y| [u8::from(world.material_at((x as i32, y as i32)).is_some())].into();
        let squares =
            euclidean_squared_distance_transform(&GrayImage::from_fn(size.width as u32, size.height as u32, is_wall));
        let turns = LIDAR.rays(Viewpoint::default()).map(|ray| ray.direction).collect();
        Self { size, distances: squares.iter().map(|square| square.sqrt() as f32).collect(), turns }
    }

    fn cast(&self, from: Vec2, direction: Vec2) -> f32 {
        let mut travelled = 0.0;
        while travelled < LIDAR.reach {
            let at = from + direction * travelled;
            if at.x < 0.0 || at.y < 0.0 || at.x >= self.size.width as f32 || at.y >= self.size.height as f32 {
                return travelled;
            }
            // SAFETY: both are in bounds, as just checked.
            let distance = unsafe {
                let [x, y] = [at.x, at.y].map(|part| part.to_int_unchecked::<i32>() as usize);
                *self.distances.get_unchecked(y * self.size.width as usize + x)
            };
            if distance == 0.0 {
                return travelled;
            }
            travelled += distance * 0.999;
        }
        LIDAR.reach
    }

    fn scan(&self, viewpoints: &[Viewpoint], ranges: &mut [f32]) {
        for (viewpoint, ranges) in viewpoints.iter().zip(ranges.chunks_mut(LIDAR.beams)) {
            let ahead = Vec2::new(viewpoint.heading.cos(), viewpoint.heading.sin());
            for (range, turn) in ranges.iter_mut().zip(&self.turns) {
                *range = self.cast(viewpoint.position, ahead * turn.x + ahead.perpendicular() * turn.y);
            }
        }
    }
}

pub fn run(report: &mut Report) {
    let folder = PathBuf::from(std::env::var_os("MAPS").expect("MAPS names the folder of the maps"));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for name in MAPS {
        let mut random = Random::new(1);
        let world = Scene::open(folder.join(name), &mut random).unwrap().world;
        let places = std::iter::repeat_with(|| (point_in(&mut random, world.bounds().size()), random.float(-3.2..3.2)));
        let viewpoints: Vec<Viewpoint> = places
            .filter(|&(at, _)| world.material_at(at).is_none())
            .map(|(at, heading)| Viewpoint { position: Vec2::from(at) + Vec2::new(0.5, 0.5), heading })
            .take(SCANS)
            .collect();
        let (marcher, probe) = (Marcher::new(&world), world.probe().without_movers());
        let [mut ours, mut theirs] = [(); 2].map(|()| vec![0.0; SCANS * LIDAR.beams]);
        let times = race([
            Runner::new("ours", || one_thread.install(|| probe.scan(LIDAR, &viewpoints, &mut ours))),
            Runner::new("ray marching", || marcher.scan(&viewpoints, &mut theirs)),
        ]);
        // Marching steps over corners and thin walls now and then.
        let close = ours.iter().zip(&theirs).filter(|&(ours, theirs)| (ours - theirs).abs() <= 2.0).count();
        assert!(close * 100 >= ours.len() * 90, "{name}: only {close} of {} ranges agree", ours.len());
        report(name.split(['.', '_']).next().unwrap(), each(ours.len(), times));
    }
}
