//! Follows a package's relationships, to name each part after its slide, sheet or purpose.

use std::collections::{HashMap, VecDeque};

use crate::wall::document::archive::{Archive, Entry};
use crate::wall::document::collector::{Collector, Location};
use crate::wall::document::model::Reason;
use crate::wall::document::part::PartKind;
use crate::wall::document::xml::{self, Node};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PartRole {
    Sheet,
    SharedStrings,
    Styles,
    Other(PartKind),
}

pub(super) struct Part<'a> {
    pub entry: &'a Entry<'a>,
    pub location: Location,
    pub role: PartRole,
}

struct Relationship {
    id: String,
    /// The last segment of the type's URI.
    kind: String,
    target: String,
}

/// Returns every entry of `archive` once, with slides and sheets in their own order.
pub(super) fn locate_parts<'a>(
    collector: &mut Collector,
    root: &Location,
    archive: &'a Archive,
) -> Result<Vec<Part<'a>>, Reason> {
    let entries = archive.entries.iter().enumerate();
    let mut unvisited: HashMap<String, usize> = entries
        .map(|(index, entry)| (entry.path.to_lowercase(), index))
        .collect();
    let mut is_located = vec![false; archive.entries.len()];
    let mut take_entry = |path: &str| {
        let index = unvisited.remove(&path.to_lowercase())?;
        is_located[index] = true;
        Some(&archive.entries[index])
    };

    let mut parts = Vec::new();
    let mut queue = VecDeque::from([(None::<&Entry>, root.clone())]);
    while let Some((source, location)) = queue.pop_front() {
        let path = source.map_or("", |entry| &entry.path);
        let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
        let Some(entry) = take_entry(&resolve_path(directory, &format!("_rels/{name}.rels")))
        else {
            continue;
        };
        parts.push(Part {
            entry,
            location: location.join("links"),
            role: PartRole::Other(PartKind::Content),
        });
        let mut relationships = parse_relationships(&entry.decompress(collector)?, directory)?;
        let has_children = |relationship: &Relationship| {
            matches!(
                relationship.kind.as_str(),
                "slide" | "worksheet" | "chartsheet"
            )
        };
        let names = match source {
            Some(source) if relationships.iter().any(has_children) => {
                list_child_names(&source.decompress(collector)?)?
            }
            _ => HashMap::new(),
        };
        relationships
            .sort_by_key(|relationship| names.get(&relationship.id).map(|(index, _)| *index));
        for Relationship { id, kind, target } in relationships {
            let Some(entry) = take_entry(&target) else {
                continue;
            };
            let location = match names.get(&id) {
                Some((_, name)) => root.join(name),
                None => locate_target(root, &location, &kind),
            };
            queue.push_back((Some(entry), location.clone()));
            parts.push(Part {
                entry,
                location,
                role: get_role(&kind),
            });
        }
    }

    // A preview shows the first sections.
    let ancillary =
        ["properties", "slide master", "theme", "styles", "settings"].map(|name| root.join(name));
    parts.sort_by_key(|part| ancillary.contains(&part.location));

    let unrelated = archive.entries.iter().zip(is_located);
    parts.extend(
        unrelated
            .filter(|(_, is_located)| !is_located)
            .map(|(entry, _)| Part {
                entry,
                location: root.join(&entry.path),
                role: match entry.path.split_once('/') {
                    // Padding that Office leaves when it updates a package in place.
                    Some(("[trash]", _)) => PartRole::Other(PartKind::Settings),
                    _ => PartRole::Other(PartKind::Content),
                },
            }),
    );
    Ok(parts)
}

fn get_role(kind: &str) -> PartRole {
    match kind {
        "worksheet" | "xlMacrosheet" | "xlIntlMacrosheet" => PartRole::Sheet,
        "sharedStrings" => PartRole::SharedStrings,
        "styles" => PartRole::Styles,
        "thumbnail" => PartRole::Other(PartKind::Preview),
        "printerSettings" => PartRole::Other(PartKind::Settings),
        "font" => PartRole::Other(PartKind::Font),
        _ => PartRole::Other(PartKind::Content),
    }
}

fn locate_target(root: &Location, source: &Location, kind: &str) -> Location {
    match kind {
        "notesSlide" => source.join("notes"),
        "comments" | "threadedComment" => source.join("comments"),
        "header" | "footer" | "footnotes" | "endnotes" | "chart" | "thumbnail" => source.join(kind),
        "slideMaster" | "slideLayout" | "notesMaster" | "handoutMaster" => {
            root.join("slide master")
        }
        "theme" | "styles" | "settings" => root.join(kind),
        "core-properties" | "extended-properties" | "custom-properties" | "customXml" => {
            root.join("properties")
        }
        _ => source.clone(),
    }
}

fn parse_relationships(bytes: &[u8], directory: &str) -> Result<Vec<Relationship>, Reason> {
    let mut relationships = Vec::new();
    xml::visit_nodes(bytes, |node| {
        if let Node::Start(element) = node
            && let [Some(id), Some(kind), Some(target)] =
                ["Id", "Type", "Target"].map(|name| element.get_attribute(name))
        {
            relationships.push(Relationship {
                id: id.into(),
                kind: kind.rsplit('/').next().unwrap_or_default().to_owned(),
                target: resolve_path(directory, &target),
            });
        }
    })?;
    Ok(relationships)
}

/// Maps the relationship id of each slide of a presentation, or sheet of a workbook, to its index and name.
fn list_child_names(bytes: &[u8]) -> Result<HashMap<String, (usize, String)>, Reason> {
    let mut names = HashMap::new();
    xml::visit_nodes(bytes, |node| {
        let Node::Start(element) = node else { return };
        let name = match element.get_name() {
            "sldId" => format!("slide {}", names.len() + 1),
            "sheet" => format!(
                "sheet {}",
                element.get_attribute("name").unwrap_or_default()
            ),
            _ => return,
        };
        if let Some((_, id)) = element
            .list_attributes()
            .find(|(name, _)| name.ends_with(":id"))
        {
            names.insert(id.into(), (names.len(), name));
        }
    })?;
    Ok(names)
}

fn resolve_path(directory: &str, target: &str) -> String {
    let base = if target.starts_with('/') {
        ""
    } else {
        directory
    };
    let mut segments = Vec::new();
    for segment in base.split('/').chain(target.split('/')) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
