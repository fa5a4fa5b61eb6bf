//! Running without a window, as fast as the readouts are read.

use std::time::{Duration, Instant};

use super::{Ending, Session, note};
use crate::app::{Game, Run};
use crate::base::Result;

/// Where a run ends that nothing else would end.
const USUAL_LENGTH: u64 = 600;
const CHUNK: usize = 64 << 10;
const FLUSH_EVERY: Duration = Duration::from_millis(100);

pub(super) fn play<G: Game>(mut session: Session<G>, mut run: Run<G>) -> Result<Ending> {
    let outcome = advance(&mut session, &mut run);
    let reason = if session.length.is_some() || run.quit_status().is_some() || session.outputs.stdout.is_closed() {
        None
    } else if session.is_cut_short() {
        Some("it was interrupted")
    } else if run.game.is_idle() {
        Some(if run.game.world().is_at_rest() { "every mover is at rest" } else { "the game is over" })
    } else {
        Some("that is the limit without --ticks")
    };
    let ending = session.finish(&run, outcome)?;
    reason.into_iter().for_each(|why| note(format_args!("stopped after {} ticks: {why}", run.ticks())));
    Ok(ending)
}

fn advance<G: Game>(session: &mut Session<G>, run: &mut Run<G>) -> Result<()> {
    let (length, mut flushed) = (session.length.unwrap_or(USUAL_LENGTH), Instant::now());
    // The bar draws only on a terminal, and first moves once the run has taken a while.
    #[cfg(feature = "cli")]
    let progress = indicatif::ProgressBar::new(length).with_finish(indicatif::ProgressFinish::AndClear);
    while run.ticks() < length
        && !session.is_cut_short()
        && run.quit_status().is_none()
        && !(session.length.is_none() && run.ticks() > 0 && run.game.is_idle())
    {
        if session.outputs.stdout.is_behind() {
            session.outputs.stdout.flush();
            std::thread::sleep(Duration::from_millis(1));
            continue;
        }
        match &session.script {
            Some(script) => run.tick_from(script),
            None => run.wait(1),
        }?;
        session.outputs.ticked(run)?;
        let overdue = flushed.elapsed() >= FLUSH_EVERY;
        if overdue || session.outputs.stdout.text.len() >= CHUNK {
            session.outputs.stdout.flush();
        }
        if overdue {
            flushed = Instant::now();
            #[cfg(feature = "cli")]
            if !session.outputs.prints_to_terminal() {
                progress.set_position(run.ticks());
            }
        }
    }
    Ok(())
}
