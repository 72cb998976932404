use postbox::internals::platform::Clock;
use postbox::internals::query;
use serde_json::{Value, json};

use super::{get_agent, sync_after, take_notification_after};
use crate::support::{Fleet, Session};

const PROMPT_TEXT: &str = "Claude needs your permission to use Bash";

fn show_permission_prompt(session: &Session) {
    let fields = json!({ "notification_type": "permission_prompt", "message": PROMPT_TEXT });
    assert_eq!(session.run_hook("Notification", fields), "");
}

#[test]
fn hook_events_set_the_activity_and_a_repeated_state_writes_nothing() {
    let (_fleet, laptop) = Fleet::single();
    let aimee = laptop.bind_session("aimee");
    assert_eq!(get_agent(&laptop, "aimee")["activity"], Value::Null);
    let engine = laptop.open_engine(Clock::default());
    let turn = || json!({ "prompt_id": "1" });
    let notification = |kind| json!({ "notification_type": kind });
    for (event, fields, expected) in [
        ("SessionStart", json!({ "source": "startup" }), "idle"),
        ("UserPromptSubmit", turn(), "working"),
        ("SessionStart", json!({ "source": "compact" }), "working"),
        ("PermissionRequest", turn(), "blocked"),
        ("Notification", notification("auth_success"), "blocked"),
        ("PostToolUse", turn(), "working"),
        ("Notification", notification("permission_prompt"), "blocked"),
        ("PostToolUse", json!({ "agent_id": "subagent" }), "working"),
        ("Stop", turn(), "idle"),
        ("PostToolUse", json!({ "agent_id": "subagent" }), "idle"),
        ("UserPromptSubmit", json!({ "prompt_id": "2" }), "working"),
        ("Notification", notification("idle_prompt"), "idle"),
    ] {
        aimee.run_hook(event, fields.clone());
        assert_eq!(get_agent(&laptop, "aimee")["activity"], expected, "{event}");
        if !["SessionStart", "PermissionRequest"].contains(&event) {
            let revision = engine.get_revision().unwrap();
            aimee.run_hook(event, fields);
            assert_eq!(engine.get_revision().unwrap(), revision, "{event}");
        }
    }
    assert!(
        laptop
            .run(&["agents"])
            .assert_success()
            .contains("idle for ")
    );
    aimee.run_hook("SessionEnd", json!({ "reason": "other" }));
    assert_eq!(get_agent(&laptop, "aimee")["activity"], Value::Null);
}

#[test]
fn a_block_raises_one_notification() {
    let (_fleet, laptop) = Fleet::single();
    let aimee = laptop.bind_session("aimee");
    show_permission_prompt(&aimee);
    assert_eq!(
        take_notification_after(&laptop, 0),
        "Blocked on a permission prompt: aimee."
    );
    show_permission_prompt(&aimee);
    assert_eq!(take_notification_after(&laptop, 1), "");
    assert!(
        laptop
            .run(&["digest"])
            .assert_success()
            .contains("## Urgent\naimee waits")
    );
}

#[test]
fn presence_carries_a_block_and_held_letters_only_once_they_have_lasted() {
    let (fleet, laptop, mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    sync_after(&laptop, 1);
    let list_refs = || fleet.git(&["for-each-ref"]);
    let refs = list_refs();
    aimee.run_turn("1");
    sync_after(&laptop, 4);
    assert_eq!(list_refs(), refs, "a turn causes no push");

    show_permission_prompt(&aimee);
    laptop
        .try_send("daisy", "craig", "Call", "Ring +1 202 555 0143 today.", &[])
        .assert_failure(3, "held");
    sync_after(&laptop, 1);
    assert_eq!(list_refs(), refs, "a new block causes no push");

    sync_after(&laptop, 6);
    assert_eq!(
        take_notification_after(&mini, 6),
        "",
        "Noor cannot answer Maya's prompt"
    );
    assert_eq!(get_agent(&mini, "aimee")["activity"], "blocked");
    let machines = query::list_machines(&sync_after(&mini, 6)).unwrap();
    assert_eq!(machines[1].held.unwrap().count, 1);
    let digest = mini.run(&["digest"]).assert_success();
    assert!(digest.contains("laptop has 1 held letter"), "{digest}");
    assert!(!fleet.dump_objects().contains(PROMPT_TEXT));

    aimee.run_hook("PostToolUse", json!({ "prompt_id": "1" }));
    sync_after(&laptop, 8);
    sync_after(&mini, 8);
    assert_eq!(get_agent(&mini, "aimee")["activity"], "working");
}

#[test]
fn doctor_reports_hooks_from_before_an_upgrade_and_install_adds_the_new_events() {
    let (_fleet, laptop) = Fleet::single();
    let install = || {
        laptop
            .run(&["install", "--scheduler", "none"])
            .assert_success()
    };
    let run_doctor =
        || String::from_utf8(laptop.command(&["doctor"]).output().unwrap().stdout).unwrap();
    install();
    let path = laptop.user_home.join(".claude/settings.json");
    let read_settings = || serde_json::from_slice::<Value>(&std::fs::read(&path).unwrap()).unwrap();
    let (current, mut previous) = (read_settings(), read_settings());
    for event in ["PermissionRequest", "Notification"] {
        previous["hooks"]
            .as_object_mut()
            .unwrap()
            .remove(event)
            .unwrap();
    }
    std::fs::write(&path, previous.to_string()).unwrap();
    assert!(run_doctor().contains("no Postbox hook for PermissionRequest, Notification"));
    install();
    assert_eq!(read_settings(), current);
    assert!(!run_doctor().contains("no Postbox hook"));
}
