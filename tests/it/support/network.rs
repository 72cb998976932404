//! Private networks for everything that opens a LAN port. Each is a network namespace without a
//! name, in a user namespace, so it reaches no real interface and ends with its last process.

use std::io::Read;
use std::process::{Child, Command, Stdio};

use super::process::{Runnable, wrap_command};

pub struct NetworkHost {
    /// Keeps the namespaces alive until its stdin is closed.
    holder: Child,
}

impl NetworkHost {
    /// A host with only a loopback interface.
    pub fn new() -> Self {
        Self::spawn(Command::new("unshare").args(["--user", "--map-root-user", "--net"]))
    }

    /// Two hosts on one link, at 192.0.2.1 and 192.0.2.2.
    pub fn pair() -> [Self; 2] {
        let first = Self::new();
        let second = first.add_neighbour("192.0.2");
        [first, second]
    }

    /// Two hosts that multicast cannot connect, at 192.0.2.2 and 198.51.100.2, and their router.
    pub fn routed_pair() -> [Self; 3] {
        let router = Self::new();
        router.run_script("echo 1 > /proc/sys/net/ipv4/ip_forward");
        let [first, second] = ["192.0.2", "198.51.100"].map(|subnet| router.add_neighbour(subnet));
        [first, second, router]
    }

    /// A new host at `subnet`.2, whose gateway is this host at `subnet`.1.
    fn add_neighbour(&self, subnet: &str) -> Self {
        let mut unshare = Command::new("nsenter");
        unshare.args(self.list_nsenter_options());
        let neighbour = Self::spawn(unshare.args(["unshare", "--net"]));
        let pid = neighbour.holder.id();
        self.run_script(&format!(
            "ip link add name veth{pid} type veth peer name eth0 netns {pid}
             ip address add {subnet}.1/24 dev veth{pid}; ip link set veth{pid} up"
        ));
        neighbour.run_script(&format!(
            "ip address add {subnet}.2/24 dev eth0; ip link set eth0 up
             ip route add default via {subnet}.1"
        ));
        neighbour
    }

    fn spawn(unshare: &mut Command) -> Self {
        let unshare = unshare.args(["sh", "-c", "echo; exec cat"]);
        let unshare = unshare.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut holder = unshare.spawn().unwrap();
        let stdout = holder.stdout.as_mut().unwrap();
        stdout.read_exact(&mut [0]).expect("a network namespace");
        let host = Self { holder };
        host.run_script("ip link set lo up");
        host
    }

    fn list_nsenter_options(&self) -> [String; 4] {
        let target = format!("--target={}", self.holder.id());
        [&target, "--user", "--net", "--preserve-credentials"].map(String::from)
    }

    /// `command`, run on this host.
    pub fn enter(&self, command: &Command) -> Command {
        let options = self.list_nsenter_options();
        let wrapper = ["nsenter"]
            .into_iter()
            .chain(options.iter().map(String::as_str));
        wrap_command(&Vec::from_iter(wrapper), command)
    }

    #[track_caller]
    fn run_script(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir("/");
        shell.env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        self.enter(&shell).run().assert_success();
    }
}

impl Drop for NetworkHost {
    fn drop(&mut self) {
        let _ = self.holder.wait();
    }
}
