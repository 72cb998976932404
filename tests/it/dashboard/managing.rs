//! The founders' commands, each through the dashboard.

use postbox::internals::clients::Session;
use postbox::internals::commands::{binding, roster};
use postbox::internals::config::{Client, DeliveryMode};
use postbox::internals::engine::policy;
use postbox::internals::mail::{MailboxState, Roster};
use postbox::internals::query;
use postbox::internals::tui::Event;

use super::agency::{Agency, parse_name, run_full_sync};
use super::driver::Driver;

fn get_peer_roster(driver: &Driver) -> Roster {
    run_full_sync(&driver.agency.mini);
    driver.agency.mini.load_roster().unwrap()
}

#[test]
fn new_agents_are_ticked_off_as_they_bind() {
    let driver = &mut Driver::open(Agency::new());
    driver
        .find("settings")
        .run_command("add agents")
        .type_text("Craig\n")
        .assert_contains("is taken");
    driver
        .press("ctrl+u")
        .type_text("Blair, haiden\n")
        .assert_contains("○ Blair")
        .assert_contains("You are blair");
    binding::claim_agent(
        &driver.agency.laptop,
        &parse_name("blair"),
        &Session::from_id("new".into(), Client::Claude),
        false,
    )
    .unwrap();
    driver
        .send_event(Event::DataChanged)
        .assert_contains("✓ Blair")
        .assert_contains("○ Haiden");
}

#[test]
fn an_agent_is_described_switched_moved_and_retired() {
    let driver = &mut Driver::open(Agency::new());
    let daisy = |driver: &Driver| get_peer_roster(driver).mailboxes[&parse_name("daisy")].clone();
    driver
        .find("daisy")
        .run_command("role")
        .type_text("Plans launches")
        .press("tab")
        .type_text("planner\n");
    assert_eq!(
        (daisy(driver).about, daisy(driver).roles),
        ("Plans launches".into(), vec![parse_name("planner")])
    );

    driver
        .run_command("handed its mail")
        .press("down down")
        .assert_contains("paid turn")
        .press("enter");
    let settings = query::get_agent_page(&driver.agency.laptop, &parse_name("daisy"))
        .unwrap()
        .settings
        .unwrap();
    assert_eq!(settings.delivery, DeliveryMode::Wake);

    for state in [MailboxState::Off, MailboxState::On] {
        driver.run_command("mailbox on or off").press("enter");
        assert_eq!(daisy(driver).state, state);
    }
    driver
        .find("aimee")
        .run_command("retire an agent")
        .type_text("daisy\n")
        .press("enter");
    assert_eq!(
        get_peer_roster(driver).mailboxes[&parse_name("aimee")].successor,
        Some(parse_name("daisy"))
    );
    driver
        .find("daisy")
        .run_command("move an agent")
        .press("enter");
    assert_eq!(daisy(driver).machines, [parse_name("mini")]);
}

#[test]
fn what_costs_tokens_says_so_and_is_switched_on_and_off() {
    let driver = &mut Driver::open(Agency::new());
    let settings = |driver: &Driver| {
        query::get_agent_page(&driver.agency.laptop, &parse_name("daisy"))
            .unwrap()
            .settings
            .unwrap()
    };
    let directory = driver
        .agency
        .directory
        .path()
        .canonicalize()
        .unwrap()
        .join("client work");
    std::fs::create_dir(&directory).unwrap();
    driver
        .run_command("daily limits")
        .press("ctrl+u")
        .type_text("1,5\n")
        .assert_contains("not a whole number");
    driver
        .press("ctrl+u")
        .type_text("15")
        .press("tab ctrl+u")
        .type_text("4\n");
    let caps = query::get_status(&driver.agency.laptop).unwrap().usage.caps;
    assert_eq!(
        (caps.wakes, caps.worker_runs, caps.worker_tokens),
        (15, 4, 1_000_000)
    );

    driver
        .find("daisy")
        .run_command("auto-reply")
        .assert_contains("4 turns")
        .type_text("nowhere\n")
        .assert_contains("The path nowhere is not a folder");
    assert!(!settings(driver).worker.is_on);
    let dragged_in = directory.to_str().unwrap().replace(' ', "\\ ");
    driver
        .press("ctrl+u")
        .send_event(Event::Paste(dragged_in))
        .press("enter")
        .assert_contains("Auto-reply On");
    assert_eq!(settings(driver).working_directory, Some(directory));
    driver
        .run_command("auto-reply")
        .press("enter")
        .assert_contains("Auto-reply Off");

    driver
        .run_command("chat running")
        .type_text("start-daisy\n")
        .assert_contains("Restarts   start-daisy");
    driver.run_command("chat running").press("ctrl+u enter");
    assert_eq!(settings(driver).keep_alive, None);
}

#[test]
fn origins_and_private_terms_come_and_go() {
    let driver = &mut Driver::open(Agency::new());
    let origins = |driver: &Driver| {
        postbox::internals::text::join_with_commas(
            driver.agency.laptop.load_roster().unwrap().fleet.origins,
        )
    };
    driver
        .run_command("add a client")
        .type_text("Lantern Books\n");
    assert_eq!(origins(driver), "northwind, harbour-co, lantern-books");
    driver
        .run_command("remove an origin")
        .type_text("lantern\n")
        .press("enter");
    assert_eq!(origins(driver), "northwind, harbour-co");

    driver
        .run_command("add a private")
        .type_text("Bluebell\n")
        .press("r")
        .type_text("bluebell")
        .assert_contains("Private term");
    driver
        .press("esc")
        .run_command("remove a private")
        .press("enter enter");
    assert_eq!(
        policy::load_private_terms(&driver.agency.laptop).unwrap(),
        [""; 0]
    );
}

#[test]
fn one_key_accepts_another_founders_origin_or_claim() {
    let driver = &mut Driver::open(Agency::new());
    roster::add_origins(
        &driver.agency.mini,
        crate::support::prove_founder(&driver.agency.mini),
        &["lantern".parse().unwrap()],
    )
    .unwrap();
    driver
        .press("s")
        .find("problems")
        .assert_contains("A accept")
        .press("A")
        .assert_contains("No problems");
    assert!(
        driver
            .agency
            .laptop
            .load_roster()
            .unwrap()
            .fleet
            .origins
            .contains(&"lantern".parse().unwrap())
    );

    roster::move_agent(
        &driver.agency.mini,
        crate::support::prove_founder(&driver.agency.mini),
        &parse_name("daisy"),
        &parse_name("mini"),
    )
    .unwrap();
    driver
        .press("s")
        .assert_contains("asks to be trusted")
        .press("A")
        .assert_contains("No problems");
    assert_eq!(
        driver.agency.laptop.load_roster().unwrap().mailboxes[&parse_name("daisy")].machines,
        [parse_name("mini")]
    );
}

#[test]
fn an_unreachable_remote_offers_the_sync_key() {
    let driver = &mut Driver::open(Agency::new());
    let remote_path = driver.agency.laptop.load_enrolment().unwrap().remote.url;
    let moved_path = driver.agency.directory.path().join("moved.git");
    std::fs::rename(&remote_path, &moved_path).unwrap();
    driver
        .press("s esc")
        .find("problems")
        .assert_contains("s checks for mail again.");
    std::fs::rename(&moved_path, &remote_path).unwrap();
    driver.press("s").assert_contains("No problems");
}

#[test]
fn a_deleted_branch_is_restored() {
    let driver = &mut Driver::open(Agency::new());
    let remote =
        git2::Repository::open(driver.agency.laptop.load_enrolment().unwrap().remote.url).unwrap();
    remote
        .find_reference("refs/heads/postbox")
        .unwrap()
        .delete()
        .unwrap();
    driver
        .press("s esc")
        .find("problems")
        .assert_contains("branch has gone")
        .press("S enter")
        .assert_contains("No problems");
    assert!(remote.find_reference("refs/heads/postbox").is_ok());
}

#[test]
fn a_purge_is_previewed_and_needs_its_word() {
    let driver = &mut Driver::open(Agency::new());
    driver
        .press("down")
        .run_command("erase this letter")
        .assert_contains("Aimee to Craig: Invoice 114")
        .assert_contains("cannot reach");
    driver.press("enter").assert_contains("Nothing was erased");
    assert!(driver.agency.find_on_peer("reminder").is_some());
    driver
        .type_text("erase\n")
        .assert_contains("Erased 1 letter")
        .press("esc")
        .assert_not_contains("Invoice 114");
    assert_eq!(driver.agency.find_on_peer("reminder"), None);

    driver
        .press("g p")
        .run_command("erase this letter")
        .press("enter")
        .assert_contains("erases 2 letters")
        .type_text("erase\n");
    assert_eq!(driver.agency.find_on_peer("Deck"), None);
}

#[test]
fn the_fleet_moves_to_another_repo_and_a_machine_retires() {
    let driver = &mut Driver::open(Agency::new());
    let url = driver.agency.create_bare_repo("moved.git");
    driver
        .run_command("another repo")
        .send_event(Event::Paste(format!("{url}-typo")))
        .press("enter")
        .assert_not_contains("Moved");
    driver
        .press("ctrl+u")
        .send_event(Event::Paste(url.clone()))
        .press("enter")
        .assert_contains("Moved");
    assert_eq!(
        driver.agency.laptop.load_enrolment().unwrap().remote.url,
        url
    );
    driver
        .press("esc")
        .run_command("retire a machine")
        .press("enter enter")
        .assert_contains("remove its access");
    assert!(!driver.agency.laptop.load_roster().unwrap().machines[&parse_name("mini")].is_active());
}

#[test]
fn a_theme_and_a_rebound_key_last_and_a_mistake_is_shown() {
    let agency = Agency::new();
    let file = agency.laptop.path("dashboard.yaml");
    std::fs::write(&file, "keys:\n  reply: w\n").unwrap();
    let mut driver = Driver::open(agency);
    let background = |driver: &mut Driver| driver.render_frame().buffer[(0, 5)].bg;
    let default = background(&mut driver);
    assert_ne!(
        background(driver.run_command("theme").type_text("dark")),
        default
    );
    assert_eq!(background(driver.press("esc")), default);
    driver.run_command("theme").type_text("dark\n");

    let mut driver = Driver::open(driver.agency);
    assert_ne!(background(&mut driver), default);
    driver
        .assert_contains("w reply")
        .press("w")
        .assert_contains("Reply to Craig");
    std::fs::write(&file, "keys:\n  repyl: w\n").unwrap();
    Driver::open(driver.agency)
        .assert_contains("could not be used")
        .press("esc")
        .assert_contains("r reply");
}
