//! A fleet's scratch remote, served on a loopback port until the server is dropped.

use std::io::{BufRead, BufReader, Cursor, Seek};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tiny_http::{Header, Request, Response, Server};

use super::{Fleet, Machine, Runnable};

/// Like a git host: pushing always needs the login, and reading does unless the repo is public.
pub struct HttpHost {
    server: Arc<Server>,
    is_public: Arc<AtomicBool>,
    /// The status of every anonymous request, or 0 to serve them normally.
    anonymous_status: Arc<AtomicU16>,
}

impl HttpHost {
    pub const PASSWORD: &str = "open-sesame";

    pub fn serve(fleet: &Fleet) -> Self {
        let host = Self {
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            is_public: Arc::default(),
            anonymous_status: Arc::default(),
        };
        let anonymous_status = host.anonymous_status.clone();
        let (server, is_public, computer) = (
            host.server.clone(),
            host.is_public.clone(),
            fleet.create_machine("host"),
        );
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let status = anonymous_status.load(Ordering::SeqCst);
                let has_header = |name| {
                    request
                        .headers()
                        .iter()
                        .any(|header| header.field.equiv(name))
                };
                if status != 0 && !has_header("Authorization") {
                    let _ = request.respond(Response::empty(status));
                    continue;
                }
                let response =
                    run_http_backend(&computer, &mut request, is_public.load(Ordering::SeqCst));
                let _ = request.respond(response);
            }
        });
        host
    }

    pub fn set_public(&self, is_public: bool) {
        self.is_public.store(is_public, Ordering::SeqCst);
    }

    /// Answers each request that has no credentials with `status`, as a throttling host does.
    pub fn set_anonymous_status(&self, status: Option<u16>) {
        self.anonymous_status
            .store(status.unwrap_or(0), Ordering::SeqCst);
    }

    /// Makes git on `machine` send the login with its first request, and not after a 401.
    pub fn configure_login_header(machine: &Machine) {
        let login = BASE64_STANDARD.encode(format!("maya:{}", Self::PASSWORD));
        let config = format!("[http]\nextraHeader = Authorization: Basic {login}\n");
        std::fs::write(machine.user_home.join(".gitconfig"), config).unwrap();
    }

    pub fn url(&self) -> String {
        format!("http://{}/agents.git", self.server.server_addr())
    }

    pub fn url_with_login(&self) -> String {
        self.url()
            .replace("://", &format!("://maya:{}@", Self::PASSWORD))
    }
}

impl Drop for HttpHost {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// Passes `request` to `git http-backend` over CGI.
fn run_http_backend(
    computer: &Machine,
    request: &mut Request,
    is_public: bool,
) -> Response<Cursor<Vec<u8>>> {
    let mut body = tempfile::tempfile().unwrap();
    std::io::copy(request.as_reader(), &mut body).unwrap();
    body.rewind().unwrap();
    let header = |name| {
        let found = request
            .headers()
            .iter()
            .find(|header| header.field.equiv(name));
        found.map_or("", |header| header.value.as_str())
    };
    let login = format!(
        "Basic {}",
        BASE64_STANDARD.encode(format!("maya:{}", HttpHost::PASSWORD))
    );
    if header("Authorization") != login && (!is_public || request.url().contains("receive-pack")) {
        let challenge: Header = "WWW-Authenticate: Basic realm=\"git\"".parse().unwrap();
        return Response::from_data([])
            .with_status_code(401)
            .with_header(challenge);
    }
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let mut backend = computer.program("git");
    backend
        .arg("http-backend")
        .stdin(body)
        .env("GIT_PROJECT_ROOT", computer.user_home.parent().unwrap());
    backend.envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("REMOTE_USER", "maya"),
        ("REQUEST_METHOD", request.method().as_str()),
        ("PATH_INFO", path),
        ("QUERY_STRING", query),
        ("CONTENT_TYPE", header("Content-Type")),
        ("HTTP_CONTENT_ENCODING", header("Content-Encoding")),
        ("GIT_PROTOCOL", header("Git-Protocol")),
    ]);
    let output = backend.output().unwrap().stdout;
    let gap = output
        .windows(4)
        .position(|four| four == b"\r\n\r\n")
        .unwrap();
    String::from_utf8_lossy(&output[..gap])
        .lines()
        .fold(Response::from_data(&output[gap + 4..]), |response, line| {
            response.with_header(line.parse::<Header>().unwrap())
        })
}

/// An sshd with its own config and host key, which authorises one generated key.
pub struct SshHost {
    sshd: Child,
    computer: Machine,
    pub url: String,
    /// The ssh command that trusts this host and uses the authorised key.
    pub ssh_command: String,
}

impl SshHost {
    pub fn serve(fleet: &Fleet) -> Self {
        let computer = fleet.create_machine("host");
        let file = |name| computer.user_home.join(name);
        for key in ["host-key", "user-key"] {
            computer
                .program("ssh-keygen")
                .args(["-q", "-t", "ed25519", "-N", "", "-f", key])
                .run()
                .assert_success();
        }
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let (directory, host_key) = (
            computer.user_home.display(),
            std::fs::read_to_string(file("host-key.pub")).unwrap(),
        );
        let server = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {directory}/host-key\nAuthorizedKeysFile {directory}/user-key.pub\nPidFile none\n\
             StrictModes no\nUsePAM no\nAuthenticationMethods publickey\nPermitUserRC no\nDisableForwarding yes\nSetEnv HOME={directory}\n"
        );
        let client = format!(
            "IdentityFile {directory}/user-key\nIdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile {directory}/known-hosts\n\
             PermitLocalCommand yes\nLocalCommand echo >> {directory}/connections\n"
        );
        let known = format!("[127.0.0.1]:{port} {host_key}");
        for (name, text) in [
            ("sshd-config", server),
            ("ssh-config", client),
            ("known-hosts", known),
        ] {
            std::fs::write(file(name), text).unwrap();
        }
        // As root, Debian's sshd requires the directory that its service unit would create.
        let _ = std::fs::create_dir("/run/sshd");
        let mut sshd = computer.program("/usr/sbin/sshd");
        let mut sshd = sshd
            .args(["-D", "-e", "-f"])
            .arg(file("sshd-config"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(sshd.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let host = Self {
            sshd,
            computer: computer.clone(),
            url: format!("ssh://127.0.0.1:{port}{}", fleet.url()),
            ssh_command: format!("ssh -F {directory}/ssh-config"),
        };
        let is_up = log
            .by_ref()
            .inspect(|line| eprintln!("sshd: {line}"))
            .any(|line| line.contains("listening"));
        assert!(is_up, "sshd did not start");
        std::thread::spawn(move || log.count());
        host
    }

    pub fn revoke_key(&self) {
        std::fs::remove_file(self.computer.user_home.join("user-key.pub")).unwrap();
    }

    pub fn add_client_option(&self, line: &str) {
        let path = self.computer.user_home.join("ssh-config");
        let config = std::fs::read_to_string(&path).unwrap();
        std::fs::write(path, format!("{config}{line}\n")).unwrap();
    }

    /// ssh runs `LocalCommand` for each real connection, and not for a session on a shared one.
    pub fn count_connections(&self) -> usize {
        std::fs::read(self.computer.user_home.join("connections")).map_or(0, |log| log.len())
    }

    /// Ends the master process of each control socket in `directory`, and returns their number.
    pub fn close_connections(&self, directory: &Path) -> usize {
        let sockets = std::fs::read_dir(directory).unwrap();
        let names = Vec::from_iter(sockets.map(|socket| socket.unwrap().file_name()));
        for name in &names {
            let mut ssh = self.computer.program("ssh");
            ssh.current_dir(directory)
                .args(["-F", "/dev/null", "-S"])
                .arg(name);
            ssh.args(["-O", "exit", "127.0.0.1"]).run().assert_success();
            super::wait_until("the socket is removed", || !directory.join(name).exists());
        }
        names.len()
    }
}

impl Drop for SshHost {
    fn drop(&mut self) {
        let _ = self.sshd.kill().and_then(|()| self.sshd.wait());
    }
}
