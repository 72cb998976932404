//! The transfers that need a person. A sealed letter's file names are secret, so none is quoted.

use jiff::{SignedDuration, Timestamp};

use crate::Result;
use crate::engine::Engine;
use crate::mail::{Problem, ProblemKind};
use crate::store::state::records::{Transfer, TransferFailure, TransferKind, TransferQueue};

/// A sender's upload may be slow, or its laptop closed.
const UPLOAD_GRACE_PERIOD: SignedDuration = SignedDuration::from_hours(1);
/// Fewer consecutive failures are usually a lost connection.
const MIN_FAILURE_COUNT: u32 = 3;

pub(crate) fn list_transfer_problems(engine: &Engine) -> Result<Vec<Problem>> {
    let queue: TransferQueue = engine.state()?.get()?;
    let describe = |transfer| describe_transfer(transfer, engine.now());
    let mut problems = Vec::from_iter(queue.transfers.iter().filter_map(describe));
    problems.extend(queue.last_erasure_attempt.map(|_| {
        Problem::new(
            ProblemKind::Attachment,
            "The files of a purged letter could not be deleted from the remote.",
            "Run `postbox sync`. The host must allow deleting refs under refs/postbox/files.",
        )
    }));
    Ok(problems)
}

fn describe_transfer(transfer: &Transfer, now: Timestamp) -> Option<Problem> {
    let (failure, id) = (transfer.failure.as_ref()?, &transfer.letter.letter);
    let short = id.short();
    let remedy = match failure {
        TransferFailure::NotUploaded
            if now.duration_since(transfer.queued) < UPLOAD_GRACE_PERIOD =>
        {
            return None;
        }
        TransferFailure::Failed { .. } if transfer.failure_count < MIN_FAILURE_COUNT => {
            return None;
        }
        TransferFailure::NotUploaded | TransferFailure::Mismatch { .. } => {
            format!("Ask its sender's founder to run `postbox resend {short}`.")
        }
        TransferFailure::Stopped | TransferFailure::CopyMissing => {
            "The letter went without it. Send the file in a new letter if it is still needed."
                .to_owned()
        }
        TransferFailure::Failed { .. } => {
            "`postbox sync` tries again now. The host must allow refs under refs/postbox/files."
                .to_owned()
        }
    };
    let verb = match transfer.kind {
        TransferKind::Download => "downloaded",
        TransferKind::Upload | TransferKind::Restore => "uploaded",
    };
    let number = transfer.number;
    let message = format!("Attachment {number} of letter {short} was not {verb}: {failure}.");
    Some(Problem::new(ProblemKind::Attachment, message, remedy).with_letter(id))
}
