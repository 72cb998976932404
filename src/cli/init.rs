use serde_json::json;

use super::context::Context;
use super::enrolment::{InitArgs, build_replacement_advice, enrol_machine, format_welcome};
use super::wizard;
use crate::clients::Caller;
use crate::engine::policy;
use crate::error::CliError;
use crate::setup::init;
use crate::{Result, query};

pub(super) fn run(cx: &Context, args: InitArgs) -> Result<()> {
    if args.allow_public {
        cx.require_founder("--allow-public")?;
    }
    let can_ask = cx.is_interactive() && cx.caller == Caller::Founder;
    let (Some(founder), Some(machine)) = (args.founder.clone(), args.machine.clone()) else {
        init::require_no_fleet(&cx.engine)?;
        if can_ask {
            return wizard::run(cx, args);
        }
        return Err(CliError::MissingInitArguments.into());
    };
    let (enrolled, status) = (
        enrol_machine(cx, &args, founder, machine)?,
        query::get_status(&cx.engine)?,
    );
    let mut next = "Next: `postbox agent add NAME`, then `postbox install`.".to_owned();
    if let Some(old) = &args.replaces {
        next = format!("{}\n{next}", build_replacement_advice(&cx.engine, old)?);
    }
    match args.replaces {
        Some(_) if can_ask => {
            wizard::ask_private_terms(&cx.engine, cx.require_founder("init")?, true)?
        }
        Some(_) => {
            next += "\nPrivate terms never leave a machine, so add yours again: `postbox wall \
                     private add TERM`."
        }
        None => {}
    }
    if let Err(error) = policy::require_private_terms(&cx.engine) {
        next += &format!(
            "\nFor now, {}. {}",
            error,
            error.to_report().hint.unwrap_or_default()
        );
    }
    cx.show(&json!({ "enrolled": enrolled, "status": status }), |_| {
        format!("{}\n{next}", format_welcome(enrolled, &status))
    })
}
