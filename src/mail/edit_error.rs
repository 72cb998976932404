use super::{Name, Origin, RosterError};

/// A [`RosterEdit`](super::RosterEdit) conflicts with the roster that it is applied to.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RosterEditError {
    #[error("the name {0} is taken")]
    NameTaken(Name),
    #[error("the machine name {0} is taken")]
    MachineNameTaken(Name),
    #[error("{0} is retired")]
    MachineRetired(Name),
    #[error("{0} is the firm itself")]
    OriginIsFirm(Origin),
    #[error("{0} cannot be its own successor")]
    OwnSuccessor(Name),
    #[error("{0} already means something else after `--to`")]
    AmbiguousLabel(Name),
    #[error("{0} is a founder, not an agent")]
    NotAnAgent(Name),
    #[error(transparent)]
    Roster(#[from] RosterError),
}
