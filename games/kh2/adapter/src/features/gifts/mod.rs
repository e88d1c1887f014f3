//! The story's rewards. A guest's own game gives them, as it plays each scene and each ending.
//!
//! [`MakeUp`] is for what a guest has missed, and [`Repeats`] for what a guest is shown a second time.
//! Both go by what has been [`Received`].

mod make_up;
mod received;
mod repeats;

use coop_client::Attribute;
use kh2_files::SceneGift;
use serde::{Deserialize, Serialize};

pub(super) use self::make_up::MakeUp;
pub(crate) use self::received::Received;
pub(super) use self::repeats::Repeats;
use crate::game::inventory::Bonuses;

/// As many as surely fit in an attribute.
const MAX_GIFTS: usize = 200;

/// What the founder's story has given them so far.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Earned {
    /// Magic, summons, forms, maps and reports, each with its count.
    items: Vec<(u16, u8)>,
    /// The other items that scenes have given: the latest [`MAX_GIFTS`].
    gifts: Vec<SceneGift>,
    bonuses: Bonuses,
    /// Continue or Retry may be taking some of this back. It stays set until the founder plays again.
    is_in_doubt: bool,
}

impl Attribute for Earned {
    const NAME: &'static str = "earned";
}
