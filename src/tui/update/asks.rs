//! The dialogs with which a founder takes, nudges, forwards and reassigns an ask, or goes away.

use crate::commands::forward::ForwardRequest;
use crate::query::views::LetterView;
use crate::text;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::state::{App, Form, Step};

pub(super) fn build_step(app: &App, action: Action) -> Option<Step> {
    Some(match action {
        Action::Take => Step::Run(Command::Take(app.current_letter()?.id.clone())),
        Action::Nudge => Step::Run(Command::Nudge(app.current_letter()?.id.clone())),
        Action::Forward => build_forward_form(app.current_letter()?, false),
        Action::Reassign => build_forward_form(app.current_letter()?, true),
        Action::Away => build_away_form(app),
        _ => return None,
    })
}

fn build_forward_form(letter: &LetterView, is_reassignment: bool) -> Step {
    let id = letter.id.clone();
    let submit = move |values: &[String]| {
        Ok(Command::Forward(ForwardRequest {
            letter: id.clone(),
            to: values[0].clone(),
            note: values[1].clone(),
            is_reassignment,
        }))
    };
    let form = if is_reassignment {
        Form::new("Reassign the ask", "reassign", submit).with_paragraph(
            "The answer goes to whoever asked. With several names, the first to take it owns it.",
        )
    } else {
        Form::new("Forward the letter", "forward", submit)
    };
    let previous = letter.to.iter().filter(|_| is_reassignment && letter.any);
    Step::show_dialog(
        form.with_field("To", &text::join_with_commas(previous))
            .with_field("Note", ""),
    )
}

fn build_away_form(app: &App) -> Step {
    let founder = app.find_mailbox(&app.overview.status.founder);
    let explanation = match founder.and_then(|founder| founder.away.as_ref()) {
        Some(away) => format!("You are {away}. Leave Until empty to come back now."),
        None => "Until is a date, a weekday, next week or 7d. Senders are told, and new asks also reach your cover.".to_owned(),
    };
    let form = Form::new("Away", "save", |values| {
        let cover = Some(&values[1]).filter(|cover| !cover.is_empty());
        Ok(Command::SetAway {
            until: values[0].clone(),
            cover: cover.map(|cover| cover.parse()).transpose()?,
        })
    });
    Step::show_dialog(
        form.with_paragraph(explanation)
            .with_field("Until", "")
            .with_field("Cover", ""),
    )
}
