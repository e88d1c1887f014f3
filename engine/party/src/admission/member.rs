//! A member's end: telling the player who has come and gone.

use std::time::Duration;

use coop_wire::{BootId, Name, PlayerKey, Time};

use crate::context::MemberContext;
use crate::event::Event;
use crate::record::PartyRecord;

/// After a change of hub, the others have this long to find it before they count as gone.
const GATHERING: Duration = Duration::from_secs(4);

struct Known {
    key: PlayerKey,
    boot: BootId,
    name: Name,
}

#[derive(Clone, Copy)]
struct Gathering {
    until: Time,
    /// They are not waited for: it is their hub that has gone.
    last_host: PlayerKey,
}

#[derive(Default)]
pub(crate) struct Roster {
    /// Those whom the player has been told are here.
    known: Vec<Known>,
    gathering: Option<Gathering>,
}

impl Roster {
    pub(crate) fn handle_new_link(&mut self, now: Time, last_host: PlayerKey) {
        self.gathering = Some(Gathering { until: now + GATHERING, last_host });
    }

    /// Whether one who is missing may only be on their way.
    pub(crate) fn is_gathering(&self) -> bool {
        self.gathering.is_some()
    }

    pub(crate) fn update(&mut self, cx: &mut MemberContext, record: &PartyRecord) {
        self.gathering.take_if(|gathering| cx.now >= gathering.until);
        self.known.retain_mut(|known| {
            let stays = match record.connected().find(|member| member.key == known.key) {
                Some(member) if member.boot == known.boot => {
                    if known.name != member.name {
                        known.name = member.name.clone();
                    }
                    true
                }
                // Their game has started again, which counts as leaving and joining.
                Some(_) => false,
                None => self.gathering.is_some_and(|gathering| gathering.last_host != known.key),
            };
            if !stays {
                cx.emit(Event::MemberLeft { name: known.name.to_string() });
            }
            stays
        });
        for member in record.connected() {
            let is_known = self.known.iter().any(|known| known.key == member.key);
            if !is_known && !cx.is_me(member.seat) {
                cx.emit(Event::MemberJoined { name: member.name.to_string() });
                self.known.push(Known { key: member.key, boot: member.boot, name: member.name.clone() });
            }
        }
    }
}
