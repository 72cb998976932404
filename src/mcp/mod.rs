//! `postbox mcp`: the mail tools, served on stdin and stdout to the one client that started it.

mod arguments;
mod catalogue;
mod receipts;
mod tools;

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use strum::IntoEnumIterator;
use tokio::sync::Mutex;

use self::catalogue::Tool;
use self::receipts::PendingReceipts;
use self::tools::ToolCall;
use crate::clients::{Caller, Session};
use crate::commands::{binding, read, spool};
use crate::engine::{Engine, identity, notices};
use crate::error::CliError;
use crate::mail::Name;
use crate::{Error, Result, text};

/// Answers requests until the client closes stdin. With `agent`, the server is itself the session
/// that holds that name.
pub(crate) fn serve(engine: Engine, caller: Caller, agent: Option<Name>) -> Result<()> {
    if let Some(name) = &agent {
        identity::require_local_agent(&spool::open_engine(&engine)?, name)?;
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let server = Server {
        engine: Arc::new(Mutex::new(engine.clone())),
        caller,
        agent: agent.clone(),
        receipts: PendingReceipts::default(),
    };
    let served = runtime.block_on(async {
        let (stdin, stdout) = rmcp::transport::stdio();
        let transport = server
            .receipts
            .wrap_transport(AsyncRwTransport::new_server(stdin, stdout));
        match server.serve(transport).await {
            Ok(service) => service.waiting().await.map(drop).map_err(build_stop_error),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(build_stop_error(error)),
        }
    });
    // A read of stdin cannot be interrupted, so waiting for it could take for ever.
    runtime.shutdown_background();
    if agent.is_some() {
        binding::end_session(&spool::open_engine(&engine)?, &Session::for_mcp_server())?;
    }
    served
}

fn build_stop_error(source: impl std::error::Error + Send + Sync + 'static) -> Error {
    CliError::McpStopped {
        source: Box::new(source),
    }
    .into()
}

struct Server {
    /// Locked from the start of a call until its letters are confirmed, so that no two responses
    /// contain the same letter.
    engine: Arc<Mutex<Engine>>,
    caller: Caller,
    agent: Option<Name>,
    receipts: PendingReceipts,
}

impl Server {
    /// A session that the request names takes precedence over the server's environment.
    fn resolve_caller(&self, context: &RequestContext<RoleServer>) -> Caller {
        Session::from_mcp_metadata(&context.meta)
            .map_or_else(|| self.caller.clone(), Caller::Session)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let config = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("postbox", env!("CARGO_PKG_VERSION")));
        match &self.agent {
            None => config,
            Some(name) => config.with_instructions(format!(
                "You are {name} in a Postbox fleet. Mail does not come by itself in this client: \
                 call check_inbox when you start a task and before you stop."
            )),
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            Tool::iter().map(Tool::to_definition).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = request
            .name
            .parse::<Tool>()
            .map_err(|_| ErrorData::invalid_params("there is no such tool", None))?;
        let lock = Arc::clone(&self.engine).lock_owned().await;
        let (engine, caller) = (lock.clone(), self.resolve_caller(&context));
        let arguments = request.arguments.unwrap_or_default().into();
        let agent = self.agent.clone();
        let run = move || {
            // In a sandbox the engine is a snapshot, so each call opens a new one.
            let mut call = ToolCall {
                engine: spool::open_engine(&engine)?,
                client_pid: std::os::unix::process::parent_id(),
                caller,
            };
            // Not at start-up, since a client may start a second server only to list its tools.
            if let Some(name) = agent {
                let session = Session::for_mcp_server();
                binding::ensure_claimed(&call.engine, &name, &session)?;
                (call.client_pid, call.caller) = (std::process::id(), Caller::Session(session));
            }
            let output = call.run(tool, arguments);
            crate::tick::notify_watcher(&call.engine);
            output
        };
        let output = tokio::task::spawn_blocking(run)
            .await
            .map_err(|_| ErrorData::internal_error("the tool failed", None))?;
        let output = match output {
            Ok(output) => output,
            Err(error) => {
                return Ok(
                    CallToolResult::error(build_content(&error.to_report().to_string())).into(),
                );
            }
        };
        if let Some((reader, letters, batch)) = output.delivery {
            self.receipts.confirm_after_write(context, move || {
                let confirmed = spool::open_engine(&lock).and_then(|engine| {
                    read::confirm_letters(&engine, &reader, &letters)?;
                    notices::confirm_batch(&engine, &reader.name, &batch)
                });
                if let Err(error) = confirmed {
                    lock.log(error);
                }
            });
        }
        Ok(CallToolResult::success(build_content(&output.text)).into())
    }
}

fn build_content(lines: &str) -> Vec<ContentBlock> {
    vec![ContentBlock::text(text::to_printable(
        lines.trim_end_matches('\n'),
    ))]
}
