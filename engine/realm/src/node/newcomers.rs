//! A key costs nothing, so each address may make only so many accounts.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use coop_wire::Time;

use crate::query::QueryId;

const ACCOUNTS_AN_HOUR: usize = 10;
/// All who come through a relay count as one address, which may make this many.
const RELAYED_ACCOUNTS_AN_HOUR: usize = 100;
const MAX_OPEN_LOGINS: usize = 256;
const HOUR: Duration = Duration::from_hours(1);
/// One home gets this many bits of IPv6 to choose from.
const HOME_BITS: u32 = 64;

type Source = Option<IpAddr>;

#[derive(Default)]
pub(super) struct Newcomers {
    /// Logins that may make an account, until the database has said. Many at once must not get round the limit.
    open: BTreeMap<QueryId, Source>,
    made: VecDeque<(Time, Source)>,
}

impl Newcomers {
    /// The operator's own machine has no limit.
    pub(super) fn may_create(&mut self, now: Time, address: Option<IpAddr>) -> bool {
        while self.made.pop_front_if(|(time, _)| now - *time >= HOUR).is_some() {}
        let source = source_of(address);
        let counted = self.made.iter().map(|(_, source)| source).chain(self.open.values());
        let limit = if source.is_some() { ACCOUNTS_AN_HOUR } else { RELAYED_ACCOUNTS_AN_HOUR };
        address.is_some_and(|address| address.to_canonical().is_loopback())
            || counted.filter(|&&it| it == source).count() < limit
    }

    /// Whether so many logins from there wait for the database that they could crowd others out.
    pub(super) fn is_busy(&self, address: Option<IpAddr>) -> bool {
        let source = source_of(address);
        self.open.values().filter(|&&it| it == source).count() >= MAX_OPEN_LOGINS
    }

    pub(super) fn note_login(&mut self, query: QueryId, address: Option<IpAddr>) {
        self.open.insert(query, source_of(address));
    }

    pub(super) fn note_answer(&mut self, now: Time, query: QueryId, has_made_one: bool) {
        if let Some(source) = self.open.remove(&query).filter(|_| has_made_one) {
            self.made.push_back((now, source));
        }
    }
}

fn source_of(address: Option<IpAddr>) -> Source {
    Some(match address?.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> HOME_BITS << HOME_BITS).into(),
        address => address,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_home_makes_ten_accounts_an_hour_and_logs_in_as_often_as_it_likes() {
        let mut newcomers = Newcomers::default();
        let start = Time::default();
        let home = |host: u64| Some(format!("2001:db8::{host:x}").parse().unwrap());
        for query in 0..30 {
            assert!(newcomers.may_create(start, home(query)));
            newcomers.note_login(QueryId(Default::default(), query), home(query));
            if query < 25 {
                newcomers.note_answer(start, QueryId(Default::default(), query), query >= 20);
            }
        }
        assert!(!newcomers.may_create(start, home(99)), "five are made, and five may be");
        assert!(newcomers.may_create(start, Some("2001:db8:0:1::1".parse().unwrap())));
        assert!(newcomers.may_create(start + HOUR, home(99)));
    }
}
