//! The wall's check of a 5 MB deck, from the start of the command to its verdict.

use std::io::{self, Read, Write};
use std::process::Command;

use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};

use crate::fleet::Fleet;
use crate::{Bench, timing};

const TEMPLATE: &[u8] = include_bytes!("../../tests/data/documents/clean.pptx");
const PHOTO: &[u8] = include_bytes!("../../tests/data/documents/photo.jpg");
const SLIDE_COUNT: usize = 60;
const SENTENCES_PER_SLIDE: usize = 10;
const PICTURE_COUNT: usize = 10;
const PICTURE_BYTES: usize = 500_000;
const ROUNDS: usize = 11;

/// LibreOffice's deck, with more slides and with pictures that do not compress. The last slide has a phone number.
fn build_deck() -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let template = ZipArchive::from_slice(TEMPLATE)?;
    let (mut parts, mut slide) = (Vec::new(), String::new());
    for header in template.entries() {
        let header = header?;
        let path = String::from_utf8(header.file_path().as_ref().to_vec())?;
        let mut content = String::new();
        DeflateDecoder::new(template.get_entry(header.wayfinder())?.data())
            .read_to_string(&mut content)?;
        if path == "ppt/slides/slide2.xml" {
            slide.clone_from(&content);
        }
        parts.push((path, content.into_bytes()));
    }
    for number in 3..=SLIDE_COUNT {
        let mut text = String::from_iter((0..SENTENCES_PER_SLIDE).map(|index| {
            format!(
                "In week {number}, campaign {index} reached more readers than the plan expected. "
            )
        }));
        if number == SLIDE_COUNT {
            text += "Call (415) 555-0132.";
        }
        let content = slide.replace("Ready for review", &text);
        parts.push((
            format!("ppt/slides/slide{number}.xml"),
            content.into_bytes(),
        ));
    }
    let mut random = fastrand::Rng::with_seed(1);
    for number in 1..=PICTURE_COUNT {
        let mut picture = PHOTO.to_vec();
        picture.resize_with(PICTURE_BYTES, || random.u8(..));
        parts.push((format!("ppt/media/image{number}.jpeg"), picture));
    }

    let mut deck = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut deck);
    for (path, content) in parts {
        let (mut entry, config) = archive
            .new_file(&path)
            .compression_method(CompressionMethod::DEFLATE)
            .start()?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(&content)?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    archive.finish()?;
    Ok(deck)
}

/// The check exits 3, which the shell turns into the success that `timing` requires.
fn build_check_command(fleet: &Fleet, deck: &[u8]) -> io::Result<Command> {
    let check = fleet.build_command(&[]);
    let directory = check.get_current_dir().ok_or(io::ErrorKind::NotFound)?;
    std::fs::write(directory.join("deck.pptx"), deck)?;
    let mut command = timing::build_isolated_command("sh", directory);
    command
        .envs(
            check
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        )
        .args(["-c", r#""$0" wall check deck.pptx; test $? = 3"#])
        .arg(check.get_program());
    Ok(command)
}

pub fn measure_deck(bench: &Bench) {
    const NAME: &str = "wall check of a 5 MB deck";
    if !NAME.contains(&bench.filter) {
        return;
    }
    let deck = build_deck().unwrap();
    bench.print_header("Documents", &[]);
    bench.measure_row(&format!("{NAME}, ms"), ROUNDS, |fleet, _| {
        let expected = format!("slide{SLIDE_COUNT}.xml, line 1: phone.");
        timing::time_checked(
            &mut build_check_command(fleet, &deck).unwrap(),
            "",
            &expected,
        )
    });
    // The command and its reader run together, so twice the larger peak bounds their sum.
    let peaks = bench.fleets.iter().map(|fleet| {
        let (_, megabytes) =
            timing::measure_peak_memory(&build_check_command(fleet, &deck).unwrap(), "")?;
        Some(2.0 * megabytes)
    });
    if let Some(peaks) = peaks.collect::<Option<Vec<f64>>>() {
        Bench::print_row(&format!("{NAME}, at most MB"), &peaks, &[]);
    }
}
