//! The real window, with real key presses. Run these with `cargo test -- --ignored`.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use pixelprobe::*;

use crate::desktop::{Desktop, eventually};
use crate::support::*;

/// The program, with its readouts and notes going to files named `stdout` and `stderr`.
fn logged(sandbox: &Sandbox, arguments: &str) -> Command {
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(sandbox.path(name)).unwrap());
    let mut command = sandbox.command(arguments);
    command.stdout(stdout).stderr(stderr);
    command
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa's Vulkan driver"]
fn the_box_is_against_the_wall_at_any_size_with_and_without_a_gpu() -> Result<()> {
    let contact = Canvas::open(reference("canvas/wall-contact.png"))?;
    for vulkan in [true, false] {
        let sandbox = Sandbox::new();
        let mut command = logged(&sandbox, "--format raw");
        if !vulkan {
            command.env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none");
        }
        let desktop = Desktop::open(&mut command);
        assert_eq!(desktop.uses_vulkan(), vulkan);
        desktop.wait_for("the marked box, and the wall", (500, 500), |shot| {
            (shot.pixel((250, 70)), shot.pixel((350, 70))) == (Color::GREEN, Color::YELLOW)
                && shot.pixel((249, 70)) == Color::BLACK
                && *shot != contact
        });

        desktop.act("key F2");
        for (size, side) in [((500, 500), 500), ((1200, 1000), 1000), ((777, 901), 777)] {
            desktop.act(&format!("windowsize WINDOW {} {}", size.0, size.1));
            let area = Rect::new(((size.0 as i32 - side) / 2, (size.1 as i32 - side) / 2), (side, side));
            let expected = |at: Point| {
                let Point { x, y } = (at - area.position()) * 500;
                if area.contains(at) { contact.pixel((x / side, y / side)) } else { Color::BLACK }
            };
            desktop.wait_for("the exact picture", size, |shot| {
                shot.bounds().points().all(|at| shot.pixel(at) == expected(at))
            });
        }
        desktop.act("windowsize WINDOW 100 100");
        desktop.wait_for("the wall in a small window", (100, 100), |shot| {
            shot.pixel((69, 15)) == Color::GREEN && shot.pixel((70, 25)).r > 40
        });
        desktop.quit();
        assert_eq!(read(&sandbox, "stdout"), fs::read_to_string(reference("canvas/wall-readout.txt")).unwrap());
    }
    Ok(())
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn runner_played_by_keyboard_replays_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let flags = "--format json --save-input input --png played.png --record played.gif";
    let desktop = Desktop::open(&mut logged(&sandbox, &format!("run runner {flags}")));
    for tick in [40, 110, 180] {
        eventually("time pass", || (desktop.tick() >= tick).then_some(()));
        desktop.act("key space");
    }
    // Inspecting on the way must leave no trace.
    desktop.act("key F2 F3 F7 F7 F7 F8 F6");
    let paused = desktop.tick();
    eventually("it go on", || (desktop.tick() >= paused + 60).then_some(()));
    desktop.quit();

    assert_eq!(read(&sandbox, "input").matches("Space").count(), 3);
    let played = read(&sandbox, "stdout");
    assert!(played.matches("hit").count() > 1, "it landed after a jump");
    assert_eq!(sandbox.play("runner --format json --replay input --png again.png --record again.gif"), played);
    assert_eq!(sandbox.picture("again.png"), sandbox.picture("played.png"));
    assert!(fs::read(sandbox.path("again.gif")).unwrap() == fs::read(sandbox.path("played.gif")).unwrap());

    Desktop::open(&mut logged(&sandbox, "run runner --format json --replay input --png window.png")).join();
    assert_eq!((read(&sandbox, "stdout"), sandbox.picture("window.png")), (played, sandbox.picture("played.png")));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_good_save_reloads_and_a_broken_one_shows_its_error() -> Result<()> {
    const SIZE: (u32, u32) = (600, 400);
    let sandbox = Sandbox::new();
    let paint = |name, color| {
        let mut picture = Canvas::new((600, 400))?;
        picture.draw(Rect::new((300, 0), (20, 400)), color);
        picture.save_png(sandbox.path(name))
    };
    let scene = |color| {
        let player = format!("name = 'me'\nrect = [250, 200, 10, 10]\ncolor = '{color}'\nplayer = true");
        format!("level = 'level.png'\n[materials]\nwall = 'any'\n[[mover]]\n{player}")
    };
    paint("level.png", Color::YELLOW)?;
    sandbox.write("scene.toml", scene("red"));
    let desktop = Desktop::open(&mut logged(&sandbox, "run scene.toml"));
    desktop.act("keydown Right");
    desktop.wait_for("the player at the wall", SIZE, |shot| shot.pixel((299, 205)) == Color::RED);
    desktop.act("keyup Right");

    fs::rename(sandbox.write("scene.toml~", scene("lime")), sandbox.path("scene.toml")).unwrap();
    let good = desktop.wait_for("it keep its place", SIZE, |shot| shot.pixel((299, 205)) == Color::LIME);

    let level = fs::read(sandbox.path("level.png")).unwrap();
    sandbox.write("level.png", &level[..level.len() / 2]);
    let broken = desktop.wait_for("the error", SIZE, |shot| shot.pixel((310, 20)) != good.pixel((310, 20)));
    assert_eq!(broken.pixel((299, 205)), Color::LIME);
    assert!(read(&sandbox, "stderr").contains("cannot reload: scene.toml:1: level.png: cannot read the picture"));

    paint("level.png", Color::BLUE)?;
    desktop.wait_for("the new level", SIZE, |shot| shot.pixel((310, 20)) == Color::BLUE);
    sandbox.write("scene.toml", scene("lmie"));
    eventually("the line at fault", || read(&sandbox, "stderr").contains("scene.toml:7: \"lmie\"").then_some(()));
    desktop.quit();
    Ok(())
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_reader_that_stalls_does_not_freeze_the_window_and_one_that_leaves_ends_it() {
    let (reader, writer) = std::io::pipe().unwrap();
    let sandbox = Sandbox::new();
    let mut desktop = Desktop::open(sandbox.command("run crowd").stdout(writer).stderr(Stdio::null()));
    let stalled = eventually("the game wait for the reader", || {
        let before = desktop.screenshot((1280, 720));
        std::thread::sleep(std::time::Duration::from_millis(700));
        (desktop.tick() > 10 && desktop.screenshot((1280, 720)) == before).then_some(before)
    });
    desktop.act("key F1");
    desktop.wait_for("the keys", (1280, 720), |shot| *shot != stalled);
    drop(reader);
    desktop.join();
}
