//! What the host's Steam friends are offered.

use super::*;

#[test]
fn only_the_founders_friends_are_offered_the_code_and_a_lock_withdraws_it() {
    let (mut host, mut guest) = (Pc::new("host = true"), Pc::new(""));
    let pcs = &mut [&mut host, &mut guest];
    until(pcs, |pcs| pcs[0].view.steam_invite.as_ref() == Some(&pcs[0].clipboard.0));
    pick(pcs, 0, &["Who gets in", "Lock the party"]);
    until(pcs, |pcs| pcs[0].view.steam_invite.is_none());
    pick(pcs, 0, &["Who gets in", "Unlock the party"]);
    until(pcs, |pcs| pcs[0].view.steam_invite.is_some());

    let code = pcs[0].view.steam_invite.clone().unwrap();
    pcs[1].plugin.accept_steam_invite(&code);
    together(pcs, 2);
    assert_eq!(pcs[1].view.steam_invite, None);
    pick(pcs, 0, &["Hand the party over and leave"]);
    until(pcs, |pcs| matches!(pcs[1].view.hud.standing, Standing::Hosting { .. }));
    assert_eq!([&pcs[0].view.steam_invite, &pcs[1].view.steam_invite], [&None; 2]);
}

#[test]
fn a_host_can_turn_it_off() {
    let mut host = Pc::new("steam_invites = false");
    host.host();
    until(&mut [&mut host], |pcs| matches!(pcs[0].view.hud.standing, Standing::Hosting { .. }));
    assert_eq!(host.view.steam_invite, None);
}

#[test]
fn a_friends_text_is_only_ever_a_code() {
    let mut pc = Pc::new("");
    pc.plugin.accept_steam_invite("x\n/host");
    until(&mut [&mut pc], |pcs| pcs[0].says("code"));
    assert_eq!(pc.view.hud.standing, Standing::Solo);
}
