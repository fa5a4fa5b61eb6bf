//! Writing readouts on a thread of their own, so that a slow reader never blocks the window.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use crate::base::{Error, Result};

/// How many bytes may wait for the reader. Beyond that the game waits too; nothing is dropped.
const BACKLOG: usize = 16 << 20;

pub(super) struct Stdout {
    /// What has not yet been handed to the thread.
    pub text: Vec<u8>,
    sender: Sender<Vec<u8>>,
    waiting: Arc<AtomicUsize>,
    writer: JoinHandle<io::Result<()>>,
}

impl Stdout {
    pub fn open() -> Result<Self> {
        let ((sender, chunks), waiting) = (mpsc::channel::<Vec<u8>>(), Arc::new(AtomicUsize::new(0)));
        let written = waiting.clone();
        let write = move || {
            chunks.into_iter().try_for_each(|chunk| {
                io::stdout().write_all(&chunk)?;
                written.fetch_sub(chunk.len(), Ordering::Relaxed);
                Ok(())
            })
        };
        let writer = thread::Builder::new().spawn(write).map_err(Error::file("stdout".as_ref()))?;
        Ok(Self { text: Vec::new(), sender, waiting, writer })
    }

    pub fn flush(&mut self) {
        if !self.text.is_empty() {
            self.waiting.fetch_add(self.text.len(), Ordering::Relaxed);
            // If the writer has failed, `is_closed` and `close` say so.
            self.sender.send(std::mem::take(&mut self.text)).ok();
        }
    }

    pub fn is_behind(&self) -> bool {
        self.waiting.load(Ordering::Relaxed) + self.text.len() > BACKLOG && !self.is_closed()
    }

    pub fn is_closed(&self) -> bool {
        self.writer.is_finished()
    }

    /// Waits until all is written. A reader that has gone away is no error.
    pub fn close(mut self) -> Result<()> {
        self.flush();
        drop(self.sender);
        match self.writer.join() {
            Ok(Err(cause)) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::file("stdout".as_ref())(cause)),
            _ => Ok(()),
        }
    }
}
