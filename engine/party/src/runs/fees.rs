//! What becomes of the fee that is held for the run that is on. `coop_ledger` tells a fee's whole life.

use coop_wire::PlayerKey;

use crate::context::HubContext;
use crate::rewards;
use crate::storage::Storage;

/// Notes whether anyone has arrived in the run.
pub(super) fn note_entry(cx: &mut HubContext) {
    let has_player = cx.record.members.iter().any(|member| member.on_run && !member.is_loading());
    if let Some(payment) = cx.record.run.as_mut().and_then(|run| run.payment.as_mut()) {
        payment.is_entered |= has_player;
    }
}

/// The run has been played, so its fee is due. The bill goes out ahead of the record that no longer asks for the hold.
pub(crate) fn bill(cx: &mut HubContext, storage: &mut Storage) {
    let Some(payment) = cx.record.run.as_mut().and_then(|run| run.payment.take()) else {
        return;
    };
    let went_unused = !payment.is_entered && cx.record.member_with(payment.payer).is_none();
    // Nobody has heard of a run that a server has yet to store.
    if !went_unused && !storage.awaits_run() {
        storage.edit().owe(payment.bill());
        rewards::send_debts(cx, &[payment.bill()]);
    }
}

/// The run costs nothing, and its payer gets back what they hold for it.
pub(crate) fn waive(cx: &mut HubContext) {
    if let Some(run) = &mut cx.record.run {
        run.payment = None;
    }
}

/// The same, if `player` is its payer.
pub(crate) fn waive_for(cx: &mut HubContext, player: PlayerKey) {
    if cx.record.payment_by(player).is_some() {
        waive(cx);
    }
}
