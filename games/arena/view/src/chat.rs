//! The feed of messages, and the chat box, which takes console commands too.

use std::collections::VecDeque;

use coop_client::Event;
use eframe::egui::{self, Align2, Color32, FontId, Key, vec2};

use crate::hud::Overlay;
use crate::theme::{DIM, GLASS, GOLD, PAPER, RED};

const LINES: usize = 7;
const SECONDS_SHOWN: f64 = 9.0;
const WIDTH: f32 = 345.0;

#[derive(Default)]
pub(crate) struct Chat {
    feed: VecDeque<(f64, String, Color32)>,
    /// What is typed so far, while the box is open.
    draft: Option<String>,
}

impl Chat {
    pub(crate) fn is_typing(&self) -> bool {
        self.draft.is_some()
    }

    pub(crate) fn note(&mut self, now: f64, event: &Event, here: &str) {
        let (text, colour) = match event {
            // The rest of the screen shows these.
            _ if event.is_for_scripts() || matches!(event, Event::ZoneEntered { .. } | Event::Proposal { .. }) => {
                return;
            }
            Event::EncounterCleared { .. } | Event::Wiped | Event::Paused { .. } | Event::Resumed => return,
            Event::Game(ping) if ping.name() == "ping" && ping.field("zone").is_some_and(|zone| zone == here) => return,
            Event::SceneStarted | Event::SceneEnded | Event::Invited { .. } | Event::Emote { .. } => return,
            Event::Invite { .. } => ("The party's code is in the menu, under With friends.".into(), GOLD),
            Event::Secret { .. } => (event.to_string(), GOLD),
            Event::Chat { .. } => (event.to_string(), PAPER),
            Event::Error { .. } | Event::Refused { .. } | Event::Desync { .. } => (event.to_string(), RED),
            _ => (event.to_string(), DIM),
        };
        self.feed.push_back((now, text, colour));
        self.feed.drain(..self.feed.len().saturating_sub(LINES));
    }

    /// Returns a line when the player sends one. `is_asked_for` says that the chat key was pressed.
    pub(crate) fn show(&mut self, overlay: &Overlay, now: f64, may_open: bool, is_asked_for: bool) -> Option<String> {
        let painter = overlay.painter;
        let corner = overlay.screen.left_bottom() + vec2(16.0, -16.0);
        let mut bottom = corner.y - if overlay.world.scene.is_some() { 104.0 } else { 44.0 };
        for (at, text, colour) in self.feed.iter().rev() {
            let opacity = if self.is_typing() { 1.0 } else { (at + SECONDS_SHOWN - now).clamp(0.0, 1.0) as f32 };
            if opacity == 0.0 {
                break;
            }
            let galley =
                painter.layout(text.clone(), FontId::proportional(15.0), colour.gamma_multiply(opacity), WIDTH);
            let rect = Align2::LEFT_BOTTOM.anchor_size(egui::pos2(corner.x + 7.0, bottom), galley.size());
            painter.rect_filled(rect.expand2(vec2(7.0, 2.0)), 5, GLASS.gamma_multiply(opacity));
            painter.galley(rect.min, galley, PAPER);
            bottom = rect.top() - 6.0;
        }

        let context = painter.ctx();
        let [enter, slash, escape] =
            context.input(|input| [Key::Enter, Key::Slash, Key::Escape].map(|key| input.key_pressed(key)));
        let Some(draft) = &mut self.draft else {
            // What was typed in the same frame as the key that opens the box belongs in it.
            let typed = |input: &egui::InputState| {
                let after = input
                    .events
                    .iter()
                    .skip_while(|event| !matches!(event, egui::Event::Key { key: Key::Enter | Key::Slash, .. }));
                after
                    .filter_map(|event| if let egui::Event::Text(text) = event { Some(text.clone()) } else { None })
                    .collect()
            };
            self.draft = (may_open && (is_asked_for || slash)).then(|| context.input(typed));
            return None;
        };
        egui::Area::new(egui::Id::unique("chat")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner).fade_in(false).show(
            context,
            |ui| {
                let id = ui.scope_id().with("box");
                ui.memory_mut(|memory| memory.request_focus(id));
                let end = egui::text::CCursorRange::one(egui::text::CCursor::new(draft.chars().count()));
                let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
                if state.cursor.char_range().is_none() {
                    state.cursor.set_char_range(Some(end));
                    state.store(ui.ctx(), id);
                }
                ui.add(
                    egui::TextEdit::singleline(draft)
                        .id(id)
                        .desired_width(WIDTH)
                        .char_limit(1000)
                        .hint_text("Say something, or /help"),
                );
                if enter || escape {
                    egui::text_edit::TextEditState::default().store(ui.ctx(), id);
                }
            },
        );
        self.draft.take_if(|_| enter || escape).filter(|_| enter)
    }
}
