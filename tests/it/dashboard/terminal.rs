//! The built binary in a terminal.

use portable_pty::CommandBuilder;
use postbox::internals::mail::{DeliveryStatus, Kind};
use postbox::internals::query;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::agency::{Agency, PHONE, build_draft, send_draft};
use crate::support::pty::{self, Pty};

const REVIEW_KEY: &str = "\x13";

fn spawn_dashboard_with(adjust: impl FnOnce(&mut CommandBuilder)) -> (Agency, Pty) {
    let agency = Agency::at_system_time();
    let mut command = pty::build_command(env!("CARGO_BIN_EXE_postbox"), agency.laptop.directory());
    adjust(&mut command);
    let mut pty = Pty::spawn(command, pty::create_size(110, 30));
    pty.wait_for_text("quarterly");
    (agency, pty)
}

fn spawn_dashboard() -> (Agency, Pty) {
    spawn_dashboard_with(|_| {})
}

fn send_signal(pty: &Pty, signal: Signal) {
    kill_process(
        Pid::from_raw(pty.child.0.process_id().unwrap() as i32).unwrap(),
        signal,
    )
    .unwrap();
}

fn wait_until_stopped(pty: &Pty) {
    let pid = Pid::from_raw(pty.child.0.process_id().unwrap() as i32);
    let (_, status) = waitpid(pid, WaitOptions::UNTRACED).unwrap().unwrap();
    assert!(status.stopped());
}

#[track_caller]
fn wait_for_terminal_restore(pty: &mut Pty) {
    pty.wait_until("the shell's screen", |screen| {
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        !(screen.alternate_screen()
            || screen.hide_cursor()
            || screen.bracketed_paste()
            || has_mouse)
    });
}

/// Returns whether the program succeeded.
#[track_caller]
fn wait_for_clean_exit(pty: &mut Pty) -> bool {
    wait_for_terminal_restore(pty);
    let status = pty.child.0.wait().unwrap();
    let modes = format!("{:?}", pty.master.get_termios().unwrap().local_flags);
    assert!(
        modes.contains("ICANON") && modes.contains("ECHO |"),
        "{modes}"
    );
    status.success()
}

fn get_only_draft(agency: &Agency) -> String {
    let [saved] = query::list_drafts(&agency.laptop)
        .unwrap()
        .try_into()
        .unwrap();
    saved.draft.body
}

#[test]
fn a_letter_is_written_and_sent_and_quitting_restores_the_terminal() {
    let (agency, mut pty) = spawn_dashboard();
    // In one burst: the text must not be taken for commands while the reply is being opened.
    pty.type_text("rQuite right, send it.")
        .wait_for_text("nothing found")
        .type_text(REVIEW_KEY)
        .wait_for_text("Review:");
    pty.type_text("\r")
        .wait_for_text("On its way to Craig")
        .type_text("q");
    assert!(wait_for_clean_exit(&mut pty));
    assert_eq!(
        agency.find_on_peer("Quite").unwrap().body.unwrap().trim(),
        "Quite right, send it."
    );
}

#[test]
fn the_wall_refuses_and_nothing_leaves() {
    let (agency, mut pty) = spawn_dashboard();
    pty.type_text(&format!("r\x1b[200~Buzz me on {PHONE}\x1b[201~"))
        .wait_for_text("HELD");
    pty.type_text(REVIEW_KEY)
        .wait_for_text("The wall holds this letter")
        .type_text("\x03");
    assert!(wait_for_clean_exit(&mut pty));
    assert_eq!(agency.find_on_peer("Buzz"), None);
    assert_eq!(query::list_held(&agency.laptop).unwrap().len(), 1);
    assert!(get_only_draft(&agency).contains(PHONE));
}

#[test]
fn it_follows_the_windows_size() {
    let (_agency, mut pty) = spawn_dashboard();
    for (columns, rows, text) in [
        (200, 60, "GOING STALE"),
        (40, 8, "window larger"),
        (80, 24, "4 digest"),
    ] {
        pty.resize(columns, rows).wait_for_text(text);
    }
}

#[test]
fn mail_from_another_process_appears_by_itself() {
    let (agency, mut pty) = spawn_dashboard();
    send_draft(
        &agency.laptop,
        "aimee",
        &build_draft("maya", Kind::Fyi, "Fresh news", "Just in."),
    );
    pty.wait_for_text("Fresh news");
}

#[test]
fn sigterm_finishes_what_awaited_an_undo_and_keeps_the_draft() {
    let (agency, mut pty) = spawn_dashboard();
    pty.type_text("e")
        .wait_for_text("to undo")
        .type_text("rUnfinished")
        .wait_for_text("Unfinished");
    send_signal(&pty, Signal::TERM);
    assert!(wait_for_clean_exit(&mut pty));
    assert_eq!(
        query::search_letters(&agency.laptop, "quarterly", 1)
            .unwrap()
            .items[0]
            .state,
        DeliveryStatus::Closed
    );
    assert_eq!(get_only_draft(&agency), "Unfinished");
}

#[test]
fn a_draft_survives_a_kill() {
    let (agency, mut pty) = spawn_dashboard();
    pty.type_text("r\x1b[200~Unfinished\x1b[201~")
        .wait_for_text("Saved on this machine");
    send_signal(&pty, Signal::KILL);
    pty.child.0.wait().unwrap();
    assert_eq!(get_only_draft(&agency), "Unfinished");
}

#[test]
fn a_window_that_closes_with_no_signal_ends_it_and_keeps_the_draft() {
    let (agency, mut pty) = spawn_dashboard_with(|command| command.set_controlling_tty(false));
    pty.type_text("rUnfinished").wait_for_text("Unfinished");
    let Pty {
        mut child,
        master,
        writer: keys,
        output,
        ..
    } = pty;
    drop((output, keys, master));
    assert!(child.0.wait().unwrap().success());
    assert_eq!(get_only_draft(&agency).trim(), "Unfinished");
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_and_fg_takes_it_again() {
    let (_agency, mut pty) = spawn_dashboard_with(|command| {
        let script = r#""$0"; echo stopped; read -r line; fg"#;
        command
            .get_argv_mut()
            .splice(..0, ["bash", "--norc", "-mc", script].map(Into::into));
    });
    pty.type_text("\x1a").wait_for_text("stopped");
    wait_for_terminal_restore(&mut pty);
    pty.type_text("\n")
        .wait_for_text("quarterly")
        .type_text("q");
    assert!(wait_for_clean_exit(&mut pty));
}

#[test]
fn sigtstp_restores_the_terminal_and_sigcont_acquires_it_again() {
    let (_agency, mut pty) = spawn_dashboard();
    pty.type_text("rDraft").wait_for_text("1 Draft");
    for expected in ["Draft!", "Draft!!"] {
        send_signal(&pty, Signal::TSTP);
        wait_for_terminal_restore(&mut pty);
        wait_until_stopped(&pty);
        send_signal(&pty, Signal::CONT);
        pty.wait_for_text("1 Draft")
            .type_text("!")
            .wait_for_text(expected);
    }
    assert!(wait_for_clean_exit(pty.type_text("\x03")));
}

#[test]
fn sigcont_after_sigstop_sets_the_terminal_modes_again() {
    let (_agency, mut pty) = spawn_dashboard();
    send_signal(&pty, Signal::STOP);
    wait_until_stopped(&pty);
    // What a shell does when its job stops.
    let terminal = std::fs::File::open(pty.master.tty_name().unwrap()).unwrap();
    let mut stty = std::process::Command::new("stty");
    assert!(stty.arg("sane").stdin(terminal).status().unwrap().success());
    pty.emulator.process(b"\x1b[2J");
    send_signal(&pty, Signal::CONT);
    pty.wait_for_text("quarterly")
        .type_text("?")
        .wait_for_text("Esc close");
}

#[test]
fn ctrl_z_with_no_shell_does_not_stop_the_dashboard() {
    let (_agency, mut pty) = spawn_dashboard();
    pty.type_text("\x1a?").wait_for_text("Esc close");
}

#[test]
fn the_editor_gets_the_keyboard_and_its_text_is_checked() {
    let editor = r#"sh -c 'echo editing; read -r line; echo " $line" >> "$0"'"#;
    let (_agency, mut pty) = spawn_dashboard_with(|command| command.env("EDITOR", editor));
    pty.type_text("rRing\x07")
        .wait_for_text("editing")
        .type_text(&format!("{PHONE}\n"));
    pty.wait_for_text(&format!("Ring {PHONE}"))
        .wait_for_text("HELD");
}

#[test]
fn an_editor_that_is_missing_or_returns_at_once_leaves_the_draft_and_names_the_fix() {
    for (editor, fix) in [("no-such-editor --wait", "nano"), ("true", "--wait")] {
        let (agency, mut pty) = spawn_dashboard_with(|command| command.env("EDITOR", editor));
        pty.type_text("rIntact\x07")
            .wait_for_text(fix)
            .type_text("\r")
            .wait_for_text("1 Intact")
            .type_text("\x03");
        assert!(wait_for_clean_exit(&mut pty));
        assert_eq!(
            (
                get_only_draft(&agency).trim(),
                agency.find_on_peer("Intact")
            ),
            ("Intact", None)
        );
    }
}

#[test]
fn no_color_means_none_and_rgb_needs_announcing() {
    let colours = |variable: &str, value: &str| {
        let (_agency, mut pty) = spawn_dashboard_with(|command| command.env(variable, value));
        pty.type_text("\x0btheme\rdark\r")
            .wait_until("the main screen", |screen| {
                screen.contents().contains("quarterly") && !screen.contents().contains("narrow")
            });
        pty.type_text("?").wait_for_text("Esc close");
        let screen = pty.emulator.screen();
        let cells =
            (0..30).flat_map(|row| (0..110).filter_map(move |column| screen.cell(row, column)));
        let used: Vec<vt100::Color> = cells
            .flat_map(|cell| [cell.fgcolor(), cell.bgcolor()])
            .collect();
        (
            used.iter()
                .any(|colour| matches!(colour, vt100::Color::Idx(_))),
            used.iter()
                .any(|colour| matches!(colour, vt100::Color::Rgb(..))),
        )
    };
    assert_eq!(colours("NO_COLOR", "1"), (false, false));
    assert_eq!(colours("COLORTERM", ""), (true, false));
    assert_eq!(colours("COLORTERM", "truecolor"), (false, true));
}

/// Runs itself again in a terminal, where it takes the screen as the dashboard does and panics.
#[test]
fn a_panic_restores_the_terminal_before_its_message() {
    if std::env::var_os("PANIC_NOW").is_some() {
        let _screen = postbox::internals::tui::Screen::acquire(true).unwrap();
        println!("taken");
        std::io::stdin().read_line(&mut String::new()).unwrap();
        panic!("on purpose");
    }
    let home = tempfile::tempdir().unwrap();
    let mut command = pty::build_command(std::env::current_exe().unwrap(), home.path());
    command.args(["a_panic_restores_the_terminal", "--nocapture"]);
    command.env("PANIC_NOW", "1");
    let mut pty = Pty::spawn(command, pty::create_size(110, 30));
    assert!(
        pty.wait_for_text("taken")
            .emulator
            .screen()
            .alternate_screen()
    );
    assert!(!wait_for_clean_exit(pty.type_text("\n")));
    pty.wait_for_text("on purpose");
}

#[test]
fn only_a_copy_that_pbcopy_accepted_is_called_copied() {
    let (_agency, mut pty) = spawn_dashboard();
    pty.type_text("y")
        .wait_for_text("Asked the terminal to copy");

    let directory = crate::support::create_scratch_directory();
    let pbcopy = directory.path().join("pbcopy");
    std::os::unix::fs::symlink("/bin/cat", pbcopy).unwrap();
    let search_path = format!(
        "{}:{}",
        directory.path().display(),
        crate::support::get_search_path()
    );
    let (_agency, mut pty) = spawn_dashboard_with(|command| command.env("PATH", search_path));
    pty.type_text("y").wait_for_text("Copied.");
}
