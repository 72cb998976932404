//! Offers `lan on`.

use super::prompt::{confirm, print_text};
use crate::Result;
use crate::automation::{fast_poll, lan};
use crate::cli::lan::enable_lan;
use crate::engine::{Engine, FounderProof};

/// Asks only where a scheduler can keep the listener running.
pub(super) fn offer_lan(engine: &Engine, proof: FounderProof) -> Result<()> {
    if !fast_poll::is_scheduled(engine)? || lan::get_status(engine)?.on {
        return Ok(());
    }
    print_text(
        "\nComputers on one network can tell each other at once that there is mail. That opens a \
         network port, but no mail or name goes through it.",
    )?;
    if !confirm("Switch on LAN signals?", false)? {
        return print_text("  Left off. `postbox lan on` switches them on later.");
    }
    enable_lan(engine, proof, Vec::new(), None)?;
    print_text("  They are on. If macOS asks to find devices on local networks, allow it.")
}
