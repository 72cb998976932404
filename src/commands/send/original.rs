//! The original inside a forwarded letter, and the copies of it that a reassignment replaces.

use crate::commands::take;
use crate::engine::Engine;
use crate::error::AskError;
use crate::mail::{Draft, Header, Id, Kind, Letter, Name, Roster, limits};
use crate::store::index::IndexedLetter;
use crate::text::age;
use crate::{Result, indexer, query, text};

/// A letter that is being forwarded.
pub(crate) struct Original {
    pub letter: IndexedLetter,
    body: String,
}

impl Original {
    /// Fails if the letter `id` is sealed, and `forwarder` is not one of its parties.
    pub(crate) fn load(engine: &Engine, forwarder: &Name, id: &Id) -> Result<Self> {
        indexer::with_index(engine, |index| {
            let letter = query::find_letter(engine, index, id)?;
            let is_party =
                letter.header.from == *forwarder || letter.find_copy(forwarder).is_some();
            match index.get_body(letter.row_id)? {
                Some(body) if is_party || !letter.header.sealed => Ok(Self { letter, body }),
                _ => Err(AskError::SealedToOthers { id: id.clone() }.into()),
            }
        })
    }

    /// The draft that forwards it, without recipients or a note.
    pub(crate) fn build_draft(&self, roster: &Roster, is_reassignment: bool) -> Draft {
        let header = &self.letter.header;
        let prefix = if header.subject.starts_with("Fwd: ") {
            ""
        } else {
            "Fwd: "
        };
        let text = if is_reassignment {
            self.body.clone()
        } else {
            header.workflow.append_options(&self.body)
        };
        let draft = Draft {
            origin: super::reply::build_reply_template(roster, &self.letter).origin,
            subject: text::truncate_chars(
                &format!("{prefix}{}", header.subject),
                limits::SUBJECT_CHARS,
            ),
            body: Letter::normalise_body(&format!(
                "Forwarded {}{} {} from {}, sent {}:\n\n{text}",
                if self.letter.is_verified() {
                    ""
                } else {
                    "unverified "
                },
                header.kind,
                header.id.short(),
                header.from,
                age::format_absolute(header.sent),
            )),
            kind: Kind::Fyi,
            refs: header.refs.iter().map(ToString::to_string).collect(),
            sealed: header.sealed,
            attachments: header.attachments.iter().map(Into::into).collect(),
            forwards: Some(header.id.clone()),
            is_reassignment,
            ..Draft::default()
        };
        if !is_reassignment {
            return draft;
        }
        Draft {
            kind: header.kind,
            due: header.due,
            urgent: header.urgent,
            options: header.workflow.options.clone(),
            ..draft
        }
    }

    /// Fails unless `draft`, which may come from a sandbox, contains the original unchanged.
    pub(super) fn require_unchanged(&self, roster: &Roster, draft: &Draft) -> Result<()> {
        let expected = self.build_draft(roster, draft.is_reassignment);
        let is_unchanged = draft.body.ends_with(&expected.body)
            && draft.list_files().eq(expected.list_files())
            && (&draft.subject, &draft.options, draft.kind, draft.sealed)
                == (
                    &expected.subject,
                    &expected.options,
                    expected.kind,
                    expected.sealed,
                );
        if is_unchanged {
            return Ok(());
        }
        Err(AskError::OriginalChanged {
            id: self.letter.header.id.clone(),
        }
        .into())
    }

    /// Links `header` to the original, whose open copies a reassignment replaces.
    pub(super) fn link_header(
        &self,
        roster: &Roster,
        header: &mut Header,
        is_reassignment: bool,
    ) -> Result<()> {
        let original = &self.letter.header;
        header.thread = Some(self.letter.thread.clone());
        header.workflow.forwards = Some(original.id.clone());
        if !is_reassignment {
            return Ok(());
        }
        header.workflow.replaces = self.list_replaceable(roster, &header.from)?;
        let asker = original.get_asker();
        let is_cover = header
            .workflow
            .covers
            .iter()
            .any(|pair| pair.cover == *asker);
        if is_cover {
            header.workflow.covers.retain(|pair| pair.cover != *asker);
            header.to.retain(|name| name != asker);
        } else if header.to.contains(asker) {
            header.to.retain(|name| name != asker);
            // A group may include the asker, as long as it has other members.
            if header.to.is_empty() {
                return Err(AskError::ReassignToAsker {
                    asker: asker.clone(),
                }
                .into());
            }
        }
        // A typed letter must not become an agent's own question, which a founder could decide.
        let is_trusted = self.letter.is_verified() || roster.is_founder(asker);
        header.workflow.asker = (is_trusted && *asker != header.from).then(|| asker.clone());
        Ok(())
    }

    /// The open copies that `author` may reassign: its own, or all for the asker or a founder.
    fn list_replaceable(&self, roster: &Roster, author: &Name) -> Result<Vec<Name>> {
        let (letter, id) = (&self.letter, self.letter.header.id.clone());
        let open = Vec::from_iter(letter.list_open_copies().map(|copy| copy.mailbox.clone()));
        let is_untaken = !letter.header.list_candidates(author).is_empty()
            && letter.find_owner(author).is_none();
        let may_move_all = letter.header.is_sender_or_asker(author) || roster.is_founder(author);
        let error = match open.contains(author) {
            true if !is_untaken => return Ok(vec![author.clone()]),
            _ if open.is_empty() => AskError::NotOpen { id },
            _ if may_move_all => return Ok(open),
            true => AskError::NotTaken { id },
            false => {
                take::require_not_transferred(letter, author)?;
                AskError::ReassignForbidden { id }
            }
        };
        Err(error.into())
    }
}
