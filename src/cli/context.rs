//! The state that every command receives: the engine, the caller and the output format.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;

use crate::clients::Caller;
use crate::config::environment;
use crate::engine::{Actor, Engine, FounderProof, identity};
use crate::mail::Name;
use crate::platform::Clock;
use crate::query::views::Listing;
use crate::{Error, Result, present, text};

pub(super) struct Context {
    pub engine: Engine,
    pub caller: Caller,
    pub json: bool,
    acting_as: Option<Name>,
}

impl Context {
    pub(super) fn new(json: bool, acting_as: Option<Name>) -> Result<Self> {
        let caller = Caller::from_environment();
        if acting_as.is_some() {
            identity::require_no_session(&caller, "--as")?;
        }
        let engine = Engine::new(environment::resolve_data_directory()?, Clock::default());
        Ok(Self {
            engine: engine
                .in_session(caller != Caller::Founder)
                .with_background_processes(),
            caller,
            json,
            acting_as,
        })
    }

    pub(super) fn resolve_actor(&self) -> Result<Actor> {
        let has_terminal =
            io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
        let mut actor = identity::resolve_actor(
            &self.engine,
            &self.caller,
            self.acting_as.as_ref(),
            has_terminal,
        )?;
        // A script in a pipeline can still have the terminal as its stdout or stderr.
        actor.is_in_person &= io::stdin().is_terminal();
        Ok(actor)
    }

    /// The actor's name, for the commands that also run in an unbound session.
    pub(super) fn find_actor_name(&self) -> Option<Name> {
        self.resolve_actor().ok().map(|actor| actor.name)
    }

    pub(super) fn require_founder(&self, command: &str) -> Result<FounderProof> {
        identity::require_founder(&self.engine, &self.caller, command)
    }

    pub(super) fn require_unsandboxed(&self, command: &str) -> Result<()> {
        if self.engine.is_sandboxed() {
            return Err(self.engine.refuse_in_sandbox(&format!("run `{command}`")));
        }
        Ok(())
    }

    /// Returns the engine, and replaces it with a clone that has no open handles.
    pub(super) fn take_engine(&mut self) -> Engine {
        let unopened = self.engine.clone();
        std::mem::replace(&mut self.engine, unopened)
    }

    /// Whether stdin and stdout are a terminal, and `--json` is off.
    pub(super) fn is_interactive(&self) -> bool {
        !self.json && io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    /// Prints `value` as JSON or as text. A broken pipe is not an error.
    pub(super) fn show<T: Serialize + ?Sized>(
        &self,
        value: &T,
        as_text: impl FnOnce(&T) -> String,
    ) -> Result<()> {
        self.try_show(value, as_text).map(drop)
    }

    /// Like [`Self::show`], followed by the number of omitted entries. With `--json` that line goes
    /// to stderr, so that stdout is only the array.
    pub(super) fn show_listing<T: Serialize>(
        &self,
        listing: &Listing<T>,
        as_text: impl FnOnce(&[T]) -> String,
    ) -> Result<()> {
        let omitted = present::describe_truncation(listing, "--limit 0");
        self.show(&listing.items[..], |items| as_text(items) + &omitted)?;
        self.report_omitted(&omitted);
        Ok(())
    }

    /// With `--json`, writes the line that ends a truncated list to stderr.
    pub(super) fn report_omitted(&self, line: &str) {
        if self.json {
            // A closed stderr must not fail a command whose output is complete.
            let _ = io::stderr().write_all(line.as_bytes());
        }
    }

    /// Like [`Self::show`], and returns whether the output was written in full.
    pub(super) fn try_show<T: Serialize + ?Sized>(
        &self,
        value: &T,
        as_text: impl FnOnce(&T) -> String,
    ) -> Result<bool> {
        if self.json {
            write_line(text::escape_json_controls(&serde_json::to_string(value)?))
        } else {
            self.print_text(&as_text(value))
        }
    }

    /// Prints `lines` without control codes, and returns whether they were written in full.
    pub(super) fn print_text(&self, lines: &str) -> Result<bool> {
        write_line(text::to_printable(lines.trim_end_matches('\n')))
    }

    /// Prints `lines` with their escape sequences, so the caller must have sanitised its input.
    pub(super) fn print_styled(&self, lines: &str) -> Result<()> {
        write_line(lines.trim_end_matches('\n').to_owned()).map(drop)
    }

    /// Asks a question whose default answer is no.
    pub(super) fn confirm(&self, question: &str) -> Result<bool> {
        let answer = self.prompt(&format!("{question} [y/N]"))?.to_lowercase();
        Ok(matches!(answer.as_str(), "y" | "yes"))
    }

    /// Prints `question` to stderr, and returns the trimmed line from stdin.
    pub(super) fn prompt(&self, question: &str) -> Result<String> {
        write!(io::stderr(), "{} ", text::to_printable(question))?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        Ok(answer.trim().to_owned())
    }
}

fn write_line(mut line: String) -> Result<bool> {
    line.push('\n');
    let mut out = io::stdout().lock();
    match out.write_all(line.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::from(error).context("cannot write the output")),
    }
}
