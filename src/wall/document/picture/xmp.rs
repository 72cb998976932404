//! XMP packets, in pictures and PDFs.

use std::ops::Range;

use memchr::memmem;

use crate::wall::document::markup::values::is_identifier;
use crate::wall::document::plain_text::split_path;
use crate::wall::document::xml::{self, Node};

/// The namespaces of camera settings, editing history and encoded previews.
const TECHNICAL_PREFIXES: &str = "xml xmlns rdf x xmpMM stEvt stRef stMfs stDim stFnt stArea xmpG xmpGImg xmpTPg \
    xmpNote crs crd aux exif exifEX tiff hdrgm HDRGainMap apdi apple-fi GImage GDepth GCamera GPano Container Item \
    drone-dji pdfaExtension pdfaSchema pdfaProperty";
/// The properties of those namespaces in which a user can type.
const TEXT_PROPERTIES: &str =
    "UserComment ImageDescription Artist Copyright OwnerName CameraOwnerName filePath";
/// The properties that name a location, apart from those that start with `GPS`.
const LOCATION_PROPERTIES: &str = "Latitude Longitude AbsoluteAltitude City State Country CountryCode Location \
    LocationCreated LocationShown";

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub(super) fn is_location_property(local_name: &str) -> bool {
    local_name.to_ascii_uppercase().starts_with("GPS") || is_listed(LOCATION_PROPERTIES, local_name)
}

fn find_packets(bytes: &[u8]) -> Vec<Range<usize>> {
    const END_TAG: &[u8] = b"</rdf:RDF>";
    let (mut packets, mut offset) = (Vec::new(), 0);
    while let Some(start) = memmem::find(&bytes[offset..], b"<rdf:RDF").map(|index| offset + index)
        && let Some(length) = memmem::find(&bytes[start..], END_TAG)
    {
        offset = start + length + END_TAG.len();
        packets.push(start..offset);
    }
    packets
}

fn is_text_property(qualified_name: &str) -> bool {
    let (prefix, name) = qualified_name
        .split_once(':')
        .unwrap_or(("", qualified_name));
    let is_generated =
        name.ends_with("Date") || name.ends_with("Digest") || name == "DocumentAncestors";
    is_listed(TEXT_PROPERTIES, name) || !is_generated && !is_listed(TECHNICAL_PREFIXES, prefix)
}

pub(crate) fn list_texts(bytes: &[u8]) -> Vec<String> {
    let mut texts = Vec::new();
    let mut add_text = |property: &str, text: &str| {
        if is_text_property(property) && !is_identifier(text) {
            texts.push(if property.ends_with(":filePath") {
                split_path(text)
            } else {
                text.to_owned()
            });
        }
    };
    for packet in find_packets(bytes) {
        let source = String::from_utf8_lossy(&bytes[packet]).replace('\0', " ");
        let (mut properties, mut text) = (Vec::<String>::new(), String::new());
        let result = xml::visit_nodes(source.as_bytes(), |node| match node {
            Node::Start(element) => {
                element
                    .list_attributes()
                    .for_each(|(name, value)| add_text(name, &value));
                // The items of a list belong to the property that contains it.
                let name = element.get_qualified_name();
                let parent = properties.last().filter(|_| name.starts_with("rdf:"));
                properties.push(parent.map_or(name, String::as_str).to_owned());
            }
            Node::Text(run) => text.push_str(run),
            Node::End(_) => add_text(
                &properties.pop().unwrap_or_default(),
                &std::mem::take(&mut text),
            ),
        });
        if result.is_err() {
            add_text("", &source);
        }
    }
    texts
}

/// Overwrites each location property with spaces, which leaves the XML well formed.
pub(super) fn erase_location(bytes: &mut [u8]) {
    for packet in find_packets(bytes) {
        let packet = &mut bytes[packet];
        let mut offset = 0;
        while let Some(colon) = memchr::memchr(b':', &packet[offset..]).map(|index| offset + index)
        {
            offset = colon + 1;
            let name = find_name(packet, colon);
            let local_name = str::from_utf8(&packet[offset..name.end]).unwrap_or_default();
            if !is_location_property(local_name) {
                continue;
            }
            match find_property(packet, name) {
                // A large packet is split between JPEG segments, whose markers must stay.
                Some(property) if !packet[property.clone()].contains(&0xff) => {
                    packet[property].fill(b' ')
                }
                Some(property) => offset = property.end,
                None => {}
            }
        }
    }
}

/// The qualified name around the colon at index `colon`.
fn find_name(packet: &[u8], colon: usize) -> Range<usize> {
    let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let prefix_length = packet[..colon]
        .iter()
        .rev()
        .take_while(is_name_byte)
        .count();
    colon - prefix_length..colon + 1 + packet[colon + 1..].iter().take_while(is_name_byte).count()
}

/// The whole element or attribute that starts with the name at `name`.
fn find_property(packet: &[u8], name: Range<usize>) -> Option<Range<usize>> {
    /// Bounds the search for the end of a malformed property.
    const MAX_PROPERTY_BYTES: usize = 8 * 1024;
    let tail = &packet[name.end..packet.len().min(name.end + MAX_PROPERTY_BYTES)];
    let preceding = *packet[..name.start].last()?;
    if preceding == b'<' {
        let tag_length = memchr::memchr(b'>', tail)? + 1;
        let end_tag = [b"</", &packet[name.clone()], b">"].concat();
        let length = if tail[..tag_length].ends_with(b"/>") {
            tag_length
        } else {
            memmem::find(tail, &end_tag)? + end_tag.len()
        };
        return Some(name.start - 1..name.end + length);
    }
    let quoted = tail
        .trim_ascii_start()
        .strip_prefix(b"=")?
        .trim_ascii_start();
    let (quote, value) = quoted
        .split_first()
        .filter(|(quote, _)| b"\"'".contains(quote))?;
    let length = tail.len() - value.len() + memchr::memchr(*quote, value)? + 1;
    let is_attribute =
        preceding.is_ascii_whitespace() && !packet[name.clone()].starts_with(b"xmlns:");
    is_attribute.then_some(name.start..name.end + length)
}
