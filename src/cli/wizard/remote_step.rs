//! Chooses or creates the fleet's repo.

use super::prompt::{ask, confirm, print_error, print_text};
use crate::cli::enrolment::InitArgs;
use crate::config::environment;
use crate::error::{CliError, SetupError};
use crate::setup::github::{self, RepoName};
use crate::setup::init::{self, DEFAULT_BRANCH};
use crate::{Error, Result};

const DEFAULT_REPO_NAME: &str = "agent-mail";

/// A private repo that git can read.
struct ProbedRemote {
    input: String,
    has_fleet: bool,
}

/// Sets `args.remote`, and returns whether that repo has a fleet.
pub(super) fn choose_remote(args: &mut InitArgs) -> Result<bool> {
    let remote = match args.remote.as_deref() {
        Some(input) => retry_on_failure(args, input, probe_with_fallback(args, input))?,
        None => {
            print_text(
                "\nMail travels through a private git repo that every founder can write to. Give \
                 it a repo of its own: hosts such as Vercel build every push to a repo of code.",
            )?;
            match offer_new_repo()? {
                Some(url) => retry_on_failure(args, &url, probe_new_repo(args, &url))?,
                None => {
                    print_text(
                        "Give its HTTPS address, such as https://github.com/your-firm/agent-mail. \
                         Leave this blank to stay on this computer; you can move later.",
                    )?;
                    ask_remote(args, "The repo's address:", None)?
                }
            }
        }
    };
    let has_fleet = remote.as_ref().is_some_and(|remote| remote.has_fleet);
    args.remote = remote.map(|remote| remote.input);
    Ok(has_fleet)
}

/// Once a remote is named, an empty answer retries `input` and never starts a local fleet.
fn retry_on_failure(
    args: &InitArgs,
    input: &str,
    probed: Result<ProbedRemote>,
) -> Result<Option<ProbedRemote>> {
    probed.map(Some).or_else(|error| {
        print_error(&error)?;
        ask_remote(
            args,
            "Press Enter to try again, or give another address:",
            Some(input),
        )
    })
}

fn ask_remote(
    args: &InitArgs,
    question: &str,
    default: Option<&str>,
) -> Result<Option<ProbedRemote>> {
    ask(question, "", |answer| {
        let input = match answer {
            "" => default.map(str::to_owned),
            _ => Some(unquote_shell_word(answer)),
        };
        input
            .map(|input| probe_with_fallback(args, &input))
            .transpose()
    })
}

fn probe_remote(args: &InitArgs, input: &str) -> Result<ProbedRemote> {
    let branch = args.branch.as_deref().unwrap_or(DEFAULT_BRANCH);
    let remote = init::resolve_remote(input, branch, environment::read_git_variables())?;
    print_text(format!("  Checking {} ...", remote.redacted_url()))?;
    init::require_private(&remote, args.allow_public)?;
    Ok(ProbedRemote {
        input: input.to_owned(),
        has_fleet: init::has_mail_branch(&remote)?,
    })
}

/// Offers the same repo's https URL if `input` cannot be reached over ssh.
fn probe_with_fallback(args: &InitArgs, input: &str) -> Result<ProbedRemote> {
    probe_remote(args, input).or_else(|error| match error.root() {
        Error::Setup(SetupError::RemoteUnreachable {
            https_url: Some(url),
            source,
            ..
        }) => {
            print_text(format!("  That did not work over ssh: {source}"))?;
            if confirm(&format!("Use {url} instead?"), true)? {
                probe_remote(args, url)
            } else {
                Err(error)
            }
        }
        _ => Err(error),
    })
}

/// Returns the URL of the repo that it created; `None` if `gh` is not signed in or the user declines.
fn offer_new_repo() -> Result<Option<String>> {
    if !github::is_signed_in() {
        return Ok(None);
    }
    print_text("You are signed in to GitHub. Answer no if your fleet has a repo already.")?;
    while confirm("Create a private repo there?", true)? {
        let name = ask(
            "Its name, or ORGANISATION/NAME:",
            DEFAULT_REPO_NAME,
            |input| {
                let expected = "a name of letters, digits and dashes, such as agent-mail";
                RepoName::parse(input).ok_or_else(|| CliError::InvalidAnswer { expected }.into())
            },
        )?;
        match github::create_private_repo(&name) {
            Ok(url) => return print_text(format!("  Created {url}")).map(|()| Some(url)),
            Err(error) => print_error(&error)?,
        }
    }
    Ok(None)
}

/// `gh` can be signed in while git has no credentials for https, as after a login that chose ssh.
fn probe_new_repo(args: &InitArgs, url: &str) -> Result<ProbedRemote> {
    probe_remote(args, url).or_else(|error| {
        let is_unreachable = matches!(
            error.root(),
            Error::Setup(SetupError::RemoteUnreachable { .. })
        );
        let question = "git cannot read it yet. Let git use your sign-in (`gh auth setup-git`)?";
        if !is_unreachable || !confirm(question, true)? {
            return Err(error);
        }
        github::configure_git()?;
        probe_remote(args, url)
    })
}

/// A terminal quotes the path of a directory that is dragged into it.
fn unquote_shell_word(input: &str) -> String {
    shlex::split(input)
        .filter(|words| words.len() == 1)
        .map_or_else(|| input.to_owned(), |words| words.concat())
}
