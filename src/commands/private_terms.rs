//! Edits this machine's list of private terms.

use crate::config::private_terms;
use crate::engine::policy::load_private_terms;
use crate::engine::{Engine, FounderProof};
use crate::error::CommandError;
use crate::platform::files;
use crate::store::state::Durability;
use crate::store::state::records::{LocalTerms, PrivateTermsHistory};
use crate::{Result, text};

fn is_same_term(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// `input` may hold several, with commas between.
pub fn add_terms(engine: &Engine, _: FounderProof, input: &str) -> Result<()> {
    let (path, known) = (
        engine.path(Engine::PRIVATE_TERMS),
        load_private_terms(engine)?,
    );
    let mut terms = private_terms::split_terms(&input.replace('\n', ";"));
    let can_match = |term: &String| {
        term.contains(char::is_alphanumeric) && !private_terms::parse_line(term).is_empty()
    };
    if terms.is_empty() || !terms.iter().all(can_match) {
        return Err(CommandError::InvalidPrivateTerm.into());
    }
    terms.retain(|term| !known.iter().any(|known| is_same_term(known, term)));
    files::create_private_directory(engine.directory())?;
    private_terms::write_lines(&path, &[private_terms::read_lines(&path)?, terms].concat())?;
    // Reading the list records that it has terms.
    load_private_terms(engine).map(drop)
}

/// The other lines stay as the founder wrote them.
pub(crate) fn remove_terms(engine: &Engine, proof: FounderProof, input: &str) -> Result<()> {
    let (path, input) = (
        engine.path(Engine::PRIVATE_TERMS),
        text::to_single_line(input),
    );
    let removed = private_terms::split_terms(&input);
    let should_remove = |term: &String| {
        is_same_term(term, &input) || removed.iter().any(|other| is_same_term(term, other))
    };
    if !load_private_terms(engine)?.iter().any(should_remove) {
        return Err(CommandError::UnknownPrivateTerm.into());
    }
    let lines = private_terms::read_lines(&path)?
        .into_iter()
        .flat_map(|line| {
            let mut terms = private_terms::parse_line(&line);
            match terms.extract_if(.., |term| should_remove(term)).count() {
                0 => vec![line],
                _ => terms,
            }
        });
    private_terms::write_lines(&path, &Vec::from_iter(lines))?;
    if engine.has_fleet() {
        confirm_empty_list(engine, proof)
    } else {
        Ok(())
    }
}

/// Records that an empty list is intended. A list with terms stays protected.
pub(crate) fn confirm_empty_list(engine: &Engine, _: FounderProof) -> Result<()> {
    let state = engine.state()?;
    if !load_private_terms(engine)?.is_empty() {
        return Ok(());
    }
    state.write(Durability::Full, || {
        state.update(|history: &mut PrivateTermsHistory| {
            history.local = LocalTerms::ConfirmedEmpty;
            for is_confirmed in history.reported_by.values_mut() {
                *is_confirmed = true;
            }
        })
    })
}
