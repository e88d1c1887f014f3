//! The whole interface by gamepad alone, just above the driver.

use std::path::Path;
use std::time::Duration;

use arena_coop::Player;
use arena_game::{Cell, Place, Thing, flat, forward};
use arena_view::PadButton::{self, A, B, Back, Down, LB, LT, Left, Right, Up, X, Y};
use arena_view::{PadState, Windowless};
use coop_client::{DataDir, Network, Options};

use crate::folders::sample_of;
use crate::process::{Process, until};
use crate::realm;

fn open(folder: &Path) -> Player {
    Player::open(DataDir::open(folder).unwrap(), Options::new(Network::Local)).unwrap()
}

fn shows(screen: &Windowless, words: &str) -> bool {
    screen.texts().iter().any(|(text, _)| text.contains(words))
}

/// A page takes a few frames to be measured, placed and given its focus.
fn let_go(screen: &mut Windowless) {
    for _ in 0..6 {
        screen.frame(PadState::default());
    }
}

fn press(screen: &mut Windowless, button: PadButton) {
    screen.frame(PadState { down: vec![button], pressed: vec![button], ..PadState::default() });
    let_go(screen);
}

fn press_start(screen: &mut Windowless) {
    screen.frame(PadState { start_pressed: true, ..PadState::default() });
    let_go(screen);
}

fn wait_for(screen: &mut Windowless, words: &str) {
    until(words, || {
        screen.frame(PadState::default());
        shows(screen, words)
    });
    let_go(screen);
}

/// Moves the focus to the button with this label, as a player would who sees both.
fn point_at(screen: &mut Windowless, label: &str) {
    for _ in 0..40 {
        let place = screen.texts().iter().rfind(|(text, _)| text == label).map(|(_, place)| place.center());
        let (Some(goal), Some(focus)) = (place, screen.focus()) else {
            press(screen, Down);
            continue;
        };
        if focus.contains(goal) {
            return;
        }
        let vertical = if goal.y < focus.top() { Up } else { Down };
        let sideways = if goal.x < focus.left() { Left } else { Right };
        press(screen, if focus.y_range().contains(goal.y) { sideways } else { vertical });
    }
    panic!("{label} is out of reach from {:?} in {:?}", screen.focus(), screen.texts());
}

fn choose(screen: &mut Windowless, labels: &[&str]) {
    for label in labels {
        point_at(screen, label);
        press(screen, A);
    }
}

/// Walks there with the left stick, and opens it.
fn visit(screen: &mut Windowless, station: Thing) {
    until("the station", || {
        let stick = screen.look_at(|player| {
            let world = player.arena.world();
            let (_, cell) = world.town().placed().find(|&(thing, _)| thing == station).unwrap();
            let way = flat(world.town().centre(cell) - world.heroes[0].position).normalize();
            let look = world.heroes[0].controls.look;
            let stick = [way.dot(forward(look - std::f32::consts::FRAC_PI_2)), way.dot(forward(look))];
            (world.station_in_reach() != Some(station)).then_some(stick)
        });
        screen.frame(PadState { left_stick: stick.unwrap_or_default().into(), ..PadState::default() });
        stick.is_none()
    });
    press(screen, Y);
}

fn place(screen: &Windowless) -> Place {
    screen.look_at(|player| player.arena.world().stage.destination.place)
}

fn topmost(screen: &Windowless, cell: Cell) -> Option<Thing> {
    screen.look_at(|player| player.arena.world().town().topmost(cell))
}

fn fight_in_the_rift(screen: &mut Windowless) {
    visit(screen, Thing::Riftstone);
    assert!(shows(screen, "Recommended level: 1."));
    choose(screen, &["Open it"]);
    for round in 1.. {
        until("the round's end", || {
            std::thread::sleep(Duration::from_millis(80));
            screen.frame(PadState { pressed: vec![X], ..PadState::default() });
            shows(screen, &format!("round {}", round + 1)) || shows(screen, "Back to the hideout")
        });
        if shows(screen, "Back to the hideout") {
            break;
        }
    }
    choose(screen, &["Back to the hideout"]);
    wait_for(screen, "Runs begin at");
    assert!(screen.look_at(|player| player.arena.profile().xp) > 0);
}

fn edit_the_town(screen: &mut Windowless) {
    let middle = Cell::new(0, 0);
    visit(screen, Thing::Workbench);
    choose(screen, &["Edit the town"]);
    wait_for(screen, "Undo (LT)");
    press(screen, LB);
    assert_eq!(topmost(screen, middle), None);
    press(screen, LT);
    assert_eq!(topmost(screen, middle), Some(Thing::Path));

    press(screen, A);
    press(screen, B);
    assert!(shows(screen, "not saved yet"));
    choose(screen, &["Keep editing"]);
    press(screen, Y);
    wait_for(screen, "Runs begin at");
    let town = screen.look_at(|player| player.arena.profile().town.shown());
    assert!(town.pieces().iter().any(|piece| piece.at == Some(middle) && piece.turns == 1));
}

#[test]
fn an_evening_from_the_title_through_a_run_and_the_editor_to_a_plaza() {
    let root = tempfile::tempdir().unwrap();
    let (_server, code) = realm::start(root.path());
    let mut stranger = realm::log_in(root.path(), &code, "Birch");
    Windowless::play(&mut open(&root.path().join("deck")), |screen| {
        press(screen, Up);
        choose(screen, &["Player"]);
        choose(screen, &["Delete"; 6]);
        choose(screen, &["A", "S", "H", "Done", "Solo", "Play the introduction"]);
        wait_for(screen, "Left stick. The right stick turns the camera");
        press_start(screen);
        choose(screen, &["Skip the introduction"]);

        fight_in_the_rift(screen);
        visit(screen, Thing::Shop);
        point_at(screen, "Might jewel");
        assert!(shows(screen, "Damage goes from +0% to +10%."));
        press(screen, B);
        edit_the_town(screen);

        screen.clipboard = code;
        press_start(screen);
        choose(screen, &["Join a friend", "Paste", "Join"]);
        wait_for(screen, "Plaza, 2 players");
        assert_eq!(place(screen), Place::Plaza);
        press(screen, Back);
        choose(screen, &["Hello!"]);
        let heard = stranger.wait("chat");
        assert_eq!([&heard["name"], &heard["text"]], ["Ash", "Hello!"]);
    });
}

#[test]
fn a_proposal_in_the_editor_covers_nothing_and_has_its_tiers_figures() {
    let root = tempfile::tempdir().unwrap();
    let mut host = open(&root.path().join("host"));
    host.command("/intro skip");
    host.session.host();
    Windowless::play(&mut host, |screen| {
        wait_for(screen, "Play");
        press(screen, Down);
        choose(screen, &["With friends"]);
        wait_for(screen, "Free seat");
        let code = screen.texts().iter().find(|(text, _)| text.starts_with("kh2coop-")).unwrap().0.clone();
        let mut guest = Process::guest(&root.path().join("guest"), &code, &["--name", "Birch"]);
        wait_for(screen, "Birch");
        choose(screen, &["Play"]);
        visit(screen, Thing::Workbench);
        choose(screen, &["Edit the town"]);
        wait_for(screen, "Undo (LT)");

        guest.type_line("/propose rift 5");
        wait_for(screen, "Enemy life ×2, boss ×2");
        let place_of = |words| screen.texts().iter().find(|(text, _)| text.contains(words)).unwrap().1;
        assert!(place_of("Recommended level: 11.").right() < place_of("The town").left() / 2.0);
    });
}

#[test]
fn a_damaged_setting_is_named_on_the_title_screen_and_the_others_hold() {
    let root = tempfile::tempdir().unwrap();
    let stored = std::fs::read_to_string(sample_of(2, "arena/settings.toml")).unwrap();
    let damaged = stored.replace("scale = 110", "scale = 9000").replace("jump = \"A\"", "jump = \"Y\"");
    std::fs::write(root.path().join("settings.toml"), damaged).unwrap();
    Windowless::play(&mut open(root.path()), |screen| {
        wait_for(
            screen,
            "settings.toml: screen.scale is ignored: it must be from 70 to 120. Jump and Use, revive use the same",
        );
        press(screen, Down);
        choose(screen, &["Settings"]);
        assert!(shows(screen, "150%") && !shows(screen, "110%"));

        choose(screen, &["Keys and buttons", "Pad: X"]);
        press(screen, PadButton::RB);
        assert!(shows(screen, "Attack and Lock on use the same key or button."));
    });
    let stored = std::fs::read_to_string(root.path().join("settings.toml")).unwrap();
    assert!(stored.contains("attack = \"RB\"") && stored.contains("speed = 150"), "{stored}");
}
