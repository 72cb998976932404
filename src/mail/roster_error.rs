use super::Name;

/// A roster lookup or precondition failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RosterError {
    #[error("nobody in the fleet is called {name}")]
    UnknownMailbox { name: Name, nearest: Option<String> },
    #[error("no machine in the fleet is called {name}")]
    UnknownMachine { name: Name, known: Vec<Name> },
    #[error("{0}'s mailbox is off")]
    MailboxOff(Name),
    #[error("{name} is retired{}", if .successor.is_some() { "" } else { ", with no successor" })]
    MailboxRetired { name: Name, successor: Option<Name> },
    #[error("this fleet uses format {0}, so nothing was written")]
    UnsupportedFormat(u32),
}
