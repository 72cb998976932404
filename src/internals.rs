//! What the tests, benchmarks and fuzz targets use. It is not a stable interface.

pub use crate::error::{Error, ErrorKind, Result};

pub mod automation {
    pub mod fast_poll {
        pub use crate::automation::fast_poll::{get_poll_interval, is_watcher_running};
    }

    pub mod lan {
        pub use crate::automation::lan::{accept_signal, create_signal};
    }

    pub mod keep_alive {
        pub use crate::automation::keep_alive::take_restart_request;
    }

    pub mod notifications {
        pub use crate::automation::notifications::{NotificationTrigger, take_notification};
    }

    pub mod usage {
        pub use crate::automation::usage::record_usage;
    }

    pub mod wake {
        pub use crate::automation::wake::{WakeRequest, take_wake_request};
    }

    pub mod worker {
        pub use crate::automation::worker::{WorkerOutput, finish_job, take_job};
    }
}

pub mod cli {
    pub use crate::cli::Cli;
}

pub mod clients {
    pub use crate::clients::{Caller, Session};

    pub mod hook {
        pub use crate::clients::hook::{ActivityEvent, HookEventKind};
    }
}

pub mod commands {
    pub mod attachments {
        pub use crate::commands::attachments::{DownloadOptions, save_attachments};
    }

    pub mod away {
        pub use crate::commands::away::{parse_away, set_away};
    }

    pub mod forward {
        pub use crate::commands::forward::{ForwardRequest, forward_letter};
    }

    pub mod take {
        pub use crate::commands::take::take_ask;
    }

    pub mod binding {
        pub use crate::commands::binding::claim_agent;
    }

    pub mod check {
        pub use crate::commands::check::check_for_mail;
    }

    pub mod delivery {
        pub use crate::commands::delivery::{HookEvent, handle_event};
    }

    pub mod enrol {
        pub use crate::commands::enrol::{EnrolmentRequest, enrol_machine};
    }

    pub mod held {
        pub use crate::commands::held::release_letter;
    }

    pub mod private_terms {
        pub use crate::commands::private_terms::add_terms;
    }

    pub mod read {
        pub use crate::commands::read::{
            acknowledge_letters, confirm_letters, list_pending, offer_letters,
        };
    }

    pub mod recall {
        pub use crate::commands::recall::{RecallOutcome, recall_letter};
    }

    pub mod resend {
        pub use crate::commands::resend::resend_all;
    }

    pub mod roster {
        pub use crate::commands::roster::{
            accept_machine, add_agents, add_origins, move_agent, switch_off,
        };
    }

    pub mod send {
        pub use crate::commands::send::{SendOptions, SendResult, build_reply_draft, send_letter};
    }
}

pub mod config {
    pub use crate::config::{Client, DeliveryMode, Enrolment, RemoteConfig};
}

pub mod engine {
    pub use crate::engine::{Actor, Engine, FounderProof, Marker};

    pub mod attachments {
        pub use crate::engine::attachments::stage_attachment;
    }

    pub mod document_reader {
        pub use crate::engine::document_reader::read_document;
    }

    pub mod identity {
        pub use crate::engine::identity::require_founder;
    }

    pub mod policy {
        pub use crate::engine::policy::load_private_terms;
    }
}

pub mod error {
    pub use crate::error::{StorageError, SyncError};
}

pub mod mail {
    pub use crate::mail::{
        Attachment, AttachmentName, AuthorKind, ContentHash, DeliveryStatus, Draft, Envelope,
        Event, FileHash, Fleet, Handoff, Header, Id, Kind, Letter, LetterKey, MailboxState, Name,
        Origin, ParseError, Persist, ProblemKind, Provenance, Roster, ValueError,
    };

    pub mod context {
        pub use crate::mail::context::{ContextBuilder, MAX_BYTES, render_entry};
    }

    pub mod due {
        pub use crate::mail::due::parse;
    }

    pub mod layout {
        pub use crate::mail::layout::{PathKind, classify_path, letter_path};
    }

    pub mod query {
        pub use crate::mail::query::{LetterQuery, QueryContext, QueryText};
    }

    pub mod when {
        pub use crate::mail::when::parse_past_instant;
    }

    pub mod parser {
        pub use crate::mail::parser::{ParsedLetter, SIGNATURE_PREFIX, parse_letter};
    }
}

pub mod platform {
    pub use crate::platform::{Clock, Process};

    pub mod failpoint {
        pub use crate::platform::failpoint::{crash_after, reach};
    }

    pub mod files {
        pub use crate::platform::files::{get_file_identity, remove_if_present, write_atomically};
    }
}

pub mod query {
    pub use crate::query::{
        get_agent_page, get_last_viewed, get_letter, get_machine_usage, get_status, get_thread,
        list_drafts, list_held, list_machines, list_problems, list_tasks, list_threads,
        search_letters,
    };

    pub mod views {
        pub use crate::query::views::{AttentionReason, LetterView, ThreadFilter};
    }
}

pub mod setup {
    pub mod init {
        pub use crate::setup::init::{Request, run};
    }

    pub mod install {
        pub use crate::setup::install::InstallManifest;
    }
}

pub mod store {
    pub use crate::store::{Index, StateDatabase};

    pub mod state {
        pub use crate::store::state::{Durability, Notification, SyncState, TickState};

        pub mod records {
            pub use crate::store::state::records::{
                LastViewed, PublishedPresence, VisibilityCheck,
            };
        }
    }
}

pub mod sync {
    pub use crate::sync::SyncMode;
}

pub mod text {
    pub use crate::text::{join_with_commas, to_single_line};
}

pub mod trust {
    pub use crate::trust::{Namespace, Signer};

    pub mod signal {
        pub use crate::trust::signal::{Signal, SignalKind, UnverifiedSignal};
    }
}

pub mod tui {
    pub use crate::tui::{
        App, ColorDepth, Effect, Event, Frame, Key, Screen, draw_frame, highlight_blocks,
        render_key_reference, update,
    };

    pub mod jobs {
        pub use crate::tui::jobs::{execute_command, execute_query, load_app, run_sync};
    }
}

pub mod wall {
    pub use crate::wall::{Class, Finding, Gate, Policy, Release};

    pub mod document {
        pub use crate::wall::document::{Document, Reason, Section, Unreadable, strip_location};
    }
}
