//! What is drawn over the scene. It only paints, so it never takes a click or a key from the game.

mod banners;
mod duel;
mod guidance;
mod icons;
mod labels;
mod letterbox;
mod map;
mod panels;
mod tags;

use arena_coop::{Editing, Ping};
use arena_game::{HeroId, Lesson, Profile, World};
use coop_client::Hud;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, vec2};
use glam::{Mat4, Vec3, Vec4};

pub(crate) use self::labels::{HudStart, draw_labels};
use crate::input::{Action, Prompts};
use crate::theme::{self, GOLD, INK};

pub(crate) struct Overlay<'a> {
    pub(crate) painter: &'a Painter,
    pub(crate) screen: Rect,
    pub(crate) world: &'a World,
    pub(crate) party: &'a Hud,
    pub(crate) town: &'a Editing,
    pub(crate) pings: &'a [Ping],
    /// The camera's view and projection.
    pub(crate) lens: Mat4,
    pub(crate) prompts: Prompts<'a>,
}

/// What the window is in the middle of.
pub(crate) struct Moment {
    /// Whom the camera follows while the player is down.
    pub(crate) watching: Option<HeroId>,
    pub(crate) lesson: Option<Lesson>,
    /// A fight was won a moment ago.
    pub(crate) just_won: bool,
}

/// Returns what [`draw_labels`] needs, if the scene can be seen.
pub(crate) fn draw(overlay: &Overlay, profile: &Profile, moment: &Moment) -> Option<HudStart> {
    if let Some(played) = overlay.world.scene {
        overlay.letterbox(played);
        return None;
    }
    overlay.reticle();
    overlay.tags();
    overlay.pings();
    let arrival = (1.0 - overlay.world.time * 4.0).max(0.0);
    let darkness = overlay.world.loading().unwrap_or(arrival).min(1.0);
    overlay.painter.rect_filled(overlay.screen, 0, INK.gamma_multiply(darkness));
    let start = HudStart(overlay.painter.add(Shape::Noop));
    draw_fixed_parts(overlay, profile, moment);
    (darkness == 0.0).then_some(start)
}

fn draw_fixed_parts(overlay: &Overlay, profile: &Profile, moment: &Moment) {
    let duel = overlay.party.realm.as_ref().and_then(|realm| realm.duel.as_ref());
    overlay.party_panel(profile.level());
    if let Some(duel) = duel {
        overlay.scoreboard(duel);
        if duel.watching.is_none() {
            overlay.spells();
        }
        return overlay.duel_call(duel);
    }
    overlay.objective();
    overlay.map();
    if let Some(watched) = overlay.party.members.iter().find(|it| Some(it.seat) == overlay.party.watching) {
        let at = overlay.screen.center_bottom() - vec2(0.0, 48.0);
        return overlay.text(at, Align2::CENTER_BOTTOM, &overlay.watching(&watched.name), 22.0, GOLD);
    }
    overlay.profile_panel(profile);
    overlay.spells();
    overlay.banners(moment);
    overlay.station_prompt();
}

/// All that fits beside the menu's narrow pages. A fight may be going on.
pub(crate) fn draw_beside_the_menu(overlay: &Overlay, profile: &Profile) {
    overlay.party_panel(profile.level());
}

impl Overlay<'_> {
    /// Where a point of the scene is on screen, unless it is behind the camera.
    pub(crate) fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip(point);
        (clip.w > 100.0).then(|| self.screen.center() + vec2(clip.x, -clip.y) / clip.w * self.screen.size() / 2.0)
    }

    /// The ground that shows at a point of the screen.
    pub(crate) fn ground_at(&self, at: Pos2) -> Option<Vec3> {
        let offset = (at - self.screen.center()) / self.screen.size() * 2.0;
        let back = self.lens.inverse();
        let [near, far] = [0.0, 0.99].map(|depth| back.project_point3(Vec3::new(offset.x, -offset.y, depth)));
        (far.y < near.y).then(|| near.lerp(far, near.y / (near.y - far.y)))
    }

    fn clip(&self, point: Vec3) -> Vec4 {
        self.lens * point.extend(1.0)
    }

    /// Text with a dark edge, which can be read on any background.
    pub(crate) fn text(&self, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
        let galley = self.painter.layout_no_wrap(text.into(), FontId::proportional(size), colour);
        let corner = anchor.anchor_size(at, galley.size()).min;
        let edge = (size / 16.0).clamp(1.0, 2.0);
        let ink = INK.gamma_multiply(f32::from(colour.a()) / 255.0);
        for offset in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(0.0, 1.5)] {
            self.painter.galley_with_override_text_color(corner + offset * edge, galley.clone(), ink);
        }
        // Twice, as the one built-in font is light.
        self.painter.galley(corner + vec2(0.5, 0.0), galley.clone(), colour);
        self.painter.galley(corner, galley, colour);
    }

    pub(crate) fn good(&self) -> Color32 {
        theme::good(self.painter.ctx())
    }

    fn watching(&self, name: &str) -> String {
        format!("Watching {}  ·  {} for the next", self.fitted(name, 18.0, 200.0), self.prompts.of(Action::LockOn))
    }

    fn width_of(&self, text: &str, size: f32) -> f32 {
        self.painter.layout_no_wrap(text.into(), FontId::proportional(size), INK).size().x
    }

    /// `name`, cut short if it is wider than `width`.
    fn fitted(&self, name: &str, size: f32, width: f32) -> String {
        if self.width_of(name, size) <= width {
            return name.into();
        }
        let shorter = name.char_indices().rev().map(|(end, _)| format!("{}…", &name[..end]));
        shorter.into_iter().find(|text| self.width_of(text, size) <= width).unwrap_or_default()
    }

    fn bar(&self, rect: Rect, share: f32, colour: Color32) {
        let radius = (rect.height() / 2.0).min(5.0);
        self.painter.rect_filled(rect.expand(1.5), radius + 1.5, INK);
        if share > 0.0 {
            self.painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)), radius, colour);
        }
    }
}
