//! Runs blocking engine calls off the UI thread.

use std::mem::discriminant;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;
use tokio::task::{JoinHandle, spawn_blocking};

use crate::automation::fast_poll::DASHBOARD_HEARTBEAT_INTERVAL;
use crate::engine::{Engine, FounderProof, Marker};
use crate::tick;
use crate::tui::command::Command;
use crate::tui::event::{Event, SyncReason};
use crate::tui::jobs::{self};
use crate::tui::markdown::{self, CodeBlock};
use crate::tui::query::Query;

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// Letters become stale and sessions end without any database write.
const RELOAD_INTERVAL: Duration = Duration::from_secs(20);

pub(super) enum Message {
    Event(Event),
    /// The number of queries completed or superseded so far.
    QueriesCompleted(usize),
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        Self::Event(event)
    }
}

type MessageSender = UnboundedSender<Message>;

/// A send fails only after the event loop has exited, so the message is discarded.
fn send_message(messages: &MessageSender, message: impl Into<Message>) {
    let _ = messages.send(message.into());
}

pub(super) struct Workers {
    engine: Engine,
    messages: MessageSender,
    queries: mpsc::Sender<Query>,
    pub query_count: usize,
    commands: mpsc::Sender<Box<Command>>,
    code_blocks: mpsc::Sender<Vec<CodeBlock>>,
    /// The command thread, which must finish before the process exits.
    command_thread: JoinHandle<()>,
    /// Dropping it stops the heartbeats.
    _heartbeats: mpsc::Sender<()>,
}

impl Workers {
    /// `engine` has its databases open already, so the query thread takes it.
    pub(super) fn start(engine: Engine, proof: FounderProof, messages: MessageSender) -> Self {
        let (queries, query_receiver) = mpsc::channel();
        let (commands, command_receiver) = mpsc::channel();
        let (code_blocks, code_block_receiver) = mpsc::channel();
        let command_thread = spawn_blocking({
            let (engine, messages) = (engine.clone(), messages.clone());
            move || process_commands(&engine, proof, command_receiver, &messages)
        });
        spawn_blocking({
            let messages = messages.clone();
            move || process_code_blocks(&code_block_receiver, &messages)
        });
        let (heartbeats, stop_receiver) = mpsc::channel();
        spawn_blocking({
            let engine = engine.clone();
            move || send_heartbeats(&engine, &stop_receiver)
        });
        let workers = Self {
            engine: engine.clone(),
            messages: messages.clone(),
            queries,
            query_count: 0,
            commands,
            code_blocks,
            command_thread,
            _heartbeats: heartbeats,
        };
        spawn_blocking(move || process_queries(&engine, &query_receiver, &messages));
        workers
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(super) fn submit_query(&mut self, query: Query) {
        self.query_count += 1;
        let _ = self.queries.send(query);
    }

    pub(super) fn submit_command(&self, command: Box<Command>) {
        let _ = self.commands.send(command);
    }

    pub(super) fn submit_code_blocks(&self, blocks: Vec<CodeBlock>) {
        let _ = self.code_blocks.send(blocks);
    }

    pub(super) fn start_sync(&self, reason: SyncReason) {
        self.spawn_job(move |engine, send_event| {
            Event::SyncFinished(jobs::run_sync(engine, reason, &|progress| {
                send_event(Event::SyncProgress(progress))
            }))
        });
    }

    /// Spawns a job that may be abandoned at exit. `job` receives a callback for progress events.
    pub(super) fn spawn_job(
        &self,
        job: impl FnOnce(&Engine, &(dyn Fn(Event) + Sync)) -> Event + Send + 'static,
    ) {
        let (engine, messages) = (self.engine.clone(), self.messages.clone());
        spawn_blocking(move || {
            send_message(
                &messages,
                job(&engine, &|event| send_message(&messages, event)),
            )
        });
    }

    /// Waits for every submitted command.
    pub(super) async fn shut_down(self) -> Engine {
        drop(self.commands);
        let _ = self.command_thread.await;
        self.engine
    }
}

/// Starts commands in order. A command that may use the network runs on its own thread.
fn process_commands(
    engine: &Engine,
    proof: FounderProof,
    commands: mpsc::Receiver<Box<Command>>,
    messages: &MessageSender,
) {
    let execute = |engine: &Engine, command: Box<Command>| {
        let result = match &*command {
            Command::Export(request) => jobs::run_export(engine, request, &|progress| {
                send_message(messages, Event::ExportProgress(progress))
            }),
            other => jobs::execute_command(engine, proof, other),
        };
        send_message(messages, Event::CommandFinished(command, result));
    };
    std::thread::scope(|scope| {
        for command in commands {
            if command.may_be_slow() {
                let engine = engine.clone();
                scope.spawn(move || execute(&engine, command));
            } else {
                execute(engine, command);
            }
        }
    });
}

/// Keeps the watcher running until `stop` is disconnected.
fn send_heartbeats(engine: &Engine, stop: &mpsc::Receiver<()>) {
    loop {
        tick::activate_watcher(engine, Marker::Dashboard);
        if stop.recv_timeout(DASHBOARD_HEARTBEAT_INTERVAL) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

/// Highlights the newest batch of code blocks, and discards the batches that it supersedes.
fn process_code_blocks(batches: &mpsc::Receiver<Vec<CodeBlock>>, messages: &MessageSender) {
    while let Ok(oldest) = batches.recv() {
        let newest = batches.try_iter().last().unwrap_or(oldest);
        send_message(
            messages,
            Event::Highlighted(markdown::highlight_blocks(newest)),
        );
    }
}

/// Executes the newest query of each kind, and polls for database changes while idle.
fn process_queries(engine: &Engine, queries: &mpsc::Receiver<Query>, messages: &MessageSender) {
    let (mut completed_count, mut last_revision, mut last_reload) =
        (0, engine.get_revision().ok(), Instant::now());
    loop {
        match queries.recv_timeout(WATCH_INTERVAL) {
            Ok(first) => {
                let batch: Vec<Query> = [first].into_iter().chain(queries.try_iter()).collect();
                for (index, query) in batch.iter().enumerate() {
                    if batch[index + 1..]
                        .iter()
                        .all(|later| discriminant(later) != discriminant(query))
                    {
                        send_message(
                            messages,
                            Event::Loaded(query.clone(), jobs::execute_query(engine, query)),
                        );
                    }
                }
                completed_count += batch.len();
                send_message(messages, Message::QueriesCompleted(completed_count));
            }
            Err(RecvTimeoutError::Timeout) => {
                let is_due = last_reload.elapsed() >= RELOAD_INTERVAL;
                if is_due {
                    last_reload = Instant::now();
                }
                let revision = engine.get_revision().ok();
                if revision != last_revision || is_due {
                    last_revision = revision;
                    send_message(messages, Event::DataChanged);
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
