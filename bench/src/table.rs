//! Tables of ratios, printed as Markdown.

use crate::measure::geometric_mean;

pub struct Table {
    header: Vec<String>,
    rows: Vec<(String, Vec<f64>)>,
}

impl Table {
    /// `columns` starts with the heading of the row names.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, name: &str, values: impl IntoIterator<Item = f64>) {
        self.rows.push((name.to_owned(), values.into_iter().collect()));
    }

    /// Adds rows with each column's geometric mean and its worst figure.
    pub fn summarize(&mut self) {
        if self.rows.is_empty() {
            return;
        }
        let columns = (0..self.header.len() - 1)
            .map(|column| self.rows.iter().map(move |(_, values)| values[column]));
        let means: Vec<_> = columns.clone().map(geometric_mean).collect();
        let worst: Vec<_> = columns.map(|column| column.fold(0.0, f64::max)).collect();
        self.row("**geometric mean**", means);
        self.row("**worst**", worst);
    }

    pub fn print(&self, caption: &str) {
        let cells = |(name, values): &(String, Vec<f64>)| {
            std::iter::once(name.clone())
                .chain(
                    values
                        .iter()
                        .map(|value| format!("{value:.*}", if *value < 0.01 { 3 } else { 2 })),
                )
                .collect::<Vec<_>>()
        };
        let rows: Vec<_> = self.rows.iter().map(cells).collect();
        let width = |column: usize| {
            rows.iter().chain([&self.header]).map(|row| row[column].len()).max().unwrap_or(0)
        };
        let rule = (0..self.header.len())
            .map(|column| "-".repeat(width(column) - 1) + if column == 0 { "-" } else { ":" });
        if !caption.is_empty() {
            println!("{caption}\n");
        }
        for row in [&self.header, &rule.collect()].into_iter().chain(&rows) {
            let pad = |(column, cell): (usize, &String)| match column {
                0 => format!("{cell:<0$}", width(0)),
                _ => format!("{cell:>0$}", width(column)),
            };
            println!("| {} |", row.iter().enumerate().map(pad).collect::<Vec<_>>().join(" | "));
        }
        println!();
    }
}
