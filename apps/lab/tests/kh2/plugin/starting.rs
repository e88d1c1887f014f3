//! What the mod finds when the game starts, and what it then leaves alone.

use kh2_standin::{CURE, FIRE, KEYBLADES, TOUR};

use super::*;
use crate::stage::{PAUSE, THRONE};

#[test]
fn solo_play_calls_the_game_exactly_as_it_would_without_the_mod() {
    let [world, room] = TOUR[1];
    let evening = [
        door_to(THRONE),
        PAUSE,
        PAUSE,
        Command::Idle,
        Command::Idle,
        Command::Warp([world, room, 0, 0xFFFF, 0xFFFF, 0xFFFF]),
        Command::Equip(KEYBLADES[1]),
        Command::Shop,
        Command::Save,
        Command::Cast(FIRE),
        Command::Hurt(30),
        Command::Cast(CURE),
        Command::UseItem(5),
        Command::Drive(1),
        Command::Door(0),
        Command::Revert,
        Command::Summon,
        Command::Dismiss,
        Command::Limit,
        Command::Fight,
        Command::Fight,
        Command::Hurt(999),
        Command::Press(CROSS),
    ];
    let bare = StandIn::new(Options::default());
    let mut pc = Pc::start("body = \"roxas\"\ntrusted_sha256 = \"abc\"", MODULE_NAME, |_| {});
    let hooks = pc.stand_in.changes.get();
    assert!(hooks > 40);
    for command in [Command::Idle].into_iter().chain(evening) {
        bare.game.command(command.clone());
        pc.stand_in.game.command(command.clone());
        for _ in 0..300 {
            bare.frame(pc.step);
            pc.frame();
        }
        // A status has a hash of every call so far, with its arguments.
        assert_eq!(pc.stand_in.game.status(), bare.game.status(), "after {command:?}");
    }
    let end = bare.game.status();
    assert!(end.limits == 1 && end.summons == 1 && end.keyblade_changes == 1 && !end.deaths.is_empty(), "{end:?}");
    assert!(pc.stand_in.changes.get() == hooks && !pc.plugin.save_guard().is_armed());
}

#[test]
fn another_game_another_build_or_one_changed_byte_gets_no_write_and_a_reason() {
    let poke = |rva: u64, byte: u8| move |it: &StandIn| assert!(it.native.write(it.native.base() + rva, &[byte]));
    let epic = |it: &StandIn| {
        let mut header = [0; 4];
        assert!(it.native.read(it.native.base() + 0x3C, &mut header));
        poke(u64::from(u32::from_le_bytes(header)) + 8, 0)(it);
        poke(0x66_0E44, 0x6A)(it);
    };
    for (mut pc, expected) in [
        (
            Pc::start("host = true", "KINGDOM HEARTS FINAL MIX.exe", |_| {}),
            "another program, KINGDOM HEARTS FINAL MIX.exe",
        ),
        (Pc::start("host = true", MODULE_NAME, epic), "This is Epic 1.0.0.10 (timestamp 0x669e3800"),
        (
            Pc::start("host = true", MODULE_NAME, poke(0x3B_FD33, 0x90)),
            "solo play is untouched. The game's code at 0x3bfd30",
        ),
        (
            Pc::start("", MODULE_NAME, poke(0x3B_4460, 0x90)),
            "lacks its enemies capability. The game's code at 0x3b4460",
        ),
    ] {
        pc.frame();
        assert!(pc.says(expected), "{:?}", pc.view.feed);
        pc.beats_the_courtyard();
        assert_eq!((pc.stand_in.changes.get(), &pc.view.hud.standing), (0, &Standing::Solo));
    }
}

#[test]
fn a_changed_byte_turns_off_only_what_rests_on_it() {
    for function in Function::ALL.iter().filter(|it| !it.first_bytes().is_empty()) {
        let change = |it: &StandIn| assert!(it.native.write(it.native.base() + u64::from(function.rva()), &[0xCC]));
        let capabilities = Pc::start("trusted_sha256 = \"ABC\"", MODULE_NAME, change).plugin.kh2().capabilities();
        let users = Capability::ALL.into_iter().filter(|it| it.functions().contains(function));
        assert!(users.clone().count() > 0 && users.clone().all(|it| !capabilities.has(it)), "{function:?}");
        let unexplained = |it: Capability| {
            capabilities
                .why_off(it)
                .is_some_and(|why| !why.starts_with("It needs") && !users.clone().any(|user| user == it))
        };
        assert!(!Capability::ALL.into_iter().any(unexplained), "{function:?}");
    }
}

#[test]
fn functions_without_first_bytes_need_a_known_hash() {
    let off = |settings| {
        let capabilities = Pc::new(settings).plugin.kh2().capabilities();
        Vec::from_iter(Capability::ALL.into_iter().filter(|&it| !capabilities.has(it)))
    };
    let names = Vec::from_iter(off("trusted_sha256 = \"abd\"").into_iter().map(Capability::name));
    assert_eq!(
        names.join(" "),
        "hiding private_hp menus keyblades second_keyblade spells healing script_calls grabs boss_aim reactions twins second_twin"
    );
    assert_eq!(off("trusted_sha256 = \"abc\""), []);
}

#[test]
fn without_the_overlay_the_information_bar_speaks_and_the_settings_host() {
    let mut pc = Pc::new("overlay = false\nhost = true\nrooster = 1");
    until(&mut [&mut pc], |pcs| {
        pcs[0].clipboard.0.starts_with("kh2coop-") && pcs[0].says("\"game.rooster\" is no setting")
    });
    pc.press(&[CHORD]);
    until(&mut [&mut pc], |pcs| pcs[0].stand_in.game.status().messages.contains(&"Coop menu Propose a fight".into()));
}

#[test]
fn a_mistake_in_the_settings_is_shown_and_starts_nothing() {
    let mut pc = Pc::new("host = true\nroster = \"quartet\"");
    pc.plugin.type_line("/host".into());
    pc.frame();
    assert!(pc.says("config.toml, line 4") && !pc.plugin.save_guard().is_armed(), "{:?}", pc.view.feed);
}

#[test]
fn a_guest_with_another_mod_is_told_which_and_so_is_the_host() {
    let yml = "title: Hard mode\nassets: [{name: scripts/hard.lua, method: copy, source: [{name: mod.yml}]}]";
    let mut host = Pc::new("host = true");
    let mut guest =
        Pc::with_mods("", MODULE_NAME, |_| {}, |it| it.add("hard", &[("mod.yml".into(), yml.into())].into()));
    until(&mut [&mut host, &mut guest], |pcs| {
        !pcs[0].clipboard.0.is_empty() && pcs[1].says("Build again in the Mod Manager")
    });
    assert!(!host.says("Build again"));
    guest.plugin.type_line(format!("/join {}", host.clipboard.0));
    until(&mut [&mut host, &mut guest], |pcs| pcs.iter().all(|pc| pc.says("The guest should remove Hard mode.")));
}

#[test]
fn a_fight_that_is_not_in_the_build_is_never_asked_of_the_game() {
    let mut pc = Pc::with_mods(
        "host = true",
        MODULE_NAME,
        |_| {},
        |it| {
            std::fs::copy(it.folder.join("data/kh2/ard/us/hb38.ard"), it.folder.join("mod/kh2/ard/us/hb38.ard"))
                .unwrap();
        },
    );
    until(&mut [&mut pc], |pcs| pcs[0].view.manifest.is_some());
    pc.plugin.type_line("/propose arena 4".into());
    until(&mut [&mut pc], |pcs| pcs[0].says("Last stand in Oblivion cannot start"));
}
