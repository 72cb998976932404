//! What is offered and confirmed as one turn goes by.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::{
    HookEvent, HookResponse, Offer, build_shared_message, count_injected_bytes, update_bound_agent,
};
use crate::clients::hook::HookEventKind;
use crate::commands::{handoff_request, read};
use crate::config::DeliveryMode;
use crate::engine::Engine;
use crate::engine::notices::NoticeBatch;
use crate::mail::context::ContextBuilder;
use crate::mail::{Name, Priority, context};
use crate::store::StateDatabase;
use crate::store::state::{Durability, Lease, LocalAgent, PendingDelivery, TickState, Turn};
use crate::{Result, text};

/// With no turn id to go by, prompts this close together are one prompt seen by several hooks.
const SAME_PROMPT_WINDOW: SignedDuration = SignedDuration::from_secs(1);
const TICK_OVERDUE_AFTER: SignedDuration = SignedDuration::from_mins(10);
/// After system sleep the tick is overdue too, so it has this long to run before a warning.
const TICK_GRACE_PERIOD: SignedDuration = SignedDuration::from_mins(3);

fn create_turn(event: &HookEvent, started: Timestamp) -> Turn {
    Turn {
        id: event.turn.clone(),
        started,
        has_prompt_offer: false,
        is_running: false,
    }
}

pub(crate) fn handle_prompt(
    engine: &Engine,
    event: &HookEvent,
    local_agent: &mut LocalAgent,
) -> Result<HookResponse> {
    let (state, now) = (engine.state()?, engine.now());
    let is_same = |turn: &Turn| {
        turn.id == event.turn
            && (turn.id.is_some() || now.duration_since(turn.started) < SAME_PROMPT_WINDOW)
    };
    let (mut turn, lease) = match local_agent.turn.take().filter(is_same) {
        Some(turn) => (turn, Lease::MidTurn),
        None => {
            state.end_leases(&local_agent.name)?;
            for notice in &mut local_agent.notices {
                notice.is_printed = false;
            }
            handoff_request::count_prompt(local_agent, now);
            handoff_request::enqueue_request_if_due(local_agent, now);
            (create_turn(event, now), Lease::TurnStart)
        }
    };
    let mut response = if turn.has_prompt_offer {
        HookResponse::default()
    } else {
        offer_letters(
            engine,
            local_agent,
            lease,
            Some(Priority::Normal),
            NoticeBatch::select(local_agent, false),
        )?
    };
    turn.has_prompt_offer |= response.model_context.is_some();
    turn.is_running = local_agent.settings.delivery == DeliveryMode::Wake;
    local_agent.turn = Some(turn);
    if response.model_context.is_none() && detect_stopped_tick(state, now)? {
        response = build_shared_message(
            "Postbox has stopped checking for mail on this machine, so \
             new letters are not arriving. `postbox doctor` says why."
                .to_owned(),
        );
    }
    Ok(response)
}

/// A tool has run or the turn is ending:
/// confirms what that proves, and offers more if the founder pays for it.
pub(crate) fn handle_turn_event(
    engine: &Engine,
    event: &HookEvent,
    local_agent: LocalAgent,
) -> Result<HookResponse> {
    let (state, step) = (engine.state()?, TurnEvent(event));
    let mut response = match step.get_required_durability(engine, &local_agent)? {
        Some(durability) => update_bound_agent(state, &event.session, durability, |local_agent| {
            step.apply(engine, local_agent)
        })?,
        None => HookResponse::default(),
    };
    if step.is_stop() && !is_delivered_mid_turn(&local_agent) && !local_agent.is_off {
        let waiting = state.count_offerable(&local_agent.name, context::MAX_COUNTED)?;
        response.user_message = (waiting > 0).then(|| {
            format!(
                "Postbox: {}{} waiting for {}, to come with your next prompt.",
                if waiting >= context::MAX_COUNTED {
                    "at least "
                } else {
                    ""
                },
                text::format_count(waiting, "letter"),
                local_agent.name
            )
        });
    }
    Ok(response)
}

fn is_delivered_mid_turn(local_agent: &LocalAgent) -> bool {
    local_agent.settings.delivery >= DeliveryMode::TurnEnd
}

/// An event after a turn's prompt.
struct TurnEvent<'a>(&'a HookEvent);

impl TurnEvent<'_> {
    fn is_stop(&self) -> bool {
        self.0.kind != HookEventKind::ToolDone
    }

    fn accepts_context(&self) -> bool {
        let client = self.0.session.client.descriptor();
        self.is_stop() || client.accepts_context_between_tools
    }

    fn is_in_turn_of(&self, local_agent: &LocalAgent) -> bool {
        local_agent
            .turn
            .as_ref()
            .is_some_and(|turn| turn.id == self.0.turn)
    }

    /// Whether it proves that the model has seen that letter.
    fn confirms_lease(&self, leased: &PendingDelivery) -> bool {
        match leased.lease {
            Some(Lease::TurnStart) => true,
            Some(Lease::MidTurn) => self.is_stop(),
            Some(Lease::AtStop) => {
                self.0.kind
                    == HookEventKind::Stop {
                        was_continued: true,
                    }
            }
            Some(Lease::Unprinted) | None => false,
        }
    }

    /// The lease of an offer made now, and the lowest priority that the offer may include.
    fn get_offer_terms(&self) -> (Lease, Priority) {
        if self.is_stop() {
            (Lease::AtStop, Priority::Normal)
        } else {
            (Lease::MidTurn, Priority::Urgent)
        }
    }

    /// None at `Stop`, where any context would cost a turn.
    fn select_notices(&self, local_agent: &LocalAgent) -> NoticeBatch {
        if self.is_stop() || !self.accepts_context() {
            NoticeBatch::default()
        } else {
            NoticeBatch::select(local_agent, true)
        }
    }

    /// Most events have nothing to do, and find that out without taking the write lock.
    fn get_required_durability(
        &self,
        engine: &Engine,
        local_agent: &LocalAgent,
    ) -> Result<Option<Durability>> {
        let state = engine.state()?;
        if self.is_in_turn_of(local_agent)
            && state
                .list_leased(&local_agent.name)?
                .iter()
                .any(|leased| self.confirms_lease(leased))
        {
            return Ok(Some(Durability::Full));
        }
        if self.is_in_turn_of(local_agent)
            && local_agent.notices.iter().any(|notice| notice.is_printed)
        {
            return Ok(Some(Durability::Normal));
        }
        let mut has_offer = !self.select_notices(local_agent).ids.is_empty()
            || !self.is_stop()
                && handoff_request::find_request_reason(local_agent, engine.now()).is_some();
        if is_delivered_mid_turn(local_agent) && self.accepts_context() {
            let (_, max_rank) = self.get_offer_terms();
            state.scan_offerable(&local_agent.name, max_rank, |_| {
                has_offer = true;
                false
            })?;
        }
        let may_go_idle = self.is_stop()
            && local_agent
                .turn
                .as_ref()
                .is_some_and(|turn| turn.is_running);
        Ok((has_offer || may_go_idle).then_some(Durability::Normal))
    }

    /// Call it under the write lock.
    fn apply(&self, engine: &Engine, local_agent: &mut LocalAgent) -> Result<HookResponse> {
        let leased = engine.state()?.list_leased(&local_agent.name)?;
        if !self.is_in_turn_of(local_agent) {
            if !leased.is_empty() {
                return Ok(HookResponse::default());
            }
            local_agent.turn = Some(create_turn(self.0, engine.now()));
            for notice in &mut local_agent.notices {
                notice.is_printed = false;
            }
        }
        local_agent.notices.retain(|notice| !notice.is_printed);
        for waiting in leased.iter().filter(|leased| self.confirms_lease(leased)) {
            read::record_delivery(engine, &local_agent.name, &waiting.envelope)?;
        }
        handoff_request::enqueue_request_if_due(local_agent, engine.now());
        let (lease, max_rank) = self.get_offer_terms();
        let max_rank =
            (is_delivered_mid_turn(local_agent) && self.accepts_context()).then_some(max_rank);
        let response = offer_letters(
            engine,
            local_agent,
            lease,
            max_rank,
            self.select_notices(local_agent),
        )?;
        count_injected_bytes(local_agent, &response, engine.clock());
        if let Some(turn) = &mut local_agent.turn {
            turn.is_running &= !self.is_stop() || response.model_context.is_some();
        }
        Ok(response)
    }
}

/// Leases as many waiting letters up to `max_rank` as fit in one frame with `notices`.
fn offer_letters(
    engine: &Engine,
    local_agent: &LocalAgent,
    lease: Lease,
    max_rank: Option<Priority>,
    notices: NoticeBatch,
) -> Result<HookResponse> {
    if local_agent.is_off {
        return Ok(HookResponse::default());
    }
    let state = engine.state()?;
    let mut frame = ContextBuilder::new(&local_agent.name, engine.now());
    let mut offered: Vec<(i64, Name)> = Vec::new();
    frame.reserve_space(&notices.text);
    if let Some(max_rank) = max_rank {
        state.scan_offerable(&local_agent.name, max_rank, |waiting| {
            let envelope = engine.locate_attachments(waiting.envelope);
            let fits = frame.try_add(&envelope, waiting.offers > 0);
            offered.extend(fits.then_some((waiting.seq, envelope.letter.header.from)));
            fits
        })?;
    }
    if offered.is_empty() && notices.ids.is_empty() {
        return Ok(HookResponse::default());
    }
    offered
        .iter()
        .try_for_each(|(seq, _)| state.start_lease(*seq))?;
    let senders: BTreeSet<&Name> = offered.iter().map(|(_, sender)| sender).collect();
    let line = format!(
        "Postbox: {} from {}",
        text::format_count(offered.len(), "letter"),
        text::join_with_commas(senders)
    );
    Ok(HookResponse {
        model_context: Some(if offered.is_empty() {
            notices.text.trim_end().to_owned()
        } else {
            notices.text
                + &frame.finish(state.count_offerable(&local_agent.name, context::MAX_COUNTED)?)
        }),
        user_message: (!offered.is_empty()).then(|| text::truncate_width(&line, 100)),
        offer: Some(Offer {
            agent: local_agent.name.clone(),
            notices: notices.ids,
            letters: offered.iter().map(|(seq, _)| *seq).collect(),
            lease,
        }),
        ..HookResponse::default()
    })
}

/// True once for each time that an installed tick stops.
fn detect_stopped_tick(state: &StateDatabase, now: Timestamp) -> Result<bool> {
    let mut ticks: TickState = state.get()?;
    let Some(expected_since) = ticks
        .scheduled
        .map(|scheduled| ticks.last.map_or(scheduled, |last| last.max(scheduled)))
    else {
        return Ok(false);
    };
    if ticks.was_notified || now.duration_since(expected_since) < TICK_OVERDUE_AFTER {
        return Ok(false);
    }
    ticks.was_notified = now.duration_since(*ticks.missed.get_or_insert(now)) > TICK_GRACE_PERIOD;
    state.set(&ticks).map(|()| ticks.was_notified)
}
