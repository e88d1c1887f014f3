//! Decodes one direction of a link from outside, for measuring and for training the codec.

use glam::Vec3;

use crate::snapshot::PoseRow;
use crate::{ActorId, Channel, ParticipantId, Time, TokenCounts, WireError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Player(ParticipantId),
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
        let mut sightings = Vec::new();
        for avatar in &snapshot.avatars {
            let position = PoseRow::of(&avatar.row).position();
            sightings.push(Sighting { subject: Subject::Player(avatar.participant), sampled: avatar.at.0, position });
        }
        for zone in &snapshot.zones {
            for enemy in &zone.enemies {
                let position = PoseRow::of(&enemy.row).position();
                sightings.push(Sighting {
                    subject: Subject::Enemy(enemy.id),
                    sampled: enemy.sampled(zone.at).0,
                    position,
                });
            }
        }
        Ok(sightings)
    }
}
