use super::{Advice, Advise};
use crate::trust::{KeyError, PinsError};

impl Advise for PinsError {
    fn advise(&self) -> Advice {
        match self {
            Self::NewerFormat => Advice::failed("Please upgrade Postbox."),
            Self::InvalidFleetFile(_) => Advice::failed("Correct it on the host, then try again."),
            Self::LastMachine(name) => Advice::refused(format!(
                "On a new computer, `postbox init --replaces {name}` retires it and takes over."
            )),
            Self::PendingClaim { claimant, .. } => Advice::refused(format!(
                "Run `postbox machine accept {claimant}` or `postbox machine retire {claimant}` \
                 first."
            )),
            Self::Edit(error) => error.advise(),
        }
    }
}

impl Advise for KeyError {
    fn advise(&self) -> Advice {
        Advice::failed(match self {
            Self::Signing(_) => {
                "Restore the home from a backup, or join again from a new home with \
                 `postbox init --replaces`."
            }
            Self::DamagedSealKey => "Restore the home from a backup.",
            Self::Encryption(_) => "`postbox status` names the machine whose key is at fault.",
        })
    }
}
