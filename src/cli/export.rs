use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::context::Context;
use super::input::QueryArgs;
use super::progress::LazyProgressBar;
use crate::Result;
use crate::export::{self, ExportFormat, ExportRequest, ExportSelection, ExportSummary};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    query: QueryArgs,
    /// A Markdown file for each thread, or one file for a mail program
    #[arg(
        long,
        ignore_case = true,
        value_parser = PossibleValuesParser::new(ExportFormat::VARIANTS)
            .try_map(|name: String| name.parse::<ExportFormat>())
    )]
    format: ExportFormat,
    /// The folder for Markdown, or the file for mbox; no file is ever overwritten
    #[arg(long, value_name = "PATH")]
    output: PathBuf,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let request = ExportRequest {
        selection: ExportSelection::Query(args.query.resolve(&cx.engine)?),
        format: args.format,
        output_path: args.output,
    };
    export_with_progress(cx, &request)
}

pub(super) fn export_with_progress(cx: &Context, request: &ExportRequest) -> Result<()> {
    let summary = {
        let bar = LazyProgressBar::default();
        let report = |done, total| bar.show("Exporting", Some((done, total)));
        export::export_letters(&cx.engine, request, &report)?
    };
    cx.show(&summary, ExportSummary::describe)
}
