//! The event loop: it calls [`update`], applies the effects and renders the frames.

mod input_reader;
mod screen;
mod workers;

use std::io::{self, IsTerminal};
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use input_reader::InputReader;
use rustix::process::{self, Signal};
pub use screen::Screen;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep_until};
use workers::{Message, Workers};

use super::event::{CopyOutcome, Effect, Event, SyncReason};
use super::state::App;
use super::theme::ColorDepth;
use super::{draw_frame, jobs, update};
use crate::Result;
use crate::engine::{Engine, FounderProof};
use crate::error::DashboardError;
use crate::platform::{desktop, editor};

const TICK_INTERVAL: Duration = Duration::from_millis(250);
/// How long a redraw waits for the queries that an input triggered, to avoid flashing an empty
/// pane.
const FRAME_QUERY_TIMEOUT: Duration = Duration::from_millis(5);
/// How long the next input waits for those queries, so that type-ahead acts on up-to-date data.
const INPUT_QUERY_TIMEOUT: Duration = Duration::from_millis(500);

/// Runs the dashboard on the terminal until the user quits.
pub(crate) fn run(engine: Engine, proof: FounderProof) -> Result<()> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(DashboardError::NoTerminal.into());
    }
    let app = jobs::load_app(&engine, ColorDepth::from_env(), Screen::get_size()?)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(EventLoop::run(app, engine, proof));
    // A sync may still be blocked on the network. The journal makes it safe to abandon.
    runtime.shutdown_background();
    result
}

struct EventLoop {
    app: App,
    workers: Workers,
    input_sender: UnboundedSender<Event>,
    /// `None` while another program controls the terminal.
    terminal: Option<(Screen, InputReader)>,
    /// When an input triggered queries that have not completed yet.
    queries_pending_since: Option<Instant>,
    is_editor_open: bool,
    needs_redraw: bool,
    has_quit: bool,
}

impl EventLoop {
    async fn run(app: App, engine: Engine, proof: FounderProof) -> Result<()> {
        let (input_sender, mut input_events) = unbounded_channel();
        let (message_sender, mut messages) = unbounded_channel();
        let workers = Workers::start(engine, proof, message_sender);
        let mut event_loop = Self {
            app,
            workers,
            input_sender,
            terminal: None,
            queries_pending_since: None,
            is_editor_open: false,
            needs_redraw: true,
            has_quit: false,
        };
        let result = AssertUnwindSafe(event_loop.process_events(&mut input_events, &mut messages))
            .catch_unwind()
            .await;

        // On every exit path, the draft is saved and pending commands are committed.
        let is_user_quit = event_loop.has_quit;
        if !is_user_quit {
            while let Ok(event) = input_events.try_recv() {
                let _ = event_loop.handle_event(event);
            }
            let _ = event_loop.handle_event(Event::Shutdown);
        }
        let mut has_unsent = event_loop.app.is_sending();
        drop(event_loop.terminal);
        let engine = event_loop.workers.shut_down().await;
        if !Screen::is_connected() {
            return Ok(());
        }
        result.unwrap_or_else(|_| Err(DashboardError::Panicked.into()))?;
        while let Ok(message) = messages.try_recv() {
            if let Message::Event(Event::CommandFinished(command, outcome)) = message {
                outcome?;
                has_unsent |= command.needs_push();
            }
        }
        if is_user_quit && has_unsent {
            // If this fails, the mail stays queued for the next sync.
            let _ = jobs::run_sync(&engine, SyncReason::AfterSend, &|_| {});
        }
        Ok(())
    }

    async fn process_events(
        &mut self,
        input_events: &mut UnboundedReceiver<Event>,
        messages: &mut UnboundedReceiver<Message>,
    ) -> Result<()> {
        let (mut terminated, mut hung_up) = (
            signal(SignalKind::terminate())?,
            signal(SignalKind::hangup())?,
        );
        let mut interrupted = signal(SignalKind::interrupt())?;
        let mut suspended = signal(SignalKind::from_raw(Signal::TSTP.as_raw()))?;
        let mut continued = signal(SignalKind::from_raw(Signal::CONT.as_raw()))?;
        let mut ticks = interval_at(Instant::now() + TICK_INTERVAL, TICK_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        self.acquire_terminal()?;
        while !self.has_quit {
            let accepts_input = self
                .queries_pending_since
                .is_none_or(|since| since.elapsed() >= INPUT_QUERY_TIMEOUT);
            let redraw_deadline = self
                .queries_pending_since
                .map_or_else(Instant::now, |since| since + FRAME_QUERY_TIMEOUT);
            if self.needs_redraw
                && redraw_deadline <= Instant::now()
                && messages.is_empty()
                && (input_events.is_empty() || !accepts_input)
            {
                self.render_frame()?;
            }
            tokio::select! {
                biased;
                _ = terminated.recv() => break,
                _ = hung_up.recv() => break,
                // While the external editor controls the terminal, SIGINT is meant for it.
                _ = interrupted.recv() => if self.terminal.is_some() { break },
                _ = suspended.recv() => {
                    self.release_terminal();
                    // Yielding polls the signal driver. A stop after SIGCONT would never end.
                    tokio::task::yield_now().await;
                    if continued.recv().now_or_never().is_some() {
                        self.reacquire_terminal()?;
                    } else {
                        process::kill_process(process::getpid(), Signal::STOP)
                            .map_err(io::Error::from)?;
                    }
                }
                _ = continued.recv() => self.reacquire_terminal()?,
                _ = ticks.tick() => {
                    if self.terminal.as_ref().is_some_and(|(screen, _)| screen.is_released()) {
                        return Err(DashboardError::Panicked.into());
                    }
                    if !Screen::is_connected() {
                        break;
                    }
                    self.handle_event(Event::Tick)?;
                }
                Some(message) = messages.recv() => match message {
                    Message::Event(event) => self.handle_event(event)?,
                    Message::QueriesCompleted(count) if count == self.workers.query_count => {
                        self.queries_pending_since = None;
                    }
                    Message::QueriesCompleted(_) => {}
                },
                Some(event) = input_events.recv(), if accepts_input => self.handle_event(event)?,
                () = sleep_until(redraw_deadline), if self.needs_redraw => {}
            }
        }
        Ok(())
    }

    fn handle_event(&mut self, event: Event) -> Result<()> {
        let is_input = matches!(
            event,
            Event::Key(_) | Event::Mouse(_) | Event::Paste(_) | Event::Resize(_)
        );
        self.needs_redraw |=
            !matches!(event, Event::Tick | Event::DataChanged) || self.app.is_animating();
        match (&event, &mut self.terminal) {
            (Event::Resize(_), Some((screen, _))) => screen.invalidate(),
            (Event::EditorClosed(_), None) => {
                self.is_editor_open = false;
                self.acquire_terminal()?;
            }
            _ => {}
        }
        let previous_query_count = self.workers.query_count;
        for effect in update(&mut self.app, event, self.workers.engine().clock().now()) {
            self.apply_effect(effect)?;
        }
        if is_input && self.workers.query_count > previous_query_count {
            self.queries_pending_since = Some(Instant::now());
        }
        Ok(())
    }

    fn apply_effect(&mut self, effect: Effect) -> Result<()> {
        let screen = self.terminal.as_ref().map(|(screen, _)| screen);
        match effect {
            Effect::Load(query) => self.workers.submit_query(query),
            Effect::Run(command) => self.workers.submit_command(command),
            Effect::Sync(reason) => self.workers.start_sync(reason),
            Effect::Highlight(blocks) => self.workers.submit_code_blocks(blocks),
            Effect::Copy(text) if desktop::copy_to_clipboard(&text) => {
                self.handle_event(Event::CopyFinished(CopyOutcome::Copied))?
            }
            Effect::Copy(text) => {
                screen.map_or(Ok(()), |screen| screen.copy_to_clipboard(&text))?;
                self.handle_event(Event::CopyFinished(CopyOutcome::SentToTerminal))?
            }
            Effect::CaptureMouse(on) => screen.map_or(Ok(()), |screen| screen.capture_mouse(on))?,
            Effect::Edit(text) => {
                self.is_editor_open = true;
                self.release_terminal();
                self.workers.spawn_job(move |engine, _| {
                    Event::EditorClosed(editor::edit_text(
                        &editor::get_editor_command(),
                        &text,
                        engine.directory(),
                    ))
                });
            }
            // The session leader's process group has no shell that could resume it.
            Effect::Suspend if process::getsid(None) == Ok(process::getpgrp()) => {}
            Effect::Suspend => {
                // The shell takes the terminal as soon as a parent in this group stops.
                self.release_terminal();
                process::kill_current_process_group(Signal::TSTP).map_err(io::Error::from)?;
            }
            Effect::Quit => self.has_quit = true,
        }
        Ok(())
    }

    fn render_frame(&mut self) -> Result<()> {
        self.needs_redraw = false;
        if let Some((screen, _)) = &mut self.terminal {
            screen.write_frame(draw_frame(&mut self.app))?;
        }
        Ok(())
    }

    fn acquire_terminal(&mut self) -> Result<()> {
        self.terminal = Some((
            Screen::acquire(self.app.preferences.mouse)?,
            InputReader::start(self.input_sender.clone()),
        ));
        self.handle_event(Event::Resize(Screen::get_size()?))
    }

    /// Sets every terminal mode again, because the shell resets them even after SIGSTOP, which
    /// cannot be handled.
    fn reacquire_terminal(&mut self) -> Result<()> {
        if self.is_editor_open {
            return Ok(());
        }
        self.release_terminal();
        self.acquire_terminal()
    }

    fn release_terminal(&mut self) {
        if let Some((screen, input_reader)) = self.terminal.take() {
            input_reader.stop();
            drop(screen);
        }
    }
}
