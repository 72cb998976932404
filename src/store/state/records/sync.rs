//! Records of the synchronisation with the remote.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::mail::{AgentPresence, HeldSummary, LetterKey, Name, Presence};
use crate::store::state::Seq;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct DefaultBranchState {
    /// Where the default branch is, unless it is the mail branch or there is none.
    pub listed: Option<String>,
    pub fetched: Option<String>,
    /// When a host's refs were last listed.
    pub last_listing: Option<Timestamp>,
}

impl Record for DefaultBranchState {
    const KEY: &'static str = "code";
}

/// The purged letters whose copies on this machine are gone.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ErasedLetters(pub BTreeSet<LetterKey>);

impl Record for ErasedLetters {
    const KEY: &'static str = "erased";
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VisibilityCheck {
    /// When the verdict was reached. `None`: there is no verdict yet.
    pub checked: Option<Timestamp>,
    pub is_public: bool,
    /// A founder has allowed a public remote.
    pub is_allowed: bool,
    /// The first refusal of an anonymous read since the repo was last found public.
    pub first_denial: Option<Timestamp>,
    /// When the last check timed out, if it did.
    pub last_timeout: Option<Timestamp>,
}

impl Record for VisibilityCheck {
    const KEY: &'static str = "exposure";
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RemoteHealth {
    pub last_answer: Option<Timestamp>,
    pub failures: u32,
    pub last_failure: Option<Timestamp>,
    pub last_receipt_push: Option<Timestamp>,
}

impl Record for RemoteHealth {
    const KEY: &'static str = "link";
}

/// The latest valid presence of each other machine, with the commit last looked at.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PeerPresence(pub BTreeMap<Name, (String, Option<Presence>)>);

impl Record for PeerPresence {
    const KEY: &'static str = "heard";
}

/// The presence that this computer has published.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PublishedPresence {
    /// Identifies this copy of the data directory: a copy or a restore has another id.
    #[serde(rename = "place")]
    pub instance_id: String,
    /// The presence commits that it made or has accounted for, newest last.
    pub commits: Vec<String>,
    pub agents: BTreeMap<Name, AgentPresence>,
    pub has_private_terms: bool,
    pub held: Option<HeldSummary>,
    pub at: Option<Timestamp>,
}

impl Record for PublishedPresence {
    const KEY: &'static str = "said";
}

/// The evidence that this machine's founder has private terms. It holds nothing derived from them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PrivateTermsHistory {
    pub local: LocalTerms,
    /// The founder's machines whose presence reported terms, each with whether the founder has
    /// since confirmed that this machine needs none.
    pub reported_by: BTreeMap<Name, bool>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LocalTerms {
    #[default]
    NeverSeen,
    Seen,
    /// The founder removed the last term, or confirmed the empty list.
    ConfirmedEmpty,
}

impl Record for PrivateTermsHistory {
    const KEY: &'static str = "private-terms";
}

/// Each commit with edits that was tried on the last tip.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct InFlightEdits(pub Vec<(String, Vec<Seq>)>);

impl Record for InFlightEdits {
    const KEY: &'static str = "tried-edits";
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LastDeliveryTimes(pub BTreeMap<Name, Timestamp>);

impl Record for LastDeliveryTimes {
    const KEY: &'static str = "collected";
}
