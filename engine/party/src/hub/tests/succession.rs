//! Members who come back to a hub, and those who take their place.

use super::*;

#[test]
fn a_second_greeting_gets_the_record_though_it_changes_nothing() {
    let (mut hub, _) = party();
    for link in [LinkId(2), LinkId(3)] {
        assert!(greet(&mut hub, link, 1).iter().any(|heard| matches!(heard, (to, ToMember::Record(_)) if *to == link)));
    }
}

#[test]
fn a_newcomer_does_not_take_the_lead_with_the_founders_empty_seat() {
    let (mut hub, _) = party();
    say(&mut hub, HOST, &ToHub::Leave);
    greet(&mut hub, LinkId(2), 2);
    assert_eq!(hub.cx.record.leader().unwrap().key, PlayerKey([1; 32]));
}
