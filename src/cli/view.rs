use super::context::Context;
use crate::commands::views;
use crate::{Result, present, query};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the saved views
    List,
    /// Save a query under a name, replacing any view of that name (founders only)
    Save {
        name: String,
        /// As for `postbox search`
        query: Vec<String>,
    },
    /// Remove a saved view (founders only)
    Remove { name: String },
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    let engine = &cx.engine;
    match command {
        Command::List => {}
        Command::Save { name, query } => {
            let proof = cx.require_founder("view save")?;
            views::save_view(engine, proof, &name, &query.join(" "))?;
        }
        Command::Remove { name } => {
            views::remove_view(engine, cx.require_founder("view remove")?, &name)?;
        }
    }
    cx.show(&query::list_saved_views(engine)?, |views| {
        if views.is_empty() {
            return "No view is saved. `postbox view save NAME QUERY` saves one.".to_owned();
        }
        let rows = views
            .iter()
            .map(|view| [view.name.clone(), view.query.clone()]);
        present::format_table(&Vec::from_iter(rows))
    })
}
