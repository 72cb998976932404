use serde_json::json;

use crate::support::{Fleet, get_column};

#[test]
fn a_view_is_saved_replaced_used_and_removed() {
    let (_fleet, laptop) = Fleet::single();
    laptop.send(
        "maya",
        "aimee",
        "Invoice",
        "Paid?",
        &["--kind", "question", "--no-push"],
    );
    laptop.send("maya", "aimee", "Deck", "Ready", &["--no-push"]);
    laptop
        .run(&["view", "save", "Asks", "is:urgent"])
        .assert_success();
    assert_eq!(
        laptop.run_json(&["view", "save", "asks", "is:open", "after:7d"]),
        json!([{"name": "asks", "query": "is:open after:7d"}])
    );
    let found = laptop.run_json(&["search", "--view", "ASKS"]);
    assert_eq!(get_column(&found, "subject"), ["Invoice"]);
    assert_eq!(
        laptop.run_json(&["search", "deck", "--view", "asks"]),
        json!([])
    );

    laptop
        .run(&["view", "save", "Bad", "is:late"])
        .assert_failure(2, "`is:late`");
    laptop
        .run(&["view", "save", "Empty"])
        .assert_failure(2, "a name and a query");
    assert_eq!(laptop.run_json(&["view", "remove", "asks"]), json!([]));
    laptop
        .run(&["report", "--view", "asks"])
        .assert_failure(2, "postbox view list");
}
