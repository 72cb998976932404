//! Starts what `automation` requests: keep-alive commands, wakes and workers.

use super::singleton::SingletonJob;
use super::wake;
use crate::Result;
use crate::automation::{keep_alive, worker};
use crate::clients::build_sessionless_command;
use crate::engine::Engine;
use crate::platform::child;
use crate::store::state::LocalAgent;

/// Runs keep-alive commands, wakes and workers. An error for one agent does not block the others.
pub(super) fn run_automation(engine: &Engine) -> Result<()> {
    let log = |outcome: Result<()>| outcome.unwrap_or_else(|error| engine.log(error));
    for local_agent in engine.state()?.list_local_agents()? {
        log(restart_session(engine, &local_agent));
        log(wake::wake_session(engine, &local_agent));
    }
    log(start_worker(engine));
    Ok(())
}

fn start_worker(engine: &Engine) -> Result<()> {
    let job = SingletonJob::Worker;
    if worker::has_work(engine)? && !job.is_running(engine) {
        child::detach(&mut job.build_command(engine, std::env::current_exe()?))?;
    }
    Ok(())
}

fn restart_session(engine: &Engine, local_agent: &LocalAgent) -> Result<()> {
    let Some(restart) = keep_alive::take_restart_request(engine, local_agent)? else {
        return Ok(());
    };
    let mut shell = build_sessionless_command("/bin/sh");
    shell.args(["-c", &restart.command]);
    if let Some(directory) = restart.working_directory.or_else(std::env::home_dir) {
        shell.current_dir(directory);
    }
    keep_alive::record_started(engine, &local_agent.name, child::detach(&mut shell)?)
}
