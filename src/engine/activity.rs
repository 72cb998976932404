//! The current activity of a local agent.

use crate::mail::AgentActivity;
use crate::store::state::{Binding, LocalAgent};

/// `None` unless a live session holds the name.
///
/// No hook runs when a person answers a prompt or interrupts a turn, so a later state in the
/// client's own record overrides that of the last hook event.
pub(crate) fn get_activity(local_agent: &LocalAgent) -> Option<AgentActivity> {
    let binding = local_agent
        .binding
        .as_ref()
        .filter(|binding| binding.is_live())?;
    let from_hook = local_agent.activity?;
    let from_client = read_client_activity(binding)
        .filter(|activity| activity.state != from_hook.state && activity.since >= from_hook.since);
    from_client.or(Some(from_hook))
}

fn read_client_activity(binding: &Binding) -> Option<AgentActivity> {
    let (transcript, process) = (binding.transcript.as_ref()?, binding.process?);
    let adapter = binding.client.adapter();
    adapter.read_activity(transcript, &binding.session, process.pid)
}
