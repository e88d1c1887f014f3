//! The README's steps, from the archive that a Windows player downloads.

use std::fs;
use std::rc::Rc;

use kh2_standin::{CROSS, Command, Options};

use crate::pc::{Disk, Pc, for_windows, unzip, wait, wine};

const MENU: u16 = 0x6;
const UP: u16 = 0x10;

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn from_the_download_to_a_fight_and_back() {
    let disk = Rc::new(Disk::new());
    let downloads = tempfile::tempdir().unwrap();
    for (name, bytes) in unzip("kh2coop-windows.zip").into_iter().filter(|(name, _)| name.starts_with("kh2coop")) {
        fs::write(downloads.path().join(name), bytes).unwrap();
    }
    let run = |command: &str| {
        let mut program = wine(&downloads.path().join("kh2coop.exe"));
        program.args(command.split(' ')).args(["--game", &for_windows(disk.exe.parent().unwrap())]);
        let output = program.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        println!("$ kh2coop {command}\n{text}");
        output.status.success()
    };
    let other = "title: Other\nassets: [{name: scripts/other.lua, method: copy, source: [{name: mod.yml}]}]";
    disk.manager.add("someone/other", &[("mod.yml".into(), other.into())].into());
    disk.manager.build().unwrap();
    let before = disk.manager.files();

    let doctor = "doctor --network local";
    assert!(!run(doctor) && run("install") && run("install") && !run(doctor));
    disk.manager.build().unwrap();
    assert!(run(doctor));

    let mut pcs = [Pc::start_from(disk.clone(), "Ash", &Options::default(), "overlay = false\nhost = true")];
    wait(&mut pcs, "the party", |pcs, games| games[0].settled && pcs[0].log().contains("Entered: "));
    pcs[0].press(&[MENU, CROSS, UP, UP, UP, UP, CROSS]);
    wait(&mut pcs, "the second encounter", |_, games| games[0].location == [4, 0x1A, 1, 0, 41, 0]);
    pcs[0].order(&Command::Fight);
    wait(&mut pcs, "its end", |pcs, _| pcs[0].log().contains("Encounter cleared"));
    let mut deaths = pcs[0].status().deaths;
    deaths.sort_unstable();
    assert_eq!(deaths, Vec::from_iter(910..917));
    assert!(pcs[0].log().contains("\"Other\"") && !pcs[0].log().contains("Build again"));
    drop(pcs);

    assert!(run("uninstall") && run("uninstall"));
    let outside_the_build = |(name, _): &(String, Vec<u8>)| !name.starts_with("mod/");
    assert!(
        disk.manager
            .files()
            .into_iter()
            .filter(outside_the_build)
            .eq(before.clone().into_iter().filter(outside_the_build))
    );
    disk.manager.build().unwrap();
    assert!(disk.manager.files() == before);
}
