//! A year of older mail, all of it read, for trying Postbox at size.

use jiff::SignedDuration;

use super::builder::{DemoBuilder, FOUNDED_HOURS_AGO, NO_PUSH};
use crate::Result;
use crate::commands::{read, send};
use crate::engine::Actor;
use crate::mail::{Draft, Kind, Name};
use crate::store::state::Durability;

/// Letters between two syncs.
const BATCH_SIZE: usize = 5_000;
const ENDS_HOURS_AGO: i64 = 240;

pub(super) fn write_history(
    builder: &DemoBuilder,
    letters: usize,
    progress: &dyn Fn(usize),
) -> Result<()> {
    let script = builder.script;
    let agents: Vec<&Name> = script
        .machines
        .iter()
        .flat_map(|machine| &machine.agents)
        .map(|agent| &agent.name)
        .collect();
    let span = SignedDuration::from_hours(FOUNDED_HOURS_AGO - ENDS_HOURS_AGO);
    let mut random = fastrand::Rng::with_seed(letters as u64);
    for first in (0..letters).step_by(BATCH_SIZE) {
        let batch = first..letters.min(first + BATCH_SIZE);
        for (sender_index, &sender) in agents.iter().enumerate() {
            let engine = builder.get_engine(sender);
            // One transaction for them all, or each would wait for the disk.
            engine.state()?.write(Durability::Normal, || {
                for number in batch
                    .clone()
                    .filter(|number| number % agents.len() == sender_index)
                {
                    builder.rewind_clock(
                        SignedDuration::from_hours(FOUNDED_HOURS_AGO)
                            - span.mul_f64(number as f64 / letters as f64),
                    );
                    let topic = &script.history.topics[random.usize(..script.history.topics.len())];
                    let sentences = random
                        .choose_multiple(script.history.sentences.iter().map(String::as_str), 3);
                    let draft = Draft {
                        to: agents[(sender_index + random.usize(1..agents.len())) % agents.len()]
                            .to_string(),
                        kind: if random.bool() {
                            Kind::Fyi
                        } else {
                            Kind::HeadsUp
                        },
                        origin: script.origins[random.usize(..script.origins.len())].to_string(),
                        subject: format!("Update {} on the {topic}", number + 1),
                        body: format!("About the {topic}. {}", sentences.join(" ")),
                        ..Draft::default()
                    };
                    send::send_letter(engine, &Actor::new(sender.clone()), &draft, NO_PUSH)?;
                }
                Ok(())
            })?;
        }
        builder.sync_all()?;
        for &agent in &agents {
            let (engine, reader) = (builder.get_engine(agent), Actor::new(agent.clone()));
            read::confirm_letters(engine, &reader, &read::list_pending(engine, &reader)?)?;
        }
        progress(batch.end);
    }
    Ok(())
}
