//! Ctrl-C and the other requests to end. The first lets the run finish its files, and a second ends the process.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The signal that has come, or zero.
#[derive(Clone, Default)]
pub(super) struct Signals(Arc<AtomicUsize>);

impl Signals {
    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }
}

#[cfg(feature = "cli")]
impl Signals {
    pub fn listen(&self) {
        use signal_hook::consts::{SIGINT, SIGTERM};
        use signal_hook::flag;

        // A terminal that closes can send two hang-ups, so those never count as a second.
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            flag::register_usize(signal, self.0.clone(), signal as usize).ok();
        }
        for (signal, other) in [(SIGINT, SIGTERM), (SIGTERM, SIGINT)] {
            // The second ends the process from inside the handler, so nothing that is stuck can hold it up.
            let is_second = Arc::default();
            flag::register_conditional_default(signal, Arc::clone(&is_second)).ok();
            flag::register(other, Arc::clone(&is_second)).ok();
            raise_after(signal, is_second).ok();
        }
    }

    /// Dies of the signal that came, if one did. That, and no exit status, is what stops a shell's loop too.
    pub fn pass_on(&self) {
        if self.has_come() {
            signal_hook::low_level::emulate_default_handler(self.0.load(Ordering::Relaxed) as i32).ok();
        }
    }
}

/// Sets a flag a moment after a signal. `timeout` sends each signal twice, to its child and then to their group.
#[cfg(all(feature = "cli", unix))]
fn raise_after(signal: i32, flag: Arc<std::sync::atomic::AtomicBool>) -> std::io::Result<()> {
    const MOMENT: std::time::Duration = std::time::Duration::from_millis(50);
    let mut signals = signal_hook::iterator::Signals::new([signal])?;
    let wait = move || {
        signals.forever().next();
        std::thread::sleep(MOMENT);
        flag.store(true, Ordering::Relaxed);
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(all(feature = "cli", not(unix)))]
use signal_hook::flag::register as raise_after;

/// SIGHUP, unless `nohup` has had it ignored. Only Linux can be asked that in safe code, so elsewhere it is left alone.
#[cfg(feature = "cli")]
fn hangup() -> Option<i32> {
    const SIGHUP: i32 = 1;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())?;
    (ignored >> (SIGHUP - 1) & 1 == 0).then_some(SIGHUP)
}
