//! Acquires, writes to and restores the terminal.

use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{self, BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use crossterm::{cursor, execute, queue};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::tui::panes::Frame;

/// Enables click and wheel events only. crossterm's command would also enable motion events.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// Shared with the panic hook, which can run on any thread.
static IS_ACQUIRED: AtomicBool = AtomicBool::new(false);

/// A guard that holds the terminal in raw mode on the alternate screen. The terminal is restored on
/// drop, and before a panic message is printed.
pub struct Screen {
    last_frame: Frame,
}

impl Screen {
    pub fn acquire(mouse: bool) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let previous_hook = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                restore_terminal();
                previous_hook(panic);
            }));
        });
        terminal::enable_raw_mode()?;
        IS_ACQUIRED.store(true, Ordering::SeqCst);
        let screen = Self {
            last_frame: Frame::default(),
        };
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            EnableBracketedPaste,
            cursor::Hide
        )?;
        screen.capture_mouse(mouse)?;
        Ok(screen)
    }

    pub(super) fn get_size() -> io::Result<Size> {
        terminal::size().map(Size::from)
    }

    /// Returns false once the terminal has closed, whether or not SIGHUP was delivered.
    pub(super) fn is_connected() -> bool {
        rustix::termios::tcgetattr(io::stdin()).is_ok()
    }

    /// Whether a panic on another thread has restored the terminal.
    pub(super) fn is_released(&self) -> bool {
        !IS_ACQUIRED.load(Ordering::SeqCst)
    }

    pub(super) fn capture_mouse(&self, on: bool) -> io::Result<()> {
        execute!(io::stdout(), Print(if on { MOUSE_ON } else { MOUSE_OFF }))
    }

    pub(super) fn copy_to_clipboard(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Forces a full redraw, because a resize reflows the terminal's contents.
    pub(super) fn invalidate(&mut self) {
        self.last_frame = Frame::default();
    }

    /// Writes the difference from the last frame in one write. An identical frame writes nothing.
    pub(super) fn write_frame(&mut self, frame: Frame) -> io::Result<()> {
        if frame == self.last_frame || self.is_released() {
            return Ok(());
        }
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate, cursor::Hide)?;
        if frame.buffer.area != self.last_frame.buffer.area {
            self.last_frame.buffer = Buffer::empty(frame.buffer.area);
            queue!(bytes, Clear(ClearType::All))?;
        }
        CrosstermBackend::new(&mut bytes)
            .draw(self.last_frame.buffer.diff(&frame.buffer).into_iter())?;
        if let Some(position) = frame.cursor {
            queue!(bytes, cursor::MoveTo(position.x, position.y), cursor::Show)?;
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.last_frame = frame;
        let mut out = io::stdout().lock();
        out.write_all(&bytes)?;
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Errors are ignored: they mean that the terminal no longer exists.
fn restore_terminal() {
    if IS_ACQUIRED.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            Print(MOUSE_OFF),
            DisableBracketedPaste,
            ResetColor,
            terminal::LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}
