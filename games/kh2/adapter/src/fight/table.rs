//! The story's fights, and how each is played. The rows are in `fights.toml`, and a player's settings can add more.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::place::Place;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Play {
    /// A boss goes for anyone, and anyone can use its reaction commands.
    #[default]
    Shared,
    /// Everyone fights, but a boss's grabs and reaction commands stay with the game that runs it.
    Host,
    /// The leader plays it, and the others wait.
    Alone,
}

/// One of the story's fights.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FightRow {
    pub name: String,
    /// World and room.
    pub room: [u8; 2],
    /// Its battle programs, where they are published.
    #[serde(default)]
    pub programs: Vec<u16>,
    /// Its missions' files, without folder or extension.
    #[serde(default)]
    pub missions: Vec<String>,
    pub play: Play,
    /// When its script moves the player, as the arena changes, everyone is moved there.
    #[serde(default)]
    pub moves_everyone: bool,
    /// What a guest picks up adds to the mission's gauges.
    #[serde(default)]
    pub guests_fill_gauges: bool,
}

impl FightRow {
    pub(super) fn is_for(&self, place: Place, mission: Option<&str>) -> bool {
        let (world, room, [_, battle, _]) = place.numbers();
        let has_mission = mission.is_some_and(|name| self.missions.iter().any(|own| own.eq_ignore_ascii_case(name)));
        self.room == [world, room] && (has_mission || self.programs.contains(&battle))
    }
}

/// Those that come with the mod.
pub(super) fn story_fights() -> &'static [FightRow] {
    #[derive(Deserialize)]
    struct Table {
        fights: Vec<FightRow>,
    }
    static TABLE: LazyLock<Table> =
        LazyLock::new(|| toml_edit::de::from_str(include_str!("../../fights.toml")).expect("a test reads this file"));
    &TABLE.fights
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(packet: [u8; 10], mission: Option<&str>) -> Option<(&'static str, Play)> {
        let row = story_fights().iter().find(|row| row.is_for(Place::from_packet(packet), mission))?;
        Some((&row.name, row.play))
    }

    #[test]
    fn a_fight_is_known_by_its_program_or_its_mission_and_never_by_its_room_alone() {
        assert_eq!(found([0x12, 0x16, 0, 0, 0, 0, 72, 0, 0, 0], None), Some(("The last ship", Play::Alone)));
        let beasts_room = [5, 3, 0, 0, 0, 0, 0, 0, 0, 0];
        assert_eq!(found(beasts_room, Some("BB03_MS103")), Some(("Beast", Play::Host)));
        assert_eq!(found(beasts_room, None), None);
        assert_eq!(found(beasts_room, Some("HE07_MS103")), None);
    }

    #[test]
    fn the_manual_lists_each_fight_as_it_is_played() {
        let manual = include_str!("../../../../../docs/kh2-reference.md");
        for row in story_fights() {
            let mut how = format!("`{:?}`", row.play).to_lowercase();
            if row.moves_everyone {
                how += ", `moves_everyone`";
            }
            if row.guests_fill_gauges {
                how += ", `guests_fill_gauges`";
            }
            assert!(manual.contains(&format!("| {} | {how} |", row.name)), "{row:?}");
        }
    }
}
