//! Starting and observing a machine's watcher.

use postbox::internals::automation::fast_poll;
use postbox::internals::platform::Clock;
use postbox::internals::store::state::TickState;

use super::{Machine, NetworkHost, Runnable, ScopedChild, wait_until};

impl Machine {
    /// Records that a scheduler is installed, without one that runs any tick.
    pub fn set_scheduled(&self, is_installed: bool) {
        let engine = self.open_engine(Clock::default());
        let scheduled = is_installed.then(|| engine.now());
        let state = engine.state().unwrap();
        let update = |ticks: &mut TickState| ticks.scheduled = scheduled;
        state.update(update).unwrap();
    }

    pub fn is_watcher_running(&self) -> bool {
        fast_poll::is_watcher_running(&self.open_engine(Clock::default()))
    }

    /// Runs the watcher in the foreground. Something must be in use.
    #[track_caller]
    pub fn spawn_watcher(&self) -> ScopedChild {
        let watcher = ScopedChild::spawn(&mut self.command(&["--tick", "--stay"]));
        wait_until("the watcher runs", || self.is_watcher_running());
        watcher
    }

    /// Runs `lan on` with `options`, and then the watcher on `host`. There must be no scheduler, or
    /// a watcher would start outside `host`.
    #[track_caller]
    pub fn spawn_lan_watcher(&self, host: &NetworkHost, options: &[&str]) -> ScopedChild {
        let enable = self.command(&[&["lan", "on"], options].concat());
        host.enter(&enable).run().assert_success();
        ScopedChild::spawn(&mut host.enter(&self.command(&["--tick", "--stay"])))
    }

    #[track_caller]
    pub fn wait_for_lan_peer(&self) {
        wait_until("a peer is reachable", || {
            self.run_json(&["lan", "status"])["machines"][0]["reachable"] == true
        });
    }
}
