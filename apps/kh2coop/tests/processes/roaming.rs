//! A party that splits up.

use serde_json::Value;

use crate::process::Process;

const NAMES: [&str; 3] = ["Ash", "Birch", "Cedar"];
const ZONES: [&str; 3] = ["summit", "meadow", "ruins"];

fn enemies(state: &Value) -> Vec<(String, u64, u64)> {
    let read = |it: &Value| (it["id"].to_string(), it["hp"].as_u64().unwrap(), it["max_hp"].as_u64().unwrap());
    let mut enemies: Vec<_> = state["enemies"].as_array().unwrap().iter().map(read).collect();
    enemies.sort();
    enemies
}

fn whereabouts(state: &Value) -> Vec<&str> {
    state["members"].as_array().unwrap().iter().map(|member| member["zone"].as_str().unwrap()).collect()
}

fn has_wounded(state: &Value) -> bool {
    enemies(state).iter().any(|(_, hp, max_hp)| hp < max_hp)
}

/// False if someone fell and was sent home first, as may happen to a process that is starved of time.
fn split_up_and_gather(players: &mut [Process; 3]) -> bool {
    for (player, zone) in players.iter_mut().zip(ZONES) {
        player.type_line(&format!("/go {zone}"));
    }
    for (player, name) in players.iter_mut().zip(NAMES) {
        let state = player.state_when(|state| whereabouts(state) == ZONES && !enemies(state).is_empty());
        assert_eq!(state["owner"], name);
    }

    // Each stops at first blood, so that all three fights are still on.
    for player in players.iter_mut() {
        player.type_line("/bot on");
    }
    let mut fighting = vec![0, 1, 2];
    let mut ids = Vec::new();
    while !fighting.is_empty() {
        for index in std::mem::take(&mut fighting) {
            let state = players[index].state_when(|_| true);
            if whereabouts(&state) != ZONES || enemies(&state).is_empty() {
                return false;
            } else if has_wounded(&state) {
                players[index].type_line("/bot off");
                ids.extend(enemies(&state).into_iter().map(|(id, ..)| (id, index)));
            } else {
                fighting.push(index);
            }
        }
    }

    for player in players[1..].iter_mut() {
        player.type_line("/go Ash");
    }
    for _ in 0..3000 {
        let states = players.each_mut().map(|player| player.state_when(|_| true));
        if states.iter().any(|state| state["zone"] == "hideout") {
            return false;
        }
        if states.iter().all(|state| whereabouts(state) == [ZONES[0]; 3] && enemies(state) == enemies(&states[0])) {
            assert!(
                enemies(&states[0]).into_iter().all(|(id, ..)| ids.contains(&(id, 0))),
                "it is the fight that was on"
            );
            return has_wounded(&states[0]);
        }
    }
    panic!("they never agreed: {:?}", players.each_mut().map(|player| player.state_when(|_| true)));
}

#[test]
fn three_processes_fight_in_three_zones_at_once_and_then_gather_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join(NAMES[0]);
    std::fs::create_dir(&home).unwrap();
    std::fs::write(home.join("config.toml"), "[rules]\ntravel = \"free\"\nenemy_health_percent = 400\n").unwrap();
    let (host, code) = Process::host(&home, &["--name", NAMES[0]]);
    let [birch, cedar] =
        [NAMES[1], NAMES[2]].map(|name| Process::guest(&folder.path().join(name), &code, &["--name", name]));
    let mut players = [host, birch, cedar];

    let gathered = (0..3).any(|_| {
        for player in players.iter_mut() {
            for line in ["/bot off", "/go hideout"] {
                player.type_line(line);
            }
        }
        for player in players.iter_mut() {
            player.state_when(|state| whereabouts(state) == ["hideout"; 3]);
        }
        split_up_and_gather(&mut players)
    });
    assert!(gathered, "someone fell in each of three tries");
    players.iter_mut().rev().for_each(Process::quit);
    assert!(players.iter().all(|player| player.all("desync", "message").is_empty()));
}
