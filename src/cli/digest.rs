use jiff::{SignedDuration, Timestamp};

use super::context::Context;
use crate::engine::Engine;
use crate::mail::Name;
use crate::query::views::{Digest, PriorityGroup};
use crate::{Result, present, query, text};

/// The most mailboxes, and the most warnings, that the digest lists.
const MAX_LISTED: usize = 20;

pub(super) fn run(cx: &Context) -> Result<()> {
    show_digest(cx, &cx.engine, cx.find_actor_name())
}

pub(super) fn show_digest(cx: &Context, engine: &Engine, actor_name: Option<Name>) -> Result<()> {
    let now = engine.now();
    let digest = query::get_digest(
        engine,
        actor_name.as_ref(),
        now - SignedDuration::from_hours(24),
    )?;
    cx.show(&digest, |digest| format_digest(digest, now))?;
    cx.report_omitted(&describe_omitted_asks(&digest));
    Ok(())
}

fn describe_omitted_asks(digest: &Digest) -> String {
    match digest.count_omitted_asks() {
        0 => String::new(),
        count => format!(
            "And {}: the dashboard lists all.\n",
            text::format_count(count, "more open ask")
        ),
    }
}

/// Urgent, then overdue or due soon, then the other asks and the held letters.
fn format_priority_sections(digest: &Digest, now: Timestamp) -> Vec<String> {
    let format_group = |group, empty| {
        let letters = Vec::from_iter(digest.list_letters_in(group).cloned());
        present::format_letters(&letters, now, empty)
    };
    let blocked: String = digest
        .list_blocked_agents()
        .filter_map(|agent| {
            let activity = present::format_activity(agent, now)?;
            Some(format!(
                "{} waits at a permission prompt: {activity}.\n",
                agent.name
            ))
        })
        .collect();
    let mut sections = Vec::new();
    for (group, prefix) in [(PriorityGroup::Urgent, &*blocked), (PriorityGroup::Due, "")] {
        let lines = prefix.to_owned() + &format_group(group, "");
        sections.extend((!lines.is_empty()).then(|| format!("## {group}\n{lines}")));
    }
    let above = match digest.open_asks.len() - digest.list_letters_in(PriorityGroup::Asks).count() {
        0 => String::new(),
        count => format!("{count} listed above.\n"),
    };
    let empty = if above.is_empty() { "None.\n" } else { "" };
    sections.push(format!(
        "## Open asks ({})\n{above}{}{}",
        digest.open_ask_count,
        format_group(PriorityGroup::Asks, empty),
        describe_omitted_asks(digest)
    ));
    sections.extend((digest.held > 0).then(|| {
        format!(
            "{} held by the wall on this machine: `postbox wall held`.\n",
            text::format_count(digest.held, "letter")
        )
    }));
    sections
}

fn format_digest(digest: &Digest, now: Timestamp) -> String {
    let Digest {
        fleet,
        activity,
        mailboxes,
        ..
    } = digest;
    let mut sections = vec![format!("# {fleet}: fleet digest\n")];
    sections.extend(format_priority_sections(digest, now));
    if !digest.stale.is_empty() {
        let warnings: String = digest
            .stale
            .iter()
            .take(MAX_LISTED)
            .map(|warning| format!("- {}\n", warning.text))
            .collect();
        sections.push(format!(
            "## Going stale ({})\n{warnings}{}",
            digest.stale.len(),
            present::describe_omitted(
                digest.stale.len().saturating_sub(MAX_LISTED),
                "postbox digest --json"
            )
        ));
    }
    let more =
        present::describe_omitted(mailboxes.len().saturating_sub(MAX_LISTED), "postbox agents");
    sections.push(format!(
        "## Mailboxes ({})\n{}{more}",
        mailboxes.len(),
        present::format_roster(&mailboxes[..mailboxes.len().min(MAX_LISTED)], now)
    ));
    sections.push(format!(
        "## The last 24 hours\n{} sent, {} picked up, {} ended.\n",
        text::format_count(activity.letters, "letter"),
        activity.picked_up,
        text::format_count(activity.asks_ended, "ask")
    ));
    sections.extend((digest.problems > 0).then(|| {
        format!(
            "{}: `postbox status`.",
            text::format_count(digest.problems, "problem")
        )
    }));
    sections.join("\n")
}
