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

    /// Adds a row with the geometric mean of the rows that `counts`.
    pub fn mean(&mut self, name: &str, counts: impl Fn(&str) -> bool) {
        let rows: Vec<_> = self.rows.iter().filter(|(name, _)| counts(name)).collect();
        let means: Vec<_> = (0..self.header.len() - 1)
            .map(|column| geometric_mean(rows.iter().map(|(_, values)| values[column])))
            .collect();
        if !rows.is_empty() {
            self.row(&format!("**{name}**"), means);
        }
    }

    pub fn print(&self, caption: &str) {
        let cells = |(name, values): &(String, Vec<f64>)| {
            std::iter::once(name.clone())
                .chain(values.iter().map(|value| format!("{value:.2}")))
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
