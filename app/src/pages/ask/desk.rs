//! The Advisor's desk in a page, where the token check runs in the simulator's Web Worker.

use capo_browser_host::BrowserHost;
use capo_core::{
    advisor::{AdvisorError, Desk},
    chain::{Host, Rpc},
    safety::{Report, Request, Size, Update},
    token::Subject,
};
use futures::{StreamExt, channel::mpsc};

use crate::simulator::{Job, SimulatorError};

pub(super) struct BrowserDesk(pub(super) Rpc<BrowserHost>);

impl Desk for BrowserDesk {
    fn rpc(&self) -> &Rpc<impl Host> {
        &self.0
    }

    async fn vet(&self, subject: Subject, size: Size, block: Option<u64>) -> Result<Report, AdvisorError> {
        let failed = |error: SimulatorError| AdvisorError::Unanswerable(error.to_string());
        let request = Request { rpc_urls: self.0.network().rpc_urls.clone(), subject, size, block };
        let (sender, mut updates) = mpsc::unbounded();
        let _job = Job::start(&request, move |update| _ = sender.unbounded_send(update)).map_err(failed)?;
        loop {
            match updates.next().await.unwrap_or(Err(SimulatorError::Crashed)).map_err(failed)? {
                Update::Report(report) if report.complete => return Ok(*report),
                Update::Report(_) => {}
                Update::Failed { message, retry: true } => return Err(AdvisorError::Unanswerable(message)),
                Update::Failed { message, .. } => {
                    return Err(AdvisorError::Argument { name: "token", cause: message });
                }
            }
        }
    }
}
