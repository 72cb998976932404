//! GitHub's defaults. git rewrites each github.com URL to a local path, and `gh` is a script.

use super::computer::Computer;
use super::wizard::{answer_prompts, spawn_terminal};
use crate::support::{Fleet, build_init_args, get_column};

const HTTPS_URL: &str = "https://github.com/northwind/agents.git";
const SSH_URL: &str = "git@github.com:northwind/agents.git";
const ENROLMENT_ANSWERS: [(&str, &str); 4] = [
    ("first name:", "maya"),
    ("this computer:", ""),
    ("firm's name:", "Northwind"),
    ("clients", ""),
];

/// A git config under which `working_url` leads to the fleet's remote, and other URLs nowhere.
fn build_git_config(fleet: &Fleet, working_url: Option<&str>) -> String {
    let missing = "[url \"/no/such/host/\"]\ninsteadOf = https://\ninsteadOf = git@\n";
    let rule = working_url.map(|url| format!("[url \"{}\"]\ninsteadOf = {url}\n", fleet.url()));
    format!("{missing}{}", rule.unwrap_or_default())
}

fn create_computer(fleet: &Fleet, working_url: Option<&str>) -> Computer {
    let computer = Computer::new(&fleet.create_machine("laptop"));
    computer.write(".gitconfig", build_git_config(fleet, working_url));
    computer
}

/// A `gh` that is signed in, and whose `setup-git` gives git access to the repo.
fn add_fake_gh(fleet: &Fleet, computer: &Computer) {
    computer.write(
        "signed-in.gitconfig",
        build_git_config(fleet, Some(HTTPS_URL)),
    );
    let script = format!(
        r#"echo "$*" >>"$HOME/gh.log"
        case $* in
        "repo create taken"*) echo "Name already exists on this account" >&2; exit 1 ;;
        "repo create"*) echo {HTTPS_URL} ;;
        "auth setup-git"*) cp "$HOME/signed-in.gitconfig" "$HOME/.gitconfig" ;;
        esac"#
    );
    computer.add_script("gh", &script);
}

fn get_remote(computer: &Computer) -> serde_json::Value {
    computer.machine.run_json(&["status"])["remote"].clone()
}

#[test]
fn set_up_creates_a_private_repo_where_gh_is_signed_in() {
    let fleet = Fleet::new();
    let computer = create_computer(&fleet, None);
    add_fake_gh(&fleet, &computer);
    let mut terminal = spawn_terminal(&computer, &["init"]);
    answer_prompts(
        &mut terminal,
        &[
            ("Create a private repo", ""),
            ("Its name", "--public"),
            ("Its name", "taken name"),
            ("Create a private repo", ""),
            ("Its name", "northwind/agents"),
            ("setup-git", ""),
        ],
    );
    answer_prompts(&mut terminal, &ENROLMENT_ANSWERS);
    terminal
        .wait_for_text("Name already exists")
        .wait_for_text("Started the fleet");
    assert_eq!(
        Vec::from_iter(computer.read("gh.log").lines()),
        [
            "auth status --hostname github.com",
            "repo create taken-name --private",
            "repo create northwind/agents --private",
            "auth setup-git --hostname github.com",
        ]
    );
    assert_eq!(get_remote(&computer), HTTPS_URL);
}

#[test]
fn declining_creates_nothing_and_an_ssh_failure_leads_to_https() {
    let fleet = Fleet::new();
    let computer = create_computer(&fleet, Some(HTTPS_URL));
    add_fake_gh(&fleet, &computer);
    let mut terminal = spawn_terminal(&computer, &["init"]);
    answer_prompts(
        &mut terminal,
        &[
            ("Create a private repo", "no"),
            ("address:", SSH_URL),
            (&format!("Use {HTTPS_URL} instead?"), ""),
        ],
    );
    answer_prompts(&mut terminal, &ENROLMENT_ANSWERS);
    terminal.wait_for_text("Started the fleet");
    assert_eq!(computer.read("gh.log").lines().count(), 1);
    assert_eq!(get_remote(&computer), HTTPS_URL);
}

#[test]
fn errors_and_invitations_name_the_https_url_of_an_ssh_remote() {
    let fleet = Fleet::new();
    let computer = create_computer(&fleet, None);
    let init = build_init_args(SSH_URL, "maya", "laptop");
    computer.run(&init).assert_failure(1, HTTPS_URL);

    computer.write(".gitconfig", build_git_config(&fleet, Some(SSH_URL)));
    computer.run(&init).assert_success();
    let invitation = computer.machine.run_json(&["invite"]);
    assert_eq!(invitation["join"], format!("postbox init {HTTPS_URL}"));
    assert_eq!(invitation["sign_in"], "gh auth login");

    computer.write(".gitconfig", build_git_config(&fleet, Some(HTTPS_URL)));
    computer.run(&["sync"]).assert_failure(1, HTTPS_URL);
    assert!(computer.run(&["doctor"]).stdout.contains(HTTPS_URL));
    computer.run(&["remote", "set", HTTPS_URL]).assert_success();
    computer.run(&["sync"]).assert_success();
}

#[test]
fn each_write_to_link_has_a_whole_path_that_no_letter_has_had() {
    let (fleet, _laptop, mini) = Fleet::pair();
    for subject in ["First", "Second"] {
        let clone = fleet.clone_mail();
        let readme = clone.read("postbox/README.md");
        let (_, query) = readme
            .split_once("[Write to craig](../../../new/postbox?filename=")
            .expect(&readme);
        let (path, _) = query.split_once("&value=").unwrap();
        assert!(path.starts_with("postbox/inbox/craig/"), "{path}");
        clone.write(
            path,
            format!("---\nfrom: maya\nsubject: {subject}\n---\nHello"),
        );
        clone.push();
        mini.sync();
        let inbox = mini.list_inbox("craig");
        assert_eq!(get_column(&inbox, "subject"), [subject]);
        let id = inbox[0]["id"].as_str().unwrap();
        mini.run(&["read", id, "--as", "craig"]).assert_success();
        mini.sync();
    }
}
