//! Word, Excel and PowerPoint. Every part of the package is read; relationships only supply the locations.

mod number_format;
mod relationships;
mod workbook;

use self::relationships::{PartRole, locate_parts};
use self::workbook::Workbook;
use super::archive::Archive;
use super::collector::{Collector, Location};
use super::markup::read_markup_except;
use super::model::Reason;
use super::part::{PartKind, read_part};

pub(super) fn read_package(
    collector: &mut Collector,
    location: &Location,
    archive: &Archive,
) -> Result<(), Reason> {
    let parts = locate_parts(collector, location, archive)?;
    let mut workbook = Workbook::default();
    // Cells refer to the shared strings and the styles.
    for part in &parts {
        collector.try_read(&part.location, |collector| match part.role {
            PartRole::SharedStrings => workbook.load_strings(&part.entry.decompress(collector)?),
            PartRole::Styles => workbook.load_styles(&part.entry.decompress(collector)?),
            _ => Ok(()),
        });
    }
    for part in &parts {
        let kind = match part.role {
            PartRole::SharedStrings => continue,
            PartRole::Sheet => {
                collector.try_read(&part.location, |collector| {
                    let bytes = part.entry.decompress(collector)?;
                    workbook.read_cells(collector, &part.location, &bytes)?;
                    read_markup_except(collector, &part.location, &bytes, Some("sheetData"))
                });
                continue;
            }
            PartRole::Styles => PartKind::Content,
            PartRole::Other(kind) => kind,
        };
        read_part(collector, &part.location, part.entry, kind);
    }
    workbook.read_unused_strings(collector, &location.join("deleted cells"));
    Ok(())
}
