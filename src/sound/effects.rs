//! The effects, made of square waves and noise as an old console would make them.

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;

use super::Effect;
use crate::base::Random;

const RATE: u32 = 44_100;
/// Several at once must not clip.
const LOUDNESS: f32 = 0.16;

/// A square wave whose pitch glides, or without a pitch noise. It fades out.
struct Note {
    seconds: f32,
    hertz: Option<[f32; 2]>,
}

fn notes(effect: Effect) -> Vec<Note> {
    let glide = |seconds, from, to| Note { seconds, hertz: Some([from, to]) };
    let tune = |seconds, pitches: &[f32]| pitches.iter().map(|&pitch| glide(seconds, pitch, pitch)).collect();
    match effect {
        Effect::Jump => vec![glide(0.16, 260.0, 720.0)],
        Effect::Coin => vec![glide(0.06, 988.0, 988.0), glide(0.22, 1319.0, 1319.0)],
        Effect::Hit => vec![Note { seconds: 0.18, hertz: None }],
        Effect::Blip => tune(0.06, &[440.0]),
        Effect::Shot => vec![glide(0.12, 1100.0, 280.0)],
        Effect::Win => tune(0.13, &[523.0, 659.0, 784.0, 1047.0]),
        Effect::Lose => tune(0.2, &[392.0, 311.0, 233.0]),
    }
}

pub(super) fn generate(effect: Effect) -> StaticSoundData {
    let (mut frames, mut random, mut phase) = (Vec::new(), Random::new(0), 0.0_f32);
    for Note { seconds, hertz } in notes(effect) {
        let count = (seconds * RATE as f32) as u32;
        frames.extend((0..count).map(|index| {
            let done = index as f32 / count as f32;
            let wave = match hertz {
                Some([from, to]) => {
                    phase = (phase + (from + (to - from) * done) / RATE as f32).fract();
                    (0.5 - phase).signum()
                }
                None => random.float(-1.0..1.0),
            };
            Frame::from_mono(wave * LOUDNESS * (1.0 - done * done))
        }));
    }
    StaticSoundData { sample_rate: RATE, frames: frames.into(), settings: Default::default(), slice: None }
}
