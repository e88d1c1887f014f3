//! Join Game, through the stand-in's double of Steam's friends interface.

use kh2_standin::Options;

use crate::party::{CROSS, DOWN, MENU};
use crate::pc::{Pc, wait};

#[test]
#[ignore = "needs Wine and the Windows build; `cargo xtask ci` runs it"]
fn a_friend_joins_through_steam_and_a_lock_withdraws_the_offer() {
    let start = |name, settings| Pc::start(name, &Options::default(), &format!("overlay = false\n{settings}"));
    let mut pcs = [start("Ash", "host = true"), start("Birch", "")];
    wait(&mut pcs, "the offer", |pcs, games| pcs[0].log().contains("can choose Join Game") && games[1].settled);
    let offered = pcs[0].offered_on_steam();
    assert_eq!(Some(&offered), pcs[0].code().as_ref());
    pcs[1].join_game_on_steam(&offered);
    wait(&mut pcs, "the join", |pcs, _| pcs[1].log().contains("Entered: "));
    assert_eq!(pcs[1].offered_on_steam(), "");

    pcs[0].press(&[MENU, DOWN, DOWN, DOWN, CROSS, CROSS]);
    wait(&mut pcs, "the lock", |pcs, _| pcs[1].log().contains("locked"));
    assert_eq!(pcs[0].offered_on_steam(), "");
}
