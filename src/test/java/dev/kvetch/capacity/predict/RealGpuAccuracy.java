package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.StepCost;
import dev.kvetch.model.metric.Exact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/**
 * Fits the cost of a step to each deployment's lower concurrencies in NVIDIA's published results, and predicts TPOT at
 * its highest two. A straight line through the same lengths stands beside it. The argument is the unpacked CSV.
 */
public final class RealGpuAccuracy {
    private static final List<String> DEPLOYMENT = List.of(
            "backend",
            "backend_version",
            "model_path",
            "system",
            "precision",
            "gemm_quant_mode",
            "moe_quant_mode",
            "tp_size",
            "pp_size",
            "attention_dp_size",
            "moe_tp_size",
            "moe_ep_size");

    private record Point(double prompt, double output, double batch) {
        /** Each of the others ends, and is followed by a new prompt, once in every answer's length. */
        StepSample sample(double seconds) {
            return new StepSample(
                    batch,
                    batch * (prompt + output / 2),
                    (batch - 1) / output,
                    prompt,
                    0,
                    0,
                    Double.POSITIVE_INFINITY,
                    seconds);
        }
    }

    record Errors(int deployments, int points, double model, double line) {}

    private RealGpuAccuracy() {}

    public static void main(String[] args) throws IOException {
        System.out.println(of(Path.of(args[0])));
    }

    static Errors of(Path csv) throws IOException {
        DoubleStream.Builder ofModel = DoubleStream.builder();
        DoubleStream.Builder ofLine = DoubleStream.builder();
        int deployments = 0;
        for (Map<Point, Double> tpot : read(csv)) {
            List<Double> batches =
                    tpot.keySet().stream().map(Point::batch).distinct().sorted().toList();
            if (tpot.size() < 6 || batches.size() < 5) {
                continue;
            }
            deployments++;
            Map<Boolean, List<Point>> heldOut = tpot.keySet().stream()
                    .collect(Collectors.partitioningBy(point -> point.batch() >= batches.get(batches.size() - 2)));
            StepCost cost = new CostFit(
                            heldOut.get(false).stream()
                                    .map(point -> point.sample(tpot.get(point)))
                                    .toList(),
                            Optional.empty())
                    .cost();
            for (Point point : heldOut.get(true)) {
                List<Point> alike = heldOut.get(false).stream()
                        .filter(other -> other.prompt() == point.prompt() && other.output() == point.output())
                        .toList();
                if (alike.size() >= 2) {
                    ofModel.add(Math.abs(point.sample(0).predicted(cost) / tpot.get(point) - 1));
                    ofLine.add(Math.abs(line(alike, tpot, point.batch()) / tpot.get(point) - 1));
                }
            }
        }
        Exact model = Exact.of(ofModel.build());
        return new Errors(
                deployments,
                model.count(),
                model.median(),
                Exact.of(ofLine.build()).median());
    }

    private static double line(List<Point> points, Map<Point, Double> tpot, double batch) {
        double x = points.stream().mapToDouble(Point::batch).average().orElseThrow();
        double y = points.stream().mapToDouble(tpot::get).average().orElseThrow();
        double slope = points.stream()
                        .mapToDouble(point -> (point.batch() - x) * (tpot.get(point) - y))
                        .sum()
                / points.stream()
                        .mapToDouble(point -> Math.pow(point.batch() - x, 2))
                        .sum();
        return y + slope * (batch - x);
    }

    /** A point that is repeated counts once, by its median. */
    private static Collection<Map<Point, Double>> read(Path csv) throws IOException {
        List<Map<String, String>> rows = new CsvMapper()
                .readerForMapOf(String.class)
                .with(CsvSchema.emptySchema().withHeader())
                .<Map<String, String>>readValues(Files.readString(csv))
                .readAll();
        return rows.stream()
                .filter(row -> row.get("mode").equals("agg"))
                .collect(Collectors.groupingBy(
                        row -> DEPLOYMENT.stream().map(row::get).toList(),
                        Collectors.groupingBy(
                                row -> new Point(number(row, "isl"), number(row, "osl"), number(row, "batch_size")),
                                Collectors.collectingAndThen(
                                        Collectors.toList(),
                                        same -> Exact.of(same.stream()
                                                        .mapToDouble(row -> number(row, "silicon_tpot_ms") / 1000))
                                                .median()))))
                .values();
    }

    private static double number(Map<String, String> row, String column) {
        return Double.parseDouble(row.get(column));
    }
}
