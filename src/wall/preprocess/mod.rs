//! Prepares text for the detectors: normalisation, keyword matching and number tokenisation.

mod escapes;
mod normalise;
mod numbers;
mod scan_context;
mod tables;
mod terminal;
mod vocabulary;

pub(super) use normalise::NormalisedText;
pub(super) use numbers::{Number, find_numbers, is_date};
pub(super) use scan_context::ScanContext;
pub(crate) use terminal::MaskedText;
pub(super) use vocabulary::{KeywordCategory, KeywordMatch, parse_section};
