//! `postbox statusline` beside the idle hook, timed in turns.

use crate::Bench;
use crate::rows::time_hook;
use crate::timing::{Trial, measure_medians, time_checked};

const ROW_NAME: &str = "statusline, as a multiple of the idle hook";

pub fn measure_against_hook(bench: &Bench) {
    if !ROW_NAME.contains(&bench.filter) {
        return;
    }
    bench.print_header("Status line", &[]);
    let ratios = bench.fleets.iter().map(|fleet| {
        let status_line: Trial = Box::new(|_| {
            let input = r#"{"session_id":"s-bob"}"#;
            time_checked(&mut fleet.build_command(&["statusline"]), input, "bob")
        });
        let hook: Trial =
            Box::new(|round| time_hook(fleet, "UserPromptSubmit", &format!("line-{round}"), ""));
        let medians = measure_medians(&mut [status_line, hook], crate::ROUNDS);
        medians[0] / medians[1]
    });
    Bench::print_row(ROW_NAME, &[], &Vec::from_iter(ratios));
}
