//! Executes a command through the engine, and formats the result.

use super::attachments::attach_input;
use super::settings::describe_change;
use crate::automation::settings::update_settings;
use crate::automation::usage;
use crate::commands::roster::EditStatus;
use crate::commands::send::{SendOptions, SendResult};
use crate::commands::{
    attachments, away, close, drafts, forward, held, nudge, private_terms, purge, read, recall,
    resend, roster, send, snooze, take, triage, views,
};
use crate::engine::letter_builder::LetterBuilder;
use crate::engine::{Actor, Engine, FounderProof, identity, policy, unsent};
use crate::export::{self, ExportRequest, ExportSelection};
use crate::mail::{DeliveryStatus, Draft, Id, Kind, Name};
use crate::platform::desktop;
use crate::setup::init;
use crate::tui::command::{Command, CommandResult, DraftSource};
use crate::tui::format::{self, format_name};
use crate::tui::preferences;
use crate::wall::{self, Release};
use crate::{Result, present, query, sync, text};

/// A purge preview lists this many letters, and counts the rest.
const MAX_LISTED_LETTERS: usize = 8;

pub fn execute_command(
    engine: &Engine,
    proof: FounderProof,
    command: &Command,
) -> Result<CommandResult> {
    use Command::*;
    let toast = |text: &str| CommandResult::Toast(text.to_owned());
    let no_output = |()| CommandResult::NoOutput;
    match command {
        SaveDraft {
            source: DraftSource::Draft(id),
            draft,
        } => unsent::save_draft(engine, id, draft).map(no_output),
        SaveDraft { source, draft } => {
            drafts::amend_held_letter(engine, source.id(), draft).map(no_output)
        }
        Send {
            source: DraftSource::Draft(id),
            draft,
        } => send_draft(engine, proof, id, draft),
        Send {
            source: DraftSource::Held(view),
            draft,
        } => describe_release(held::release_letter(
            engine,
            proof,
            view,
            draft,
            Release::Nothing,
        )?),
        Discard { drafts, held } => {
            drafts
                .iter()
                .try_for_each(|id| drafts::discard_draft(engine, id))?;
            held.iter()
                .try_for_each(|id| held::discard_as_founder(engine, proof, id))
                .map(|()| toast("Discarded."))
        }
        Redact(id) => {
            let view = query::find_held(engine, id)?;
            describe_release(held::release_letter(
                engine,
                proof,
                &view,
                &held::redact_draft(&LetterBuilder::open(engine)?, &view.draft),
                Release::Nothing,
            )?)
        }
        ReleaseHeld {
            id,
            release,
            always,
        } => {
            let view = query::find_held(engine, id)?;
            if *always {
                held::allow_draft_values(engine, proof, &view.draft)?;
            }
            describe_release(held::release_letter(
                engine,
                proof,
                &view,
                &view.draft,
                *release,
            )?)
        }
        ReturnHeld { id, note } => held::return_letter(engine, proof, id, note)
            .map(|held| toast(&format!("Returned to {}.", format_name(&held.letter.from)))),
        Choose(id, choice) => {
            let founder = identity::get_in_person_actor(engine, proof)?;
            let draft = send::build_reply_draft(engine, &founder, id, false)?;
            let draft = send::reply::choose_option(engine, draft, *choice)?;
            describe_release(send::send_letter(
                engine,
                &founder,
                &draft,
                SendOptions::default(),
            )?)
        }
        Take(id) => take::take_ask(engine, &identity::get_founder_actor(engine)?, id)
            .map(|_| toast("It is yours.")),
        Nudge(id) => describe_release(nudge::nudge_ask(
            engine,
            &identity::get_founder_actor(engine)?,
            id,
        )?),
        Forward(request) => {
            match forward::forward_letter(engine, &identity::get_founder_actor(engine)?, request)? {
                SendResult::Held(_) => Ok(toast("The letter is under Held by the wall.")),
                sent => describe_release(sent),
            }
        }
        SetAway { until, cover } => {
            let founder = identity::get_founder_actor(engine)?;
            let away = (!until.is_empty())
                .then(|| away::parse_away(engine, until, cover.clone()))
                .transpose()?;
            let message = present::format_away(&founder.name, away.as_ref());
            describe_roster_edit(away::set_away(engine, &founder, away), message)
        }
        MarkDone {
            ack,
            close,
            dismiss,
        } => {
            snooze::clear_snoozes(engine, proof, dismiss)?;
            mark_done(engine, ack, close, dismiss).map(no_output)
        }
        Snooze(ids, Some(until)) => {
            snooze::snooze_letters(engine, proof, ids, *until).map(no_output)
        }
        Snooze(ids, None) => snooze::clear_snoozes(engine, proof, ids).map(no_output),
        Triage(letters, decision) => {
            let triage = |(actor, id): &(Name, Id)| {
                triage::triage_letter(engine, &Actor::new(actor.clone()), id, *decision).map(drop)
            };
            letters.iter().try_for_each(triage).map(no_output)
        }
        Recall(letters) => {
            let recall = |(actor, id): &(Name, Id)| {
                Ok(
                    recall::recall_letter(engine, &Actor::new(actor.clone()), id)?
                        .describe()
                        .join(" "),
                )
            };
            Ok(CommandResult::Report {
                title: "Recall".to_owned(),
                text: letters.iter().map(recall).collect::<Result<_>>()?,
            })
        }
        Resend(ids) => ids
            .iter()
            .try_for_each(|id| resend::resend_letter(engine, id).map(drop))
            .map(|()| toast("Sent again.")),
        ResendAll => resend::resend_all(engine, proof).map(|count| {
            toast(&format!(
                "Put back, with {} sent again.",
                text::format_count(count, "letter")
            ))
        }),
        AddAgents(names) => describe_roster_edit(
            roster::add_agents(engine, names),
            format!(
                "Added {}.",
                text::join_with_commas(names.iter().map(format_name))
            ),
        ),
        DescribeAgent {
            name,
            about,
            roles,
            groups,
        } => describe_roster_edit(
            roster::describe_agent(
                engine,
                proof,
                name,
                Some(about),
                Some(roles.clone()),
                Some(groups.clone()),
            ),
            "Saved.",
        ),
        ReadSettings(agent, action) => {
            let settings = query::get_agent_page(engine, agent)?
                .settings
                .unwrap_or_default();
            Ok(CommandResult::Settings(
                agent.clone(),
                *action,
                settings.into(),
            ))
        }
        ConfigureAgent(agent, patch) => {
            let settings = update_settings(engine, proof, agent, patch)?;
            Ok(CommandResult::Toast(describe_change(
                agent, patch, &settings,
            )))
        }
        SetCaps(new) => {
            usage::set_caps(engine, proof, |caps| *caps = *new).map(|_| toast("Saved."))
        }
        SwitchMailbox {
            name: agent,
            on: true,
        } => describe_roster_edit(
            roster::switch_on(engine, proof, agent),
            format!("{}'s mailbox is on.", format_name(agent)),
        ),
        SwitchMailbox {
            name: agent,
            on: false,
        } => describe_roster_edit(
            roster::switch_off(engine, agent),
            format!("{}'s mailbox is off.", format_name(agent)),
        ),
        MoveAgent {
            name: agent,
            machine,
        } => {
            let status = roster::move_agent(engine, proof, agent, machine)?;
            let next = roster::describe_pending_move(engine, agent)?.unwrap_or_default();
            describe_roster_edit(
                Ok(status),
                format!("{} has moved to {machine}. {next}", format_name(agent)).trim_end(),
            )
        }
        RetireAgent {
            name: agent,
            successor,
        } => describe_roster_edit(
            roster::retire_agent(engine, proof, agent, successor.as_ref()),
            format!("{} is retired.", format_name(agent)),
        ),
        AddOrigin(origin) => describe_roster_edit(
            roster::add_origins(engine, proof, std::slice::from_ref(origin)),
            format!("Added {}.", format::format_origin(origin.as_str())),
        ),
        RemoveOrigin(origin) => describe_roster_edit(
            roster::remove_origin(engine, proof, origin),
            format!("Removed {}.", format::format_origin(origin.as_str())),
        ),
        AddTerm(term) => private_terms::add_terms(engine, proof, term)
            .map(|()| toast("Added to this machine's private list.")),
        ListTerms => policy::load_private_terms(engine).map(CommandResult::Terms),
        RemoveTerm(term) => private_terms::remove_terms(engine, proof, term)
            .map(|()| toast("Removed from the private list.")),
        AcceptMachine(machine) => roster::accept_machine(engine, proof, machine)
            .map(|_| toast(&format!("Accepted {machine}."))),
        AcceptRules => {
            roster::accept_rules(engine, proof).map(|_| toast("Accepted the new rules."))
        }
        AllowPublic => sync::allow_public(engine, proof)
            .map(|()| toast("Mail will be sent to the public repo.")),
        RetireMachine(machine) => describe_roster_edit(
            roster::retire_machine(engine, proof, machine),
            format!("Retired {machine}. Now remove its access at your git host."),
        ),
        SetRemote(url) => set_remote(engine, proof, url),
        PreviewPurge(target) => Ok(CommandResult::PurgePreview(
            target.clone(),
            describe_purge(&purge::preview_purge(engine, proof, target)?),
        )),
        Purge(target) => {
            let title = format!(
                "Erased {}",
                text::format_count(purge::purge_letters(engine, proof, target)?, "letter")
            );
            Ok(CommandResult::Report {
                title,
                text: vec![describe_purge_limits()],
            })
        }
        SelectForExport(target) => Ok(CommandResult::ExportSelection(
            ExportSelection::from_letters(&purge::preview_purge(engine, proof, target)?.letters),
        )),
        Export(request) => run_export(engine, request, &|_| {}),
        SaveView { name, query } => {
            views::save_view(engine, proof, name, query).map(CommandResult::ViewSaved)
        }
        RemoveView(name) => {
            views::remove_view(engine, proof, name).map(|()| CommandResult::ViewRemoved)
        }
        OpenLink(address) => {
            desktop::open_in_browser(address).map(|()| toast("Opened in the browser."))
        }
        Attach {
            id,
            existing,
            input,
            is_paste,
        } => attach_input(engine, id, existing, input, *is_paste),
        PreviewAttachment(target) => Ok(CommandResult::Report {
            title: target.file.to_string(),
            text: vec![attachments::build_preview(engine, target)?],
        }),
        OpenAttachment(target) => attachments::open_attachment(engine, target)
            .map(|()| toast(&format!("Opened {}.", target.file.name))),
        SaveAttachment {
            target,
            output_directory,
        } => attachments::save_attachment(engine, target, output_directory.as_ref())
            .map(|path| toast(&format!("Saved as {}.", path.display()))),
        SavePreference { key, value } => {
            preferences::save_preference(engine.directory(), key, value).map(no_output)
        }
        MarkViewed => query::mark_viewed(engine).map(no_output),
    }
}

/// Calls `on_progress` with a sentence each time that a batch of letters is written.
pub(in crate::tui) fn run_export(
    engine: &Engine,
    request: &ExportRequest,
    on_progress: &dyn Fn(String),
) -> Result<CommandResult> {
    let report =
        |done: usize, total: usize| on_progress(format!("Exporting: {done} of {total} letters."));
    Ok(CommandResult::Report {
        title: "Export".to_owned(),
        text: vec![export::export_letters(engine, request, &report)?.describe()],
    })
}

/// Queues the letter without pushing: the sync that follows pushes it and reports progress.
fn send_draft(
    engine: &Engine,
    proof: FounderProof,
    id: &Id,
    draft: &Draft,
) -> Result<CommandResult> {
    let options = SendOptions {
        no_push: true,
        ..SendOptions::default()
    };
    let founder = identity::get_in_person_actor(engine, proof)?;
    // A lost race has to be known before the answer is queued.
    if let Some(parent) = draft
        .reply_to
        .as_ref()
        .filter(|_| draft.kind != Kind::Question)
    {
        take::take_for_reply(engine, &founder.name, parent, true)?;
    }
    let result = send::send_confirmed(engine, proof, &founder, draft, options)?;
    // The letter is already stored, so failing to delete the draft is not a failed send.
    drafts::discard_draft(engine, id).unwrap_or_else(|error| engine.log(error));
    Ok(match result {
        SendResult::Sent(sent) if sent.duplicate => CommandResult::Toast(
            "The same letter has just been sent, so it was not sent twice.".to_owned(),
        ),
        SendResult::Sent(sent) => CommandResult::Toast(format!(
            "On its way to {}.",
            format::format_recipients(&sent.letter)
        )),
        SendResult::Held(_) => CommandResult::Toast(
            "The wall's rules have just changed. The letter is under Held by the wall.".to_owned(),
        ),
    })
}

fn describe_release(result: SendResult) -> Result<CommandResult> {
    match result {
        SendResult::Held(view) => Err(wall::WallError::new("the letter", view.findings).into()),
        SendResult::Sent(sent) if sent.letter.state == DeliveryStatus::Queued => {
            Ok(CommandResult::Toast(format::NOT_SENT_YET.to_owned()))
        }
        SendResult::Sent(sent) => Ok(CommandResult::Toast(format!(
            "Sent to {}.",
            format::format_recipients(&sent.letter)
        ))),
    }
}

fn mark_done(engine: &Engine, ack: &[Id], close: &[(Name, Id)], dismiss: &[Id]) -> Result<()> {
    let founder = identity::get_founder_actor(engine)?;
    for id in dismiss {
        triage::remove_private_task(engine, &founder, id)?;
    }
    read::acknowledge_letters(engine, &founder, ack)?;
    close.iter().try_for_each(|(actor, id)| {
        if *actor == founder.name {
            close::close_letter(engine, &founder, id, None).map(drop)
        } else {
            close::close_on_behalf(engine, &founder.name, &Actor::new(actor.clone()), id).map(drop)
        }
    })
}

fn describe_roster_edit(
    status: Result<EditStatus>,
    message: impl Into<String>,
) -> Result<CommandResult> {
    let suffix = if status? == EditStatus::Queued {
        " The other machines hear of it at the next check for mail."
    } else {
        ""
    };
    Ok(CommandResult::Toast(message.into() + suffix))
}

fn set_remote(engine: &Engine, proof: FounderProof, url: &str) -> Result<CommandResult> {
    let config = init::resolve_new_remote(engine, url)?;
    let next = format!(
        "The mail is now kept at {}. Give every other machine the same address.",
        config.redacted_url()
    );
    let warning = sync::set_remote(engine, proof, config, false)?;
    Ok(CommandResult::Report {
        title: "Moved".to_owned(),
        text: [next].into_iter().chain(warning).collect(),
    })
}

fn describe_purge(preview: &purge::PurgePreview) -> Vec<String> {
    let count = preview.letters.len();
    let listed = preview.letters.iter().take(MAX_LISTED_LETTERS);
    let mut list: String = listed
        .map(|letter| {
            format!(
                "\n• {} to {}: {}",
                format_name(&letter.from),
                format::format_recipients(letter),
                letter.subject
            )
        })
        .collect();
    if count > MAX_LISTED_LETTERS {
        list += &format!("\n• and {} more", count - MAX_LISTED_LETTERS);
    }
    let mut text = vec![format!(
        "This erases {} from the repo's history and from every machine. It cannot be undone.{list}",
        text::format_count(count, "letter")
    )];
    if !preview.surviving_replies.is_empty() {
        text.push(format!(
            "Replies that repeat a subject will stay: {}.",
            preview.surviving_replies.len()
        ));
    }
    text.push("To keep a copy first, type “export”.".to_owned());
    text.push(describe_purge_limits());
    text
}

fn describe_purge_limits() -> String {
    format!(
        "Erasing cannot reach:\n• {}",
        purge::LIMITATIONS.join("\n• ")
    )
}
