use std::process::ExitCode;

fn main() -> ExitCode {
    // Before clap, which costs time on every prompt and would block it with exit code 2 on a bad flag.
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let mut leading_flags = arguments
        .iter()
        .take_while(|arg| arg.as_encoded_bytes().starts_with(b"-"));
    if leading_flags.any(|flag| flag == "--hook") {
        return postbox::run_hook().into();
    }
    if postbox::try_run_status_line(&arguments) {
        return ExitCode::SUCCESS;
    }
    postbox::run_cli()
}
