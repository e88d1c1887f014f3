//! Telling the player who has come and gone.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{BootId, Event, Name, PartyRecord, PlayerKey, Time};

/// After a change of hub, the others have this long to find it before they count as gone.
const GATHERING: Duration = Duration::from_secs(4);

struct Present {
    key: PlayerKey,
    boot: BootId,
    name: Name,
}

#[derive(Default)]
pub(super) struct Roster {
    /// Those whom the player has been told are here.
    announced: Vec<Present>,
    /// Until when the party gathers at a new hub, and whose the last one was.
    gathering: Option<(Time, PlayerKey)>,
}

impl Roster {
    pub(super) fn note_new_link(&mut self, now: Time, last_host: PlayerKey) {
        self.gathering = Some((now + GATHERING, last_host));
    }

    /// Whether one who is missing may only be on their way.
    pub(super) fn is_gathering(&self, now: Time) -> bool {
        self.gathering.is_some_and(|(until, _)| now < until)
    }

    /// `me` is `None` for a spectator.
    pub(super) fn update(
        &mut self,
        now: Time,
        record: &PartyRecord,
        me: Option<PlayerKey>,
        events: &mut VecDeque<Event>,
    ) {
        let last_host = self.gathering.filter(|_| self.is_gathering(now)).map(|(_, host)| host);
        self.announced.retain_mut(|known| {
            let stays = match record.connected().find(|member| member.key == known.key) {
                Some(member) if member.boot == known.boot => {
                    if known.name != member.name {
                        known.name = member.name.clone();
                    }
                    true
                }
                Some(_) => false,
                None => last_host.is_some_and(|host| host != known.key),
            };
            if !stays {
                events.push_back(Event::MemberLeft { name: known.name.to_string() });
            }
            stays
        });
        for member in record.connected().filter(|member| Some(member.key) != me) {
            if self.announced.iter().all(|known| known.key != member.key) {
                events.push_back(Event::MemberJoined { name: member.name.to_string() });
                self.announced.push(Present { key: member.key, boot: member.boot, name: member.name.clone() });
            }
        }
    }
}
