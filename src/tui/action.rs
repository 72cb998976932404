//! The action table: the single source for key bindings, the footer, help, the palette, menus,
//! mouse targets and the key reference.

use strum::{Display, VariantArray};

/// The screens on which an action's key bindings are active.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Browse,
    Write,
    Both,
}

impl Scope {
    pub fn overlaps(self, other: Self) -> bool {
        self == other || self == Self::Both || other == Self::Both
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray, Display)]
pub enum Group {
    Mail,
    #[strum(to_string = "Reading")]
    Read,
    #[strum(to_string = "Writing")]
    Write,
    #[strum(to_string = "Held letters and drafts")]
    Held,
    #[strum(to_string = "Moving around")]
    Navigation,
    #[strum(to_string = "The fleet")]
    Fleet,
    #[strum(to_string = "The dashboard")]
    General,
}

#[derive(Debug)]
pub struct ActionSpec {
    pub action: Action,
    pub group: Group,
    pub scope: Scope,
    /// Its name in `dashboard.yaml`.
    pub name: &'static str,
    /// Its default keys, separated by spaces.
    pub keys: &'static str,
    /// The short label in the footer.
    pub hint: &'static str,
    pub label: &'static str,
}

macro_rules! actions {
    ($($group:ident { $($action:ident $scope:ident $name:literal $keys:literal $hint:literal $label:literal;)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Action {
            $($($action,)*)*
        }

        pub(super) const ACTION_SPECS: &[ActionSpec] = &[$($(ActionSpec {
            action: Action::$action,
            group: Group::$group,
            scope: Scope::$scope,
            name: $name,
            keys: $keys,
            hint: $hint,
            label: $label,
        },)*)*];
    };
}

actions! {
    Mail {
        Write         Browse "write"          "c"          "write"      "Write a letter";
        Reply         Browse "reply"          "r"          "reply"      "Reply";
        ReplyAll      Browse "reply-all"      "R"          "reply all"  "Reply to everyone";
        Done          Browse "done"           "e"          "done"       "Mark as done, or close the ask";
        DoneWithFyis  Browse "done-fyis"      "E"          "all FYIs"   "Done with all FYIs in this list";
        Snooze        Browse "snooze"         "b"          "snooze"     "Snooze until a time or a reply";
        Undo          Browse "undo"           "z"          "undo"       "Undo done, snooze or triage, or stop a send";
        Mark          Browse "mark"           "space x"    "select"     "Select several rows";
        MarkRange     Browse "mark-range"     "V"          "range"      "Select a range: start it, or end it";
        MarkMatching  Browse "mark-all"       "* ctrl+a"   "select all" "Select all that match";
        Triage        Browse "triage"         "t"          "triage"     "Triage: make a task, or ignore";
        Take          Browse "take"           "T"          "take"       "Take the ask for yourself";
        Nudge         Browse "nudge"          "N"          "nudge"      "Nudge whoever owes the ask";
        Forward       Browse "forward"        "f"          "forward"    "Forward the letter";
        Reassign      Browse "reassign"       "F"          "reassign"   "Reassign the ask, or offer it again";
        Away          Browse "away"           ""           "away"       "Go away with a cover, or come back";
        Recall        Browse "recall"         ""           "recall"     "Recall the letter";
        Resend        Browse "resend"         "S"          "send again" "Send a lost letter again";
        Sync          Browse "sync"           "s"          "check mail" "Check for mail now";
        More          Browse "more"           "m"          "more"       "More things to do with this row";
    }
    Read {
        Find          Browse "find"           "/"          "find"       "Find a name, a letter or a command";
        SaveView      Browse "save-view"      "+"          "save view"  "Save the query as a view";
        RemoveView    Browse "remove-view"    ""           "remove"     "Remove this view";
        Report        Browse "report"         ""           "report"     "Report on these letters";
        Export        Browse "export"         ""           "export"     "Export these letters as Markdown or mbox";
        Earlier       Browse "earlier"        "p ["        "earlier"    "Earlier letter in the thread";
        Later         Browse "later"          "n ]"        "later"      "Later letter in the thread";
        Unfold        Browse "unfold"         "a"          "unfold"     "Unfold or fold the whole thread";
        Source        Browse "source"         "v"          "source"     "Show or hide the Markdown source";
        Copy          Browse "copy"           "y"          "copy"       "Copy the text";
        OpenLink      Browse "open-link"      "o"          "open link"  "Open a link";
        Files         Browse "files"          "O"          "files"      "Preview, open or save the letter's files";
    }
    Write {
        Review        Write  "review"         "ctrl+s"     "review and send" "Review and send";
        NextField     Write  "next-field"     "tab"        "next field" "Next field";
        PreviousField Write  "previous-field" "shift+tab"  "back"       "Previous field";
        NextFinding   Write  "next-problem"   "ctrl+n"     "go to it"   "Go to the next thing to fix";
        RemoveFinding Write  "remove-problem" "ctrl+r"     "remove it"  "Remove what the wall found";
        Preview       Write  "preview"        "ctrl+p"     "preview"    "Switch the preview";
        Attach        Write  "attach"         "ctrl+o"     "attach"     "Attach or remove a file";
        UndoTyping    Write  "undo-typing"    "ctrl+z"     "undo"       "Undo typing";
        RedoTyping    Write  "redo-typing"    "ctrl+y"     "redo"       "Redo typing";
        Editor        Write  "editor"         "ctrl+g"     "editor"     "Open the text in your own editor";
    }
    Held {
        Redact        Both   "redact"         "ctrl+t"     "redact"     "Redact the held letter and send it";
        Release       Both   "release"        "ctrl+l"     "release"    "Release the held letter as it is";
        Return        Both   "return"         ""           "return"     "Return the held letter to its agent, with a note";
        Discard       Both   "discard"        "d ctrl+d"   "discard"    "Discard the draft or held letter";
    }
    Navigation {
        Open          Browse "open"           "enter"      "open"       "Open";
        Back          Both   "back"           "esc"        "back"       "Go back";
        Up            Browse "up"             "up k"       "up"         "Up";
        Down          Browse "down"           "down j"     "down"       "Down";
        Left          Browse "left"           "left h"     "left"       "Pane to the left";
        Right         Browse "right"          "right l"    "right"      "Pane to the right";
        PageUp        Browse "page-up"        "pageup ctrl+b"   "page up"   "A page up";
        PageDown      Browse "page-down"      "pagedown ctrl+f" "page down" "A page down";
        Top           Browse "top"            "g home"     "top"        "To the top";
        Bottom        Browse "bottom"         "G end"      "bottom"     "To the bottom";
        NextPane      Browse "next-pane"      "tab"        "next pane"  "Next pane";
        PreviousPane  Browse "previous-pane"  "shift+tab"  "last pane"  "Previous pane";
        Inboxes       Browse "inboxes"        "1"          "inboxes"    "Go to the inboxes";
        List          Browse "list"           "2"          "list"       "Go to the list";
        Detail        Browse "letter"         "3"          "letter"     "Go to the letter";
        Digest        Browse "digest"         "4"          "digest"     "Go to the fleet digest";
    }
    Fleet {
        Accept        Browse "accept"         "A"          "accept"     "Accept a machine's claim or new rules";
        AddAgent      Browse "add-agent"      ""           "add"        "Add agents";
        Describe      Browse "describe-agent" ""           "describe"   "Describe an agent: its role and groups";
        Delivery      Browse "delivery"       ""           "delivery"   "Choose when an agent is handed its mail";
        Worker        Browse "auto-reply"     ""           "auto-reply" "Switch an agent's auto-reply (worker)";
        KeepAlive     Browse "keep-alive"     ""           "keep alive" "Keep an agent's chat running";
        Limits        Browse "limits"         ""           "limits"     "Set the daily limits on spending";
        Switch        Browse "switch-agent"   ""           "on or off"  "Switch an agent's mailbox on or off";
        MoveAgent     Browse "move-agent"     ""           "move"       "Move an agent to another machine";
        RetireAgent   Browse "retire-agent"   ""           "retire"     "Retire an agent";
        AddOrigin     Browse "add-origin"     ""           "add"        "Add a client as an origin";
        RemoveOrigin  Browse "remove-origin"  ""           "remove"     "Remove an origin";
        AddTerm       Browse "add-private"    ""           "add"        "Add a private term";
        RemoveTerm    Browse "remove-private" ""           "remove"     "Remove a private term";
        RetireMachine Browse "retire-machine" ""           "retire"     "Retire a machine";
        SetRemote     Browse "set-remote"     ""           "move"       "Move the mail to another repo (remote)";
        PurgeLetter   Browse "purge-letter"   ""           "erase"      "Erase this letter for good (purge)";
        PurgeOrigin   Browse "purge-origin"   ""           "erase"      "Erase an origin's mail for good (purge)";
    }
    General {
        Palette       Both   "commands"       "ctrl+k :"   "commands"   "List every command";
        Help          Both   "help"           "?"          "help"       "Help";
        Theme         Both   "theme"          ""           "theme"      "Change the theme";
        OneLineRows   Browse "one-line-rows"  "L"          "row size"   "One-line rows on or off";
        Mouse         Both   "mouse"          "M"          "mouse"      "Mouse on or off (off lets you select text)";
        Suspend       Browse "suspend"        "ctrl+z"     "suspend"    "Suspend to the shell";
        Quit          Both   "quit"           "q ctrl+c"   "quit"       "Quit";
    }
}

impl Action {
    pub fn spec(self) -> &'static ActionSpec {
        &ACTION_SPECS[self as usize]
    }
}
