//! A two-machine fixture, built in-process with a clock that the test controls.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};
use postbox::internals::clients::Session;
use postbox::internals::commands::enrol::EnrolmentRequest;
use postbox::internals::commands::send::{SendOptions, SendResult};
use postbox::internals::commands::{binding, check, enrol, read, roster, send};
use postbox::internals::config::{Client, Enrolment, RemoteConfig};
use postbox::internals::engine::{Actor, Engine};
use postbox::internals::mail::{Draft, Id, Kind, Name};
use postbox::internals::platform::Clock;
use postbox::internals::query;
use postbox::internals::query::views::LetterView;
use postbox::internals::sync::SyncMode;
use tempfile::TempDir;

use crate::support::{FleetTemplate, create_scratch_directory};

/// 2027-01-06T11:30:30Z.
pub const WEDNESDAY: Timestamp = Timestamp::constant(1_799_235_030, 0);
pub const PHONE: &str = "+1 202 555 0143";

const DECK_BODY: &str = "The client accepted the new structure. Two changes:

1. Slide 6 now shows the **quarterly** figures.
2. Pricing moves to the [appendix](docs/harbour/deck-v3.md).

Can it go out on Friday?";

pub fn parse_name(name: &str) -> Name {
    name.parse().unwrap()
}

pub fn build_draft(to: &str, kind: Kind, subject: &str, body: &str) -> Draft {
    Draft {
        to: to.into(),
        kind,
        origin: "harbour-co".into(),
        subject: subject.into(),
        body: body.into(),
        ..Draft::default()
    }
}

pub struct Agency {
    pub directory: TempDir,
    pub now: Timestamp,
    /// Maya's, with Aimee and Daisy. The dashboard runs here.
    pub laptop: Engine,
    /// Noor's, with Craig.
    pub mini: Engine,
}

impl Agency {
    /// The fixture at 11:30 on a Wednesday.
    pub fn new() -> Self {
        static TEMPLATE: LazyLock<FleetTemplate> =
            LazyLock::new(|| Agency::build_template(WEDNESDAY));
        Self::open(TEMPLATE.instantiate(), WEDNESDAY)
    }

    /// The fixture at the system time, for tests that run the binary.
    pub fn at_system_time() -> Self {
        static TEMPLATE: LazyLock<FleetTemplate> =
            LazyLock::new(|| Agency::build_template(Timestamp::now()));
        Self::open(TEMPLATE.instantiate(), Timestamp::now())
    }

    fn open(directory: TempDir, now: Timestamp) -> Self {
        let clock = Clock::in_zone(TimeZone::UTC);
        let open_engine = |machine| Engine::new(directory.path().join(machine), clock.clone());
        let agency = Self {
            laptop: open_engine("laptop"),
            mini: open_engine("mini"),
            directory,
            now,
        };
        agency.set_minutes_ago(0);
        agency
    }

    fn build_template(now: Timestamp) -> FleetTemplate {
        let directory = Self::with_mail(now).directory;
        FleetTemplate::capture(directory.path())
    }

    fn with_mail(now: Timestamp) -> Self {
        let agency = Self::empty(now);
        let Self { laptop, mini, .. } = &agency;
        for (engine, agents) in [(laptop, &["aimee", "daisy"][..]), (mini, &["craig"])] {
            for &agent in agents {
                roster::add_agents(engine, &[parse_name(agent)]).unwrap();
                binding::claim_agent(
                    engine,
                    &parse_name(agent),
                    &Session::from_id(format!("chat-{agent}"), Client::Claude),
                    false,
                )
                .unwrap();
            }
        }
        [mini, laptop].into_iter().for_each(run_full_sync);
        let today = TimeZone::UTC.to_datetime(now).date();

        agency.set_minutes_ago(3_100);
        let first = send_draft(
            laptop,
            "aimee",
            &build_draft(
                "craig",
                Kind::Fyi,
                "Deck revisions",
                "Draft two is ready for review.",
            ),
        );
        agency.set_minutes_ago(3_000);
        run_full_sync(mini);
        let deck = build_draft("maya", Kind::Question, "Re: Deck revisions", DECK_BODY);
        send_draft(
            mini,
            "craig",
            &Draft {
                reply_to: Some(first),
                due: Some(today.saturating_add(2.days())),
                ..deck
            },
        );
        run_full_sync(mini);
        agency.set_minutes_ago(2_950);
        let invoice = build_draft(
            "craig",
            Kind::Question,
            "Invoice 114 is unpaid",
            "Shall we send the second reminder?",
        );
        send_draft(
            laptop,
            "aimee",
            &Draft {
                due: Some(today.saturating_sub(1.days())),
                ..invoice
            },
        );
        agency.set_minutes_ago(190);
        let launch = send_draft(
            laptop,
            "aimee",
            &build_draft(
                "daisy",
                Kind::HeadsUp,
                "Launch date",
                "The client asks for the 14th.",
            ),
        );
        agency.set_minutes_ago(130);
        read::acknowledge_letters(laptop, &Actor::new(parse_name("daisy")), &[launch]).unwrap();
        agency.set_minutes_ago(70);
        let notes = format!("Thanks for the call.\n\nWith any questions, ring {PHONE} today.");
        send_draft(
            laptop,
            "daisy",
            &build_draft("craig", Kind::Fyi, "Call notes", &notes),
        );
        agency.set_minutes_ago(0);
        run_full_sync(laptop);
        agency
    }

    /// Two founders, and nothing else yet.
    pub fn empty(now: Timestamp) -> Self {
        let agency = Self::open(create_scratch_directory(), now);
        agency.set_minutes_ago(3_200);
        let url = agency.create_bare_repo("northwind-agents.git");
        for (engine, founder, machine) in [
            (&agency.laptop, "maya", "laptop"),
            (&agency.mini, "noor", "mini"),
        ] {
            let remote = RemoteConfig {
                url: url.clone(),
                branch: "postbox".into(),
                git_config: Vec::new(),
                git_env: Default::default(),
            };
            let origins = if founder == "maya" {
                &["northwind", "harbour-co"][..]
            } else {
                &[]
            };
            let request = EnrolmentRequest {
                enrolment: Enrolment {
                    machine: parse_name(machine),
                    founder: parse_name(founder),
                    remote,
                },
                origins: origins
                    .iter()
                    .map(|origin| origin.parse().unwrap())
                    .collect(),
                replaces: None,
                chose_branch: false,
                allow_public: false,
            };
            enrol::enrol_machine(engine, &request, &|_| {}).unwrap();
        }
        agency
    }

    pub fn create_bare_repo(&self, name: &str) -> String {
        let path = self.directory.path().join(name);
        let repo = git2::Repository::init_bare(&path).unwrap();
        let mut config = repo.config().unwrap();
        config.set_bool("receive.autogc", false).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// Sets the clock to `minutes` before `self.now`.
    pub fn set_minutes_ago(&self, minutes: i64) {
        let clock = self.laptop.clock();
        clock.advance(self.now.duration_since(clock.now()) - SignedDuration::from_mins(minutes));
    }

    /// Syncs `mini` and returns its view of the newest letter that matches `words`.
    pub fn find_on_peer(&self, words: &str) -> Option<LetterView> {
        run_full_sync(&self.mini);
        let found = query::search_letters(&self.mini, words, 1)
            .unwrap()
            .items
            .pop()?;
        query::get_thread(&self.mini, &found.id)
            .unwrap()
            .into_iter()
            .find(|letter| letter.id == found.id)
    }
}

pub fn run_full_sync(engine: &Engine) {
    check::check_for_mail(engine, SyncMode::Full, &|_| {}).unwrap();
}

pub fn send_draft(engine: &Engine, from: &str, draft: &Draft) -> Id {
    send_with_options(engine, from, draft, SendOptions::default())
}

/// Stores the letter without pushing it.
pub fn queue_draft(engine: &Engine, from: &str, draft: &Draft) -> Id {
    let options = SendOptions {
        no_push: true,
        ..SendOptions::default()
    };
    send_with_options(engine, from, draft, options)
}

fn send_with_options(engine: &Engine, from: &str, draft: &Draft, options: SendOptions) -> Id {
    match send::send_letter(engine, &Actor::new(parse_name(from)), draft, options).unwrap() {
        SendResult::Sent(sent) => sent.letter.id,
        SendResult::Held(held) => held.letter.id,
    }
}
