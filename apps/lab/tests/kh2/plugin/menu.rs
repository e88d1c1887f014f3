//! The pad's menu.

use super::*;

#[test]
fn the_menus_presses_do_not_reach_the_game() {
    let mut pc = Pc::new("");
    let swings_after = |pc: &mut Pc, buttons: &[u16]| {
        pc.press(buttons);
        let motions = (0..180).map(|_| {
            pc.frame();
            pc.stand_in.game.status().player.unwrap().motion
        });
        motions.max().unwrap() >= 151
    };
    assert!(!swings_after(&mut pc, &[CHORD, DOWN, DOWN, DOWN, DOWN, DOWN, CROSS]));
    assert_eq!(pc.view.menu.as_ref().map(|menu| menu.page), Some(kh2_adapter::Page::Capabilities));
    assert!(swings_after(&mut pc, &[CHORD, CROSS]), "with the menu shut, Cross attacks");
}

#[test]
fn the_overlays_settings_outlive_a_restart() {
    let mut pc = Pc::new("");
    pc.plugin.toggle_menu();
    for label in ["Overlay settings", "Larger", "Larger", "Swap left and right", "Next key for the menu"] {
        pc.plugin.pick(label);
        pc.frame();
    }
    let mut pc = pc.restart();
    pc.frame();
    let settings = pc.view.settings;
    assert_eq!((settings.scale.get(), settings.mirrored, settings.menu_key.to_string()), (120, true, "F10".into()));
}

#[test]
fn the_next_day_a_guest_goes_back_with_no_code_and_their_save_is_guarded_first() {
    let (mut host, mut guest) = in_the_garden("");
    until(&mut [&mut host, &mut guest], |pcs| !pcs[1].view.hud.recent.is_empty());
    let mut guest = guest.restart();
    guest.frame();
    let label = format!("1. {}", guest.view.hud.recent[0].title);
    let pcs = &mut [&mut host, &mut guest];
    pcs[1].plugin.type_line("/rejoin 9".into());
    until(pcs, |pcs| pcs[1].says("No recent party has that number"));
    assert!(!pcs[1].plugin.save_guard().is_armed());
    pcs[1].plugin.toggle_menu();
    pcs[1].plugin.pick("Go back to a recent party");
    until(pcs, |pcs| matches!(pcs[1].view.hud.recent[0].attendance, coop_client::Attendance::Players(1..)));
    pcs[1].plugin.pick(&label);
    until(pcs, |pcs| pcs[1].view.hud.standing == coop_client::Standing::Guest);
    assert!(guest.plugin.save_guard().is_armed());
}

#[test]
fn both_players_have_the_same_manifest() {
    let (host, guest) = in_the_garden("");
    let manifest = host.view.manifest.unwrap();
    assert_eq!((manifest.world, manifest.room, manifest.programs), (4, 26, [0, 40, 0]));
    assert_eq!(manifest.story, kh2_files::story_hash(&[0; 0x260])[..6]);
    let kits: Vec<_> = manifest.roster.iter().map(|(_, kit)| (kit.roster, kit.level, kit.weapon)).collect();
    assert_eq!(kits, [(kh2_adapter::Roster::Trio, 20, 41); 2]);
    assert_eq!(guest.view.manifest, Some(manifest));
}

#[test]
fn the_menu_frees_travel_goes_to_a_friend_calls_and_skips_and_the_bar_names_who_is_waited_for() {
    let mut host = Pc::new("host = true");
    let mut guest = Pc::new("overlay = false");
    until(&mut [&mut host], |pcs| !pcs[0].clipboard.0.is_empty());
    guest.plugin.type_line(format!("/join {}", host.clipboard.0));
    let pcs = &mut [&mut host, &mut guest];
    let is_in =
        |pc: &Pc, room: [u16; 2]| pc.stand_in.game.status().settled && pc.stand_in.game.status().location[..2] == room;
    let friend = "Go to ".to_owned() + &pcs[0].view.hud.members[0].name;
    until(pcs, |pcs| pcs.iter().all(|pc| pc.view.hud.members.iter().filter(|it| it.zone != "loading").count() == 2));
    pick(pcs, 0, &["Travel", "Travel freely (experimental)"]);
    until(pcs, |pcs| pcs[1].says("Free travel is experimental"));
    for (room, pc) in [CHAPEL, HALL].into_iter().zip(&*pcs) {
        pc.stand_in.game.command(door_to(room));
    }
    until(pcs, |pcs| {
        pcs[1].view.hud.members.iter().map(|it| &it.zone).eq(["Beast's Castle room 5", "Beast's Castle room 1"])
    });

    pick(pcs, 1, &["Travel", &friend]);
    until(pcs, |pcs| is_in(pcs[1], CHAPEL));
    pcs[1].stand_in.game.command(STORY_AREA);
    until(pcs, |pcs| pcs[1].view.hud.at_trigger);
    pick(pcs, 1, &["Call the leader"]);
    until(pcs, |pcs| pcs[0].says("calls you"));
    pcs[0].stand_in.game.command(STORY_AREA);
    until(pcs, |pcs| pcs[0].stand_in.game.status().in_cutscene);
    // Frames cost no time here, so the cutscene gets none either.
    pcs[0].step = Duration::ZERO;
    until(pcs, |pcs| pcs[1].stand_in.game.status().messages.iter().any(|it| it.starts_with("Waiting for")));
    for index in [0, 1] {
        pick(pcs, index, &["Ask to skip the scene"]);
    }
    until(pcs, |pcs| pcs[0].view.hud.scene.as_ref().is_some_and(|it| it.skips == 2));
    pcs[0].step = FRAME;
    until(pcs, |pcs| pcs[0].stand_in.game.status().cutscenes_skipped == 1);
}

#[test]
fn the_menu_resyncs_reports_hands_over_and_ends_and_an_heirs_clipboard_is_left_alone() {
    let mut host = Pc::new("host = true");
    let mut guest = Pc::new("");
    guest.clipboard.0 = "a shopping list".into();
    invite(&mut host, &mut guest);
    let pcs = &mut [&mut host, &mut guest];
    let loads = pcs[1].stand_in.game.status().loads;
    pick(pcs, 0, &["Resync everyone"]);
    until(pcs, |pcs| pcs[1].stand_in.game.status().loads > loads);
    pick(pcs, 1, &["Write a report of a problem"]);
    until(pcs, |pcs| pcs[1].says(".zip"));

    pick(pcs, 0, &["Hand the party over and leave"]);
    until(pcs, |pcs| matches!(pcs[1].view.hud.standing, Standing::Hosting { .. }) && pcs[1].says("The link is back"));
    let code = std::fs::read_to_string(pcs[1].folder.path().join("invite.txt")).unwrap();
    assert_eq!(pcs[1].clipboard.0, "a shopping list");
    pcs[0].plugin.type_line(format!("/join {code}"));
    together(pcs, 2);
    pick(pcs, 1, &["End the party for everyone"]);
    until(pcs, |pcs| pcs.iter().all(|pc| pc.view.hud.standing == Standing::Solo));
}
