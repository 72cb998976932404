use super::{shorten_id, sync_in_order};
use crate::support::{Fleet, get_column};

#[test]
fn each_agent_gets_a_line_for_each_post_and_the_sender_sees_who_has() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let posts = ["Freeze", "New logo", "Rates"]
        .map(|subject| laptop.send("aimee", "all", subject, "The long version", &[]));
    mini.sync();

    let craig = mini.bind_session("craig");
    let frame = craig.run_turn("1");
    let lines: Vec<&str> = frame.lines().skip(1).collect();
    assert_eq!(lines.len(), 3, "{frame}");
    let ending = format!(
        "board, text: postbox read {}: Freeze",
        shorten_id(&posts[0])
    );
    assert!(lines[0].ends_with(&ending), "{frame}");
    assert!(
        craig
            .run(&["read", shorten_id(&posts[0])])
            .assert_success()
            .contains("> The long version")
    );
    assert_eq!(craig.run_turn("2"), "");

    sync_in_order(&mini, &laptop);
    let sent = laptop.run(&["sent", "--as", "aimee"]).assert_success();
    assert_eq!(sent.matches("read by 1 of 3: craig").count(), 3, "{sent}");
    assert_eq!(get_column(&mini.list_inbox("haiden"), "id").len(), 3);
}

#[test]
fn an_urgent_post_comes_whole() {
    let (_fleet, laptop, mini) = Fleet::pair();
    laptop.send("aimee", "all", "Stop", "Do not deploy", &["--urgent"]);
    mini.sync();
    assert!(
        mini.bind_session("craig")
            .run_turn("1")
            .contains("> Do not deploy")
    );
}

#[test]
fn posts_made_at_once_under_one_subject_all_stand() {
    let (_fleet, laptop, mini) = Fleet::pair();
    std::thread::scope(|scope| {
        for (machine, agent) in [(&laptop, "aimee"), (&laptop, "daisy"), (&mini, "haiden")] {
            scope.spawn(move || machine.send(agent, "all", "Status", "Same words", &[]));
        }
    });
    sync_in_order(&laptop, &mini);
    let mut senders = get_column(&mini.list_inbox("craig"), "from");
    senders.sort();
    assert_eq!(senders, ["aimee", "daisy", "haiden"]);
}
