//! State that the frame callback and the hooks share.
//!
//! The game's tasks are fibers and its functions call our hooks, so no part may be held across a call into the game.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

thread_local! {
    static HELD: Cell<u32> = const { Cell::new(0) };
}

pub(crate) fn assert_none_is_held() {
    assert_eq!(HELD.get(), 0, "a part of the adapter's state is held across a call into the game");
}

/// Only another thread is waited for. Waiting for this one would hang the game, where a panic only ends the party.
fn assert_may_wait() {
    assert_eq!(HELD.get(), 0, "a part of the adapter's state is held already");
}

#[derive(Default)]
pub(crate) struct Part<T>(RwLock<T>);

impl<T> Part<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub(crate) fn get(&self) -> Reading<'_, T> {
        Held::new(match self.0.try_read() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                assert_may_wait();
                self.0.read().unwrap_or_else(PoisonError::into_inner)
            }
        })
    }

    pub(crate) fn edit(&self) -> Editing<'_, T> {
        Held::new(match self.0.try_write() {
            Ok(guard) => guard,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                assert_may_wait();
                self.0.write().unwrap_or_else(PoisonError::into_inner)
            }
        })
    }

    pub(crate) fn set(&self, value: T) {
        *self.edit() = value;
    }

    pub(crate) fn take(&self) -> T
    where
        T: Default,
    {
        std::mem::take(&mut self.edit())
    }
}

pub(crate) type Reading<'a, T> = Held<RwLockReadGuard<'a, T>>;
pub(crate) type Editing<'a, T> = Held<RwLockWriteGuard<'a, T>>;

pub(crate) struct Held<Guard>(Guard);

impl<Guard> Held<Guard> {
    fn new(guard: Guard) -> Self {
        HELD.set(HELD.get() + 1);
        Self(guard)
    }
}

impl<Guard> Drop for Held<Guard> {
    fn drop(&mut self) {
        HELD.set(HELD.get() - 1);
    }
}

impl<Guard: Deref> Deref for Held<Guard> {
    type Target = Guard::Target;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Guard: DerefMut> DerefMut for Held<Guard> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
