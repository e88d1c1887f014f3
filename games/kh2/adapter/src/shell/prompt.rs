//! What the information bar should say at once, for when there is no overlay.

use coop_client::Hud;

use super::MenuView;

pub(super) fn prompt(hud: &Hud, menu: Option<&MenuView>) -> Option<String> {
    if let Some(menu) = menu {
        return Some(format!("Coop menu {}", menu.items[menu.cursor]));
    }
    if hud.reconnecting {
        return Some("Reconnecting to the party".into());
    }
    let in_a_scene = hud.scene.as_ref().filter(|scene| !scene.watching).map(|scene| &scene.by);
    if let Some(name) = hud.paused_by.as_ref().or(in_a_scene) {
        return Some(format!("Waiting for {name}"));
    }
    hud.revive.as_ref().map(|fallen| format!("Hold Triangle to revive {}", fallen.name))
}
