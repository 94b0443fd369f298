//! Tables as plain text.

/// Pads the rows into columns two spaces apart, with a line for each row. Column number `left_aligned` is aligned
/// left, as names are. All other columns are aligned right, as numbers are.
pub fn align(rows: &[Vec<String>], left_aligned: usize) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            if column == left_aligned { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        padded.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
