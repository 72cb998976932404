//! The state that is shared while one revision of a PDF is read.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use hayro_syntax::Pdf;
use hayro_syntax::object::{Dict, Object, ObjectIdentifier, Stream};
use sha2::{Digest, Sha256};

use super::font::Font;
use crate::wall::document::collector::{Collector, Location};
use crate::wall::document::model::Reason;

/// The hashes of the content that has been reported, which an earlier revision does not repeat.
pub(super) type SeenContent = HashSet<[u8; 32]>;

pub(super) struct Session<'a> {
    pub collector: &'a mut Collector,
    pub pdf: &'a Pdf,
    seen: &'a mut SeenContent,
    is_earlier_revision: bool,
    visited: HashSet<ObjectIdentifier>,
    /// By the source of the font's dictionary.
    fonts: HashMap<&'a [u8], Rc<Font>>,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        collector: &'a mut Collector,
        pdf: &'a Pdf,
        seen: &'a mut SeenContent,
        is_earlier_revision: bool,
    ) -> Self {
        Self {
            collector,
            pdf,
            seen,
            is_earlier_revision,
            visited: HashSet::new(),
            fonts: HashMap::new(),
        }
    }

    /// Marks the object as read, and returns whether it was unread.
    pub(super) fn visit_object(&mut self, dictionary: &Dict) -> bool {
        dictionary.obj_id().is_none_or(|id| self.visited.insert(id))
    }

    /// Marks `content` as reported, and returns whether it is new.
    pub(super) fn record_content(&mut self, content: &[u8]) -> bool {
        self.seen.insert(Sha256::digest(content).into())
    }

    /// Whether to report page `content`. Each page of the current revision is reported, even if it repeats another.
    pub(super) fn should_report(&mut self, content: &[u8]) -> bool {
        self.record_content(content) || !self.is_earlier_revision
    }

    pub(super) fn add_value(&mut self, location: &Location, value: &str) {
        if self.record_content(value.as_bytes()) {
            self.collector.add_value(location, value);
        }
    }

    /// Returns no bytes, and reports `location`, if the stream cannot be decoded.
    pub(super) fn decode_stream(
        &mut self,
        location: &Location,
        stream: &Stream<'a>,
    ) -> Cow<'a, [u8]> {
        let declared_filter_count = match stream.dict().get::<Object>("Filter") {
            Some(Object::Array(filters)) => filters.raw_iter().count(),
            Some(Object::Name(_)) => 1,
            _ => 0,
        };
        // The parser skips a filter that it does not know.
        let decoded = if stream.filters().len() < declared_filter_count {
            Err(Reason::UnknownFormat)
        } else {
            stream.decoded_data().map_err(|_| Reason::Malformed)
        };
        let counted = decoded.and_then(|bytes| {
            self.collector
                .count_expanded_bytes(bytes.len())
                .and(Ok(bytes))
        });
        counted.unwrap_or_else(|reason| {
            self.collector.add_unreadable(location, reason);
            Cow::default()
        })
    }

    pub(super) fn load_font(&mut self, dictionary: &Dict<'a>) -> Rc<Font> {
        let font = self.fonts.entry(dictionary.data());
        font.or_insert_with(|| Rc::new(Font::new(dictionary)))
            .clone()
    }
}
