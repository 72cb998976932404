//! Stores that are deleted or corrupt.

use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use postbox::internals::engine::Engine;
use postbox::internals::error::StorageError;
use postbox::internals::platform::{Clock, files};
use postbox::internals::store::state::SyncState;
use postbox::internals::store::state::records::LastViewed;
use postbox::internals::{Error, query};

use super::{list_files_below, list_inbox_subjects, list_problem_kinds, send_note};
use crate::support::{Fleet, Machine, build_init_args, get_column};

fn open_database(machine: &Machine, name: &str) -> rusqlite::Connection {
    let db = rusqlite::Connection::open(machine.home.join(name)).unwrap();
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
    db
}

/// Overwrites the first page of a table.
fn corrupt_table(machine: &Machine, name: &str, table: &str) {
    let sql = "SELECT rootpage FROM sqlite_schema WHERE name = ?";
    let page: u32 = open_database(machine, name)
        .query_row(sql, [table], |row| row.get(0))
        .unwrap();
    let file = std::fs::File::options()
        .write(true)
        .open(machine.home.join(name))
        .unwrap();
    file.write_all_at(&[0xa5; 4096], u64::from(page - 1) * 4096)
        .unwrap();
}

fn overwrite_database(machine: &Machine, name: &str, bytes: &[u8]) {
    drop(open_database(machine, name));
    std::fs::write(machine.home.join(name), bytes).unwrap();
}

fn list_quarantined_databases(machine: &Machine) -> Vec<PathBuf> {
    let mut files = list_files_below(&machine.home);
    files.retain(|file| file.ends_with("state.db") && file.parent() != Some(&machine.home));
    files
}

fn get_loss_message(machine: &Machine) -> String {
    assert_eq!(list_problem_kinds(machine), ["state-rebuilt"]);
    machine.list_problems()[0]["what"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn the_index_is_rebuilt_without_the_network() {
    let (fleet, laptop, _mini) = Fleet::pair();
    send_note(&laptop, "Pushed", &[]);
    send_note(&laptop, "Queued", &["--no-push"]);
    let listed =
        || ["id", "state"].map(|key| get_column(&laptop.run_json(&["search", "deck"]), key));
    let before = listed();
    assert_eq!(before[1], ["queued", "pushed"]);
    let faults: [&dyn Fn(); 5] = [
        &|| std::fs::remove_file(laptop.home.join(Engine::INDEX)).unwrap(),
        &|| overwrite_database(&laptop, Engine::INDEX, b""),
        &|| overwrite_database(&laptop, Engine::INDEX, &[0xa5; 9_000]),
        &|| corrupt_table(&laptop, Engine::INDEX, "letters"),
        &|| {
            open_database(&laptop, Engine::INDEX)
                .execute_batch("PRAGMA user_version = 99")
                .unwrap()
        },
    ];
    for inject_fault in faults {
        inject_fault();
        assert_eq!(fleet.run_offline(listed), before);
    }
}

#[test]
fn a_damaged_repo_is_fetched_again() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let repo = laptop.home.join(Engine::MAIL_REPO);
    let empty_all = |directory: &str| {
        list_files_below(&repo.join(directory))
            .iter()
            .for_each(|file| files::write_atomically(file, b"").unwrap())
    };
    let faults: [&dyn Fn(); 5] = [
        &|| empty_all("objects"),
        &|| empty_all("refs"),
        &|| files::remove_if_present(&repo.join("HEAD")).unwrap(),
        &|| files::remove_if_present(&repo).unwrap(),
        &|| files::write_atomically(&repo.join("config"), b"[core").unwrap(),
    ];
    for (round, inject_fault) in faults.iter().enumerate() {
        inject_fault();
        send_note(&laptop, &format!("Note {round}"), &[]);
        laptop.run(&["--tick"]).assert_success();
        mini.sync();
        assert_eq!(
            (
                list_inbox_subjects(&mini, "craig").len(),
                list_problem_kinds(&laptop)
            ),
            (round + 1, vec![])
        );
    }
    assert!(!laptop.home.join("mail.git.damaged").exists());
}

#[test]
fn a_letters_blob_emptied_by_a_power_cut_is_not_blamed_on_the_host() {
    let (fleet, laptop, mini) = Fleet::pair();
    let objects = laptop.home.join("mail.git/objects");
    let before = list_files_below(&objects);
    fleet.run_offline(|| send_note(&laptop, "Deck", &[]));
    let repo = git2::Repository::open_bare(laptop.home.join(Engine::MAIL_REPO)).unwrap();
    for file in list_files_below(&objects)
        .iter()
        .filter(|file| !before.contains(file))
    {
        let id = file
            .strip_prefix(&objects)
            .unwrap()
            .to_string_lossy()
            .replace('/', "");
        if repo.find_blob(id.parse().unwrap()).is_ok() {
            files::write_atomically(file, b"").unwrap();
        }
    }
    laptop.sync();
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Deck"]);
}

#[test]
fn a_damaged_repo_is_kept_while_it_may_be_the_last_copy() {
    let (fleet, laptop, _mini) = Fleet::pair();
    fleet.git(&["branch", "-D", "postbox"]);
    std::fs::remove_file(laptop.home.join("mail.git/HEAD")).unwrap();
    laptop.run(&["sync"]);
    laptop.run(&["sync"]);
    assert!(
        laptop
            .home
            .join("mail.git.damaged/refs/postbox/tip")
            .exists()
    );
}

#[test]
fn a_corrupt_state_is_quarantined_and_the_loss_is_reported() {
    for corrupt_bytes in [Some(&[0xa5; 9_000][..]), Some(b""), None] {
        let (_fleet, laptop, mini) = Fleet::pair();
        send_note(&laptop, "Read", &[]);
        // A tick pushes receipts at most once a minute, so those of the second do not leave.
        mini.run(&["--tick"]).assert_success();
        send_note(&laptop, "Unreceipted", &[]);
        mini.run(&["--tick"]).assert_success();
        mini.bind_session("craig").run_turn("1");
        match corrupt_bytes {
            Some(bytes) => overwrite_database(&mini, Engine::STATE, bytes),
            None => std::fs::remove_file(mini.home.join(Engine::STATE)).unwrap(),
        }
        mini.try_send("craig", "aimee", "Hello", "Morning.", &[])
            .assert_failure(1, "postbox sync");

        mini.run(&["--tick"]).assert_success();
        assert!(get_loss_message(&mini).contains(
            "Not recovered: letters and receipts that had not been pushed, and sealed letters that were read; held letters"
        ));
        let kept: Vec<_> = list_quarantined_databases(&mini)
            .iter()
            .map(|file| std::fs::read(file).unwrap())
            .collect();
        assert_eq!(kept, Vec::from_iter(corrupt_bytes));
        let craig = mini.bind_session("craig");
        assert_eq!(craig.run_turn("2").matches("may be a repeat").count(), 2);
        send_note(&laptop, "New", &[]);
        mini.sync();
        let offered = craig.run_turn("3");
        assert!(
            offered.contains("New") && !offered.contains("repeat"),
            "{offered}"
        );
    }
}

#[test]
fn intact_tables_of_a_damaged_state_are_recovered_even_offline() {
    let (fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    send_note(&laptop, "Unpushed", &["--no-push"]);
    laptop
        .try_send("aimee", "craig", "Card", "4111 1111 1111 1111", &[])
        .assert_failure(3, "card");
    // No sync reads this table, so only the command that meets the damage can report it.
    corrupt_table(&laptop, Engine::STATE, "unsent");
    laptop
        .run(&["wall", "held"])
        .assert_failure(1, "postbox sync");
    fleet.run_offline(|| {
        laptop.run(&["sync"]).assert_failure(1, "cannot reach");
        send_note(&laptop, "Afterwards", &[]);
    });
    laptop.sync();
    assert!(get_loss_message(&laptop).ends_with("Not recovered: held letters and drafts."));
    aimee.run(&["inbox"]).assert_success();
    mini.sync();
    assert_eq!(
        list_inbox_subjects(&mini, "craig"),
        ["Afterwards", "Unpushed"]
    );
}

fn corrupt_record(machine: &Machine, key: &str) {
    open_database(machine, Engine::STATE)
        .execute("INSERT OR REPLACE INTO records VALUES (?, '{')", [key])
        .unwrap();
}

fn get_problem_text(machine: &Machine) -> String {
    get_column(&machine.list_problems(), "what").join("\n")
}

#[test]
fn an_unreadable_record_costs_only_itself() {
    for (key, expected_loss) in [
        ("link", "the time of the last sync"),
        ("roster", "the cached roster"),
        ("pins", "pinned keys"),
        ("synced", "the sync cursors"),
    ] {
        let (_fleet, laptop, mini) = Fleet::pair();
        let aimee = laptop.bind_session("aimee");
        mini.send("craig", "aimee", "Waiting", "Morning.", &[]);
        mini.run(&["agent", "move", "daisy"]).assert_success();
        laptop.sync();
        send_note(&laptop, "Unpushed", &["--no-push"]);
        corrupt_record(&laptop, key);
        laptop.sync();
        mini.sync();
        assert_eq!(list_inbox_subjects(&mini, "craig"), ["Unpushed"], "{key}");
        assert_eq!(
            list_problem_kinds(&laptop),
            ["machine-claim", "state-rebuilt"]
        );
        let problems = get_problem_text(&laptop);
        let expected = format!("Not recovered: {expected_loss}.");
        assert!(problems.ends_with(&expected), "{problems}");
        let offered = aimee.run_turn("1");
        assert!(offered.contains("Waiting") && !offered.contains("repeat"));
    }
}

#[test]
fn a_pending_claim_survives_the_loss_of_the_pins() {
    let faults: [fn(&Machine); 2] = [
        |machine| corrupt_table(machine, Engine::STATE, "records"),
        |machine| std::fs::remove_file(machine.home.join(Engine::STATE)).unwrap(),
    ];
    for inject_fault in faults {
        let (_fleet, laptop, mini) = Fleet::pair();
        mini.run(&["agent", "move", "aimee"]).assert_success();
        mini.run(&["origin", "add", "acme"]).assert_success();
        laptop.run(&["origin", "add", "globex"]).assert_success();
        laptop.sync();
        inject_fault(&laptop);
        laptop.sync();
        let expected = ["machine-claim", "looser-rules", "state-rebuilt"];
        assert_eq!(list_problem_kinds(&laptop), expected);
        laptop.run(&["machine", "accept", "mini"]).assert_success();
        assert_eq!(list_problem_kinds(&laptop), expected[1..]);
    }
}

#[test]
fn an_unreadable_agent_row_costs_no_other_agent() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    open_database(&laptop, Engine::STATE)
        .execute("UPDATE seats SET seat = '{' WHERE name = 'daisy'", [])
        .unwrap();
    mini.send("craig", "aimee,daisy", "Deck", "Morning.", &[]);
    laptop.sync();
    let expected = "Not recovered: the binding and delivery settings of daisy.";
    assert!(get_loss_message(&laptop).ends_with(expected));
    assert!(aimee.run_turn("1").contains("Deck"));
    assert!(laptop.bind_session("daisy").run_turn("1").contains("Deck"));
}

#[test]
fn lost_caps_or_usage_allow_no_more_spending() {
    for key in ["caps", "spend"] {
        let (_fleet, laptop, _mini) = Fleet::pair();
        corrupt_record(&laptop, key);
        laptop.run(&["status"]).assert_failure(1, "postbox sync");
        laptop.sync();
        let spend = query::get_machine_usage(&laptop.open_engine(Clock::default())).unwrap();
        assert!(!spend.allows_wake() && !spend.allows_worker(), "{key}");
    }
}

#[test]
fn a_process_that_still_has_the_old_state_open_accepts_nothing() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let long_lived_engine = laptop.open_engine(Clock::default());
    let state = long_lived_engine.state().unwrap();
    std::fs::remove_file(laptop.home.join(Engine::STATE)).unwrap();
    laptop.sync();
    let error = state.set(&SyncState::default()).unwrap_err();
    assert!(
        matches!(error, Error::Storage(StorageError::StateReplaced)),
        "{error}"
    );
    // The engine, unlike a borrowed connection, follows the replacement.
    long_lived_engine
        .state()
        .unwrap()
        .set(&LastViewed(long_lived_engine.now()))
        .unwrap();
}

#[test]
fn a_lost_key_is_named_and_what_it_had_signed_still_goes() {
    let (_fleet, laptop, mini) = Fleet::pair();
    send_note(&laptop, "Signed", &["--no-push"]);
    mini.send("craig", "aimee", "Sealed", "Morning.", &["--sealed"]);
    mini.send("craig", "aimee", "Plain", "Morning.", &[]);
    for key in [Engine::SIGNING_KEY, Engine::SEAL_KEY] {
        std::fs::remove_file(laptop.home.join(key)).unwrap();
    }
    laptop
        .run(&["sync"])
        .assert_failure(1, "signing.key has gone");
    assert!(
        laptop
            .list_problems()
            .to_string()
            .contains("seal.key has gone")
    );
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Signed"]);
}

#[test]
fn a_lost_machine_file_is_not_taken_for_a_new_home() {
    let (fleet, laptop, _mini) = Fleet::pair();
    std::fs::remove_file(laptop.home.join(Engine::ENROLMENT)).unwrap();
    let init = build_init_args(fleet.url(), "maya", "air");
    for args in [&["status"][..], &["sync"], &init] {
        laptop.run(args).assert_failure(1, "machine.json has gone");
    }
}

#[test]
fn with_no_copy_of_the_fleet_left_another_machine_puts_it_back() {
    let (fleet, laptop, mini) = Fleet::pair();
    fleet.git(&["branch", "-D", "postbox"]);
    for store in [Engine::STATE, Engine::MAIL_REPO] {
        files::remove_if_present(&laptop.home.join(store)).unwrap();
    }
    laptop
        .run(&["sync"])
        .assert_failure(1, "`postbox resend --all` on another machine");
    mini.run(&["resend", "--all"]).assert_success();
    laptop.sync();
    send_note(&laptop, "Back", &[]);
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Back"]);
}
