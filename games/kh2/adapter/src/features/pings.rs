//! `/ping`, which both games have.

use super::{Feature, FrameOrders, On};
use crate::context::Context;
use crate::part::Part;
use crate::place::Place;

#[derive(Default)]
pub(super) struct Pings(Part<coop_pings::Pings>);

impl Feature for Pings {
    fn subscribe(on: &mut On<Self>) {
        on.report(|this, _, report| this.0.edit().report(report));
        on.orders(Self::obey);
    }
}

impl Pings {
    fn obey(&self, _: Context, orders: FrameOrders) {
        self.0.edit().obey(orders.all, |location| Place::from_location(location).map(|place| place.to_string()));
    }
}
