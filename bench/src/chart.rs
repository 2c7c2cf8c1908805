//! A bar chart of speed-ups, as SVG.

const LEFT: f64 = 130.0;
const WIDTH: f64 = 480.0;
const ROW: f64 = 32.0;
const TOP: f64 = 44.0;
const COLOURS: [&str; 2] = ["#9aa5b1", "#1f6feb"];

/// A pair of bars for each row, and a line at 1.
pub fn bars(series: [&str; 2], rows: &[(String, [f64; 2])]) -> String {
    let scale = WIDTH / rows.iter().flat_map(|(_, values)| *values).fold(1.0, f64::max);
    let bottom = TOP + ROW * rows.len() as f64;
    let bar = |x: f64, y: f64, width: f64, colour: &str, label: &str| {
        let (text_x, text_y) = (x + width + 5.0, y + 10.0);
        format!(
            "<rect x='{x}' y='{y}' width='{width:.1}' height='12' fill='{colour}'/><text x='{text_x:.1}' y='{text_y}'>{label}</text>"
        )
    };
    let mut parts = vec![
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' font-size='12'>", LEFT + WIDTH + 50.0, bottom + 8.0),
        "<rect width='100%' height='100%' fill='white'/><text x='8' y='22' font-weight='bold'>Speed over the baseline build</text>".to_owned(),
    ];
    for (index, name) in series.iter().enumerate() {
        parts.push(bar(250.0 + 200.0 * index as f64, 12.0, 12.0, COLOURS[index], name));
    }
    for (row, (name, values)) in rows.iter().enumerate() {
        let y = TOP + ROW * row as f64;
        parts.push(format!(
            "<text x='{}' y='{}' text-anchor='end'>{name}</text>",
            LEFT - 8.0,
            y + 17.0
        ));
        for (index, value) in values.iter().enumerate() {
            parts.push(bar(
                LEFT,
                y + 13.0 * index as f64,
                value * scale,
                COLOURS[index],
                &format!("{value:.2}"),
            ));
        }
    }
    parts.push(format!(
        "<path d='M{:.1} {}V{bottom}' stroke='black' stroke-dasharray='3'/></svg>\n",
        LEFT + scale,
        TOP - 4.0
    ));
    parts.join("\n")
}
