//! Draws the adapter's [`View`] over the game, with Direct3D 12. It may run on any thread, and never touches the game.

mod board;
mod panels;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use coop_client::{Scaling, Standing, Travel};
use hudhook::hooks::dx12::ImguiDx12Hooks;
use hudhook::imgui::{self, StyleColor, Ui};
use hudhook::{BeforeWndProc, Hudhook, ImguiRenderLoop, MessageFilter, RenderContext};
use kh2_adapter::{Capability, Desktop, MenuView, OverlaySettings, Page, View};
use windows::Win32::Foundation::{HWND, LPARAM, WPARAM};
use windows::Win32::UI::WindowsAndMessaging::WM_CHAR;

pub(crate) use self::board::{Board, Wish};
use self::panels::{
    DIM, GOLD, capabilities, enemy_rules, feed, menu_item, panel, prompts, roster_entry, test_results, test_step,
};
use crate::app::Clipboard;
use crate::sys::fonts::{self, Fonts};

/// Sizes are for this picture. They grow only as far as both sides do, or on a narrower one the panels would meet.
const DESIGN_SIZE: [f32; 2] = [1280.0, 720.0];

/// Call it on the game's thread, which it holds up for a moment. Hooking suspends every other thread,
/// and from a thread of our own it could catch the game in the middle of presenting.
pub(crate) fn start(board: Arc<Board>) {
    let overlay = Overlay { board: board.clone(), draft: String::new(), fonts: Fonts::default() };
    let hooked = catch_unwind(AssertUnwindSafe(|| Hudhook::builder().with::<ImguiDx12Hooks>(overlay).build().apply()));
    if !matches!(hooked, Ok(Ok(()))) {
        board.note_failure("Direct3D 12 could not be hooked.");
    }
}

struct Overlay {
    board: Arc<Board>,
    draft: String,
    fonts: Fonts,
}

impl ImguiRenderLoop for Overlay {
    fn initialize(&mut self, context: &mut imgui::Context, _: &mut dyn RenderContext) {
        context.set_ini_filename(None);
        context.set_clipboard_backend(Clipboard);
        Fonts::add_latin(context.fonts());
        let style = context.style_mut();
        style.window_rounding = 8.0;
        style.frame_rounding = 3.0;
        style.window_border_size = 0.0;
        style.window_padding = [12.0, 10.0];
        style[StyleColor::WindowBg] = [0.08, 0.06, 0.14, 0.86];
        style[StyleColor::FrameBg] = [0.2, 0.17, 0.3, 1.0];
        style[StyleColor::Header] = [0.66, 0.38, 0.12, 1.0];
    }

    fn before_render(&mut self, context: &mut imgui::Context, renderer: &mut dyn RenderContext) {
        let view = self.board.view();
        self.fonts.cover(players_texts(&view).chain([self.draft.as_str()]), context.fonts(), renderer);
        let io = context.io_mut();
        let growth = f32::min(io.display_size[0] / DESIGN_SIZE[0], io.display_size[1] / DESIGN_SIZE[1]);
        io.font_global_scale = growth.max(0.5) * view.settings.scale.factor() * 17.0 / fonts::PIXELS;
        io.mouse_draw_cursor = view.menu.is_some();
    }

    fn render(&mut self, ui: &mut Ui) {
        if self.board.note_drawn() {
            tracing::info!("the overlay draws");
        }
        let view = self.board.view();
        if self.board.failure().is_none() && catch_unwind(AssertUnwindSafe(|| self.draw(ui, &view))).is_err() {
            self.board.note_failure("It met a fault of its own.");
        }
    }

    /// hudhook panics at half of a UTF-16 pair, as an emoji brings, where no unwinding is possible.
    fn before_wnd_proc(&self, _: HWND, message: u32, unit: WPARAM, _: LPARAM) -> BeforeWndProc {
        if message == WM_CHAR && char::from_u32(unit.0 as u32).is_none() {
            BeforeWndProc::Break
        } else {
            BeforeWndProc::Continue
        }
    }

    fn message_filter(&self, io: &imgui::Io) -> MessageFilter {
        let mut filter = MessageFilter::empty();
        filter.set(MessageFilter::InputKeyboard, io.want_text_input);
        filter.set(MessageFilter::InputMouse, io.want_capture_mouse);
        filter
    }
}

impl imgui::ClipboardBackend for Clipboard {
    fn get(&mut self) -> Option<String> {
        // imgui panics at a NUL.
        self.paste().ok().map(|text| coop_client::plain(&text))
    }

    fn set(&mut self, text: &str) {
        self.copy(text).ok();
    }
}

impl Overlay {
    fn draw(&mut self, ui: &Ui, view: &View) {
        let hud = &view.hud;
        let settings = &view.settings;
        let mut below_party = 0.0;
        if matches!(hud.standing, Standing::Hosting { .. } | Standing::Guest | Standing::InRealm) {
            below_party = panel(ui, settings, "party", [0.0, 0.0], 16.0, false, || {
                for member in &hud.members {
                    roster_entry(ui, member);
                }
                if hud.scaling != Scaling::default() {
                    let _colour = ui.push_style_color(StyleColor::Text, DIM);
                    ui.text_wrapped(format!("Enemies: {}", enemy_rules(hud.scaling)));
                }
                if let Some(realm) = hud.realm.as_ref().filter(|realm| !realm.nearby.is_empty()) {
                    ui.text_colored(DIM, format!("Others here: {}", realm.nearby.len()));
                    for shown in realm.nearby.iter().filter(|other| other.seat.is_some()) {
                        ui.text_wrapped(&shown.name);
                    }
                }
                if hud.travel == Travel::Free {
                    ui.text_colored(GOLD, "Free travel (experimental)");
                }
            });
        }
        let waits = hud.reconnecting || hud.waiting || hud.paused_by.is_some() || hud.scene.is_some() || hud.at_trigger;
        if let Some(test) = view.test {
            panel(ui, settings, "test", [0.5, 0.0], 30.0, false, || test_step(ui, test));
        } else if hud.proposal.is_some() || hud.revive.is_some() || hud.outcome.is_some() || waits {
            panel(ui, settings, "prompt", [0.5, 0.0], 25.0, false, || prompts(ui, hud, settings, view.menu.is_some()));
        }
        if !view.feed.is_empty() {
            feed(ui, settings, &view.feed, below_party);
        }
        if let Some(menu) = &view.menu {
            panel(
                ui,
                settings,
                "menu",
                [1.0, 0.5],
                if matches!(menu.page, Page::Manifest | Page::Capabilities | Page::TestResults | Page::Crash(_)) {
                    36.0
                } else {
                    24.0
                },
                true,
                || self.menu(ui, menu, view),
            );
        }
    }

    fn menu(&mut self, ui: &Ui, menu: &MenuView, view: &View) {
        let standing = match view.hud.standing {
            _ if view.test.is_some() => "testing",
            Standing::StartingToHost => "making a code",
            Standing::Hosting { .. } => "hosting",
            Standing::Joining if view.hud.awaits_friends => "waiting for friends",
            Standing::Joining => "calling the host",
            Standing::Guest => "in a party",
            Standing::InRealm => "in a realm",
            _ => "solo",
        };
        ui.text_colored(GOLD, format!("kh2coop: {standing}"));
        ui.separator();
        match menu.page {
            Page::Capabilities => capabilities(ui, &view.capabilities),
            Page::Manifest => {
                if let Some(manifest) = &view.manifest {
                    ui.text_wrapped(manifest.to_string());
                }
            }
            Page::TestResults => {
                if let Some(results) = &view.test_results {
                    test_results(ui, results);
                }
            }
            Page::Encounters => ui.text_colored(DIM, "From the easiest to the hardest:"),
            Page::WhichSave => ui.text_wrapped("You have a co-op save. Starting over keeps it only as a backup."),
            Page::WhichGame => ui
                .text_wrapped("This save has been played without co-op. Which of your games is it? Items from friends' chests go to the game that earned them."),
            Page::Crash(suspect) => {
                ui.text_wrapped(format!("The game last crashed in this part of co-op: {}.", suspect.title()));
                ui.text_wrapped(match suspect {
                    Capability::Base => "All of co-op needs it, so co-op is off until you start the game again.",
                    _ => "That part is off for now, and you can play together without it.",
                });
                ui.text_wrapped("A report helps us to mend it.");
                ui.separator();
            }
            Page::Realm => {
                if let Some((title, text)) = &menu.realm {
                    ui.text_wrapped(format!("{title}\n{text}").trim_end());
                    ui.separator();
                }
            }
            Page::Recent => {
                for recent in &*view.hud.recent {
                    ui.text_colored(DIM, format!("Party {}: {}", recent.number, recent.attendance));
                }
                ui.separator();
            }
            Page::Settings => {
                let OverlaySettings { scale, margin, .. } = view.settings;
                ui.text_colored(DIM, format!("Size {}%, {}% from the edges", scale.get(), margin.get()));
            }
            Page::Party | Page::Travel | Page::Gate => {}
        }
        for (index, label) in menu.items.iter().enumerate() {
            let _id = ui.push_id_usize(index);
            if menu_item(ui, label, index == menu.cursor) {
                self.board.wish(Wish::Pick(label.clone()));
            }
        }
        ui.separator();
        ui.set_next_item_width(-1.0);
        if ui.input_text("##chat", &mut self.draft).hint("Click here to chat").enter_returns_true(true).build() {
            self.board.wish(Wish::Line(std::mem::take(&mut self.draft)));
        }
        let leave = view.settings.leave_key().map(|key| format!(", {key} leave")).unwrap_or_default();
        ui.text_colored(DIM, format!("D-pad, Cross, Circle. {} menu{leave}.", view.settings.menu_key));
    }
}

/// All that may have a player's own words in it.
fn players_texts(view: &View) -> impl Iterator<Item = &str> {
    let members = view.hud.members.iter().map(|member| &member.name);
    let neighbours = view.hud.realm.iter().flat_map(|realm| &realm.nearby).map(|neighbour| &neighbour.name);
    let items = view.menu.iter().flat_map(|menu| &menu.items);
    let realm_page = view.menu.iter().flat_map(|menu| &menu.realm).flat_map(|(title, text)| [title, text]);
    members.chain(items).chain(realm_page).chain(&view.feed).chain(neighbours).map(String::as_str)
}
