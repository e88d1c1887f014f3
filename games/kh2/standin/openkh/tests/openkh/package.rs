//! The package has none of the mistakes that OpenKH passes over, and only adds to the game.

use std::collections::BTreeSet;

use kh2_files::{DLL_ASSET, ENCOUNTERS, entries, programs};
use kh2_standin_openkh::Mistake::{self, *};
use kh2_standin_openkh::{Files, built_package, extraction, package, patch};

const ORDINARY_MELEE_ENEMIES: [u32; 5] = [120, 301, 302, 303, 305];

fn mistake_in(files: &Files) -> Mistake {
    patch(files, &extraction("us"), &mut Files::new()).unwrap_err()
}

#[test]
fn each_known_mistake_would_be_noticed() {
    let any = String::new;
    let top = "mod.yml";
    let pack = "hb26/shadows.yml";
    let script = "hb26/btl.script";
    for (file, right, wrong, expected) in [
        (top, "title: ", "title: [", ModYml(any())),
        (top, "assets:", "Assets:", ModYml(any())),
        (top, "game: kh2", "game: kh2\nspecifications: 1.0.0", ModYml(any())),
        (top, "originalAuthor", "author", ModYml(any())),
        (top, "  multi:", "  Multi:", ModYml(any())),
        (top, "platform: pc", "platform: pc\n  platform: pc", ModYml(any())),
        (top, "game: kh2", "game: kh1", NotForThisGame),
        (top, "platform: pc", "platform: ps2", NotForThisGame),
        (top, "platform: pc", "required: true", Required),
        (top, "method: binarc", "method: Binarc", Method(any())),
        (top, "method: spawnpoint", "method: listpatch", Method(any())),
        (top, "  source: [{name: kh2coop.dll}]\n", "", NoSource),
        (top, "{name: kh2coop.dll}", "{name: coop.dll}", MissingSource(any())),
        (top, "hb26/knights.yml", "hb26/knight.yml", MissingSource(any())),
        (top, "hb38.ard", "hb83.ard", MissingOriginal(any())),
        (top, "type: areadataspawn", "type: spawnpoint", UnknownEntryType(any())),
        (top, "name: b_c0", "name: b_coop", LongEntryName(any())),
        (top, "name: btl", "name: blt", WrongEntry(any())),
        (top, "type: areadatascript", "type: areadataspawn", WrongEntry(any())),
        (top, "hb38.ard", "hb26.ard", SameOutput(any())),
        (top, "dll/kh2coop.dll", "dll/draw.dll", PackagePath(any())),
        (top, "dll/kh2coop.dll", "dlls/kh2coop.dll", MisplacedDll(any())),
        (top, "  - name: ard/it/hb26.ard\n", "", MissingRegion(any())),
        (pack, "ObjectId", "ObjectID", SpawnYaml(any())),
        (pack, "  Signals: []\n", "", SpawnYaml(any())),
        (script, "Unk06", "EnemyHistoryDepth", Script(any())),
        (script, "Spawn", "RandomSpawn", Script(any())),
    ] {
        let mut files = package(b"");
        let text = String::from_utf8(files[file].clone()).unwrap();
        files.insert(file.into(), text.replace(right, wrong).into());
        let found = mistake_in(&files);
        assert_eq!(std::mem::discriminant(&found), std::mem::discriminant(&expected), "{wrong}: {found:?}");
    }
    let with = |name: &str| package(b"").into_iter().chain([(name.into(), Vec::new())]).collect();
    assert_eq!(mistake_in(&with(script)), EmptyScript);
    assert_eq!(mistake_in(&with("a.kh2pcpatch")), OtherLayout);
    assert_eq!(mistake_in(&package(b"").into_iter().map(|(name, it)| (format!("a/{name}"), it)).collect()), NoModYml);
}

#[test]
fn it_makes_only_the_dll_and_its_rooms() {
    let expected: BTreeSet<_> =
        ENCOUNTERS.into_iter().flat_map(|it| it.room_files()).chain([DLL_ASSET.into()]).collect();
    assert_eq!(built_package().keys().cloned().collect::<BTreeSet<_>>(), expected);
}

#[test]
fn a_room_keeps_all_that_it_had_and_gains_only_our_encounters() {
    for (path, before) in extraction("us") {
        let ours: Vec<_> = ENCOUNTERS.into_iter().filter(|it| it.room_files().any(|file| file == path)).collect();
        let before = entries(&before).unwrap();
        let after = entries(&built_package()[&path]).unwrap();
        assert!(before.iter().all(|entry| entry.name == "btl" || after.contains(entry)));
        let added = after.iter().filter(|entry| entry.name != "btl" && !before.contains(entry));
        assert!(added.map(|entry| entry.name.as_str()).eq(ours.iter().map(|it| it.entry)));

        let [before, after] =
            [before, after].map(|all| all.into_iter().find(|it| it.name == "btl").map_or(&[][..], |it| it.data));
        let kept = &before[..before.len().saturating_sub(4)];
        let added = programs(after.strip_prefix(kept).unwrap()).unwrap();
        assert_eq!(added, ours.iter().map(|it| (it.program, vec![it.entry.into()])).collect::<Vec<_>>());
        assert!(ours.iter().all(|it| (1..=50).contains(&it.program)));
    }
}

#[test]
fn each_pack_is_one_roaming_group_of_ordinary_enemies_with_numbers_of_its_own() {
    let mut ids = BTreeSet::new();
    let mut serials = BTreeSet::new();
    for encounter in ENCOUNTERS {
        let room = entries(&built_package()[&encounter.room_files().next().unwrap()]).unwrap();
        let (head, group) = room.iter().find(|it| it.name == encounter.entry).unwrap().data.split_at(8);
        assert_eq!((head, group[0], &group[6..14]), (&[2, 0, 0, 0, 1, 0, 0, 0][..], 2, &[1, 0, 0, 0, 3, 0, 0, 0][..]));
        assert!(ids.insert(&group[2..4]));
        let enemies = group[0x2C..].chunks(0x40).take(group[4].into());
        assert!(enemies.clone().all(|enemy| enemy[0x1C] == 2 && serials.insert(&enemy[0x1E..0x20])));
        let kinds: BTreeSet<_> = enemies.map(|enemy| u32::from_le_bytes(*enemy.first_chunk().unwrap())).collect();
        assert!(kinds.len() == 2 && kinds.iter().all(|kind| ORDINARY_MELEE_ENEMIES.contains(kind)));
    }
}
