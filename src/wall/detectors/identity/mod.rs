//! Detects personal ID numbers, by label or by format.

mod labelled;
mod patterns;

pub(super) use patterns::match_numeric_id;

use super::Match;
use crate::wall::preprocess::ScanContext;

pub(super) fn find_national_ids(context: &ScanContext) -> Vec<Match> {
    let mut matches = labelled::find_labelled_ids(context);
    matches.extend(patterns::find_alphanumeric_ids(context));
    matches
}
