//! One detector per class of refused value. Each reports spans of a [`ScanContext`].

mod address;
mod bank;
mod card;
mod checksum;
mod email;
mod heuristics;
mod identity;
mod inflection;
mod path;
mod phone;
mod private_matter;
mod secret;
mod terms;
mod trailer;

use std::ops::Range;

pub(super) use private_matter::PrivateMatters;
pub(super) use terms::PrivateTerms;

use super::Class;
use super::preprocess::{ScanContext, find_numbers};

/// A refused value, as a span of the normalised text.
#[derive(Debug, Clone)]
pub(super) struct Match {
    pub class: Class,
    pub rule: &'static str,
    pub span: Range<usize>,
}

impl Match {
    fn new(class: Class, rule: &'static str, span: Range<usize>) -> Self {
        Self { class, rule, span }
    }
}

/// Runs every detector that is independent of local configuration. Matches may overlap.
pub(super) fn find_matches(context: &ScanContext) -> Vec<Match> {
    let finders = [
        secret::find_secrets,
        bank::find_ibans,
        identity::find_national_ids,
        email::find_personal_emails,
        address::find_home_addresses,
        path::find_private_paths,
    ];
    let mut matches: Vec<Match> = finders.iter().flat_map(|find| find(context)).collect();
    // The digits of an IBAN or a national ID are not matched again as a card or phone number.
    let mut is_matched = vec![false; context.text.len()];
    for matched in matches
        .iter()
        .filter(|matched| matches!(matched.class, Class::Iban | Class::NationalId))
    {
        is_matched[matched.span.clone()].fill(true);
    }
    let numbers = find_numbers(context, |number| {
        let matchers = [
            card::match_card_number,
            identity::match_numeric_id,
            bank::match_account_number,
            phone::match_phone_number,
        ];
        let is_unmatched = !is_matched[number.span.start] || !is_matched[number.span.end - 1];
        let matched = matchers
            .iter()
            .filter(|_| is_unmatched)
            .find_map(|matcher| matcher(context, number))?;
        // A business line still consumes its digits, so that no part of it is matched again.
        let is_exempt = matched.class == Class::Phone && phone::is_business_line(context, number);
        Some((!is_exempt).then_some(matched))
    });
    matches.extend(numbers.into_iter().flatten());
    matches
}
