//! One mbox file (RFC 4155), with a MIME message for each letter.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use encodify::qp;
use mail_builder::MessageBuilder;
use mail_builder::headers::HeaderType;
use mail_builder::headers::address::Address;
use mail_builder::headers::date::Date;
use mail_builder::headers::raw::Raw;
use mail_builder::headers::text::Text;
use mail_builder::mime::MimePart;

use super::LetterLoader;
use super::output::OutputFiles;
use crate::mail::{Id, Name};
use crate::query::views::LetterView;
use crate::store::index::LetterRowId;
use crate::{Result, present};

/// Reserved by RFC 2606, so that a reply from a mail program goes nowhere.
const DOMAIN: &str = "postbox.invalid";
/// Keeps the first line of a header within 76 characters once it is encoded.
const ENCODED_WORD_BYTES: usize = 36;
const SEPARATOR_PREFIX: &str = "From ";

pub(super) fn write_mbox(
    loader: &mut LetterLoader,
    row_ids: &[LetterRowId],
    path: &Path,
    output: &mut OutputFiles,
) -> Result<()> {
    output.write_file(path, |append| {
        row_ids.iter().try_for_each(|&row_id| {
            let letter = loader.load_letter(row_id)?;
            let sent = letter.sent.strftime("%a %b %e %H:%M:%S %Y");
            append(format!("{SEPARATOR_PREFIX}{}@{DOMAIN} {sent}\n", letter.from).as_bytes())?;
            let body = build_body(&letter, loader.load_attachments(&letter)?);
            let mut message = build_headers(&letter).body(body).write_to_vec()?;
            // Lines end in LF in an mbox. A CR of the letter's own is encoded.
            message.retain(|byte| *byte != b'\r');
            append(&message)?;
            append(b"\n")
        })
    })
}

/// The library leaves ASCII as it is, even if a reader would decode it as an RFC 2047 encoded word.
fn build_text_header(value: &str) -> HeaderType<'_> {
    if !value.contains("=?") {
        return Text::new(value).into();
    }
    let (mut words, mut rest) = (Vec::new(), value);
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.floor_char_boundary(ENCODED_WORD_BYTES));
        words.push(format!("=?utf-8?B?{}?=", BASE64_STANDARD.encode(chunk)));
        rest = after;
    }
    Raw::new(words.join(" ")).into()
}

fn build_headers(letter: &LetterView) -> MessageBuilder<'_> {
    let format_id = |id: &Id| format!("{id}@{DOMAIN}");
    let build_address = |name: &Name, remark: &str| {
        Address::from((format!("{name}{remark}"), format!("{name}@{DOMAIN}")))
    };
    let remark = if letter.verified { "" } else { " (unverified)" };
    let recipients = letter.to.iter().map(|name| build_address(name, ""));
    let mut message = MessageBuilder::new()
        .message_id(format_id(&letter.id))
        .date(Date::new(letter.sent.as_second()))
        .from(build_address(&letter.from, remark))
        .to(Address::new_list(recipients.collect()))
        .header("Subject", build_text_header(&letter.subject))
        .header("X-Postbox-Origin", Text::new(letter.origin.as_str()))
        .header("X-Postbox-Kind", Text::new(letter.kind.as_str()))
        .header("X-Postbox-Status", Text::new(present::format_state(letter)));
    if let Some(parent) = &letter.reply_to {
        let mut references = vec![format_id(&letter.thread), format_id(parent)];
        references.dedup();
        message = message
            .in_reply_to(format_id(parent))
            .references(references);
    }
    for reference in &letter.refs {
        message = message.header("X-Postbox-Ref", build_text_header(reference.as_str()));
    }
    message
}

fn build_body<'a>(letter: &LetterView, attachments: Vec<(&'a str, Vec<u8>)>) -> MimePart<'a> {
    let options = (1..).zip(&letter.options);
    let mut text = format!("{}\n", letter.body.as_deref().unwrap_or_default());
    text.extend(options.map(|(number, option)| format!("\nOption {number}: {option}\n")));
    let text =
        MimePart::new("text/plain", encode_body(&text)).transfer_encoding("quoted-printable");
    if attachments.is_empty() {
        return text;
    }
    let files = attachments
        .into_iter()
        .map(|(name, bytes)| MimePart::new("application/octet-stream", bytes).attachment(name));
    MimePart::new(
        "multipart/mixed",
        Vec::from_iter([text].into_iter().chain(files)),
    )
}

/// Quoted-printable in which no line starts with `From ` or `>From `. Readers disagree on how to
/// undo the usual `>` escape, but all of them decode this to the original.
fn encode_body(text: &str) -> String {
    let encoded = if text.contains('\r') {
        qp::BINARY.encode(text) + "=\r\n"
    } else {
        qp::BODY.encode(text)
    };
    let lines = encoded.split_inclusive('\n').map(|line| {
        if line.trim_start_matches('>').starts_with(SEPARATOR_PREFIX) {
            // The soft line break keeps the line within 76 characters. It splits `From`, and leaves
            // any `>` on the line before.
            line.replacen('F', "=46=\r\n", 1)
        } else {
            line.to_owned()
        }
    });
    lines.collect()
}
