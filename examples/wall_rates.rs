//! Measures the wall on labelled text: `cargo run --example wall_rates -- [--show] FILE.jsonl...`
//!
//! A line with only a `text` is one that must pass. `--show` prints each misclassified case.

#[path = "../tests/data/wall/case.rs"]
mod case;

use std::error::Error;

use case::Case;
use postbox::internals::wall::{Gate, Policy};

#[derive(Default)]
struct RefusalCounts {
    case_count: u32,
    refused_count: u32,
}

impl std::fmt::Display for RefusalCounts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let percentage = 100.0 * f64::from(self.refused_count) / f64::from(self.case_count.max(1));
        write!(
            f,
            "{} of {} ({percentage:.2}%)",
            self.refused_count, self.case_count
        )
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, files): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg == "--show");
    let gate = Gate::new(Policy::default());
    for file in files {
        let (mut private, mut ordinary) = (RefusalCounts::default(), RefusalCounts::default());
        for line in std::fs::read_to_string(&file)?.lines() {
            let case: Case = serde_json::from_str(line)?;
            let text = case.text();
            let findings = gate.scan(&text);
            let is_met = case.is_met_by(&findings);
            let counts = if case.must_be_refused() {
                &mut private
            } else {
                &mut ordinary
            };
            counts.case_count += 1;
            counts.refused_count += u32::from(is_met == case.must_be_refused());
            if is_met || flags.is_empty() {
                continue;
            }
            if case.known_limit {
                print!("(known) ");
            }
            if case.must_be_refused() {
                println!("missed {}: {text:?}", case.class);
            }
            for found in findings {
                let before =
                    &text[text.floor_char_boundary(found.start.saturating_sub(50))..found.start];
                let after = &text[found.end..text.floor_char_boundary(found.end + 25)];
                let marked = format!("{before}«{}»{after}", &text[found.start..found.end]);
                println!("found {}: {marked:?}", found.rule);
            }
        }
        println!("{file}: caught {private}; wrongly refused {ordinary}");
    }
    Ok(())
}
