package dev.kvetch.present.document;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.present.view.Chart;
import dev.kvetch.present.view.Document;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** One page that needs nothing else: no script, no font and no image from anywhere. All text is escaped here. */
final class Html implements Document {
    private static final String STYLE = """
body{font:15px/1.5 system-ui,sans-serif;color:#1b2129;background:#fff;max-width:1040px;margin:36px auto;padding:0 24px;overflow-wrap:anywhere}
h1{font-size:25px;line-height:1.25;margin:4px 0 8px}h2{font-size:18px;margin:30px 0 8px;break-after:avoid}h3{font-size:15px;margin:14px 0 4px;break-after:avoid}
p{margin:6px 0}ul{margin:4px 0;padding-left:22px}.muted{color:#556070;font-size:13.5px}
.warning::before{content:"◆ ";color:#a86d00}.critical::before{content:"▲ ";color:#c01f2c}
.tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(140px,1fr));gap:10px;margin:18px 0}
.tiles div,figure{border:1px solid #d5dbe3;border-radius:8px;padding:10px 12px;margin:0;break-inside:avoid}
.tiles b{display:block;font-size:19px}.tiles span{color:#556070;font-size:12.5px}
.charts{display:grid;grid-template-columns:1fr 1fr;gap:10px;margin:14px 0}figcaption{font-weight:600;font-size:14px}
svg{width:100%;height:auto;display:block}svg text{font-size:11px;fill:#556070}
table{border-collapse:collapse;width:100%;font-size:13.5px;font-variant-numeric:tabular-nums}tr{break-inside:avoid}
th,td{padding:5px 8px;border-bottom:1px solid #e3e7ed;text-align:right;white-space:nowrap;vertical-align:top}th{color:#556070}
.text{text-align:left}.long{white-space:normal}.text:last-child{width:78%}
@media print{body{margin:0;padding:0;font-size:12px}.muted{font-size:11px}table{font-size:10px}th,td{padding:3px 4px}.tiles{grid-template-columns:repeat(auto-fit,minmax(100px,1fr))}.tiles b{font-size:14px}.tiles span{font-size:10px}*{print-color-adjust:exact}}
@page{margin:14mm}
""";
    private static final int LONG_CELL = 30;

    private final StringBuilder out = new StringBuilder();
    private final Aliases aliases;

    Html(String title, Aliases aliases) {
        this.aliases = aliases;
        out.append(
                "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\"><meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>"
                        + escape(title) + "</title>\n<style>" + STYLE + "</style></head><body>\n");
    }

    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    @Override
    public Document heading(int level, String text, Health tone) {
        return add("h" + level, tone.abnormal() ? tone.name().toLowerCase(Locale.ROOT) : "", text);
    }

    @Override
    public Document paragraph(String text) {
        return add("p", "", text);
    }

    @Override
    public Document aside(String text) {
        return add("p", "muted", text);
    }

    @Override
    public Document list(List<String> items) {
        return items.isEmpty() ? this : within("<ul>", "</ul>", () -> items.forEach(item -> add("li", "", item)));
    }

    @Override
    public Document tiles(List<List<String>> tiles) {
        return within(
                "<div class=\"tiles\">",
                "</div>",
                () -> tiles.forEach(tile -> within(
                        "<div>", "</div>", () -> add("span", "", tile.get(0)).add("b", "", tile.get(1)))));
    }

    @Override
    public Document table(List<List<String>> rows, int textColumns) {
        return within(
                "<table>",
                "</table>",
                () -> IntStream.range(0, rows.size())
                        .forEach(row -> within(
                                "<tr>", "</tr>", () -> cells(row == 0 ? "th" : "td", rows.get(row), textColumns))));
    }

    @Override
    public Document charts(List<Chart> charts) {
        return within(
                "<div class=\"charts\">",
                "</div>",
                () -> charts.forEach(chart -> within("<figure>", "</figure>", () -> {
                    add("figcaption", "", chart.title());
                    out.append(Svg.of(chart));
                })));
    }

    @Override
    public String finish() {
        return out + "</body></html>\n";
    }

    private void cells(String tag, List<String> row, int textColumns) {
        for (int column = 0; column < row.size(); column++) {
            String style = column < textColumns ? "text" : "";
            add(tag, row.get(column).length() > LONG_CELL ? (style + " long").strip() : style, row.get(column));
        }
    }

    private Html add(String tag, String style, String text) {
        out.append("<" + tag + (style.isEmpty() ? "" : " class=\"" + style + '"') + ">" + escape(aliases.apply(text))
                + "</" + tag + ">\n");
        return this;
    }

    private Html within(String open, String close, Runnable content) {
        out.append(open);
        content.run();
        out.append(close).append('\n');
        return this;
    }
}
