//! The real window, with real key presses. Run these with `cargo test -- --ignored`.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use pixelprobe::*;

use crate::desktop::Desktop;
use crate::support::*;

/// The program, with its readouts and notes going to files named `stdout` and `stderr`.
fn logged(sandbox: &Sandbox, arguments: &str) -> Command {
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(sandbox.path(name)).unwrap());
    let mut command = sandbox.command(arguments);
    command.stdout(stdout).stderr(stderr);
    command
}

fn without_vulkan(command: &mut Command) -> &mut Command {
    command.env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none")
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
            without_vulkan(&mut command);
        }
        let desktop = Desktop::open(&mut command);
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
        assert_eq!(desktop.uses_vulkan(), vulkan);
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

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa's Vulkan driver"]
fn twenty_storms_of_resizes_on_busy_cores_leave_the_scene_running() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::open(&mut logged(&sandbox, "run bounce --format none"));
    // The window is there before the driver has been loaded.
    eventually("the Vulkan driver", || desktop.uses_vulkan().then_some(()));
    let (work, mut random) = (std::sync::Arc::new(()), Random::new(1));
    for _ in 0..2 {
        let work = std::sync::Arc::downgrade(&work);
        std::thread::spawn(move || while std::hint::black_box(work.strong_count()) > 0 {});
    }
    for _ in 0..20 {
        let resize = |_| format!("windowsize WINDOW {} {} sleep 0.01 ", random.int(200..1200), random.int(200..900));
        desktop.act(&((0..60).map(resize).collect::<String>() + "windowsize WINDOW 640 480"));
        let (tick, before) = (desktop.tick(), desktop.screenshot((640, 480)));
        eventually("time pass", || (desktop.tick() > tick).then_some(()));
        desktop.wait_for("the picture change", (640, 480), |shot| *shot != before);
    }
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa's Vulkan driver"]
fn a_window_that_is_destroyed_from_outside_ends_the_run_with_its_files() {
    for vulkan in [true, false].repeat(3) {
        let sandbox = Sandbox::new();
        let mut command = logged(&sandbox, "run balls --png a.png --save-input input");
        let mut desktop = Desktop::open(if vulkan { &mut command } else { without_vulkan(&mut command) });
        desktop.act("windowclose WINDOW");
        desktop.join();
        assert!(!read(&sandbox, "stderr").contains("panic"));
        sandbox.play("balls --replay input --png b.png");
        assert_eq!(sandbox.picture("a.png"), sandbox.picture("b.png"));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa's Vulkan driver"]
fn it_shows_on_a_display_of_16_or_30_bits_and_past_a_stale_wayland_display() {
    for depth in [16, 30, 24] {
        let sandbox = Sandbox::new();
        let mut command = logged(&sandbox, "--png a.png");
        command.env("WAYLAND_DISPLAY", "gone").env("XDG_RUNTIME_DIR", sandbox.path(""));
        let desktop = Desktop::with_depth(&mut command, depth);
        desktop.wait_for("the box at the wall", (500, 500), |shot| {
            Rule::Near { color: Color::GREEN, tolerance: 4 }.matches(shot.pixel((345, 70)))
                && shot.pixel((350, 70)) == Color::YELLOW
        });
        desktop.quit();
        assert!(read(&sandbox, "stderr").contains("the window opens on DISPLAY"));
        assert_eq!(sandbox.picture("a.png").pixel((345, 70)), Color::GREEN);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa's Vulkan driver"]
fn a_view_shrunk_tenfold_keeps_its_thin_walls_and_is_the_same_with_and_without_a_gpu() {
    let [with, without] = [true, false].map(|vulkan| {
        let sandbox = Sandbox::new();
        let lines =
            "[[draw]]\nrect = [503, 0, 1, 2000]\ncolor = 'black'\n[[draw]]\ncircle = [1200, 900, 333]\ncolor = 'red'";
        sandbox.write("a.toml", format!("size = [2000, 2000]\nbackground = 'white'\n{lines}"));
        let mut command = logged(&sandbox, "run a.toml");
        let desktop = Desktop::open(if vulkan { &mut command } else { without_vulkan(&mut command) });
        desktop.act("windowsize WINDOW 200 200");
        desktop.wait_for("the wall", (200, 200), |shot| {
            (0..200).all(|y| shot.pixel((50, y)).r <= 128 && shot.pixel((51, y)) == Color::WHITE)
        })
    });
    assert_eq!(with, without);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_and_buttons_reach_the_game_as_they_are_held() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::open(&mut logged(&sandbox, "run balls --save-input input"));
    let act = |commands: &str| {
        desktop.act(commands);
        let before = desktop.tick();
        eventually("time pass", || (desktop.tick() >= before + 40).then_some(()));
    };
    // Keycodes 50 and 62 are the two Shifts, and 104 is the keypad's Enter.
    ["mousemove 50 60 keydown 50 keydown 62", "keyup 50 key 104", "click 2", "keyup 62"].into_iter().for_each(act);
    let root = desktop.act("search --maxdepth 0 --name ^$");
    act(&format!("mousemove 1390 990 windowfocus {root} keydown Escape"));
    act("windowfocus WINDOW sleep 1");
    act("keyup Escape");
    desktop.quit();
    let input = read(&sandbox, "input");
    let held: Vec<_> =
        input.split("keys = [").skip(1).map(|rest| rest.split(']').next().unwrap().replace('"', "")).collect();
    assert_eq!(held, ["Shift", "Enter, Shift", "Shift", "Shift, MouseMiddle", "Shift", ""]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn without_the_inspector_its_keys_do_nothing_and_the_game_gets_its_own() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::open(&mut logged(&sandbox, "run breakout --no-inspector"));
    // With the inspector, F6 would pause the game before the serve.
    desktop.act("key F6 key space");
    eventually("the ball hit a brick", || read(&sandbox, "stdout").contains("ball hit brick").then_some(()));
    assert_eq!(desktop.act("getwindowname WINDOW"), "breakout");
    desktop.quit();
}
