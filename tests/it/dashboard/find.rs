//! Queries in Find, saved views, the report page and export.

use super::agency::Agency;
use super::driver::Driver;
use super::screens::assert_screen_snapshot;

#[test]
fn tab_completes_filters_and_their_values() {
    let driver = &mut Driver::open(Agency::new());
    driver.press("/").type_text("fr").press("tab");
    driver
        .assert_contains("from:aimee")
        .assert_contains("from:craig");
    driver.type_text("A").assert_not_contains("from:craig");
    driver.press("tab").type_text("is:ov").press("enter");
    driver.assert_contains("Every letter with “from:aimee is:overdue”");
    driver.press("enter").assert_contains("Found “from:aimee");
    driver
        .assert_contains("Invoice 114")
        .assert_not_contains("Launch date");
}

#[test]
fn find_shows_each_match_and_explains_a_bad_filter() {
    let driver = &mut Driver::open(Agency::new());
    driver.press("/").type_text("remind");
    driver.assert_contains("Invoice 114 is unpaid  …the second reminder?");
    driver.press("enter");
    for (width, height, expected) in [
        (140, 36, "  …the second reminder?"),
        (80, 24, "Aimee  …the second reminder?"),
    ] {
        driver.resize(width, height).assert_contains(expected);
    }
    driver.press("/").type_text("remind is:late");
    driver
        .assert_contains("`is:late` is not a filter")
        .assert_contains("open, overdue, unread");
    driver
        .press("enter")
        .assert_contains("`is:late` is not a filter");
}

#[test]
fn each_client_has_a_view_with_one_row_for_each_thread() {
    let driver = &mut Driver::open(Agency::new());
    driver
        .click("  Northwind")
        .assert_contains("No letter matches");
    driver.find("harbour co").assert_contains("2 Harbour Co");
    let screen = driver.assert_contains("Launch date").render_text();
    assert_eq!(screen.matches(", 2 letters").count(), 1, "{screen}");
}

#[test]
fn a_query_is_saved_as_a_view_and_removed() {
    let driver = &mut Driver::open(Agency::new());
    driver.find("kind:heads-up").press("+").press("enter");
    driver
        .assert_contains("a name and a query")
        .type_text("Warnings\n");
    driver
        .assert_contains("2 Warnings")
        .assert_contains("Launch date");
    let agency = std::mem::replace(&mut driver.agency, Agency::new());
    let driver = &mut Driver::open(agency);
    driver.find("warnings").assert_contains("Launch date");
    driver.run_command("remove this view").press("enter");
    driver.assert_not_contains("Warnings");
}

#[test]
fn the_report_page_has_bars_and_sparklines() {
    let driver = &mut Driver::open(Agency::new());
    assert_screen_snapshot(driver.find("report").press("enter"), "report");
    driver.find("from:craig").run_command("report on");
    driver.assert_contains("1 letter, 0 questions answered");
}

#[test]
fn a_list_is_exported_and_a_purge_offers_an_export_first() {
    let driver = &mut Driver::open(Agency::new());
    let path = driver.agency.directory.path().join("out.mbox");
    let save_as_mbox = "mbox\n";
    let enter_path = format!("{}\n", path.display());
    driver
        .find("kind:question")
        .run_command("export these")
        .type_text(save_as_mbox);
    driver
        .press("ctrl+u")
        .type_text(&enter_path)
        .assert_contains("Exported 2 letters");

    driver
        .press("esc")
        .run_command("erase this letter")
        .type_text("export\n");
    driver
        .assert_contains("Export before erasing")
        .type_text(save_as_mbox);
    driver
        .press("ctrl+u")
        .type_text(&enter_path)
        .assert_contains("never overwrites");
    std::fs::remove_file(&path).unwrap();
    driver.press("enter").assert_contains("Exported 1 letter");
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("Subject: Invoice 114")
    );
}
