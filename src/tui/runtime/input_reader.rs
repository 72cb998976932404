//! Reads terminal input on a dedicated thread.
//!
//! crossterm blocks forever when it reads a closed terminal, so its `EventStream` would hang the
//! thread that has to save the draft.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossterm::event::{self as terminal, KeyEventKind};
use ratatui::layout::Size;
use tokio::sync::mpsc::UnboundedSender;

use crate::tui::event::Event;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct InputReader {
    stop_requested: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl InputReader {
    pub(super) fn start(events: UnboundedSender<Event>) -> Self {
        let stopping = Arc::new(AtomicBool::new(false));
        let stop = stopping.clone();
        let thread = std::thread::spawn(move || {
            while !stop.load(Ordering::Relaxed) {
                let next = terminal::poll(POLL_INTERVAL)
                    .and_then(|is_ready| is_ready.then(terminal::read).transpose());
                let event = match next {
                    Ok(Some(terminal::Event::Key(key))) if key.kind != KeyEventKind::Release => {
                        Event::Key(key)
                    }
                    Ok(Some(terminal::Event::Paste(text))) => Event::Paste(text),
                    Ok(Some(terminal::Event::Mouse(mouse))) => Event::Mouse(mouse),
                    Ok(Some(terminal::Event::Resize(width, height))) => {
                        Event::Resize(Size::new(width, height))
                    }
                    Ok(_) => continue,
                    Err(_) => Event::Shutdown,
                };
                let is_last = matches!(event, Event::Shutdown);
                if events.send(event).is_err() || is_last {
                    return;
                }
            }
        });
        Self {
            stop_requested: stopping,
            thread,
        }
    }

    /// Joins the thread, so that another program receives all later input.
    pub(super) fn stop(self) {
        self.stop_requested.store(true, Ordering::Relaxed);
        let _ = self.thread.join();
    }
}
