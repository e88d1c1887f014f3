//! Colours and widget styles.

use arena_game::{Rarity, Spell};
use eframe::egui::{self, Color32, FontId, TextStyle};

pub(crate) const INK: Color32 = Color32::from_rgb(0x1c, 0x14, 0x2b);
pub(crate) const PAPER: Color32 = Color32::from_rgb(0xfb, 0xf3, 0xe2);
pub const DIM: Color32 = Color32::from_rgb(0xb9, 0xae, 0xcb);
pub const GOLD: Color32 = Color32::from_rgb(0xff, 0xcf, 0x56);
const GREEN: Color32 = Color32::from_rgb(0x6f, 0xdc, 0x7c);
/// In place of green, for those who cannot tell that from red.
const CYAN: Color32 = Color32::from_rgb(0x7a, 0xe6, 0xff);
pub(crate) const BLUE: Color32 = Color32::from_rgb(0x5f, 0xb4, 0xff);
pub const RED: Color32 = Color32::from_rgb(0xff, 0x66, 0x66);
/// Behind text, over the scene.
pub(crate) const GLASS: Color32 = Color32::from_rgba_premultiplied(0x14, 0x0e, 0x20, 0xbb);
/// One for each seat. No two differ only in red against green.
const SEATS: [Color32; 4] = [
    GOLD,
    Color32::from_rgb(0x7d, 0xe8, 0xe0),
    Color32::from_rgb(0xff, 0x9d, 0xd1),
    Color32::from_rgb(0x8f, 0x96, 0xff),
];

/// For health, and for what has worked. It is the opposite of [`RED`].
pub fn good(context: &egui::Context) -> Color32 {
    let is_colour_blind = context.data(|data| data.get_temp(egui::Id::unique("colour blind")));
    if is_colour_blind == Some(true) { CYAN } else { GREEN }
}

pub(crate) fn set_colour_blind(context: &egui::Context, is_on: bool) {
    context.data_mut(|data| data.insert_temp(egui::Id::unique("colour blind"), is_on));
}

/// A plaza has more seats than there are colours.
pub(crate) fn of_seat(seat: coop_client::Seat) -> Color32 {
    SEATS[seat.index() % SEATS.len()]
}

pub(crate) fn of_rarity(rarity: Rarity) -> Color32 {
    [Color32::from_rgb(0xd8, 0xd8, 0xe0), GREEN, BLUE, Color32::from_rgb(0xff, 0xa0, 0x30)][rarity as usize]
}

pub(crate) fn of_spell(spell: Spell) -> Color32 {
    let [fire, frost, meteor] =
        [[0xff, 0x8a, 0x3c], [0x9f, 0xe8, 0xff], [0xc8, 0x90, 0xff]].map(|[r, g, b]| Color32::from_rgb(r, g, b));
    [fire, GOLD, GREEN, frost, SEATS[2], meteor][spell as usize]
}

pub(crate) fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

/// Such as "1 shard" or "2 shards".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn card() -> egui::Frame {
    egui::Frame::new().fill(INK.gamma_multiply(0.94)).corner_radius(14).inner_margin(22)
}

/// The height that a card's contents may have.
pub(crate) fn room(context: &egui::Context) -> f32 {
    context.content_rect().height() - 60.0
}

pub(crate) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for (text, size) in
            [(TextStyle::Body, 17.0), (TextStyle::Button, 19.0), (TextStyle::Small, 14.0), (TextStyle::Heading, 40.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = egui::vec2(8.0, 9.0);
        style.spacing.button_padding = egui::vec2(14.0, 7.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.override_text_color = Some(PAPER);
        visuals.extreme_bg_color = Color32::from_rgb(0x0f, 0x0a, 0x18);
        visuals.selection.bg_fill = Color32::from_rgb(0xa8, 0x62, 0x1e);
        let widgets = &mut visuals.widgets;
        // This is also the button that has the focus.
        widgets.active.bg_stroke = egui::Stroke::new(2.5, GOLD);
        for (widget, fill) in [(&mut widgets.inactive, 0x3a), (&mut widgets.hovered, 0x56), (&mut widgets.active, 0x68)]
        {
            widget.weak_bg_fill = Color32::from_rgb(fill, fill - 12, fill + 30);
            widget.corner_radius = 8.into();
        }
    });
}
