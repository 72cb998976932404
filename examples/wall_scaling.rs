//! Times the wall on hostile text of two sizes: `cargo run --release --example wall_scaling`
//!
//! Each text is one fragment repeated. Linear time gives a ratio near 4.

use std::time::{Duration, Instant};

use postbox::internals::wall::{Gate, Policy};

const SIZES: [usize; 2] = [64 << 10, 256 << 10];
const FRAGMENTS: [&str; 32] = [
    "1 ",
    "12-",
    "+1 (",
    "call at 12 345 ",
    "4111 ",
    "GB82 ",
    "a@",
    "~/",
    "\\",
    "_",
    "é",
    "[0m",
    "\x1b[1m_",
    "\\x1b[",
    "password ",
    "password: a = (",
    "token=",
    "jwtsecret=a,",
    " -p",
    " -u a",
    "curl \\\n -u ",
    "echo ",
    "a://",
    "a:5432:",
    "insert into a (pw) ('",
    "ghp_a1\n",
    "$2y$",
    "lives at A 1 ",
    "home: Street ",
    "passport 1",
    "Иванову ",
    "PRIVATE KEY",
];

fn time_scan(gate: &Gate, text: &str) -> Duration {
    let start = Instant::now();
    std::hint::black_box(gate.scan(text));
    start.elapsed()
}

fn main() {
    let gate = Gate::new(Policy {
        private_terms: vec!["Bluebell Farm".to_owned(), "Иванов".to_owned()],
        ..Policy::default()
    });
    for fragment in FRAGMENTS {
        let [small, large] = SIZES.map(|size| {
            let text = fragment.repeat(size / fragment.len());
            let runs = [(); 3].map(|()| time_scan(&gate, &text));
            runs.into_iter().fold(Duration::MAX, Duration::min)
        });
        let ratio = large.div_duration_f64(small);
        println!("{small:>9.1?} {large:>9.1?} {ratio:4.1}x  {fragment:?}");
    }
}
