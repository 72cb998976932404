//! The user's own git settings, and unusual remotes and branches.

use std::os::unix::fs::PermissionsExt;

use super::{SEND_NOTE_ARGS, build_shell_command, list_inbox_subjects, send_note};
use crate::support::{Fleet, Machine, ORIGIN, Runnable, WorkingCopy, build_init_args};

fn write_git_config(machine: &Machine, settings: &str) {
    std::fs::write(machine.user_home.join(".gitconfig"), settings).unwrap();
}

fn run_init(machine: &Machine, remote: &str, founder: &str, extra_args: &[&str]) {
    let args = [
        &build_init_args(remote, founder, &machine.name)[..],
        &["--origin", ORIGIN],
    ]
    .concat();
    machine
        .command(&args)
        .args(extra_args)
        .run()
        .assert_success();
}

#[test]
fn commits_carry_the_fleets_identity_whatever_git_is_set_to() {
    let (fleet, laptop, mini) = Fleet::pair();
    send_note(&laptop, "No identity", &[]);
    write_git_config(
        &laptop,
        "[user]\nname = Maya Private\nemail = maya@home.example\n[commit]\ngpgsign = true\n[push]\ngpgSign = true\ndefault = nothing\nfollowTags = true\n\
         [gpg]\nprogram = false\n[core]\nautocrlf = true\n[safe]\nbareRepository = explicit\n[transfer]\nfsckObjects = true\n[color]\nui = always\n",
    );
    send_note(&laptop, "Personal identity", &[]);
    laptop.sync();
    mini.sync();
    assert_eq!(
        list_inbox_subjects(&mini, "craig"),
        ["No identity", "Personal identity"]
    );
    for author in fleet
        .git(&["log", "--all", "--format=%an %ae%n%cn %ce"])
        .lines()
    {
        assert!(
            ["laptop laptop@postbox.invalid", "mini mini@postbox.invalid"].contains(&author),
            "{author}"
        );
    }
    assert!(!fleet.dump_objects().contains("home.example"));
}

/// A git older than 2.45 ignores the setting, and the test then shows only that it does no harm.
#[test]
fn a_default_of_reftable_changes_nothing() {
    let fleet = Fleet::new();
    let laptop = fleet.create_machine("laptop");
    write_git_config(
        &laptop,
        "[init]\ndefaultRefFormat = reftable\ndefaultObjectFormat = sha256\n",
    );
    let git = |args: &[&str]| laptop.program("git").args(args).run().assert_success();
    git(&["init", "-q", "--object-format=sha1", "site"]);
    git(&["-C", "site", "remote", "add", "origin", fleet.url()]);
    run_init(&laptop, "site", "maya", &[]);
    laptop
        .run(&["agent", "add", "aimee", "craig"])
        .assert_success();
    send_note(&laptop, "First", &[]);
    std::fs::remove_dir_all(laptop.home.join("mail.git")).unwrap();
    laptop.sync();
    send_note(&laptop, "Second", &[]);
    assert_eq!(
        fleet
            .list_files()
            .iter()
            .filter(|path| path.contains("inbox/craig"))
            .count(),
        2
    );

    let site = laptop.user_home.join("site");
    std::fs::write(site.join("notes.md"), "Card 4111 1111 1111 1111").unwrap();
    git(&["-C", "site", "add", "notes.md"]);
    assert_eq!(
        laptop
            .command(&["wall", "check", "--staged"])
            .current_dir(site)
            .run()
            .code,
        3
    );
}

#[test]
fn odd_but_legal_remotes_and_branches_carry_mail() {
    let cases = [
        ("", "R&D 'mail' [1].git", "", "team/mail"),
        ("", "郵便 é", "/", "почта"),
        ("file://", "a b:c.git", "", "main"),
        ("", "--upload-pack=x.git", "", "refs/heads/#1;$x"),
    ];
    for (scheme, directory, end, branch) in cases {
        let fleet = Fleet::new();
        let path = fleet.remote.with_file_name(directory);
        std::fs::rename(&fleet.remote, &path).unwrap();
        let remote = format!("{scheme}{}{end}", path.display());
        let (laptop, mini) = (fleet.create_machine("laptop"), fleet.create_machine("mini"));
        run_init(&laptop, &remote, "maya", &["--branch", branch]);
        run_init(&mini, &remote, "noor", &["--branch", branch]);
        mini.send("noor", "maya", "Hello", "Morning.", &[]);
        laptop.sync();
        assert_eq!(
            list_inbox_subjects(&laptop, "maya"),
            ["Hello"],
            "{remote} {branch}"
        );
    }
}

#[test]
fn a_tag_named_like_the_branch_is_not_taken_for_it() {
    let (fleet, laptop, mini) = Fleet::pair();
    fleet.git(&["tag", "postbox", "refs/heads/postbox"]);
    fleet.git(&["branch", "old/refs/heads/postbox", "refs/heads/postbox"]);
    send_note(&laptop, "Deck", &[]);
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Deck"]);
}

#[test]
fn a_clone_path_resolves_to_its_remote_and_a_plain_directory_is_refused() {
    let (fleet, _laptop, _mini) = Fleet::pair();
    let clone = fleet.clone_mail();
    let init = |name: &str, remote: &str| {
        let computer = fleet.create_machine(name);
        std::os::unix::fs::symlink(&clone.directory, computer.user_home.join("work")).unwrap();
        let mut init = computer.command(&build_init_args(remote, name, name));
        init.env("POSTBOX_HOME", "~/postbox").run()
    };
    let url = format!("file://{}", clone.directory.display());
    for (name, remote) in [("tilde", "~/work"), ("dot-git", "work/.git"), ("url", &url)] {
        init(name, remote).assert_success();
        assert!(fleet.create_machine(name).home.exists());
        assert!(
            fleet
                .list_files()
                .contains(&format!("postbox/machines/{name}.yaml"))
        );
    }
    assert!(!clone.git(&["for-each-ref"]).contains("presence"));
    init("inner", "work/postbox").assert_failure(1, "top folder of a clone");
}

#[test]
fn commands_work_from_a_removed_directory() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let send = [&SEND_NOTE_ARGS[..], &["--body", "Ready."]].concat();
    for args in [
        &["sync"][..],
        &["--tick"],
        &["working", "--as", "aimee", "The deck"],
        &["handoff", "write", "--as", "aimee", "--body", "Done."],
        &["install", "--scheduler", "none"],
        &send,
    ] {
        build_shell_command(&laptop, "mkdir gone && cd gone && rmdir ../gone", args)
            .run()
            .assert_success();
    }
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Deck"]);
}

#[test]
fn settings_meant_for_code_do_not_reach_the_transport() {
    let fleet = Fleet::new();
    WorkingCopy::new(&fleet, "main")
        .write("postbox/inbox/noor/stray.md", "from: maya")
        .push();
    let hooks = fleet.directory().join("hooks");
    std::fs::create_dir(&hooks).unwrap();
    for name in ["pre-push", "pre-receive", "reference-transaction"] {
        std::fs::write(hooks.join(name), "#!/bin/sh\nexit 1\n").unwrap();
        std::fs::set_permissions(hooks.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let settings = format!(
        "[push]\npushOption = ci.skip\npushOption = merge_request.create\n\
         [core]\nhooksPath = {}\nsharedRepository = group\n\
         [fetch]\nprune = true\npruneTags = true\nfsckObjects = true\n\
         [fetch \"fsck\"]\nskipList = /missing\n[fsck]\nskipList = /missing\n\
         [protocol \"file\"]\nallow = never\n[transfer]\nhideRefs = refs/postbox\n\
         [receive]\ndenyNonFastForwards = true\n[remote \"origin\"]\nurl = /missing\n\
         [gc]\nbigPackThreshold = 1\nrepackFilter = blob:none\n",
        hooks.display()
    );
    let (laptop, mini) = (fleet.create_machine("laptop"), fleet.create_machine("mini"));
    for (machine, founder) in [(&laptop, "maya"), (&mini, "noor")] {
        write_git_config(machine, &settings);
        run_init(machine, fleet.url(), founder, &[]);
    }
    let id = mini.send("noor", "maya", "Hello", "Morning.", &[]);
    laptop
        .command(&["sync"])
        .envs([("GIT_PROTOCOL_FROM_USER", "0"), ("GIT_GLOB_PATHSPECS", "1")])
        .run()
        .assert_success();
    assert_eq!(list_inbox_subjects(&laptop, "maya"), ["Hello"]);
    assert!(laptop.list_problems().to_string().contains("stray.md"));

    mini.run(&["purge", &id, "--yes"]).assert_success();
    laptop.sync();
    let mut objects = laptop.program("git");
    objects.arg("--git-dir").arg(laptop.home.join("mail.git"));
    objects.args(["cat-file", "--batch-all-objects", "--batch"]);
    assert!(!objects.run().assert_success().contains("Morning."));
}
