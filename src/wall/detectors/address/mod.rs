//! Detects home addresses. An address alone may be an office, so nearby keywords decide.

mod japan;
mod stated;
mod street;

use std::ops::Range;

use super::Match;
use crate::wall::Class;
use crate::wall::preprocess::{KeywordCategory, ScanContext};

const MAX_LABEL_DISTANCE: usize = 72;

pub(super) fn find_home_addresses(context: &ScanContext) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    let mut consumed_until = 0;
    for keyword in context.keywords() {
        if keyword.span.start < consumed_until {
            continue;
        }
        let address = if keyword.has_category(KeywordCategory::Home) {
            street::match_after_label(context, keyword)
                .or_else(|| stated::match_after_label(context, keyword))
        } else {
            None
        };
        let Some(address) = address
            .or_else(|| street::match_at_keyword(context, keyword))
            .or_else(|| japan::match_at_keyword(context, keyword))
        else {
            continue;
        };
        consumed_until = address.end;
        matches.extend(
            select_rule(context, &address)
                .map(|rule| Match::new(Class::HomeAddress, rule, address)),
        );
    }
    let labels = context.keywords().iter();
    let distant: Vec<Match> = labels
        .filter(|keyword| keyword.has_category(KeywordCategory::Home))
        .filter_map(|label| stated::match_in_sentence(context, label))
        .filter(|address| !overlaps_any(&matches, address) && !is_workplace(context, address))
        .map(|address| Match::new(Class::HomeAddress, "home-labelled", address))
        .collect();
    matches.extend(distant);
    matches
}

/// `matches` is in the order of the text.
fn overlaps_any(matches: &[Match], span: &Range<usize>) -> bool {
    let index = matches.partition_point(|matched| matched.span.end <= span.start);
    matches
        .get(index)
        .is_some_and(|matched| matched.span.start < span.end)
}

fn is_workplace(context: &ScanContext, address: &Range<usize>) -> bool {
    let categories = [KeywordCategory::Home, KeywordCategory::Workplace];
    let label = context.find_label_before(address.start, MAX_LABEL_DISTANCE, &categories);
    (label.into_iter().chain(context.keywords_in(address)))
        .any(|keyword| keyword.has_category(KeywordCategory::Workplace))
}

fn select_rule(context: &ScanContext, address: &Range<usize>) -> Option<&'static str> {
    let categories = [KeywordCategory::Home, KeywordCategory::Workplace];
    let label = context
        .find_label_before(address.start, MAX_LABEL_DISTANCE, &categories)
        .or_else(|| context.find_label_after(address.end, 48, &categories))
        // "She works from her flat. The address is …"
        .or_else(|| context.find_keyword_before(address.start, 48, &categories));
    if let Some(label) = label {
        // "Our office moved to" is not a home label, although "moved to" is the nearer keyword.
        let subject =
            context.find_label_before(label.span.start, 16, &[KeywordCategory::Workplace]);
        // A bare "home" often means a web page, so the address must follow closely, or have a town.
        let is_distant = context.lower[label.span.clone()] == *"home"
            && address.start > label.span.end + 18
            && !context.text[address.clone()].contains(',');
        return (label.has_category(KeywordCategory::Home) && subject.is_none() && !is_distant)
            .then_some("home-labelled");
    }
    let inside = context.keywords_in(address);
    if inside
        .iter()
        .any(|keyword| keyword.has_category(KeywordCategory::Workplace))
    {
        return None;
    }
    let has_person_label = is_location(context, address)
        && context
            .find_label_before(address.start, 48, &[KeywordCategory::Person])
            .is_some();
    (has_person_label
        || inside
            .iter()
            .any(|keyword| keyword.has_category(KeywordCategory::Flat)))
    .then_some("home-likely")
}

/// A title such as "7 Ways To Close" has no town, and nothing is sent "to" it.
fn is_location(context: &ScanContext, address: &Range<usize>) -> bool {
    context.text[address.clone()].contains([',', '\n'])
        || [" to ", " at "].contains(&context.text_before(address.start, 4))
}
