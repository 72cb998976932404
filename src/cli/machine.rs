use serde_json::json;

use super::context::Context;
use super::render;
use crate::commands::roster;
use crate::mail::{MachineState, Name, Problem, ProblemKind};
use crate::query::views::MachineView;
use crate::text::{self, age};
use crate::{Result, present, query};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// List the machines, with fingerprints that two people can compare
    List,
    /// Agree to a machine's new key and the mailboxes that it claims (founders only)
    #[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
    Accept {
        #[arg(group = "what")]
        name: Option<Name>,
        /// Agree to the origins, allowed values and limits that fleet.yaml has gained
        #[arg(long, group = "what")]
        rules: bool,
    },
    /// Stop trusting what a machine signs from now on (founders only)
    Retire { name: Name },
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    let engine = &cx.engine;
    match command {
        Command::List => {
            let claims = list_problems_of_kind(cx, ProblemKind::MachineClaim)?;
            cx.show(&query::list_machines(engine)?, |machines| {
                let heading = ["MACHINE", "FOUNDER", "FINGERPRINT", "STATUS"].map(String::from);
                let rows = machines.iter().map(|machine| build_row(cx, machine));
                present::format_table(&Vec::from_iter([heading].into_iter().chain(rows)))
                    + &format_problems(&claims)
            })
        }
        Command::Accept { name, rules } => {
            let proof = cx.require_founder("machine accept")?;
            let mut accepted = if rules {
                roster::accept_rules(engine, proof)?
            } else {
                Vec::new()
            };
            if let Some(name) = name
                && roster::accept_machine(engine, proof, &name)?
            {
                accepted.push(format!("trust what {name} claims"));
            }
            cx.show(&json!({ "accepted": accepted }), |_| match &accepted[..] {
                [] => "Nothing of that was waiting to be accepted. `postbox status` lists what is."
                    .to_owned(),
                _ => format!("Agreed to {}.", text::join_with_commas(&accepted)),
            })
        }
        Command::Retire { name } => {
            let proof = cx.require_founder("machine retire")?;
            let applied = roster::retire_machine(engine, proof, &name)?;
            let asks = list_problems_of_kind(cx, ProblemKind::OrphanedAsk)?;
            let reminder = format!(
                "Remove {name}'s access to the repo at its host: until then it can still read \
                 all mail."
            );
            let result = json!({
                "retired": name,
                "applied": applied,
                "reminder": reminder,
                "to_reassign": asks,
            });
            cx.show(&result, |_| {
                render::format_roster_edit(&format!("{name} is retired. {reminder}"), applied)
                    + "\n"
                    + &format_problems(&asks)
            })
        }
    }
}

fn list_problems_of_kind(cx: &Context, kind: ProblemKind) -> Result<Vec<Problem>> {
    let mut problems = query::list_problems(&cx.engine)?;
    problems.retain(|problem| problem.kind == kind);
    Ok(problems)
}

fn format_problems(problems: &[Problem]) -> String {
    let paragraph = |Problem {
                         message, remedy, ..
                     }: &Problem| format!("\n{message}\n{remedy}\n");
    problems.iter().map(paragraph).collect()
}

fn build_row(cx: &Context, machine: &MachineView) -> [String; 4] {
    let status = match machine.state {
        MachineState::Retired => "retired".to_owned(),
        MachineState::Active if machine.this_machine => "this machine".to_owned(),
        MachineState::Active => match machine.heard {
            Some(timestamp) => {
                format!("heard from {}", age::format_ago(timestamp, cx.engine.now()))
            }
            None => "not heard from yet".to_owned(),
        },
    };
    [
        machine.name.to_string(),
        machine.founder.to_string(),
        machine.fingerprint.clone(),
        status,
    ]
}
