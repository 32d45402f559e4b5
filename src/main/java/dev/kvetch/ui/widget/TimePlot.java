package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.view.Scale;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javafx.beans.property.DoubleProperty;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.text.TextAlignment;

/** A plot over the shared time axis, with incidents shaded, events marked and the shared crosshair. */
public abstract class TimePlot extends Plot {
    private static final List<Integer> TICK_SECONDS =
            List.of(10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400, 172_800);

    /** From this ratio between the largest and the smallest latency, a linear axis would flatten the healthy part. */
    private static final double LOG_FROM = 25;

    private static final double DENSE_BELOW_PIXELS = 1.8;

    private final DoubleProperty crosshair;
    private final Region line = Ui.styled(new Region(), "crosshair");
    private Optional<Snapshot> snapshot = Optional.empty();
    private double end;
    private Times times = Times.UTC;
    private double range = 1;

    /** The crosshair holds only a weak reference to it, so a chart that is dropped can be collected. */
    private final javafx.beans.InvalidationListener onCrosshair = unused -> showPointer();

    protected TimePlot(String title, DoubleProperty crosshair) {
        super(title);
        this.crosshair = crosshair;
        line.setManaged(false);
        line.setMouseTransparent(true);
        getChildren().addAll(line, new TimeGestures(this).selection());
        crosshair.addListener(new javafx.beans.WeakInvalidationListener(onCrosshair));
        canvas.setOnMouseMoved(event -> crosshair.set(
                snapshot.isEmpty() || event.getX() < left
                        ? Double.NaN
                        : end - range * (1 - (event.getX() - left) / plotWidth())));
        canvas.addEventHandler(MouseEvent.MOUSE_DRAGGED, event -> crosshair.set(Double.NaN));
        canvas.setOnMouseExited(event -> crosshair.set(Double.NaN));
    }

    /** Shows the figures of one moment in the legend, and returns a remark on them. */
    protected abstract String describe(Readings moment);

    /** @return what to say in place of the plot; empty when there is one */
    protected abstract String paintData(GraphicsContext pen, Theme colours, Focus focus, Slo slo);

    /** What it draws, in base units. */
    abstract String csv(Focus focus, Times times);

    final String csv(Focus focus) {
        return csv(focus, times);
    }

    public final void show(Snapshot newSnapshot, Theme colours, Times newTimes) {
        times = newTimes;
        snapshot = Optional.of(newSnapshot);
        newSnapshot.focus().map(Focus::span).ifPresent(span -> {
            end = (double) span.to();
            range = (double) span.length().toMillis();
        });
        repaint(colours);
        showPointer();
    }

    protected final Optional<Focus> focus() {
        return snapshot.flatMap(Snapshot::focus);
    }

    protected final double x(double time) {
        return Math.max(left, left + plotWidth() * Math.min(1, 1 - (end - time) / range));
    }

    @Override
    protected final String paint(GraphicsContext pen, Theme colours) {
        if (focus().isEmpty()) {
            return "";
        }
        paintIncidents(pen, colours);
        String nothing = paintData(
                pen, colours, focus().orElseThrow(), snapshot.orElseThrow().sloInView());
        if (!nothing.isEmpty()) {
            canvas.clear();
            return focus().orElseThrow().loading() ? "Reading history…" : nothing;
        }
        paintTimeAxis(pen, colours);
        List<Event> events = events().toList();
        double letterX = Double.POSITIVE_INFINITY;
        Event lettered = null;
        // Too many markers would hide the chart and each other. Notes are few, and were put there to be seen.
        boolean crowded = events.size() * 24 > plotWidth();
        for (Event event : events) {
            if (crowded && event.kind() != Event.Kind.NOTE) {
                pen.setFill(colours.get(Token.MUTED));
                pen.fillRect(Math.floor(x((double) event.time())), 1, 1, 4);
            } else if (lettered == null
                    || lettered.kind() != event.kind()
                    || x((double) lettered.time()) - x((double) event.time()) >= 13) {
                // One letter stands for a run of its kind, such as one setting on twelve replicas.
                lettered = event;
                // Of two at one time, such as a replica that joins and one that leaves, neither may cover the other.
                letterX = Math.min(Math.floor(x((double) event.time())), letterX - 13);
                paintEvent(pen, colours, event, letterX);
            }
        }
        return "";
    }

    final void stroke(
            GraphicsContext pen, Color colour, List<Readings> points, Scale scale, Trace trace, boolean dense) {
        LinePen line = new LinePen(pen, colour, dense);
        for (int i = 0; i < points.size(); ) {
            // Points that share a pixel column are drawn as its lowest and highest value.
            double x = x((double) points.get(i).time());
            double low = trace.extreme(points.get(i), false);
            double high = trace.extreme(points.get(i), true);
            for (i++;
                    !Double.isNaN(low)
                            && i < points.size()
                            && x((double) points.get(i).time()) - x < 1
                            && !Double.isNaN(trace.at(points.get(i)));
                    i++) {
                low = Math.min(low, trace.extreme(points.get(i), false));
                high = Math.max(high, trace.extreme(points.get(i), true));
            }
            if (Double.isNaN(low)) {
                line.lift();
            } else {
                line.add(x, y(scale.place(low)), y(scale.place(high)));
            }
        }
        line.finish();
    }

    final boolean isDense(List<Readings> points) {
        return points.size() * DENSE_BELOW_PIXELS > plotWidth();
    }

    /** Those that the plot has room for, with the one just before it, from which a line comes in. */
    static List<Readings> pointsOf(Focus focus) {
        return focus.trend().stream()
                .filter(point -> point.time() <= focus.span().to() + 1000
                        && point.time() >= focus.span().from() - 1000 * point.seconds() / 2)
                .toList();
    }

    /** @param limit a level that must be on the axis, or NaN */
    final Scale scale(DoubleStream figures, Unit unit, double limit, boolean mayBeLogarithmic) {
        DoubleSummaryStatistics values = figures.filter(value -> value > 0).summaryStatistics();
        double largest = values.getCount() == 0 ? 0 : values.getMax() * 1.05;
        double top = limit > largest ? limit * 1.05 : largest;
        double logFrom = limit > largest ? LOG_FROM / 3 : LOG_FROM;
        return unit == Unit.SECONDS && mayBeLogarithmic && top / values.getMin() >= logFrom
                ? Scale.logarithmic(values.getMin(), top, mostTicks())
                : Scale.linear(top, unit, mostTicks());
    }

    final void paintLimit(GraphicsContext pen, Theme colours, Scale scale, Slo.Limit limit) {
        if (limit.warning() <= scale.high()) {
            String name = limit.kpi().unit() == Unit.SECONDS ? "SLO " + limit.percentileLabel() : "limit";
            paintLimit(pen, colours, name, y(scale.place(limit.warning())));
        }
    }

    static Optional<Slo.Limit> drawnLimit(Slo slo, Kpi kpi) {
        return slo.shown(kpi).filter(found -> found.warning() > 0 && Double.isFinite(found.warning()));
    }

    final void fitAxisTo(Unit unit) {
        left = EnumSet.of(Unit.MONEY, Unit.BYTES_PER_SECOND, Unit.HERTZ).contains(unit) ? 62 : left;
    }

    /** Each column is tinted once, by the worst, however many incidents overlap. */
    private void paintIncidents(GraphicsContext pen, Theme colours) {
        BitSet painted = new BitSet();
        for (Severity severity : List.of(Severity.CRITICAL, Severity.WARNING)) {
            BitSet columns = new BitSet();
            snapshot.orElseThrow().incidents().stream()
                    .filter(incident -> incident.severity() == severity
                            && incident.affected().stream().anyMatch(source -> inScope(focus().orElseThrow(), source)))
                    .flatMap(incident -> Standing.alarms(incident, Long.MAX_VALUE).stream())
                    .forEach(alarm -> columns.set((int) x((double) alarm.from()), (int) x((double) alarm.to())));
            columns.andNot(painted);
            painted.or(columns);
            pen.setFill(colours.of(Health.of(severity)).deriveColor(0, 1, 1, 0.09));
            for (int from = columns.nextSetBit(0); from >= 0; from = columns.nextSetBit(columns.nextClearBit(from))) {
                pen.fillRect(from, y(1), (double) (columns.nextClearBit(from) - from), bottom() - y(1));
            }
        }
    }

    private Stream<Event> events() {
        return snapshot.stream().flatMap(known -> marks(known).stream());
    }

    /** The events that the charts of the snapshot mark, newest first. */
    public static List<Event> marks(Snapshot snapshot) {
        Focus focus = snapshot.focus().orElseThrow();
        return snapshot.events().stream()
                .filter(event -> event.time() > focus.span().from()
                        && event.time() <= focus.span().to() + 1000
                        && (event.source().isEmpty() || inScope(focus, event.source())))
                .sorted(Comparator.comparingLong(Event::time).reversed())
                .toList();
    }

    protected Optional<Slo> slo() {
        return snapshot.map(Snapshot::slo);
    }

    private static boolean inScope(Focus focus, String source) {
        return focus.scope().equals(Scope.FLEET)
                || focus.members().stream()
                        .anyMatch(member ->
                                member.name().equals(source) || member.gpus().contains(source));
    }

    private void paintEvent(GraphicsContext pen, Theme colours, Event event, double letterX) {
        double x = Math.floor(x((double) event.time()));
        pen.setFill(colours.get(Token.MUTED));
        for (double y = 13; y < bottom(); y += 4) {
            pen.fillRect(x, y, 1, 1);
        }
        pen.fillRoundRect(letterX - 5.5, 0, 12, 12, 4, 4);
        pen.setFill(colours.get(Token.CARD));
        pen.setTextAlign(TextAlignment.CENTER);
        pen.fillText(event.kind().mark(), letterX + 0.5, 6);
    }

    private void paintTimeAxis(GraphicsContext pen, Theme colours) {
        long step = 1000L
                * TICK_SECONDS.stream()
                        .filter(seconds -> seconds * 1000 / range * plotWidth() >= (seconds < 60 ? 62 : 48))
                        .findFirst()
                        .orElse(604_800);
        pen.setFill(colours.get(Token.MUTED));
        pen.setTextAlign(TextAlignment.CENTER);
        times.ticks(focus().orElseThrow().span(), step)
                .filter(tick -> x((double) tick) < canvas.getWidth() - (step < 60_000 ? 24 : 16))
                .forEach(tick -> pen.fillText(times.tick(tick, step), x((double) tick), bottom() + 11));
        // The moment that the verdict and the gauges speak of, when it is not the end.
        double moment = x((double) snapshot.orElseThrow().time());
        if (moment < left + plotWidth() - 3 && moment > left) {
            pen.setFill(colours.get(Token.ACCENT));
            pen.fillPolygon(
                    new double[] {moment - 4, moment, moment + 4},
                    new double[] {bottom() + 5, bottom() - 1, bottom() + 5},
                    3);
        }
    }

    private void showPointer() {
        Focus focus = focus().orElse(null);
        double time = crosshair.get();
        line.setVisible(focus != null && time >= end - range);
        if (focus == null) {
            return;
        }
        if (!line.isVisible()) {
            note.setText(describe(focus.now()));
            return;
        }
        double near = range / 60;
        describe(nearest(focus, (long) time));
        note.setText(events().filter(event -> Math.abs(event.time() - time) <= near)
                        .map(event -> Text.line(event.text(), 24) + " · ")
                        .findFirst()
                        .orElse("")
                + times.moment((long) time));
        line.resizeRelocate(Math.floor(canvas.getLayoutX() + x(time)), canvas.getLayoutY() + y(1), 1, bottom() - y(1));
    }

    /** It has no figures when no point is near. */
    final Readings nearest(Focus focus, long time) {
        return focus.trend().stream()
                .min(Comparator.comparingLong(point -> Math.abs(point.time() - time)))
                .filter(point -> Math.abs(point.time() - time) <= Math.max(range / 60, 8000))
                .orElseGet(() -> Readings.missing(time, new Reading.Missing(Reading.Reason.STALE, "")));
    }
}
