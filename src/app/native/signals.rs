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

        let is_second = Arc::default();
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            // The second ends the process from inside the handler, so nothing that is stuck can hold it up.
            // A terminal that closes can send two hang-ups, so those never do.
            if Some(signal) != hangup() {
                flag::register_conditional_default(signal, Arc::clone(&is_second)).ok();
                flag::register(signal, Arc::clone(&is_second)).ok();
            }
            flag::register_usize(signal, self.0.clone(), signal as usize).ok();
        }
    }

    /// Dies of the signal that came, if one did. That, and no exit status, is what stops a shell's loop too.
    pub fn pass_on(&self) {
        if self.has_come() {
            signal_hook::low_level::emulate_default_handler(self.0.load(Ordering::Relaxed) as i32).ok();
        }
    }
}

/// SIGHUP, unless `nohup` has had it ignored. Only Linux can be asked that in safe code, so elsewhere it is left alone.
#[cfg(feature = "cli")]
fn hangup() -> Option<i32> {
    const SIGHUP: i32 = 1;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())?;
    (ignored >> (SIGHUP - 1) & 1 == 0).then_some(SIGHUP)
}
