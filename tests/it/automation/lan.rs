//! LAN signals. A test that opens a port does so only on a [`NetworkHost`].

use std::fs;
use std::net::SocketAddr;

use postbox::internals::automation::lan;
use postbox::internals::platform::Clock;
use postbox::internals::trust::Signer;
use postbox::internals::trust::signal::{Signal, SignalKind, UnverifiedSignal};
use serde_json::{Value, json};

use crate::support::{Fleet, Machine, NetworkHost, Runnable, ScopedChild, wait_until};

const NAMES: [&str; 7] = [
    "northwind",
    "laptop",
    "mini",
    "maya",
    "noor",
    "aimee",
    "craig",
];

fn create_signal(sender: &Machine) -> Vec<u8> {
    lan::create_signal(&sender.open_engine(Clock::default()), SignalKind::Push).unwrap()
}

fn is_accepted(receiver: &Machine, datagram: &[u8]) -> bool {
    let source = SocketAddr::from(([192, 0, 2, 1], 27183));
    let engine = receiver.open_engine(Clock::default());
    let kind = lan::accept_signal(&engine, datagram, source).unwrap();
    kind.is_some()
}

#[track_caller]
fn assert_names_nobody(bytes: &[u8], machine: &Machine) {
    let roster = machine.open_engine(Clock::default()).load_roster().unwrap();
    let text = String::from_utf8_lossy(bytes);
    // Base64 can spell a short name by chance.
    let text = text.split("# postbox-sig").next().unwrap();
    for name in NAMES.into_iter().chain([roster.fleet.id.as_str()]) {
        assert!(!text.contains(name), "{name} in {text}");
    }
}

fn find_lan_check(machine: &Machine) -> Option<Value> {
    let report: Value = serde_json::from_str(&machine.run(&["doctor", "--json"]).stdout).unwrap();
    let checks = report["checks"].as_array().unwrap();
    checks.iter().find(|check| check["link"] == "lan").cloned()
}

/// Nothing is in use and no tick runs, so only a signal can make `receiver` fetch.
#[track_caller]
fn assert_signal_delivers(sender: &Machine, from: &str, receiver: &Machine, to: &str) {
    sender.wait_for_lan_peer();
    let id = sender.send(from, to, "News", "All is well.", &[]);
    wait_until("the letter arrives", || {
        receiver.list_inbox(to)[0]["id"] == id
    });
}

/// The seed was signed with `ssh-keygen -Y sign`, so it pins the format for mixed versions.
#[test]
fn the_fuzz_seed_is_a_valid_signal() {
    let datagram = include_bytes!("../../../fuzz/seeds/signal/push.txt");
    let (fleet, sender) = ("fleet-one".parse().unwrap(), "laptop".parse().unwrap());
    let unverified = UnverifiedSignal::parse(datagram).unwrap();
    assert_eq!(unverified.signal.kind, SignalKind::Push);
    assert!(unverified.is_tagged_for(&fleet, &sender));
    assert!(unverified.find_signing_key(&fleet).is_some());
}

#[test]
fn a_signal_is_accepted_once_and_names_nobody() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let [older, newer] = [(); 2].map(|()| create_signal(&laptop));
    assert_names_nobody(&newer, &laptop);
    assert!(!is_accepted(&laptop, &newer));
    assert!(is_accepted(&mini, &newer));
    assert!(!is_accepted(&mini, &newer) && !is_accepted(&mini, &older));
    assert!(is_accepted(&mini, &create_signal(&laptop)));
}

#[test]
fn a_damaged_foreign_or_retired_signal_is_ignored() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let (_other_fleet, other_laptop) = Fleet::single();
    let datagram = create_signal(&laptop);
    for index in (0..datagram.len()).step_by(7) {
        let mut damaged = datagram.clone();
        damaged[index] ^= 1;
        assert!(!is_accepted(&mini, &damaged) && !is_accepted(&mini, &datagram[..index]));
    }
    assert!(!is_accepted(&mini, &create_signal(&other_laptop)));
    let roster = mini.open_engine(Clock::default()).load_roster().unwrap();
    let signal = Signal {
        kind: SignalKind::Push,
        sequence: u64::MAX,
    };
    let (sender, other_key) = ("laptop".parse().unwrap(), Signer::generate().unwrap());
    let forged = signal.encode(&roster.fleet.id, &sender, &other_key);
    assert!(!is_accepted(&mini, &forged.unwrap()));

    assert!(is_accepted(&mini, &datagram));
    mini.run(&["machine", "retire", "laptop"]).assert_success();
    assert!(!is_accepted(&mini, &create_signal(&laptop)));
}

/// With no scheduler, `lan on` starts no watcher and so opens no port.
#[test]
fn it_is_off_by_default_and_only_a_founder_changes_it() {
    let (_fleet, laptop) = Fleet::single();
    assert_eq!(laptop.run_json(&["lan", "status"])["on"], false);
    assert_eq!(find_lan_check(&laptop), None);
    let aimee = laptop.bind_session("aimee");
    assert_ne!(aimee.run(&["lan", "on"]).code, 0);
    laptop
        .run(&["lan", "on", "--peer", "http://mini"])
        .assert_failure(2, "host name or an IP address");
    laptop
        .run(&["lan", "on", "--port", "0"])
        .assert_failure(2, "--port");
    assert_eq!(laptop.run_json(&["lan", "status"])["on"], false);

    let output = laptop.run(&["lan", "on", "--peer", "192.0.2.2"]);
    assert!(output.assert_success().contains("--tick --stay"));
    let status = laptop.run_json(&["lan", "on", "--peer", "192.0.2.2", "--peer", "192.0.2.3:9"]);
    assert_eq!(
        status["configured_peers"],
        json!(["192.0.2.2:27183", "192.0.2.3:9"])
    );
    assert_eq!(find_lan_check(&laptop).unwrap()["status"], "warn");
    assert_eq!(
        laptop.run_json(&["lan", "off"])["configured_peers"],
        json!([])
    );
}

#[test]
#[ignore = "needs network namespaces"]
fn machines_find_each_other_by_mdns_and_announce_no_name() {
    let (fleet, laptop, mini) = Fleet::pair();
    let [here, there] = NetworkHost::pair();
    let capture = fleet.directory().join("mdns");
    let mut socat = mini.program("socat");
    socat.args([
        "-u",
        "UDP4-RECV:5353,reuseaddr,ip-add-membership=224.0.0.251:192.0.2.2",
        &format!("CREATE:{}", capture.display()),
    ]);
    let _capture = ScopedChild::spawn(&mut there.enter(&socat));
    wait_until("the capture has started", || capture.exists());
    let mut watchers = [
        laptop.spawn_lan_watcher(&here, &[]),
        mini.spawn_lan_watcher(&there, &[]),
    ];
    assert_signal_delivers(&laptop, "aimee", &mini, "craig");
    assert_signal_delivers(&mini, "craig", &laptop, "aimee");
    assert_eq!(find_lan_check(&laptop).unwrap()["status"], "ok");

    laptop.run(&["lan", "off"]).assert_success();
    assert!(watchers[0].wait_for_exit().success());
    let announced = fs::read(capture).unwrap();
    assert!(String::from_utf8_lossy(&announced).contains("_postbox"));
    assert_names_nobody(&announced, &laptop);
}

#[test]
#[ignore = "needs network namespaces"]
fn two_homes_on_one_host_use_different_ports() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let host = NetworkHost::new();
    let _watchers = [&laptop, &mini].map(|machine| machine.spawn_lan_watcher(&host, &[]));
    assert_signal_delivers(&laptop, "aimee", &mini, "craig");
    assert_signal_delivers(&mini, "craig", &laptop, "aimee");

    let used_port = laptop.run_json(&["lan", "status"])["port"].to_string();
    mini.run(&["lan", "on", "--port", &used_port])
        .assert_success();
    wait_until("doctor reports the port", || {
        let check = find_lan_check(&mini).unwrap();
        check["detail"].as_str().unwrap().contains("cannot listen")
    });
}

#[test]
#[ignore = "needs network namespaces"]
fn one_configured_address_connects_two_subnets_in_both_directions() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let [here, there, _router] = NetworkHost::routed_pair();
    let _watchers = [
        laptop.spawn_lan_watcher(&here, &[]),
        mini.spawn_lan_watcher(&there, &["--port", "4000"]),
    ];
    wait_until("mini listens", || {
        mini.run_json(&["lan", "status"])["port"] == 4000
    });
    let check = find_lan_check(&mini).unwrap();
    assert!(check["fix"].as_str().unwrap().contains("--peer"), "{check}");

    laptop
        .run(&["lan", "on", "--peer", "198.51.100.2:4000"])
        .assert_success();
    assert_signal_delivers(&laptop, "aimee", &mini, "craig");
    assert_signal_delivers(&mini, "craig", &laptop, "aimee");
}

#[test]
#[ignore = "needs network namespaces"]
fn signals_work_again_after_excess_malformed_datagrams() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let [here, there] = NetworkHost::pair();
    let _watcher = mini.spawn_lan_watcher(&there, &[]);
    wait_until("mini listens", || {
        mini.run_json(&["lan", "status"])["port"] == 27183
    });
    let mut random = fastrand::Rng::with_seed(1);
    let bytes = Vec::from_iter((0..4_000_000).map(|_| random.u8(..)));
    for (size, port) in [("1400", 27183), ("400", 27183), ("400", 5353)] {
        let mut socat = laptop.program("socat");
        socat.args([
            "-u",
            "-b",
            size,
            "-",
            &format!("UDP4-SENDTO:192.0.2.2:{port}"),
        ]);
        here.enter(&socat).run_with_stdin(&bytes).assert_success();
    }
    let _other_watcher = laptop.spawn_lan_watcher(&here, &[]);
    assert_signal_delivers(&laptop, "aimee", &mini, "craig");
}
