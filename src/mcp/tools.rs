//! The tool handlers: each parses its arguments, calls the engine, and formats the result as the
//! command line does.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::arguments::{normalise_arguments, parse_arguments};
use super::catalogue::Tool;
use crate::clients::Caller;
use crate::commands::forward::ForwardRequest;
use crate::commands::read::DeliveryItem;
use crate::commands::send::{SendOptions, SendResult, reply};
use crate::commands::{
    attachments, away, close, forward, held, nudge, read, recall, send, spool, wait, working,
};
use crate::engine::notices::{self, NoticeBatch};
use crate::engine::{Actor, Engine, identity};
use crate::error::{AskError, AttachmentError};
use crate::mail::{Draft, Id, Kind, Name, Persist, Reference, context};
use crate::platform::files;
use crate::{Result, present, query};

const MAX_SENT_LISTED: usize = 20;

pub(super) struct ToolCall {
    pub engine: Engine,
    /// The pid of the process that started the server.
    pub client_pid: u32,
    pub caller: Caller,
}

pub(super) struct ToolOutput {
    pub text: String,
    /// The recipient, and what to confirm once `text` has been written.
    pub delivery: Option<(Actor, Vec<DeliveryItem>, NoticeBatch)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SendArguments {
    to: Option<String>,
    origin: Option<String>,
    subject: Option<String>,
    body: Option<String>,
    options: Option<Vec<String>>,
    choose: Option<usize>,
    any: Option<bool>,
    action: Option<AskAction>,
    kind: Option<String>,
    reply_to: Option<Id>,
    due: Option<String>,
    refs: Option<Vec<Reference>>,
    attach: Option<Vec<PathBuf>>,
    persist: Option<Persist>,
    urgent: Option<bool>,
    sealed: Option<bool>,
    live: Option<bool>,
    again: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WorkingArguments {
    note: Option<String>,
    paths: Option<Vec<String>>,
    away_until: Option<String>,
    cover: Option<String>,
}

/// What `send_message` does with the letter `reply_to`, instead of replying.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum AskAction {
    Take,
    Close,
    Nudge,
    Forward,
    Reassign,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct IdArgument<T> {
    id: T,
}

impl ToolCall {
    pub(super) fn run(&self, tool: Tool, arguments: Value) -> Result<ToolOutput> {
        let arguments = normalise_arguments(&tool.build_schema(), arguments);
        let text = match tool {
            Tool::CheckInbox => return self.check_inbox(parse_arguments(arguments)?),
            Tool::SendMessage => self.send_message(parse_arguments(arguments)?),
            Tool::ListAgents => self.list_agents(),
            Tool::SetWorking => self.set_working(parse_arguments(arguments)?),
            Tool::CheckSent => self.check_sent(parse_arguments(arguments)?),
            Tool::RecallMessage => self.recall_message(parse_arguments(arguments)?),
        };
        text.map(|text| ToolOutput {
            text,
            delivery: None,
        })
    }

    /// Found on each call, since the session may claim, lose or change its name at any time.
    fn resolve_actor(&self) -> Result<Actor> {
        identity::resolve_server_actor(&self.engine, self.client_pid, &self.caller)
    }

    fn send_message(&self, message: SendArguments) -> Result<String> {
        let (engine, actor) = (&self.engine, self.resolve_actor()?);
        if let Some(action) = message.action {
            return self.run_action(&actor, action, message);
        }
        let defaults = match &message.reply_to {
            Some(id) => reply::build_reply_draft(engine, &actor, id, false)?,
            None => Draft::default(),
        };
        let options = message.options.unwrap_or_default();
        let default_kind = if options.is_empty() {
            defaults.kind
        } else {
            Kind::Question
        };
        let mut draft = Draft {
            to: message.to.unwrap_or(defaults.to),
            kind: message.kind.map_or(Ok(default_kind), |kind| kind.parse())?,
            origin: message.origin.unwrap_or(defaults.origin),
            subject: message.subject.unwrap_or(defaults.subject),
            body: message.body.unwrap_or_default(),
            any: message.any.unwrap_or_default(),
            options,
            due: message
                .due
                .map(|input| send::parse_due_date(engine, &input))
                .transpose()
                .map_err(|error| error.context("due"))?,
            urgent: message.urgent.unwrap_or_default(),
            refs: Vec::from_iter(message.refs.iter().flatten().map(ToString::to_string)),
            persist: message.persist,
            sealed: message.sealed.unwrap_or_default() || defaults.sealed,
            ..defaults
        };
        attachments::attach_files(engine, &mut draft, &message.attach.unwrap_or_default())?;
        if let Some(choice) = message.choose {
            draft = reply::choose_option(&self.engine, draft, choice)?;
        }
        let options = SendOptions {
            live: message.live.unwrap_or_default(),
            again: message.again.unwrap_or_default(),
            no_push: false,
        };
        format_send_result(send::send_letter(engine, &actor, &draft, options)?)
    }

    fn run_action(
        &self,
        actor: &Actor,
        action: AskAction,
        message: SendArguments,
    ) -> Result<String> {
        let engine = &self.engine;
        if message.attach.is_some() {
            return Err(AttachmentError::UnsupportedAction.into());
        }
        let id = message
            .reply_to
            .ok_or(AskError::MissingArgument { name: "reply_to" })?;
        match action {
            AskAction::Take => wait::take_and_wait(spool::open_engine(engine)?, actor, &id)
                .map(|letter| present::format_taken(&letter)),
            AskAction::Close => close::close_letter(engine, actor, &id, message.body.as_deref())
                .map(|letter| format!("Closed {}.", letter.id.short())),
            AskAction::Nudge => format_send_result(nudge::nudge_ask(engine, actor, &id)?),
            AskAction::Forward | AskAction::Reassign => {
                let request = ForwardRequest {
                    letter: id,
                    to: message.to.unwrap_or_default(),
                    note: message.body.unwrap_or_default(),
                    is_reassignment: matches!(action, AskAction::Reassign),
                };
                format_send_result(forward::forward_letter(engine, actor, &request)?)
            }
        }
    }

    fn check_inbox(&self, IdArgument { id }: IdArgument<Option<Id>>) -> Result<ToolOutput> {
        let (engine, actor) = (&self.engine, self.resolve_actor()?);
        let (mut text, letters) = match id {
            Some(id) => {
                let mut letter = read::read_letter(engine, &actor, &id)?;
                read::offer_letters(engine, &actor, std::slice::from_mut(&mut letter))?;
                let preamble = context::render_preamble(&actor.name, &letter.view.from);
                (preamble + &letter.format_entry(engine.now()), vec![letter])
            }
            None => read::take_next_frame(engine, &actor)?,
        };
        let notices = notices::load_batch(engine, &actor.name)?;
        text.insert_str(0, &notices.text);
        if text.is_empty() {
            text.push_str("Nothing is waiting.");
        }
        Ok(ToolOutput {
            text,
            delivery: Some((actor, letters, notices)),
        })
    }

    fn list_agents(&self) -> Result<String> {
        let actor_name = self.resolve_actor().ok().map(|actor| actor.name);
        let mailboxes = query::list_mailboxes(&self.engine, actor_name.as_ref())?;
        Ok(present::format_roster(&mailboxes, self.engine.now()))
    }

    fn set_working(
        &self,
        WorkingArguments {
            note,
            paths,
            away_until,
            cover,
        }: WorkingArguments,
    ) -> Result<String> {
        let (engine, actor) = (&self.engine, self.resolve_actor()?);
        if away_until.is_some() || cover.is_some() {
            let until = away_until.ok_or(AskError::MissingArgument { name: "away_until" })?;
            let cover = cover.map(|cover| cover.parse::<Name>()).transpose()?;
            let away = (!until.trim().eq_ignore_ascii_case("now"))
                .then(|| away::parse_away(engine, &until, cover))
                .transpose()?;
            away::set_away(engine, &actor, away.clone())?;
            if note.is_none() && paths.is_none() {
                return Ok(present::format_away(&actor.name, away.as_ref()));
            }
        }
        let (note, paths) = (note.unwrap_or_default(), paths.unwrap_or_default());
        if note.is_empty() && paths.is_empty() {
            working::clear_note(engine, &actor)?;
        } else {
            working::set_note(
                engine,
                &actor,
                &note,
                &paths,
                &files::get_working_directory(),
            )?;
        }
        let note = working::get_note(engine, &actor)?;
        Ok(present::format_own_note(note.as_ref(), engine.now()))
    }

    fn check_sent(&self, IdArgument { id }: IdArgument<Option<Id>>) -> Result<String> {
        let (engine, actor) = (&self.engine, self.resolve_actor()?);
        let listing = match id {
            Some(id) => vec![query::get_letter(engine, &id)?].into(),
            None => query::list_sent(engine, &actor.name, MAX_SENT_LISTED)?,
        };
        let table = present::format_letters(&listing.items, engine.now(), "Nothing has been sent.");
        Ok(table + &present::describe_omitted(listing.omitted_count, "postbox sent --limit 0"))
    }

    fn recall_message(&self, IdArgument { id }: IdArgument<Id>) -> Result<String> {
        let recall = recall::recall_letter(&self.engine, &self.resolve_actor()?, &id)?;
        Ok(recall.describe().join("\n"))
    }
}

fn format_send_result(result: SendResult) -> Result<String> {
    match result {
        SendResult::Sent(sent) => Ok(present::format_sent(&sent)),
        SendResult::Held(letter) => Err(held::build_held_error(&letter)),
    }
}
