//! Invite codes: the hub's key, the party's secret and address hints, with a checksum.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use coop_party::{Addresses, Contact, PartySecret, PlayerKey};
use data_encoding::BASE32_NOPAD;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "kh2coop";
const CHECKSUM_BYTES: usize = 4;
const MAX_CODE_BYTES: usize = 4096;
pub(crate) const MAX_ADDRESSES: usize = 8;

/// What a code leads to. Its number is the code's version, so release 0.1 asks for an update when it is given a realm's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Venue {
    #[default]
    Party = 1,
    Realm = 2,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invite {
    #[serde(skip)]
    pub venue: Venue,
    pub key: PlayerKey,
    pub secret: PartySecret,
    pub addresses: Vec<SocketAddr>,
    pub relay: Option<String>,
    /// In a realm's: more of its nodes, for when the first is down.
    #[serde(skip)]
    pub other_nodes: Vec<Contact>,
}

/// Where a process may be reached. The peer knows them only as bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hints {
    pub(crate) direct: Vec<SocketAddr>,
    pub(crate) relay: Option<String>,
}

impl Hints {
    pub(crate) fn addresses(&self) -> Addresses {
        Addresses(postcard::to_stdvec(self).unwrap_or_default())
    }

    pub(crate) fn of(contact: &Contact) -> Self {
        let mut hints: Self = postcard::from_bytes(&contact.addresses.0).unwrap_or_default();
        hints.direct.truncate(MAX_ADDRESSES);
        hints
    }
}

impl Invite {
    /// A code that leads to `contact`.
    pub(crate) fn to(contact: &Contact, secret: PartySecret) -> Self {
        let Hints { direct, relay } = Hints::of(contact);
        Self { venue: Venue::Party, key: contact.key, secret, addresses: direct, relay, other_nodes: Vec::new() }
    }

    /// All that it leads to, in the order in which to try them.
    pub fn contacts(&self) -> Vec<Contact> {
        [self.contact()].into_iter().chain(self.other_nodes.iter().cloned()).collect()
    }

    pub fn contact(&self) -> Contact {
        Contact {
            key: self.key,
            addresses: Hints { direct: self.addresses.clone(), relay: self.relay.clone() }.addresses(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InviteError {
    #[error("That is no invite code, or a damaged one: a code starts with \"{PREFIX}-\". Copy the whole code again.")]
    NotACode,
    #[error("The invite code is damaged: a character is missing or wrong. Copy the whole code again.")]
    Damaged,
    #[error("The invite code was made by a newer kh2coop. Update yours.")]
    Newer,
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = postcard::to_stdvec(&(self.venue as u8, self)).map_err(|_| fmt::Error)?;
        if self.venue == Venue::Realm {
            bytes = postcard::to_extend(&self.other_nodes, bytes).map_err(|_| fmt::Error)?;
        }
        bytes.extend(checksum(&bytes));
        write!(f, "{PREFIX}-{}", BASE32_NOPAD.encode(&bytes).to_lowercase())
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    /// Only letters and digits count, in either case, so whatever chat has wrapped around a code or
    /// broken it with does no harm. Neither do words before or after it.
    fn from_str(text: &str) -> Result<Self, InviteError> {
        if text.len() > MAX_CODE_BYTES {
            return Err(InviteError::NotACode);
        }
        let text: String = text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect();
        let mut error = InviteError::NotACode;
        for (start, prefix) in text.match_indices(&PREFIX.to_uppercase()) {
            let rest = &text.as_bytes()[start + prefix.len()..];
            let Some(body) = (1..=rest.len()).find_map(|length| checked(&rest[..length])) else {
                error = InviteError::Damaged;
                continue;
            };
            let (venue, body) = match body.split_first() {
                Some((1, body)) => (Venue::Party, body),
                Some((2, body)) => (Venue::Realm, body),
                _ => return Err(InviteError::Newer),
            };
            let read = match venue {
                Venue::Party => postcard::from_bytes::<Self>(body).map(|invite| (invite, Vec::new())),
                Venue::Realm => postcard::from_bytes::<(Self, _)>(body),
            };
            return match read {
                Ok((invite, other_nodes)) if invite.addresses.len() <= MAX_ADDRESSES => {
                    Ok(Self { venue, other_nodes, ..invite })
                }
                _ => Err(InviteError::Damaged),
            };
        }
        Err(error)
    }
}

/// The bytes that `letters` stand for, if they end in their own checksum.
fn checked(letters: &[u8]) -> Option<Vec<u8>> {
    let bytes = BASE32_NOPAD.decode(letters).ok()?;
    let (body, sum) = bytes.split_last_chunk()?;
    (checksum(body) == *sum).then(|| body.to_vec())
}

fn checksum(body: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let [a, b, c, d, ..] = *blake3::hash(body).as_bytes();
    [a, b, c, d]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn invite() -> Invite {
        Invite {
            other_nodes: Vec::new(),
            venue: Venue::Party,
            key: PlayerKey([7; 32]),
            secret: PartySecret([9; 12]),
            addresses: vec!["127.0.0.1:4000".parse().unwrap(), "[::1]:4001".parse().unwrap()],
            relay: Some("https://relay.example/".into()),
        }
    }

    #[test]
    fn a_code_survives_chat() {
        let code = invite().to_string();
        let (head, tail) = code.split_at(50);
        for pasted in [
            code.clone(),
            format!("{code} "),
            format!("{head}\r\n{tail}"),
            format!("```\n{code}\n```"),
            format!("\u{feff}{head}\u{200b}\u{ad}{tail}\u{a0}"),
            format!("“{}”", code.to_uppercase()),
            format!("run kh2coop join {code} and hurry up!"),
        ] {
            assert_eq!(pasted.parse(), Ok(invite()), "{pasted}");
        }
    }

    #[test]
    fn any_missing_or_wrong_character_is_damage() {
        let code = invite().to_string();
        for index in PREFIX.len() + 1..code.len() {
            let other = if code.as_bytes()[index] == b'a' { "b" } else { "a" };
            for replacement in ["", other, "0"] {
                let broken = format!("{}{replacement}{}", &code[..index], &code[index + 1..]);
                assert_eq!(broken.parse::<Invite>(), Err(InviteError::Damaged), "{broken}");
            }
        }
        assert_eq!(code[1..].parse::<Invite>(), Err(InviteError::NotACode));
    }

    fn sealed(mut body: Vec<u8>) -> String {
        body.extend(checksum(&body));
        format!("{PREFIX}-{}", BASE32_NOPAD.encode(&body))
    }

    #[test]
    fn a_code_says_whether_it_is_a_realms() {
        let realm = Invite { venue: Venue::Realm, other_nodes: vec![invite().contact()], ..invite() };
        assert_eq!(realm.to_string().parse(), Ok(realm));
    }

    #[test]
    fn a_later_version_asks_for_an_update() {
        assert_eq!(sealed(vec![Venue::Realm as u8 + 1, 1, 2, 3]).parse::<Invite>(), Err(InviteError::Newer));
    }

    #[test]
    fn a_code_with_too_many_addresses_is_refused() {
        let addresses = vec!["192.0.2.1:1".parse().unwrap(); MAX_ADDRESSES + 1];
        assert_eq!(Invite { addresses, ..invite() }.to_string().parse::<Invite>(), Err(InviteError::Damaged));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn noise_is_refused(text in ".{0,200}", body in prop::collection::vec(any::<u8>(), 0..40)) {
            let with_prefix = format!("{PREFIX}{text}");
            prop_assert!(text.parse::<Invite>().is_err() && with_prefix.parse::<Invite>().is_err());
            prop_assert_eq!(sealed([vec![Venue::Party as u8], body].concat()).parse::<Invite>(), Err(InviteError::Damaged));
        }
    }
}
