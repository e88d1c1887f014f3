//! All that a run puts into the profile or takes out of it, alone or with friends.

use arena_game::{Destination, Haul, PORTALS, Place, Profile, REALITY_SHARDS, World};
use coop_client::{GameEvent, Orders, Price, Reward, Terms, Transfer, Vault};

use crate::bounty::Award;
use crate::convert;

/// What this player has had of the last run, or of the one that is on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Takings {
    pub haul: Haul,
    pub kills: u32,
    pub seconds: f32,
}

pub(crate) const NO_SHARD: &str =
    "A reality costs a shard, and you have none. Clear the rift for one, or buy one in the shop.";

pub(crate) fn terms_of(run: Destination) -> Terms {
    let mut terms = Terms::default();
    terms.ends_at_wipe = run.place == Place::Rift;
    if run.place == Place::Cavern {
        terms.price = Some(Price::new([REALITY_SHARDS]));
        terms.seeded = true;
        terms.finale = Some(convert::location(run.lair()));
        terms.portals = Some(PORTALS);
    }
    terms
}

fn roll(reward: &Reward) -> Option<(Award, Haul)> {
    Award::read(reward).map(|award| (award, award.roll(reward)))
}

pub(crate) fn shards_in(price: Price) -> u64 {
    price.bytes().first().map_or(0, |&shards| shards.min(REALITY_SHARDS).into())
}

impl Takings {
    pub(crate) fn collect(&mut self, reward: &Reward, world: &mut World, vault: &mut Vault<Profile>) {
        vault.collect(reward, |profile| {
            if let Some((award, haul)) = roll(reward).filter(|(award, haul)| profile.collect(award.prize, haul)) {
                self.add(world, award, &haul);
            }
        });
    }

    /// For a reward that a realm has put into the character already.
    pub(crate) fn show(&mut self, reward: &Reward, world: &mut World) {
        if let Some((award, haul)) = roll(reward) {
            self.add(world, award, &haul);
        }
    }

    /// Shows loot that has just come.
    fn add(&mut self, world: &mut World, Award { spot, .. }: Award, haul: &Haul) {
        world.scatter(haul, spot.unwrap_or(world.heroes[0].position));
        // Outside a run nothing would ever empty them.
        if world.stage.destination.place.is_run() {
            self.haul.add(haul);
            self.kills += u32::from(spot.is_some());
        }
    }
}

pub(crate) fn pay_fees(orders: &Orders, vault: &mut Vault<Profile>, news: &mut Vec<GameEvent>) {
    vault.tend_fees(orders, |profile, transfer, price| {
        let shards = shards_in(price);
        let mut tell = |text: &str| news.push(GameEvent::Notice(text.into()));
        match transfer {
            Transfer::Hold if profile.shards < shards => return false,
            Transfer::Hold => profile.pay_shards(shards),
            Transfer::Release => {
                profile.add_shards(shards);
                tell("Your reality was cut short or did not start, so you have your shard back.");
            }
            Transfer::Charge => {
                profile.pay_shards(shards);
                tell("Your reality was played after all, so it has cost you a shard.");
            }
            _ => return false,
        }
        true
    });
}
