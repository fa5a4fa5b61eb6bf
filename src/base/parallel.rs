//! Sharing work out on the current rayon pool.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How often the caller polls for the helpers' last items before it lets the system put it to sleep.
const SPINS: usize = 4000;

thread_local! {
    /// The pool that stands in for the current one while [`with_pool`] runs on this thread.
    static CHOSEN: RefCell<Option<Rc<rayon::ThreadPool>>> = const { RefCell::new(None) };
}

/// Runs `job` with its work shared out on `pool`. Rayon's own `install` would move the job to another
/// thread, which neither a window nor a game that is not `Send` allows.
pub(crate) fn with_pool<R>(pool: rayon::ThreadPool, job: impl FnOnce() -> R) -> R {
    struct Restore(Option<Rc<rayon::ThreadPool>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CHOSEN.set(self.0.take());
        }
    }
    let _restore = Restore(CHOSEN.replace(Some(Rc::new(pool))));
    job()
}

pub(crate) fn threads() -> usize {
    CHOSEN.with_borrow(|pool| pool.as_ref().map_or_else(rayon::current_num_threads, |pool| pool.current_num_threads()))
}

/// Runs `work` on every item, on the calling thread alone unless `worthwhile`.
///
/// A parallel iterator would hand the whole job to the pool and sleep, which costs two thread
/// wake-ups: as much as a small frame. Here the caller starts at once, from the front, and helpers
/// join from the back as they wake, so each core also tends to keep the same items from frame to frame.
pub(crate) fn for_each<I>(items: I, worthwhile: bool, work: impl Fn(I::Item) + Sync)
where
    I: DoubleEndedIterator + Send,
{
    if !worthwhile {
        return items.for_each(work);
    }
    let helpers = (threads() - 1).min(items.size_hint().1.unwrap_or(usize::MAX).saturating_sub(1));
    if helpers == 0 {
        return items.for_each(work);
    }
    let queue = Mutex::new(items);
    let drain = |take: fn(&mut I) -> Option<I::Item>| {
        while let Some(item) = queue.lock().ok().and_then(|mut items| take(&mut items)) {
            work(item);
        }
    };
    let busy = AtomicUsize::new(helpers);
    in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| {
                drain(I::next_back);
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        drain(I::next);
        for _ in (0..SPINS).take_while(|_| busy.load(Ordering::Relaxed) > 0) {
            std::hint::spin_loop();
        }
    });
}

fn in_place_scope<'scope>(job: impl FnOnce(&rayon::Scope<'scope>)) {
    match CHOSEN.with_borrow(Clone::clone) {
        Some(pool) => pool.in_place_scope(job),
        None => rayon::in_place_scope(job),
    }
}

/// Empties a buffer that helpers have read and that this thread will fill again.
///
/// Their cores hold its cache lines. One sweep takes them all back at once, where pushes would wait for each in turn.
pub(crate) fn reclaim<T>(buffer: &mut Vec<T>) {
    let used = buffer.len();
    buffer.clear();
    let one_a_line = buffer.spare_capacity_mut()[..used].iter_mut().step_by((64 / size_of::<T>()).max(1));
    one_a_line.for_each(|item| *item = MaybeUninit::zeroed());
    std::hint::black_box(buffer);
}

/// `work` applied to each item, in order. Fewer than a few hundred items stay on the caller.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    const CHUNK: usize = 64;
    let mut results: Vec<Vec<R>> = items.chunks(CHUNK).map(|_| Vec::new()).collect();
    for_each(items.chunks(CHUNK).zip(&mut results), items.len() >= 4 * CHUNK, |(chunk, results)| {
        results.extend(chunk.iter().map(&work));
    });
    let mut all = Vec::with_capacity(items.len());
    results.into_iter().for_each(|chunk| all.extend(chunk));
    all
}
