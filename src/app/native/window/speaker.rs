//! Playing sounds. Without a sound device, the game goes on in silence.

use kira::backend::Backend;
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};

use crate::app::native::note;
use crate::sound::Sound;

/// The device is opened for the first sound, so a silent game never touches it.
pub(super) struct Speaker<B: Backend = DefaultBackend>(Option<Option<AudioManager<B>>>);

impl<B: Backend> Default for Speaker<B> {
    fn default() -> Self {
        Self(None)
    }
}

impl<B: Backend<Settings: Default, Error: std::fmt::Display>> Speaker<B> {
    pub fn play(&mut self, sound: &Sound) {
        let manager = self.0.get_or_insert_with(|| {
            let opened = AudioManager::new(AudioManagerSettings::default());
            opened.inspect_err(|cause| note(format_args!("no sound can be played ({cause})"))).ok()
        });
        // It refuses a sound only when so many are playing that one more would not be heard.
        manager.as_mut().and_then(|manager| manager.play(sound.data.as_ref().clone()).ok());
    }
}

#[cfg(test)]
mod tests {
    use kira::backend::Renderer;

    use super::*;
    use crate::sound::Effect;

    const RATE: usize = 48_000;

    /// A device whose output can be read.
    struct Tape(Option<Renderer>);

    impl Backend for Tape {
        type Settings = ();
        type Error = String;

        fn setup((): (), _: usize) -> Result<(Self, u32), String> {
            Ok((Self(None), RATE as u32))
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), String> {
            self.0 = Some(renderer);
            Ok(())
        }
    }

    /// The left channel of the second that follows the start of these sounds.
    fn mix(sounds: &[Sound]) -> Vec<f32> {
        let (mut speaker, mut samples) = (Speaker::<Tape>::default(), vec![0.0; 2 * RATE]);
        sounds.iter().for_each(|sound| speaker.play(sound));
        let mut manager = speaker.0.unwrap().unwrap();
        let renderer = manager.backend_mut().0.as_mut().unwrap();
        renderer.on_start_processing();
        renderer.process(&mut samples, 2);
        samples.into_iter().step_by(2).collect()
    }

    fn hertz(samples: &[f32]) -> usize {
        samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count() * RATE / samples.len()
    }

    #[test]
    fn files_are_played_at_their_pitch_and_for_their_length() {
        // Each is a quarter of a second of 440 Hz at half of full scale.
        for name in ["tone.wav", "tone.ogg"] {
            let samples = mix(&[Sound::open(format!("{}/tests/sounds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()]);
            let (tone, peak) = (&samples[1000..][..RATE / 5], |part: &[f32]| part.iter().copied().fold(0.0, f32::max));
            assert!(
                hertz(tone).abs_diff(440) <= 5 && (peak(tone) - 0.5).abs() < 0.05,
                "{name}: {} Hz, {}",
                hertz(tone),
                peak(tone)
            );
            assert_eq!(peak(&samples[RATE * 3 / 10..]), 0.0, "{name}");
        }
        assert!(
            Sound::from_bytes("notes.wav", *b"not a sound")
                .unwrap_err()
                .to_string()
                .starts_with("notes.wav: cannot read")
        );
    }

    #[test]
    fn a_jump_rises_and_sounds_that_play_together_add_up() {
        let [jump, coin] = [Effect::Jump, Effect::Coin].map(Sound::from);
        let (both, jump, coin) = (mix(&[jump.clone(), coin.clone()]), mix(&[jump]), mix(&[coin]));
        assert!(
            hertz(&jump[4800..7200]) > hertz(&jump[..2400]) * 3 / 2 && hertz(&coin[4800..9600]).abs_diff(1319) < 20
        );
        assert!((0..RATE).all(|at| (both[at] - jump[at] - coin[at]).abs() < 1e-5));
    }
}
