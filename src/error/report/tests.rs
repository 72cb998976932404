//! The wording of every error, snapshotted here once so that other tests can assert on variants.

use std::fmt::Debug;

use crate::error::*;
use crate::mail::*;
use crate::text::{self, yaml};
use crate::trust::*;

fn name() -> Name {
    "aimee".parse().unwrap()
}

fn origin() -> Origin {
    "harbour-co".parse().unwrap()
}

fn id() -> Id {
    "01mbgf544t7yv1vsbsvwc5cxg2".parse().unwrap()
}

fn io_error() -> std::io::Error {
    std::io::Error::other("<source>")
}

/// One line for each error: its variant, its exit code and its text.
fn format_reports(errors: impl IntoIterator<Item = impl Debug + Into<Error>>) -> String {
    let format_report = |error: _| {
        let variant: String = format!("{error:?}")
            .chars()
            .take_while(char::is_ascii_alphanumeric)
            .collect();
        let report = Into::<Error>::into(error).to_report();
        format!("{variant} ({}): {report}\n", report.kind.exit_code())
    };
    errors.into_iter().map(format_report).collect()
}

#[test]
fn attachment_errors() {
    use AttachmentError::*;
    let (path, name) = (|| "<path>".into(), || AttachmentName::sanitise("deck.pdf"));
    #[rustfmt::skip]
    let errors = [
        Unreadable { path: path(), source: io_error() },
        Directory { path: path() },
        SpecialFile { path: path() },
        InDataDirectory { path: path() },
        FileTooLarge { path: path() },
        TooManyFiles { count: 11 },
        TotalTooLarge,
        UnsupportedAction,
        CopyMissing { name: name() },
        NoAttachments { id: id() },
        UnknownName { id: id(), known: vec![name()] },
        NotDownloaded { name: name(), reason: "<reason>".to_owned() },
        UnsafeToOpen { name: name() },
        NoOpener { name: name() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn ask_errors() {
    use AskError::*;
    #[rustfmt::skip]
    let errors = [
        AnyNeedsAsk,
        Taken { id: id(), owner: name() },
        NotOpen { id: id() },
        Reassigned { id: id() },
        NotShared { id: id() },
        ClaimFailed { source: Box::new(io_error().into()) },
        ClaimPending,
        NotTaken { id: id() },
        ReassignForbidden { id: id() },
        ReassignToAsker { asker: name() },
        NudgeForbidden { id: id() },
        SealedToOthers { id: id() },
        OriginalChanged { id: id() },
        AwayInPast,
        MissingArgument { name: "<name>" },
        OwnCover,
        CoverAway { cover: name() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn export_errors() {
    use ExportError::*;
    #[rustfmt::skip]
    let errors = [
        MissingPath,
        OutputExists { path: "<path>".into() },
        OutputUnwritable { path: "<path>".into(), source: io_error() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn query_errors() {
    use query::Filter;
    use query::QueryError::*;
    #[rustfmt::skip]
    let errors = [
        MissingValue { filter: Filter::From },
        InvalidValue { filter: Filter::Is, value: "<value>".into() },
        InvalidTime { part: "<part>".into(), source: ValueError::InvalidDate },
        UnknownValue { filter: Filter::Origin, value: "<value>".into(), nearest: Some("<nearest>".into()) },
        BlankView,
        UnknownView { name: "<name>".into() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn cli_errors() {
    use CliError::*;
    #[rustfmt::skip]
    let errors = [
        UnexpectedCommand,
        NothingToSet,
        MissingInitArguments,
        OptionAsValue { option: "<option>".into(), next: "<next>".into() },
        UnknownOption { option: "<option>".into() },
        InvalidAnswer { expected: "<expected>" },
        WizardAborted,
        UnreadableInput { name: "<name>".into(), source: io_error() },
        UndecodableInput { name: "<name>".into(), reason: "<reason>".into() },
        RichTextInput { name: "<name>".into() },
        OutputUnwritable { output_directory: "<output_directory>".into(), source: io_error() },
        NoHandoff { name: name() },
        NoPurgeTarget,
        PurgeNotConfirmed,
        UnknownReplyRecipient { id: id(), source: Error::from(io_error()).into() },
        SyncFailed { source: Error::from(io_error()).into() },
        WaitTimedOut { timeout_seconds: 7, is_for_reply: false },
        CheckInputTooLarge,
        CheckFindings { finding_count: 7, unchecked: None },
        CheckIncomplete { unchecked: UncheckedFiles(vec!["<path>".into()]) },
        CheckUnreadable { name: "<name>".into(), parts: vec!["<part>".into()] },
        ReleaseNeedsTerminal,
        StillHeld,
        Unreleasable { id: id(), violations: Vec::new() },
        McpActingAs,
        McpStopped { source: io_error().into() },
        McpArguments { source: serde_path_to_error::deserialize::<_, Vec<u8>>(serde_json::json!([""])).unwrap_err() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn client_errors() {
    use ClientError::*;
    #[rustfmt::skip]
    let errors = [
        Spawn { program: "<program>", source: io_error() },
        WakeSocket { source: io_error() },
        WakeCommand { program: "<program>", subcommand: "<subcommand>", reason: "<reason>".into() },
        Preflight { program: "<program>", subcommand: "<subcommand>", reason: "<reason>".into() },
        NotConfined { client_name: "<client_name>", check_command: "<check_command>", working_directory: "<working_directory>".into(), reason: "<reason>".into() },
        NoWorker { client_name: "<client_name>" },
        NoStatusLine { client_name: "<client_name>" },
        MissingWorkingDirectory { path: "<path>".into() },
        TurnTimedOut { program: "<program>", timeout_seconds: 7 },
        TurnFailed { program: "<program>", reason: "<reason>".into() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn command_errors() {
    use CommandError::*;
    #[rustfmt::skip]
    let errors = [
        EmptyWorkerReply,
        ReturnNeedsAgent { sender: name() },
        InvalidReturnNote,
        NameBound { name: name() },
        AlreadyClosed { id: id() },
        InvalidPrivateTerm,
        UnknownPrivateTerm,
        NothingToPurge,
        Recalled { sender: name() },
        NotRecipient { id: id(), name: name() },
        NotSender { sender: name() },
        NotSentFromHere,
        ReplacementHeld { original: id() },
        NameTaken { name: name() },
        InvalidAbout,
        ReservedOrigin,
        UnknownOrigin { origin: origin() },
        EditConflict { reason: "<reason>".into() },
        NoLiveSession { names: vec![name()] },
        UnknownLetter { id: id() },
        SessionIdTooLong { limit: 7 },
        AlreadyEnded { id: id(), status: DeliveryStatus::Held },
        BlankWorkingNote,
        WorkingNoteTooLong,
        MailboxRemoved { name: name() },
        NeverSent { id: id() },
        AmbiguousId { candidates: vec![id()] },
        UnknownHeldLetter { id: id() },
        NotLocalAgent { name: name() },
        CloseRecalled { id: id() },
        NotClosable { id: id() },
        RateLimited { limit: RateLimit::Sender { sender: name(), limit: 7 } },
        Held { id: id(), violations: Vec::new(), notes: Vec::new() },
        NotADirectory { path: "<path>".into() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn config_errors() {
    use ConfigError::*;
    #[rustfmt::skip]
    let errors = [
        NoUserHome { variable: "<variable>" },
        UnexpandedPath { name: "<name>", path: "~/<path>".into() },
        InvalidEnrolment { path: "<path>".into(), line: 7 },
        UndecodablePrivateTerms { path: "<path>".into(), reason: "<reason>".into() },
        RichTextPrivateTerms { path: "<path>".into() },
        InvalidSettings { path: "<path>".into(), reason: "<reason>".into() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn corruption_errors() {
    use CorruptionError::*;
    #[rustfmt::skip]
    let errors = [
        MissingTip,
        FailedIntegrityCheck { path: "<path>".into() },
        IndexVersion,
        MissingIndexRow,
        FailedRepoCheck,
        LostState { cause: "<cause>" },
        Database { source: rusqlite::Error::InvalidQuery },
        UnreadableRow { source: rusqlite::Error::InvalidQuery },
        Repo { source: git2::Error::from_str("<source>") },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn dashboard_errors() {
    use DashboardError::*;
    #[rustfmt::skip]
    let errors = [
        NoTerminal,
        Panicked,
        InvalidPreferences(yaml::parse::<u8>(b"x").unwrap_err()),
        InvalidKey { input: "<input>".into() },
        UnknownAction { name: "<name>".into(), nearest: "<nearest>".into() },
        KeyConflict { key: "<key>".into(), actions: ["<first>", "<second>"] },
        TextKeyInComposer { key: "<key>".into(), action: "<action>" },
        UnknownTheme { name: "<name>".into(), known: vec!["<known>".into()] },
        UndecodableTheme(text::decode(b"\xff").unwrap_err()),
        InvalidTheme(yaml::parse::<u8>(b"x").unwrap_err()),
        UnknownRole { role: "<role>".into(), known: &["<known>"] },
        InvalidColor { input: "<input>".into() },
        InvalidInteger { input: "<input>".into() },
        MissingAgentName,
        MissingRemoteUrl,
        PurgeNotConfirmed { expected: "<expected>" },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn draft_errors() {
    use DraftError::*;
    #[rustfmt::skip]
    let errors = [
        FrontMatterTooLarge,
        PersistNeedsFyi,
        SealingForbidden,
        NoOrigin { known: vec![origin()] },
        BlankBody,
        BodyTooLarge,
        BlankSubject,
        SubjectTooLong,
        OptionsNeedQuestion,
        InvalidOptionCount { count: 1 },
        InvalidOption { number: 2 },
        DuplicateOption { number: 2 },
        NoOptions,
        ChoiceOutOfRange { choice: 3, count: 2 },
        ChoiceInQuestion,
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn identity_errors() {
    use IdentityError::*;
    #[rustfmt::skip]
    let errors = [
        Unclaimed { markers: vec!["<markers>"] },
        RemoteAgent { name: name(), machines: vec![name()] },
        NotAnAgent { name: name() },
        NoSession,
        BlankSessionId,
        MissingSessionId { session_variable: "<session_variable>", markers: vec!["<markers>"] },
        UnsupportedClient { name: "<name>", variable: "<variable>" },
        UnknownSession { client_name: "<client_name>", program: "<program>", markers: vec!["<markers>"] },
        NestedClients { names: ["<first>", "<second>"], variables: ["<first>", "<second>"] },
        FoundersOnly { command: "<command>".into(), markers: vec!["<markers>"] },
        NotHeldSender { sender: name() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn platform_errors() {
    use PlatformError::*;
    #[rustfmt::skip]
    let errors = [
        ProgramTimedOut { program: "<program>".into() },
        ProgramFailed { program: "<program>".into() },
        ProgramReported { program: "<program>".into(), stderr: "<stderr>".into() },
        Plist { source: plist::Value::from_reader_xml(&b""[..]).unwrap_err() },
        NoNotifier,
        NotWebUrl,
        NoBrowser,
        Editor { editor: "<editor>".into(), failure: EditorFailure::InvalidCommand },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn setup_errors() {
    use SetupError::*;
    #[rustfmt::skip]
    let errors = [
        FleetExists,
        GitMissing { source: Error::from(io_error()).into() },
        RemoteUnreachable { url: "<url>".into(), https_url: None, source: Error::from(io_error()).into() },
        RemoteUnreachable { url: "<url>".into(), https_url: Some("<https_url>".into()), source: Error::from(io_error()).into() },
        PublicRemote { url: "<url>".into() },
        NoRepo { path: "<path>".into() },
        InvalidBranch { branch: "<branch>".into() },
        LocalFleet,
        NonUtf8Path { path: "<path>".into() },
        TemporaryBinary { path: "<path>".into() },
        CreatedRepoUnknown { name: "<name>".into() },
        ProfileInUse { profile: "<profile>".into(), data_directory: "<data_directory>".into() },
        InvalidManifest { path: "<path>".into() },
        InvalidSettingsFile { path: "<path>".into(), source: DocumentError::Encoding { reason: "<reason>".into() } },
        ConcurrentEdit { path: "<path>".into() },
        NotInRepo { source: Error::from(io_error()).into() },
        HookBackupExists { path: "<path>".into() },
        HookFileNotText { path: "<path>".into() },
        HookNotDurable { path: "<path>".into(), manager: "<manager>" },
        HooksDisabled { path: "<path>".into() },
        SchedulerStart { job: "<job>".into(), source: Error::from(io_error()).into() },
        RolledBack { source: Error::from(io_error()).into() },
        RollbackFailed { source: Error::from(io_error()).into(), rollback_error: Error::from(io_error()).into(), backup_directory: "<backup_directory>".into() },
        DirectoryUnwritable { path: "<path>".into(), source: io_error() },
        ChecksFailed { checks: vec!["<checks>".into()] },
        ProbeHeld,
        ProbeMissing { id: id() },
        ProbeUndelivered { id: id(), recipient: name(), remote_machines: vec![name()] },
        DemoDirectoryNotEmpty { path: "<path>".into() },
        InvalidDemoScript { reason: "<reason>".into() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn storage_errors() {
    use StorageError::*;
    #[rustfmt::skip]
    let errors = [
        ReadOnlyHome { path: "<path>".into(), action: "<action>".into() },
        NoFleet { path: "<path>".into() },
        LostFile { path: "<path>".into() },
        CloneWithoutRemote { path: "<path>".into() },
        ScrubBlocked,
        RequestTooLarge { size: 7, limit: 7 },
        SpoolFull { limit: 7, path: "<path>".into() },
        NotInClone,
        NewerSchema,
        StateReplaced,
        SchemaMismatch,
        Busy { source: rusqlite::Error::InvalidQuery },
        Database { source: rusqlite::Error::InvalidQuery },
        Repo { source: git2::Error::from_str("<source>") },
        UnreadableJson { category: serde_json::error::Category::Eof },
        SpoolUnwritable { source: Error::from(io_error()).into() },
        GitUnavailable { source: io_error() },
        UnreadableStagedFile { source: io_error() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn sync_errors() {
    use SyncError::*;
    #[rustfmt::skip]
    let errors = [
        Unwritable(Error::from(io_error()).into()),
        AlreadyEnrolled { url: "<url>".into(), machine: name() },
        RegistrationConflict { reason: "<reason>".into() },
        NoFleetOnBranch { url: "<url>".into(), branch: "<branch>".into() },
        NoLocalBranch,
        PrivateTermsMissing { cause: "<cause>".into() },
        MachineRetired { machine: name() },
        PushRedirected,
        NoRoster,
        BranchMissing,
        PushRefused { reason: "<reason>".into() },
        RemoteBusy,
        UnreadableEntry { reason: "<reason>".into() },
        LetterReturned { explanation: "<explanation>".into() },
        AgentNameLost,
        SharedBranch { branch: "<branch>".into() },
        NoBranchToRewrite,
        RewriteRefused { source: GitError { reason: "<reason>".into(), timed_out: false } },
        RewriteContended,
        PurgeRunning,
        LockTimeout,
        Unreachable { url: "<url>".into(), is_local: false, https_url: None, source: GitError { reason: "<reason>".into(), timed_out: false } },
        NothingToMove,
        ForeignBranch { branch: "<branch>".into() },
        FleetReplaced,
        PublicRemote { url: "<url>".into(), stage: VisibilityStage::NewRemote },
        UnknownVisibility { url: "<url>".into(), stage: VisibilityStage::NewRemote, source: GitError { reason: "<reason>".into(), timed_out: false } },
        RegistrationRefused { source: Error::from(io_error()).into() },
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn address_errors() {
    use AddressError::*;
    #[rustfmt::skip]
    let errors = [
        NoRecipient,
        Unknown { name: None, nearest: "<nearest>".into(), known: vec![name()] },
        OwnAddress(name()),
        MachineRetired(name()),
        VacantRole { role: name(), candidates: vec![name()] },
        AmbiguousRole { role: name(), candidates: vec![name()] },
        EmptyGroup(name()),
        Roster(RosterError::UnknownMailbox { name: name(), nearest: None }),
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn key_errors() {
    use KeyError::*;
    #[rustfmt::skip]
    let errors = [
        Signing(io_error().into()),
        DamagedSealKey,
        Encryption(io_error().into()),
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn pins_errors() {
    use PinsError::*;
    #[rustfmt::skip]
    let errors = [
        NewerFormat,
        InvalidFleetFile(yaml::parse::<u8>(b"x").unwrap_err().into()),
        LastMachine(name()),
        PendingClaim { claimant: name(), file: RosterFile::Fleet },
        Edit(RosterEditError::NameTaken(name())),
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn roster_errors() {
    use RosterError::*;
    #[rustfmt::skip]
    let errors = [
        UnknownMailbox { name: name(), nearest: None },
        UnknownMachine { name: name(), known: vec![name()] },
        MailboxOff(name()),
        MailboxRetired { name: name(), successor: None },
        UnsupportedFormat(7),
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn roster_edit_errors() {
    use RosterEditError::*;
    #[rustfmt::skip]
    let errors = [
        NameTaken(name()),
        MachineNameTaken(name()),
        MachineRetired(name()),
        OriginIsFirm(origin()),
        OwnSuccessor(name()),
        AmbiguousLabel(name()),
        NotAnAgent(name()),
        Roster(RosterError::UnknownMailbox { name: name(), nearest: None }),
    ];
    insta::assert_snapshot!(format_reports(errors));
}

#[test]
fn value_errors() {
    use ValueError::*;
    #[rustfmt::skip]
    let errors = [
        InvalidName,
        InvalidOrigin,
        OriginContainsSeparator,
        InvalidId,
        InvalidContentHash,
        InvalidKind { alternative: "<alternative>" },
        InvalidDate,
        AmbiguousDate,
        InvalidSnoozeEnd,
        SnoozeInPast,
        InvalidReferenceLength,
        NonNumericPullRequest,
        EmptyReferenceValue,
    ];
    insta::assert_snapshot!(format_reports(errors));
}
