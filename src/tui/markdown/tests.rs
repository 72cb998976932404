use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ratatui::text::Line;

use super::super::theme::ColorDepth;
use super::*;

fn render_lines(source: &str, columns: usize, marks: &[Range<usize>]) -> Vec<Line<'static>> {
    let theme = &Theme::load_built_in("terminal", ColorDepth::Rgb).unwrap();
    let highlights = &highlight_blocks(extract_code_blocks(source));
    render_markdown(
        source,
        &RenderOptions {
            theme,
            width: columns,
            highlights,
            finding_ranges: marks,
        },
    )
}

fn render_text(source: &str, columns: usize) -> String {
    let lines = render_lines(source, columns, &[]);
    lines
        .iter()
        .map(|line| format!("{}\n", line.to_string().trim_end()))
        .collect()
}

#[track_caller]
fn assert_rendered_verbatim(sources: &[&str]) {
    for source in sources {
        assert_eq!(render_text(source, 80), format!("{source}\n"));
    }
}

#[test]
fn every_block_type_renders() {
    let source = "# Plan\n\nSee [the deck](docs/deck.md) and **act**.\nThanks\n\n\
        1. One, which is long enough to wrap round\n   - nested\n2. Two\n\n\
        - [x] booked\n- [ ] paid\n\n> quoted\n\n\
        | Item | Cost |\n|---|--:|\n| Print | 1,200 |\n| Web | 80 |\n\n\
        ```sh\necho hi\n```\n\n<!-- aside -->\n";
    let expected = "\
Plan

See the deck[1] and act.
Thanks

1. One, which is long enough
   to wrap round
   • nested
2. Two

[x] booked
[ ] paid

│ quoted

Item  │  Cost
──────┼──────
Print │ 1,200
Web   │    80

── sh
▏ echo hi

<!-- aside -->

[1] docs/deck.md
";
    assert_eq!(render_text(source, 30), expected);
}

#[test]
fn a_table_too_wide_for_columns_becomes_records() {
    let source = "| Name | Role | Town |\n|-|-|-|\n| Aimee | Accounts | Leeds |";
    assert_eq!(
        render_text(source, 16),
        "Name: Aimee\nRole: Accounts\nTown: Leeds\n"
    );
}

#[test]
fn an_excerpt_has_no_markup() {
    assert_eq!(
        extract_excerpt("# Plan\n\nSee **[it](x)**, `now`.\n- one"),
        "Plan See it, now. - one"
    );
}

#[test]
fn an_entity_cannot_inject_a_control_code() {
    assert_rendered_verbatim(&["a&#27;[2Jb&#x202e;"]);
}

#[test]
fn bare_urls_follow_the_numbered_links() {
    let source = "See https://example.com/a_b_c. Or [this](https://example.org).";
    assert_eq!(
        extract_links(source),
        ["https://example.org", "https://example.com/a_b_c"]
    );
}

#[test]
fn findings_and_keywords_get_their_roles() {
    let theme = Theme::load_built_in("terminal", ColorDepth::Rgb).unwrap();
    let styled = |lines: Vec<Line>, style| -> String {
        let spans = lines.iter().flatten().filter(|span| span.style == style);
        spans.map(|span| span.content.as_ref()).collect()
    };
    assert_eq!(
        styled(
            render_lines("*a* call 12 34 now", 40, &[0..0, 9..14]),
            theme.finding
        ),
        "12 34"
    );
    assert_eq!(
        styled(
            render_lines("```python\nreturn 'x'\n```", 40, &[]),
            theme.keyword
        ),
        "return"
    );
}

#[test]
fn an_unfenced_diff_is_a_code_block() {
    for diff in [
        "diff --git a/x b/x\nindex 1..2 100644\n--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n # Title\n\n-*a*\n+**b**",
        "--- old\n+++ new\n@@ -1,2 +1,2 @@\n ```\n- a\n+ b\n\\ No newline at end of file",
        "@@ ... @@\n- only a removal",
        "- price: 40\n+ price: 400",
        "+one\n+two",
    ] {
        let block: String = diff
            .lines()
            .map(|line| format!("▏ {line}").trim_end().to_owned() + "\n")
            .collect();
        assert_eq!(
            render_text(&format!("Apply:\n{diff}\n\n- then **test**"), 80),
            format!("Apply:\n\n{block}\n• then test\n")
        );
    }
    assert_eq!(
        render_text("```\n- a\n+ b\n```\nEnd", 80),
        "▏ - a\n▏ + b\n\nEnd\n"
    );
}

#[test]
fn surplus_table_cells_are_kept() {
    for (row, expected) in [
        ("| Print | 40 | not approved |", "Print │ 40 | not approved"),
        ("| Print | 40 | a | b", "Print │ 40 | a | b"),
        ("| Print | `a|b` |", "Print │ `a | b`"),
        ("| Print | a \\| b |", "Print │ a | b"),
    ] {
        let rendered = render_text(&format!("| Item | Cost |\n|-|-|\n{row}"), 80);
        assert_eq!(rendered.lines().last(), Some(expected));
    }
}

#[test]
fn paths_globs_and_operators_are_not_markup() {
    assert_rendered_verbatim(&[
        "pkg/__init__.py and *.log or tmp/*.bak",
        "rm -rf __pycache__ *cache* **/*.o build/**",
        "2*3*4 and 2**8 + 2**16, ~5 to 10~ days, ~~cancelled~~",
        r"\\server\share\_old\*.tmp and ^a\.b$",
        "make \\\nall",
        "handlers[name](event) and ?a=1&amp;b=2",
        ">= 3.2\n>100 users\n>>> import os",
        "<<<<<<< HEAD\nours\n=======",
        "limits:\n  daily: 5",
        "[TODO]: refund\n[TODO]: twice",
    ]);
    assert_eq!(extract_excerpt("3. pkg/__init__.py"), "3. pkg/__init__.py");
}

#[test]
fn list_markers_keep_their_numbers_and_signs() {
    assert_rendered_verbatim(&[
        "3. three\n7. seven",
        "1) a\n1) b",
        "007. Bond",
        "42.",
        "2. [x] paid",
        "- 40 hours\n\n+ 20 hours",
    ]);
}

#[test]
fn link_titles_and_fence_labels_are_shown() {
    assert_eq!(
        render_text("[a](b \"draft only\")\n```sh as root\nls\n```", 80),
        "a \"draft only\"[1]\n\n── sh as root\n▏ ls\n\n[1] b\n"
    );
}

/// Fragments of Markdown syntax, in which each `W` is replaced by a unique word.
const FRAGMENTS: &[&str] = &[
    "W",
    "W",
    " W ",
    " ",
    "  ",
    "    ",
    "\t",
    "\n",
    "\n",
    "\n\n",
    "*",
    "**",
    "_",
    "__",
    "~~",
    "`",
    "\\",
    "|",
    "[",
    "]",
    "(",
    ")",
    "<",
    ">",
    "\"",
    "!",
    ":",
    "é",
    "&W;",
    "\n- ",
    "\n+ ",
    "\n-",
    "\n+",
    "\n> ",
    "\n>",
    "\n# ",
    "\n1. ",
    "\n  - ",
    "- [ ] ",
    "\n---\n",
    "\n===\n",
    "\n```",
    "\n~~~ W W\n",
    "\n[W]: W",
    "\n[a]: W \"W\"\n",
    "[W][a]",
    "[W](W)",
    "![W](W 'W')",
    "<W>",
    "<!--",
    "-->",
    "\n<div>",
    "<ab:W>",
    "\n| W | W |\n|-|-|\n",
    "| W | W | W |\n",
    "\n@@ -1,2 +1,2 @@ W\n",
    "\n--- W\n+++ W\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000,
        rng_seed: RngSeed::Fixed(29),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_word_of_a_body_is_missing_from_the_rendered_letter(
        fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 1..30),
    ) {
        let template = fragments.concat();
        let words: Vec<String> = (0..template.matches('W').count()).map(|index| format!("w{index}z")).collect();
        let separators = words.iter().map(String::as_str).chain([""]);
        let source: String = template.split('W').zip(separators).flat_map(<[&str; 2]>::from).collect();
        let options = RenderOptions {
            theme: &Theme::default(),
            width: 1_000,
            highlights: &Highlights::new(),
            finding_ranges: &[],
        };
        let rendered = ratatui::text::Text::from(render_markdown(&source, &options)).to_string();
        for word in &words {
            prop_assert!(rendered.contains(word), "{word} of {source:?} is not in {rendered:?}");
        }
    }
}

proptest! {
    #[test]
    fn any_text_fits_any_width(
        source in "([-*>#|`\\[\\]()<& \t\r\n]|1\\. |\\[x\\]|-{3}|\u{301}|👍|日|word|\x1b){0,120}",
        columns in 8..60_usize,
    ) {
        for line in render_lines(&text::to_printable(&source), columns, &[]) {
            prop_assert!(line.width() <= columns, "{line:?}");
            prop_assert!(!line.to_string().contains(char::is_control));
        }
    }
}
