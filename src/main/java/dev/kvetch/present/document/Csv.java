package dev.kvetch.present.document;

import java.math.BigDecimal;
import java.math.MathContext;

/** RFC 4180 text in which nothing that a server said can become a formula. */
public final class Csv {
    private final StringBuilder out = new StringBuilder();
    private boolean rowBegun;

    public Csv text(String... cells) {
        for (String cell : cells) {
            // A spreadsheet runs a cell that begins with one of these, quoted or not.
            String safe =
                    cell.stripLeading().matches("(?s)[=+\\-@].*") || cell.startsWith("\t") || cell.startsWith("\r")
                            ? "'" + cell
                            : cell;
            cell(safe.matches("(?s).*[\",;\\r\\n\\t].*") ? '"' + safe.replace("\"", "\"\"") + '"' : safe);
        }
        return this;
    }

    /** What is unknown is left empty, and never written as 0. */
    public Csv numbers(double... values) {
        for (double value : values) {
            MathContext digits = new MathContext(value == Math.rint(value) ? 15 : 6);
            cell(
                    Double.isFinite(value)
                            ? BigDecimal.valueOf(value)
                                    .round(digits)
                                    .stripTrailingZeros()
                                    .toPlainString()
                            : "");
        }
        return this;
    }

    public void endRow() {
        out.append("\r\n");
        rowBegun = false;
    }

    @Override
    public String toString() {
        return out.toString();
    }

    private void cell(String text) {
        out.append(rowBegun ? "," : "").append(text);
        rowBegun = true;
    }
}
