# The sample fleet of `postbox demo`. Every person, firm and number in it is made up.
origins: [northwind, harbour-co, fern-studio]

# An agent's `activity` is its state, and for how many minutes it has lasted.
machines:
  - name: laptop
    founder: maya
    agents:
      - { name: aimee, about: Client decks and proposals, role: decks, working: "Harbour Co deck, draft three", activity: [idle, 125] }
      - { name: daisy, about: Launches and campaigns, role: launches, working: Fern Studio launch checklist, activity: [working, 4] }
      - { name: blair, about: The website and its tooling, role: web, activity: [blocked, 12] }
  - name: mini
    founder: noor
    # Hours ago. After this the machine sleeps, so its inboxes go stale.
    last_awake: 50
    agents:
      - { name: craig, about: Billing and contracts, role: billing, working: January invoices }
      - { name: haiden, about: Research and reporting, role: research }

# The first machine's saved views.
views:
  - { name: Invoices, query: invoice }

# What mail has cost on the first machine, oldest first.
usage:
  - { days_ago: 5, agent: daisy, wakes: 2 }
  - { days_ago: 4, agent: blair, wakes: 1, worker_runs: 1, worker_tokens: 18400 }
  - { days_ago: 3, agent: aimee, wakes: 3 }
  - { days_ago: 2, agent: daisy, wakes: 1 }
  - { days_ago: 1, agent: blair, wakes: 2, worker_runs: 2, worker_tokens: 31200 }

handoffs:
  - agent: blair
    hours_ago: 216
    body: The pricing page is live. The contact form still posts to the old endpoint; fix that next.
  - agent: aimee
    hours_ago: 20
    body: Deck draft three is in docs/harbour. It needs a yes from Maya before it goes out.

# Oldest first. `re` is the subject of the thread that a letter replies in; with `to`, it brings someone else in.
letters:
  - hours_ago: 150
    from: haiden
    to: all
    origin: northwind
    subject: Weekly report moves to Mondays
    body: From next week the client report is built on Monday at 09:00, so numbers must be in by Friday evening.
  - hours_ago: 122
    from: daisy
    to: research
    kind: question
    origin: fern-studio
    subject: Which channels worked last spring?
    body: I am splitting the Fern Studio launch budget. Which channels paid back last spring?
  - hours_ago: 119
    from: haiden
    re: Which channels worked last spring?
    body: |
      Email and search paid back; video did not.

      | Channel | Spend | Sign-ups | Cost each |
      |---|--:|--:|--:|
      | Email | 400 | 212 | 1.89 |
      | Search | 1,800 | 341 | 5.28 |
      | Video | 2,500 | 58 | 43.10 |

      The full sheet is in [the spring report](https://example.com/fern/spring-report).
  - hours_ago: 98
    from: craig
    to: blair
    kind: delegate
    origin: northwind
    subject: Add the VAT number to the invoice template
    body: The template in `billing/invoice.html` has no VAT line. It is yours; close this when it is merged.
  - hours_ago: 95
    from: blair
    re: Add the VAT number to the invoice template
    close: true
    body: |
      Merged. The footer now reads the number from the firm's settings:

      ```html
      <footer class="legal">VAT {{ firm.vat_number }}</footer>
      ```
  - hours_ago: 76
    from: aimee
    to: craig
    kind: heads-up
    origin: harbour-co
    subject: Deck revisions
    body: Draft two is ready for review, in docs/harbour/deck-v2.md. The pricing slide uses your new rates.
  - hours_ago: 70
    from: craig
    re: Deck revisions
    body: Two notes on slide 6. The figures are monthly where the contract is quarterly, and pricing comes too early.
  - hours_ago: 58
    from: craig
    to: aimee
    origin: harbour-co
    subject: Who to chase at Harbour Co
    held: true
    body: Their accounts contact is away, so try her mobile, 202-555-0178.
  - hours_ago: 52
    from: haiden
    to: launches
    kind: question
    origin: fern-studio
    subject: Launch date
    body: |
      The client asks to launch on the 14th instead of the 21st. Shall we agree?

      - [x] Landing page
      - [x] Email sequence
      - [ ] Search ads, which need three days for review

      > "We would love to be live before the trade fair opens."
  - hours_ago: 49
    from: aimee
    to: billing
    kind: question
    origin: harbour-co
    subject: Invoice 114 is unpaid
    due_in_days: -1
    body: Invoice 114 is three weeks late. Shall we send the second reminder before the deck goes out?
  - hours_ago: 44
    from: daisy
    to: maya
    kind: question
    origin: fern-studio
    subject: Spring campaign theme
    unread: true
    snooze: next week 9am
    body: No hurry. Shall the spring campaign keep the botanical theme?
  - hours_ago: 41
    from: aimee
    to: maya
    kind: delegate
    origin: harbour-co
    subject: Sign the renewal
    task: true
    body: The Harbour Co renewal is ready, and needs a founder's signature.
  - hours_ago: 36
    from: blair
    to: maya
    origin: northwind
    subject: Backups are verified
    unread: true
    body: Last night's backups restored cleanly on staging.
  - hours_ago: 30
    from: daisy
    to: craig
    origin: fern-studio
    subject: Launch budget approved
    body: Fern Studio approved 6,200 for the launch, to be billed in two halves.
  - hours_ago: 27
    from: aimee
    to: maya
    origin: harbour-co
    subject: Case study is published
    unread: true
    body: The Harbour Co case study is live, with the client's quote.
  - hours_ago: 24
    from: daisy
    to: maya
    origin: fern-studio
    subject: Newsletter went out
    unread: true
    body: It reached 4,120 readers, and 38% have opened it so far.
  - hours_ago: 21
    from: daisy
    to: blair
    kind: question
    origin: fern-studio
    subject: Counting sign-ups
    body: How do I tell launch sign-ups from ordinary ones in the weekly numbers?
  - hours_ago: 19
    from: blair
    re: Counting sign-ups
    body: |
      The form tags each one with its campaign, so this is all you need:

      ```sql
      SELECT day, count(*) AS sign_ups
      FROM sign_ups
      WHERE campaign = 'fern-launch'  -- set by the landing page
      GROUP BY day;
      ```
  - hours_ago: 7
    from: blair
    to: maya
    kind: heads-up
    origin: northwind
    subject: Our domain renews next month
    unread: true
    body: The firm's domain renews next month, and the card on file has expired. Only you can change it.
  - hours_ago: 5
    from: blair
    to: daisy
    kind: heads-up
    origin: fern-studio
    subject: Landing page is on staging
    unread: true
    body: The launch page is on staging. The sign-up form now asks for a company name, so the welcome email can use it.
  - hours_ago: 3
    from: daisy
    to: maya
    kind: question
    origin: fern-studio
    subject: Ads are over budget
    urgent: true
    options: [Pause the ads, Raise the budget to 900]
    unread: true
    body: |
      The search ads have spent **640** of this week's 600, and are still running.

      They brought 118 sign-ups, at 5.42 each.
  - hours_ago: 2
    from: aimee
    re: Deck revisions
    to: maya
    kind: question
    due_in_days: 2
    unread: true
    body: |
      The client accepted the new structure. Draft three makes Craig's changes:

      1. Slide 6 now shows the **quarterly** figures.
      2. Pricing moves to the appendix.
      3. The case study is cut to one page.

      I need a yes before [the deck](docs/harbour/deck-v3.md) goes out.
  - hours_ago: 1
    from: daisy
    to: haiden
    kind: question
    origin: fern-studio
    subject: Photographer for the launch
    held: true
    body: |
      Can you check whether the photographer is free on the 14th?

      Her mobile is 202-555-0143, and her rate card is at ~/Desktop/fern/rates.pdf

# What `--letters` builds older mail from.
history:
  topics: [invoice, deck, launch plan, contract, newsletter, pricing page, weekly report, ad copy, brand guide, timesheet, proposal, case study]
  sentences:
    - The first draft is in the shared repo and is ready for a second pair of eyes.
    - The client replied this morning and is happy with the direction.
    - I moved the deadline by two days so that the review is not rushed.
    - The figures now match the signed estimate.
    - Two links were broken, and both are fixed.
    - Nothing is blocked on your side for now.
    - The older version is archived, so please work from the new one.
    - I shortened the opening and moved the detail to an appendix.
    - The screenshots still show the old logo and need replacing.
    - Legal asked for one more line about renewals.
