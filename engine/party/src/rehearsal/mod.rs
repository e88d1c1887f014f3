//! A party of two in one process, with no network and no disk: the player, and an echo of them.
//!
//! The hub and both members are the real ones. So a game can try its whole side of co-op with nobody else there.

mod echo;

use coop_ledger::Revision;
use coop_wire::{BootId, Name, PlayerKey, Time};

pub use self::echo::ECHO_DELAY;
use self::echo::{Echo, Recorded};
use crate::context::{HubConfig, HubOutput, MemberConfig};
use crate::hub::Hub;
use crate::ids::{LinkId, PartySecret};
use crate::member::{Delivery, Member, Request, Route};
use crate::record::Rules;
use crate::seam::{Game, GameInfo, Loadout};
use crate::stored::StoredParty;

/// Nothing leaves the process, so nothing here has to be secret or unique.
const SECRET: PartySecret = PartySecret([1; 12]);
const PLAYER: LinkId = LinkId(1);
const ECHO: LinkId = LinkId(2);

pub struct EchoParty {
    hub: Box<Hub>,
    revision: Revision,
    player: Member,
    /// It joins once the player has a seat, and so leads.
    friend: Option<Member>,
    friends_config: MemberConfig,
    echo: Echo,
}

impl EchoParty {
    pub fn new(now: Time, game: &GameInfo, name: &str, loadout: Loadout) -> Self {
        let config = |link: LinkId, name: &str| MemberConfig {
            game: game.clone(),
            key: key_of(link),
            name: Name::shortened(name),
            secret: SECRET,
            boot: BootId(link.0 as u32),
            loadout,
            rules: Rules::default(),
            spectates: false,
        };
        let key = key_of(PLAYER);
        let hubs = HubConfig {
            game: game.clone(),
            rules: Rules::default(),
            key,
            secret: SECRET,
            boot: BootId(0),
            seed: SECRET,
        };
        let mut hub = Box::new(Hub::new(now, hubs, StoredParty::default()));
        hub.admit_guests(now);
        hub.connect(now, PLAYER, key);
        Self {
            hub,
            revision: Revision::default(),
            player: Member::new(now, config(PLAYER, name)),
            friend: None,
            friends_config: config(ECHO, "Echo"),
            echo: Echo::new(game.clone()),
        }
    }

    /// The player's.
    pub fn member(&self) -> &Member {
        &self.player
    }

    pub fn member_mut(&mut self) -> &mut Member {
        &mut self.player
    }

    /// In place of [`Member::frame`].
    pub fn frame(&mut self, now: Time, game: &mut dyn Game) {
        self.player.frame(now, &mut Recorded { game, echo: &mut self.echo, now });
        if self.friend.is_none() && self.player.me().is_some() {
            self.hub.connect(now, ECHO, key_of(ECHO));
            self.friend = Some(Member::new(now, self.friends_config.clone()));
        }
        if let Some(friend) = &mut self.friend {
            friend.frame(now, &mut self.echo);
            go_along(friend);
        }
        self.exchange(now);
    }

    fn exchange(&mut self, now: Time) {
        for (link, member) in [(PLAYER, Some(&mut self.player)), (ECHO, self.friend.as_mut())] {
            let Some(member) = member else {
                continue;
            };
            while let Some(packet) = member.poll_transmit() {
                self.hub.handle_packet(now, link, &packet);
            }
        }
        self.hub.handle_timeout(now);
        self.hub.skip_write(now, &mut self.revision);
        while let Some(output) = self.hub.poll_output() {
            let HubOutput::Send(link, packet) = output else {
                continue;
            };
            if let Some(member) = if link == PLAYER { Some(&mut self.player) } else { self.friend.as_mut() } {
                member.handle_delivery(now, Delivery::Packet(Route::default(), packet));
            }
        }
    }
}

/// The echo says yes to all that the player asks for, and reads no news.
fn go_along(friend: &mut Member) {
    if friend.owes_answer() {
        friend.request(Request::Answer(true));
    }
    let scene = friend.record().and_then(|record| record.scene).zip(friend.me());
    if scene.is_some_and(|(scene, me)| !scene.skips.is_empty() && !scene.skips.contains(me.seat)) {
        friend.request(Request::Skip);
    }
    while friend.poll_event().is_some() {}
}

fn key_of(link: LinkId) -> PlayerKey {
    PlayerKey([link.0 as u8; 32])
}
