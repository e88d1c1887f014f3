use arena_game::Button;
use eframe::egui::{Modifiers, RawInput};

use super::*;

fn key(typed: Key, position: Key) -> Event {
    Event::Key { key: typed, physical_key: Some(position), pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

fn read(devices: &mut Devices, settings: &Settings, events: Vec<Event>, pad: PadState, in_menu: bool) -> Hands {
    let mut raw = RawInput { events, ..RawInput::default() };
    devices.begin_frame(&mut raw, pad, in_menu);
    let mut hands = Hands::default();
    let mut output = egui::Context::default().run_ui(raw, |ui| hands = devices.read(ui.ctx(), false, settings));
    output.textures_delta.clear();
    hands
}

fn type_on(settings: &Settings, events: Vec<Event>) -> Hands {
    read(&mut Devices::default(), settings, events, PadState::default(), false)
}

#[test]
fn z_and_q_walk_on_a_french_keyboard() {
    let hands = type_on(&Settings::default(), vec![key(Key::Z, Key::W), key(Key::Q, Key::A)]);
    assert_eq!(hands.walk.signum(), Vec2::new(-1.0, 1.0));
    assert_eq!(hands.actions, [Action::Forward, Action::Left]);
}

#[test]
fn a_new_key_replaces_the_old_one() {
    let mut settings = Settings::default();
    settings.keys.set(Action::Attack, 0, Some(Press::Key(Key::F)));
    assert!(type_on(&settings, vec![key(Key::F, Key::F)]).held.has(Button::Attack));
    assert!(!type_on(&settings, vec![key(Key::J, Key::J)]).held.has(Button::Attack));
}

#[test]
fn the_camera_turns_as_it_is_set_to() {
    let turn = |settings: &Settings| {
        type_on(settings, vec![key(Key::ArrowRight, Key::ArrowRight), key(Key::ArrowDown, Key::ArrowDown)]).turn
    };
    let mut settings = Settings::default();
    let usual = turn(&settings);
    assert!(usual.x > 0.0 && usual.y > 0.0);
    settings.camera.invert_up_and_down = true;
    settings.camera.speed = coop_client::Percent::new(200);
    assert_eq!(turn(&settings), usual * Vec2::new(2.0, -2.0));
}

#[test]
fn the_button_that_closes_a_menu_does_nothing_until_it_is_pressed_again() {
    let mut devices = Devices::default();
    let mut jumps = |is_new: bool, in_menu| {
        let pressed = Vec::from_iter(is_new.then_some(PadButton::A));
        let pad = PadState { down: vec![PadButton::A], pressed, ..PadState::default() };
        read(&mut devices, &Settings::default(), Vec::new(), pad, in_menu).held.has(Button::Jump)
    };
    assert_eq!([jumps(false, false), jumps(true, true), jumps(false, false)], [true, false, false]);
}

#[test]
fn two_actions_on_one_key_clash_and_no_default_does() {
    let mut settings = Settings::default();
    assert_eq!(settings.clashes(), []);
    settings.keys.set(Action::Jump, 1, Some(Press::Key(Key::J)));
    settings.pad.set(Action::Ping, PadButton::Y);
    assert_eq!(settings.clashes(), [(Action::Attack, Action::Jump), (Action::Use, Action::Ping)]);
}
