//! How long mail takes with the watcher running, and what the watcher costs.
//!
//! `cargo bench --bench latency [-- WORD]` prints a Markdown table of the rows that contain WORD.
//! It needs Linux, with user namespaces and `ip`. `BENCH_ROUNDS` sets the letters in each row.

#[allow(dead_code, unused_imports)]
#[path = "../tests/it/support/mod.rs"]
mod support;

use std::os::unix::net::UnixListener;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use postbox::internals::platform::Clock;

use self::support::{Fleet, Machine, NetworkHost, Runnable, ScopedChild, Session, wait_until};

const QUESTION: &[&str] = &["--kind", "question"];
const IDLE_DURATION: Duration = Duration::from_secs(60);

type Row = (&'static str, fn(u32) -> Vec<Duration>);

const ROWS: [Row; 7] = [
    ("Send to the inbox of a machine in use", measure_in_use),
    ("Answer to the asker's inbox", measure_answer),
    ("Send to the other inbox, with `lan on`", measure_lan),
    ("Sandboxed send to the remote", measure_sandboxed_push),
    ("Local ask to its recipient's wake", measure_local_wake),
    ("Watcher's CPU time in a minute in use", measure_cpu_in_use),
    (
        "Watcher's CPU time in an idle minute, with `lan on`",
        measure_cpu_with_lan,
    ),
];

fn main() {
    let mut arguments = std::env::args().skip(1);
    let filter = arguments.find(|argument| !argument.starts_with('-'));
    let rounds = std::env::var("BENCH_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    println!("| Milliseconds | Median | Worst |\n|---|--:|--:|");
    for (name, measure) in ROWS {
        if filter.as_ref().is_none_or(|filter| name.contains(filter)) {
            let mut samples = measure(rounds);
            samples.sort();
            let [median, worst] = [samples.len() / 2, samples.len() - 1]
                .map(|index| samples[index].as_secs_f64() * 1e3);
            println!("| {name} | {median:.0} | {worst:.0} |");
        }
    }
}

/// The time from the start of `send` until `receiver` has a letter for its hook to deliver.
fn time_arrival(receiver: &Machine, agent: &str, send: impl FnOnce()) -> Duration {
    let (engine, name) = (
        receiver.open_engine(Clock::default()),
        agent.parse().unwrap(),
    );
    let count_letters = || {
        engine
            .state()
            .unwrap()
            .count_offerable(&name, 1_000)
            .unwrap()
    };
    let (letter_count, started) = (count_letters(), Instant::now());
    send();
    wait_until("the letter arrives", || count_letters() > letter_count);
    started.elapsed()
}

/// Sleeps so that the rounds cover one poll `interval`. The first sends just after a fetch, which is
/// the worst case.
fn offset_round(round: u32, rounds: u32, interval: Duration) {
    sleep(interval * round / rounds);
}

/// Two hosts, each with a machine in use and its watcher.
fn spawn_watchers_in_use(machines: [&Machine; 2], hosts: &[NetworkHost; 2]) -> Vec<ScopedChild> {
    let spawn = |(machine, host): (&Machine, &NetworkHost)| {
        Session::new(machine, "unbound").start_turn("first");
        let watcher = ScopedChild::spawn(&mut host.enter(&machine.command(&["--tick", "--stay"])));
        wait_until("the watcher runs", || machine.is_watcher_running());
        watcher
    };
    machines.into_iter().zip(hosts).map(spawn).collect()
}

fn time_news(sender: &Machine, receiver: &Machine, round: u32) -> Duration {
    time_arrival(receiver, "craig", || {
        sender.send("aimee", "craig", "News", &format!("Item {round}."), &[]);
    })
}

fn measure_in_use(rounds: u32) -> Vec<Duration> {
    let ((_fleet, laptop, mini), hosts) = (Fleet::pair(), NetworkHost::pair());
    let _watchers = spawn_watchers_in_use([&laptop, &mini], &hosts);
    time_news(&laptop, &mini, rounds);
    let measure = |round| {
        offset_round(round, rounds, Duration::from_secs(10));
        time_news(&laptop, &mini, round)
    };
    (0..rounds).map(measure).collect()
}

fn measure_answer(rounds: u32) -> Vec<Duration> {
    let ((_fleet, laptop, mini), hosts) = (Fleet::pair(), NetworkHost::pair());
    let _watchers = spawn_watchers_in_use([&laptop, &mini], &hosts);
    let ask = |round| {
        laptop.send(
            "aimee",
            "craig",
            "Deck",
            &format!("Page {round}?"),
            QUESTION,
        )
    };
    let asks: Vec<String> = (0..=rounds).map(ask).collect();
    mini.sync();
    let time_answer = |round: u32| {
        let arguments = [
            "reply",
            &asks[round as usize],
            "--as",
            "craig",
            "--body",
            "Yes.",
        ];
        time_arrival(&laptop, "aimee", || {
            drop(mini.run(&arguments).assert_success())
        })
    };
    time_answer(rounds);
    let measure = |round| {
        offset_round(round, rounds, Duration::from_secs(3));
        time_answer(round)
    };
    (0..rounds).map(measure).collect()
}

fn spawn_lan_watchers(machines: [&Machine; 2], hosts: &[NetworkHost; 2]) -> [ScopedChild; 2] {
    let watchers = [0, 1].map(|index| machines[index].spawn_lan_watcher(&hosts[index], &[]));
    machines.into_iter().for_each(Machine::wait_for_lan_peer);
    watchers
}

fn measure_lan(rounds: u32) -> Vec<Duration> {
    let ((_fleet, laptop, mini), hosts) = (Fleet::pair(), NetworkHost::pair());
    let _watchers = spawn_lan_watchers([&laptop, &mini], &hosts);
    let measure = |round| {
        // The sustained rate of fetches that signals may cause.
        sleep(Duration::from_secs(2));
        time_news(&laptop, &mini, round)
    };
    (0..rounds).map(measure).collect()
}

fn measure_sandboxed_push(rounds: u32) -> Vec<Duration> {
    let (fleet, laptop, _mini) = Fleet::pair_for_sandbox();
    let aimee = laptop.bind_session("aimee");
    let _watcher = laptop.spawn_watcher();
    let measure = |round| {
        sleep(Duration::from_secs(1));
        let (tip, body) = (fleet.get_tip(), format!("Item {round}."));
        let mut send: Command = aimee.command(&["send", "--to", "craig", "--subject", "News"]);
        send.args(["--origin", support::ORIGIN, "--body", &body]);
        let started = Instant::now();
        support::confine_command(&laptop, &send)
            .run()
            .assert_success();
        wait_until("the letter is pushed", || fleet.get_tip() != tip);
        started.elapsed()
    };
    (0..rounds).map(measure).collect()
}

fn measure_local_wake(rounds: u32) -> Vec<Duration> {
    let measure = |_| {
        // A new fleet for each round, which no hourly cap limits.
        let (_fleet, laptop, _mini) = Fleet::pair();
        let path = laptop.user_home.join("inbox.sock");
        let socket = UnixListener::bind(&path).unwrap();
        let mut claim = Session::new(&laptop, "idle").command(&["claim", "aimee"]);
        claim
            .env("CLAUDE_CODE_MESSAGING_SOCKET", path)
            .run()
            .assert_success();
        laptop
            .run(&["agent", "set", "aimee", "--delivery", "wake"])
            .assert_success();
        let _watcher = laptop.spawn_watcher();
        sleep(Duration::from_secs(1));
        let started = Instant::now();
        std::thread::scope(|scope| {
            scope.spawn(|| laptop.send("daisy", "aimee", "Budget", "How much?", QUESTION));
            socket.accept().unwrap();
            started.elapsed()
        })
    };
    (0..rounds).map(measure).collect()
}

/// The user and system time that `watcher` and its children use in [`IDLE_DURATION`].
fn measure_cpu_time(watcher: &ScopedChild) -> Vec<Duration> {
    const CLOCK_TICK: Duration = Duration::from_millis(10);
    let read_ticks = || -> u32 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", watcher.0.id())).unwrap();
        let times = stat.split(' ').skip(13).take(4);
        times.map(|ticks| ticks.parse::<u32>().unwrap()).sum()
    };
    sleep(Duration::from_secs(5));
    let ticks_before = read_ticks();
    sleep(IDLE_DURATION);
    vec![CLOCK_TICK * (read_ticks() - ticks_before)]
}

fn measure_cpu_in_use(_rounds: u32) -> Vec<Duration> {
    let ((_fleet, laptop, mini), hosts) = (Fleet::pair(), NetworkHost::pair());
    measure_cpu_time(&spawn_watchers_in_use([&laptop, &mini], &hosts)[0])
}

fn measure_cpu_with_lan(_rounds: u32) -> Vec<Duration> {
    let ((_fleet, laptop, mini), hosts) = (Fleet::pair(), NetworkHost::pair());
    measure_cpu_time(&spawn_lan_watchers([&laptop, &mini], &hosts)[0])
}
