use super::context::Context;
use crate::commands::snooze;
use crate::mail::{Id, SnoozeEnd};
use crate::{Error, Result, query};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Any letter
    id: Id,
    /// When it returns: a date, `tomorrow`, a weekday, `next week` or `7d`, with a time if needed;
    /// or `reply`. A reply always ends a snooze
    #[arg(long, value_name = "WHEN", required_unless_present = "clear")]
    until: Option<String>,
    /// End the snooze now
    #[arg(long, conflicts_with = "until")]
    clear: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let (engine, proof) = (&cx.engine, cx.require_founder("postbox snooze")?);
    let (now, zone) = (engine.clock().now_in_whole_seconds(), engine.clock().zone());
    let until = args.until.map(|input| {
        SnoozeEnd::parse(&input, now, &zone)
            .map_err(|error| Error::from(error).context(format!("--until {input:?}")))
    });
    let until = until.transpose()?;
    let ids = [query::get_letter(engine, &args.id)?.id];
    match until {
        Some(until) => snooze::snooze_letters(engine, proof, &ids, until)?,
        None => snooze::clear_snoozes(engine, proof, &ids)?,
    }
    cx.show(&query::get_letter(engine, &ids[0])?, |letter| {
        let status = match until {
            None => "not snoozed".to_owned(),
            Some(SnoozeEnd::Reply) => "snoozed until someone replies".to_owned(),
            Some(SnoozeEnd::At(instant)) => format!(
                "snoozed until {}, or until someone replies",
                zone.to_datetime(instant).strftime("%a %-d %b %Y, %H:%M")
            ),
        };
        format!("Letter {} is {status}.", letter.id.short())
    })
}
