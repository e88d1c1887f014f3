//! Who of a crowd is shown, in a game that has only a few bodies.

use std::time::Duration;

use coop_party::Seat;
use coop_wire::{ParticipantId, Time};

const REVIEW_PAUSE: Duration = Duration::from_secs(1);
/// One who is shown keeps their body until another is this many times nearer.
const LOYALTY: f32 = 2.0;

pub(super) struct Candidate {
    pub(super) id: ParticipantId,
    pub(super) is_mate: bool,
    pub(super) distance: f32,
}

pub(super) enum Cast {
    /// Each has the seat of their id.
    Everyone,
    /// Only the first two are shown, in their own seats. A spectator is in the seat that they follow.
    Duelists { watching: Option<Seat> },
    /// The player has the first seat, and these the next.
    Few { shown: Vec<Option<ParticipantId>>, next_review: Time },
}

impl Cast {
    pub(super) fn new(bodies: usize) -> Self {
        if bodies >= coop_wire::MAX_PARTICIPANTS {
            Self::Everyone
        } else {
            Self::Few { shown: vec![None; bodies], next_review: Time::default() }
        }
    }

    /// In the game, if they are shown.
    pub(super) fn seat_of(&self, id: ParticipantId, me: ParticipantId) -> Option<Seat> {
        match self {
            Self::Everyone => Some(id),
            Self::Duelists { watching } if id == me => Some(watching.unwrap_or(me)),
            Self::Duelists { .. } => Some(id).filter(|id| id.index() < 2),
            Self::Few { .. } if id == me => Some(Seat::default()),
            Self::Few { shown, .. } => {
                shown.iter().position(|&it| it == Some(id)).map(|index| Seat::from(index as u8 + 1))
            }
        }
    }

    /// The party first, and then the nearest.
    pub(super) fn review(&mut self, now: Time, candidates: impl Iterator<Item = Candidate>) {
        let Self::Few { shown, next_review } = self else {
            return;
        };
        if now < *next_review {
            return;
        }
        *next_review = now + REVIEW_PAUSE;
        let felt = |it: &Candidate| if shown.contains(&Some(it.id)) { it.distance / LOYALTY } else { it.distance };
        let mut ranked = Vec::from_iter(candidates);
        ranked.sort_by(|one, other| other.is_mate.cmp(&one.is_mate).then(felt(one).total_cmp(&felt(other))));
        ranked.truncate(shown.len());

        for body in shown.iter_mut() {
            body.take_if(|id| ranked.iter().all(|chosen| chosen.id != *id));
        }
        ranked.retain(|chosen| !shown.contains(&Some(chosen.id)));
        for (body, chosen) in shown.iter_mut().filter(|body| body.is_none()).zip(ranked) {
            *body = Some(chosen.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_party_comes_first_and_a_body_changes_hands_only_for_one_who_is_much_nearer() {
        let mut cast = Cast::new(2);
        let mut seats_at = |second: u64, distances: [f32; 3]| {
            let candidates =
                (1..).zip(distances).map(|(id, distance)| Candidate { id: id.into(), is_mate: id == 3, distance });
            cast.review(Time(Duration::from_secs(second)), candidates);
            [1, 2, 3].map(|id| cast.seat_of(id.into(), 9.into()).map(Seat::index))
        };
        assert_eq!(seats_at(0, [100.0, 200.0, 9000.0]), [Some(2), None, Some(1)]);
        assert_eq!(seats_at(1, [100.0, 60.0, 9000.0]), [Some(2), None, Some(1)]);
        assert_eq!(seats_at(2, [100.0, 40.0, 9000.0]), [None, Some(2), Some(1)]);
    }
}
