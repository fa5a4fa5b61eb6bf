//! The program's flags, replays and exit statuses.

use pixelprobe::*;

use crate::support::*;

#[test]
#[cfg(all(target_os = "linux", feature = "window"))]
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
    for scene in ["level.png", "cave"] {
        let outcome = sandbox.run(scene);
        assert!(outcome.status == 2 && outcome.stderr.contains(&format!("`pixelprobe run {scene}`")), "{scene}");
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
fn a_replay_of_format_1_keeps_its_input_and_says_that_the_rules_have_changed() -> Result<()> {
    let text = include_str!("../replays/cave.replay").replace('\r', "");
    let migrated = Replay::parse("cave.replay", &text)?.to_string();
    assert_eq!(migrated, text.replace("format = 1\nfingerprint = \"0a8afcebe3dc69e0\"", "format = 2\nrules = 1"));
    assert_eq!(Replay::parse("cave.replay", &migrated)?.to_string(), migrated);

    let sandbox = Sandbox::new();
    sandbox.write("old", text);
    let outcome = sandbox.run("run cave --headless --replay old");
    assert!(outcome.status == 0 && outcome.stdout.contains("end after 1284 ticks"));
    assert_eq!(outcome.stderr.lines().filter(|line| line.contains("rules of motion have changed")).count(), 1);
    sandbox.play("cave --ticks 5 --save-input new");
    assert!(!sandbox.run("run cave --headless --replay new").stderr.contains("rules"));

    let later = Replay::parse("new.replay", "format = 3\nnovelty = 1").unwrap_err().to_string();
    assert_eq!(later, "new.replay:1: this replay has format 3, and this version reads formats 1 to 2");
    Ok(())
}

#[test]
fn a_long_replay_is_read_whole_and_its_faults_have_their_lines() -> Result<()> {
    let inputs: String =
        (0..30_000).map(|tick| format!("  {{ tick = {tick}, mouse = [{}, 1] }},\n", tick + 1)).collect();
    let text = format!("format = 2\nrules = 2\nseed = 0\nticks = 30000\ninputs = [\n{inputs}]\n");
    assert!(Replay::parse("long", &text)?.to_string().ends_with(&text));
    let fault = Replay::parse("long", &text.replace("tick = 25000,", "tick = 7,")).unwrap_err().to_string();
    assert!(fault.starts_with("long:25006: the inputs must be in order"), "{fault}");
    Ok(())
}

#[test]
fn threads_can_be_chosen_in_a_program_that_has_used_rayon_and_chosen_again() -> Result<()> {
    assert_eq!(rayon::join(|| 1, || 2), (1, 2));
    for threads in [3, 1] {
        let mut options = quiet(2);
        options.threads = Some(threads);
        App::new("test", |_| World::new((9, 9))).run(&options)?;
    }
    Ok(())
}
