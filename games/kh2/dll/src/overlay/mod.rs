//! Draws the adapter's [`View`] over the game, with Direct3D 12. It may run on any thread, and never touches the game.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use coop_client::{Health, Hud, HudMember, Outcome, Scaling, Standing, Travel};
use hudhook::hooks::dx12::ImguiDx12Hooks;
use hudhook::imgui::{self, Condition, ProgressBar, StyleColor, Ui, WindowFlags};
use hudhook::{BeforeWndProc, Hudhook, ImguiRenderLoop, MessageFilter, RenderContext};
use kh2_adapter::{
    Capabilities, Capability, Desktop, MenuView, OverlaySettings, Page, TestResults, TestView, Verdict, View,
};
use windows::Win32::Foundation::{HWND, LPARAM, WPARAM};
use windows::Win32::UI::WindowsAndMessaging::WM_CHAR;

use crate::app::Clipboard;
use crate::sys::fonts::{self, Fonts};

type Colour = [f32; 4];

const GOLD: Colour = [1.0, 0.81, 0.34, 1.0];
const GREEN: Colour = [0.36, 0.8, 0.42, 1.0];
const BLUE: Colour = [0.3, 0.6, 1.0, 1.0];
const RED: Colour = [1.0, 0.42, 0.42, 1.0];
const DIM: Colour = [0.72, 0.7, 0.8, 1.0];
/// Sizes are for a picture this high, and grow with it.
const DESIGN_HEIGHT: f32 = 720.0;

/// What the player did in the overlay.
pub(crate) enum Wish {
    Line(String),
    Pick(String),
}

/// Shared by the game's thread and the one that draws.
#[derive(Default)]
pub(crate) struct Board {
    view: Mutex<View>,
    wishes: Mutex<Vec<Wish>>,
    drawn: AtomicBool,
    failure: OnceLock<String>,
}

impl Board {
    pub(crate) fn show(&self, view: View) {
        *self.view.lock().unwrap_or_else(PoisonError::into_inner) = view;
    }

    pub(crate) fn take_wishes(&self) -> Vec<Wish> {
        std::mem::take(&mut self.wishes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn has_drawn(&self) -> bool {
        self.drawn.load(Ordering::Relaxed)
    }

    pub(crate) fn failure(&self) -> Option<String> {
        self.failure.get().cloned()
    }

    fn wish(&self, wish: Wish) {
        self.wishes.lock().unwrap_or_else(PoisonError::into_inner).push(wish);
    }
}

/// Call it on the game's thread, which it holds up for a moment. Hooking suspends every other thread,
/// and from a thread of our own it could catch the game in the middle of presenting.
pub(crate) fn start(board: Arc<Board>) {
    let overlay = Overlay { board: board.clone(), draft: String::new(), fonts: Fonts::default() };
    let hooked = catch_unwind(AssertUnwindSafe(|| Hudhook::builder().with::<ImguiDx12Hooks>(overlay).build().apply()));
    if !matches!(hooked, Ok(Ok(()))) {
        board.failure.get_or_init(|| "Direct3D 12 could not be hooked.".into());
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
        // A copy, as the game's thread must not wait for a font.
        let view = self.board.view.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.fonts.cover(players_texts(&view).chain([self.draft.as_str()]), context.fonts(), renderer);
        let io = context.io_mut();
        io.font_global_scale =
            (io.display_size[1] / DESIGN_HEIGHT).max(0.5) * view.settings.scale.factor() * 17.0 / fonts::PIXELS;
        io.mouse_draw_cursor = view.menu.is_some();
    }

    fn render(&mut self, ui: &mut Ui) {
        if !self.board.drawn.swap(true, Ordering::Relaxed) {
            tracing::info!("the overlay draws");
        }
        let view = self.board.view.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if self.board.failure.get().is_none() && catch_unwind(AssertUnwindSafe(|| self.draw(ui, &view))).is_err() {
            self.board.failure.get_or_init(|| "It met a fault of its own.".into());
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
        if matches!(hud.standing, Standing::Hosting { .. } | Standing::Guest | Standing::InRealm) {
            panel(ui, settings, "party", [0.0, 0.0], 16.0, false, || {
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
            panel(ui, settings, "prompt", [0.5, 0.0], 26.0, false, || prompts(ui, hud, settings, view.menu.is_some()));
        }
        if !view.feed.is_empty() {
            panel(ui, settings, "feed", [0.0, 1.0], 34.0, false, || {
                view.feed.iter().for_each(|line| ui.text_wrapped(line))
            });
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
            if ui.selectable_config(label).selected(index == menu.cursor).build() {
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

/// A window `width` font sizes wide, held to `corner` of the picture, from (0, 0) to (1, 1).
fn panel(
    ui: &Ui,
    settings: &OverlaySettings,
    name: &str,
    corner: [f32; 2],
    width: f32,
    takes_input: bool,
    contents: impl FnOnce(),
) {
    let picture = ui.io().display_size;
    let margin = picture[1] * settings.margin.factor();
    let corner = if settings.mirrored { [1.0 - corner[0], corner[1]] } else { corner };
    let position = [0, 1].map(|axis| margin + (picture[axis] - 2.0 * margin) * corner[axis]);
    let fixed =
        WindowFlags::NO_DECORATION | WindowFlags::NO_MOVE | WindowFlags::NO_NAV | WindowFlags::NO_FOCUS_ON_APPEARING;
    ui.window(name)
        .flags(if takes_input { fixed } else { fixed | WindowFlags::NO_INPUTS })
        .position(position, Condition::Always)
        .position_pivot(corner)
        .size([width * ui.current_font_size(), 0.0], Condition::Always)
        .build(contents);
}

fn roster_entry(ui: &Ui, member: &HudMember) {
    let name_colour = ui.push_style_color(StyleColor::Text, if member.is_me { GOLD } else { [1.0; 4] });
    ui.text_wrapped(&member.name);
    name_colour.pop();
    if ui.calc_text_size(&member.name)[0] < ui.content_region_avail()[0] / 2.0 {
        ui.same_line();
    }
    match () {
        () if !member.connected => ui.text_colored(RED, "away"),
        () if member.down => ui.text_colored(RED, "down"),
        () if member.link.is_some() => ui.text_colored(DIM, if member.leads { "leader" } else { "" }),
        () => ui
            .text_colored(DIM, format!("{}{} ms", if member.leads { "leader, " } else { "" }, member.ping.as_millis())),
    }
    if member.connected {
        let _colour = ui.push_style_color(StyleColor::Text, DIM);
        if let Some(link) = &member.link {
            ui.text_wrapped(link.to_string());
        }
        ui.text_wrapped(&member.zone);
    }
    let Health { now, max } = member.avatar.hp;
    bar(ui, member.avatar.hp.share(), GREEN, 1.0, &format!("HP {now}/{max}"));
    bar(ui, member.avatar.mp.share(), BLUE, 0.35, "");
    bar(ui, member.avatar.meter.share(), GOLD, 0.35, "");
    ui.spacing();
}

fn prompts(ui: &Ui, hud: &Hud, settings: &OverlaySettings, menu_is_open: bool) {
    if hud.reconnecting {
        ui.text_colored(GOLD, "Reconnecting to the party...");
    }
    if let Some(proposal) = &hud.proposal {
        ui.text_wrapped(format!("{} proposes {} ({} s).", proposal.by, proposal.title, proposal.time_left.as_secs()));
        for member in hud.members.iter().filter(|member| member.connected) {
            let (colour, answer) = member
                .answer
                .map_or((DIM, "has not answered"), |yes| if yes { (GREEN, "goes") } else { (RED, "stays") });
            ui.text_colored(colour, format!("{} {answer}", member.name));
        }
        ui.text_colored(DIM, format!("Enemies: {}", enemy_rules(proposal.scaling)));
        if proposal.unanswered && !menu_is_open {
            ui.text_colored(GOLD, format!("Press both sticks, or {}, to answer.", settings.menu_key));
        }
    }
    if let Some(name) = &hud.paused_by {
        ui.text_colored(GOLD, format!("Paused: waiting for {name}."));
    }
    if let Some(scene) = &hud.scene {
        if !scene.watching {
            ui.text_colored(GOLD, format!("Waiting for {}'s scene.", scene.by));
        }
        let how = if scene.asked { "" } else { " Ask in the menu." };
        ui.text_colored(DIM, format!("{} of {} to skip.{how}", scene.skips, scene.majority));
    } else if hud.at_trigger {
        ui.text_wrapped("Only the host can move the story on from here. Call them in the menu.");
    }
    if let Some(revive) = &hud.revive {
        ui.text_colored(GOLD, format!("Hold Triangle to revive {}", revive.name));
        bar(ui, revive.progress, GREEN, 0.6, "");
    }
    match hud.outcome {
        Some(Outcome::Cleared) => ui.text_colored(GOLD, "Cleared!"),
        Some(Outcome::Wiped) => ui.text_wrapped("Everyone is down. One Continue takes you all back in."),
        None if hud.waiting => ui.text("Waiting for the others to load."),
        _ => {}
    }
}

/// Packs and drops are the game's own, so only life is scaled.
fn enemy_rules(scaling: Scaling) -> String {
    format!("{}% life", scaling.enemy_health)
}

fn capabilities(ui: &Ui, capabilities: &Capabilities) {
    let on = Capability::ALL.into_iter().filter(|&it| capabilities.has(it)).map(Capability::title);
    ui.text_colored(GREEN, "On");
    ui.text_wrapped(Vec::from_iter(on).join(", "));
    // With the basics off, the others' reasons would fill the screen and say nothing more.
    let shown = if capabilities.has(Capability::Base) { &Capability::ALL[..] } else { &[Capability::Base] };
    for &capability in shown {
        if let Some(why) = capabilities.why_off(capability) {
            ui.text_colored(RED, format!("Off: {} ({})", capability.title(), capability.name()));
            ui.text_wrapped(why);
        }
    }
    ui.separator();
}

fn test_step(ui: &Ui, TestView { step, progress: (number, count), has_begun, is_checking }: TestView) {
    ui.text_colored(GOLD, format!("Testing co-op: step {number} of {count}"));
    ui.text_wrapped(if has_begun { step.instruction() } else { "Load your game, and stand somewhere calm." });
    if is_checking {
        ui.text_colored(GREEN, "Good. Go on for a moment, while we check.");
    } else {
        ui.text_colored(DIM, "If you cannot, skip it in the co-op menu.");
    }
}

fn test_results(ui: &Ui, results: &TestResults) {
    ui.text_wrapped(results.summary());
    for finding in results.with(Verdict::Failed) {
        ui.text_colored(RED, format!("Did not work: {}", finding.capability.title()));
        ui.text_wrapped(&finding.detail);
    }
    for (verdict, colour, heading) in [
        (Verdict::Worked, GREEN, "Worked"),
        (Verdict::LooksRight, BLUE, "Looks right, but takes a friend, a boss or a scene to try"),
        (Verdict::NotTried, GOLD, "Not tried"),
        (Verdict::Off, RED, "Off. Capabilities, in the menu, says why"),
    ] {
        let names = Vec::from_iter(results.with(verdict).map(|finding| finding.capability.title()));
        if !names.is_empty() {
            ui.text_colored(colour, heading);
            let _colour = ui.push_style_color(StyleColor::Text, DIM);
            ui.text_wrapped(names.join(", "));
        }
    }
    ui.separator();
}

fn bar(ui: &Ui, share: f32, colour: Colour, height: f32, label: &str) {
    let _colour = ui.push_style_color(StyleColor::PlotHistogram, colour);
    ProgressBar::new(share).size([-1.0, height * ui.current_font_size()]).overlay_text(label).build(ui);
}
