//! One connection to a realm, which the peer knows nothing of.

use coop_party::{Delivery, Ending, Route};
use coop_realm::Visitor;
use tokio::sync::mpsc;

use crate::calls::Input;
use crate::driver::Wish;
use crate::error::CallError;
use crate::link::Mailbox;
use crate::{Clock, Link};

/// A visitor's end of it. Dropping it hangs up, after what was sent.
pub struct Line(pub(crate) Link);

impl Line {
    /// Hands `visitor` all that has arrived, and sends all that it has to say. An error says why the connection has ended.
    pub fn exchange(&self, visitor: &mut Visitor) -> Result<(), Ending> {
        while let Some((arrived, delivery)) = self.0.mailbox.take() {
            match delivery {
                Delivery::Packet(_, packet) => visitor.handle_packet(arrived, &packet),
                Delivery::Closed(ending) => return Err(ending),
                _ => {}
            }
        }
        while let Some(packet) = visitor.poll_transmit() {
            self.0.send(Route::default(), packet);
        }
        Ok(())
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.0.wishes.try_send(Wish::HangUp(self.0.port)).ok();
    }
}

/// The network thread's end: it passes on what the connection's task has read.
pub(crate) async fn forward(mut inputs: mpsc::Receiver<Input>, mailbox: Mailbox, clock: Clock) {
    while let Some(input) = inputs.recv().await {
        match input {
            Input::Packet(_, packet) => mailbox.deliver(clock.now(), Delivery::Packet(Route::default(), packet)),
            Input::Closed(_, reason) => mailbox.close(reason.into()),
            _ => mailbox.close(CallError::Lost.into()),
        }
    }
}
