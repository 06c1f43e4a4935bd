//! A page as plain text in aligned columns.

use super::{Align, Block, Line, Span, Table};

/// Where a paragraph, or a cell with a long list, is broken.
const PARAGRAPH_WIDTH: usize = 100;
const CELL_WIDTH: usize = 64;

pub(crate) fn render(page: &[Block]) -> String {
    let blocks = page.iter().map(|block| match block {
        Block::Heading(line) => wrap(line, usize::MAX).concat() + "\n",
        Block::Paragraph(line) => wrap(line, PARAGRAPH_WIDTH).join("\n") + "\n",
        Block::Table(table) => columns(table),
        Block::Snippet(text) => {
            text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
        }
    });
    blocks.collect::<Vec<_>>().join("\n")
}

/// Breaks a line only at the commas of a list, so a name stays whole.
fn wrap(line: &Line, width: usize) -> Vec<String> {
    let (mut lines, mut current) = (Vec::new(), String::new());
    for Span::Words(text) | Span::Name(text) in &line.0 {
        if current.ends_with(", ") && current.len() + text.len() > width {
            lines.push(std::mem::take(&mut current).trim_end().to_owned());
        }
        current += text;
    }
    lines.push(current);
    lines
}

fn columns(table: &Table) -> String {
    let heading = table.columns.iter().map(|(title, _)| vec![(*title).to_owned()]).collect();
    let lines_of = |cell: &Vec<Line>| cell.iter().flat_map(|line| wrap(line, CELL_WIDTH)).collect::<Vec<_>>();
    let body = table.rows.iter().map(|row| row.iter().map(lines_of).collect());
    let rows: Vec<Vec<Vec<String>>> = std::iter::once(heading).chain(body).collect();
    let width =
        |column: usize| rows.iter().flat_map(|row| &row[column]).map(|text| text.chars().count()).max();
    let widths: Vec<_> = (0..table.columns.len()).map(|column| width(column).unwrap_or(0)).collect();
    let mut out = String::new();
    for row in &rows {
        for index in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = String::new();
            for ((cell, (_, align)), &width) in row.iter().zip(&table.columns).zip(&widths) {
                let text = cell.get(index).map_or("", String::as_str);
                let padding = " ".repeat(width - text.chars().count());
                line.extend(if *align == Align::Left {
                    ["  ", text, &padding]
                } else {
                    ["  ", &padding, text]
                });
            }
            out.extend([line.trim_end(), "\n"]);
        }
    }
    out
}
