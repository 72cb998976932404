//! What the elements and attributes of Office Open XML and OpenDocument mean for extraction.

use std::borrow::Cow;

use super::values;
use crate::wall::document::plain_text::{is_path, split_path};
use crate::wall::document::xml::Element;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Its text stands alone.
    Value,
    /// The text of its descendants is joined.
    Paragraph,
    Cell,
    Row,
    /// Part of a paragraph.
    Run,
    /// An empty element that stands for a character.
    Character(char),
    Deletion,
    Insertion,
    /// Part of a field's instruction, such as a link's target.
    FieldCode,
    FieldBoundary,
    /// Its own text is a coordinate, a count or a setting.
    Layout,
    /// Its own text is an encoded picture or pen strokes.
    Picture,
    /// Another reader handles it and its descendants.
    Skipped,
}

impl Role {
    pub(super) fn is_block(self) -> bool {
        matches!(self, Self::Value | Self::Paragraph | Self::Cell | Self::Row)
    }
}

pub(super) fn get_role(element: &Element, is_in_paragraph: bool) -> Role {
    match element.get_name() {
        "p" | "h" => Role::Paragraph,
        // Excel's comments, and the text boxes of VML and SVG.
        "text" | "div" if !is_in_paragraph => Role::Paragraph,
        "tc" | "table-cell" | "covered-table-cell" => Role::Cell,
        "tr" | "table-row" => Role::Row,
        "del" | "moveFrom" => Role::Deletion,
        "ins" | "moveTo" => Role::Insertion,
        "instrText" | "delInstrText" => Role::FieldCode,
        "fldChar" => Role::FieldBoundary,
        "br" | "cr" | "line-break" => Role::Character('\n'),
        "tab" | "ptab" if is_in_paragraph => Role::Character('\t'),
        "s" if element.get_qualified_name() == "text:s" => Role::Character(' '),
        "noBreakHyphen" => Role::Character('-'),
        "binary-data" | "binData" | "trace" => Role::Picture,
        "posOffset"
        | "align"
        | "pctWidth"
        | "pctHeight"
        | "pctPosHOffset"
        | "pctPosVOffset"
        | "col"
        | "colOff"
        | "row"
        | "rowOff"
        | "Anchor"
        | "Row"
        | "Column"
        | "tableStyleId"
        | "attrName"
        | "formatCode"
        | "TotalTime"
        | "Pages"
        | "Words"
        | "Characters"
        | "CharactersWithSpaces"
        | "Lines"
        | "Paragraphs"
        | "AppVersion"
        | "revision"
        | "generator"
        | "editing-cycles"
        | "editing-duration"
        | "fldData" => Role::Layout,
        // OpenDocument's settings, of which only the strings can be a user's text.
        "config-item" if element.get_attribute("config:type").as_deref() != Some("string") => {
            Role::Layout
        }
        // Containers that are anchored in a paragraph, but are not part of its text.
        "drawing" | "pict" | "object" | "frame" | "custom-shape" | "annotation" | "note"
        | "rPh" | "rt" => Role::Value,
        _ if is_in_paragraph => Role::Run,
        _ if get_label(element).is_some() => Role::Paragraph,
        _ => Role::Value,
    }
}

/// OpenDocument stores equal neighbours as one cell, and the empty rest of a row as one very wide cell.
pub(super) fn get_cell_span(element: &Element) -> usize {
    const MAX_SPAN: usize = 32;
    let span = element.get_attribute("table:number-columns-repeated");
    span.and_then(|span| span.parse().ok())
        .unwrap_or(1)
        .clamp(1, MAX_SPAN)
}

/// The name of a custom property, which tells the detectors what its value is.
pub(super) fn get_label<'a>(element: &'a Element) -> Option<Cow<'a, str>> {
    match element.get_qualified_name() {
        "property" => element.get_attribute("name"),
        "meta:user-defined" => element.get_attribute("meta:name"),
        _ => None,
    }
}

/// What an OpenDocument element adds to the location of its content.
pub(super) fn get_part_name(qualified_name: &str) -> &'static str {
    match qualified_name {
        "presentation:notes" => "notes",
        "office:annotation" | "officeooo:annotation" => "comments",
        "text:tracked-changes" | "table:tracked-changes" => "tracked deletions",
        "text:note" => "footnotes",
        "style:header" | "style:header-left" | "style:header-first" => "header",
        "style:footer" | "style:footer-left" | "style:footer-first" => "footer",
        _ => "",
    }
}

/// The text in an attribute, if it is one that a user can fill in.
pub(super) fn read_attribute(element: &Element, name: &str, value: Cow<str>) -> Option<String> {
    let local_name = name.rsplit(':').next().unwrap_or_default();
    match (element.get_name(), local_name) {
        ("Relationship", "Target") if element.get_attribute("TargetMode").is_some() => {
            let is_link = element.get_attribute("Type")?.ends_with("/hyperlink");
            Some(if is_link {
                value.into()
            } else {
                split_path(&value)
            })
        }
        ("a", "href") => Some(value.into()),
        (_, "href" | "url") if !value.starts_with("http") => Some(split_path(&value)),
        // The name and the description of a picture default to its path.
        (_, "descr" | "title" | "alt" | "name") if is_path(&value) => Some(split_path(&value)),
        // Word's own bookmarks, such as `_Toc123456789`.
        (_, "name") if value.starts_with('_') => None,
        ("n", "v") | (_, "value") => Some(values::format_number(&value).into()),
        (_, "formula") => value.contains('"').then(|| value.into()),
        (
            "docVar" | "alias" | "tag" | "default" | "listEntry" | "helpText" | "statusText"
            | "tblCaption" | "tblDescription" | "filter" | "customFilter" | "query"
            | "connectString",
            "val",
        )
        | ("s", "v")
        | (
            _,
            "href" | "url" | "descr" | "description" | "title" | "alt" | "name" | "tooltip"
            | "author" | "userName" | "displayName" | "display" | "displayText" | "instr"
            | "string" | "string-value" | "current-value" | "label" | "caption" | "prompt"
            | "promptTitle" | "error" | "errorTitle" | "comment" | "connection" | "command"
            | "text",
        ) => Some(value.into()),
        _ => None,
    }
}

/// The text of a [`Role::Value`] element, as its program shows it.
pub(super) fn read_value(name: &str, text: String) -> String {
    match name {
        "v" => values::format_number(&text).into(),
        "oddHeader" | "oddFooter" | "evenHeader" | "evenFooter" | "firstHeader" | "firstFooter" => {
            values::remove_header_codes(&text)
        }
        "Template" | "HyperlinkBase" | "config-item" => split_path(&text),
        _ => text,
    }
}
