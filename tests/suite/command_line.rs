//! The program's flags, files and exit statuses.

use std::io::Read;
use std::process::Stdio;

use image::AnimationDecoder;
use pixelprobe::*;

use crate::support::*;

/// Each frame of a GIF, and its delay in milliseconds.
fn gif_frames(sandbox: &Sandbox, name: &str) -> Vec<(Canvas<'static>, u32)> {
    let decoder =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(sandbox.path(name)).unwrap())).unwrap();
    let frames = decoder.into_frames().map(|frame| frame.unwrap());
    frames
        .map(|frame| (Canvas::from_image(frame.buffer().clone()).unwrap(), frame.delay().numer_denom_ms().0))
        .collect()
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_or_a_command_it_does_the_main_job_and_says_so() {
    let outcome = Sandbox::new().run("");
    assert!(outcome.stdout.ends_with(
        "150 box hit wall at (350, 50) color #FFFF00 normal (-1, 0)\nend after 151 ticks: box at (250, 50)\n"
    ));
    assert_eq!(
        outcome.stderr,
        "no window can be opened (there is no display), so this run is headless\nstopped after 151 ticks: every mover is at rest\n"
    );
}

#[test]
fn a_run_that_never_rests_ends_after_600_ticks() {
    let outcome = Sandbox::new().run("run bounce --headless --format none");
    assert_eq!(
        (&*outcome.stdout, &*outcome.stderr),
        ("", "stopped after 600 ticks: that is the limit without --ticks\n")
    );
}

#[test]
fn bad_usage_is_2_and_failure_is_1() {
    let sandbox = Sandbox::new();
    for flags in [
        "--ticks -1",
        "--ticks nan",
        "--threads 0",
        "--threads 9999",
        "--format xml",
        "--paper nope",
        "--seed 1 --replay x",
        "--what",
    ] {
        assert_eq!(sandbox.run(&format!("run wall --headless {flags}")).status, 2, "{flags}");
    }
    for (arguments, cause) in [
        ("run wal", "the nearest of those is \"wall\""),
        ("check none.toml", "none.toml: "),
        ("new none.png", "none.png: "),
    ] {
        let outcome = sandbox.run(arguments);
        assert!(
            outcome.status == 1 && outcome.stderr.contains(cause) && outcome.stdout.is_empty(),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run crowd --headless --ticks 100000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn an_output_that_cannot_be_written_or_is_an_input_is_refused_before_the_run() -> Result<()> {
    let sandbox = Sandbox::new();
    Canvas::new((9, 9))?.save_png(sandbox.path("level.png"))?;
    sandbox.write("scene.toml", "level = 'level.png'");
    sandbox.write("input", "format = 1\nticks = 1");
    let before = sandbox.files();
    let flags = [
        "--png no/such.png",
        "--record .",
        "--png ./level.png",
        "--save-input scene.toml",
        "--replay input --record input",
        "--png a --record ./a",
    ];
    for flags in flags {
        let outcome = sandbox.run(&format!("run scene.toml --headless --ticks 999999999999 {flags}"));
        assert_eq!((outcome.status, sandbox.files()), (1, before.clone()), "{flags}");
    }
    assert_eq!(sandbox.run("check scene.toml --png level.png").status, 1);
    assert_eq!(
        (sandbox.picture("level.png"), std::fs::read(sandbox.path("scene.toml")).unwrap().len()),
        (Canvas::new((9, 9))?, 19)
    );
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_spares_the_other_outputs() {
    for flag in ["--png", "--record", "--save-input"] {
        let sandbox = Sandbox::new();
        let other = if flag == "--png" { "--save-input" } else { "--png" };
        let outcome = sandbox.run(&format!("run wall --headless {flag} /dev/full {other} kept"));
        assert!(outcome.status == 1 && outcome.stderr.contains("No space left"), "{flag}: {}", outcome.stderr);
        assert_eq!(sandbox.files(), ["kept"]);
    }
    let output = Sandbox::new()
        .command("run wall --headless")
        .stdout(std::fs::File::create("/dev/full").unwrap())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
#[cfg(unix)]
fn ctrl_c_finishes_the_files() {
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command("run ledge --headless --ticks 999999999999 --record a.gif --png a.png --save-input a.replay");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert!(sandbox.files().iter().all(|name| name.starts_with('.')), "nothing appears before it is whole");
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(child.wait_with_output().unwrap().status.success());

    assert_eq!(sandbox.files(), ["a.gif", "a.png", "a.replay"]);
    assert!(gif_frames(&sandbox, "a.gif").len() > 1);
    sandbox.play("ledge --replay a.replay --png b.png");
    assert_eq!(sandbox.picture("a.png"), sandbox.picture("b.png"));
}

#[test]
fn a_gif_lasts_as_long_as_the_run_and_ends_on_its_last_picture() {
    for (scene, ticks, milliseconds) in
        [("bounce", 100, 3000), ("balls", 120, 2000), ("wall-slow", 6, 3000), ("wall", 300, 3000)]
    {
        let sandbox = Sandbox::new();
        sandbox.play(&format!("{scene} --ticks {ticks} --record run.gif --png end.png"));
        let frames = gif_frames(&sandbox, "run.gif");
        assert!(frames.iter().all(|&(_, delay)| delay >= 20));
        assert!(frames.iter().map(|&(_, delay)| delay).sum::<u32>().abs_diff(milliseconds) <= 30, "{scene}");
        let (last, end) = (&frames.last().unwrap().0, sandbox.picture("end.png"));
        if scene == "wall" {
            assert!(
                (50..150).filter(|&y| last.pixel((350, y)) == Color::YELLOW).count() >= 99,
                "the marks leave the wall in view"
            );
        } else if scene != "wall-slow" {
            assert_eq!(*last, end);
        }
    }
}

#[test]
fn saved_input_replays_to_the_same_bytes_and_knows_its_scene() {
    let sandbox = Sandbox::new();
    let first = sandbox.play(&format!("balls --seed {} --ticks 300 --save-input input --png a.png", u64::MAX));
    assert_eq!(
        (sandbox.play("balls --replay input --png b.png"), sandbox.picture("b.png")),
        (first, sandbox.picture("a.png"))
    );
    let outcome = sandbox.run("run bounce --headless --replay input");
    assert!(outcome.status == 1 && outcome.stderr.contains("not the one that was recorded"));
}

#[test]
fn a_replay_of_format_1_opens_whole_and_is_written_back_the_same() -> Result<()> {
    let text = include_str!("../replays/cave.replay").replace('\r', "");
    let replay = Replay::parse("cave.replay", &text)?;
    assert_eq!(replay.to_string(), text);
    let run = Run::replay(&replay, |random| Scene::open(in_project("assets/cave.toml"), random))?;
    assert!(run.game().world.players().all(|hero| hero.has_finished()));
    let later = Replay::parse("new.replay", "format = 2\nnovelty = 1").unwrap_err().to_string();
    assert_eq!(later, "new.replay:1: this replay has format 2, and this version reads format 1");
    Ok(())
}
