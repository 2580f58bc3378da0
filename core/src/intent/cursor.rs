//! Takes terms from the front of a sentence, one at a time.

use super::sense::{Sense, Term};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub(super) &'a [Term]);

impl<'a> Cursor<'a> {
    pub(super) fn peek(self) -> Option<&'a Sense> {
        self.0.first().map(|term| &term.sense)
    }

    /// Takes the next term if `read` makes something of it.
    pub(super) fn take<T>(&mut self, read: impl FnOnce(&'a Sense) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.0 = &self.0[1..];
        Some(value)
    }

    pub(super) fn skip(&mut self, sense: &Sense) -> bool {
        self.take(|next| (next == sense).then_some(())).is_some()
    }
}

/// `take!(cursor, PATTERN => VALUE)` takes the next term if it matches.
macro_rules! take {
    ($cursor:expr, $pattern:pat $(if $guard:expr)? => $value:expr) => {
        $cursor.take(|sense| match sense {
            $pattern $(if $guard)? => Some($value),
            _ => None,
        })
    };
}
pub(super) use take;
