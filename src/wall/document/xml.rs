//! A streaming view of XML, with entities resolved.

use std::borrow::Cow;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::model::Reason;
use crate::text;

pub(super) enum Node<'a> {
    Start(Element<'a>),
    /// The element's name, without its prefix.
    End(&'a str),
    Text(&'a str),
}

pub(super) struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    /// The name without its prefix.
    pub(super) fn get_name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub(super) fn get_qualified_name(&self) -> &str {
        self.0.name().into_inner()
    }

    /// The qualified name and the value of each attribute.
    pub(super) fn list_attributes(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let mut attributes = self.0.attributes();
        attributes.with_checks(false);
        attributes.flatten().map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Explicit1_0);
            (attribute.key.into_inner(), value.unwrap_or(attribute.value))
        })
    }

    pub(super) fn get_attribute(&self, qualified_name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.list_attributes();
        attributes.find_map(|(name, value)| (name == qualified_name).then_some(value))
    }
}

pub(super) fn is_xml(bytes: &[u8]) -> bool {
    text::decode(bytes).is_ok_and(|text| text.trim_start().starts_with('<'))
}

/// Calls `visit` for each node, in order. An empty element has a start and an end, and a comment is text.
pub(super) fn visit_nodes(bytes: &[u8], mut visit: impl FnMut(Node)) -> Result<(), Reason> {
    let source = text::decode(bytes).map_err(|_| Reason::Malformed)?;
    let mut reader = Reader::from_str(&source);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(|_| Reason::Malformed)? {
            Event::Start(start) => {
                depth += 1;
                visit(Node::Start(Element(&start)));
            }
            Event::End(end) => {
                depth = depth.saturating_sub(1);
                visit(Node::End(end.local_name().into_inner()));
            }
            Event::Text(text) => visit(Node::Text(&text)),
            Event::CData(text) => visit(Node::Text(&text)),
            Event::Comment(text) => visit(Node::Text(&text)),
            Event::GeneralRef(reference) => match reference.resolve_char_ref() {
                Ok(Some(character)) => visit(Node::Text(character.encode_utf8(&mut [0; 4]))),
                _ => visit(Node::Text(
                    resolve_predefined_entity(&reference).ok_or(Reason::Malformed)?,
                )),
            },
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err(Reason::Malformed),
            Event::Empty(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
        }
    }
}
