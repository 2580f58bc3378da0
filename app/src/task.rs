//! Work that must not outlive its reason.

use futures::{
    FutureExt,
    future::{AbortHandle, abortable},
};
use leptos::{prelude::*, task::spawn_local};

/// Runs one future at a time. Starting another, or leaving the page, drops it: an old answer cannot paint over a
/// new one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Task(StoredValue<Option<AbortOnDrop>>);

struct AbortOnDrop(AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Task {
    pub(crate) fn start(self, work: impl Future<Output = ()> + 'static) {
        let (work, handle) = abortable(work.boxed_local());
        self.0.set_value(Some(AbortOnDrop(handle)));
        spawn_local(work.map(drop));
    }

    /// Runs `work` until the effect or view that calls this ends, or runs again.
    pub(crate) fn scoped(work: impl Future<Output = ()> + 'static) {
        Self::default().start(work);
    }

    pub(crate) fn stop(self) {
        self.0.set_value(None);
    }
}
