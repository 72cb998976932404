//! Runs the dashboard with no terminal: each effect is carried out before the next key.

use std::collections::VecDeque;

use crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use jiff::SignedDuration;
use postbox::internals::tui::{self, App, ColorDepth, Effect, Event, Key, jobs};
use ratatui::layout::Size;
use unicode_width::UnicodeWidthStr;

use super::agency::Agency;
use crate::support::prove_founder;

pub struct Driver {
    pub agency: Agency,
    app: App,
    /// The effects that need a terminal.
    pub terminal_effects: Vec<Effect>,
}

impl Driver {
    pub fn open(agency: Agency) -> Self {
        agency.set_minutes_ago(0);
        let size = Size::new(140, 36);
        let app = jobs::load_app(&agency.laptop, ColorDepth::Rgb, size).unwrap();
        let mut driver = Self {
            agency,
            app,
            terminal_effects: Vec::new(),
        };
        driver.send_event(Event::Resize(size));
        driver
    }

    pub fn send_event(&mut self, event: Event) -> &mut Self {
        let (engine, mut events) = (&self.agency.laptop, VecDeque::from([event]));
        while let Some(event) = events.pop_front() {
            self.agency.set_minutes_ago(0);
            for effect in tui::update(&mut self.app, event, self.agency.now) {
                match effect {
                    Effect::Load(query) => events.push_back(Event::Loaded(
                        query.clone(),
                        jobs::execute_query(engine, &query),
                    )),
                    Effect::Run(command) => events.push_back(Event::CommandFinished(
                        command.clone(),
                        jobs::execute_command(engine, prove_founder(engine), &command),
                    )),
                    Effect::Sync(reason) => events.push_back(Event::SyncFinished(jobs::run_sync(
                        engine,
                        reason,
                        &|_| {},
                    ))),
                    Effect::Highlight(blocks) => {
                        events.push_back(Event::Highlighted(tui::highlight_blocks(blocks)))
                    }
                    other => self.terminal_effects.push(other),
                }
            }
        }
        tui::draw_frame(&mut self.app);
        self
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.send_event(Event::Resize(Size::new(width, height)))
    }

    /// Keys as `dashboard.yaml` names them, separated by spaces.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        keys.split(' ').fold(self, |driver, key| {
            driver.send_event(Event::Key(key.parse::<Key>().unwrap().into()))
        })
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        let code = |c| {
            if c == '\n' {
                KeyCode::Enter
            } else {
                KeyCode::Char(c)
            }
        };
        text.chars().fold(self, |driver, c| {
            driver.send_event(Event::Key(code(c).into()))
        })
    }

    /// Runs a command by its words in the palette.
    pub fn run_command(&mut self, words: &str) -> &mut Self {
        self.press("ctrl+k").type_text(words).press("enter")
    }

    /// Opens the sidebar item or letter that matches `words`, through Find.
    pub fn find(&mut self, words: &str) -> &mut Self {
        self.press("/").type_text(words).press("enter")
    }

    pub fn advance_clock(&mut self, seconds: i64) -> &mut Self {
        self.agency.now += SignedDuration::from_secs(seconds);
        self.send_event(Event::Tick)
    }

    /// Clicks the last occurrence of `text` on the screen.
    pub fn click(&mut self, text: &str) -> &mut Self {
        let screen = self.assert_contains(text).render_text();
        let (row, column) = (0..)
            .zip(screen.lines())
            .filter_map(|(row, line)| Some((row, line[..line.find(text)?].width() as u16)))
            .last()
            .unwrap();
        self.send_event(Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }))
    }

    pub fn render_frame(&mut self) -> tui::Frame {
        tui::draw_frame(&mut self.app)
    }

    pub fn render_text(&mut self) -> String {
        let buffer = self.render_frame().buffer;
        let rows = buffer.content.chunks(usize::from(buffer.area.width).max(1));
        let text = |row: &[ratatui::buffer::Cell]| {
            row.iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .replace('\u{a0}', " ")
        };
        rows.map(|row| format!("{}\n", text(row).trim_end()))
            .collect()
    }

    #[track_caller]
    pub fn assert_contains(&mut self, text: &str) -> &mut Self {
        let screen = self.render_text();
        assert!(
            screen.contains(text),
            "{text:?} is not on the screen:\n{screen}"
        );
        self
    }

    #[track_caller]
    pub fn assert_not_contains(&mut self, text: &str) -> &mut Self {
        let screen = self.render_text();
        assert!(
            !screen.contains(text),
            "{text:?} is on the screen:\n{screen}"
        );
        self
    }
}
