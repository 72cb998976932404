//! Defers confirming a delivery until the response that contains the letters has been flushed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::RequestContext;
use rmcp::transport::Transport;

type ConfirmCallback = Box<dyn FnOnce() + Send>;

#[derive(Clone, Default)]
pub(super) struct PendingReceipts(Arc<Mutex<HashMap<RequestId, ConfirmCallback>>>);

impl PendingReceipts {
    /// Runs `confirm` after the request's answer is flushed. If it never is, `confirm` is dropped.
    pub(super) fn confirm_after_write(
        &self,
        request: RequestContext<RoleServer>,
        confirm: impl FnOnce() + Send + 'static,
    ) {
        self.lock_callbacks()
            .insert(request.id.clone(), Box::new(confirm));
        // A cancelled request's answer never reaches the transport. The token also fires for one
        // that does, but on this single thread the transport has taken its receipt by then.
        let receipts = self.clone();
        tokio::spawn(async move {
            request.ct.cancelled().await;
            receipts.lock_callbacks().remove(&request.id);
        });
    }

    pub(super) fn wrap_transport<T>(&self, transport: T) -> ConfirmingTransport<T> {
        ConfirmingTransport {
            transport,
            receipts: self.clone(),
        }
    }

    fn lock_callbacks(&self) -> MutexGuard<'_, HashMap<RequestId, ConfirmCallback>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A transport that runs the pending callback of each response that it writes.
pub(super) struct ConfirmingTransport<T> {
    transport: T,
    receipts: PendingReceipts,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for ConfirmingTransport<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let confirm = match &message {
            JsonRpcMessage::Response(response) => {
                self.receipts.lock_callbacks().remove(&response.id)
            }
            _ => None,
        };
        let write = self.transport.send(message);
        async move {
            write.await?;
            if let Some(confirm) = confirm {
                confirm();
            }
            Ok(())
        }
    }

    fn receive(&mut self) -> impl Future<Output = Option<ClientJsonRpcMessage>> + Send {
        self.transport.receive()
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.transport.close()
    }
}
