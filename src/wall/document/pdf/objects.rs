//! Reads what is not drawn on a page: annotations, form fields, metadata, embedded files and unused objects.

use hayro_syntax::object::{Array, Dict, MaybeRef, Object, Stream};
use hayro_syntax::page::Resources;

use super::content;
use super::font::get_name;
use super::session::Session;
use crate::wall::document::collector::Location;
use crate::wall::document::markup::{read_markup, values};
use crate::wall::document::model::Reason;
use crate::wall::document::picture::xmp;
use crate::wall::document::plain_text::{decode_lossy, is_path, split_path};
use crate::wall::document::xml;

/// The keys whose strings are identifiers, dates, styles, font tables or binary data.
const TECHNICAL_KEYS: &str = "ID NM Limits M ModDate CreationDate LastModified DA DS Registry Ordering CharSet Panose \
    CheckSum O U OE UE Perms Cert Lookup ColorSpace CS Producer PTEX.Fullbanner";

pub(super) fn read_annotation<'a>(
    session: &mut Session<'a>,
    location: &Location,
    annotation: &Dict<'a>,
) {
    read_dictionary(session, location, annotation);
    if let Some(action) = annotation.get::<Dict>("A") {
        read_dictionary(session, location, &action);
    }
    // Handwriting, such as a signature.
    if get_name(annotation, "Subtype") == "Ink" {
        session.collector.add_unreadable(location, Reason::Drawing);
    }
    if let Some(appearance) = annotation
        .get::<Dict>("AP")
        .and_then(|appearances| appearances.get::<Stream>("N"))
    {
        content::read_form(session, location, &appearance);
    }
}

pub(super) fn read_remaining_objects(session: &mut Session, location: &Location) {
    let (metadata, unused) = (
        location.join("metadata"),
        location.join("undisplayed content"),
    );
    let mut streams = Vec::new();
    for object in session.pdf.objects() {
        match object {
            Object::Stream(stream) => streams.push(stream),
            Object::Dict(page)
                if get_name(&page, "Type") == "Page" && session.visit_object(&page) =>
            {
                content::read_page(
                    session,
                    &unused,
                    &page,
                    &Resources::new(page.get("Resources").unwrap_or_default()),
                );
            }
            Object::Dict(field) if field.contains_key("FT") => {
                read_dictionary(session, &location.join("form fields"), &field);
            }
            Object::Dict(file) if file.contains_key("EF") => {
                read_dictionary(session, location, &file)
            }
            object => read_object(session, &metadata, &object),
        }
    }
    // Last, since a dictionary may have named or drawn a stream. An image comes before the mask that it visits.
    streams.sort_by_key(|stream| !stream.dict().contains_key("SMask"));
    for stream in streams {
        if !session.visit_object(stream.dict()) {
            continue;
        }
        match (
            get_name(stream.dict(), "Type").as_str(),
            get_name(stream.dict(), "Subtype").as_str(),
        ) {
            ("EmbeddedFile", _) => add_embedded_file(session, location, "file", &stream),
            ("Metadata", _) | (_, "XML") => {
                for text in xmp::list_texts(&session.decode_stream(&metadata, &stream)) {
                    session.add_value(&metadata, &text);
                }
            }
            (_, "Image") => content::read_image(session, &unused, &stream),
            ("Sound" | "3D", _) => session
                .collector
                .add_unreadable(&unused, Reason::UnknownFormat),
            _ if stream.dict().contains_key("BBox") => {
                content::read_form(session, &unused, &stream)
            }
            _ => {}
        }
    }
}

/// Reads the strings in `object`. References are not followed, since every indirect object is read in its turn.
fn read_object<'a>(session: &mut Session<'a>, location: &Location, object: &Object<'a>) {
    match object {
        Object::String(_) => {
            if let Some(text) = decode_string(object).filter(|text| !values::is_identifier(text)) {
                session.add_value(
                    location,
                    &if is_path(&text) {
                        split_path(&text)
                    } else {
                        text
                    },
                );
            }
        }
        Object::Array(items) if is_colour_space(items) => {}
        Object::Array(items) => {
            for item in items.raw_iter() {
                if let MaybeRef::NotRef(item) = item {
                    read_object(session, location, &item);
                }
            }
        }
        Object::Dict(dictionary) => read_dictionary(session, location, dictionary),
        _ => {}
    }
}

fn is_colour_space(items: &Array) -> bool {
    matches!(items.filter_iter::<Object>().next(), Some(Object::Name(name)) if name.as_str() == "Indexed")
}

fn read_dictionary<'a>(session: &mut Session<'a>, location: &Location, dictionary: &Dict<'a>) {
    let get_text = |key| decode_string(&dictionary.get::<Object>(key)?);
    // A field's name tells the detectors what its value is.
    if let (Some(name), Some(value)) = (get_text("TU").or_else(|| get_text("T")), get_text("V")) {
        session.record_content(value.as_bytes());
        session.add_value(location, &format!("{name}: {value}"));
    }
    for (key, value) in dictionary.entries() {
        match (key.as_str(), value) {
            // A digital signature.
            ("Contents", _) if dictionary.contains_key("ByteRange") => {}
            (key, _) if TECHNICAL_KEYS.split(' ').any(|technical| technical == key) => {}
            // Illustrator's editable copy of the document, which has its hidden layers.
            (key, _) if key.starts_with("AI") && key.contains("PrivateData") => {
                session
                    .collector
                    .add_unreadable(location, Reason::UnknownFormat);
            }
            ("EF", _) => {
                let name = get_text("UF").or_else(|| get_text("F")).unwrap_or_default();
                let files = dictionary.get::<Dict>("EF").unwrap_or_default();
                for file in files.keys().filter_map(|key| files.get::<Stream>(key)) {
                    if session.visit_object(file.dict()) {
                        add_embedded_file(session, location, &name, &file);
                    }
                }
            }
            (key @ ("JS" | "RC" | "RV" | "URI" | "V" | "XFA"), _) => {
                match dictionary.get::<Object>(key) {
                    Some(Object::Array(items)) => items
                        .filter_iter()
                        .for_each(|item| read_rich_text(session, location, &item)),
                    Some(value) => read_rich_text(session, location, &value),
                    None => {}
                }
            }
            (_, MaybeRef::NotRef(value)) => read_object(session, location, &value),
            (_, MaybeRef::Ref(_)) => {}
        }
    }
}

/// Reads a script, a link, rich text or XML form data, which may be a string or a stream.
fn read_rich_text<'a>(session: &mut Session<'a>, location: &Location, object: &Object<'a>) {
    let text = match object {
        Object::Stream(stream) => decode_lossy(&session.decode_stream(location, stream)),
        _ => decode_string(object).unwrap_or_default(),
    };
    if !session.record_content(text.as_bytes()) {
        return;
    }
    // XML form data is stored in fragments, of which the first and the last are not well formed.
    if !xml::is_xml(text.as_bytes())
        || read_markup(session.collector, location, text.as_bytes()).is_err()
    {
        session.collector.add_value(location, &text);
    }
}

fn add_embedded_file<'a>(
    session: &mut Session<'a>,
    location: &Location,
    name: &str,
    file: &Stream<'a>,
) {
    let location = location.join(&format!("embedded {name}"));
    let bytes = session.decode_stream(&location, file);
    if session.record_content(&bytes) {
        session
            .collector
            .add_nested_file(location, bytes.into_owned());
    }
}

fn decode_string(object: &Object) -> Option<String> {
    let Object::String(string) = object else {
        return None;
    };
    Some(decode_lossy(string.as_bytes()).replace('\r', "\n"))
}
