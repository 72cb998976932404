//! What agents and founders do in a simulated run.

use postbox::internals::clients::Session;
use postbox::internals::clients::hook::HookEventKind;
use postbox::internals::commands::delivery::HookEvent;
use postbox::internals::commands::recall::RecallOutcome;
use postbox::internals::commands::send::{SendOptions, SendResult};
use postbox::internals::commands::{binding, check, delivery, read, recall, roster, send};
use postbox::internals::config::Client;
use postbox::internals::engine::attachments::stage_attachment;
use postbox::internals::engine::{Actor, Engine};
use postbox::internals::mail::{AttachmentName, Draft, Id, Kind, Name, context};
use postbox::internals::platform::failpoint;
use postbox::internals::sync::SyncMode;
use postbox::internals::{ErrorKind, Result};

use super::oracle::{Oracle, PRIVATE_NUMBER};
use crate::support::ORIGIN;

#[derive(Debug, Clone)]
pub enum Action {
    Send {
        to: String,
        kind: Kind,
        is_private: bool,
        no_push: bool,
        /// Files with the same number have the same content.
        file_number: Option<usize>,
    },
    Reply(Id),
    Recall(Id),
    /// A prompt, and the `Stop` that confirms it unless the person pressed Esc.
    Turn {
        is_finished: bool,
    },
    Drain,
    MoveTo(Name),
    /// Moves another machine's agent to this one.
    Take(Name),
    Sync(SyncMode),
}

impl Action {
    /// Performs the action as `agent`. A refusal or a network failure is allowed; corruption is not.
    pub fn perform(&self, engine: &Engine, agent: &Name, oracle: &mut Oracle) {
        if let Err(error) = self.try_perform(engine, &Actor::new(agent.clone()), oracle) {
            assert!(
                matches!(
                    error.to_report().kind,
                    ErrorKind::Refused | ErrorKind::Failed
                ) && (!error.is_corruption() || oracle.may_find_damage),
                "{self:?}: {error}"
            );
        }
    }

    fn try_perform(&self, engine: &Engine, actor: &Actor, oracle: &mut Oracle) -> Result<()> {
        let agent = &actor.name;
        match self {
            Self::Send {
                to,
                kind,
                is_private,
                no_push,
                file_number,
            } => {
                // A letter with a file has its private text in that file.
                let private_text =
                    is_private.then(|| format!("Call her mobile on {PRIVATE_NUMBER}"));
                let body = private_text.clone().filter(|_| file_number.is_none());
                let body = body.unwrap_or_else(|| "A simulated letter".to_owned());
                let mut draft = Draft {
                    to: to.clone(),
                    kind: *kind,
                    origin: ORIGIN.to_owned(),
                    subject: "News".to_owned(),
                    body,
                    ..Draft::default()
                };
                if let Some(number) = file_number {
                    let content = private_text.unwrap_or_else(|| format!("File {number}"));
                    stage_attachment(
                        engine,
                        &mut draft,
                        AttachmentName::sanitise("notes.txt"),
                        content.as_bytes(),
                    )?;
                }
                send_draft(engine, actor, &draft, *no_push, oracle)?;
            }
            Self::Reply(id) => {
                let draft = Draft {
                    body: "A simulated reply".to_owned(),
                    ..send::build_reply_draft(engine, actor, id, false)?
                };
                send_draft(engine, actor, &draft, false, oracle)?;
            }
            Self::Recall(id) => {
                oracle.possibly_lost.insert(id.clone());
                let in_time = recall::recall_letter(engine, actor, id)?
                    .recall
                    .into_iter()
                    .filter(|copy| copy.outcome == RecallOutcome::InTime);
                oracle
                    .recalled_in_time
                    .extend(in_time.map(|copy| (id.clone(), copy.mailbox)));
            }
            Self::Turn { is_finished } => {
                let session = Session::from_id(format!("session-{agent}"), Client::Claude);
                binding::claim_agent(engine, agent, &session, false)?;
                let prompt = HookEvent {
                    working_directory: None,
                    kind: HookEventKind::Prompt,
                    session,
                    title: None,
                    is_wake_prompt: false,
                    turn: Some(Id::generate(engine.now()).to_string()),
                };
                let reaction = delivery::handle_event(engine, &prompt)?;
                oracle.record_output(agent, reaction.model_context.as_deref().unwrap_or_default());
                failpoint::reach();
                reaction.mark_printed(engine)?;
                if *is_finished {
                    delivery::handle_event(
                        engine,
                        &HookEvent {
                            kind: HookEventKind::Stop {
                                was_continued: false,
                            },
                            ..prompt
                        },
                    )?;
                }
            }
            Self::Drain => {
                let mut letters = read::list_pending(engine, actor)?;
                read::offer_letters(engine, actor, &mut letters)?;
                letters.iter().for_each(|letter| {
                    oracle.record_output(
                        agent,
                        &context::render_entry(&letter.envelope, letter.is_repeat, engine.now()),
                    )
                });
                // Printing is as durable as any write: the model has read it.
                failpoint::reach();
                read::confirm_letters(engine, actor, &letters)?;
            }
            Self::MoveTo(machine) => {
                _ = roster::move_agent(
                    engine,
                    crate::support::prove_founder(engine),
                    agent,
                    machine,
                )?
            }
            Self::Take(other) => {
                oracle.was_move_forced = true;
                roster::move_agent(
                    engine,
                    crate::support::prove_founder(engine),
                    other,
                    &engine.load_enrolment()?.machine,
                )?;
            }
            Self::Sync(mode) => _ = check::check_for_mail(engine, *mode, &|_| {})?,
        }
        Ok(())
    }
}

fn send_draft(
    engine: &Engine,
    actor: &Actor,
    draft: &Draft,
    no_push: bool,
    oracle: &mut Oracle,
) -> Result<()> {
    if let SendResult::Sent(sent) = send::send_letter(
        engine,
        actor,
        draft,
        SendOptions {
            no_push,
            again: true,
            live: false,
        },
    )? {
        oracle
            .accepted
            .push((sent.letter.id, sent.letter.from, sent.letter.to));
    }
    Ok(())
}
