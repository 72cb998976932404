//! Marks a mailbox as away until a given time.

use super::roster::{self, EditStatus};
use crate::Result;
use crate::engine::{Actor, Engine};
use crate::error::AskError;
use crate::mail::{AddressError, Away, Name, RosterEdit, when};
use crate::store::spool::Request;

/// Parses `until`, a WHEN in this machine's time zone.
pub fn parse_away(engine: &Engine, until: &str, cover: Option<Name>) -> Result<Away> {
    let now = engine.clock().now_in_whole_seconds();
    Ok(Away {
        until: when::parse_instant(until, now, &engine.clock().zone())?,
        cover,
    })
}

/// Sets the actor's absence, or ends it if `away` is `None`.
pub fn set_away(engine: &Engine, actor: &Actor, away: Option<Away>) -> Result<EditStatus> {
    let (roster, now, name) = (engine.load_roster()?, engine.now(), &actor.name);
    roster.get_mailbox(name)?.require_enabled()?;
    if away.as_ref().is_some_and(|away| away.until <= now) {
        return Err(AskError::AwayInPast.into());
    }
    if let Some(cover) = away.as_ref().and_then(|away| away.cover.clone()) {
        let mailbox = roster.get_mailbox(&cover)?;
        mailbox.require_enabled()?;
        if cover == *name {
            return Err(AskError::OwnCover.into());
        } else if roster.is_orphaned(mailbox) {
            return Err(AddressError::MachineRetired(cover).into());
        } else if mailbox.get_away(now).is_some() {
            return Err(AskError::CoverAway { cover }.into());
        }
    }
    let edit = RosterEdit::SetAway {
        name: name.clone(),
        away: away.clone(),
    };
    let status = roster::apply_edits(engine, vec![edit])?;
    engine.spool_request(|| Request::SetAway {
        agent: name.clone(),
        away,
    })?;
    Ok(status)
}
