//! Output files: whatever ends a run, nothing that the user had is lost.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use pixelprobe::*;

use crate::support::*;

const FILES: &str = "--record a.gif --png a.png --save-input a.replay";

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
fn a_closed_pipe_ends_only_the_readouts_when_files_were_asked_for() -> Result<()> {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run crowd --headless --ticks 200 --png a.png --save-input a.replay");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert!(child.wait().unwrap().success());
    sandbox.play("crowd --ticks 200 --format none --png b.png");
    assert_eq!(
        (Replay::open(sandbox.path("a.replay"))?.ticks(), sandbox.picture("a.png")),
        (200, sandbox.picture("b.png"))
    );
    Ok(())
}

#[cfg(target_os = "linux")]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command};

    use super::*;
    use crate::recording::gif_frames;

    /// A run that has printed something, and so is listening for signals.
    fn started(command: &mut Command) -> Child {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
        child
    }

    #[test]
    fn a_run_that_is_stopped_short_writes_partial_files_and_dies_of_the_signal() {
        for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
            let sandbox = Sandbox::new();
            let old = ["a.gif", "a.partial.gif", "a.png"].map(|name| sandbox.write(name, "good"));
            let mut command = Command::new("env");
            let arguments = format!("run ledge --headless --ticks 999999999999 {FILES}");
            // The tests themselves may be running under `nohup`.
            command.args(["--default-signal", env!("CARGO_BIN_EXE_pixelprobe")]).args(arguments.split(' '));
            let child = started(command.current_dir(sandbox.path("")));
            assert_eq!(sandbox.files().len(), 3, "nothing appears before it is whole");
            signal(&child, name);
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.signal(), Some(number));
            assert!(String::from_utf8(output.stderr).unwrap().contains("wrote a.partial.png and not a.png"));

            let all = ["a.gif", "a.partial-2.gif", "a.partial.gif", "a.partial.png", "a.partial.replay", "a.png"];
            assert_eq!(
                (sandbox.files(), old.map(|path| fs::read_to_string(path).unwrap())),
                (all.map(String::from).into(), ["good"; 3].map(String::from))
            );
            assert!(gif_frames(&sandbox, "a.partial-2.gif").len() > 1);
            sandbox.play("ledge --replay a.partial.replay --png b.png");
            assert_eq!(sandbox.picture("a.partial.png"), sandbox.picture("b.png"));
        }
    }

    #[test]
    fn ctrl_c_ends_an_open_ended_run_normally() -> Result<()> {
        let sandbox = Sandbox::new();
        // Nobody reads its readouts, so it is still running when the signal comes.
        let child = started(&mut sandbox.command(&format!("run crowd --headless --format json {FILES}")));
        signal(&child, "INT");
        assert!(child.wait_with_output().unwrap().status.success());
        assert_eq!(sandbox.files(), ["a.gif", "a.png", "a.replay"]);
        assert!(Replay::open(sandbox.path("a.replay"))?.ticks() < 600);
        Ok(())
    }

    #[test]
    fn under_nohup_a_hang_up_changes_nothing() -> Result<()> {
        let (sandbox, mut command) = (Sandbox::new(), Command::new("nohup"));
        command.arg(env!("CARGO_BIN_EXE_pixelprobe")).current_dir(sandbox.path(""));
        let child = started(command.args("run crowd --headless --format json --ticks 200 --save-input a".split(' ')));
        signal(&child, "HUP");
        assert!(child.wait_with_output().unwrap().status.success());
        assert_eq!(Replay::open(sandbox.path("a"))?.ticks(), 200);
        Ok(())
    }

    #[test]
    fn a_signal_that_comes_twice_at_once_loses_no_file() {
        let sandbox = Sandbox::new();
        let child = started(&mut sandbox.command("run crowd --headless --format json --ticks 999999 --png a.png"));
        // Its output is not read meanwhile, so it is still running. The gap keeps the two from being merged.
        let twice = "kill -TERM $0; i=0; while [ $((i += 1)) -lt 200 ]; do :; done; kill -TERM $0";
        assert!(Command::new("sh").args(["-c", twice, &child.id().to_string()]).status().unwrap().success());
        assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(15));
        assert_eq!(sandbox.files(), ["a.partial.png"]);
    }

    #[test]
    fn the_same_signal_ends_a_process_that_is_stuck_when_it_comes_again() {
        let sandbox = Sandbox::new();
        let mut child = started(&mut sandbox.command("run crowd --headless --format json --ticks 999999"));
        std::thread::sleep(std::time::Duration::from_millis(500));
        let status = eventually("its end", || child.try_wait().unwrap().ok_or_else(|| signal(&child, "TERM")).ok());
        assert_eq!(status.signal(), Some(15));
    }

    #[test]
    fn a_second_signal_ends_a_process_that_is_stuck() {
        let sandbox = Sandbox::new();
        let mut child = started(&mut sandbox.command("run crowd --headless --format json --ticks 999999 --png a.png"));
        // It can never finish printing once it has more to print than a pipe holds.
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 1000]).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(500));
        signal(&child, "INT");
        eventually("the file", || sandbox.path("a.partial.png").exists().then_some(()));
        signal(&child, "TERM");
        assert_eq!((child.wait().unwrap().signal(), sandbox.files().len()), (Some(15), 1));
    }

    #[test]
    fn a_file_that_is_open_as_a_descriptor_is_added_to() {
        for (target, redirection) in
            [("/dev/stdout", ">> log"), ("log", ">> log"), ("/dev/stderr", "2>> log"), ("/dev/fd/7", "7>> log")]
        {
            let sandbox = Sandbox::new();
            let log = sandbox.write("log", "earlier\n");
            let script = format!("\"$0\" run wall --headless --ticks 3 --save-input {target} {redirection}");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_pixelprobe")]).current_dir(sandbox.path(""));
            assert!(shell.output().unwrap().status.success());
            let log = fs::read_to_string(log).unwrap();
            assert!(log.starts_with("earlier\n") && log.ends_with("ticks = 3\ninputs = [\n]\n"), "{target}: {log}");
            assert_eq!(log.contains("end after 3 ticks"), redirection == ">> log");
        }
    }

    #[test]
    fn replacing_a_file_keeps_its_mode_and_the_links_to_it() {
        let sandbox = Sandbox::new();
        fs::set_permissions(sandbox.write("private", "old"), fs::Permissions::from_mode(0o640)).unwrap();
        fs::create_dir(sandbox.path("links")).unwrap();
        symlink("../private", sandbox.path("links/input")).unwrap();
        symlink("second", sandbox.path("links/first")).unwrap();
        symlink("../new.png", sandbox.path("links/second")).unwrap();
        sandbox.play("wall --save-input links/input --png links/first");
        assert_eq!(fs::metadata(sandbox.path("private")).unwrap().permissions().mode() & 0o777, 0o640);
        assert!(Replay::open(sandbox.path("private")).is_ok() && Canvas::open(sandbox.path("new.png")).is_ok());
        assert!(["input", "first", "second"].iter().all(|name| sandbox.path("links").join(name).is_symlink()));
    }
}
