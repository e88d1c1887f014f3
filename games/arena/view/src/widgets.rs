//! Lists and buttons that a gamepad can use too.

use eframe::egui;

/// Scrolls if `contents` are higher than `height`.
pub(crate) fn scrolled<T>(ui: &mut egui::Ui, height: f32, contents: impl FnOnce(&mut egui::Ui) -> T) -> T {
    scroll(egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height), ui, contents)
}

/// Shows `area`, so that a gamepad can scroll it too: by moving the focus, or with the right stick.
pub fn scroll<T>(area: egui::ScrollArea, ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui) -> T) -> T {
    let shown = area.show(ui, |ui| {
        let result = contents(ui);
        let focused = ui.memory(|memory| memory.focused());
        let memory = ui.scope_id().with("last focus");
        let has_moved = ui.data(|data| data.get_temp(memory)) != Some(focused);
        ui.data_mut(|data| data.insert_temp(memory, focused));
        if let Some(widget) = focused.filter(|_| has_moved).and_then(|id| ui.ctx().read_response(id))
            && ui.min_rect().contains(widget.rect.center())
        {
            ui.scroll_to_rect(widget.rect.expand(24.0), None);
        }
        let points: f32 = ui.data(|data| data.get_temp(egui::Id::unique("stick"))).unwrap_or(0.0);
        if points != 0.0 {
            ui.scroll_with_delta_animation(egui::vec2(0.0, points), egui::style::ScrollAnimation::none());
        }
        result
    });
    shown.inner
}

/// How far up the right stick scrolls in this frame.
pub(crate) fn set_stick_scroll(context: &egui::Context, points: f32) {
    context.data_mut(|data| data.insert_temp(egui::Id::unique("stick"), points));
}

/// With a gamepad, a page starts on this button.
pub(crate) fn start_on(button: egui::Response, uses_pad: bool) -> egui::Response {
    if uses_pad && button.ctx.memory(|memory| memory.focused().is_none()) {
        button.request_focus();
    }
    button
}
