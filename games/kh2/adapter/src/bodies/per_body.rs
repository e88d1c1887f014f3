//! What a feature keeps about each body.

use super::{Bodies, BodyId};

pub(crate) struct PerBody<T>(Vec<(BodyId, T)>);

impl<T> Default for PerBody<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PerBody<T> {
    pub(crate) fn get(&self, id: BodyId) -> Option<&T> {
        self.0.iter().find(|(body, _)| *body == id).map(|(_, value)| value)
    }

    /// A new entry takes the place of those whose bodies have gone.
    pub(crate) fn entry(&mut self, bodies: &Bodies, id: BodyId) -> &mut T
    where
        T: Default,
    {
        if self.get(id).is_none() {
            self.0.retain(|&(body, _)| bodies.get(body).is_some());
            self.0.push((id, T::default()));
        }
        let (_, value) = self.0.iter_mut().find(|(body, _)| *body == id).expect("it is there by now");
        value
    }
}
