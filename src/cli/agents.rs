use super::context::Context;
use crate::{Result, present, query};

pub(super) fn run(cx: &Context) -> Result<()> {
    cx.show(
        &query::list_mailboxes(&cx.engine, cx.find_actor_name().as_ref())?,
        |mailboxes| present::format_roster(mailboxes, cx.engine.now()),
    )
}
