//! Detects keys, tokens and passwords by vendor format, position or label.

mod assignment;
mod command;
mod credential;
mod expression;
mod insert;
mod key_block;
mod labelled;
mod login;
mod nearby;
mod phrase;
mod random_string;
mod value;
mod vendor;
mod word;
mod wrapped;

use super::Match;
use crate::wall::preprocess::ScanContext;

pub(super) fn find_secrets(context: &ScanContext) -> Vec<Match> {
    let mut matches = find_single_line_secrets(context);
    matches.extend(wrapped::find_wrapped_secrets(
        context,
        &matches,
        find_single_line_secrets,
    ));
    matches.extend(random_string::find_random_strings(context));
    matches.extend(nearby::find_keys_near_labels(context));
    matches.extend(key_block::find_private_keys(context));
    matches.extend(phrase::find_passphrases(context));
    matches
}

fn find_single_line_secrets(context: &ScanContext) -> Vec<Match> {
    let finders = [
        vendor::find_vendor_tokens,
        command::find_command_passwords,
        insert::find_inserted_secrets,
        login::find_login_passwords,
        labelled::find_labelled_secrets,
    ];
    finders.iter().flat_map(|find| find(context)).collect()
}
