//! Decodes one direction of a link from outside, for measuring and for training the codec.

use glam::Vec3;

use super::{Channel, TokenCounts, WireError};
use crate::state::PoseRow;
use crate::{ActorId, Seat, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Player(Seat),
    Enemy(ActorId),
}

/// One position, exactly as it was decoded.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub subject: Subject,
    /// Milliseconds on the clock of the game that it is from.
    pub sampled: i32,
    pub position: Vec3,
}

/// It must hear every datagram that the link's own receiver does.
#[derive(Default)]
pub struct Listener(Channel);

impl Listener {
    /// All that is in the snapshot which `datagram` completes, if it does.
    pub fn hear(&mut self, datagram: &[u8], counts: &mut TokenCounts) -> Result<Vec<Sighting>, WireError> {
        let is_new = self.0.receive_noting(Time::default(), datagram, |context, token| counts.note(context, token))?;
        let Some(snapshot) = is_new.and(self.0.last_received()) else {
            return Ok(Vec::new());
        };
        let players = Seat::all().zip(&snapshot.avatars).filter_map(|(seat, avatar)| {
            avatar.as_ref().map(|it| (Subject::Player(seat), it.at, PoseRow::of(&it.row)))
        });
        let enemies = snapshot.zones.iter().flat_map(|zone| {
            zone.enemies.iter().map(|it| (Subject::Enemy(it.id), it.sampled(zone.at), PoseRow::of(&it.row)))
        });
        let sightings = players.chain(enemies);
        Ok(sightings
            .map(|(subject, at, pose)| Sighting { subject, sampled: at.0, position: pose.position() })
            .collect())
    }
}
