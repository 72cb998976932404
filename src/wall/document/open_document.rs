//! OpenDocument text, spreadsheets and presentations.

use memchr::memmem;

use super::archive::Archive;
use super::collector::{Collector, Location};
use super::model::Reason;
use super::part::{PartKind, read_part};

pub(super) fn read_package(
    collector: &mut Collector,
    location: &Location,
    archive: &Archive,
) -> Result<(), Reason> {
    if let Some(manifest) = archive.find_entry("META-INF/manifest.xml")
        && memmem::find(&manifest.decompress(collector)?, b":encryption-data").is_some()
    {
        return Err(Reason::Encrypted);
    }
    // A preview shows the first sections.
    let mut entries = Vec::from_iter(&archive.entries);
    entries.sort_by_key(|entry| entry.path != "content.xml");
    for entry in entries {
        let (name, kind) = match entry.path.split_once('/') {
            Some(("Thumbnails", _)) => ("thumbnail", PartKind::Preview),
            Some(("ObjectReplacements", object))
                if archive
                    .find_entry(&format!("{object}/content.xml"))
                    .is_some() =>
            {
                (object, PartKind::Preview)
            }
            // Impress renders each table, for programs that cannot.
            Some(("Pictures", name)) if name.starts_with("TablePreview") => ("", PartKind::Preview),
            Some(("Pictures", _)) => ("", PartKind::Content),
            Some((directory, _)) => (directory, PartKind::Content),
            None => match entry.path.as_str() {
                "content.xml" | "styles.xml" => ("", PartKind::Content),
                "layout-cache" | "mimetype" => ("properties", PartKind::Settings),
                _ => ("properties", PartKind::Content),
            },
        };
        read_part(collector, &location.join(name), entry, kind);
    }
    Ok(())
}
