//! Words that follow things in the scene: names, signs, pings and emotes. None covers another, or the rest of the HUD.

use arena_game::{BEACON, Class, Hero, Place};
use coop_client::{HudRealm, Seat};
use eframe::egui::layers::ShapeIdx;
use eframe::egui::{Align2, Color32, Order, Painter, Pos2, Rect, Vec2, vec2};
use glam::Vec3;

use super::Overlay;
use crate::theme::{self, GOLD, PAPER, RED, capitalised};

/// In a plaza. The names of a whole crowd would hide it.
const NAME_RANGE: f32 = 1200.0;
const NAME_WIDTH: f32 = 200.0;
const HEAD_HEIGHT: f32 = 215.0;
/// A label's height, for each point of its size.
const LINE_HEIGHT: f32 = 1.3;
const SCREEN_MARGIN: f32 = 4.0;

struct Label {
    /// The middle of its lower edge.
    at: Pos2,
    text: String,
    size: f32,
    colour: Color32,
    /// By how many lines it may move up or down to find room. With any, it may move sideways too. With no room it is left out.
    leeway: u8,
}

/// The parts of the screen that are taken.
struct Layout {
    screen: Rect,
    taken: Vec<Rect>,
}

impl Layout {
    /// The free spot that is nearest to standing on `at`. There is none for what is off the screen.
    fn take(&mut self, at: Pos2, size: Vec2, leeway: u8) -> Option<Rect> {
        if !self.screen.contains(at) {
            return None;
        }
        let centres = self.screen.shrink2(size / 2.0 + Vec2::splat(SCREEN_MARGIN));
        let wanted = centres.clamp(at - vec2(0.0, size.y / 2.0));
        let lines = (0..=leeway).map(|lines| f32::from(lines) * (size.y + 1.0)).flat_map(|shift| [-shift, shift]);
        // Further to the side it would no longer be over what it names.
        let sideways: &[f32] = if leeway == 0 { &[0.0] } else { &[0.0, -0.25, 0.25, -0.5, 0.5] };
        let shifts = lines.flat_map(|down| sideways.iter().map(move |widths| vec2(widths * size.x, down)));
        let on_screen = shifts.map(|shift| wanted + shift).filter(|&centre| centres.contains(centre));
        let spots = on_screen.map(|centre| Rect::from_center_size(centre, size));
        let free_spots = spots.filter(|&spot| self.taken.iter().all(|other| !other.intersects(spot)));
        let free = free_spots.min_by_key(|spot| spot.center().distance(wanted) as u32)?;
        self.taken.push(free);
        Some(free)
    }
}

/// Where in the frame's shapes those of the HUD begin.
pub(crate) struct HudStart(pub(super) ShapeIdx);

/// Call it when the rest of the HUD has been painted. The labels that matter most choose their spots first.
pub(crate) fn draw_labels(overlay: &Overlay, start: HudStart) {
    let mut labels = friends(overlay);
    labels.extend(pings(overlay));
    labels.extend(signs(overlay));
    if let Some(realm) = &overlay.party.realm {
        labels.extend(crowd(overlay, realm));
    }
    let mut layout = Layout { screen: overlay.screen, taken: covered(overlay.painter, start) };
    for Label { at, text, size, colour, leeway } in labels {
        let extent = vec2(overlay.width_of(&text, size), size * LINE_HEIGHT);
        if let Some(spot) = layout.take(at, extent, leeway) {
            overlay.text(spot.center(), Align2::CENTER_CENTER, &text, size, colour);
        }
    }
}

/// The bounds of each shape of the HUD, and of each box that floats above it.
fn covered(painter: &Painter, HudStart(first): HudStart) -> Vec<Rect> {
    let mut bounds = Vec::new();
    painter.for_each_shape(|painted| bounds.push(painted.shape.visual_bounding_rect()));
    bounds.drain(..first.0);
    painter.ctx().memory(|memory| {
        let floating = memory.areas().visible_layer_ids().into_iter().filter(|layer| layer.order > Order::Background);
        bounds.extend(floating.filter_map(|layer| memory.area_rect(layer.id)));
    });
    bounds
}

fn hero_in<'a>(overlay: &Overlay<'a>, seat: Seat) -> Option<&'a Hero> {
    overlay.world.heroes[1..].iter().find(|hero| usize::from(hero.id.0) == seat.index())
}

fn friends(overlay: &Overlay) -> Vec<Label> {
    let labels = overlay.party.members.iter().filter_map(|member| {
        let hero = hero_in(overlay, member.seat)?;
        let name = overlay.fitted(&member.name, 16.0, NAME_WIDTH);
        let (text, height) = if hero.is_down() { (format!("{name} needs help"), 90.0) } else { (name, HEAD_HEIGHT) };
        let at = overlay.project(hero.position + Vec3::Y * height)?;
        Some(Label { at, text, size: 16.0, colour: theme::of_seat(member.seat), leeway: 4 })
    });
    labels.collect()
}

fn pings(overlay: &Overlay) -> Vec<Label> {
    let labels = overlay.pings.iter().map(|ping| {
        let name = overlay.party.members.iter().find(|it| it.seat == ping.seat).map_or("", |it| &it.name);
        let metres = ping.position.with_y(0.0).distance(overlay.world.heroes[0].position) / 100.0;
        let text = format!("{}, {metres:.0} m", overlay.fitted(name, 16.0, 140.0));
        let at = overlay.tip_of(ping) - vec2(0.0, 24.0);
        Label { at, text, size: 16.0, colour: theme::of_seat(ping.seat), leeway: 4 }
    });
    labels.collect()
}

/// Of doors and stations.
fn signs(overlay: &Overlay) -> Vec<Label> {
    let world = overlay.world;
    let here = world.stage.destination.place;
    let mut labels = Vec::new();
    let mut add = |point: Vec3, height: f32, text: String, size: f32, colour: Color32| {
        let at = overlay.project(point + Vec3::Y * height);
        labels.extend(at.map(|at| Label { at, text, size, colour, leeway: 1 }));
    };
    for door in here.doors() {
        let (text, colour) = match door.to {
            to if world.story.seals(to) => ("Sealed".into(), RED),
            Place::Arena => (capitalised(Place::Arena.name()), GOLD),
            to => (capitalised(to.name()), PAPER),
        };
        add(door.position, 400.0, text, 20.0, colour);
    }
    if here == Place::Ruins && !world.story.beacon_lit {
        add(BEACON.position, 400.0, "Beacon".into(), 20.0, GOLD);
    }
    if let Some(gate) = world.stage.open_gate() {
        add(gate, 400.0, "Lair".into(), 20.0, GOLD);
    }
    let in_town = world.town().placed().filter(|(thing, _)| here == Place::Hideout && thing.class() == Class::Station);
    let stations = in_town.map(|(thing, cell)| (thing, world.town().centre(cell))).chain(here.stations());
    for (thing, position) in stations {
        add(position, 320.0, capitalised(thing.name()), 17.0, PAPER);
    }
    labels
}

/// Everyone's emotes, and the names of strangers who are near, the nearest first.
fn crowd(overlay: &Overlay, realm: &HudRealm) -> Vec<Label> {
    let me = &overlay.world.heroes[0];
    let head_of = |hero: &Hero| overlay.project(hero.position + Vec3::Y * HEAD_HEIGHT);
    let emote_of = |hero: &Hero, emote: Option<&str>| {
        let at = head_of(hero)? - vec2(0.0, 22.0);
        Some(Label { at, text: format!("* {} *", emote?), size: 19.0, colour: GOLD, leeway: 2 })
    };
    let mut labels = Vec::from_iter(emote_of(me, realm.own_emote));
    for neighbour in &realm.nearby {
        let Some(hero) = neighbour.seat.and_then(|seat| hero_in(overlay, seat)) else {
            continue;
        };
        labels.extend(emote_of(hero, neighbour.emote));
        let is_mate = overlay.party.members.iter().any(|member| member.name == neighbour.name);
        let is_near = hero.position.distance(me.position) < NAME_RANGE;
        if let Some(at) = head_of(hero).filter(|_| is_near && !is_mate) {
            let text = overlay.fitted(&neighbour.name, 15.0, NAME_WIDTH);
            labels.push(Label { at, text, size: 15.0, colour: PAPER, leeway: 0 });
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    const SIZE: Vec2 = vec2(200.0, 20.0);

    fn layout(taken: &[Rect]) -> Layout {
        Layout { screen: Rect::from_min_size(Pos2::ZERO, vec2(960.0, 540.0)), taken: taken.to_vec() }
    }

    #[test]
    fn three_friends_on_one_spot_beside_a_panel_are_all_named_and_nothing_overlaps() {
        let panel = Rect::from_min_size(Pos2::ZERO, vec2(300.0, 300.0));
        let mut layout = layout(&[panel]);
        let mut spots = vec![panel];
        for _ in 0..3 {
            let spot = layout.take(pos2(350.0, 200.0), SIZE, 4).unwrap();
            assert!(spots.iter().all(|other| !other.intersects(spot)), "{spot:?} is on one of {spots:?}");
            spots.push(spot);
        }
    }

    #[test]
    fn a_label_at_the_edge_is_moved_in_and_one_beyond_it_is_left_out() {
        let mut layout = layout(&[]);
        assert_eq!(layout.take(pos2(955.0, 5.0), SIZE, 0), Some(Rect::from_min_size(pos2(756.0, 4.0), SIZE)));
        assert_eq!(layout.take(pos2(965.0, 300.0), SIZE, 4), None);
    }

    #[test]
    fn a_label_that_may_not_move_gives_way() {
        let mut layout = layout(&[]);
        assert!(layout.take(pos2(400.0, 300.0), SIZE, 0).is_some());
        assert_eq!(layout.take(pos2(450.0, 305.0), SIZE, 0), None);
    }
}
