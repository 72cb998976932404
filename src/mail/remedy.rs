//! The structured remedy of a Problem, which a front end can apply without parsing its text.

use super::{Id, Name, Problem, ProblemKind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RemedyAction {
    /// Accept the pending claims of this machine.
    AcceptMachine(Name),
    /// Accept the relaxed rules in `fleet.yaml`.
    AcceptRules,
    /// Allow pushes to a public remote.
    AllowPublic,
    Resend(Id),
    /// Resend every file that is missing from the remote.
    ResendAll,
    RetrySync,
}

impl Problem {
    /// Returns `None` if the remedy is not a single engine operation. The action is derived from
    /// the stored fields, so a Problem that an older version stored has one too.
    pub fn action(&self) -> Option<RemedyAction> {
        use ProblemKind::*;
        match (self.kind, &self.letter) {
            (MachineClaim, _) => self.machine.clone().map(RemedyAction::AcceptMachine),
            (LooserRules, _) => Some(RemedyAction::AcceptRules),
            (PublicRepo, _) => Some(RemedyAction::AllowPublic),
            (MissingFromRemote, Some(id)) => Some(RemedyAction::Resend(id.clone())),
            (MissingFromRemote | BranchMissing, _) => Some(RemedyAction::ResendAll),
            (RemoteUnreachable | SyncFailed | VisibilityUnknown, _) => {
                Some(RemedyAction::RetrySync)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_action_is_derived_from_the_kind_letter_and_machine() {
        use ProblemKind::*;
        let build_problem = |kind| Problem::new(kind, "message", "remedy");
        let id = Id::generate(jiff::Timestamp::UNIX_EPOCH);
        let machine: Name = "mini".parse().unwrap();
        let cases = [
            (
                build_problem(MachineClaim).with_machine(&machine),
                Some(RemedyAction::AcceptMachine(machine.clone())),
            ),
            // The row that counts omitted claims has no machine.
            (build_problem(MachineClaim), None),
            (build_problem(TwoComputers).with_machine(&machine), None),
            (build_problem(LooserRules), Some(RemedyAction::AcceptRules)),
            (build_problem(PublicRepo), Some(RemedyAction::AllowPublic)),
            (
                build_problem(MissingFromRemote).with_letter(&id),
                Some(RemedyAction::Resend(id.clone())),
            ),
            (
                build_problem(MissingFromRemote),
                Some(RemedyAction::ResendAll),
            ),
            (build_problem(BranchMissing), Some(RemedyAction::ResendAll)),
            (build_problem(StuckLetter).with_letter(&id), None),
            (
                build_problem(RemoteUnreachable),
                Some(RemedyAction::RetrySync),
            ),
        ];
        for (problem, expected) in cases {
            assert_eq!(problem.action(), expected, "{problem:?}");
        }
    }
}
