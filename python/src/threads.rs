//! Running the library's work without the GIL, and in a process that `multiprocessing` has forked.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;

/// The process that first needed threads, or a later one with a pool of its own.
/// A forked child inherits rayon's global pool but none of its threads, and would wait for them for ever.
static OWNER: Mutex<Option<(u32, Option<Arc<rayon::ThreadPool>>)>> = Mutex::new(None);

/// The threads that this process may use.
pub struct Pool(Option<Arc<rayon::ThreadPool>>);

impl Pool {
    /// The GIL is held meanwhile, so no fork can come while the lock is.
    pub fn of_this_process(_: Python) -> Self {
        let (mut owner, process) = (OWNER.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
        let (id, pool) = owner.get_or_insert((process, None));
        if std::mem::replace(id, process) != process {
            let fresh = rayon::ThreadPoolBuilder::new().build().expect("threads can be started");
            // To drop the parent's pool would signal threads that are not there.
            std::mem::forget(pool.replace(fresh.into()));
        }
        Self(pool.clone())
    }

    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Runs work that may be long, or may use several threads.
pub fn detached<R: Send>(py: Python, work: impl FnOnce() -> R + Send) -> R {
    let pool = Pool::of_this_process(py);
    py.detach(|| pool.run(work))
}
