//! Sharing work out on the current rayon pool.

use std::mem::MaybeUninit;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How often the caller polls for the helpers' last items before it lets the system put it to sleep.
const SPINS: usize = 4000;

/// Runs `work` on every item, on the calling thread alone unless `worthwhile`.
///
/// A parallel iterator would hand the whole job to the pool and sleep, which costs two thread
/// wake-ups: as much as a small frame. Here the caller starts at once, from the front, and helpers
/// join from the back as they wake, so each core also tends to keep the same items from frame to frame.
pub(crate) fn for_each<I>(items: I, worthwhile: bool, work: impl Fn(I::Item) + Sync)
where
    I: DoubleEndedIterator + Send,
{
    let helpers = if worthwhile { rayon::current_num_threads() - 1 } else { 0 };
    let helpers = helpers.min(items.size_hint().1.unwrap_or(usize::MAX).saturating_sub(1));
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
    rayon::in_place_scope(|scope| {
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
