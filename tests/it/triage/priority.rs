use crate::support::Fleet;

#[test]
fn the_digest_leads_with_urgent_then_due_then_other_asks() {
    let (_fleet, laptop) = Fleet::single();
    for (subject, args) in [
        ("Server down", &["--kind", "question", "--urgent"][..]),
        ("Certificate expired", &["--urgent"]),
        ("Deck", &["--kind", "question", "--due", "tomorrow"]),
        ("Logo", &["--kind", "question", "--due", "9d"]),
    ] {
        laptop.send("aimee", "maya", subject, "Text.", args);
    }
    let digest = laptop.run(&["digest"]).assert_success();
    let positions = [
        "## Urgent",
        "Server down",
        "Certificate expired",
        "## Overdue or due soon",
        "Deck",
        "## Open asks (3)",
        "Logo",
    ]
    .map(|text| digest.find(text).expect(text));
    assert!(positions.is_sorted(), "{digest}");
}
