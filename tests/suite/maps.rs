//! Robot maps, by the rule of ROS's map server.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;

use pixelprobe::*;

use crate::support::*;

const YAML: &str =
    "image: room.pgm\nresolution: 0.1\norigin: [-1.0, -2.0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";

/// A room of 100×60 whose top row runs through the greys from 0 to 255 in steps of 5.
fn room(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let grey = |x: u32, y: u32| {
        if y == 0 && x <= 51 {
            5 * x as u8
        } else if x == 80 {
            0
        } else {
            254
        }
    };
    image::GrayImage::from_fn(100, 60, |x, y| [grey(x, y)].into()).save(sandbox.path("room.pgm")).unwrap();
    sandbox.write("room.yaml", yaml);
    sandbox
}

fn counts(world: &World, area: Rect) -> [usize; 2] {
    ["occupied", "unknown"].map(|name| {
        let material = Some(world.find_material(name).unwrap());
        area.points().filter(|&at| world.material_at(at) == material).count()
    })
}

#[test]
fn thresholds_negate_and_mode_say_what_is_occupied_and_unknown() -> Result<()> {
    let cases = [
        // Greys up to 89 are occupied, and from 206 free.
        (YAML.to_owned(), [18, 24]),
        (format!("\u{FEFF}# saved on Windows\n{YAML}mode: scale\nextra: 1").replace('\n', "\r\n"), [18, 24]),
        // From 166 they are occupied, and up to 49 free.
        (YAML.replace("negate: 0", "negate: true"), [18, 24]),
        // From 65 to 100 they are occupied, and up to 19 free.
        (format!("{YAML}mode: raw"), [8, 40]),
    ];
    for (yaml, expected) in cases {
        let sandbox = room(&yaml);
        sandbox.write("scene.toml", "level = 'room.yaml'");
        for file in ["room.yaml", "room.pgm", "scene.toml"] {
            let world = open(sandbox.path(file))?.world;
            assert_eq!(counts(&world, Rect::new((0, 0), (52, 1))), expected, "{file} with {yaml}");
            assert_eq!(world.material_at((0, 0)).is_some(), !yaml.contains("true") && !yaml.contains("raw"));
        }
    }
    Ok(())
}

#[test]
fn a_robot_starts_at_the_origin_and_a_new_scene_plays_alike() -> Result<()> {
    let sandbox = room(YAML);
    let written = SceneSource::file(sandbox.path("room.yaml")).write_scene_file()?;
    for scene in [open(sandbox.path("room.yaml"))?, open(written)?] {
        let player = scene.world.players().next().unwrap().bounds();
        assert_eq!((player.center(), player.width(), scene.world.gravity()), (Point::new(10, 40), 3, Vec2::ZERO));
        assert!(scene.files.contains(&sandbox.path("room.pgm")) && scene.files.contains(&sandbox.path("room.yaml")));
    }
    Ok(())
}

#[test]
fn metres_and_headings_follow_the_origin_and_its_yaw() -> Result<()> {
    // The picture's bottom edge points along +y, so its left edge, going up, points along -x.
    let scene = open(room(&YAML.replace("-2.0, 0]", "-2.0, 1.5707963268]")).path("room.yaml"))?;
    let frame = scene.map.unwrap();
    let place = Vec2::new(-1.0 - 2.05, -2.0 + 3.05);
    assert!(
        frame.to_pixels(place).distance(Vec2::new(30.5, 39.5)) < 1e-3 && frame.pixel_at(place) == Point::new(30, 39)
    );
    assert!(frame.to_metres((30.5, 39.5)).distance(place) < 1e-5);
    let (lidar, mut ranges) = (Lidar { beams: 3, field_of_view: 2.0 * FRAC_PI_2, reach: 5.5 }, [0.0; 6]);
    let viewpoints = [FRAC_PI_2, -FRAC_PI_2].map(|heading| Viewpoint { position: place, heading });
    frame.scan(scene.world.probe().without_movers(), lidar, &viewpoints, &mut ranges)?;
    assert_eq!(ranges.map(|range| (range * 10.0).round()), [21.0, 50.0, 39.0, 39.0, 31.0, 21.0]);
    Ok(())
}

#[test]
fn what_a_map_file_lacks_is_named() {
    let without = |key: &str| YAML.lines().filter(|line| !line.starts_with(key)).collect::<Vec<_>>().join("\n");
    let keys = ["image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh"];
    let faults = [
        (YAML.replace("room.pgm", "gone.pgm"), "gone.pgm"),
        (YAML.replace("0.1\n", "0\n"), "resolution"),
        (format!("{YAML}mode: odd"), "odd"),
    ];
    for (yaml, cause) in keys.map(|key| (without(key), key)).into_iter().chain(faults) {
        let refused = room(&yaml).run("check room.yaml");
        assert!(
            refused.status == 1 && refused.stderr.contains("room.yaml") && refused.stderr.contains(cause),
            "{}",
            refused.stderr
        );
    }
}

fn real_map(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MAPS").expect("MAPS names a folder")).join(name)
}

#[test]
#[ignore = "needs maps from Nav2, F1TENTH Gym and range_libc: set MAPS to their folder"]
fn real_maps_have_the_cells_that_ros_gives_them() -> Result<()> {
    let maps = [
        ("depot.yaml", [5947, 0]),
        ("depot.pgm", [5947, 0]),
        ("tb3_sandbox.yaml", [870, 138_683]),
        ("warehouse.yaml", [30_951, 230_801]),
        ("berlin.png", [252_046, 0]),
        ("vegas.yaml", [5_964_918, 0]),
        ("example_map.yaml", [18_063, 2497]),
        ("basement_hallways_5cm.png", [11_182, 1_195_598]),
    ];
    for (name, expected) in maps {
        let world = open(real_map(name))?.world;
        assert_eq!(counts(&world, world.bounds()), expected, "{name}");
        assert_all_free(&world);
    }
    Ok(())
}

#[test]
#[ignore = "needs maps from F1TENTH Gym: set MAPS to their folder"]
fn scans_agree_with_those_of_f1tenth_gym() -> Result<()> {
    for (name, most) in [("berlin", 1.0), ("vegas", 0.4)] {
        let scene = open(real_map(&format!("{name}.yaml")))?;
        let text = std::fs::read_to_string(real_map(&format!("{name}-scans.csv"))).unwrap();
        let theirs: Vec<f32> = text.split([',', '\n']).filter_map(|range| range.trim().parse().ok()).collect();
        let viewpoints: Vec<_> =
            (0..10).map(|row| Viewpoint { position: Vec2::ZERO, heading: row as f32 / 4.5 - 1.0 }).collect();
        let (lidar, mut ours) = (Lidar { beams: 1080, field_of_view: 4.7, reach: 30.0 }, vec![0.0; theirs.len()]);
        scene.map.unwrap().scan(scene.world.probe().without_movers(), lidar, &viewpoints, &mut ours)?;
        let error =
            ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs.min(30.0)).powi(2)).sum::<f32>() / 10_800.0;
        assert!(error < most, "{name}: {error}");
    }
    Ok(())
}
