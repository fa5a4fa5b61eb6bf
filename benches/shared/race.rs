//! Timing several ways to do one job, in turns, so that a busy moment hits them all alike.

use std::time::Instant;

const ROUNDS: usize = 7;
/// A turn lasts at least this long, and its first run only warms the caches and threads.
const TURN_MS: f64 = 25.0;

pub struct Runner<'a> {
    pub name: &'static str,
    /// Does the job once, and says how many milliseconds of that count.
    pub run: Box<dyn FnMut() -> f64 + 'a>,
}

impl<'a> Runner<'a> {
    pub fn new<R>(name: &'static str, mut job: impl FnMut() -> R + 'a) -> Self {
        Self::self_timed(name, move || time(&mut job))
    }

    pub fn self_timed(name: &'static str, run: impl FnMut() -> f64 + 'a) -> Self {
        Self { name, run: Box::new(run) }
    }
}

pub fn time<R>(job: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    std::hint::black_box(job());
    start.elapsed().as_secs_f64() * 1e3
}

/// Each runner's name and median milliseconds.
pub fn race<'a>(runners: impl IntoIterator<Item = Runner<'a>>) -> Vec<(&'static str, f64)> {
    let mut runners: Vec<_> = runners.into_iter().map(|runner| (runner, Vec::new())).collect();
    for _ in 0..ROUNDS {
        for (runner, times) in &mut runners {
            (runner.run)();
            let start = Instant::now();
            while start.elapsed().as_secs_f64() * 1e3 < TURN_MS {
                times.push((runner.run)());
            }
        }
    }
    let median = |(runner, mut times): (Runner, Vec<f64>)| {
        times.sort_by(f64::total_cmp);
        (runner.name, times[times.len() / 2])
    };
    runners.into_iter().map(median).collect()
}

/// Milliseconds in the unit that suits them.
pub fn readable(ms: f64) -> String {
    let (value, unit) = match ms {
        ..1e-3 => (ms * 1e6, "ns"),
        ..1.0 => (ms * 1e3, "µs"),
        _ => (ms, "ms"),
    };
    format!("{value:.*} {unit}", usize::from(value < 10.0) + usize::from(value < 100.0))
}
