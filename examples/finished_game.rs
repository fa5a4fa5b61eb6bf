//! A game as it is handed to a player: no inspector, a sound, a high score that is kept, and Esc to pause.
//!
//! Run it with `--features sound` to hear it. While it is paused, Q quits.

use pixelprobe::*;

const HIGH_SCORE: &str = "high-score.txt";

#[derive(Clone)]
struct Arcade {
    scene: Scene,
    best: i64,
    is_paused: bool,
    chime: Sound,
}

impl Game for Arcade {
    fn world(&self) -> &World {
        &self.scene.world
    }

    fn update(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.pressed(Key::Escape) || tick.input.pressed(Key::PadB) {
            self.is_paused ^= true;
            tick.play(&self.chime);
        }
        if !self.is_paused {
            self.scene.update(tick)?;
        } else if tick.input.pressed(Key::Q) {
            tick.quit(0);
        }
        if let Some(score) = self.scene.counter("score").filter(|&score| score > self.best) {
            self.best = score;
            tick.write_file(HIGH_SCORE, score.to_string());
        }
        Ok(())
    }

    fn draw(&self, view: &mut Canvas) {
        self.scene.draw(view);
        view.draw(Text::new((0, 0), format!("BEST {}", self.best)).centered((200, 11)), Color::WHITE);
        if self.is_paused {
            view.draw(view.bounds(), Color::BLACK.with_alpha(170));
            view.draw(Text::new((0, 0), "Paused. Q quits").scale(2).centered((200, 150)), Color::WHITE);
        }
    }
}

fn main() -> std::process::ExitCode {
    // Everything is in the program, so it ships as one file.
    let source = SceneSource::text("breakout.toml", include_str!("../assets/breakout.toml"))
        .with_picture("breakout/level.png", include_bytes!("../assets/breakout/level.png"))
        .with_picture("breakout/night.png", include_bytes!("../assets/breakout/night.png"))
        .with_picture("breakout/paddle.png", include_bytes!("../assets/breakout/paddle.png"));
    let best = std::fs::read_to_string(HIGH_SCORE).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0);
    let setup = |random: &mut Random| {
        Ok(Arcade { scene: source.load(random)?, best, is_paused: false, chime: Effect::Blip.into() })
    };
    App::new("Breakout", setup).window_size((800, 600)).without_inspector().leave_escape_to_game().main()
}
