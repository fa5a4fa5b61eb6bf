//! What a finished game asks of whoever runs it: sounds, files and quitting.

use std::path::PathBuf;

use pixelprobe::*;

use crate::support::*;

#[derive(Clone)]
struct Quitter(World, PathBuf);

impl Game for Quitter {
    fn world(&self) -> &World {
        &self.0
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        tick.write_file(&self.1, tick.number.to_string());
        if tick.number == 7 {
            tick.quit(3);
        }
        Ok(())
    }
}

#[test]
fn a_game_writes_its_file_and_quits_with_its_status_and_its_outputs() -> Result<()> {
    let sandbox = Sandbox::new();
    let setup = |_: &mut Random| Ok(Quitter(World::new((9, 9))?, sandbox.path("score")));
    let mut run = Run::start(0, setup)?;
    run.wait(8)?;
    assert!(run.quit_status() == Some(3) && run.files_to_write().len() == 1 && sandbox.files().is_empty());

    let mut options = quiet(100);
    options.png = Some(sandbox.path("end.png"));
    App::new("quitter", setup).run(&options)?;
    assert_eq!(
        (sandbox.files(), std::fs::read_to_string(sandbox.path("score")).unwrap()),
        (vec!["end.png".into(), "score".into()], "7".into())
    );
    let nowhere = |_: &mut Random| Ok(Quitter(World::new((9, 9))?, sandbox.path("no/folder")));
    assert!(App::new("quitter", nowhere).run(&quiet(100)).unwrap_err().to_string().contains("folder"));
    Ok(())
}

#[test]
fn rules_ask_for_each_sound_once_a_tick_and_a_build_without_sound_says_so_once() -> Result<()> {
    let sandbox = Sandbox::new();
    sandbox.write("tone.ogg", include_bytes!("../sounds/tone.ogg"));
    let rule = "[[rule]]\nwhen = { every = 2 }\ndo = [{ sound = 'coin' }, { sound = 'tone.ogg' }]\n";
    let path = sandbox.write("a.toml", format!("size = [9, 9]\n{rule}{rule}"));
    let mut run = Run::start(0, |random| Scene::open(&path, random))?;
    for expected in [&[][..], &["coin", "tone.ogg"]] {
        run.wait(1)?;
        assert_eq!(run.sounds().iter().map(Sound::name).collect::<Vec<_>>(), expected);
    }
    let stderr = sandbox.run("run a.toml --headless --ticks 10").stderr;
    assert_eq!(stderr.matches("plays no sounds").count(), usize::from(!cfg!(feature = "sound")));
    Ok(())
}

#[test]
fn a_gamepad_steers_and_is_replayed_as_keys_are() -> Result<()> {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "size = [99, 99]\n[[mover]]\nname = 'dot'\nrect = [0, 0, 1, 1]\nplayer = true");
    sandbox.write("pad", "format = 2\nticks = 10\ninputs = [{ tick = 4, keys = ['PadRight', 'Pad2Down'] }]");
    assert!(sandbox.play("a.toml --replay pad --save-input again").contains("dot at (12, 0)"));
    assert!(std::fs::read_to_string(sandbox.path("again")).unwrap().contains("[\"PadRight\", \"Pad2Down\"]"));
    Ok(())
}
