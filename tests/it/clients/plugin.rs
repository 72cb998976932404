//! The Claude Code plugin in `plugin/`, with this repo as its marketplace.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::setup::computer::{Computer, SETTINGS};
use crate::support::{Clients, Fleet, MockModel, Runnable, list_paths};

const REPO: &str = env!("CARGO_MANIFEST_DIR");
const HOOK_SCRIPT: &str = r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/run-hook.sh""#;

fn get_plugin_path(relative_path: &str) -> PathBuf {
    Path::new(REPO).join("plugin").join(relative_path)
}

fn read_plugin_json(relative_path: &str) -> Value {
    serde_json::from_slice(&fs::read(get_plugin_path(relative_path)).unwrap()).unwrap()
}

#[test]
fn the_plugin_has_the_hooks_and_version_of_install() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.install(&["--scheduler", "none"]);
    let mut hooks = computer.read_json(SETTINGS)["hooks"].take();
    // The wake hook names a path in the home, and the client watches no file for a plugin's matcher.
    hooks
        .as_object_mut()
        .unwrap()
        .remove("FileChanged")
        .unwrap();
    let events = hooks.as_object_mut().unwrap().values_mut();
    let groups = events.flat_map(|groups| groups.as_array_mut().unwrap());
    for handler in groups.flat_map(|group| group["hooks"].as_array_mut().unwrap()) {
        let command = handler["command"].as_str().unwrap();
        let (_, arguments) = command.rsplit_once("/bin/postbox").unwrap();
        handler["command"] = format!("{HOOK_SCRIPT}{arguments}").into();
    }
    let expected = json!({ "hooks": hooks });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(
            get_plugin_path("hooks/hooks.json"),
            format!("{expected:#}\n"),
        )
        .unwrap();
    }
    assert_eq!(
        read_plugin_json("hooks/hooks.json"),
        expected,
        "regenerate it with UPDATE_DOCS=1 cargo test plugin"
    );
    assert_eq!(
        read_plugin_json(".claude-plugin/plugin.json")["version"],
        env!("CARGO_PKG_VERSION")
    );
}

/// Runs the plugin's hook with only the system's programs on the `PATH`, as the desktop app does.
fn run_plugin_hook(computer: &Computer, event: &str) -> String {
    let mut shell = computer.program("sh");
    shell.args(["-c", &format!("{HOOK_SCRIPT} --hook")]);
    shell
        .env("PATH", "/usr/bin:/bin")
        .env("CLAUDE_PLUGIN_ROOT", get_plugin_path(""));
    let payload = json!({ "hook_event_name": event, "session_id": "session-aimee" });
    shell.run_with_stdin(payload.to_string()).assert_success()
}

#[test]
fn without_the_program_the_hook_says_so_once() {
    // The script also searches these directories, which are outside the scratch home.
    if ["/opt/homebrew/bin/postbox", "/usr/local/bin/postbox"]
        .iter()
        .any(|path| Path::new(path).exists())
    {
        return;
    }
    let (_fleet, computer) = Computer::with_new_fleet();
    assert_eq!(run_plugin_hook(&computer, "SessionEnd"), "");
    let answer: Value = serde_json::from_str(&run_plugin_hook(&computer, "SessionStart")).unwrap();
    assert!(
        answer["systemMessage"]
            .to_string()
            .contains("/postbox:setup")
    );
    for event in ["UserPromptSubmit", "SessionStart"] {
        assert_eq!(run_plugin_hook(&computer, event), "");
    }
}

#[test]
fn the_hook_finds_the_program_off_the_path_and_yields_to_an_install() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.machine.bind_session("aimee");
    fs::create_dir_all(computer.path(".local")).unwrap();
    std::os::unix::fs::symlink(computer.path("bin"), computer.path(".local/bin")).unwrap();
    assert!(run_plugin_hook(&computer, "SessionStart").contains("the agent aimee"));

    computer.install(&["--scheduler", "none"]);
    assert_eq!(run_plugin_hook(&computer, "SessionStart"), "");
}

#[test]
fn doctor_accepts_the_plugins_hooks() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.write(SETTINGS, r#"{"enabledPlugins":{"postbox@postbox":true}}"#);
    let check = computer.get_hooks_check();
    assert!(check["status"] == "warn" && check["detail"].to_string().contains("the plugin"));
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_gets_each_letter_once_through_the_plugin_with_or_without_an_install() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let model = MockModel::with_default_script();
    let clients = Clients::new(&laptop, &model);
    // A copy, so that the client does not read the build directory.
    let marketplace = clients.path("marketplace");
    let sources = [".claude-plugin", "plugin"].map(|name| list_paths(&Path::new(REPO).join(name)));
    for source in sources.into_iter().flatten().filter(|path| path.is_file()) {
        let copy = marketplace.join(source.strip_prefix(REPO).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(source, copy).unwrap();
    }
    let marketplace = marketplace.to_str().unwrap();
    for path in [marketplace, &format!("{marketplace}/plugin")] {
        let validate = ["plugin", "validate", "--strict", path];
        clients.claude_command(&validate).run().assert_success();
    }
    for command in laptop.run_json(&["invite"])["plugin"].as_array().unwrap() {
        let command = command.as_str().unwrap();
        let command = command.replace("URL_OF_POSTBOX_SOURCE", marketplace);
        let mut shell = clients.program("sh");
        shell.args(["-c", &command]).run().assert_success();
    }
    let assert_delivered_once = |body: &str| {
        let id = laptop.send("daisy", "aimee", "Deck", body, &[]);
        clients
            .run_claude_turn("/postbox:inbox", &["--name", "aimee"])
            .assert_success();
        let conversation = model.requests().last().unwrap().text();
        for expected in [
            body,
            "this session is the agent aimee",
            "Run `postbox inbox`",
        ] {
            assert_eq!(
                conversation.matches(expected).count(),
                1,
                "{expected}: {conversation}"
            );
        }
        assert_eq!(laptop.get_letter_state(&id), "delivered");
    };

    assert_delivered_once("The deck is ready.");
    assert!(model.has_received("postbox:postbox"), "the skill is listed");
    clients
        .run_postbox(&["install", "--scheduler", "none"])
        .assert_success();
    assert_delivered_once("The brief is ready.");
}
