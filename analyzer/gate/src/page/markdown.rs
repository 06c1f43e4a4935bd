//! A page as GitHub's Markdown.

use super::{Align, Block, Line, Span, Table};

pub(crate) fn render(page: &[Block]) -> String {
    let blocks = page.iter().map(|block| match block {
        Block::Heading(text) => format!("### {}\n", line(text)),
        Block::Paragraph(text) => format!("{}\n", line(text)),
        Block::Table(content) => table(content),
        Block::Snippet(text) => {
            let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}toml\n{}\n{fence}\n", text.trim_end())
        }
    });
    blocks.collect::<Vec<_>>().join("\n")
}

/// Names go in code spans, where GitHub sees no markup, links or mentions.
fn line(line: &Line) -> String {
    let entity = |c: char| if c.is_ascii_punctuation() { format!("&#{};", u32::from(c)) } else { c.into() };
    let spans = line.0.iter().map(|span| match span {
        Span::Words(text) => text.clone(),
        // A bar ends a table's cell even between backticks.
        Span::Name(text) if text.contains(['`', '|']) => {
            format!("<code>{}</code>", text.chars().map(entity).collect::<String>())
        }
        Span::Name(text) => format!("`{text}`"),
    });
    spans.collect()
}

fn table(table: &Table) -> String {
    let titles: Vec<_> = table.columns.iter().map(|(title, _)| *title).collect();
    let rules = table.columns.iter().map(|(_, align)| if *align == Align::Left { "---|" } else { "--:|" });
    let mut out = format!("| {} |\n|{}\n", titles.join(" | "), rules.collect::<String>());
    for row in &table.rows {
        let cells = row.iter().map(|cell| cell.iter().map(line).collect::<Vec<_>>().join("<br>"));
        out += &format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "));
    }
    out
}
